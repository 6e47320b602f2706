#include "record/sheet.h"

#include "base/quantity.h"
#include "base/text.h"
#include "record/vocabulary.h"

#include <math.h>
#include <stdio.h>

#define LARGEST_SHARE 1.01 /* two clocks may disagree a little */

enum {
    DEEPEST_INDENT = 24
};

struct page {
    const struct lw_sheet *sheet;
    struct lw_grid grid;
    struct lw_buffer text;
    LW_ARRAY(uint32_t) shown, wanted; /* paths from the top: the last one printed, and the next */
    bool in_repetitions;
    double whole_seconds; /* what shares are shares of */
    size_t first_indent;
    const char *last_missing;
};

void lw_sheet_add_parameter(struct lw_buffer *out, struct lw_span name, struct lw_value value)
{
    lw_buffer_printf(out, "%s%.*s=", out->size > 0 ? " " : "", LW_SPAN_ARGS(name));
    const bool quoted = value.type == LW_VALUE_TEXT &&
                        (value.text.size == 0 || memchr(value.text.data, ' ', value.text.size));
    lw_buffer_add_text(out, quoted ? "\"" : "");
    lw_value_add(out, value);
    lw_buffer_add_text(out, quoted ? "\"" : "");
}

static void add_styled(struct lw_buffer *out, uint32_t style, bool colour, const char *text)
{
    struct lw_buffer printable = {0};
    lw_text_add_printable(&printable, lw_span(text));
    lw_style_add(out, style, colour, lw_buffer_span(&printable));
    lw_buffer_free(&printable);
}

static void add_count(struct lw_buffer *out, uint64_t count, const char *words)
{
    if (count > 0)
        lw_buffer_printf(out, ", %s %s", lw_format_count(count).text, words);
}

void lw_sheet_add_title(struct lw_buffer *out, const struct lw_sheet_title *title, bool colour)
{
    add_styled(out, LW_STYLE_BOLD, colour,
               title->benchmark ? title->benchmark : "Outside repetitions");
    if (title->parameters.size > 0) {
        lw_buffer_add_text(out, "  ");
        add_styled(out, LW_STYLE_CYAN, colour, lw_buffer_text(&title->parameters));
    }
    struct lw_buffer counts = {0};
    add_count(&counts, title->cases, "cases, medians");
    if (title->benchmark && title->cases == 0)
        lw_buffer_printf(&counts, ", %s repetition%s", lw_format_count(title->measured).text,
                         title->measured == 1 ? "" : "s");
    add_count(&counts, title->launches > 1 ? title->launches : 0, "launches");
    add_count(&counts, title->warmup, "warm-up");
    add_count(&counts, title->failed, title->benchmark ? "FAILED and left out" : "FAILED");
    add_count(&counts, title->unfinished, "unfinished and left out");
    if (counts.size > 0 && !counts.failed) {
        lw_buffer_add_text(out, "  (");
        add_styled(out, title->failed || title->unfinished ? LW_STYLE_YELLOW : LW_STYLE_DIM, colour,
                   counts.data + strlen(", "));
        lw_buffer_add_char(out, ')');
    }
    lw_buffer_add_char(out, '\n');
    lw_buffer_free(&counts);
}

struct lw_sheet_row lw_sheet_empty_row(void)
{
    return (struct lw_sheet_row){.median = NAN,
                                 .spread = NAN,
                                 .sum = NAN,
                                 .self_share = NAN,
                                 .imbalance = NAN,
                                 .low = NAN,
                                 .high = NAN,
                                 .call_median = NAN,
                                 .call_p99 = NAN};
}

void lw_sheet_add_row(struct lw_sheet *sheet, const struct lw_sheet_row *row)
{
    sheet->failed |= !lw_array_push(&sheet->rows, *row);
}

void lw_sheet_free(struct lw_sheet *sheet)
{
    lw_array_free(&sheet->rows);
}

static bool is_metric(const struct lw_sheet_row *row, const char *metric, const char *unit)
{
    return lw_span_is(row->metric, metric) && lw_span_is(row->unit, unit);
}

static bool is_time(const struct lw_sheet_row *row)
{
    return is_metric(row, "time", "s");
}

static struct lw_number_text quantity(double value, struct lw_span unit)
{
    char name[24];
    snprintf(name, sizeof name, "%.*s", LW_SPAN_ARGS(unit));
    return isnan(value) ? (struct lw_number_text){""} : lw_format_quantity(value, name);
}

/* The longest repetition's or launch's time; without one, the top-level phases added up. */
static double find_whole_seconds(const struct lw_sheet *sheet)
{
    if (sheet->launch_seconds > 0)
        return sheet->launch_seconds;
    double whole = 0, top_level = 0, longest = 0;
    uint32_t phase = 0;
    LW_EACH(row, &sheet->rows) {
        if (!is_time(row) || isnan(row->sum))
            continue;
        if (row->phase == 0) {
            whole = LW_MAX(whole, row->sum);
        } else if (sheet->describe(sheet->context, row->phase).parent == 0) {
            longest = row->phase == phase ? longest : 0;
            top_level += LW_MAX(row->sum - longest, 0);
            longest = LW_MAX(longest, row->sum);
            phase = row->phase;
        }
    }
    return whole > 0 ? whole : top_level;
}

static void add_label(struct page *page, size_t depth, uint32_t style, struct lw_span name)
{
    lw_buffer_clear(&page->text);
    lw_buffer_repeat(&page->text, ' ', 2 * LW_MIN(depth, DEEPEST_INDENT));
    lw_buffer_add(&page->text, name);
    lw_grid_add(&page->grid, style, lw_buffer_text(&page->text));
}

static void add_phase_label(struct page *page, size_t index, uint32_t style)
{
    const uint32_t phase = page->wanted.items[page->wanted.count - 1 - index];
    struct lw_buffer name = {0};
    lw_text_add_path_name(&name, lw_span(page->sheet->describe(page->sheet->context, phase).name));
    add_label(page, page->first_indent + index, style, lw_buffer_span(&name));
    lw_buffer_free(&name);
    page->shown.count = index;
    page->text.failed |= !lw_array_push(&page->shown, phase);
}

/* Gives a line to each phase above `phase` that has had none, and to itself if `inclusive`. */
static void add_missing_levels(struct page *page, uint32_t phase, bool inclusive)
{
    page->wanted.count = 0;
    for (; phase != 0; phase = page->sheet->describe(page->sheet->context, phase).parent)
        page->text.failed |= !lw_array_push(&page->wanted, phase);
    const size_t depth = page->wanted.count;
    for (size_t i = 0; i + !inclusive < depth; i++) {
        if (i < page->shown.count && page->shown.items[i] == page->wanted.items[depth - 1 - i])
            continue;
        add_phase_label(page, i, LW_STYLE_DIM);
        lw_grid_end_row(&page->grid);
    }
}

static void add_right(struct page *page, const char *prefix, struct lw_number_text number)
{
    char text[64];
    snprintf(text, sizeof text, "%s%s", number.text[0] ? prefix : "", number.text);
    lw_grid_add(&page->grid, LW_STYLE_RIGHT, text);
}

static struct lw_number_text percent(double fraction)
{
    return isfinite(fraction) ? lw_format_percent(fraction) : (struct lw_number_text){""};
}

static bool shows_as_rate(const struct lw_sheet_row *row, const struct lw_sheet_row *time)
{
    return time && !time->is_hidden && time->sum > 0 && !isnan(row->sum) &&
           (is_metric(row, "bytes", "B") || is_metric(row, "items", ""));
}

/* `end` follows the last row of the same phase and place. Gives the flags of what it used. */
static uint32_t add_throughput(struct page *page, const struct lw_sheet_row *time,
                               const struct lw_sheet_row *end)
{
    uint32_t flags = 0;
    lw_buffer_clear(&page->text);
    for (const struct lw_sheet_row *row = time + 1; is_time(time) && row < end; row++) {
        if (!shows_as_rate(row, time))
            continue;
        const char *unit = row->unit.size > 0 ? "B/s" : "/s";
        lw_buffer_printf(&page->text, "%s%s%s", page->text.size > 0 ? ", " : "",
                         time->is_mpi_call ? "moves " : "",
                         time->is_mpi_call ? quantity(row->median, row->unit).text
                                           : lw_format_quantity(row->sum / time->sum, unit).text);
        flags |= row->flags;
    }
    lw_grid_add(&page->grid, LW_STYLE_RIGHT, lw_buffer_text(&page->text));
    return flags;
}

static void add_notes(struct page *page, const struct lw_sheet_row *row, uint32_t flags)
{
    struct lw_buffer *text = &page->text;
    lw_buffer_clear(text);
    lw_flags_add(text, flags);
    if (row->coverage > 0 && row->coverage < 1)
        lw_buffer_printf(text, ", counted %s of the time", lw_format_percent(row->coverage).text);
    if (row->missing) {
        const bool is_repeated = lw_span_is(lw_span(page->last_missing), row->missing);
        lw_buffer_printf(text, "%s%s: %s", text->size > 0 ? "; " : "",
                         isnan(row->median) ? "missing" : "partly missing",
                         is_repeated ? "as above" : row->missing);
        page->last_missing = row->missing;
    }
    const uint32_t style = text->size > 0 ? LW_STYLE_YELLOW : LW_STYLE_DIM;
    if (row->low < row->high)
        lw_buffer_printf(text, "%sfrom %s to %s", text->size > 0 ? "; " : "",
                         quantity(row->low, row->unit).text, quantity(row->high, row->unit).text);
    if (is_time(row) && row->locations > 1) {
        lw_buffer_printf(text, "%sslowest of %u", text->size > 0 ? "; " : "", row->locations);
        if (isfinite(row->imbalance))
            lw_buffer_printf(text, ", %s over the mean", lw_format_percent(row->imbalance).text);
    }
    lw_grid_add(&page->grid, style, lw_buffer_text(text));
}

static void add_line(struct page *page, const struct lw_sheet_row *row,
                     const struct lw_sheet_row *end)
{
    const bool timed = is_time(row);
    add_missing_levels(page, row->phase, !timed);
    if (!timed)
        add_label(page, page->first_indent + page->wanted.count, LW_STYLE_CYAN, row->metric);
    else if (page->wanted.count > 0)
        add_phase_label(page, page->wanted.count - 1, LW_STYLE_PLAIN);
    else
        add_label(page, 0, LW_STYLE_PLAIN,
                  lw_span(page->in_repetitions ? "(repetition)" : "(launch)"));
    lw_grid_add(&page->grid, LW_STYLE_PLAIN, row->place ? row->place : "");
    add_right(page, "", timed ? lw_format_count(row->calls) : (struct lw_number_text){""});
    add_right(page, row->is_sampled ? "~" : "",
              isnan(row->median) ? (struct lw_number_text){"-"} : quantity(row->median, row->unit));
    add_right(page, "±", percent(row->spread));
    /* Work on a device may outlast a repetition that did not wait, and is no part of it. */
    const bool is_part =
        timed && !row->is_mpi_call && row->sum <= page->whole_seconds * LARGEST_SHARE;
    const double share = is_part ? row->sum / page->whole_seconds : NAN;
    add_right(page, "", percent(share));
    add_right(page, "", percent(row->self_share < 1 ? share * row->self_share : NAN));
    add_right(page, "", quantity(row->call_median, row->unit));
    add_right(page, "", quantity(row->call_p99, row->unit));
    add_notes(page, row, row->flags | add_throughput(page, row, end));
    lw_grid_end_row(&page->grid);
}

/* The rows of one phase and place. At the root, other metrics wait until after the tree. */
static void add_group(struct page *page, const struct lw_sheet_row *first,
                      const struct lw_sheet_row *end, bool after_tree)
{
    const struct lw_sheet_row *time = is_time(first) ? first : NULL;
    for (const struct lw_sheet_row *row = first; row < end; row++)
        if (!row->is_hidden && !shows_as_rate(row, time) && !lw_names_a_cost(row->metric) &&
            after_tree == (row->phase == 0 && row != time))
            add_line(page, row, end);
}

static void add_groups(struct page *page, bool after_tree)
{
    const struct lw_sheet_row *first = page->sheet->rows.items, *end = first;
    for (const struct lw_sheet_row *last = first + page->sheet->rows.count; first < last;
         first = end) {
        while (end < last && end->phase == first->phase &&
               lw_span_equal(lw_span(end->place), lw_span(first->place)))
            end++;
        add_group(page, first, end, after_tree);
    }
}

void lw_sheet_flush(struct lw_sheet *sheet, bool in_repetitions, bool is_whole, bool colour,
                    struct lw_buffer *out)
{
    if (sheet->rows.count == 0)
        return;
    struct page page = {.sheet = sheet,
                        .grid.has_heading = true,
                        .in_repetitions = in_repetitions,
                        .whole_seconds =
                            is_whole || in_repetitions ? find_whole_seconds(sheet) : 0};
    bool has_time = false, has_spread = false;
    LW_EACH(row, &sheet->rows) {
        has_time |= is_time(row) || row->phase != 0;
        has_spread |= !isnan(row->spread);
        page.first_indent |= row->phase == 0 && is_time(row) && !row->is_hidden;
    }
    const char *const headings[] = {has_time ? "phase" : "metric",
                                    "where",
                                    "calls",
                                    in_repetitions || has_spread ? "median" : "total",
                                    "spread",
                                    "share",
                                    "self",
                                    "call p50",
                                    "call p99",
                                    "throughput",
                                    ""};
    for (size_t i = 0; i < LW_COUNT_OF(headings); i++)
        lw_grid_add(&page.grid, LW_STYLE_DIM | (i >= 2 ? LW_STYLE_RIGHT : 0), headings[i]);
    lw_grid_end_row(&page.grid);
    add_groups(&page, false);
    page.first_indent = 0;
    add_groups(&page, true);
    lw_grid_flush(&page.grid, "  ", colour, out);
    out->failed |= sheet->failed || page.text.failed;

    lw_grid_free(&page.grid);
    lw_buffer_free(&page.text);
    lw_array_free(&page.shown);
    lw_array_free(&page.wanted);
    sheet->rows.count = 0;
}
