#include "span.h"

#include "../clock.h"
#include "callback.h"

#include <pthread.h>

static const char *const names[PHASE_COUNT] = {[PHASE_LOAD] = "load",
                                               [PHASE_WRITE] = "write",
                                               [PHASE_READ] = "read",
                                               [PHASE_KERNEL] = "kernel",
                                               [PHASE_SYNC] = "sync"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct overlap {
    uint32_t open_calls;
    uint64_t start_ns;
    struct lw_pending *pending;
} overlaps[PHASE_COUNT];

struct lw_pending *lw_span_pending(enum phase phase)
{
    const struct lw_pending *origin = lw_callback_origin();
    return origin ? lw_pending_beside_(origin, names[phase])
                  : lw_pending_on_thread_(lw_parent(), names[phase]);
}

void lw_span_begin(enum phase phase)
{
    if (!lw_callback_origin()) {
        lw_begin(names[phase]);
        return;
    }
    struct overlap *overlap = &overlaps[phase];
    pthread_mutex_lock(&lock);
    if (overlap->open_calls++ == 0) {
        overlap->pending = lw_pending_await_(lw_span_pending(phase));
        overlap->start_ns = lw_dpu_now_ns();
    }
    pthread_mutex_unlock(&lock);
}

void lw_span_end(enum phase phase, uint64_t bytes)
{
    if (!lw_callback_origin()) {
        if (phase == PHASE_WRITE || phase == PHASE_READ)
            lw_bytes(bytes);
        lw_end(names[phase]);
        return;
    }
    struct overlap *overlap = &overlaps[phase];
    pthread_mutex_lock(&lock);
    lw_pending_work(overlap->pending, bytes, 0);
    if (--overlap->open_calls == 0)
        lw_pending_end(overlap->pending, lw_dpu_now_ns() - overlap->start_ns);
    pthread_mutex_unlock(&lock);
}

void lw_span_add_queued(enum phase phase, uint64_t bytes)
{
    struct lw_pending *pending = lw_span_pending(phase);
    lw_pending_work(pending, bytes, 0);
    lw_pending_fail(pending, "a transfer was queued with DPU_XFER_ASYNC; its time is in sync");
}
