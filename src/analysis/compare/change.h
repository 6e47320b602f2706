/*
 * The change between two sets of launches: Yuen's comparison of trimmed means, on logarithms.
 * Trimming a fifth at each end keeps a few disturbed launches from moving or hiding a result.
 */
#ifndef LW_ANALYSIS_COMPARE_CHANGE_H
#define LW_ANALYSIS_COMPARE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* With 3 a side, chance alone puts one side wholly above the other one time in ten. */
    LW_FEWEST_LAUNCHES = 4
};

/* One launch's figure. Those with the same block on both sides ran under the same conditions. */
struct lw_observation {
    double value;
    uint32_t block; /* or LW_NO_ID */
};

struct lw_observations {
    struct lw_observation *items;
    size_t count;
};

struct lw_change {
    double base, next; /* each side's typical value; NaN without launches */
    double fraction;   /* 0.1 for a tenth more; infinite from a base of 0 */
    uint32_t freedom;  /* 0 with too few launches for an interval */
    bool is_paired;

    bool is_linear; /* some value has no logarithm */
    double difference, error;
};

/* It may reorder the observations. */
struct lw_change lw_change_between(struct lw_observations base, struct lw_observations next);
/* The fraction that lies `errors` standard errors above the estimate. */
double lw_change_at(const struct lw_change *change, double errors);

#endif
