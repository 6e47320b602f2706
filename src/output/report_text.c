#include "analysis/wholes.h"
#include "base/text.h"
#include "output/labels.h"
#include "output/matrix.h"
#include "output/report_cores.h"
#include "output/report_mpi.h"
#include "output/series.h"
#include "record/sheet.h"

#include <math.h>

struct page {
    const struct lw_report *report;
    struct lw_buffer text;
    struct lw_sheet sheet;
    struct lw_wholes wholes;
    struct lw_intern places; /* their labels */
};

static void add_line(struct page *page, uint32_t style, struct lw_buffer *line)
{
    struct lw_buffer printable = {0};
    lw_text_add_printable(&printable, lw_buffer_span(line));
    lw_style_add(&page->text, style, page->report->colour, lw_buffer_span(&printable));
    lw_buffer_add_char(&page->text, '\n');
    lw_buffer_free(&printable);
    lw_buffer_free(line);
}

static void add_heading(struct page *page)
{
    const struct lw_table *table = page->report->table;
    struct lw_buffer line = {0};
    if (lw_common_fact(table, "command")) {
        lw_buffer_add_text(&line, lw_common_fact(table, "command"));
        add_line(page, LW_STYLE_BOLD, &line);
    }
    lw_label_add_origin(&line, table, ", ");
    if (line.size > 0)
        add_line(page, LW_STYLE_DIM, &line);
    if (!lw_table_is_complete(table)) {
        lw_buffer_add_text(&line, "INCOMPLETE: some data was cut short or set aside.");
        add_line(page, LW_STYLE_YELLOW, &line);
    }
}

static void add_provenance(struct page *page)
{
    const struct lw_table *table = page->report->table;
    struct lw_grid grid = {0};
    LW_EACH(launch, &table->launches) {
        struct lw_buffer line = {0};
        lw_buffer_printf(&line, "Launch %s%s", lw_table_text(table, launch->name),
                         launch->complete ? "" : "  (incomplete)");
        lw_buffer_add_char(&page->text, '\n');
        add_line(page, LW_STYLE_BOLD, &line);
        LW_EACH(fact, &launch->provenance) {
            lw_grid_add(&grid, LW_STYLE_CYAN, lw_table_text(table, fact->key));
            lw_grid_add(&grid, LW_STYLE_PLAIN, lw_table_text(table, fact->value));
            lw_grid_end_row(&grid);
        }
        lw_grid_flush(&grid, "  ", page->report->colour, &page->text);
    }
    lw_grid_free(&grid);
}

static void add_title(struct page *page, const struct lw_case_counts *counts)
{
    const struct lw_table *table = page->report->table;
    const struct lw_case *shown = lw_table_case(table, counts->case_id);
    struct lw_sheet_title title = {
        .benchmark = shown->benchmark == LW_NO_ID ? NULL : lw_table_text(table, shown->benchmark),
        .measured = counts->measured,
        .warmup = counts->warmup,
        .failed = counts->failed,
        .unfinished = counts->unfinished,
        .launches = counts->launches};
    lw_label_add_parameters(&title.parameters, table, shown->parameters);
    lw_sheet_add_title(&page->text, &title, page->report->colour);
    lw_buffer_free(&title.parameters);
}

static const char *label_place(struct page *page, uint32_t place)
{
    if (place == LW_NOWHERE)
        return NULL;
    struct lw_buffer label = {0};
    lw_label_add_place(&label, page->report->table, place, ~0U);
    const uint32_t id = lw_intern(&page->places, lw_buffer_span(&label));
    lw_buffer_free(&label);
    return lw_intern_object(&page->places, id);
}

static void add_row(struct page *page, const struct lw_figure *figure)
{
    const struct lw_table *table = page->report->table;
    const struct lw_metric *metric = lw_table_metric(table, figure->metric);
    /* With one call to a sample, the median and the spread have said it already. */
    const bool has_calls =
        metric->kind == LW_KIND_DURATION && figure->calls > figure->samples * figure->locations;
    /*
     * The sheet makes a rate of any sum of work, but work and time may not be of the same passes.
     */
    const bool has_sum =
        lw_metric_is(table, figure->metric, "time", "s") || !isnan(figure->throughput);
    const struct lw_sheet_row row = {
        .phase = figure->phase,
        .place = label_place(page, figure->place),
        .metric = lw_intern_key(&table->texts, metric->name),
        .unit = lw_intern_key(&table->texts, metric->unit),
        .calls = figure->calls,
        .median = (double)figure->median,
        .spread = figure->spread,
        .sum = has_sum ? (double)figure->sum : NAN,
        .self_share = figure->total > 0 ? figure->self / (double)figure->total : NAN,
        .imbalance = figure->imbalance,
        .low = figure->low,
        .high = figure->high,
        .call_median = has_calls ? figure->call.p50 : NAN,
        .call_p99 = has_calls ? figure->call.p99 : NAN,
        .coverage = figure->coverage,
        .locations = figure->abreast,
        .flags = figure->flags,
        .missing = figure->missing ? lw_table_text(table, figure->missing) : NULL,
        .is_mpi_call = lw_report_is_mpi_call(page->report, figure),
        .is_hidden = !figure->is_selected};
    lw_sheet_add_row(&page->sheet, &row);
}

static void add_case(struct page *page, const struct lw_case_counts *counts,
                     const struct lw_figure *rows, size_t count)
{
    bool has_selected = count == 0 || counts->failed > 0;
    for (size_t i = 0; i < count; i++)
        has_selected |= rows[i].is_selected;
    if (!has_selected)
        return;
    add_title(page, counts);
    for (size_t i = 0; i < count; i++)
        if (!lw_report_is_lap(page->report, &rows[i]) && !lw_report_mpi_has(page->report, &rows[i]))
            add_row(page, &rows[i]);
    page->sheet.launch_seconds = page->wholes.case_seconds[counts->case_id];
    lw_sheet_flush(&page->sheet,
                   lw_table_case(page->report->table, counts->case_id)->benchmark != LW_NO_ID, true,
                   page->report->colour, &page->text);
    lw_report_add_cores(page->report, rows, count, &page->text);
}

static void add_unclosed(struct page *page)
{
    struct lw_buffer line = {0};
    lw_label_add_unclosed(&line, page->report->table);
    if (line.size > 0) {
        lw_buffer_add_char(&page->text, '\n');
        add_line(page, LW_STYLE_YELLOW, &line);
    }
}

static struct lw_sheet_phase describe_phase(const void *context, uint32_t id)
{
    const struct lw_phase *phase = lw_table_phase(context, id);
    return (struct lw_sheet_phase){lw_table_text(context, phase->name), phase->parent};
}

/* Writes what the page holds, as a paragraph. */
static void write_out(struct page *page, FILE *out, bool *is_first)
{
    if (page->text.size == 0)
        return;
    if (!*is_first && page->text.data[0] != '\n')
        fputc('\n', out);
    fwrite(page->text.data, 1, page->text.size, out);
    lw_buffer_clear(&page->text);
    *is_first = false;
}

/* How many cases at the front have the first one's benchmark. */
static size_t count_alike(const struct lw_table *table, const struct lw_stretch *stretch)
{
    size_t count = 1;
    while (count < stretch->case_count &&
           lw_table_case(table, stretch->cases[count].case_id)->benchmark ==
               lw_table_case(table, stretch->cases->case_id)->benchmark)
        count++;
    return count;
}

static struct lw_stretch take_cases(struct lw_stretch *rest, size_t count)
{
    struct lw_stretch front = {rest->cases, count, rest->rows, 0};
    for (; count > 0; count--, rest->cases++, rest->case_count--)
        for (; rest->row_count > 0 && rest->rows->case_id == rest->cases->case_id; rest->rows++) {
            rest->row_count--;
            front.row_count++;
        }
    return front;
}

void lw_report_write_text(const struct lw_report *report, FILE *out)
{
    const struct lw_figures *figures = report->figures;
    struct page page = {report, .sheet = {.describe = describe_phase, .context = report->table}};
    bool is_first = true;
    lw_wholes_find(&page.wholes, report->table);
    add_heading(&page);
    write_out(&page, out, &is_first);
    struct lw_stretch rest = {figures->cases.shown.items, figures->cases.shown.count,
                              figures->rows.items, figures->rows.count};
    while (rest.case_count > 0) {
        struct lw_stretch benchmark = take_cases(&rest, count_alike(report->table, &rest));
        if (lw_matrix_add(report, &benchmark, &page.text))
            benchmark.case_count = 0;
        write_out(&page, out, &is_first);
        while (benchmark.case_count > 0) {
            const struct lw_stretch one = take_cases(&benchmark, 1);
            add_case(&page, one.cases, one.rows, one.row_count);
            write_out(&page, out, &is_first);
        }
    }
    lw_report_add_mpi(report, &page.text);
    lw_series_add_text(&page.text, report->table);
    add_unclosed(&page);
    if (report->with_provenance)
        add_provenance(&page);
    write_out(&page, out, &is_first);
    lw_buffer_free(&page.text);
    lw_sheet_free(&page.sheet);
    lw_wholes_free(&page.wholes);
    lw_intern_free(&page.places);
}
