#include "analysis/model/prediction.h"

#include "analysis/model/reach.h"
#include "analysis/student.h"
#include "base/number.h"
#include "base/order.h"

#define NORMAL_95 1.96

enum {
    ENOUGH_ERRORS = 8 /* for a part's interval to rest on its own */
};

static const struct lw_setting *find_setting(const struct lw_question *question, uint32_t name)
{
    LW_EACH(setting, &question->settings)
        if (setting->name == name)
            return setting;
    return NULL;
}

bool lw_question_parse(struct lw_question *question, const char *text, const struct lw_table *table,
                       struct lw_error *error)
{
    *question = (struct lw_question){.text = text};
    struct lw_span rest = lw_span(text);
    do {
        struct lw_span value = lw_span_split(&rest, ',');
        if (!memchr(value.data, '=', value.size))
            return lw_fail(error, "\"%.*s\" is not NAME=VALUE; write n=1024,threads=8",
                           LW_SPAN_ARGS(value));
        const struct lw_span name = lw_span_trim(lw_span_split(&value, '='));
        const struct lw_setting setting = {lw_intern_find(&table->parameter_names, name),
                                           lw_span_trim(value)};
        if (setting.name == LW_NO_ID)
            return lw_filter_fail_unknown(table, LW_NAMES_OF_PARAMETERS, name, error);
        if (find_setting(question, setting.name))
            return lw_fail(error, "%.*s is given twice; repeat --predict for a second value",
                           LW_SPAN_ARGS(name));
        (void)lw_array_push(&question->settings, setting);
    } while (rest.size > 0);
    return true;
}

/* The value of `v`'s leader where `v` is `x`, if they lie on a line. Else NaN. */
static double infer_leader(const struct lw_dataset *dataset, uint32_t v, double x)
{
    const uint32_t leader = dataset->variables.items[v].leader;
    const double *low = dataset->points.items[0].x, *high = low;
    LW_EACH(point, &dataset->points) {
        low = point->x[v] < low[v] ? point->x : low;
        high = point->x[v] > high[v] ? point->x : high;
    }
    const double rise = high[leader] - low[leader], run = high[v] - low[v];
    LW_EACH(point, &dataset->points) {
        const double on_line = low[leader] + (point->x[v] - low[v]) * rise / run;
        if (fabs(on_line - point->x[leader]) > 1e-9 * fabs(point->x[leader]))
            return NAN;
    }
    return low[leader] + (x - low[v]) * rise / run;
}

static bool locate(const struct lw_model *model, const struct lw_table *table,
                   const struct lw_question *question, struct lw_model_place *place,
                   struct lw_error *error)
{
    const struct lw_dataset *dataset = &model->dataset;
    for (uint32_t i = 0; i < dataset->labels.count; i++) {
        const struct lw_setting *setting = find_setting(question, dataset->labels.items[i]);
        place->has_label[i] = setting != NULL;
        place->labels[i] = setting ? lw_intern_find(&table->texts, setting->text) : LW_NO_ID;
        if (setting && place->labels[i] == LW_NO_ID)
            place->labels[i] = LW_NO_ID - 1; /* a text that no point has */
    }
    place->leaf = lw_split_find(model->root, place->labels);
    if (place->leaf->branches.count > 0) {
        const uint32_t label = place->leaf->label, example = place->leaf->branches.items[0].value;
        const char *name = lw_model_label_name(model, table, label);
        return lw_fail(error, "the formula depends on %s, %s; give one such as %s=%s", name,
                       place->has_label[label] ? "and that value was not measured"
                                               : "which has no value",
                       name, lw_table_text(table, example));
    }
    for (uint32_t v = 0; v < dataset->variables.count; v++) {
        const struct lw_setting *setting = find_setting(question, dataset->variables.items[v].name);
        const char *name = lw_model_variable_name(model, table, v);
        place->x[v] = NAN;
        if (setting && !lw_parse_real(setting->text, &place->x[v]))
            return lw_fail(error, "%s needs a number, not \"%.*s\"", name,
                           LW_SPAN_ARGS(setting->text));
        const uint32_t leader = dataset->variables.items[v].leader;
        if (setting && leader != LW_NO_ID && isnan(place->x[leader]))
            place->x[leader] = infer_leader(dataset, v, place->x[v]);
    }
    for (uint32_t v = 0; v < dataset->variables.count; v++) {
        const char *name = lw_model_variable_name(model, table, v);
        if (isnan(place->x[v]) && lw_formula_uses(&place->leaf->fit.formula, v))
            return lw_fail(error, "the formula depends on %s, which has no value; add %s=VALUE",
                           name, name);
    }
    return true;
}

/* A symmetric error as the logarithm of a ratio. */
static double to_logarithm(double error)
{
    return 2 * atanh(fmin(fabs(error), 1.98) / 2);
}

/* What 95% of the held-out errors stay within. Few errors show no tail, so t stands in for it. */
static double find_bound(const struct lw_model *model, const struct lw_model_place *place)
{
    const struct lw_data_points *points = &model->dataset.points;
    double *sizes = lw_allocate(points->count, sizeof *sizes);
    size_t count = 0;
    enum {
        KIN,
        PART,
        ALL
    };
    for (int circle = KIN; circle <= ALL && count < ENOUGH_ERRORS; circle++) {
        count = 0;
        for (size_t i = 0; i < points->count; i++)
            if (circle == ALL || place->is_kin[i] ||
                (circle == PART && lw_reach_is_in_part(model, place, &points->items[i])))
                sizes[count++] = to_logarithm(model->errors[i]);
    }
    lw_sort_reals(sizes, count);
    const double t = lw_student_bound(0.05, (double)count - 1);
    const double bound =
        fmax(lw_quantile(sizes, count, 0.95) * t / NORMAL_95, lw_quantile(sizes, count, 0.683) * t);
    free(sizes);
    return bound;
}

/* The jackknife's standard error: how far the folds' formulas disagree here. */
static double find_disagreement(const struct lw_model *model, const struct lw_model_place *place,
                                const double *x, double value)
{
    double squares = 0;
    LW_EACH(fold, &model->folds) {
        const double other =
            lw_formula_evaluate(&lw_split_find(fold, place->labels)->fit.formula, x);
        const double error = lw_relative_error(other, value, model->dataset.floor);
        squares += error * error;
    }
    return sqrt(squares * (1 - 1 / (double)model->folds.count));
}

static void predict(const struct lw_model *model, const struct lw_table *table,
                    struct lw_model_place *place, double *inside, struct lw_prediction *prediction)
{
    const struct lw_dataset *dataset = &model->dataset;
    double octaves = lw_reach_check(model, table, place, inside, prediction);
    for (uint32_t v = 0; v < dataset->variables.count; v++)
        place->x[v] = isnan(place->x[v]) ? inside[v] : place->x[v];

    const double value = lw_formula_evaluate(&place->leaf->fit.formula, place->x);
    if (!isfinite(value) || (dataset->negatives == 0 && value < -dataset->floor)) {
        lw_error_set(&prediction->reason, "the formula is %s there, so it does not hold",
                     isfinite(value) ? "negative" : "not finite");
        return;
    }
    const double doublings = log2(value / lw_formula_evaluate(&place->leaf->fit.formula, inside));
    octaves = isfinite(doublings) ? fmax(octaves, fabs(doublings)) : octaves;
    const double own_noise = lw_dataset_noise(dataset, place->is_kin);
    const double noise = own_noise > 0 ? own_noise : model->noise;
    const double width =
        hypot(hypot(find_bound(model, place) * sqrt(1 + octaves), NORMAL_95 * noise),
              find_disagreement(model, place, place->x, value));
    const double size = fmax(fabs(value), dataset->floor);
    const double outwards = size * expm1(width), inwards = -size * expm1(-width);
    prediction->value = value;
    prediction->low = value - (value > dataset->floor ? inwards : outwards);
    prediction->high = value + (value < -dataset->floor ? inwards : outwards);
    if (dataset->negatives == 0)
        prediction->low = fmax(prediction->low, fmin(value, 0));
}

struct lw_prediction lw_model_predict(const struct lw_model *model, const struct lw_table *table,
                                      const struct lw_question *question)
{
    const size_t variables = model->dataset.variables.count, labels = model->dataset.labels.count;
    struct lw_model_place place = {lw_allocate(2 * variables, sizeof(double)),
                                   lw_allocate(labels, sizeof(uint32_t)),
                                   lw_allocate(labels, sizeof(bool)), NULL,
                                   lw_allocate(model->dataset.points.count, sizeof(bool))};
    struct lw_prediction prediction = {NAN, NAN, NAN, false, {""}};
    if (locate(model, table, question, &place, &prediction.reason))
        predict(model, table, &place, place.x + variables, &prediction);
    free(place.x);
    free(place.labels);
    free(place.has_label);
    free(place.is_kin);
    return prediction;
}

void lw_prediction_note_variables(struct lw_intern *known, const struct lw_model *model)
{
    const struct lw_dataset *dataset = &model->dataset;
    LW_EACH(variable, &dataset->variables) {
        const uint32_t key[] = {dataset->benchmark, dataset->phase, dataset->metric,
                                variable->name};
        lw_intern(known, LW_SPAN_OF(key));
    }
}

void lw_prediction_defer(struct lw_prediction *prediction, const struct lw_model *model,
                         const struct lw_table *table, const struct lw_question *question,
                         const struct lw_intern *known)
{
    const struct lw_dataset *dataset = &model->dataset;
    LW_EACH(setting, &question->settings) {
        const uint32_t key[] = {dataset->benchmark, dataset->phase, dataset->metric, setting->name};
        if (!isnan(prediction->value) && lw_intern_find(known, LW_SPAN_OF(key)) != LW_NO_ID &&
            !lw_dataset_variable(dataset, setting->name) &&
            lw_dataset_label(dataset, setting->name) == dataset->labels.count)
            lw_reach_extrapolate(prediction,
                                 "these cases have no %s, and those of another model do",
                                 lw_table_parameter_name(table, setting->name));
    }
}
