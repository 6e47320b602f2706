/* The DMA that the back end counts, shared out among kernels. The caller holds the kernel's lock.
 */
#ifndef LW_DPU_DMA_H
#define LW_DPU_DMA_H

#include <dpu.h>
#include <lapwing/collector.h>

struct dma {
    uint64_t transfers, bytes;
};

/* Before a launch that is a call of its own. */
struct dma lw_dma_of(struct dpu_set_t set);
/* After it: adds what the set has moved since then. */
void lw_dma_add_since(struct lw_pending *phase, struct dpu_set_t set, struct dma before);
/* Adds all that no kernel has yet. */
void lw_dma_add_rest(struct lw_pending *phase);

#endif
