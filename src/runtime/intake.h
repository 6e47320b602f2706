/*
 * How measurements that are not a thread's own phases get into the record: a device's laps, spans
 * timed by a device, a sampler's readings. Any copy of the library may call these, from any thread.
 * They take the process's lock, so they are not for a hot path. Ids stay valid in a forked child.
 */
#ifndef LW_RUNTIME_INTAKE_H
#define LW_RUNTIME_INTAKE_H

#include "base/intern.h"
#include "record/tape.h"

enum {
    LW_METRIC_TIME = 0, /* in ticks of the host's clock */
    LW_METRIC_BYTES = 1,
    LW_METRIC_ITEMS = 2
};

/*
 * Each gives the same id for the same thing, or LW_NO_ID if it cannot. A phase's id is also its
 * lw_parent_t, and 0 is the root. Text is copied.
 */
uint32_t lw_intake_phase(uint32_t parent, const char *name);
uint32_t lw_intake_metric(const struct lw_metric_entry *metric);
uint32_t lw_intake_location(const struct lw_location_entry *location);
/* The calling thread's location. After it, lw_intake_ticks reads the clock of LW_METRIC_TIME. */
uint32_t lw_intake_own_location(void);
uint64_t lw_intake_ticks(void);
/* For `missing` in a tally. */
uint32_t lw_intake_reason(const char *text);

/*
 * The open repetition, or else the time outside with the present parameters. A tally may name it
 * after it has ended; only a LAPWING_LOG line, which is printed at the end, then lacks that tally.
 */
uint64_t lw_intake_context(void);

/*
 * States all that a phase, metric and location has so far in tally->context, in place of what was
 * stated just before for the same four. Stating it for another context closes it: what is stated
 * for the first context after that is added to it. `slot` and `epoch` are ignored.
 */
void lw_intake_state(const struct lw_tally *tally);
/* Adds a batch of calls that were tallied elsewhere, or with no calls only its flags. */
void lw_intake_merge(const struct lw_tally *batch);
/* Adds one call of `total`, with the tally's flags, and keeps extremes and percentiles. */
void lw_intake_add(const struct lw_tally *call);

/* A call of the phase begins or ceases to wait for its time. One that never ceases is unclosed. */
void lw_intake_await(uint32_t phase, bool is_on_device, bool begins);

/* One call for the timeline. Its tally is added apart. */
struct lw_intake_span {
    struct lw_tape_setting setting;
    struct lw_tape_span span;
    struct lw_tape_run run; /* if the setting's clock is one */
    uint64_t bytes, items;
    uint32_t missing; /* why it has no length */
};

/* A new number for a clock other than the host's, or 0 if there is no timeline. */
uint64_t lw_intake_run(void);
void lw_intake_span(const struct lw_intake_span *span);

/* Prints the first message of each code, and keeps it in the record with a count. */
void lw_intake_warn(const char *code, const char *message);

#endif
