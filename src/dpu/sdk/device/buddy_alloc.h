/* Blocks of any size, rounded up to a power of two from 16. A failure sets errno. */
#ifndef LW_DPU_BUDDY_ALLOC_H
#define LW_DPU_BUDDY_ALLOC_H

#include <stddef.h>

/* Takes a power of two from the WRAM heap. Only the first call after dpu_load does anything. */
void buddy_init(size_t size_bytes);
/* Frees every block. */
void buddy_reset(void);
/* NULL if there is no room. */
void *buddy_alloc(size_t size_bytes);
/* Takes any address in a block, and ignores others. */
void buddy_free(void *pointer);
/* As realloc, but a size of 0 gives `pointer` back. */
void *buddy_realloc(void *pointer, size_t size_bytes);

#endif
