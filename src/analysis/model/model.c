#include "analysis/model/model.h"

#include "base/hash.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    LEAST_POINTS = 3
};

static void shuffle(struct lw_data_points *points, uint64_t seed)
{
    for (size_t left = points->count; left > 1; left--) {
        const size_t chosen = lw_hash_mix(lw_hash_mix(lw_hash_mix(1, seed), left), 0) % left;
        const struct lw_data_point point = points->items[chosen];
        points->items[chosen] = points->items[left - 1];
        points->items[left - 1] = point;
    }
}

static bool check_dataset(const struct lw_dataset *dataset, const struct lw_table *table,
                          struct lw_error *error)
{
    if (dataset->points.count == 0)
        return lw_fail(error, "it has no values: %s", lw_table_text(table, dataset->missing));
    bool varies = false;
    LW_EACH(variable, &dataset->variables)
        varies |= variable->levels > 1;
    if (!varies)
        return lw_fail(error, "no numeric parameter varies; sweep one over %d values or more",
                       LEAST_POINTS);
    if (dataset->points.count < LEAST_POINTS)
        return lw_fail(error,
                       "%zu configurations are too few to fit a formula and check it; measure "
                       "at least %d, and better 5",
                       dataset->points.count, LEAST_POINTS);
    return true;
}

static bool check_given(const struct lw_model *model, const struct lw_table *table,
                        const struct lw_formula *given, struct lw_error *error)
{
    const uint32_t count = lw_intern_count(&model->coefficients);
    for (uint32_t i = 0; i < count; i++) {
        const struct lw_span name = lw_intern_key(&model->coefficients, i);
        if (lw_intern_find(&table->parameter_names, name) != LW_NO_ID)
            return lw_fail(error, "the formula has %s, which is not a numeric parameter here",
                           name.data);
    }
    bool uses_any = false;
    for (uint32_t v = 0; v < model->dataset.variables.count; v++)
        uses_any |= lw_formula_uses(given, v);
    if (!uses_any && count > 1)
        return lw_fail(error, "the formula names no parameter, such as %s; check its spelling",
                       lw_model_variable_name(model, table, 0));
    if (model->dataset.points.count <= count)
        return lw_fail(error,
                       "%zu configurations are too few to fit %u coefficients and check "
                       "them; measure more",
                       model->dataset.points.count, count);
    return true;
}

static bool read_given(struct lw_model *model, const struct lw_table *table, const char *text,
                       struct lw_formula *given, struct lw_error *error)
{
    struct lw_intern variables = {0};
    for (uint32_t v = 0; v < model->dataset.variables.count; v++)
        lw_intern(&variables, lw_span(lw_model_variable_name(model, table, v)));
    const bool parsed = lw_formula_parse(given, text, &variables, &model->coefficients, error);
    lw_intern_free(&variables);
    return parsed && check_given(model, table, given, error);
}

/* The searches of one model, which threads take in turn. The last is that of all the points. */
struct searches {
    struct lw_model *model;
    const struct lw_method *method;
    atomic_size_t next;
};

/* Each fold repeats everything, the choice of terms and of splits too, without its points. */
static void *run_searches(void *context)
{
    struct searches *searches = context;
    struct lw_model *model = searches->model;
    const struct lw_data_points *points = &model->dataset.points;
    const size_t folds = model->folds.count;
    struct lw_data_points kept = {0};
    for (size_t fold; (fold = atomic_fetch_add(&searches->next, 1)) <= folds;) {
        kept.count = 0;
        for (size_t i = 0; i < points->count; i++)
            if (fold == folds || i % folds != fold)
                (void)lw_array_push(&kept, points->items[i]);
        *(fold < folds ? &model->folds.items[fold] : model->root) =
            lw_split_fit(searches->method, &kept);
    }
    lw_array_free(&kept);
    return NULL;
}

static void search(struct lw_model *model, const struct lw_method *method)
{
    const size_t folds = LW_MIN(model->dataset.points.count, LW_FOLDS);
    model->root = lw_allocate(1, sizeof *model->root);
    (void)lw_array_extend(&model->folds, folds);
    struct searches searches = {model, method, 0};
    cpu_set_t cpus;
    const size_t wanted =
        sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) - 1 : 0;
    pthread_t threads[LW_FOLDS];
    size_t started = 0;
    while (started < LW_MIN(wanted, folds) &&
           pthread_create(&threads[started], NULL, run_searches, &searches) == 0)
        started++;
    run_searches(&searches);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static void cross_validate(struct lw_model *model)
{
    const struct lw_dataset *dataset = &model->dataset;
    const size_t count = dataset->points.count;
    model->errors = lw_allocate(count, sizeof *model->errors);
    for (size_t i = 0; i < count; i++) {
        const struct lw_data_point *point = &dataset->points.items[i];
        const struct lw_split *leaf =
            lw_split_find(&model->folds.items[i % model->folds.count], point->labels);
        const double predicted = lw_formula_evaluate(&leaf->fit.formula, point->x);
        model->errors[i] = lw_relative_error(predicted, point->value, dataset->floor);
        model->error += fabs(model->errors[i]) / (double)count;
        for (uint32_t s = 0; s < point->sample_count; s++)
            model->sample_error +=
                fabs(lw_relative_error(predicted, point->samples[s], dataset->floor));
    }
    model->sample_error /= (double)dataset->samples;
}

/* `path` holds the `depth` conditions that lead to `split`. */
static void list_parts(struct lw_model *model, const struct lw_split *split,
                       struct lw_condition *path, size_t depth)
{
    LW_EACH(branch, &split->branches) {
        path[depth] = (struct lw_condition){split->label, branch->value};
        list_parts(model, branch, path, depth + 1);
    }
    if (split->branches.count > 0)
        return;
    struct lw_model_part part = {.leaf = split};
    for (size_t i = 0; i < depth; i++)
        (void)lw_array_push(&part.conditions, path[i]);
    (void)lw_array_push(&model->parts, part);
}

static void find_parts(struct lw_model *model)
{
    struct lw_condition *path = lw_allocate(model->dataset.labels.count, sizeof *path);
    list_parts(model, model->root, path, 0);
    free(path);
    struct lw_intern leaves = {0};
    LW_EACH(part, &model->parts)
        lw_intern(&leaves, LW_SPAN_OF(part->leaf));
    for (size_t i = 0; i < model->dataset.points.count; i++) {
        const struct lw_split *leaf =
            lw_split_find(model->root, model->dataset.points.items[i].labels);
        struct lw_model_part *part = &model->parts.items[lw_intern_find(&leaves, LW_SPAN_OF(leaf))];
        part->error += (fabs(model->errors[i]) - part->error) / (double)++part->points;
    }
    lw_intern_free(&leaves);
}

static bool fit_and_check(struct lw_model *model, const struct lw_table *table,
                          const struct lw_method *method, struct lw_error *error)
{
    search(model, method);
    if (model->root->fit.formula.nodes.count == 0)
        return lw_fail(error, "%s",
                       method->given
                           ? "the formula is not finite at every configuration, or its "
                             "coefficients cannot be told apart; every name that is no parameter "
                             "is a coefficient"
                           : "its values are too large or too small to compute with; rescale them");
    cross_validate(model);
    model->noise = lw_dataset_noise(&model->dataset, NULL);
    find_parts(model);
    lw_model_annotate(model, table);
    return true;
}

bool lw_model_fit(struct lw_model *model, const struct lw_table *table, struct lw_dataset dataset,
                  const struct lw_model_options *options, struct lw_error *error)
{
    *model = (struct lw_model){.dataset = dataset, .is_given = options->formula != NULL};
    shuffle(&model->dataset.points, options->seed);
    struct lw_formula given = {0};
    bool fitted = check_dataset(&model->dataset, table, error) &&
                  (!options->formula || read_given(model, table, options->formula, &given, error));
    const struct lw_method method = {&model->dataset, options->formula ? &given : NULL,
                                     lw_intern_count(&model->coefficients)};
    fitted = fitted && fit_and_check(model, table, &method, error);
    lw_formula_free(&given);
    return fitted;
}

bool lw_model_uses_variable(const struct lw_model *model, uint32_t variable)
{
    LW_EACH(part, &model->parts)
        if (lw_formula_uses(&part->leaf->fit.formula, variable))
            return true;
    return false;
}

bool lw_model_uses_label(const struct lw_model *model, uint32_t label)
{
    LW_EACH(part, &model->parts)
        LW_EACH(condition, &part->conditions)
            if (condition->label == label)
                return true;
    return false;
}

void lw_model_free(struct lw_model *model)
{
    lw_dataset_free(&model->dataset);
    lw_intern_free(&model->coefficients);
    if (model->root)
        lw_split_free(model->root);
    free(model->root);
    LW_EACH(part, &model->parts)
        lw_array_free(&part->conditions);
    lw_array_free(&model->parts);
    lw_array_free(&model->idle);
    lw_array_free(&model->notes);
    LW_EACH(fold, &model->folds)
        lw_split_free(fold);
    lw_array_free(&model->folds);
    free(model->errors);
}
