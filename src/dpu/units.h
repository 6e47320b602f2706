/* Sizes in the units that DMA moves. */
#ifndef LW_DPU_UNITS_H
#define LW_DPU_UNITS_H

#include "core.h"

/* Rounds up. */
static inline uint64_t lw_dma_units_in(uint64_t size_bytes)
{
    return (size_bytes + DMA_UNIT_BYTES - 1) / DMA_UNIT_BYTES;
}

#endif
