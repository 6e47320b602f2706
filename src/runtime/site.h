/* What a thread keeps to count its phases. Private to counting.c. */
#ifndef LW_RUNTIME_SITE_H
#define LW_RUNTIME_SITE_H

#include "counters/perf/shortcut.h"
#include "runtime/callgrind.h"
#include "runtime/counts.h"
#include "runtime/meters.h"
#include "runtime/thread.h"

/* One phase on one thread. Phase 0 stands for the repetition. */
struct lw_site {
    struct lw_counts *counts; /* NULL if it has no counters */
    struct lw_sharing *sharing;
    struct lw_meter *meters[LW_PARTS];
    const struct lw_perf_group *group; /* if that has all the counters */
    bool has_meters, of_all_threads;
    /* The open call. */
    uint64_t open_context, entered_ticks, excluded_ticks;
    struct lw_callgrind_phase callgrind; /* without a path if it makes no requests */
    struct lw_reading marks[];
};

struct lw_thread_counting {
    LW_ARRAY(struct lw_site *) sites; /* by phase */
    struct lw_thread_meters meters;
    struct lw_reading *now;
    struct lw_amount *amounts;
    const struct lw_site *measured; /* whose call `amounts` holds, until its span takes them */
    uint64_t cost_ticks;            /* of reading those */
    uint64_t excluded_ticks;        /* all that was taken out of this thread's phases */
    struct lw_callgrind_phase *innermost;
    struct lw_thread_counting *next;
};

/* Without the lock. Gives NULL if memory runs out, or nothing is measured any more. */
struct lw_site *lw_site_create(struct lw_thread *thread, uint32_t phase, bool under_callgrind);

#endif
