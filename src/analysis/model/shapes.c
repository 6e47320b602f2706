/*
 * Moves a law's exponents, bases and knees together, then rounds them to what a person would write.
 */
#include "analysis/model/workbench.h"

#include "base/number.h"

struct reshaping {
    struct lw_workbench *bench;
    struct lw_law law;
    struct lw_factor *free[LW_MAX_SHAPES]; /* in `law` */
    size_t count;
};

static bool is_smooth(struct lw_factor factor)
{
    return factor.kind != LW_FACTOR_LOG && factor.kind != LW_FACTOR_FACTORIAL &&
           factor.kind != LW_FACTOR_STEP;
}

static void begin(struct reshaping *reshaping, struct lw_workbench *bench, const struct lw_law *law)
{
    *reshaping = (struct reshaping){.bench = bench, .law = *law};
    for (size_t t = 0; t < law->count; t++) {
        for (size_t f = 0; f < law->terms[t].count; f++) {
            struct lw_factor *factor = &reshaping->law.terms[t].factors[f];
            if (is_smooth(*factor) && (!bench->is_plain || factor->kind >= LW_FIRST_KNEE) &&
                bench->dimensions[factor->variable].count > 2 && reshaping->count < LW_MAX_SHAPES)
                reshaping->free[reshaping->count++] = factor;
        }
    }
}

/* A base may differ from 1 in its ninth digit, so it is its logarithm that moves. */
static void fill(void *context, const double *shapes)
{
    struct reshaping *reshaping = context;
    for (size_t i = 0; i < reshaping->count; i++) {
        struct lw_factor *factor = reshaping->free[i];
        factor->shape = factor->kind == LW_FACTOR_EXPONENTIAL ? exp(shapes[i]) : shapes[i];
    }
    lw_workbench_load(reshaping->bench, &reshaping->law);
}

static void bend(struct reshaping *reshaping, const double *weights)
{
    struct lw_regression *regression = &reshaping->bench->regression;
    double shapes[LW_MAX_SHAPES] = {0};
    for (size_t i = 0; i < reshaping->count; i++) {
        const struct lw_factor *factor = reshaping->free[i];
        shapes[i] = factor->kind == LW_FACTOR_EXPONENTIAL ? log(factor->shape) : factor->shape;
    }
    memcpy(regression->weights, weights, regression->rows * sizeof *weights);
    lw_regression_bend(regression, shapes, reshaping->count, fill, reshaping);
    fill(reshaping, shapes);
}

static double round_shape(const struct lw_workbench *bench, struct lw_factor factor)
{
    if (factor.kind == LW_FACTOR_EXPONENTIAL && factor.shape > 0.5 && factor.shape < 2)
        return lw_round_to_digits(1 + lw_round_to_digits(factor.shape - 1, 3), 15);
    if (factor.kind >= LW_FIRST_KNEE && factor.kind != LW_FACTOR_MIN_POWER &&
        bench->dataset->variables.items[factor.variable].is_whole)
        return round(lw_round_to_digits(factor.shape, 4));
    return lw_round_to_digits(factor.shape, 3);
}

/* For a knee, that is a level that was measured. */
static double usual_shape(const struct lw_workbench *bench, struct lw_factor factor)
{
    const struct lw_search_variable *dimension = &bench->dimensions[factor.variable];
    if (factor.kind < LW_FIRST_KNEE) {
        const double usual = lw_factor_make_usual(factor).shape;
        const bool is_near = factor.kind == LW_FACTOR_POWER || fabs(usual / factor.shape - 1) < 0.2;
        return is_near ? usual : round_shape(bench, factor);
    }
    for (size_t i = 0; i < dimension->count; i++)
        if (fabs(dimension->levels[i] - factor.shape) < 0.02 * fabs(factor.shape) &&
            dimension->levels[i] == floor(dimension->levels[i]))
            return dimension->levels[i];
    return round_shape(bench, factor);
}

static void try_tidied(struct reshaping *reshaping, struct lw_scored_law *best,
                       double (*tidy)(const struct lw_workbench *, struct lw_factor))
{
    const struct lw_law exact = reshaping->law;
    for (size_t i = 0; i < reshaping->count; i++)
        reshaping->free[i]->shape = tidy(reshaping->bench, *reshaping->free[i]);
    struct lw_law sorted = {0};
    for (size_t t = 0; t < exact.count; t++)
        lw_law_add(&sorted, &reshaping->law.terms[t]);
    lw_workbench_try(reshaping->bench, &sorted, best);
    reshaping->law = exact;
}

/* Fixes the exponent or base that is nearest to a cheap usual one, and says if there was any. */
static bool fix_one(struct reshaping *reshaping)
{
    size_t chosen = reshaping->count;
    double least = INFINITY;
    for (size_t i = 0; i < reshaping->count; i++) {
        const struct lw_factor factor = *reshaping->free[i], usual = lw_factor_make_usual(factor);
        const double distance = (fabs(usual.shape - factor.shape) + 0.01) * lw_factor_cost(usual);
        if (factor.kind < LW_FIRST_KNEE && distance < least) {
            chosen = i;
            least = distance;
        }
    }
    if (chosen == reshaping->count)
        return false;
    reshaping->free[chosen]->shape = usual_shape(reshaping->bench, *reshaping->free[chosen]);
    reshaping->free[chosen] = reshaping->free[--reshaping->count];
    return reshaping->count > 0;
}

void lw_law_reshape(struct lw_workbench *bench, struct lw_scored_law *best)
{
    struct lw_regression *regression = &bench->regression;
    struct reshaping reshaping;
    begin(&reshaping, bench, &best->law);
    lw_workbench_load(bench, &best->law);
    if (reshaping.count == 0 || !lw_regression_fit(regression, LW_QUICK_ROUNDS))
        return;
    double *weights = lw_allocate(regression->rows, sizeof *weights);
    memcpy(weights, regression->weights, regression->rows * sizeof *weights);
    do {
        bend(&reshaping, weights);
        try_tidied(&reshaping, best, usual_shape);
        try_tidied(&reshaping, best, round_shape);
    } while (fix_one(&reshaping));
    free(weights);
}
