#include "output/html/curves.h"

#include "base/order.h"
#include "output/formula.h"
#include "output/html/plot.h"
#include "output/html/strands.h"
#include "output/models.h"

enum {
    MOST_DOTS = 80,   /* of one curve */
    CURVE_STEPS = 48, /* at least */
};

struct curves {
    const struct lw_subject *subject;
    const struct lw_dataset *dataset;
    struct lw_page *page;
    struct lw_strands strands;
    struct lw_plot plot;
};

static const struct lw_split *leaf_of(const struct curves *curves,
                                      const struct lw_data_point *point)
{
    return lw_split_find(curves->subject->model->root, point->labels);
}

static uint32_t marks_of(const struct curves *curves, const struct lw_data_point *point)
{
    const struct lw_case_rows rows =
        lw_case_rows_of(curves->subject->outline->figures, point->case_id);
    LW_EACH(row, &rows)
        if (row->phase == curves->dataset->phase && row->metric == curves->dataset->metric)
            return lw_figure_marks(row);
    return 0;
}

static struct lw_dot dot_of(const struct curves *curves, const struct lw_bead *bead,
                            const char *setting)
{
    struct lw_page *page = curves->page;
    const struct lw_data_point *point = bead->point;
    const char *unit = curves->plot.y.unit;
    struct lw_dot dot = {
        lw_bead_x(bead), point->value, lw_quantile(point->samples, point->sample_count, 0.25),
        lw_quantile(point->samples, point->sample_count, 0.75), .marks = marks_of(curves, point)};
    dot.tip = lw_page_text(page, "%s: %s",
                           lw_page_join(page,
                                        lw_strands_name_factor(page, &curves->strands, point,
                                                               curves->strands.variable),
                                        " ", setting),
                           lw_format_quantity(dot.y, unit).text);
    if (point->sample_count > 1)
        dot.tip =
            lw_page_text(page, "%s, from %s to %s in %u samples", dot.tip,
                         lw_format_quantity(point->samples[0], unit).text,
                         lw_format_quantity(point->samples[point->sample_count - 1], unit).text,
                         point->sample_count);
    if (curves->subject->model)
        dot.tip = lw_page_text(
            page, "%s; fitted %s", dot.tip,
            lw_format_quantity(lw_formula_evaluate(&leaf_of(curves, point)->fit.formula, point->x),
                               unit)
                .text);
    return dot;
}

static void add_dots(struct curves *curves, const struct lw_strand *strand, enum lw_ink ink)
{
    struct lw_plot_line trace = {
        ink, LW_SYMBOL_SOLID, .line = curves->subject->model ? LW_SYMBOL_NONE : LW_SYMBOL_DASHES};
    const size_t count = LW_MIN(strand->count, MOST_DOTS);
    for (size_t i = 0; i < count; i++)
        (void)lw_array_push(
            &trace.dots,
            dot_of(curves, &strand->first[count > 1 ? i * (strand->count - 1) / (count - 1) : 0],
                   lw_strands_name(curves->page, &curves->strands, strand)));
    (void)lw_array_push(&curves->plot.traces, trace);
}

/* Between two points every variable moves, since some may follow from the one on the axis. */
static void add_fit(struct curves *curves, const struct lw_strand *strand, enum lw_ink ink)
{
    struct lw_plot_line trace = {ink, .line = LW_SYMBOL_LINE, .is_guide = true};
    const size_t variables = curves->dataset->variables.count;
    const size_t stride = strand->count / MOST_DOTS + 1, steps = CURVE_STEPS / strand->count + 1;
    double *x = lw_allocate(variables, sizeof *x);
    for (size_t i = 0; i + 1 < strand->count; i += stride) {
        const struct lw_data_point *a = strand->first[i].point,
                                   *b = strand->first[LW_MIN(i + stride, strand->count - 1)].point;
        for (size_t step = 0; step <= steps; step++) {
            const double t = (double)step / (double)steps;
            for (size_t v = 0; v < variables; v++)
                x[v] = a->x[v] > 0 && b->x[v] > 0 ? a->x[v] * pow(b->x[v] / a->x[v], t)
                                                  : a->x[v] + (b->x[v] - a->x[v]) * t;
            (void)lw_array_push(
                &trace.dots,
                (struct lw_dot){
                    .x = x[curves->strands.variable],
                    .y = lw_formula_evaluate(&leaf_of(curves, t < 0.5 ? a : b)->fit.formula, x)});
        }
    }
    free(x);
    (void)lw_array_push(&curves->plot.traces, trace);
}

static void settle(struct curves *curves)
{
    double *levels = lw_allocate(curves->strands.beads.count, sizeof *levels);
    size_t count = 0;
    LW_EACH(strand, &curves->strands.shown)
        for (size_t i = 0; i < strand->count; i++)
            levels[count++] = lw_bead_x(&strand->first[i]);
    count = lw_keep_distinct(levels, count);
    /* Evenly spaced values get a linear axis, however far apart their ends are. */
    const double low = levels[0], high = levels[count - 1];
    const double middle = lw_quantile(levels, count, 0.5);
    const bool is_crowded = low > 0 && middle < (sqrt(low) * sqrt(high) + low / 2 + high / 2) / 2;
    curves->plot.x.log_ratio = is_crowded ? 4 : 0;
    curves->plot.y.log_ratio = curves->plot.x.log_ratio > 0 ? 8 : 30;
    lw_plot_settle(&curves->plot);
    lw_scale_tick_at(&curves->plot.x, levels, count);
    free(levels);
}

/* The ink of the one curve that has this part's formula, that of text for several, or LW_INKS. */
static enum lw_ink ink_of(const struct curves *curves, const struct lw_model_part *part)
{
    enum lw_ink ink = LW_INKS;
    for (size_t i = 0; i < curves->strands.shown.count; i++) {
        const struct lw_strand *strand = &curves->strands.shown.items[i];
        for (size_t bead = 0; bead < strand->count; bead++)
            if (leaf_of(curves, strand->first[bead].point) == part->leaf)
                ink = ink == LW_INKS || ink == i ? (enum lw_ink)i : LW_INK_TEXT;
    }
    return ink;
}

static void add_formulas(const struct curves *curves, struct lw_chart *chart)
{
    const struct lw_model *model = curves->subject->model;
    struct lw_page *page = curves->page;
    struct lw_intern names;
    lw_formula_names(&names, model, page->table, LW_LANGUAGE_TEXT);
    LW_EACH(part, &model->parts) {
        if (ink_of(curves, part) == LW_INKS)
            continue;
        struct lw_buffer text = {0};
        lw_model_add_conditions(&text, page->table, model, part);
        lw_buffer_printf(&text, "%s%s%s%s = ", text.size > 0 ? ": " : "", curves->plot.y.name,
                         *curves->plot.y.unit ? " in " : "", curves->plot.y.unit);
        lw_formula_write(&text, &part->leaf->fit.formula, LW_LANGUAGE_TEXT, &names);
        lw_buffer_printf(&text, "; error\u00a0%s", lw_format_percent(part->error).text);
        lw_chart_keyed_note(chart, (struct lw_chart_note){ink_of(curves, part), LW_SYMBOL_LINE,
                                                          lw_page_take(page, &text)});
    }
    lw_intern_free(&names);
    lw_chart_note(
        chart, lw_page_text(page, "The error is cross-validated, over %s.",
                            lw_page_count(page, curves->dataset->points.count, "case", "cases")));
    LW_EACH(note, &model->notes)
        lw_chart_keyed_note(chart, (struct lw_chart_note){LW_INK_CAVEAT, LW_SYMBOL_NONE,
                                                          lw_page_text(page, "%s", note->message)});
}

static void add_notes(const struct curves *curves, struct lw_chart *chart)
{
    struct lw_page *page = curves->page;
    size_t longest = 0;
    LW_EACH(strand, &curves->strands.shown)
        longest = LW_MAX(longest, strand->count);
    if (curves->subject->model)
        add_formulas(curves, chart);
    else
        lw_chart_note(chart, lw_page_text(page, "No formula: %s.", curves->subject->excuse));
    if (curves->strands.shown.count < curves->strands.all.count)
        lw_chart_note(
            chart, lw_page_text(page, "%zu of %s are drawn. Choose others with --where.",
                                curves->strands.shown.count,
                                lw_page_count(page, curves->strands.all.count, "curve", "curves")));
    if (longest > MOST_DOTS)
        lw_chart_note(chart,
                      lw_page_text(page, "A curve shows %d of up to %zu points, evenly chosen.",
                                   MOST_DOTS, longest));
    if (curves->dataset->missing_samples > 0 && !curves->subject->model) /* which says so itself */
        lw_chart_keyed_note(
            chart, (struct lw_chart_note){
                       LW_INK_CAVEAT, LW_SYMBOL_NONE,
                       lw_page_text(page, "%s missing, and not drawn: %s",
                                    lw_page_count(page, curves->dataset->missing_samples,
                                                  "sample is", "samples are"),
                                    lw_table_text(page->table, curves->dataset->missing))});
}

static void draw(struct curves *curves)
{
    struct lw_page *page = curves->page;
    const struct lw_dataset *dataset = curves->dataset;
    for (size_t i = 0; i < curves->strands.shown.count; i++) {
        add_dots(curves, &curves->strands.shown.items[i], (enum lw_ink)i);
        if (curves->subject->model)
            add_fit(curves, &curves->strands.shown.items[i], (enum lw_ink)i);
    }
    settle(curves);
    struct lw_chart chart = lw_chart_begin(
        page, LW_CHART_WIDTH,
        lw_page_text(
            page, "%s over %s",
            lw_page_join(page,
                         dataset->phase == LW_ROOT ? "" : lw_page_phase(page, 0, dataset->phase),
                         ": ", curves->plot.y.name),
            curves->plot.x.name),
        lw_page_join(page,
                     dataset->benchmark == LW_NO_ID
                         ? "Whole launches"
                         : lw_table_text(page->table, dataset->benchmark),
                     " · ",
                     dataset->samples > dataset->points.count
                         ? "medians, with the middle half of their samples"
                         : "one sample each"),
        lw_plot_marks(&curves->plot) | (dataset->missing_samples > 0 ? LW_MARK_MISSING : 0));
    for (size_t i = 0; curves->strands.all.count > 1 && i < curves->strands.shown.count; i++)
        lw_chart_key(
            &chart, (enum lw_ink)i, LW_SYMBOL_SOLID,
            lw_strands_name(curves->page, &curves->strands, &curves->strands.shown.items[i]));
    add_notes(curves, &chart);
    lw_plot_draw(&curves->plot, &chart);
    lw_chart_end(&chart);
}

void lw_curves_add(const struct lw_subject *subject, uint32_t variable)
{
    const struct lw_dataset *dataset = subject->dataset;
    const struct lw_table *table = subject->outline->page.table;
    const struct lw_variable *along = &dataset->variables.items[variable];
    struct curves curves = {
        subject, dataset, &subject->outline->page,

        .plot = {{lw_table_parameter_name(table, along->name), "", .is_whole = along->is_whole},
                 {lw_metric_name(table, dataset->metric), lw_metric_unit(table, dataset->metric),
                  .from_zero = true},
                 .height = 220}};
    lw_strands_find(&curves.strands, dataset, variable, LW_SERIES_INKS);
    if (curves.strands.shown.count > 0)
        draw(&curves);
    lw_strands_free(&curves.strands);
}
