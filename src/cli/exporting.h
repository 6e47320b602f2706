/* What `export` and `query` share: inputs go through a writer to a destination. */
#ifndef LW_CLI_EXPORTING_H
#define LW_CLI_EXPORTING_H

#include "cli/inputs.h"
#include "output/exports/export.h"

enum {
    LW_OPTION_WITH_FAILED = 0x1100
};

/* clang-format off */
#define LW_EXPORT_OPTIONS                                           \
    {"format", required_argument, NULL, 'f'},                       \
    {"output", required_argument, NULL, 'o'},                       \
    {"with-failed", no_argument, NULL, LW_OPTION_WITH_FAILED},      \
    LW_FILTER_OPTIONS
/* clang-format on */
#define LW_EXPORT_LETTERS "f:o:"

#define LW_EXPORT_HELP                                                                             \
    "  -o, --output FILE  write here, and not to standard output\n"                                \
    "  --with-failed      keep failed and unfinished repetitions, flagged\n"

struct lw_exporting {
    const char *format, *output;
    struct lw_filter filter;
    struct lw_export export;
    bool is_timeline; /* it needs the spans, and leaves no pass out */
    bool merges; /* locations, but for those of `export.dfatool.by`, and cannot mark a failure */
    bool writes_rows; /* and takes its samples from output/rows.h alone */
    bool (*write)(const struct lw_export *export, const void *context, FILE *out,
                  struct lw_error *error);
    const void *context;
};

/* Takes `option` if it is one of LW_EXPORT_OPTIONS. */
void lw_exporting_option(struct lw_exporting *exporting, int option, const char *value);
/* Frees the filter, and gives the exit status. */
int lw_exporting_run(struct lw_exporting *exporting, char *const *inputs, int input_count);

#endif
