/* Copies tallies into the journal and the digest while their threads run. Needs the lock. */
#ifndef LW_RUNTIME_HARVEST_H
#define LW_RUNTIME_HARVEST_H

#include "runtime/thread.h"

void lw_harvest_node(struct lw_node *node);
bool lw_harvest_queue(struct lw_queue *queue);
/* True if anything has changed. A call that ends at this moment may wait for the next time. */
bool lw_harvest(void);
/* Looks at every node, so it misses nothing. */
void lw_harvest_all(void);
/* Records the phases that never ended, and warns of those that are still open. */
void lw_harvest_unclosed(void);

enum {
    LW_LONG_CALL_TICKS = 1 << 20 /* some 0.3 ms, beside which the general path is free */
};

/*
 * Without a supervisor, nobody else saves a program that has no repetitions. So it saves itself now
 * and then, at a moment when it has no phase open to charge for that.
 * It needs no lock, and acts only after a phase's first call or a long one.
 */
void lw_harvest_if_idle(const struct lw_thread *thread, const struct lw_node *ended);

#endif
