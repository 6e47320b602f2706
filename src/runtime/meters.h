/*
 * The meters that phases read. A phase that only the main thread runs counts the perf events of
 * every thread. Once another thread runs it too, each counts its own, and the report adds them up.
 * These are called without the lock, and may change errno.
 */
#ifndef LW_RUNTIME_METERS_H
#define LW_RUNTIME_METERS_H

#include "counters/meter.h"
#include "runtime/choice.h"

/* Who runs a phase. */
struct lw_sharing {
    bool is_shared; /* published after the two below */
    bool main_has_met;
    uint64_t counted_context; /* of the last call that ended with the events of all threads */
    /* If the main thread may have had the phase open then: the events at that moment. */
    struct lw_reading *of_all, *of_main;
};

/* One thread's. All zeroes has opened nothing. */
struct lw_thread_meters {
    struct lw_meter *bound, *events;
    bool is_known, is_main;
};

/* Resolves the choice at the first call. False if it has no counters. */
bool lw_meters_prepare(void);
/* For a thread's first call of a phase. NULL without memory; else it lasts. */
struct lw_sharing *lw_meters_meet(struct lw_thread_meters *own, uint32_t phase);
/*
 * Sets the meter of each part, opening what is needed: NULL for a part without counters. Gives true
 * if the events are those of all threads. Phase 0, a repetition, is never shared.
 */
bool lw_meters_choose(struct lw_thread_meters *own, const struct lw_sharing *sharing,
                      struct lw_meter *meters[LW_PARTS]);
/* The events of a call that began on all threads, and whose phase has become shared since. */
void lw_meters_measure_split(const struct lw_sharing *sharing, const struct lw_reading *marks,
                             struct lw_reading *now, struct lw_amount *amounts);
void lw_meters_close_own(struct lw_thread_meters *own);
void lw_meters_halt(void);
/* Under the lock. The parent's meters are left alone. */
void lw_meters_after_fork(void);

#endif
