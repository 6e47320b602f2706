/* Whether a rank is running, without waiting for anything. */
#ifndef LW_DPU_RUNNER_H
#define LW_DPU_RUNNER_H

#include "dpu.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

dpu_error_t dpu_status_rank(struct dpu_rank_t *rank, bool *done, bool *fault);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
