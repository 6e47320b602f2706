/* The rows and cells of CSV, with any delimiter. */
#ifndef LW_TABLE_READERS_CELLS_H
#define LW_TABLE_READERS_CELLS_H

#include "table/readers/reader.h"

/* One row. Start with just the first two members set. */
struct lw_cells {
    char delimiter;
    bool has_ranks;        /* lines start with an MPI launcher's label */
    struct lw_span *items; /* without quotes, or else without colour and surrounding space */
    size_t count, capacity;
    size_t used;         /* the count without trailing empty cells */
    uint64_t lines;      /* that the row covers */
    bool is_ended;       /* by a line end */
    const char *problem; /* NULL, or why the row is no CSV; it then covers one line */
    struct lw_buffer text;
};

/* Parses the first row of `text`, as far as the window goes, and gives its length. */
size_t lw_cells_parse(struct lw_cells *cells, struct lw_span text);
/* Takes the next row that is not blank, and counts broken ones as faults. False at the end. */
bool lw_cells_next(struct lw_cells *cells, struct lw_input *input);
/* Warns if the file ends with the row's last cell, in what may be the middle of a number. */
void lw_cells_check_end(const struct lw_cells *cells, struct lw_input *input);
bool lw_cells_have_number(const struct lw_cells *cells);
void lw_cells_free(struct lw_cells *cells);

#endif
