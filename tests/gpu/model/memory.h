/* The GPU's memory, and the host's that is pinned. The host cannot touch the GPU's addresses. */
#ifndef GPU_MODEL_MEMORY_H
#define GPU_MODEL_MEMORY_H

#include "model.h"

enum memory_kind {
    MEMORY_PAGEABLE, /* whatever the model was not told of */
    MEMORY_DEVICE,
    MEMORY_PINNED,
    MEMORY_MAPPED /* pinned, and open to kernels */
};

/* Gives 0 if there is no room. */
uint64_t memory_allocate(size_t size_bytes);
uint64_t memory_free_bytes(void);
/* False if it overlaps what is pinned already. */
bool memory_pin(void *host, size_t size_bytes, enum memory_kind kind);
/* False unless such a block begins at `address`. */
bool memory_release(uint64_t address, enum memory_kind kind);
bool memory_has_mapped(void);
/* Where the host finds these bytes. NULL if they cross the end of a block, or were freed. */
void *memory_find(uint64_t address, size_t size_bytes, enum memory_kind *kind);

#endif
