/* The WRAM heap. What is allocated stays so from one launch to the next. */
#ifndef LW_DPU_ALLOC_H
#define LW_DPU_ALLOC_H

#include "attributes.h"
#include "buddy_alloc.h"
#include "fsb_allocator.h"

#include <stddef.h>

/* Aligned to 8 bytes. Running out is a fault. */
void *mem_alloc(size_t size_bytes);
/* Frees everything, and gives the start of the heap. */
void *mem_reset(void);

#endif
