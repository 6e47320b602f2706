/* What `run` and `bench` do for MPI: its options, its layer, and the report of all ranks. */
#ifndef LW_CLI_RANKS_H
#define LW_CLI_RANKS_H

#include "base/buffer.h"
#include "cli/command.h"
#include "launch/supervisor.h"

#include <stdio.h>

enum {
    LW_OPTION_MPI = 0x1300,
    LW_OPTION_PCONTROL,
    LW_OPTION_LINKS,
    LW_OPTION_VERBOSE
};

/* clang-format off */
#define LW_MPI_OPTIONS                                              \
    {"mpi", optional_argument, NULL, LW_OPTION_MPI},                \
    {"pcontrol", required_argument, NULL, LW_OPTION_PCONTROL},      \
    {"links", required_argument, NULL, LW_OPTION_LINKS},            \
    {"mpi-verbose", no_argument, NULL, LW_OPTION_VERBOSE}
/* clang-format on */

#define LW_MPI_HELP                                                                                \
    "  --mpi[=openmpi|mpich]  measure MPI calls, regions and links: mpirun lapwing run --mpi "     \
    "...\n"                                                                                        \
    "  --pcontrol DIALECT  what MPI_Pcontrol means: numbered (regions), standard or named\n"       \
    "  --links LIST|none  the counters that one rank of each node reads; net, unless given\n"      \
    "  --mpi-verbose      log each change of region, from rank 0\n"

struct lw_mpi_options {
    bool is_wanted;
    const char *family; /* NULL for that of the command */
};

/* Takes `option` if it is one of LW_MPI_OPTIONS. Most go into the environment. */
void lw_ranks_option(struct lw_mpi_options *options, int option, const char *value);
/* Whether this process says what all would: it is rank 0, or no rank. */
bool lw_ranks_speaks(void);
/* Under a launcher or with --mpi, changes `path` to the workload's MPI build, if it has one. */
void lw_ranks_choose_workload(struct lw_mpi_options *options, const char *name,
                              struct lw_buffer *path);
/* Has the layer preloaded, if it is wanted. False, after a message, if the launch cannot start. */
bool lw_ranks_prepare(const struct lw_mpi_options *options, const char *program,
                      char *const *arguments);
/* Says what became of this rank's command, if no report will. */
void lw_ranks_tell_end(const struct lw_mpi_options *options, const struct lw_supervision *launch);
/* On rank 0: the report of the whole job, or how to get it. Gives the report's status. */
int lw_ranks_report(const char *folder, uint64_t job, bool has_failed, FILE *out);

#endif
