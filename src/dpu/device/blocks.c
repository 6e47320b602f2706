/* Blocks of one size. An allocator is the head of the list that links its free blocks. */
#include "../units.h"
#include "heap.h"
#include "scheduler.h"

#include <fsb_allocator.h>

_Static_assert(sizeof(void *) <= DMA_UNIT_BYTES, "the smallest block must hold a link");

static void push(fsb_allocator_t allocator, void *block)
{
    *(void **)block = *allocator;
    *allocator = block;
}

fsb_allocator_t fsb_alloc(unsigned int block_bytes, unsigned int count)
{
    lw_enter();
    const uint64_t units = block_bytes == 0 ? 1 : lw_dma_units_in(block_bytes);
    const uint64_t step_bytes = units * DMA_UNIT_BYTES;
    uint8_t *first = lw_heap_take(__func__, step_bytes * count + DMA_UNIT_BYTES);
    uint8_t *end = first + step_bytes * count;
    fsb_allocator_t allocator = (fsb_allocator_t)end;
    *allocator = NULL;
    for (uint8_t *block = end; block > first;) {
        block -= step_bytes;
        lw_heap_mark(block, step_bytes);
        push(allocator, block);
    }
    lw_leave();
    return allocator;
}

void *fsb_get(fsb_allocator_t allocator)
{
    lw_enter();
    void *block = *allocator;
    if (block)
        *allocator = *(void **)block;
    lw_leave();
    return block;
}

void fsb_free(fsb_allocator_t allocator, void *block)
{
    lw_enter();
    push(allocator, block);
    lw_leave();
}
