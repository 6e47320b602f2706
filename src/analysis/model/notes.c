/* What a model says about itself. */
#include "analysis/model/model.h"
#include "base/order.h"
#include "base/quantity.h"
#include "base/suggestion.h"

#include <stdarg.h>
#include <stdio.h>

#define STRAY_ERROR 0.15 /* at least, and STRAY_RATIO times the median */
#define STRAY_RATIO 8

enum {
    ENOUGH_POINTS = 5,
    SHORTEST_SLIP = 3 /* shorter names are those of coefficients */
};

LW_PRINTF(3) static void add_note(struct lw_model *model, const char *code, const char *format, ...)
{
    struct lw_model_note note = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    (void)lw_array_push(&model->notes, note);
}

static const char *explain_error(const struct lw_model *model)
{
    size_t near = 0;
    for (size_t i = 0; i < model->dataset.points.count; i++)
        near += fabs(model->errors[i]) < LW_POOR_ERROR / 2;
    if (model->noise > model->error)
        return "the samples scatter as much, so measure more repetitions";
    return 4 * near >= 3 * model->dataset.points.count
               ? "that comes from a few of them, so measure those again"
               : "a parameter may be unrecorded, or the values too few or too noisy";
}

static void note_error(struct lw_model *model)
{
    double worst = 0;
    size_t fewest = SIZE_MAX;
    LW_EACH(part, &model->parts) {
        worst = LW_MAX(worst, part->error);
        fewest = LW_MIN(fewest, part->points);
    }
    if (model->error > LW_POOR_ERROR)
        add_note(model, "poor-fit",
                 "poor fit: the formula misses configurations that it has not seen by %s; %s",
                 lw_format_percent(model->error).text, explain_error(model));
    else if (worst > 2 * LW_POOR_ERROR)
        add_note(model, "poor-fit", "poor fit in one part, which misses by %s",
                 lw_format_percent(worst).text);
    if (fewest < ENOUGH_POINTS)
        add_note(model, "few-points",
                 "%s only %zu configuration%s, too few to tell one shape from another; measure %d "
                 "or more",
                 model->parts.count > 1 ? "one part has" : "there are", fewest,
                 fewest == 1 ? "" : "s", ENOUGH_POINTS);
}

static bool is_constant(const struct lw_dataset *dataset, uint32_t name)
{
    const struct lw_variable *variable = lw_dataset_variable(dataset, name);
    if (variable)
        return variable->levels < 2;
    const size_t label = lw_dataset_label(dataset, name);
    if (label < dataset->labels.count)
        LW_EACH(point, &dataset->points)
            if (point->labels[label] != dataset->points.items[0].labels[label])
                return false;
    return true;
}

/* By the parameters that vary. */
static void add_case(struct lw_buffer *out, const struct lw_table *table,
                     const struct lw_dataset *dataset, uint32_t case_id)
{
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, case_id, &count);
    for (size_t i = 0; i < count; i++) {
        if (is_constant(dataset, parameters[i].name))
            continue;
        lw_buffer_printf(out, "%s%s=", out->size > 0 ? " " : "",
                         lw_table_parameter_name(table, parameters[i].name));
        lw_value_add(out, lw_table_parameter_value(table, &parameters[i]));
    }
}

static void note_outliers(struct lw_model *model, const struct lw_table *table)
{
    const struct lw_data_points *points = &model->dataset.points;
    double *misses = lw_allocate(points->count, sizeof *misses);
    size_t worst = 0, strays = 0;
    for (size_t i = 0; i < points->count; i++) {
        const struct lw_data_point *point = &points->items[i];
        const struct lw_formula *formula = &lw_split_find(model->root, point->labels)->fit.formula;
        misses[i] = fabs(lw_relative_error(lw_formula_evaluate(formula, point->x), point->value,
                                           model->dataset.floor));
        worst = misses[i] > misses[worst] ? i : worst;
    }
    lw_sort_reals(misses, points->count);
    const double limit = LW_MAX(STRAY_ERROR, STRAY_RATIO * lw_quantile(misses, points->count, 0.5));
    for (size_t i = 0; i < points->count; i++)
        strays += misses[i] > limit;
    struct lw_buffer place = {0};
    add_case(&place, table, &model->dataset, points->items[worst].case_id);
    if (strays > 0)
        add_note(model, "outliers",
                 "%zu %s far off the formula, with little weight in the fit but full weight in the "
                 "error: %s%s",
                 strays, strays == 1 ? "configuration lies" : "configurations lie",
                 strays == 1 ? "" : "the farthest is ", lw_buffer_text(&place));
    lw_buffer_free(&place);
    free(misses);
}

static void note_values(struct lw_model *model, const struct lw_table *table)
{
    const struct lw_dataset *dataset = &model->dataset;
    const char *unit = lw_table_text(table, lw_table_metric(table, dataset->metric)->unit);
    if (dataset->zeros == dataset->points.count)
        add_note(model, "zero-values", "the median is zero in every configuration");
    else if (dataset->zeros > 0)
        add_note(model, "zero-values",
                 "%zu of the values %s zero, which has no relative error; below %s, errors are "
                 "relative to that",
                 dataset->zeros, dataset->zeros == 1 ? "is" : "are",
                 lw_format_quantity(dataset->floor, unit).text);
    if (dataset->negatives > 0 && dataset->negatives + dataset->zeros < dataset->points.count)
        add_note(
            model, "negative-values",
            "%zu of the values %s negative; nearer to zero than %s, errors are relative to that",
            dataset->negatives, dataset->negatives == 1 ? "is" : "are",
            lw_format_quantity(dataset->floor, unit).text);
    else if (dataset->negatives > 0)
        add_note(model, "negative-values", "the values are negative");
    if (dataset->missing_samples > 0)
        add_note(model, "missing-values", "%s %s no value, and %s left out: %s",
                 lw_format_count(dataset->missing_samples).text,
                 dataset->missing_samples == 1 ? "sample has" : "samples have",
                 dataset->missing_samples == 1 ? "is" : "are",
                 lw_table_text(table, dataset->missing));
}

static void note_together(struct lw_model *model, const char *first, const char *second)
{
    add_note(model, "parameters-move-together",
             "%s and %s move together, so their effects cannot be told apart; vary one without "
             "the other",
             first, second);
}

/* Whether points that agree in `variable` agree in `label` too. */
static bool decides(const struct lw_dataset *dataset, size_t variable, size_t label)
{
    struct lw_intern pairs = {0};
    const uint32_t levels = dataset->variables.items[variable].levels;
    for (size_t i = 0; i < dataset->points.count && lw_intern_count(&pairs) <= levels; i++) {
        const struct lw_data_point *point = &dataset->points.items[i];
        const double pair[] = {point->x[variable], point->labels[label]};
        lw_intern(&pairs, LW_SPAN_OF(pair));
    }
    const bool decided = lw_intern_count(&pairs) == levels;
    lw_intern_free(&pairs);
    return decided;
}

/* Whether the label of the point at one end of `v` has that end to itself. */
static bool owns_end(const struct lw_dataset *dataset, uint32_t v, uint32_t label, double sign)
{
    const struct lw_data_point *end = dataset->points.items;
    LW_EACH(point, &dataset->points)
        end = sign * point->x[v] > sign * end->x[v] ? point : end;
    double own_least = INFINITY, others_most = -INFINITY;
    LW_EACH(point, &dataset->points) {
        if (point->labels[label] == end->labels[label])
            own_least = fmin(own_least, sign * point->x[v]);
        else
            others_most = fmax(others_most, sign * point->x[v]);
    }
    return own_least > others_most;
}

/* A knee in a variable can stand in for a label whose values have ranges of their own there. */
static void note_unused_label(struct lw_model *model, const struct lw_table *table, uint32_t label)
{
    const struct lw_dataset *dataset = &model->dataset;
    for (uint32_t v = 0; v < dataset->variables.count; v++) {
        if (lw_model_uses_variable(model, v) &&
            (owns_end(dataset, v, label, -1) || owns_end(dataset, v, label, 1))) {
            note_together(model, lw_model_variable_name(model, table, v),
                          lw_model_label_name(model, table, label));
            return;
        }
    }
    if (model->error <= LW_POOR_ERROR)
        (void)lw_array_push(&model->idle, dataset->labels.items[label]);
}

static void note_label(struct lw_model *model, const struct lw_table *table, uint32_t label)
{
    const struct lw_dataset *dataset = &model->dataset;
    struct lw_intern values = {0};
    LW_EACH(point, &dataset->points)
        lw_intern(&values, LW_SPAN_OF(point->labels[label]));
    const size_t count = lw_intern_count(&values);
    lw_intern_free(&values);
    if (count < 2)
        return;
    const char *name = lw_model_label_name(model, table, label);
    for (uint32_t v = 0; v < dataset->variables.count; v++) {
        const uint32_t levels = dataset->variables.items[v].levels;
        if ((levels < dataset->points.count || levels == count) && decides(dataset, v, label)) {
            note_together(model, lw_model_variable_name(model, table, v), name);
            return;
        }
    }
    if (lw_model_uses_label(model, label))
        return;
    if (3 * count > 2 * dataset->points.count)
        add_note(model, "few-points", "%s has too few configurations for each value to be judged",
                 name);
    else
        note_unused_label(model, table, label);
}

/* Of the logarithms where those exist, since sweeps are mostly geometric. */
static double correlate(const struct lw_dataset *dataset, size_t a, size_t b)
{
    const size_t count = LW_MIN(dataset->points.count, LW_SEARCH_POINTS);
    double centred[2][LW_SEARCH_POINTS];
    for (int side = 0; side < 2; side++) {
        const size_t v = side ? b : a;
        double mean = 0;
        for (size_t i = 0; i < count; i++) {
            const double x = dataset->points.items[i].x[v];
            centred[side][i] = dataset->variables.items[v].low > 0 ? log(x) : x;
            mean += centred[side][i] / (double)count;
        }
        for (size_t i = 0; i < count; i++)
            centred[side][i] -= mean;
    }
    return lw_dot(centred[0], centred[1], count) /
           sqrt(lw_dot(centred[0], centred[0], count) * lw_dot(centred[1], centred[1], count));
}

static bool is_swept(const struct lw_table *table, uint32_t name)
{
    LW_EACH(launch, &table->launches) {
        size_t count;
        const struct lw_parameter *swept = lw_table_parameters(table, launch->parameters, &count);
        if (lw_parameter_among(swept, count, name))
            return true;
    }
    return false;
}

/* A program that records a swept value under a name of its own has no second one to vary. */
static bool echoes_sweep(const struct lw_dataset *dataset, const struct lw_table *table,
                         const struct lw_variable *variable)
{
    return variable->leader != LW_NO_ID && !is_swept(table, variable->name) &&
           is_swept(table, dataset->variables.items[variable->leader].name);
}

/* A variable that `v` moves with, exactly or nearly; or LW_NO_ID. The earliest comes first. */
static uint32_t find_companion(const struct lw_dataset *dataset, const struct lw_table *table,
                               uint32_t v)
{
    const struct lw_variable *variables = dataset->variables.items;
    if (variables[v].leader != LW_NO_ID)
        return variables[v].leader;
    for (uint32_t other = 0; other < dataset->variables.count; other++)
        if (other != v && variables[other].levels > 1 &&
            !echoes_sweep(dataset, table, &variables[other]) &&
            (variables[other].leader == v || fabs(correlate(dataset, v, other)) > 0.98))
            return other;
    return LW_NO_ID;
}

static void note_variable(struct lw_model *model, const struct lw_table *table, uint32_t v)
{
    const struct lw_variable *variable = &model->dataset.variables.items[v];
    if (variable->levels < 2 || echoes_sweep(&model->dataset, table, variable))
        return;
    const char *name = lw_model_variable_name(model, table, v);
    const uint32_t companion = find_companion(&model->dataset, table, v);
    const bool is_used = lw_model_uses_variable(model, v);
    if (companion < v)
        note_together(model, lw_model_variable_name(model, table, companion), name);
    else if (companion == LW_NO_ID && !is_used && model->error <= LW_POOR_ERROR && !model->is_given)
        (void)lw_array_push(&model->idle, variable->name);
    else if (is_used && variable->levels == 2 && !model->is_given)
        add_note(model, "few-points", "%s has only two values, so its shape is a guess", name);
}

/* A parameter that is misspelt in a given formula becomes a coefficient, and fits something. */
static void note_slips(struct lw_model *model, const struct lw_table *table)
{
    struct lw_intern unused = {0};
    for (uint32_t v = 0; v < model->dataset.variables.count; v++)
        if (!lw_model_uses_variable(model, v))
            lw_intern(&unused, lw_span(lw_model_variable_name(model, table, v)));
    for (uint32_t i = 0; i < lw_intern_count(&model->coefficients); i++) {
        const struct lw_span name = lw_intern_key(&model->coefficients, i);
        const char *meant = name.size >= SHORTEST_SLIP ? lw_suggestion(name, &unused) : NULL;
        if (meant)
            add_note(model, "misspelt-parameter",
                     "%s is no parameter, so it is fitted as a coefficient; did you mean %s?",
                     name.data, meant);
    }
    lw_intern_free(&unused);
}

void lw_model_annotate(struct lw_model *model, const struct lw_table *table)
{
    note_slips(model, table);
    note_error(model);
    for (uint32_t v = 0; v < model->dataset.variables.count; v++)
        note_variable(model, table, v);
    for (uint32_t label = 0; label < model->dataset.labels.count; label++)
        note_label(model, table, label);
    note_values(model, table);
    note_outliers(model, table);
}
