/* The program that a DPU holds. */
#ifndef LW_DPU_SDK_PROGRAM_H
#define LW_DPU_SDK_PROGRAM_H

#include "dpu.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* NULL if it has none. */
struct dpu_program_t *dpu_get_program(struct dpu_t *dpu);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
