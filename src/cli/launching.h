/* What `run` and `bench` share: their options, and a launch followed by its report. */
#ifndef LW_CLI_LAUNCHING_H
#define LW_CLI_LAUNCHING_H

#include "cli/ranks.h"

#include <stdio.h>

enum {
    LW_OPTION_WARMUP = 0x1200,
    LW_OPTION_REPS,
    LW_OPTION_TIMELINE,
    LW_OPTION_MARKERS,
    LW_OPTION_DPU,
    LW_OPTION_COUNTERS,
    LW_OPTION_COUNTER_PHASES,
    LW_OPTION_COUNTER_THREADS
};

extern const struct option lw_launch_options[];
#define LW_LAUNCH_LETTERS "o:q"

#define LW_MEASURING_HELP                                                                          \
    "  --warmup N         warm-up passes of each LW_REPEAT loop\n"                                 \
    "  --reps N|auto      measured passes; auto repeats until the figures are stable\n"            \
    "  --counters LIST    add counters, such as perf:cycles,io,energy; see `lapwing list`\n"       \
    "  --counter-phases LIST  only in these phases, by name or path; * matches anything,\n"        \
    "                         and a leading ! leaves phases out\n"                                 \
    "  --counter-threads all|own  all (default): the main thread's perf events include the "       \
    "others'\n"                                                                                    \
    "  --timeline         also record every span, for `lapwing export --format trace`\n"           \
    "  --markers LIST     whose markers become phases: nvtx, kokkos, openmp, all (default) or "    \
    "none\n"                                                                                       \
    "  --dpu              measure the UPMEM calls of an unchanged program\n"
#define LW_LAUNCH_HELP                                                                             \
    "  -o, --output DIR   the study to add to; by default a new one under "                        \
    "lapwing-results/\n" LW_MEASURING_HELP "  -q, --quiet        print no report\n" LW_MPI_HELP

struct lw_launching {
    const char *folder;
    bool is_quiet, has_counters, measures_dpus;
    bool is_workload; /* its status 2 is a refusal, of which no record is kept */
    struct lw_mpi_options mpi;
    FILE *report;
};

/* Takes an option of lw_launch_options. Some go into the environment. */
void lw_launching_option(struct lw_launching *launching, int option, const char *value);
/* Runs `program`, or looks for arguments[0] if that is NULL. Gives the exit status. */
int lw_launching_run(const struct lw_launching *launching, const char *program,
                     char *const *arguments);

#endif
