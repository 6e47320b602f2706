/* Rounding for DMA. The SDK had this header in release 2021.3, and programs still include it. */
#ifndef LW_DPU_MEMMRAM_UTILS_H
#define LW_DPU_MEMMRAM_UTILS_H

#define DMA_ALIGNMENT 8
#define DMA_OFF_MASK 7
#define MRAM_CACHE_SIZE 8

/* These round up, to a power of two. */
#define ALIGN_MASK(number, low_bits) (~(low_bits) & ((number) + (low_bits)))
#define ALIGN(number, multiple) ALIGN_MASK(number, (multiple)-1)
#define DMA_ALIGNED(number) ALIGN_MASK(number, DMA_OFF_MASK)

#ifndef MIN
#define MIN(first, second) ((second) > (first) ? (first) : (second))
#endif

#endif
