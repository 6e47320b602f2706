/*
 * The phase round a call that does its work before it returns.
 *
 * The library hands a callback to whichever of its threads is free, so those threads say nothing of
 * what ran side by side. A callback's phases go to the thread that called dpu_callback instead, and
 * calls that overlap are one, so that no time counts twice.
 */
#ifndef LW_DPU_SPAN_H
#define LW_DPU_SPAN_H

#include <lapwing/collector.h>

enum phase {
    PHASE_LOAD,
    PHASE_WRITE,
    PHASE_READ,
    PHASE_KERNEL,
    PHASE_SYNC,
    PHASE_COUNT
};

void lw_span_begin(enum phase phase);
void lw_span_end(enum phase phase, uint64_t bytes);
/* In place of those two, for a transfer that the library performs later. */
void lw_span_add_queued(enum phase phase, uint64_t bytes);
/* Where a span would be recorded, for a call whose time or amounts come later. */
struct lw_pending *lw_span_pending(enum phase phase);

#endif
