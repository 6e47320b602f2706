/*
 * One formula for some of a dataset's points. They come shuffled, so the first are a fair sample.
 */
#ifndef LW_ANALYSIS_MODEL_FIT_H
#define LW_ANALYSIS_MODEL_FIT_H

#include "analysis/model/regression.h"

enum {
    /* More points count as this many, so a term must cut the error by some percent to get in. */
    LW_MOST_EVIDENCE = 120
};

struct lw_fit {
    struct lw_formula formula;
    double scale; /* of the relative errors, each with its point left out */
    double cost;  /* of the formula's length, in twice the log-likelihood */
};

/* Searches for the formula. There must be a point. */
struct lw_fit lw_fit_search(const struct lw_dataset *dataset, const struct lw_data_point *points,
                            size_t count);
/* Fits the `coefficients` coefficients of a given formula. If it cannot, the formula is empty. */
struct lw_fit lw_fit_given(const struct lw_dataset *dataset, const struct lw_data_point *points,
                           size_t count, const struct lw_formula *formula, size_t coefficients);

/* Whether rounding made `rounded` differ from `exact` by nothing that matters beside the fit's
 * error. */
bool lw_fit_is_close(const struct lw_regression *regression, const struct lw_formula *exact,
                     const struct lw_formula *rounded);

#endif
