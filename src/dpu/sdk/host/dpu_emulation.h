/* What only the back end knows. The vendor's SDK has no such header. */
#ifndef LW_DPU_EMULATION_H
#define LW_DPU_EMULATION_H

#include "dpu.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Totals over the launches of this process that have ended. */
struct lw_dpu_totals {
    size_t size;                          /* of this struct; set by the caller */
    uint64_t dma_reads, dma_read_bytes;   /* from MRAM to WRAM */
    uint64_t dma_writes, dma_write_bytes; /* from WRAM to MRAM */
    uint64_t running_dpus;                /* launched, and not yet ended */
    uint64_t last_end_ns;                 /* on CLOCK_MONOTONIC */
};

void lw_dpu_get_totals(struct lw_dpu_totals *copy);

/* For the layer. Waits as dpu_sync does, but leaves any failure for the program to find. */
void lw_dpu_await_(struct dpu_set_t set);
/* For the layer. The DMA of one set's DPUs since their allocation, reads and writes together. */
void lw_dpu_get_dma_(struct dpu_set_t set, uint64_t *transfers, uint64_t *bytes);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
