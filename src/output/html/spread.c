/* One metric of one phase, repetition by repetition. */
#include "base/order.h"
#include "output/html/outline.h"
#include "output/html/plot.h"

enum {
    MOST_DOTS = 120
};

struct passes {
    struct lw_dots measured, warmup;
    LW_ARRAY(double) values; /* the measured ones, sorted */
    size_t count;
    uint32_t missing; /* text */
};

static const char *name_passes(struct lw_page *page, double first, double last)
{
    return first < last ? lw_page_text(page, "%.0f to %.0f", first, last)
                        : lw_page_text(page, "%.0f", first);
}

static const char *name_warmup(struct lw_page *page, double first, double last)
{
    return lw_page_text(page, "%s, warm-up", name_passes(page, first, last));
}

static struct passes gather(const struct lw_outline *outline, const struct lw_group *group)
{
    struct passes passes = {0};
    for (size_t next = 0; next < group->count; passes.count++) {
        const uint32_t repetition =
            outline->page.table->samples.items[group->samples[next]].repetition;
        const struct lw_merged merged = lw_group_merge_next(group, outline->page.table, &next);
        const struct lw_dot dot = {outline->ordinals[repetition], (double)merged.value,
                                   .marks = merged.flags};
        const bool is_warmup = merged.flags & LW_FLAG_WARMUP;
        (void)lw_array_push(is_warmup ? &passes.warmup : &passes.measured, dot);
        if (isfinite(dot.y) && (!is_warmup || outline->report->selection->with_warmup))
            (void)lw_array_push(&passes.values, dot.y);
        passes.missing = merged.missing ? merged.missing : passes.missing;
    }
    if (passes.values.count > 0)
        lw_sort_reals(passes.values.items, passes.values.count);
    return passes;
}

static void add_median(struct lw_plot *plot, struct lw_chart *chart, const struct passes *passes)
{
    if (passes->values.count == 0)
        return;
    const double median = lw_quantile(passes->values.items, passes->values.count, 0.5);
    struct lw_plot_line guide = {LW_INK_MUTED, .line = LW_SYMBOL_DASHES, .is_guide = true};
    (void)lw_array_push(&guide.dots, (struct lw_dot){.x = plot->x.low, .y = median});
    (void)lw_array_push(&guide.dots, (struct lw_dot){.x = plot->x.high, .y = median});
    (void)lw_array_push(&plot->traces, guide);
    lw_chart_key(
        chart, LW_INK_MUTED, LW_SYMBOL_DASHES,
        lw_page_text(chart->page, "median %s", lw_format_quantity(median, plot->y.unit).text));
    plot->band_low = lw_quantile(passes->values.items, passes->values.count, 0.25);
    plot->band_high = lw_quantile(passes->values.items, passes->values.count, 0.75);
    if (plot->band_low < plot->band_high)
        lw_chart_key(chart, LW_INK_BLUE, LW_SYMBOL_PALE_BOX, "middle half");
}

static void add_notes(struct lw_chart *chart, const struct lw_outline_case *shown,
                      const struct passes *passes, size_t run)
{
    struct lw_page *page = chart->page;
    const uint64_t left_out = shown->counts->failed + shown->counts->unfinished;
    if (run > 1)
        lw_chart_note(chart,
                      lw_page_text(page,
                                   "A point is the median of up to %s in a row, with their range.",
                                   lw_format_count(run).text));
    if (left_out > 0)
        lw_chart_note(chart, lw_page_text(page, "Not drawn: %s that failed or did not finish.",
                                          lw_format_count(left_out).text));
    if (chart->marks & LW_MARK_MISSING)
        lw_chart_keyed_note(chart, (struct lw_chart_note){
                                       LW_INK_BLUE, LW_SYMBOL_CROSS,
                                       lw_page_join(page, "missing", ": ",
                                                    lw_table_text(page->table, passes->missing))});
}

static void draw(struct lw_outline *outline, const struct lw_outline_case *shown,
                 const struct lw_group *group, struct passes *passes)
{
    struct lw_page *page = &outline->page;
    const char *metric = lw_metric_name(page->table, group->metric),
               *unit = lw_metric_unit(page->table, group->metric);
    const char *order = lw_table_case(page->table, group->case_id)->benchmark == LW_NO_ID ? "launch"
                        : shown->counts->launches > 1 ? "repetition, launch after launch"
                                                      : "repetition, in order";
    struct lw_plot plot = {
        {order, "", .is_whole = true}, {metric, unit, .log_ratio = 20}, .height = 150};
    const size_t run = lw_dots_condense(page, &passes->measured, MOST_DOTS, unit, name_passes);
    const size_t warmup_run =
        lw_dots_condense(page, &passes->warmup, MOST_DOTS / 2, unit, name_warmup);
    (void)lw_array_push(&plot.traces, (struct lw_plot_line){LW_INK_BLUE, LW_SYMBOL_SOLID,
                                                            .dots = passes->measured});
    (void)lw_array_push(&plot.traces, (struct lw_plot_line){LW_INK_VERMILION, LW_SYMBOL_HOLLOW,
                                                            .dots = passes->warmup});
    lw_plot_settle(&plot);
    struct lw_chart chart = lw_chart_begin(
        page, LW_CHART_WIDTH,
        lw_page_text(page, "%s: %s", lw_page_phase(page, group->case_id, group->phase), metric),
        lw_outline_title(outline, shown), lw_plot_marks(&plot));
    if (passes->measured.count > 0)
        lw_chart_key(&chart, LW_INK_BLUE, LW_SYMBOL_SOLID, "measured");
    if (passes->warmup.count > 0)
        lw_chart_key(&chart, LW_INK_VERMILION, LW_SYMBOL_HOLLOW,
                     outline->report->selection->with_warmup ? "warm-up, counted"
                                                             : "warm-up, left out");
    add_median(&plot, &chart, passes);
    lw_plot_draw(&plot, &chart);
    add_notes(&chart, shown, passes, LW_MAX(run, warmup_run));
    lw_chart_end(&chart);
}

void lw_outline_add_spread(struct lw_outline *outline, const struct lw_outline_case *shown,
                           const struct lw_group *group)
{
    struct passes passes = gather(outline, group);
    bool has_value = passes.values.count > 0;
    LW_EACH(dot, &passes.warmup)
        has_value |= isfinite(dot->y);
    if (passes.count > 1 && has_value) {
        draw(outline, shown, group, &passes);
    } else {
        lw_array_free(&passes.measured);
        lw_array_free(&passes.warmup);
    }
    lw_array_free(&passes.values);
}
