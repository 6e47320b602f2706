/* What a reader must see first: warnings, marks, and the size of the study. */
#include "output/html/outline.h"

static void add_marks(struct lw_outline *outline)
{
    uint32_t marks = 0;
    const char *reason = NULL;
    LW_EACH(shown, &outline->cases)
        marks |= shown->marks;
    LW_EACH(row, &outline->figures->rows)
        if (row->is_selected && row->missing && !reason)
            reason = lw_page_text(&outline->page, "%s: %s",
                                  lw_metric_name(outline->page.table, row->metric),
                                  lw_table_text(outline->page.table, row->missing));
    if (marks == 0)
        return;
    lw_markup(outline->page.out, "<ul class='marks' aria-label='Marks on some figures'>");
    for (int bit = 0; bit < LW_MARK_BITS; bit++) {
        if (!(marks >> bit & 1))
            continue;
        lw_markup(outline->page.out, "<li>");
        lw_marks_add_badges(outline->page.out, 1U << bit);
        lw_markup(outline->page.out, "%s", lw_mark_meaning(bit));
        if (1 << bit == LW_MARK_MISSING)
            lw_markup(outline->page.out, " <small>(such as %s)</small>", reason ? reason : "");
    }
    lw_markup(outline->page.out, "</ul>\n");
}

static void add_count_tile(struct lw_page *page, uint64_t count, const char *one, const char *many)
{
    if (count > 0)
        lw_page_tile(page, lw_format_count(count).text, count == 1 ? one : many);
}

static void add_lead_tile(struct lw_outline *outline, const struct lw_outline_case *shown)
{
    const struct lw_figure *lead = shown->lead;
    struct lw_page *page = &outline->page;
    if (!lead || lead->samples == 0)
        return;
    const char *marks = lw_page_marks(page, lw_figure_marks(lead) & LW_CAVEATS);
    lw_page_tile(
        page,
        lw_format_quantity((double)lead->median, lw_metric_unit(page->table, lead->metric)).text,
        lw_page_join(page,
                     lw_page_text(page, "%s%s %s", lead->samples > 1 ? "median " : "",
                                  lw_metric_name(page->table, lead->metric),
                                  lw_page_phase(page, lead->case_id, lead->phase)),
                     ", ", marks));
    if (isfinite(lead->spread))
        lw_page_tile(page, lw_page_text(page, "±%s", lw_format_percent(lead->spread).text),
                     "spread");
}

static void add_tiles(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    struct lw_case_counts sum = {0};
    size_t cases = 0, benchmarks = 0;
    LW_EACH(benchmark, &outline->benchmarks) {
        cases += lw_outline_is_foremost(outline, benchmark) ? benchmark->cases.count : 0;
        benchmarks += benchmark->id != LW_NO_ID;
        LW_EACH(shown, &benchmark->cases) {
            sum.measured += benchmark->id != LW_NO_ID ? shown->counts->measured : 0;
            sum.warmup += shown->counts->warmup;
            sum.failed += lw_outline_is_foremost(outline, benchmark) ? shown->counts->failed : 0;
            sum.unfinished += shown->counts->unfinished;
        }
    }
    lw_markup(page->out, "<dl class='tiles'>");
    if (cases == 1)
        add_lead_tile(outline, outline->cases.items);
    add_count_tile(page, benchmarks > 1 ? benchmarks : 0, "", "benchmarks");
    add_count_tile(page, cases > 1 ? cases : 0, "", "cases");
    add_count_tile(page, page->table->launches.count, "launch", "launches");
    add_count_tile(page, sum.measured, "repetition", "repetitions");
    add_count_tile(page, sum.warmup, "warm-up pass, left out", "warm-up passes, left out");
    add_count_tile(page, sum.failed, "failed", "failed");
    add_count_tile(page, sum.unfinished, "unfinished, left out", "unfinished, left out");
    lw_markup(page->out, "</dl>\n");
}

void lw_outline_add_summary(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    lw_page_begin(page, LW_SECTION_SUMMARY);
    lw_page_add_warnings(page);
    add_marks(outline);
    add_tiles(outline);
    bool has_values = false;
    LW_EACH(shown, &outline->cases)
        has_values |= shown->lead && shown->lead->samples > 0;
    if (!has_values)
        lw_markup(page->out, "<p class='lead'>There are no measured values to show.</p>\n");
    lw_outline_add_shares(outline);
    lw_outline_add_mpi_shares(outline);
}
