/* Finds the header of a table with a row for each run, under any title, and names the columns. */
#ifndef LW_TABLE_READERS_HEADER_H
#define LW_TABLE_READERS_HEADER_H

#include "table/readers/margin.h"

enum lw_role {
    LW_ROLE_OPEN,
    LW_ROLE_PARAMETER,
    LW_ROLE_METRIC,
    LW_ROLE_BENCHMARK,
    LW_ROLE_IGNORED
};

struct lw_heading {
    struct lw_span name; /* empty if the column has none */
    enum lw_role role;   /* as far as the header says */
    uint32_t marks;      /* for the reader: see table/readers/notation.h */
    uint32_t metric;     /* for the reader */
};

struct lw_header {
    size_t first_row, last_row; /* in the preview; pandas stacks several */
    LW_ARRAY(struct lw_heading) columns;
    struct lw_csv_margin margin;
    struct lw_intern names;
};

/*
 * False if no row of names stands above rows of numbers. Free the header either way. Notes in the
 * margin go from the preview.
 */
bool lw_header_find(struct lw_header *header, struct lw_preview *preview);
/* The first column whose name an earlier one has too, or NULL. */
const struct lw_heading *lw_header_find_repeat(const struct lw_header *header);
void lw_header_free(struct lw_header *header);

/* Settles every column's role, and warns of what it guessed. Fails on an unknown --parameters. */
bool lw_header_assign_roles(struct lw_header *header, const struct lw_preview *preview,
                            struct lw_input *input, struct lw_error *error);

#endif
