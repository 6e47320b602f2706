/*
 * Finds a good term to add to a solved design. What a column would gain follows from its products
 * with the residuals and the basis, so no candidate needs a fit of its own.
 */
#include "analysis/model/workbench.h"

enum {
    MOST_STEPS = 12
};

struct growth {
    struct lw_workbench *bench;
    bool with_knees;
    double squares; /* of the residuals */
    double *column; /* a term's, weighted */
    struct lw_term best;
    double best_score;
};

double lw_workbench_estimate(const struct lw_workbench *bench, double squares)
{
    const double mean = LW_MAX(squares, 0) / (double)bench->regression.rows;
    return bench->evidence * log(mean + LW_ENOUGH_ERROR * LW_ENOUGH_ERROR);
}

double lw_workbench_squares(const struct lw_workbench *bench, double estimate)
{
    return (exp(estimate / bench->evidence) - LW_ENOUGH_ERROR * LW_ENOUGH_ERROR) *
           (double)bench->regression.rows;
}

static double score_of(const struct growth *growth, struct lw_products products, double cost)
{
    const double own = products.self - products.basis;
    if (!(own > 1e-10 * products.self))
        return INFINITY;
    if (products.residuals < 0 && growth->bench->dataset->negatives == 0)
        cost += LW_SIGN_COST;
    const double left = growth->squares - products.residuals * products.residuals / own;
    return lw_workbench_estimate(growth->bench, left) + cost;
}

/* Row 0 gets the column's squares by level, row 1 its products with the residuals, and so on. */
void lw_workbench_sum_by_level(struct lw_workbench *bench,
                               const struct lw_search_variable *dimension, const double *column)
{
    const struct lw_regression *regression = &bench->regression;
    double *sums = bench->scratch;
    memset(sums, 0, (regression->columns + 2) * dimension->count * sizeof *sums);
    for (size_t j = 0; j < regression->columns + 2; j++, sums += dimension->count) {
        const double *other = j == 0   ? column
                              : j == 1 ? regression->residuals
                                       : regression->basis + (j - 2) * regression->rows;
        for (size_t i = 0; i < regression->rows; i++)
            sums[dimension->level_of[i]] += column[i] * other[i];
    }
}

static double weigh_squares(const double *values, const double *weights, size_t count)
{
    lw_pair low = {0}, high = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const lw_pair first = lw_pair_at(values + i), second = lw_pair_at(values + i + 2);
        low += first * first * lw_pair_at(weights + i);
        high += second * second * lw_pair_at(weights + i + 2);
    }
    double rest = 0;
    for (; i < count; i++)
        rest += values[i] * values[i] * weights[i];
    return rest + low[0] + low[1] + high[0] + high[1];
}

struct lw_products lw_workbench_multiply(const struct lw_workbench *bench,
                                         const struct lw_search_variable *dimension,
                                         const double *values, double *along)
{
    const double *sums = bench->scratch;
    const size_t levels = dimension->count;
    struct lw_products products = {.self = weigh_squares(values, sums, levels),
                                   .residuals = lw_dot(values, sums + levels, levels)};
    for (size_t j = 0; j < bench->regression.columns; j++) {
        along[j] = lw_dot(values, sums + (j + 2) * levels, levels);
        products.basis += along[j] * along[j];
    }
    return products;
}

bool lw_term_take(struct lw_term *term, const struct lw_candidate *candidate)
{
    const struct lw_factor logarithm = {candidate->factor.variable, LW_FACTOR_LOG, 1};
    if (!lw_term_accepts(term, candidate->factor))
        return false;
    *term = lw_term_with(*term, candidate->factor);
    if (candidate->with_log && lw_term_accepts(term, logarithm))
        *term = lw_term_with(*term, logarithm);
    return true;
}

static void scan_dimension(struct growth *growth, const struct lw_term *stem, double stem_cost,
                           uint32_t variable)
{
    struct lw_workbench *bench = growth->bench;
    const struct lw_search_variable *dimension = &bench->dimensions[variable];
    const bool is_second = lw_term_has_variable(stem, variable);
    if (dimension->candidates.count == 0 || (is_second && bench->is_plain))
        return;
    /* A longer term must gain this much, so most need no logarithm, and some stems no scan. */
    const double needed =
        growth->squares -
        lw_workbench_squares(bench, growth->best_score - stem_cost - bench->choice_cost);
    if (needed > growth->squares)
        return;
    lw_workbench_sum_by_level(bench, dimension, growth->column);
    for (size_t i = 0; i < (bench->is_plain ? dimension->plain_count : dimension->candidates.count);
         i++) {
        const struct lw_candidate *candidate = &dimension->candidates.items[i];
        if ((candidate->factor.kind >= LW_FIRST_KNEE && !growth->with_knees) ||
            (is_second && candidate->with_log))
            continue;
        double along[LW_MAX_TERMS];
        const struct lw_products products = lw_workbench_multiply(
            bench, dimension, dimension->values.items + i * dimension->count, along);
        if (products.residuals * products.residuals < needed * (products.self - products.basis))
            continue;
        const double score = score_of(growth, products, stem_cost + candidate->cost);
        struct lw_term term = *stem;
        if (score < growth->best_score - 1e-6 && lw_term_take(&term, candidate)) {
            growth->best = term;
            growth->best_score = score;
        }
    }
}

/* Considers `stem` as it is, and times each candidate. */
static void scan(struct growth *growth, const struct lw_term *stem)
{
    struct lw_workbench *bench = growth->bench;
    const struct lw_regression *regression = &bench->regression;
    const size_t rows = regression->rows;
    lw_workbench_fill_weighted(bench, stem, growth->column);
    struct lw_products products = {lw_dot(growth->column, growth->column, rows),
                                   lw_dot(growth->column, regression->residuals, rows), 0};
    for (size_t j = 0; j < regression->columns; j++) {
        const double along = lw_dot(growth->column, regression->basis + j * rows, rows);
        products.basis += along * along;
    }
    const double cost = lw_workbench_term_cost(bench, stem);
    const double score = score_of(growth, products, cost);
    if (score < growth->best_score - 1e-6) {
        growth->best = *stem;
        growth->best_score = score;
    }
    for (uint32_t v = 0; v < bench->dataset->variables.count; v++)
        scan_dimension(growth, stem, cost, v);
}

bool lw_term_grow(struct lw_workbench *bench, struct lw_term *term, bool with_knees)
{
    const struct lw_regression *regression = &bench->regression;
    struct growth growth = {
        .bench = bench,
        .with_knees = with_knees,
        .squares = lw_dot(regression->residuals, regression->residuals, regression->rows),
        .column = bench->scratch + regression->rows * (LW_MAX_TERMS + 3),
        .best = *term,
        .best_score = INFINITY};
    for (int step = 0; step < MOST_STEPS; step++) {
        const double before = growth.best_score;
        const struct lw_term last = *term;
        scan(&growth, term);
        for (size_t i = 0; i < term->count; i++) {
            const struct lw_term stem = lw_term_without(*term, i);
            scan(&growth, &stem);
            if (i < stem.count && stem.factors[i].variable == term->factors[i].variable) {
                const struct lw_term shorter = lw_term_without(stem, i);
                scan(&growth, &shorter);
            }
        }
        *term = growth.best;
        if (!(growth.best_score < before) || lw_span_equal(LW_SPAN_OF(*term), LW_SPAN_OF(last)))
            break;
    }
    return isfinite(growth.best_score);
}

struct lw_term lw_term_guess(struct lw_workbench *bench)
{
    struct lw_regression *regression = &bench->regression;
    struct lw_term term = {0};
    if (bench->dataset->floor > 0)
        return term;
    lw_workbench_load(bench, &(struct lw_law){.count = 1});
    uint32_t variables[LW_MAX_COEFFICIENTS] = {0};
    for (uint32_t v = 0; v < bench->dataset->variables.count; v++) {
        if (bench->dimensions[v].count < 2 || bench->dataset->variables.items[v].low <= 0 ||
            regression->columns == LW_MAX_COEFFICIENTS)
            continue;
        variables[regression->columns] = v;
        double *column = lw_regression_column(regression, regression->columns++);
        for (size_t i = 0; i < regression->rows; i++)
            column[i] = log(regression->points[i].x[v]);
    }
    struct lw_regression logarithmic = *regression;
    struct lw_data_point *points = lw_allocate(regression->rows, sizeof *points);
    logarithmic.points = points;
    for (size_t i = 0; i < regression->rows; i++) {
        points[i].value = log(fabs(regression->points[i].value));
        logarithmic.weights[i] = 1;
    }
    const bool solved = lw_regression_solve(&logarithmic);
    free(points);
    for (size_t j = 1; solved && j < logarithmic.columns; j++) {
        const struct lw_factor factor = {variables[j], LW_FACTOR_POWER,
                                         round(2 * logarithmic.coefficients[j]) / 2};
        if (factor.shape != 0 && lw_term_accepts(&term, factor))
            term = lw_term_with(term, factor);
    }
    return term;
}
