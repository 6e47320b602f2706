/* The options that `run`, `bench` and `sweep` share. */
#include "cli/launching.h"

#include "cli/helpers.h"
#include "cli/markers.h"
#include "counters/catalog.h"
#include "record/timeline.h"

#include <stdlib.h>

const struct option lw_launch_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"warmup", required_argument, NULL, LW_OPTION_WARMUP},
    {"reps", required_argument, NULL, LW_OPTION_REPS},
    {"counters", required_argument, NULL, LW_OPTION_COUNTERS},
    {"counter-phases", required_argument, NULL, LW_OPTION_COUNTER_PHASES},
    {"counter-threads", required_argument, NULL, LW_OPTION_COUNTER_THREADS},
    {"timeline", no_argument, NULL, LW_OPTION_TIMELINE},
    {"markers", required_argument, NULL, LW_OPTION_MARKERS},
    {"dpu", no_argument, NULL, LW_OPTION_DPU},
    LW_MPI_OPTIONS,
    {"quiet", no_argument, NULL, 'q'},
    {0}};

/* The first option replaces the environment's list, and later ones add to it. */
static void add_counters(struct lw_launching *launching, const char *names)
{
    if (names[0] == '\0')
        lw_usage_error("--counters needs a list, such as perf:cycles,io");
    struct lw_buffer list = {0};
    if (launching->has_counters)
        lw_buffer_printf(&list, "%s,", getenv(LW_COUNTERS_VARIABLE));
    lw_buffer_add_text(&list, names);
    setenv(LW_COUNTERS_VARIABLE, lw_buffer_text(&list), 1);
    launching->has_counters = true;
    lw_buffer_free(&list);
}

void lw_launching_option(struct lw_launching *launching, int option, const char *value)
{
    static const char *const threads[] = {"all", "own"}, *const automatic[] = {"auto"};
    switch (option) {
    case 'o':
        if (value[0] == '\0')
            lw_usage_error("-o needs the name of a folder");
        launching->folder = value;
        break;
    case 'q':
        launching->is_quiet = true;
        break;
    case LW_OPTION_TIMELINE:
        setenv(LW_TIMELINE_VARIABLE, "1", 1);
        break;
    case LW_OPTION_MARKERS:
        lw_markers_option(value);
        break;
    case LW_OPTION_DPU:
        launching->measures_dpus = true;
        lw_helper_put_first("LD_PRELOAD", "dpu/lib/liblapwing-dpu-layer.so");
        break;
    case LW_OPTION_WARMUP:
        lw_option_number("--warmup", value, 0, INT64_MAX);
        setenv("LAPWING_WARMUP", value, 1);
        break;
    case LW_OPTION_REPS:
        if (value[0] == 'a')
            LW_OPTION_CHOICE("--reps", value, automatic);
        else
            lw_option_number("--reps", value, 1, INT64_MAX);
        setenv("LAPWING_REPS", value, 1);
        break;
    case LW_OPTION_COUNTERS:
        add_counters(launching, value);
        break;
    case LW_OPTION_COUNTER_PHASES:
        setenv(LW_COUNTER_PHASES_VARIABLE, value, 1);
        break;
    case LW_OPTION_COUNTER_THREADS:
        LW_OPTION_CHOICE("--counter-threads", value, threads);
        setenv(LW_COUNTER_THREADS_VARIABLE, value, 1);
        break;
    default:
        lw_ranks_option(&launching->mpi, option, value);
        break;
    }
}
