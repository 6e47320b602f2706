#include "analysis/model/workbench.h"

#include "base/number.h"

#define PLAIN_COST 4.5
#define LARGEST_FACTOR 1e60
#define LARGEST_EXPONENT 6
#define LARGEST_LOGARITHM 64

enum {
    MOST_KNEES = 32
};

/* Whether a factor is finite and of moderate size wherever the dataset has its variable. */
static bool allows(const struct lw_workbench *bench, struct lw_factor factor)
{
    const struct lw_variable *variable = &bench->dataset->variables.items[factor.variable];
    const bool has_pole =
        factor.kind == LW_FACTOR_OVER_MIN || (factor.kind == LW_FACTOR_POWER && factor.shape < 0);
    if ((has_pole && variable->low <= 0) ||
        (factor.kind == LW_FACTOR_LOG && factor.shape < 0 && variable->low <= 1) ||
        (factor.kind == LW_FACTOR_OVER_MAX && factor.shape <= 0) ||
        (factor.kind == LW_FACTOR_FACTORIAL && (variable->low < 0 || !variable->is_whole)))
        return false;
    if ((factor.kind == LW_FACTOR_POWER && fabs(factor.shape) > LARGEST_EXPONENT) ||
        (factor.kind == LW_FACTOR_MIN_POWER && variable->high > LARGEST_LOGARITHM))
        return false;
    const double low = fabs(lw_factor_evaluate(factor, variable->low));
    const double high = fabs(lw_factor_evaluate(factor, variable->high));
    if (factor.kind >= LW_FIRST_KNEE)
        return factor.shape > variable->low && factor.shape < variable->high;
    if (factor.kind == LW_FACTOR_EXPONENTIAL && LW_MIN(low, high) < 1 / LARGEST_FACTOR)
        return false;
    return low < LARGEST_FACTOR && high < LARGEST_FACTOR;
}

static void add_candidate(struct lw_workbench *bench, struct lw_factor factor, bool with_log)
{
    struct lw_search_variable *dimension = &bench->dimensions[factor.variable];
    const struct lw_factor logarithm = {factor.variable, LW_FACTOR_LOG, 1};
    if (!allows(bench, factor) || (with_log && !allows(bench, logarithm)))
        return;
    const double cost = lw_factor_cost(factor) + bench->choice_cost +
                        (with_log ? lw_factor_cost(logarithm) + bench->choice_cost : 0);
    (void)lw_array_push(&dimension->candidates, (struct lw_candidate){factor, with_log, cost});
    for (size_t i = 0; i < dimension->count; i++) {
        const double x = dimension->levels[i];
        (void)lw_array_push(&dimension->values,
                            lw_factor_evaluate(factor, x) * (with_log ? log2(x) : 1));
    }
}

static void add_knees(struct lw_workbench *bench, uint32_t variable, uint32_t first_kind,
                      uint32_t end_kind)
{
    const struct lw_search_variable *dimension = &bench->dimensions[variable];
    /* Where not every level can be tried, reshaping finds the knee from a few. */
    const size_t inner = dimension->count - 2, count = inner <= MOST_KNEES ? inner : MOST_KNEES / 3;
    for (size_t i = 0; i < count; i++) {
        const double level = dimension->levels[1 + (2 * i + 1) * inner / (2 * count)];
        const double knee = level == floor(level) ? level : lw_round_to_digits(level, 4);
        for (uint32_t kind = first_kind; kind < end_kind; kind++)
            add_candidate(bench, (struct lw_factor){variable, kind, knee}, false);
    }
}

/* Bases are chosen by how much they grow over the range. Reshaping finds the ones between. */
static void add_exponentials(struct lw_workbench *bench, uint32_t variable)
{
    static const double growths[] = {-12, -5, -2, 1, 2, 4, 7, 11, 17, 26};
    const struct lw_search_variable *dimension = &bench->dimensions[variable];
    const double range = dimension->levels[dimension->count - 1] - dimension->levels[0];
    for (size_t i = 0; i < LW_COUNT_OF(growths); i++) {
        const double base =
            lw_round_to_digits(1 + lw_round_to_digits(expm1(growths[i] / range), 2), 15);
        add_candidate(bench, (struct lw_factor){variable, LW_FACTOR_EXPONENTIAL, base}, false);
    }
}

/* Two levels show no shape. */
static void add_usual(struct lw_workbench *bench, uint32_t variable, bool plain)
{
    const bool shows_shape = bench->dimensions[variable].count > 2;
    for (size_t i = 0; i < lw_usual_shape_count; i++) {
        const struct lw_usual_shape *usual = &lw_usual_shapes[i];
        const struct lw_factor factor = {variable, usual->kind, usual->shape};
        if ((usual->cost <= PLAIN_COST) != plain ||
            !(shows_shape || usual->kind == LW_FACTOR_POWER))
            continue;
        add_candidate(bench, factor, false);
        if (shows_shape && usual->kind == LW_FACTOR_POWER && usual->cost <= 2)
            add_candidate(bench, factor, true);
    }
}

static void add_candidates(struct lw_workbench *bench, uint32_t variable)
{
    struct lw_search_variable *dimension = &bench->dimensions[variable];
    const bool shows_knees = dimension->count > 3;
    add_usual(bench, variable, true);
    if (shows_knees)
        add_knees(bench, variable, LW_FIRST_KNEE, LW_FIRST_RARE_KNEE);
    dimension->plain_count = dimension->candidates.count;
    add_usual(bench, variable, false);
    if (shows_knees) {
        add_exponentials(bench, variable);
        add_knees(bench, variable, LW_FIRST_RARE_KNEE, LW_FACTOR_KINDS);
    }
}

static int compare_reals(const void *a, const void *b)
{
    return LW_COMPARE(*(const double *)a, *(const double *)b);
}

static void find_levels(struct lw_search_variable *dimension, const struct lw_data_point *points,
                        size_t count, uint32_t variable)
{
    dimension->levels = lw_allocate(count, sizeof *dimension->levels);
    dimension->level_of = lw_allocate(count, sizeof *dimension->level_of);
    for (size_t i = 0; i < count; i++)
        dimension->levels[i] = points[i].x[variable];
    dimension->count = lw_keep_distinct(dimension->levels, count);
    for (size_t i = 0; i < count; i++) {
        const double *level = bsearch(&points[i].x[variable], dimension->levels, dimension->count,
                                      sizeof *level, compare_reals);
        dimension->level_of[i] = (uint32_t)(level - dimension->levels);
    }
}

void lw_workbench_init(struct lw_workbench *bench, const struct lw_dataset *dataset,
                       const struct lw_data_point *points, size_t count)
{
    *bench = (struct lw_workbench){
        .dataset = dataset,
        .dimensions = lw_allocate(dataset->variables.count, sizeof *bench->dimensions),
        .evidence = (double)LW_MIN(count, LW_MOST_EVIDENCE),
        .scratch = lw_allocate(count * (LW_MAX_TERMS + 4), sizeof *bench->scratch)};
    lw_regression_init(&bench->regression, points, count, dataset->floor);
    size_t varied = 0;
    for (uint32_t v = 0; v < dataset->variables.count; v++) {
        if (dataset->variables.items[v].leader == LW_NO_ID)
            find_levels(&bench->dimensions[v], points, count, v);
        varied += bench->dimensions[v].count > 1;
    }
    bench->choice_cost = 1 + 2 * log((double)LW_MAX(varied, 1));
    for (uint32_t v = 0; v < dataset->variables.count; v++)
        if (bench->dimensions[v].count > 1)
            add_candidates(bench, v);
}

void lw_workbench_free(struct lw_workbench *bench)
{
    for (size_t v = 0; v < bench->dataset->variables.count; v++) {
        struct lw_search_variable *dimension = &bench->dimensions[v];
        free(dimension->levels);
        free(dimension->level_of);
        lw_array_free(&dimension->candidates);
        lw_array_free(&dimension->values);
    }
    free(bench->dimensions);
    free(bench->scratch);
    lw_regression_free(&bench->regression);
    lw_intern_free(&bench->tried);
    lw_intern_free(&bench->reworked);
    lw_array_free(&bench->scores);
}

/* A term's value at each point. */
static void fill(struct lw_workbench *bench, const struct lw_term *term, double *column)
{
    const size_t rows = bench->regression.rows;
    double *by_level = bench->scratch;
    for (size_t i = 0; i < rows; i++)
        column[i] = 1;
    for (size_t f = 0; f < term->count; f++) {
        const struct lw_search_variable *dimension = &bench->dimensions[term->factors[f].variable];
        for (size_t i = 0; i < dimension->count; i++)
            by_level[i] = lw_factor_evaluate(term->factors[f], dimension->levels[i]);
        for (size_t i = 0; i < rows; i++)
            column[i] *= by_level[dimension->level_of[i]];
    }
}

void lw_workbench_fill_weighted(struct lw_workbench *bench, const struct lw_term *term,
                                double *column)
{
    fill(bench, term, column);
    for (size_t i = 0; i < bench->regression.rows; i++)
        column[i] *= bench->regression.weights[i];
}

void lw_workbench_load(struct lw_workbench *bench, const struct lw_law *law)
{
    bench->regression.columns = law->count;
    for (size_t i = 0; i < law->count; i++)
        fill(bench, &law->terms[i], lw_regression_column(&bench->regression, i));
}

static double find_score(struct lw_workbench *bench, const struct lw_law *law)
{
    for (size_t t = 0; t < law->count; t++)
        for (size_t f = 0; f < law->terms[t].count; f++)
            if (!allows(bench, law->terms[t].factors[f]))
                return INFINITY;
    lw_workbench_load(bench, law);
    if (law->count == 0 || !lw_regression_fit(&bench->regression, LW_QUICK_ROUNDS))
        return INFINITY;
    return bench->evidence * bench->regression.misfit + lw_workbench_cost(bench, law);
}

void lw_workbench_try(struct lw_workbench *bench, const struct lw_law *law,
                      struct lw_scored_law *best)
{
    const struct lw_span key = {(const char *)law->terms, law->count * sizeof *law->terms};
    const uint32_t id = lw_intern(&bench->tried, key);
    if (id == bench->scores.count)
        (void)lw_array_push(&bench->scores, find_score(bench, law));
    if (bench->scores.items[id] < best->score)
        *best = (struct lw_scored_law){*law, bench->scores.items[id]};
}
