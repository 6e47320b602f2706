/* The state of one search for a law, which the files of the search share. */
#ifndef LW_ANALYSIS_MODEL_WORKBENCH_H
#define LW_ANALYSIS_MODEL_WORKBENCH_H

#include "analysis/model/fit.h"
#include "analysis/model/law.h"

#define LW_SIGN_COST 12.0 /* terms that cancel fit anything, and then predict negative times */

/* A variable that the search may use. Factors are worked out by level, not by point. */
struct lw_search_variable {
    double *levels; /* ascending */
    size_t count;
    uint32_t *level_of; /* by point */
    LW_ARRAY(struct lw_candidate) candidates;
    size_t plain_count;      /* the first candidates are the commonest shapes */
    LW_ARRAY(double) values; /* for each candidate, by level */
};

struct lw_candidate {
    struct lw_factor factor;
    bool with_log; /* times log2(x) */
    double cost;
};

/* A column's products with itself, the residuals, and (squared and added up) the basis. */
struct lw_products {
    double self, residuals, basis;
};

struct lw_scored_law {
    struct lw_law law;
    double score; /* lower is better */
};

struct lw_workbench {
    const struct lw_dataset *dataset;
    struct lw_regression regression;
    struct lw_search_variable *dimensions; /* by variable; without candidates if it is of no use */
    double evidence;                       /* how many points the score counts */
    double choice_cost;                    /* of a factor's choice of variable */
    bool is_plain;                         /* the search keeps to the commonest shapes for now */
    double *scratch;
    struct lw_intern tried; /* laws */
    LW_ARRAY(double) scores;
    struct lw_intern reworked; /* laws from which the search has gone on already */
};

void lw_workbench_init(struct lw_workbench *bench, const struct lw_dataset *dataset,
                       const struct lw_data_point *points, size_t count);
void lw_workbench_free(struct lw_workbench *bench);
void lw_workbench_fill_weighted(struct lw_workbench *bench, const struct lw_term *term,
                                double *column);
/* Makes `law` the regression's design. */
void lw_workbench_load(struct lw_workbench *bench, const struct lw_law *law);
double lw_workbench_term_cost(const struct lw_workbench *bench, const struct lw_term *term);
/* Of the law that was fitted last. */
double lw_workbench_cost(const struct lw_workbench *bench, const struct lw_law *law);
/* Scores `law`, and puts it in `best` if it is better. This changes the regression. */
void lw_workbench_try(struct lw_workbench *bench, const struct lw_law *law,
                      struct lw_scored_law *best);

/* Readies lw_workbench_multiply for a weighted column. It uses the scratch space. */
void lw_workbench_sum_by_level(struct lw_workbench *bench,
                               const struct lw_search_variable *dimension, const double *column);
/* For that column times `values`, by level. `along` gets its product with each of the basis. */
struct lw_products lw_workbench_multiply(const struct lw_workbench *bench,
                                         const struct lw_search_variable *dimension,
                                         const double *values, double *along);
/* Roughly the score, less costs, of a law that leaves these squared residuals. */
double lw_workbench_estimate(const struct lw_workbench *bench, double squares);
/* Its inverse. */
double lw_workbench_squares(const struct lw_workbench *bench, double estimate);

/* Multiplies `term` by a candidate, if it accepts that. */
bool lw_term_take(struct lw_term *term, const struct lw_candidate *candidate);
/* Chooses anew what two terms have of `variable`, as additions to the design solved last. */
bool lw_terms_pair(struct lw_workbench *bench, struct lw_term terms[2], uint32_t variable);
/*
 * Changes `term` a factor at a time while that helps, as an addition to the design that was solved
 * last. Gives false if no such term is independent of that design.
 */
bool lw_term_grow(struct lw_workbench *bench, struct lw_term *term, bool with_knees);
/* The product of powers that a fit of logarithms suggests. */
struct lw_term lw_term_guess(struct lw_workbench *bench);
/* A quick first law, of a few terms; and the whole search, which goes on from it. */
struct lw_scored_law lw_law_sketch(struct lw_workbench *bench);
struct lw_scored_law lw_law_search(struct lw_workbench *bench, struct lw_scored_law sketch);
/* Tries `best` with its exponents, bases and knees moved together. */
void lw_law_reshape(struct lw_workbench *bench, struct lw_scored_law *best);

#endif
