/*
 * A background thread that the measured program does not notice: it takes no signals, and ends by
 * itself once the program's own threads have.
 */
#ifndef LW_COUNTERS_POLLER_H
#define LW_COUNTERS_POLLER_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct lw_poller {
    /* Gives the time on CLOCK_MONOTONIC at which it wants to be called again. */
    uint64_t (*poll)(void *context);
    void *context;
    pthread_t thread;
    sigset_t program_mask;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool running, has_polled, stopping;
};

/* What all pollers of the process have used so far, which the `cpu` counters take out again. */
struct lw_poller_usage {
    uint64_t time_ns, voluntary_switches, involuntary_switches;
};
extern struct lw_poller_usage lw_poller_usage;

/* A thread that is started between these two inherits the mask, and never takes a signal. */
sigset_t lw_block_signals(void);
void lw_restore_signals(const sigset_t *before);

/* Returns after the first poll. Gives 0 or an errno value. */
int lw_poller_start(struct lw_poller *poller, uint64_t (*poll)(void *context), void *context);
/* Waits for the thread, if there is one. Not for the child of a fork, where there is none. */
void lw_poller_stop(struct lw_poller *poller);
/* Whether a thread of this process is one. */
bool lw_is_poller(pid_t thread);

#endif
