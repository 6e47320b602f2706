/* Metrics over time, such as the working set and power. */
#include "output/series.h"
#include "output/html/outline.h"
#include "output/html/plot.h"
#include "output/labels.h"

enum {
    MOST_CHARTS = 12,
    MOST_DOTS = 240
};

static const char *name_moment(struct lw_page *page, double first, double last)
{
    if (first < last)
        return lw_page_text(page, "%s to %s", lw_format_quantity(first, "s").text,
                            lw_format_quantity(last, "s").text);
    return lw_page_text(page, "at %s", lw_format_quantity(first, "s").text);
}

static const char *name_source(struct lw_page *page, const struct lw_series *series)
{
    const struct lw_launch *launch = &page->table->launches.items[series->launch];
    struct lw_buffer text = {0};
    if (page->table->launches.count > 1)
        lw_buffer_printf(&text, "launch %s", lw_table_text(page->table, launch->name));
    lw_label_add_parameters(&text, page->table, launch->parameters);
    if (series->process != LW_NO_ID)
        lw_buffer_printf(&text, "%sprocess %u", text.size > 0 ? ", " : "", series->process);
    return lw_page_take(page, &text);
}

static void add_series(struct lw_page *page, const struct lw_series *series, uint32_t marks)
{
    const char *name = lw_metric_name(page->table, series->metric),
               *unit = lw_metric_unit(page->table, series->metric);
    struct lw_plot_line trace = {strcmp(unit, "W") == 0 ? LW_INK_VERMILION : LW_INK_BLUE,
                                 series->point_count > 40 ? LW_SYMBOL_NONE : LW_SYMBOL_SOLID,
                                 LW_SYMBOL_LINE, .is_filled = true};
    const struct lw_point *points = page->table->points.items + series->first_point;
    const struct lw_series_figures figures = lw_series_figures(points, series->point_count);
    for (const struct lw_point *point = points; point < points + series->point_count; point++)
        (void)lw_array_push(&trace.dots, (struct lw_dot){.x = point->seconds, .y = point->value});
    const size_t run = lw_dots_condense(page, &trace.dots, MOST_DOTS, unit, name_moment);
    struct lw_plot plot = {{"time", "s", .from_zero = true},
                           {strcmp(unit, "W") == 0 ? "power" : name, unit, .from_zero = true},
                           .height = 180};
    (void)lw_array_push(&plot.traces, trace);
    lw_plot_settle(&plot);
    const char *outline = lw_page_text(
        page, "mean %s and peak %s, in %s", lw_format_quantity(figures.mean, unit).text,
        lw_format_quantity(figures.peak, unit).text,
        lw_page_count(page, series->point_count, "window", "windows"));
    struct lw_chart chart =
        lw_chart_begin(page, LW_CHART_WIDTH, lw_page_text(page, "%s over time", name),
                       lw_page_join(page, name_source(page, series), " · ", outline), marks);
    lw_plot_draw(&plot, &chart);
    if (run > 1)
        lw_chart_note(&chart,
                      lw_page_text(page,
                                   "A point is the median of up to %zu windows, with their range.",
                                   run));
    lw_chart_end(&chart);
}

/* A series has no flags, but is emulated if its launch's totals are. */
static uint32_t marks_of(const struct lw_table *table, uint32_t launch)
{
    LW_EACH(sample, &table->samples)
        if (sample->phase == LW_ROOT && sample->flags & LW_FLAG_EMULATED &&
            table->repetitions.items[sample->repetition].launch == launch)
            return LW_FLAG_EMULATED;
    return 0;
}

void lw_outline_add_series(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    const struct lw_selection *selection = outline->report->selection;
    bool *is_selected = lw_allocate(page->table->launches.count, sizeof *is_selected);
    LW_EACH(pass, &page->table->repetitions)
        is_selected[pass->launch] |= selection->cases[pass->case_id];
    size_t found = 0, drawn = 0;
    lw_page_begin(page, LW_SECTION_SERIES);
    LW_EACH(series, &page->table->series) {
        if (!is_selected[series->launch] || !selection->metrics[series->metric])
            continue;
        if (found++ < MOST_CHARTS && lw_page_room(page) > 0) {
            add_series(page, series, marks_of(page->table, series->launch));
            drawn++;
        }
    }
    if (drawn < found)
        lw_page_omit(
            page,
            lw_page_text(
                page,
                "These are the first %zu of %zu series. Choose others with --where or --metric.",
                drawn, found));
    free(is_selected);
}
