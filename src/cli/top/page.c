#include "cli/top/page.h"

#include "base/grid.h"
#include "base/quantity.h"
#include "base/text.h"
#include "base/tree.h"
#include "output/cores.h"

#include <math.h>

enum {
    DEEPEST_INDENT = 24
};

struct page {
    const struct lw_live_reading *reading;
    struct lw_tree_place *places; /* by phase */
    bool *is_shown;               /* likewise */
    struct lw_grid grid;
    struct lw_buffer text;
    struct lw_cores cores;
};

struct line {
    uint32_t rank;
    const struct lw_live_row *row;
};

static int compare_lines(const void *a, const void *b)
{
    const struct line *x = a, *y = b;
    if (x->row->is_value != y->row->is_value)
        return LW_COMPARE(x->row->is_value, y->row->is_value);
    if (x->rank != y->rank)
        return LW_COMPARE(x->rank, y->rank);
    if (x->row->key.metric != y->row->key.metric)
        return LW_COMPARE(x->row->key.metric, y->row->key.metric);
    return LW_COMPARE(x->row->key.device, y->row->key.device);
}

static const char *text_of(const struct page *page, uint32_t id)
{
    return lw_reading_text(page->reading, id);
}

static void add_cell(struct page *page, uint32_t style)
{
    lw_grid_add(&page->grid, style, lw_buffer_text(&page->text));
    lw_buffer_clear(&page->text);
}

static uint32_t ancestor_at(const struct page *page, uint32_t phase, uint32_t depth)
{
    while (page->places[phase].depth > depth)
        phase = page->places[phase].parent;
    return phase;
}

static void add_name(struct page *page, uint32_t phase)
{
    lw_text_add_path_name(&page->text,
                          lw_span(text_of(page, page->reading->phases.items[phase].name)));
}

static void add_label(struct page *page, uint32_t phase, uint32_t style)
{
    page->is_shown[phase] = true;
    if (phase == 0) {
        lw_buffer_add_text(&page->text, "(repetition)");
    } else {
        const size_t indent = LW_MIN(page->places[phase].depth - 1, DEEPEST_INDENT);
        lw_buffer_repeat(&page->text, ' ', 2 * indent);
        add_name(page, phase);
    }
    add_cell(page, style);
}

/* A phase on a device may have ended before the one around it has any figure. */
static void add_missing_levels(struct page *page, uint32_t phase)
{
    if (page->is_shown[page->places[phase].parent])
        return;
    for (uint32_t depth = 1; depth < page->places[phase].depth; depth++) {
        const uint32_t outer = ancestor_at(page, phase, depth);
        if (!page->is_shown[outer]) {
            add_label(page, outer, LW_STYLE_DIM);
            lw_grid_end_row(&page->grid);
        }
    }
}

static void add_quantity(struct page *page, double amount, const char *unit)
{
    lw_grid_add(&page->grid, LW_STYLE_RIGHT,
                isfinite(amount) ? lw_format_quantity(amount, unit).text : "");
}

static void add_notes(struct page *page, const struct lw_live_row *row)
{
    if (row->open_calls > 0)
        lw_buffer_printf(
            &page->text, "open%s%s", isnan(row->longest_open_s) ? "" : " for ",
            isnan(row->longest_open_s) ? "" : lw_format_quantity(row->longest_open_s, "s").text);
    add_cell(page, LW_STYLE_CYAN);
    lw_flags_add(&page->text, row->flags);
    if (row->missing != LW_NO_ID)
        lw_buffer_printf(&page->text, "%smissing: %s", row->flags ? "; " : "",
                         text_of(page, row->missing));
    add_cell(page, LW_STYLE_YELLOW);
    lw_grid_end_row(&page->grid);
}

static void add_phase(struct page *page, const struct lw_live_row *row)
{
    const char *device = text_of(page, row->key.device);
    const double total_s = row->missing == LW_NO_ID && row->calls > 0 ? row->amount : NAN;
    add_missing_levels(page, row->key.phase);
    add_label(page, row->key.phase, LW_STYLE_PLAIN);
    if (*device || row->threads == 1)
        lw_buffer_add_text(&page->text, device);
    else
        lw_buffer_printf(&page->text, "sum of %u threads", row->threads);
    add_cell(page, LW_STYLE_PLAIN);
    lw_grid_add(&page->grid, LW_STYLE_RIGHT, lw_format_count(row->calls).text);
    add_quantity(page, total_s, "s");
    add_quantity(page, total_s / (double)row->calls, "s");
    add_quantity(page, row->calls_per_s, "/s");
    /* A repetition's or a device's time comes in when it ends, whenever it was spent. */
    const bool has_share = !isnan(row->busy_share) && row->key.phase != 0 && !*device;
    lw_grid_add(&page->grid, LW_STYLE_RIGHT,
                has_share ? lw_format_percent(row->busy_share).text : "");
    add_notes(page, row);
}

static void add_value(struct page *page, const struct lw_live_row *row)
{
    lw_grid_add(&page->grid, LW_STYLE_CYAN, text_of(page, row->key.metric));
    add_quantity(page, row->amount, text_of(page, row->key.unit));
    if (row->threads > 1)
        lw_buffer_printf(&page->text, "mean of %u", row->threads);
    add_cell(page, LW_STYLE_DIM);
    add_notes(page, row);
}

static void add_lap(struct page *page, const struct lw_live_row *row, bool is_time)
{
    const uint32_t phase = row->key.phase;
    for (uint32_t depth = 1; depth < page->places[phase].depth; depth++) {
        lw_buffer_add_text(&page->text, depth > 1 ? "/" : "");
        add_name(page, ancestor_at(page, phase, depth));
    }
    const bool is_missing = row->missing != LW_NO_ID;
    lw_cores_add(&page->cores, &(struct lw_core_lap){
                                   .device = text_of(page, row->key.device),
                                   .inside = lw_buffer_text(&page->text),
                                   .name = text_of(page, page->reading->phases.items[phase].name),
                                   .order = phase,
                                   .core = row->key.core,
                                   .lane = row->key.lane,
                                   .is_time = is_time,
                                   .amount = is_missing ? NAN : row->amount,
                                   .missing = is_missing ? text_of(page, row->missing) : NULL,
                                   .flags = row->flags});
    lw_buffer_clear(&page->text);
}

static void add_lines(struct page *page, const struct line *lines, size_t count, bool colour,
                      struct lw_buffer *out)
{
    static const char *const headings[] = {"phase", "where", "calls", "total",
                                           "mean",  "rate",  "busy"};
    size_t next = 0;
    page->grid.has_heading = true;
    for (size_t i = 0; count > 0 && !lines[0].row->is_value && i < LW_COUNT_OF(headings); i++)
        lw_grid_add(&page->grid, LW_STYLE_DIM | (i >= 2 ? LW_STYLE_RIGHT : 0), headings[i]);
    lw_grid_end_row(&page->grid);
    for (; next < count && !lines[next].row->is_value; next++)
        add_phase(page, lines[next].row);
    lw_grid_flush(&page->grid, "  ", colour, out);
    page->grid.has_heading = false;
    for (; next < count; next++)
        add_value(page, lines[next].row);
    lw_grid_flush(&page->grid, "  ", colour, out);
}

static void add_tables(struct page *page, bool colour, struct lw_buffer *out)
{
    const struct lw_live_reading *reading = page->reading;
    LW_ARRAY(struct line) lines = {0};
    LW_EACH(row, &reading->rows) {
        bool is_time = false;
        const bool is_lap = lw_cores_take_metric(lw_span(text_of(page, row->key.metric)),
                                                 lw_span(text_of(page, row->key.unit)), &is_time);
        if (row->threads == 0)
            continue;
        if (row->key.core == LW_NO_PLACE && (is_time || row->is_value))
            (void)lw_array_push(&lines, (struct line){page->places[row->key.phase].rank, row});
        else if (row->key.core != LW_NO_PLACE && is_lap && !row->is_value && row->key.phase != 0)
            add_lap(page, row, is_time);
    }
    lw_array_sort(&lines, compare_lines);
    add_lines(page, lines.items, lines.count, colour, out);
    if (lines.count == 0 && page->cores.cells.count == 0)
        lw_buffer_add_text(out, "  Nothing is measured yet.\n");
    lw_cores_flush(&page->cores, colour, out);
    lw_array_free(&lines);
}

static void add_title(const struct lw_program *program, bool colour, struct lw_buffer *out)
{
    struct lw_buffer name = {0};
    lw_text_add_printable(&name, lw_buffer_span(&program->name));
    lw_style_add(out, LW_STYLE_BOLD, colour, lw_buffer_span(&name));
    lw_buffer_free(&name);
    lw_buffer_printf(out, "  process %d", program->pid);
    if (program->reading.rank != LW_NO_PLACE)
        lw_buffer_printf(out, ", rank %u", program->reading.rank);
    if (!program->is_running)
        lw_style_add(out, LW_STYLE_YELLOW, colour, lw_span("  ended"));
    if (program->view.segment->overflowed)
        lw_style_add(out, LW_STYLE_YELLOW, colour,
                     lw_span("  partial: not all its memory is shared"));
    lw_buffer_add_char(out, '\n');
}

static void add_program(const struct lw_program *program, bool colour, struct lw_buffer *out)
{
    const struct lw_live_reading *reading = &program->reading;
    const uint32_t phases = (uint32_t)reading->phases.count;
    struct page page = {.reading = reading,
                        .places = lw_allocate(phases, sizeof *page.places),
                        .is_shown = lw_allocate(phases, sizeof *page.is_shown),
                        .cores = {.scope = "since the start", .summary_first = true}};
    for (uint32_t i = 0; i < phases; i++)
        page.places[i].parent = reading->phases.items[i].parent;
    lw_tree_order(page.places, phases);
    add_title(program, colour, out);
    add_tables(&page, colour, out);
    lw_grid_free(&page.grid);
    lw_buffer_free(&page.text);
    free(page.is_shown);
    free(page.places);
}

void lw_top_add_page(const struct lw_programs *programs, bool colour, struct lw_buffer *out)
{
    if (programs->trouble.message[0]) {
        lw_style_add(out, LW_STYLE_YELLOW, colour, lw_span(programs->trouble.message));
        lw_buffer_add_text(out, "\n\n");
    }
    LW_EACH(program, &programs->found) {
        if (program != programs->found.items)
            lw_buffer_add_char(out, '\n');
        add_program(program, colour, out);
    }
}
