/* The exported samples as rows, with the columns of table/columns.h and one for each parameter. */
#ifndef LW_OUTPUT_EXPORTS_ROWS_H
#define LW_OUTPUT_EXPORTS_ROWS_H

#include "output/exports/export.h"
#include "table/columns.h"
#include "table/spool.h"

struct lw_rows_column {
    const char *name; /* without LW_PARAMETER_PREFIX */
    bool is_parameter;
    enum lw_value_type type; /* unset if its values have several */
};

struct lw_rows {
    LW_ARRAY(struct lw_rows_column) columns;
    /* The current row. An integer beyond int64_t is its digits, as text. */
    const struct lw_detail *detail;
    const struct lw_bucket *buckets;
    struct lw_value *cells;

    const struct lw_export *export;
    size_t next;
    struct lw_spool_reader spooled;
    uint32_t *column_of_parameter;
    struct lw_intern launch_names;
    struct lw_buffer *endings; /* by launch */
    struct lw_buffer path, flags, value_digits, calls_digits;
};

void lw_rows_begin(struct lw_rows *rows, const struct lw_export *export);
/* Moves to the next row, and says whether there is one. */
bool lw_rows_next(struct lw_rows *rows);
/* A launch's name, with a number if an earlier launch has the same. */
struct lw_span lw_rows_launch_name(const struct lw_rows *rows, uint32_t launch);
/* Fails if the rows ended early. */
bool lw_rows_end(struct lw_rows *rows, struct lw_error *error);

#endif
