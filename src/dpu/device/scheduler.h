/*
 * Runs a DPU's tasklets, one at a time. The lowest that is ready runs until it has to wait, which
 * is the order that programs with races have come to rely on. With a seed, each call draws anew.
 */
#ifndef LW_DPU_SCHEDULER_H
#define LW_DPU_SCHEDULER_H

#include "../core.h"
#include "context.h"

#include <stdatomic.h>

enum {
    MOST_HELD_MUTEXES = 256 /* a DPU has that many atomic bits */
};

enum wait {
    WAIT_NONE,
    WAIT_BARRIER,
    WAIT_MUTEX,
    WAIT_VIRTUAL_MUTEX,
    WAIT_SEMAPHORE,
    WAIT_NOTIFIER, /* in handshake_wait_for */
    WAIT_LISTENER, /* in handshake_notify */
    WAIT_ENDED
};

/* What real programs get away with. */
enum lapse {
    LAPSE_EMPTY_DMA,
    LAPSE_MRAM_ALIGNMENT,
    LAPSE_WRAM_ALIGNMENT,
    LAPSE_OVERRUN,
    LAPSE_NULL_MUTEX,
    LAPSE_FOREIGN_UNLOCK,
    LAPSE_INSTRUCTIONS,
    LAPSE_TIMED_SWITCH,
    LAPSE_HELD_MUTEX,
    LAPSE_MRAM_OVERRUN
};

struct tasklet {
    struct context context;
    enum wait wait;
    const void *object;     /* that it waits for; in a handshake, the notifier */
    const void *root_frame; /* of the function that calls main */
};

struct scheduler {
    struct tasklet tasklets[MOST_TASKLETS];
    struct context host;
    enum outcome outcome;
    uint32_t current;
    uint32_t ready;      /* a bit for each tasklet */
    uint32_t calls_left; /* until the current tasklet makes way, in case it polls */
    uint64_t resumed_ns;
    uint8_t null_mutex;
    uint8_t *held[MOST_HELD_MUTEXES];
    uint32_t held_count;
    volatile int is_in_program; /* rather than in the runtime, which a tick must not interrupt */
    volatile int has_called;    /* since the last tick */
};

/* Of the DPU that is running. */
extern struct core *lw_core;
extern struct scheduler *lw_scheduler;

uint64_t lw_monotonic_ns(void);

/* Waits until lw_wake is called with the same two. */
void lw_wait(enum wait wait, const void *object);
/* Gives the number of tasklets that it made ready. */
uint32_t lw_wake(enum wait wait, const void *object);
/* Lets whichever tasklet is first in the order run. */
void lw_reschedule(void);
_Noreturn void lw_end_tasklet(void);

LW_DPU_PRINTF(1) _Noreturn void lw_fault(const char *format, ...);
/* Tells the user, once. */
LW_DPU_PRINTF(2) void lw_remark(enum lapse lapse, const char *format, ...);
/* A fault in strict mode, and otherwise a remark. */
LW_DPU_PRINTF(2) void lw_tolerate(enum lapse lapse, const char *format, ...);

/* In synchronisation.c. The first is for the end of a launch, and the second for the next. */
void lw_mutexes_release(void);
void lw_mutexes_tell_of_release(void);

void lw_make_way(void);

/* Each call from the program lies between these two. Other tasklets may run in the first. */
static inline void lw_enter(void)
{
    lw_scheduler->is_in_program = false;
    lw_scheduler->has_called = true;
    atomic_signal_fence(memory_order_seq_cst);
    if (--lw_scheduler->calls_left == 0 || lw_core->should_pause)
        lw_make_way();
}

static inline void lw_leave(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    lw_scheduler->is_in_program = true;
}

#endif
