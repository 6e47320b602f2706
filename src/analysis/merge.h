/* The samples of one repetition at several locations, as one. */
#ifndef LW_ANALYSIS_MERGE_H
#define LW_ANALYSIS_MERGE_H

#include "table/table.h"

struct lw_merged {
    long double value; /* by the metric's kind; NaN if any location's is missing */
    long double total; /* over the locations, with a count that they share taken once */
    double low, high;
    uint32_t locations;
    uint32_t abreast; /* the same, with those that ran one after another as one */
    uint32_t flags;
    uint32_t missing; /* text */
    /* Of a derived metric, whose value is `total` over this. 0 if there was nothing to divide. */
    long double divisor;
};

/* `samples` are `count` ids, at least one, with the same repetition, phase and metric. */
struct lw_merged lw_merge(const struct lw_table *table, const uint32_t *samples, size_t count);

#endif
