/*
 * A meter holds counters open and measures spans, which may nest and overlap. It polls in the
 * background where a counter needs that. Any thread may measure, but for `papi` events.
 * In the child of a fork, a meter may only be closed.
 */
#ifndef LW_COUNTERS_METER_H
#define LW_COUNTERS_METER_H

#include "base/error.h"
#include "counters/amount.h"

struct lw_meter;

struct lw_meter_options {
    enum lw_target target;
    bool in_phases; /* slow counters give what the background thread last read */
    lw_series_sink *sink;
};

/* A counter that cannot be opened is missing in every span. NULL without memory. */
struct lw_meter *lw_meter_open(const struct lw_counter *counters, size_t count,
                               struct lw_meter_options options);
/* Ends the background work, for a process that exits while its threads may still measure. */
void lw_meter_halt(struct lw_meter *meter);
/* NULL is allowed. Gives what lw_meter_error would. */
int lw_meter_close(struct lw_meter *meter, struct lw_error *error);
bool lw_meter_is_inherited(const struct lw_meter *meter);

/* Begins a span. `marks` has room for a reading of each counter, which only the meter reads. */
void lw_meter_begin(struct lw_meter *meter, struct lw_reading *marks);
/* The amounts since the begin, in the order of the counters. `now` is room like `marks`. */
void lw_meter_measure(struct lw_meter *meter, const struct lw_reading *marks,
                      struct lw_reading *now, struct lw_amount *amounts);
/* The amounts between two begins, for counters without LW_TRAIT_SPAN. */
void lw_meter_compare(const struct lw_meter *meter, const struct lw_reading *earlier,
                      const struct lw_reading *later, struct lw_amount *amounts);
/* Every span needs this in the end. */
void lw_meter_forget(struct lw_meter *meter, const struct lw_reading *marks);
/*
 * Makes the meter's only span begin anew, and zeroes the hardware of sources that offer it. Given
 * the `now` of the last measure, the new span starts there, so that nothing falls between the two.
 */
void lw_meter_continue(struct lw_meter *meter, struct lw_reading *marks,
                       const struct lw_reading *now);

/* The probe that has all the meter's counters, in their order. NULL if there is none. */
const struct lw_probe *lw_meter_only_probe(const struct lw_meter *meter);

struct lw_meter_verdict {
    const char *missing, *caveat;
};

/* Opens a counter and reads it: only that shows whether it is allowed, and holds a number. */
struct lw_meter_verdict lw_meter_try(const struct lw_counter *counter);

/* The errno value of a source's call that has failed since the last time of asking, or 0. */
int lw_meter_error(struct lw_meter *meter, struct lw_error *error);
/* Something that the user should know about the values, or NULL. */
const char *lw_meter_caveat(const struct lw_meter *meter);

#endif
