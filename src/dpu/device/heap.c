#include "heap.h"

#include "../units.h"
#include "scheduler.h"

#include <alloc.h>
#include <inttypes.h>
#include <string.h>

void lw_heap_mark(const uint8_t *start, size_t size_bytes)
{
    const struct area *heap = &lw_core->heap;
    const size_t first = lw_dma_units_in((size_t)(start - heap->start));
    const size_t end = first + lw_dma_units_in(size_bytes);
    for (size_t unit = first; unit < end; unit++)
        heap->ends[unit] = (uint16_t)end;
}

uint8_t *lw_heap_take(const char *call, uint64_t size_bytes)
{
    const struct area *heap = &lw_core->heap;
    const uint32_t used_bytes = lw_core->heap_used_bytes;
    if (size_bytes > heap->size_bytes - used_bytes)
        lw_fault("overrun: %s of %" PRIu64 " bytes, but %u of the heap's %u are left; allocate "
                 "less, or call mem_reset",
                 call, size_bytes, heap->size_bytes - used_bytes, heap->size_bytes);
    lw_heap_mark(heap->start + used_bytes, size_bytes);
    lw_core->heap_used_bytes += (uint32_t)lw_dma_units_in(size_bytes) * DMA_UNIT_BYTES;
    return heap->start + used_bytes;
}

void *mem_alloc(size_t size_bytes)
{
    lw_enter();
    void *buffer = lw_heap_take(__func__, size_bytes);
    lw_leave();
    return buffer;
}

void *mem_reset(void)
{
    lw_enter();
    memset(lw_core->heap.ends, 0, lw_dma_units_in(lw_core->heap_used_bytes) * sizeof(uint16_t));
    lw_core->heap_used_bytes = 0;
    lw_leave();
    return lw_core->heap.start;
}
