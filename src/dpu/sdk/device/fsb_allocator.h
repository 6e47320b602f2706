/* Blocks of one size, from the WRAM heap. */
#ifndef LW_DPU_FSB_ALLOCATOR_H
#define LW_DPU_FSB_ALLOCATOR_H

typedef void **fsb_allocator_t;

/* The size is rounded up to a multiple of 8. Running out of heap is a fault. */
fsb_allocator_t fsb_alloc(unsigned int block_bytes, unsigned int count);
/* NULL if all are in use. */
void *fsb_get(fsb_allocator_t allocator);
void fsb_free(fsb_allocator_t allocator, void *block);

#endif
