/* The program's callbacks, which the library runs on threads of its own. */
#ifndef LW_DPU_LAYER_CALLBACK_H
#define LW_DPU_LAYER_CALLBACK_H

#include <lapwing/collector.h>

/* Where dpu_callback was called, if this thread is in a callback; else NULL. */
const struct lw_pending *lw_callback_origin(void);
/* Whether this thread is in one that keeps its ranks' queues waiting. */
bool lw_callback_holds_rank(void);

#endif
