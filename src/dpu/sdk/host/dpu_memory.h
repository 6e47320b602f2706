/* A DPU's memory by address, without waiting for anything. */
#ifndef LW_DPU_MEMORY_H
#define LW_DPU_MEMORY_H

#include "dpu.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Offsets and lengths are in words of 4 bytes. A symbol's address is in bytes. */
dpu_error_t dpu_copy_from_wram_for_dpu(struct dpu_t *dpu, dpuword_t *target,
                                       wram_addr_t offset_words, wram_size_t size_words);
dpu_error_t dpu_copy_to_wram_for_dpu(struct dpu_t *dpu, wram_addr_t offset_words,
                                     const dpuword_t *source, wram_size_t size_words);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
