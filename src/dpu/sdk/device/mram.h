/* DMA between MRAM and WRAM: 8 to 2,048 bytes, in aligned multiples of 8. */
#ifndef LW_DPU_MRAM_H
#define LW_DPU_MRAM_H

#include "attributes.h"

#include <stddef.h>
#include <stdint.h>

/* A constant, since programs start variables from it. Only DMA reaches the heap. */
#define DPU_MRAM_HEAP_POINTER ((void *)0)
#ifdef __clang__
#pragma clang diagnostic ignored "-Wnull-pointer-arithmetic"
#endif

/* `room_bytes` is what the compiler knows of the WRAM buffer's size. */
void lw_dpu_read_(const void *from, void *to, unsigned int size_bytes, size_t room_bytes);
void lw_dpu_write_(const void *from, void *to, unsigned int size_bytes, size_t room_bytes);

static inline __attribute__((always_inline, unused)) void mram_read(const void *from, void *to,
                                                                    unsigned int size_bytes)
{
    lw_dpu_read_(from, to, size_bytes, __builtin_object_size(to, 0));
}

static inline __attribute__((always_inline, unused)) void mram_write(const void *from, void *to,
                                                                     unsigned int size_bytes)
{
    lw_dpu_write_(from, to, size_bytes, __builtin_object_size(from, 0));
}

#endif
