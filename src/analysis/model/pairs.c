/*
 * Chooses a variable's factors in two terms at once. One at a time, n^1.5 stays where n + n^2
 * belongs, since neither alone is better.
 */
#include "analysis/model/workbench.h"

/* A stem times each plain factor, or times nothing, with the solved design projected out. */
struct side {
    double *column;  /* the stem's, weighted */
    double *along;   /* by choice: its products with the basis */
    double *own;     /* by choice: its squared length beyond the basis, or 0 */
    double *towards; /* by choice: its product with the residuals */
};

struct pairing {
    struct lw_workbench *bench;
    const struct lw_search_variable *dimension;
    double *ones; /* the values of the last choice, which is no factor */
    size_t choices;
};

static const double *values_of(const struct pairing *pairing, size_t choice)
{
    const struct lw_search_variable *dimension = pairing->dimension;
    return choice + 1 < pairing->choices ? dimension->values.items + choice * dimension->count
                                         : pairing->ones;
}

static double cost_of(const struct pairing *pairing, size_t choice)
{
    return choice + 1 < pairing->choices ? pairing->dimension->candidates.items[choice].cost : 0;
}

static struct side prepare_side(const struct pairing *pairing, const struct lw_term *stem)
{
    struct lw_workbench *bench = pairing->bench;
    const size_t rows = bench->regression.rows, columns = bench->regression.columns;
    struct side side = {.column =
                            lw_allocate(rows + pairing->choices * (columns + 2), sizeof(double))};
    side.own = side.column + rows;
    side.towards = side.own + pairing->choices;
    side.along = side.towards + pairing->choices;
    lw_workbench_fill_weighted(bench, stem, side.column);
    lw_workbench_sum_by_level(bench, pairing->dimension, side.column);
    for (size_t i = 0; i < pairing->choices; i++) {
        const struct lw_products products = lw_workbench_multiply(
            bench, pairing->dimension, values_of(pairing, i), side.along + i * columns);
        const double own = products.self - products.basis;
        side.own[i] = own > 1e-10 * products.self ? own : 0;
        side.towards[i] = products.residuals;
    }
    return side;
}

/* Sets `chosen`, and says whether any pair is independent. Mirrored sides are the same. */
static bool choose(const struct pairing *pairing, const struct side *a, const struct side *b,
                   bool is_mirrored, size_t chosen[2])
{
    const struct lw_regression *regression = &pairing->bench->regression;
    const size_t levels = pairing->dimension->count, columns = regression->columns;
    double *shared = pairing->bench->scratch, *scaled = shared + levels, best = INFINITY;
    const double squares = lw_dot(regression->residuals, regression->residuals, regression->rows);
    memset(shared, 0, levels * sizeof *shared);
    for (size_t i = 0; i < regression->rows; i++)
        shared[pairing->dimension->level_of[i]] += a->column[i] * b->column[i];
    double to_beat = INFINITY; /* the squares that a pair without cost must stay below */
    for (size_t i = 0; i < pairing->choices; i++) {
        for (size_t level = 0; level < levels; level++)
            scaled[level] = shared[level] * values_of(pairing, i)[level];
        const double inverse = 1 / a->own[i],
                     first_left = squares - a->towards[i] * a->towards[i] * inverse;
        for (size_t j = is_mirrored ? i + 1 : 0; j < pairing->choices && a->own[i] > 0; j++) {
            const double overlap = lw_dot(scaled, values_of(pairing, j), levels) -
                                   lw_dot(a->along + i * columns, b->along + j * columns, columns);
            const double own = b->own[j] - overlap * overlap * inverse;
            const double towards = b->towards[j] - overlap * a->towards[i] * inverse;
            const double left = first_left - towards * towards / own;
            if (!(own > 1e-8 * b->own[j] && b->own[j] > 0 && left < to_beat))
                continue;
            const bool is_negative = towards < 0 || a->towards[i] < overlap * towards / own;
            const double cost =
                cost_of(pairing, i) + cost_of(pairing, j) +
                (is_negative && pairing->bench->dataset->negatives == 0 ? LW_SIGN_COST : 0);
            const double score = lw_workbench_estimate(pairing->bench, left) + cost;
            if (score < best) {
                best = score;
                to_beat = lw_workbench_squares(pairing->bench, best);
                chosen[0] = i;
                chosen[1] = j;
            }
        }
    }
    return isfinite(best);
}

static struct lw_term without_variable(struct lw_term term, uint32_t variable)
{
    for (size_t f = term.count; f-- > 0;)
        if (term.factors[f].variable == variable)
            term = lw_term_without(term, f);
    return term;
}

static bool add_choice(const struct pairing *pairing, struct lw_term *term, size_t choice)
{
    if (choice + 1 == pairing->choices)
        return true;
    return lw_term_take(term, &pairing->dimension->candidates.items[choice]);
}

bool lw_terms_pair(struct lw_workbench *bench, struct lw_term terms[2], uint32_t variable)
{
    const struct lw_search_variable *dimension = &bench->dimensions[variable];
    const struct pairing pairing = {bench, dimension, lw_allocate(dimension->count, sizeof(double)),
                                    dimension->plain_count + 1};
    for (size_t level = 0; level < dimension->count; level++)
        pairing.ones[level] = 1;
    struct side sides[2];
    for (int i = 0; i < 2; i++) {
        terms[i] = without_variable(terms[i], variable);
        sides[i] = prepare_side(&pairing, &terms[i]);
    }
    size_t chosen[2] = {0};
    const bool found = choose(&pairing, &sides[0], &sides[1],
                              lw_span_equal(LW_SPAN_OF(terms[0]), LW_SPAN_OF(terms[1])), chosen) &&
                       add_choice(&pairing, &terms[0], chosen[0]) &&
                       add_choice(&pairing, &terms[1], chosen[1]);
    free(sides[0].column);
    free(sides[1].column);
    free(pairing.ones);
    return found;
}
