/* The threads that run DPUs. Each has a queue, and a DPU that runs for long goes to its end. */
#ifndef LW_DPU_WORKER_H
#define LW_DPU_WORKER_H

#include "machine.h"

/* The DPUs have programs. It waits for any that is running, and hides no fault of theirs. */
dpu_error_t lw_workers_start(struct dpu_set_t set);
void lw_workers_wait(struct dpu_set_t set);
/* Stops the DPUs wherever they are, and waits for that. */
void lw_workers_cancel(struct dpu_set_t set);
bool lw_workers_are_done(struct dpu_set_t set);
bool lw_workers_have_fault(struct dpu_set_t set);
/* Likewise, and tells the user of those that are new. */
bool lw_workers_report(struct dpu_set_t set);
/* Waits, and says whether a DPU has a fault of which the user had not yet been told. */
bool lw_workers_await_fault(struct dpu_set_t set);
/* Copies to or from a DPU's variables, also while it runs. */
void lw_workers_copy_wram(struct dpu_t *dpu, dpu_xfer_t direction, uint32_t offset, void *buffer,
                          size_t size_bytes);

#endif
