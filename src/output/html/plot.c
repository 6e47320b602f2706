#include "output/html/plot.h"

#include "base/order.h"

#define INSET 12.0 /* between an axis and the first or last dot */

uint32_t lw_plot_marks(const struct lw_plot *plot)
{
    uint32_t marks = 0;
    LW_EACH(trace, &plot->traces)
        LW_EACH(dot, &trace->dots)
            marks |= trace->is_guide ? 0 : dot->marks | (isfinite(dot->y) ? 0 : LW_MARK_MISSING);
    return marks;
}

void lw_plot_settle(struct lw_plot *plot)
{
    LW_EACH(trace, &plot->traces) {
        LW_EACH(dot, &trace->dots) {
            if (trace->is_guide)
                break;
            lw_scale_include(&plot->x, dot->x);
            lw_scale_include(&plot->y, dot->y);
            lw_scale_include(&plot->y, dot->low < dot->high ? dot->low : NAN);
            lw_scale_include(&plot->y, dot->low < dot->high ? dot->high : NAN);
        }
    }
    plot->x.is_tight = true;
    lw_scale_settle(&plot->x, 10);
    lw_scale_settle(&plot->y, plot->height < 200 ? 5 : 6);
}

static bool is_on_line(const struct lw_plot *plot, const struct lw_plot_line *trace,
                       const struct lw_dot *dot)
{
    const double fraction = lw_scale_fraction(&plot->y, dot->y);
    return isfinite(dot->y) && (!trace->is_guide || (fraction > -0.01 && fraction < 1.01));
}

static void add_path(const struct lw_plot *plot, const struct lw_plot_line *trace,
                     struct lw_buffer *svg)
{
    bool is_drawing = false;
    LW_EACH(dot, &trace->dots) {
        const bool is_on = is_on_line(plot, trace, dot);
        if (is_on)
            lw_markup(svg, "%s%g %g", is_drawing ? " " : "M", lw_scale_place(&plot->x, dot->x),
                      lw_scale_place(&plot->y, dot->y));
        is_drawing = is_on;
    }
}

static void add_line(const struct lw_plot *plot, const struct lw_plot_line *trace,
                     struct lw_buffer *svg)
{
    if (trace->is_filled) {
        lw_markup(svg, "<path opacity='.15' d='");
        add_path(plot, trace, svg);
        lw_markup(svg, "V%gH%gz'/>", plot->y.from, lw_scale_place(&plot->x, trace->dots.items->x));
    }
    lw_markup(svg, "<path fill='none' stroke='currentColor' stroke-linejoin='round' ");
    lw_buffer_add_text(svg, trace->line == LW_SYMBOL_DASHES ? "stroke-dasharray='4 2' d='"
                                                            : "stroke-width='1.5' d='");
    add_path(plot, trace, svg);
    lw_markup(svg, "'/>");
}

static void add_whiskers(const struct lw_plot *plot, const struct lw_plot_line *trace,
                         struct lw_buffer *svg)
{
    bool has_any = false;
    LW_EACH(dot, &trace->dots) {
        if (!(dot->low < dot->high))
            continue;
        lw_buffer_add_text(svg, has_any ? "" : "<path stroke='currentColor' opacity='.6' d='");
        lw_markup(svg, "M%g %gV%g", lw_scale_place(&plot->x, dot->x),
                  lw_scale_place(&plot->y, dot->low), lw_scale_place(&plot->y, dot->high));
        has_any = true;
    }
    lw_buffer_add_text(svg, has_any ? "'/>" : "");
}

static void add_dot(const struct lw_plot *plot, const struct lw_plot_line *trace,
                    const struct lw_dot *dot, struct lw_chart *chart)
{
    const bool has_value = isfinite(dot->y);
    const double x = lw_scale_place(&plot->x, dot->x),
                 y = has_value ? lw_scale_place(&plot->y, dot->y) : plot->y.from;
    const char *marks = lw_page_marks(chart->page, has_value ? dot->marks & LW_CAVEATS : 0);
    lw_chart_symbol(
        chart, trace->ink, has_value ? trace->symbol : LW_SYMBOL_CROSS, x, y,
        lw_page_join(chart->page, lw_label_fit(chart->page, dot->tip, 2000), "; ", marks));
    lw_chart_star(chart, dot->marks, x + 3, y - 2);
}

static void add_trace(const struct lw_plot *plot, const struct lw_plot_line *trace,
                      struct lw_chart *chart)
{
    lw_chart_open(chart, trace->ink);
    if (trace->line != LW_SYMBOL_NONE && trace->dots.count > 1)
        add_line(plot, trace, &chart->svg);
    add_whiskers(plot, trace, &chart->svg);
    LW_EACH(dot, &trace->dots)
        if (!trace->is_guide)
            add_dot(plot, trace, dot, chart);
    lw_chart_close(chart);
}

static void find_starred(const struct lw_plot *plot, struct lw_chart *chart)
{
    LW_EACH(trace, &plot->traces)
        LW_EACH(dot, &trace->dots)
            if (!trace->is_guide && isfinite(dot->y))
                chart->starred |= chart->marks & ~dot->marks & ~(uint32_t)LW_MARK_MISSING;
}

void lw_plot_draw(struct lw_plot *plot, struct lw_chart *chart)
{
    double widest = 0;
    for (size_t i = 0; i < plot->y.tick_count; i++)
        widest = fmax(widest, lw_label_width(plot->y.ticks[i].label.text));
    const double left = ceil(LW_CHART_MARGIN + 24 + widest), right = chart->width - LW_CHART_MARGIN;
    plot->x.from = left + INSET;
    plot->x.to = right - INSET;
    plot->y.to = chart->y + 12;
    plot->y.from = chart->y = plot->y.to + plot->height;
    lw_chart_y_axis(chart, &plot->y, left, right);
    lw_chart_x_axis(chart, &plot->x, plot->y.to);
    if (plot->band_low < plot->band_high) {
        lw_chart_open(chart, LW_INK_BLUE);
        lw_markup(&chart->svg, "<path opacity='.15' d='M%g %gH%gV%gH%gz'/></g>", left,
                  lw_scale_place(&plot->y, plot->band_low), right,
                  lw_scale_place(&plot->y, plot->band_high), left);
    }
    find_starred(plot, chart);
    for (int is_guide = 1; is_guide >= 0; is_guide--)
        LW_EACH(trace, &plot->traces)
            if (trace->is_guide == is_guide && trace->dots.count > 0)
                add_trace(plot, trace, chart);
    LW_EACH(trace, &plot->traces)
        lw_array_free(&trace->dots);
    lw_array_free(&plot->traces);
}

/* `values` has room for the run. */
static struct lw_dot merge_run(const struct lw_dot *run, size_t length, double *values)
{
    struct lw_dot merged = {run[0].x / 2 + run[length - 1].x / 2, NAN,
                            .tip = length > 1 ? NULL : run->tip};
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        merged.marks |= run[i].marks | (isfinite(run[i].y) ? 0 : LW_MARK_MISSING);
        if (isfinite(run[i].y))
            values[count++] = run[i].y;
    }
    if (count > 0) {
        lw_sort_reals(values, count);
        merged.y = lw_quantile(values, count, 0.5);
        merged.low = values[0];
        merged.high = values[count - 1];
    }
    return merged;
}

static const char *describe(struct lw_page *page, const struct lw_dot *dot, const char *unit)
{
    if (!isfinite(dot->y))
        return "missing";
    if (!(dot->low < dot->high))
        return lw_page_text(page, "%s", lw_format_quantity(dot->y, unit).text);
    return lw_page_text(page, "median %s, from %s to %s", lw_format_quantity(dot->y, unit).text,
                        lw_format_quantity(dot->low, unit).text,
                        lw_format_quantity(dot->high, unit).text);
}

size_t lw_dots_condense(struct lw_page *page, struct lw_dots *dots, size_t most, const char *unit,
                        const char *(*name_x)(struct lw_page *page, double first, double last))
{
    const size_t run = LW_MAX((dots->count + most - 1) / most, 1);
    double *values = lw_allocate(run, sizeof *values);
    size_t count = 0;
    for (size_t first = 0; first < dots->count; first += run) {
        const size_t length = LW_MIN(run, dots->count - first);
        const struct lw_dot *start = &dots->items[first];
        struct lw_dot merged = merge_run(start, length, values);
        if (!merged.tip)
            merged.tip = lw_page_join(page, name_x(page, start->x, start[length - 1].x), ": ",
                                      describe(page, &merged, unit));
        dots->items[count++] = merged;
    }
    dots->count = count;
    free(values);
    return run;
}
