/* What the environment asks of counters: which, in which phases, and over which threads. */
#ifndef LW_RUNTIME_CHOICE_H
#define LW_RUNTIME_CHOICE_H

#include "counters/source.h"

/* A span reads the parts in this order at its begin, and backwards at its end. */
enum lw_part {
    LW_PART_SHARED, /* one meter serves all threads */
    LW_PART_BOUND,  /* each thread has a meter that only it can read */
    LW_PART_EVENTS, /* perf events, of one thread or of all */
    LW_PARTS
};

struct lw_choice {
    const char *names;  /* NULL if no counters are wanted */
    const char *phases; /* NULL for all */
    bool own_threads;   /* no phase counts other threads' events */
    bool has_matched;   /* some phase was chosen; under the lock */

    /* After lw_choice_resolve. Part i is from starts[i] to starts[i + 1]. */
    struct lw_counter_list counters;
    size_t starts[LW_PARTS + 1];
    uint32_t *metrics, cost_metric;
    uint32_t inner_cost_metric; /* LW_NO_ID without a counter of energy */
};

extern __attribute__((visibility("hidden"))) struct lw_choice lw_choice;

/* These two need the lock. */
void lw_choice_read(void);
bool lw_choice_has_phase(uint32_t phase);
/* Finds the counters, which may load libraries. Call it once, without the lock. */
void lw_choice_resolve(void);

#endif
