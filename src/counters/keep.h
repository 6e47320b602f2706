/* What counters share across a process: lasting texts, and locks that fork. */
#ifndef LW_COUNTERS_KEEP_H
#define LW_COUNTERS_KEEP_H

#include "base/memory.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Text that lasts as long as the process. Equal texts are stored once. Never NULL. */
LW_PRINTF(1) const char *lw_keep(const char *format, ...);
/* strerror for any thread, and in English like the sentence around it. */
const char *lw_errno_text(int error);

/* Grows in the child of each fork that follows a call of lw_watch_forks or lw_guard_take. */
extern uint32_t lw_fork_count;
void lw_watch_forks(void);

/*
 * A lock for static data. All zeroes is unlocked. It is not held across fork: a child gets it
 * unlocked, and its first lw_guard_take gives true, since a thread may have left the data half
 * changed.
 */
struct lw_guard {
    pthread_mutex_t mutex;
    bool listed, forked;
    struct lw_guard *next;
};

bool lw_guard_take(struct lw_guard *lock);
void lw_guard_release(struct lw_guard *lock);

#endif
