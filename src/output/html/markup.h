/* The one way in which text gets into HTML or SVG, and tables made with it. */
#ifndef LW_OUTPUT_HTML_MARKUP_H
#define LW_OUTPUT_HTML_MARKUP_H

#include "base/array.h"
#include "base/buffer.h"

#include <stdint.h>

/*
 * `format` is markup, and no argument is. It knows %s, which stays text in an element or a quoted
 * attribute and is cut short if it is very long; %g for a coordinate; %u, %zu and %%.
 */
LW_PRINTF(2) void lw_markup(struct lw_buffer *out, const char *format, ...);

struct lw_column_heading {
    const char *text;
    bool is_number;
};

/* Start one with its headings and their number. Cells fill it row by row. */
struct lw_tabular {
    const struct lw_column_heading *headings;
    size_t columns;
    struct lw_buffer cells; /* the markup of the current cell may be added here */
    LW_ARRAY(size_t) ends;
};

/* Adds markup as lw_markup does, and ends the cell. */
LW_PRINTF(2) void lw_tabular_add(struct lw_tabular *tabular, const char *format, ...);
void lw_tabular_end_cell(struct lw_tabular *tabular);
/* These leave the cell empty for a value that is not finite. */
void lw_tabular_quantity(struct lw_tabular *tabular, double value, const char *unit);
void lw_tabular_percent(struct lw_tabular *tabular, double fraction);
void lw_tabular_share(struct lw_tabular *tabular, double fraction); /* with a bar */
/* Adds the table without its empty columns, and frees it. Without rows it adds nothing. */
void lw_tabular_flush(struct lw_tabular *tabular, const char *style, struct lw_buffer *out);

#endif
