/* One phase's counters on one thread, summed over its calls into nodes of the live segment. */
#ifndef LW_RUNTIME_COUNTS_H
#define LW_RUNTIME_COUNTS_H

#include "counters/amount.h"
#include "runtime/thread.h"

struct lw_counts;

/* Takes the lock. NULL, after a warning, if memory has run out. It is never freed. */
struct lw_counts *lw_counts_create(uint32_t phase);
/* `amounts` has one for each of the chosen counters. Of `call`, context and location are used. */
void lw_counts_add(struct lw_counts *counts, struct lw_queue *queue, const struct lw_call *call,
                   const struct lw_amount *amounts);
/* The time that reading them took. */
void lw_counts_add_cost(struct lw_counts *counts, struct lw_queue *queue,
                        const struct lw_call *call, uint64_t cost_ticks);
/* The same for the calls inside this one. It is kept only beside an energy counter. */
void lw_counts_add_inner_cost(struct lw_counts *counts, struct lw_queue *queue,
                              const struct lw_call *call, uint64_t inner_ticks);
/* Gives one call's amounts to the thread's last span. */
void lw_counts_add_to_span(struct lw_counts *counts, const struct lw_thread *thread,
                           const struct lw_amount *amounts);

#endif
