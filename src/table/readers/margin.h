/*
 * The columns after a header's last name. A spreadsheet pads every row, the header too, as far as
 * the last note that someone wrote beside the table.
 */
#ifndef LW_TABLE_READERS_MARGIN_H
#define LW_TABLE_READERS_MARGIN_H

#include "table/readers/preview.h"

struct lw_csv_margin {
    size_t start, end; /* the named columns, and all the header's cells */
    char delimiter;
    bool is_usual; /* most rows reach to the end */
    bool has_gaps; /* some run leaves the first column empty, so no stray delimiter made it */
    bool is_told;
};

/* The margin after `width` columns of the header that ends in `row`. */
struct lw_csv_margin lw_csv_margin_find(const struct lw_preview *preview, size_t row, size_t width);
/* Empties the margin of the rows below the header's `row`. */
void lw_csv_margin_clear_preview(const struct lw_csv_margin *margin, struct lw_preview *preview,
                                 size_t row);
/*
 * Empties a row's margin, with one warning for the file. True if what remains has the header's
 * width. If not, it counts a fault, except for a # comment or a row with nothing else.
 */
bool lw_csv_margin_fit(struct lw_csv_margin *margin, struct lw_cells *cells,
                       struct lw_input *input);

#endif
