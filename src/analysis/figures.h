/* The figures of a report: one row for each case, phase, place and metric. */
#ifndef LW_ANALYSIS_FIGURES_H
#define LW_ANALYSIS_FIGURES_H

#include "analysis/calls.h"
#include "analysis/groups.h"

/* Reals are in the metric's unit, and NaN where they are unknown or do not apply. */
struct lw_figure {
    uint32_t case_id, phase, place, metric;
    bool is_selected; /* the others are here for shares and rates */
    uint32_t flags;
    uint32_t missing; /* text: why some or all repetitions have no value; or 0 */

    /* Over all locations and repetitions. */
    uint64_t calls;
    long double total;     /* of a derived metric: the ratio of the sums */
    double self, coverage; /* `coverage` is the lowest */
    struct lw_calls call;

    /* Over the merged samples that have a value. */
    uint64_t samples;
    long double sum, min, median, mean, max;
    double spread;
    double throughput; /* of bytes or items: their sum over that of the phase's time */

    /* Between locations. */
    uint32_t locations;     /* the most in one repetition */
    uint32_t abreast;       /* the same, with those that ran one after another as one */
    uint32_t only_location; /* of all its samples, or LW_NO_ID */
    double imbalance;       /* of a duration: the slowest over the mean, less 1 */
    double low, high;       /* of a gauge */
    /* Of a lap: how many repetitions and lanes of this place had it, or a lap beside it. */
    uint64_t visits;
};

struct lw_figures {
    uint32_t by;
    struct lw_cases cases;
    LW_ARRAY(struct lw_figure) rows; /* in the order of struct lw_groups */
};

void lw_figures_find(struct lw_figures *figures, struct lw_table *table,
                     const struct lw_selection *selection, uint32_t by);
void lw_figures_free(struct lw_figures *figures);
/* Whether a check failed in a selected case. */
bool lw_figures_have_failure(const struct lw_figures *figures);
/*
 * The mean over repetitions and locations, with those that passed a lap by. Such means add up to a
 * core's whole, and give true shares. Medians, or slowest lanes, would not.
 */
double lw_figure_location_mean(const struct lw_figure *figure);

#endif
