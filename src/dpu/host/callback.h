/* The callbacks that ranks have been given. Every other call waits for them. */
#ifndef LW_DPU_CALLBACK_H
#define LW_DPU_CALLBACK_H

#include "machine.h"

/* A callback does not wait for the ranks that it holds. */
void lw_callbacks_wait(struct dpu_set_t set);
/* Waits, and gives the status of one that has failed, once. */
dpu_error_t lw_callbacks_finish(struct dpu_set_t set);
bool lw_callbacks_are_done(struct dpu_set_t set);

/* For dpu_free: the first waits and then admits no more, and the second ends their threads. */
dpu_error_t lw_callbacks_cancel(struct dpu_set_t set);
void lw_callbacks_join(struct dpu_set_t set);

/* Whether this thread is in a blocking callback, which has prepared buffers of its own. */
bool lw_callback_is_blocking(void);

#endif
