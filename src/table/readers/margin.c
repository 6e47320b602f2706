#include "table/readers/margin.h"

#include "table/readers/notation.h"

#include <inttypes.h>

static const struct lw_fault wrong_width = {"wrong-width", "set aside"};

struct lw_csv_margin lw_csv_margin_find(const struct lw_preview *preview, size_t row, size_t width)
{
    const size_t end = LW_MAX(width, preview->rows.items[row].count);
    struct lw_csv_margin margin = {.start = width,
                                   .end = end,
                                   .delimiter = preview->delimiter,
                                   .is_usual = end == preview->usual_count};
    for (size_t i = row + 1; i < preview->rows.count && !margin.has_gaps; i++)
        margin.has_gaps = preview->rows.items[i].numbers > 0 &&
                          preview->rows.items[i].count == end &&
                          lw_preview_cell(preview, i, width).size == 0;
    return margin;
}

/* As of "4,5 ms" or "1.234,5 ms". No number goes on after "2.5". */
static bool could_be_halves(struct lw_span left, struct lw_span right)
{
    const char *point = memrchr(left.data, '.', left.size);
    return lw_is_digit(right.data[0]) && (!point || left.data + left.size - point == 4);
}

/* Whether the margin is filled, and not by cells that an unquoted comma may have pushed there. */
static bool has_note(const struct lw_csv_margin *margin, const struct lw_span *cells, size_t count,
                     size_t used)
{
    if (!margin->is_usual || count != margin->end || used <= margin->start)
        return false;
    const struct lw_span last = cells[margin->start - 1], next = cells[margin->start];
    return margin->delimiter != ',' || next.size == 0 ||
           (margin->has_gaps && lw_number_marks(next) == 0 && !could_be_halves(last, next));
}

/* Gives the count without trailing empty cells. */
static size_t clear(const struct lw_csv_margin *margin, struct lw_span *cells)
{
    for (size_t i = margin->start; i < margin->end; i++)
        cells[i].size = 0;
    size_t used = margin->start;
    while (used > 0 && cells[used - 1].size == 0)
        used--;
    return used;
}

void lw_csv_margin_clear_preview(const struct lw_csv_margin *margin, struct lw_preview *preview,
                                 size_t row)
{
    size_t kept = row + 1;
    for (size_t i = kept; i < preview->rows.count; i++) {
        struct lw_preview_row below = preview->rows.items[i];
        struct lw_span *cells = preview->cells.items + below.first_cell;
        if (has_note(margin, cells, below.count, below.used)) {
            for (size_t column = margin->start; column < below.used; column++) {
                below.filled -= cells[column].size > 0;
                below.numbers -= lw_number_marks(cells[column]) != 0;
            }
            below.used = clear(margin, cells);
        }
        if (below.used > 0)
            preview->rows.items[kept++] = below;
    }
    preview->rows.count = kept;
}

static bool is_comment(const struct lw_cells *cells)
{
    return lw_span_starts_with(cells->items[0], "# ") ||
           (lw_span_starts_with(cells->items[0], "#") && !lw_cells_have_number(cells));
}

static bool check_width(const struct lw_csv_margin *margin, const struct lw_cells *cells,
                        struct lw_input *input)
{
    if (cells->count >= margin->start && cells->used <= margin->start)
        return true;
    if (lw_span_starts_with(cells->items[0], "#"))
        return false;
    const bool is_short = cells->count < margin->start;
    const char *cure = is_short ? "it may be cut short"
                       : cells->delimiter == ','
                           ? "quote a cell that holds a comma, and write 4.5, not 4,5"
                           : "quote a cell that holds the delimiter";
    if (!is_short && cells->count <= margin->end)
        return lw_input_fault(input, &wrong_width,
                              "column %zu is filled and has no name; name it, or %s", cells->used,
                              cure);
    return lw_input_fault(input, &wrong_width, "the row has %zu cell%s and the header has %zu; %s",
                          cells->count, cells->count == 1 ? "" : "s",
                          is_short ? margin->start : margin->end, cure);
}

bool lw_csv_margin_fit(struct lw_csv_margin *margin, struct lw_cells *cells, struct lw_input *input)
{
    if (!has_note(margin, cells->items, cells->count, cells->used) || is_comment(cells))
        return check_width(margin, cells, input);
    if (!margin->is_told)
        lw_table_warn(input->table, "ignored-column",
                      "%s:%" PRIu64
                      ": what follows column %zu is left out, since the header gives it no name",
                      input->name, input->line, margin->start);
    margin->is_told = true;
    cells->used = clear(margin, cells->items);
    return cells->used > 0;
}
