/* The life of the runtime in a process: its lock, its start, fork and exit. */
#ifndef LW_RUNTIME_PROCESS_H
#define LW_RUNTIME_PROCESS_H

#include "base/clock.h"

/* Read by every begin and end, and written under the lock. It has a cache line to itself. */
struct lw_now {
    _Alignas(64) uint64_t context; /* the open repetition, or else `outside` */
    uint64_t outside;
    struct lw_clock clock;
    uint32_t flags;                /* that every tally gets */
    const struct lw_nest *regions; /* the latest of any thread, or NULL; written without the lock */
};
extern __attribute__((visibility("hidden"))) struct lw_now lw_now;

/*
 * One offset from the thread pointer, also in a shared library. In the amalgamation such a variable
 * is static, and C23 takes its declaration for its definition, so there it must have no other.
 */
#define LW_THREAD_LOCAL                                                                            \
    __attribute__((visibility("hidden"), tls_model("initial-exec"))) _Thread_local

struct lw_holding {
    uint32_t depth;
    uint32_t times; /* counts up, so a caller can tell that something slow has happened */
};
extern LW_THREAD_LOCAL struct lw_holding lw_holding;

/*
 * Takes the lock, also if this thread holds it, and starts the runtime if need be. False if it
 * cannot start. Until the last unlock, errno and the floating-point environment are safe, and the
 * thread cannot be cancelled.
 */
bool lw_lock(void);
/* The same, but false if another thread holds the lock. */
bool lw_try_lock(void);
/* For a public call: false if it came from inside the library, by a signal or a malloc hook. */
bool lw_enter(void);
/* Takes the lock without starting the runtime. */
void lw_hold_off_fork(void);
void lw_unlock(void);

void lw_process_flush(void);
/* Does not start the runtime. */
void lw_process_mark_emulated(void);
/* Gives a flag to the tallies that are under way, and to all later ones. */
void lw_process_flag(uint32_t flag);
bool lw_process_set_clock(uint64_t (*read)(void *), void *context, uint64_t ticks_per_second);

#endif
