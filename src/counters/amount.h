/* From raw readings to amounts: wraps, restarts, ceilings, scaling and resolution. */
#ifndef LW_COUNTERS_AMOUNT_H
#define LW_COUNTERS_AMOUNT_H

#include "counters/source.h"

/* Over this many of a counter's updates, one more or less is a tenth at most. */
#define LW_ENOUGH_UPDATES 10

/* What a counter measured over a span, or over several, in raw steps. */
struct lw_amount {
    uint64_t value;
    const char *missing;
    uint32_t flags;   /* LW_FLAG_ bits */
    bool too_short;   /* it is missing only for that, and more spans may make up for it */
    uint64_t counted; /* the value before scaling */
    uint64_t enabled_ns, running_ns; /* as in a reading */
    uint64_t length_ns;              /* of one span; 0 if its source is direct */
};

/* Spans of one counter, taken together. All zeroes is none. */
struct lw_sum {
    struct lw_amount amount; /* of a gauge, the mean over the time of the spans */
    uint64_t spans_with_value, length_ns;
    double mean; /* of a gauge */
};

/* One counter's history. All zeroes has seen nothing. */
struct lw_counter_track {
    struct lw_reading total; /* its value runs on across wraps */
    uint64_t last_raw;
    bool started;
};

void lw_counter_track_add(struct lw_counter_track *track, const struct lw_counter *counter,
                          const struct lw_reading *raw);

/* The amount between two totals of a track, or two readings of a direct source. */
void lw_amount_between(const struct lw_counter *counter, const struct lw_reading *begin,
                       const struct lw_reading *end, struct lw_amount *amount);
/* The fraction of the time that was counted. */
double lw_amount_coverage(const struct lw_amount *amount);

/* Scales the sum as a whole, so a span in which an event never ran does not spoil it. */
void lw_sum_add(struct lw_sum *sum, const struct lw_counter *counter, const struct lw_amount *more);

#endif
