/* The WRAM heap, for the allocators that divide it further. Call these inside lw_enter. */
#ifndef LW_DPU_HEAP_H
#define LW_DPU_HEAP_H

#include <stddef.h>
#include <stdint.h>

/* Running out is a fault, in the name of `call`. */
uint8_t *lw_heap_take(const char *call, uint64_t size_bytes);
/* Makes this part a buffer of its own, whose end a DMA must not pass. */
void lw_heap_mark(const uint8_t *start, size_t size_bytes);

#endif
