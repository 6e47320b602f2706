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

/* The bytes from a pointer to the end of its variable, or SIZE_MAX if the optimiser cannot tell. */
#if defined __clang__ ? __clang_major__ >= 9 : __GNUC__ >= 12
#define LW_DPU_ROOM_(pointer) __builtin_dynamic_object_size(pointer, 0)
#else
#define LW_DPU_ROOM_(pointer) __builtin_object_size(pointer, 0)
#endif

#define LW_DPU_DMA_ static inline __attribute__((always_inline, unused))

/* `room_bytes` is that of the WRAM buffer. */
void lw_dpu_read_(const void *from, void *to, unsigned int size_bytes, size_t room_bytes);
void lw_dpu_write_(const void *from, void *to, unsigned int size_bytes, size_t room_bytes);
void lw_dpu_tell_of_overrun_(const char *call, unsigned int size_bytes, size_t room_bytes);

/* The address of a DMA that lies wholly past its variable looks like a good one for the next. */
LW_DPU_DMA_ void lw_dpu_check_variable_(const char *call, unsigned int size_bytes,
                                        size_t room_bytes)
{
    if (size_bytes >= 8 && size_bytes - 8 >= room_bytes)
        lw_dpu_tell_of_overrun_(call, size_bytes, room_bytes);
}

LW_DPU_DMA_ void mram_read(const void *from, void *to, unsigned int size_bytes)
{
    lw_dpu_read_(from, to, size_bytes, LW_DPU_ROOM_(to));
    lw_dpu_check_variable_("mram_read", size_bytes, LW_DPU_ROOM_(from));
}

LW_DPU_DMA_ void mram_write(const void *from, void *to, unsigned int size_bytes)
{
    lw_dpu_write_(from, to, size_bytes, LW_DPU_ROOM_(from));
    lw_dpu_check_variable_("mram_write", size_bytes, LW_DPU_ROOM_(to));
}

#endif
