/* The program's callbacks, which the library runs on threads of its own. */
#ifndef LW_DPU_LAYER_CALLBACK_H
#define LW_DPU_LAYER_CALLBACK_H

#include <stdbool.h>

/* Whether this thread is in one that keeps its ranks' queues waiting. */
bool lw_callback_holds_rank(void);

#endif
