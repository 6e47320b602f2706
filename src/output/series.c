#include "output/series.h"

#include "base/quantity.h"
#include "base/text.h"
#include "output/table_json.h"

enum {
    CHART_COLUMNS = 64,
    BARS = 8,
    MOST_CHARTS = 4
};

struct lw_series_figures lw_series_figures(const struct lw_point *points, size_t count)
{
    struct lw_series_figures figures = {0};
    for (size_t i = 0; i < count; i++) {
        figures.mean += points[i].value;
        figures.peak = LW_MAX(figures.peak, points[i].value);
    }
    figures.mean /= (double)count;
    return figures;
}

static void put_series(struct lw_json *json, const struct lw_table *table,
                       const struct lw_series *series)
{
    const struct lw_point *points = table->points.items + series->first_point;
    const struct lw_series_figures figures = lw_series_figures(points, series->point_count);
    lw_json_begin_object(json, NULL);
    lw_json_text(json, "launch", lw_table_text(table, table->launches.items[series->launch].name));
    if (series->process == LW_NO_ID)
        lw_json_null(json, "process");
    else
        lw_json_number(json, "process", series->process);
    lw_json_metric(json, table, series->metric);
    lw_json_number(json, "mean", figures.mean);
    lw_json_number(json, "peak", figures.peak);
    lw_json_begin_array(json, "points");
    for (size_t i = 0; i < series->point_count; i++) {
        lw_json_begin_array(json, NULL);
        lw_json_number(json, NULL, points[i].seconds);
        lw_json_number(json, NULL, points[i].value);
        lw_json_end_array(json);
    }
    lw_json_end_array(json);
    lw_json_end_object(json);
}

void lw_series_put(struct lw_json *json, const struct lw_table *table)
{
    if (table->series.count == 0)
        return;
    lw_json_begin_array(json, "series");
    LW_EACH(series, &table->series)
        put_series(json, table, series);
    lw_json_end_array(json);
}

static void add_chart(struct lw_buffer *out, const struct lw_table *table,
                      const struct lw_series *series)
{
    static const char *const bars[BARS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct lw_metric *metric = lw_table_metric(table, series->metric);
    const char *unit = lw_table_text(table, metric->unit);
    const struct lw_point *points = table->points.items + series->first_point;
    const size_t count = series->point_count, columns = LW_MIN(count, CHART_COLUMNS);
    const struct lw_series_figures whole = lw_series_figures(points, count);
    lw_buffer_add_char(out, '\n');
    lw_text_add_printable(out, lw_intern_key(&table->texts, metric->name));
    if (series->process != LW_NO_ID)
        lw_buffer_printf(out, " of process %u", series->process);
    lw_buffer_printf(out, " in %zu window%s over %s: mean %s, peak %s\n  ", count,
                     count == 1 ? "" : "s", lw_format_quantity(points[count - 1].seconds, "s").text,
                     lw_format_quantity(whole.mean, unit).text,
                     lw_format_quantity(whole.peak, unit).text);
    for (size_t column = 0; column < columns; column++) {
        const size_t first = column * count / columns, end = (column + 1) * count / columns;
        const double height =
            whole.peak > 0 ? lw_series_figures(points + first, end - first).peak / whole.peak : 0;
        lw_buffer_add_text(out, bars[(size_t)(height * (BARS - 1) + 0.5)]);
    }
    lw_buffer_add_char(out, '\n');
}

void lw_series_add_text(struct lw_buffer *out, const struct lw_table *table)
{
    for (size_t i = 0; i < LW_MIN(table->series.count, MOST_CHARTS); i++)
        add_chart(out, table, &table->series.items[i]);
    if (table->series.count > MOST_CHARTS)
        lw_buffer_printf(out, "The JSON report has all %zu series.\n", table->series.count);
}
