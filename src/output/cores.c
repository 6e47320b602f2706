#include "output/cores.h"

#include "base/grid.h"
#include "base/quantity.h"
#include "base/text.h"
#include "record/vocabulary.h"

#include <math.h>
#include <stdio.h>

#define LONGEST_WHOLE_CYCLES                                                                       \
    1e8 /* a table with more is in millions, or it would outgrow a screen */

struct lw_core_cell {
    uint32_t table, core, lane, order, name, missing, flags;
    bool is_time, is_hidden;
    double amount;
};

struct column {
    uint32_t order, name;
    uint32_t unknown; /* cores whose amount is missing or yet to come; others without it have 0 */
    bool is_waiting, is_shown;
    double sum, largest;
};

struct row {
    const struct lw_core_cell *first, *end;
    double working, waiting;
    uint32_t flags;
};

/* One device's table. */
struct page {
    const struct lw_cores *cores;
    const struct lw_core_cell *first, *end;
    bool in_seconds, in_millions, has_waiting, has_lanes;
    uint32_t common_flags, time_missing;
    LW_ARRAY(struct column) columns;
    LW_ARRAY(struct row) rows;
    struct column working;
    double waiting_sum;
    struct lw_grid grid;
};

bool lw_cores_take_metric(struct lw_span name, struct lw_span unit, bool *is_time)
{
    *is_time = lw_span_is(name, "time") && lw_span_is(unit, "s");
    return *is_time || (lw_span_is(name, "cycles") && unit.size == 0);
}

void lw_cores_add(struct lw_cores *cores, const struct lw_core_lap *lap)
{
    const uint32_t table[] = {lw_intern(&cores->texts, lw_span(lap->device)),
                              lw_intern(&cores->texts, lw_span(lap->inside))};
    const struct lw_core_cell cell = {
        .table = lw_intern(&cores->tables, LW_SPAN_OF(table)),
        .core = lap->core,
        .lane = lap->lane,
        .order = lap->order,
        .name = lw_intern(&cores->texts, lw_span(lap->name)),
        .missing = lap->missing ? lw_intern(&cores->texts, lw_span(lap->missing)) : LW_NO_ID,
        .flags = lap->flags,
        .is_time = lap->is_time,
        .is_hidden = lap->is_hidden,
        .amount = lap->amount};
    (void)lw_array_push(&cores->cells, cell);
}

static const char *text_of(const struct page *page, uint32_t id)
{
    return lw_intern_object(&page->cores->texts, id);
}

static int compare_cells(const void *a, const void *b)
{
    const struct lw_core_cell *x = a, *y = b;
    if (x->table != y->table)
        return LW_COMPARE(x->table, y->table);
    if (x->core != y->core)
        return LW_COMPARE(x->core, y->core);
    return x->lane != y->lane ? LW_COMPARE(x->lane, y->lane) : LW_COMPARE(x->order, y->order);
}

static int compare_columns(const void *a, const void *b)
{
    return LW_COMPARE(((const struct column *)a)->order, ((const struct column *)b)->order);
}

/* Seconds if every core has them, and they were asked for. */
static void choose_metric(struct page *page)
{
    bool wants_time = false, has_cycles = false;
    page->time_missing = LW_NO_ID;
    for (const struct lw_core_cell *cell = page->first; cell < page->end; cell++) {
        wants_time |= cell->is_time && !cell->is_hidden;
        has_cycles |= !cell->is_time;
        if (cell->is_time && cell->missing != LW_NO_ID)
            page->time_missing = cell->missing;
    }
    page->in_seconds = !has_cycles || (wants_time && page->time_missing == LW_NO_ID);
}

static bool counts(const struct page *page, const struct lw_core_cell *cell)
{
    return cell->is_time == page->in_seconds && !isnan(cell->amount);
}

static void add_to_column(struct column *column, double amount)
{
    column->sum += amount;
    column->largest = LW_MAX(column->largest, amount);
}

static void find_columns(struct page *page)
{
    struct lw_intern orders = {0};
    page->common_flags = ~(uint32_t)LW_FLAG_WAITING;
    for (const struct lw_core_cell *cell = page->first; cell < page->end; cell++) {
        const uint32_t id = lw_intern(&orders, LW_SPAN_OF(cell->order));
        if (!lw_array_extend(&page->columns, (size_t)id + 1))
            break;
        struct column *column = &page->columns.items[id];
        column->order = cell->order;
        column->name = cell->name;
        column->is_shown |= !cell->is_hidden;
        column->is_waiting |= cell->flags & LW_FLAG_WAITING;
        page->has_waiting |= column->is_waiting;
        page->has_lanes |= cell->lane != LW_NO_ID;
        page->common_flags &= cell->flags;
        if (counts(page, cell))
            add_to_column(column, cell->amount);
        else
            column->unknown += cell->is_time == page->in_seconds;
    }
    lw_array_sort(&page->columns, compare_columns);
    lw_intern_free(&orders);
}

/* A core that has not finished may yet take the laps that it lacks. */
static void note_laps_to_come(struct page *page, const struct row *row)
{
    const struct lw_core_cell *cell = row->first;
    LW_EACH(column, &page->columns) {
        column->unknown += cell == row->end || cell->order != column->order;
        while (cell < row->end && cell->order == column->order)
            cell++;
    }
}

static void find_rows(struct page *page)
{
    for (const struct lw_core_cell *cell = page->first; cell < page->end;) {
        struct row row = {.first = cell};
        for (; cell < page->end && cell->core == row.first->core && cell->lane == row.first->lane;
             cell++) {
            row.flags |= cell->flags;
            if (counts(page, cell))
                *(cell->flags & LW_FLAG_WAITING ? &row.waiting : &row.working) += cell->amount;
        }
        row.end = cell;
        if (row.flags & LW_FLAG_PARTIAL)
            note_laps_to_come(page, &row);
        (void)lw_array_push(&page->rows, row);
        add_to_column(&page->working, row.working);
        page->waiting_sum += row.waiting;
        page->in_millions |= !page->in_seconds && row.working + row.waiting >= LONGEST_WHOLE_CYCLES;
    }
}

static struct lw_number_text format_amount(const struct page *page, double amount)
{
    if (page->in_seconds)
        return lw_format_quantity(amount, "s");
    const double shown = page->in_millions ? amount / 1e6 : amount;
    if (!page->in_millions || shown >= 100 || shown == 0)
        return lw_format_quantity(round(shown), "");
    return lw_format_fixed(shown, (int)LW_MIN(2 - floor(log10(shown)), 6));
}

static void add_amount(struct page *page, uint32_t style, double amount)
{
    lw_grid_add(&page->grid, LW_STYLE_RIGHT | style,
                isnan(amount) ? "-" : format_amount(page, amount).text);
}

static void add_percent(struct page *page, uint32_t style, double fraction)
{
    lw_grid_add(&page->grid, LW_STYLE_RIGHT | style,
                isfinite(fraction) ? lw_format_percent(fraction).text : "-");
}

static void add_core(struct page *page, const struct row *row)
{
    const struct lw_core_cell *cell = row->first;
    struct lw_buffer text = {0};
    if (cell->core == LW_NO_ID || cell->lane == LW_NO_ID)
        lw_buffer_printf(&text, "%u", LW_MIN(cell->core, cell->lane));
    else
        lw_buffer_printf(&text, "%u.%u", cell->core, cell->lane);
    lw_grid_add(&page->grid, LW_STYLE_PLAIN, lw_buffer_text(&text));
    if (page->has_waiting)
        add_percent(page, LW_STYLE_PLAIN, row->waiting / (row->waiting + row->working));
    add_amount(page, LW_STYLE_PLAIN, row->working);
    LW_EACH(column, &page->columns) {
        double amount = NAN;
        for (; cell < row->end && cell->order == column->order; cell++)
            amount = counts(page, cell) ? cell->amount : amount;
        if (column->is_shown)
            add_amount(page, LW_STYLE_PLAIN, amount);
    }
    lw_buffer_clear(&text);
    lw_flags_add(&text, row->flags & ~page->common_flags & ~(uint32_t)LW_FLAG_WAITING);
    lw_grid_add(&page->grid, LW_STYLE_YELLOW, lw_buffer_text(&text));
    lw_grid_end_row(&page->grid);
    lw_buffer_free(&text);
}

static double cores_of(const struct page *page, const struct column *column)
{
    return (double)(page->rows.count - column->unknown);
}

static void add_mean(struct page *page, const struct column *column)
{
    const double cores = cores_of(page, column);
    add_amount(page, LW_STYLE_BOLD, cores > 0 ? column->sum / cores : NAN);
}

static void add_share(struct page *page, const struct column *column)
{
    add_percent(page, LW_STYLE_BOLD, column->sum / (page->working.sum + page->waiting_sum));
}

static void add_imbalance(struct page *page, const struct column *column)
{
    const double cores = cores_of(page, column);
    const double ratio = cores > 1 ? column->largest * cores / column->sum : NAN;
    add_percent(page, LW_STYLE_BOLD, ratio < 1 ? 0 : ratio - 1);
}

static void add_summary_row(struct page *page, const char *label,
                            void (*add)(struct page *, const struct column *))
{
    lw_grid_add(&page->grid, LW_STYLE_BOLD, label);
    if (page->has_waiting && add == add_mean)
        add_share(page, &(struct column){.sum = page->waiting_sum});
    else if (page->has_waiting)
        lw_grid_add(&page->grid, LW_STYLE_PLAIN, "");
    add(page, &page->working);
    LW_EACH(column, &page->columns)
        if (column->is_shown)
            add(page, column);
    lw_grid_end_row(&page->grid);
}

static void add_summary(struct page *page)
{
    if (page->rows.count > 1) {
        add_summary_row(page, "mean", add_mean);
        add_summary_row(page, "imbalance", add_imbalance);
    }
    add_summary_row(page, "share", add_share);
}

static void add_headings(struct page *page)
{
    struct lw_buffer text = {0};
    const char *lanes = page->first->core == LW_NO_ID ? "lane" : "core.lane";
    lw_grid_add(&page->grid, LW_STYLE_DIM, page->has_lanes ? lanes : "core");
    if (page->has_waiting)
        lw_grid_add(&page->grid, LW_STYLE_RIGHT | LW_STYLE_DIM, "waiting*");
    lw_grid_add(&page->grid, LW_STYLE_RIGHT | LW_STYLE_DIM, page->has_waiting ? "working" : "all");
    LW_EACH(column, &page->columns) {
        lw_buffer_clear(&text);
        lw_buffer_printf(&text, "%s%s", text_of(page, column->name), column->is_waiting ? "*" : "");
        if (column->is_shown)
            lw_grid_add(&page->grid, LW_STYLE_RIGHT | LW_STYLE_CYAN, lw_buffer_text(&text));
    }
    lw_grid_end_row(&page->grid);
    lw_buffer_free(&text);
}

static void add_styled(struct lw_buffer *out, uint32_t style, bool colour, struct lw_buffer *text)
{
    struct lw_buffer printable = {0};
    lw_text_add_printable(&printable, lw_buffer_span(text));
    lw_style_add(out, style, colour && text->size > 0, lw_buffer_span(&printable));
    lw_buffer_free(&printable);
    lw_buffer_free(text);
}

static void add_title(const struct page *page, bool colour, struct lw_buffer *out)
{
    const uint32_t *table = lw_intern_object(&page->cores->tables, page->first->table);
    const char *inside = text_of(page, table[1]);
    struct lw_buffer text = {0};
    lw_buffer_add_text(out, "\n  ");
    lw_buffer_printf(&text, "%s%s%s", text_of(page, table[0]), *inside ? ", inside " : "", inside);
    add_styled(out, LW_STYLE_BOLD, colour, &text);
    const char *cycles = page->in_millions ? "millions of cycles" : "cycles";
    lw_buffer_printf(out, ": %s %s", page->in_seconds ? "time" : cycles, page->cores->scope);
    lw_buffer_add_text(&text, page->common_flags ? "  " : "");
    lw_flags_add(&text, page->common_flags);
    add_styled(out, LW_STYLE_YELLOW, colour, &text);
    lw_buffer_add_char(out, '\n');
    if (page->time_missing != LW_NO_ID) {
        lw_buffer_printf(&text, "  time is missing: %s", text_of(page, page->time_missing));
        add_styled(out, LW_STYLE_DIM, colour, &text);
        lw_buffer_add_char(out, '\n');
    }
}

static void add_table(struct page *page, bool colour, struct lw_buffer *out)
{
    choose_metric(page);
    find_columns(page);
    bool any_shown = false;
    LW_EACH(column, &page->columns)
        any_shown |= column->is_shown;
    if (!any_shown)
        return;
    find_rows(page);
    add_title(page, colour, out);
    add_headings(page);
    if (page->cores->summary_first)
        add_summary(page);
    LW_EACH(row, &page->rows)
        add_core(page, row);
    if (!page->cores->summary_first)
        add_summary(page);
    lw_grid_flush(&page->grid, "  ", colour, out);
}

void lw_cores_flush(struct lw_cores *cores, bool colour, struct lw_buffer *out)
{
    lw_array_sort(&cores->cells, compare_cells);
    for (size_t first = 0, end = 0; first < cores->cells.count; first = end) {
        const struct lw_core_cell *cells = cores->cells.items;
        while (end < cores->cells.count && cells[end].table == cells[first].table)
            end++;
        struct page page = {.cores = cores, .first = cells + first, .end = cells + end};
        add_table(&page, colour, out);
        lw_array_free(&page.columns);
        lw_array_free(&page.rows);
        lw_grid_free(&page.grid);
    }
    lw_intern_free(&cores->texts);
    lw_intern_free(&cores->tables);
    lw_array_free(&cores->cells);
}
