/*
 * What a law must gain in likelihood to be believed. Among so many laws some fit by chance, and
 * they are mostly the ones that predict nonsense outside the measured range.
 */
#include "analysis/model/workbench.h"

#define CONSTANT_COST 2.0
#define TERM_COST 4.0 /* and 1 more for each term before it */
#define DOUBLING_COST 2.0
#define CROWDING_COST 2.5
#define CANCELLING_COST 10.0
#define TURNING_COST 20.0

enum {
    PROBES = 4,
    REACH = 7 /* ranges beyond the measured one */
};

double lw_workbench_term_cost(const struct lw_workbench *bench, const struct lw_term *term)
{
    double cost = term->count > 0 ? TERM_COST : CONSTANT_COST;
    for (size_t i = 0; i < term->count; i++)
        cost += lw_factor_cost(term->factors[i]) + bench->choice_cost;
    return cost;
}

/* How many times larger the terms are than their sum, typically, as a logarithm. */
static double find_cancellation(const struct lw_regression *regression)
{
    double total = 0;
    for (size_t i = 0; i < regression->rows; i++) {
        double sizes = 0, sum = 0;
        for (size_t j = 0; j < regression->columns; j++) {
            const double part =
                regression->coefficients[j] * lw_regression_column(regression, j)[i];
            sizes += fabs(part);
            sum += part;
        }
        total += sizes /
                 fmax(lw_error_base(sum, regression->points[i].value, regression->floor), 1e-300);
    }
    return log(fmax(total / (double)regression->rows, 1));
}

/* Two factors of one variable imitate any curve. Only x log x is common. */
static double count_doublings(const struct lw_term *term)
{
    double count = 0;
    for (size_t f = 1; f < term->count; f++)
        count += term->factors[f - 1].variable == term->factors[f].variable &&
                 !(term->factors[f].kind == LW_FACTOR_LOG && term->factors[f].shape > 0);
    return count;
}

/*
 * However many points a grid has, a curve with as many bends as levels is no law of that variable.
 */
static double find_crowding(const struct lw_workbench *bench, const struct lw_law *law,
                            uint32_t variable)
{
    struct lw_factor seen[LW_MAX_TERMS];
    size_t count = 0;
    double bends = 0;
    for (size_t t = 0; t < law->count; t++) {
        const struct lw_term *term = &law->terms[t];
        size_t f = term->count, known = 0;
        while (f > 0 && term->factors[f - 1].variable != variable)
            f--;
        if (f-- == 0)
            continue;
        while (known < count &&
               !lw_span_equal(LW_SPAN_OF(seen[known]), LW_SPAN_OF(term->factors[f])))
            known++;
        if (known == count) {
            seen[count++] = term->factors[f];
            bends += 1 + lw_factor_is_fitted(term->factors[f]);
        }
    }
    const double spare = (double)bench->dimensions[variable].count - 1 - bends;
    return bends > 1 ? (bends - 1) * (bends - 1) / fmax(spare, 0.5) : 0;
}

/* Whether the law is negative at some point once `variable` is well beyond its range. */
static bool turns_negative(const struct lw_workbench *bench, const struct lw_law *law,
                           uint32_t variable)
{
    const struct lw_dataset *dataset = bench->dataset;
    const struct lw_variable *range = &dataset->variables.items[variable];
    double *x = lw_allocate(dataset->variables.count, sizeof *x), lowest = 0;
    for (size_t i = 0; i < LW_MIN(bench->regression.rows, PROBES); i++) {
        memcpy(x, bench->regression.points[i].x, dataset->variables.count * sizeof *x);
        x[variable] = range->high + REACH * (range->high - range->low);
        double sum = 0;
        for (size_t t = 0; t < law->count; t++)
            sum += bench->regression.coefficients[t] * lw_term_evaluate(&law->terms[t], x);
        lowest = fmin(lowest, sum);
    }
    free(x);
    return lowest < 0;
}

/* Of terms whose sign is not that of the values. */
static double find_sign_cost(const struct lw_workbench *bench, const struct lw_law *law)
{
    const struct lw_dataset *dataset = bench->dataset;
    const bool has_positives = dataset->negatives + dataset->zeros < dataset->points.count;
    double cost = 0;
    for (size_t t = 0; t < law->count; t++)
        if (bench->regression.coefficients[t] < 0 ? dataset->negatives == 0 : !has_positives)
            cost += law->terms[t].count > 0 ? LW_SIGN_COST : LW_SIGN_COST / 2;
    for (uint32_t v = 0; cost > 0 && has_positives && v < dataset->variables.count; v++)
        if (bench->dimensions[v].count > 1 && turns_negative(bench, law, v))
            return cost + TURNING_COST;
    return cost;
}

double lw_workbench_cost(const struct lw_workbench *bench, const struct lw_law *law)
{
    double cost = find_sign_cost(bench, law), unknowns = (double)law->count;
    if (cost > 0 || bench->dataset->negatives > 0)
        cost += CANCELLING_COST * find_cancellation(&bench->regression);
    for (size_t t = 0; t < law->count; t++) {
        const struct lw_term *term = &law->terms[t];
        cost +=
            lw_workbench_term_cost(bench, term) + (double)t + DOUBLING_COST * count_doublings(term);
        for (size_t f = 0; f < term->count; f++)
            unknowns += lw_factor_is_fitted(term->factors[f]);
    }
    for (uint32_t v = 0; v < bench->dataset->variables.count; v++)
        cost += CROWDING_COST * find_crowding(bench, law, v);
    const double spare = (double)bench->regression.rows - unknowns;
    if (unknowns > 1)
        cost += spare > 0 ? unknowns * (unknowns + 1) / spare : INFINITY;
    return cost;
}
