/* The INPUT arguments and filter options that the analysing commands share. */
#ifndef LW_CLI_INPUTS_H
#define LW_CLI_INPUTS_H

#include "cli/command.h"
#include "table/filter.h"
#include "table/input.h"

#include <getopt.h>

enum {
    LW_OPTION_BENCHMARK = 0x1000,
    LW_OPTION_PHASE,
    LW_OPTION_METRIC,
    LW_OPTION_WHERE,
    LW_OPTION_WITH_WARMUP,
    LW_OPTION_PARAMETERS
};

/* clang-format off */
#define LW_FILTER_OPTIONS                                           \
    {"benchmark", required_argument, NULL, LW_OPTION_BENCHMARK},    \
    {"phase", required_argument, NULL, LW_OPTION_PHASE},            \
    {"metric", required_argument, NULL, LW_OPTION_METRIC},          \
    {"where", required_argument, NULL, LW_OPTION_WHERE},            \
    {"parameters", required_argument, NULL, LW_OPTION_PARAMETERS},  \
    {"with-warmup", no_argument, NULL, LW_OPTION_WITH_WARMUP}
/* clang-format on */

#define LW_FILTER_HELP                                                                             \
    "Filters, each of which may be repeated; * in a name matches anything:\n"                      \
    "  --benchmark NAME   only this benchmark\n"                                                   \
    "  --phase PATH       only this phase and those inside it, such as solve/halo\n"               \
    "  --metric NAME      only this metric\n"                                                      \
    "  --where CONDITION  only cases whose parameter fits: n=1,2,4, type!=int, 'n<9' or 'n>=9'\n"  \
    "  --with-warmup      count the warm-up passes too\n"

#define LW_INPUT_HELP                                                                              \
    "An INPUT is a study folder, a record file, a dfatool log, a CSV file, an SQLite export,\n"    \
    "results of Extra-P, Google Benchmark, hyperfine or PrIM, or - for standard input. Files "     \
    "may\n"                                                                                        \
    "be compressed with gzip, xz or zstd.\n"                                                       \
    "  --parameters A,B   the columns of a CSV table that are parameters, not metrics\n"

/* Takes `option` if it is a filter option, and says whether it was. */
bool lw_filter_option(struct lw_filter *filter, int option, const char *value);

/* The value of --by, AXIS[,AXIS]..., as a bit for each enum lw_axis; or a usage error. */
uint32_t lw_axes_option(const char *text);

/* Prints the table's warnings on standard error, from number `first`, and few of each code. */
void lw_say_warnings(const struct lw_table *table, uint32_t first);

/*
 * Reads the inputs into `table`, which is initialised, and applies the filter. On failure it says
 * why and gives false. Either way the caller frees the selection.
 */
bool lw_inputs_load(char *const *paths, int count, const struct lw_filter *filter,
                    struct lw_table *table, struct lw_selection *selection);

#endif
