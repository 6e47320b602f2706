/*
 * What the vendor's ranks have been given that the program has not yet waited for. Each rank works
 * off a queue, so a wait ends all that came before it. The caller holds the kernel's lock.
 */
#ifndef LW_DPU_BACKLOG_H
#define LW_DPU_BACKLOG_H

#include <dpu.h>

enum job {
    JOB_LAUNCH,
    JOB_OTHER, /* a transfer or a callback */
    JOB_KINDS
};

void lw_backlog_add(struct dpu_set_t set, enum job job);
/* Stands for all that has been added so far. */
uint64_t lw_backlog_ticket(void);
/* Removes what the ticket stands for from the ranks of the set. */
void lw_backlog_remove(struct dpu_set_t set, uint64_t ticket);

bool lw_backlog_has(struct dpu_set_t set, enum job job);
bool lw_backlog_has_launches(void);
/* Whether a launch may share a queue with other jobs. */
bool lw_backlog_is_mixed(void);
/*
 * False also for a rank that has yet to boot. Not for a mixed backlog: it takes the lock of each
 * launched rank, which a transfer or a callback keeps until it ends.
 */
bool lw_backlog_is_running(void);

#endif
