#include "memory.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_DEVICE_ADDRESS (UINT64_C(1) << 60)

enum {
    ALIGNMENT_BYTES = 256 /* all that cudaMalloc promises */
};

static struct block {
    uint64_t address;
    size_t size_bytes;
    char *bytes;
    enum memory_kind kind;
} * blocks;
static size_t block_count;

uint64_t memory_free_bytes(void)
{
    uint64_t free_bytes = MODEL_MEMORY_BYTES;
    for (size_t i = 0; i < block_count; i++)
        free_bytes -= blocks[i].kind == MEMORY_DEVICE ? blocks[i].size_bytes : 0;
    return free_bytes;
}

/* An address is never used again, and a wide gap follows each block. */
uint64_t memory_allocate(size_t size_bytes)
{
    static uint64_t address = FIRST_DEVICE_ADDRESS + ALIGNMENT_BYTES;
    if (size_bytes > memory_free_bytes())
        return 0;
    address += 2 * MODEL_MEMORY_BYTES;
    char *bytes = memset(model_resize(NULL, size_bytes, 1), POISON, size_bytes);
    *APPEND(blocks, block_count) = (struct block){address, size_bytes, bytes, MEMORY_DEVICE};
    return address;
}

static struct block *first_overlap(uint64_t address, size_t size_bytes)
{
    for (size_t i = 0; i < block_count; i++)
        if (address < blocks[i].address + blocks[i].size_bytes &&
            blocks[i].address < address + size_bytes)
            return &blocks[i];
    return NULL;
}

bool memory_pin(void *host, size_t size_bytes, enum memory_kind kind)
{
    if (first_overlap((uintptr_t)host, size_bytes))
        return false;
    *APPEND(blocks, block_count) = (struct block){(uintptr_t)host, size_bytes, host, kind};
    return true;
}

bool memory_release(uint64_t address, enum memory_kind kind)
{
    struct block *block = first_overlap(address, 1);
    if (!block || block->address != address || block->kind != kind)
        return false;
    if (kind == MEMORY_DEVICE)
        free(block->bytes);
    *block = blocks[--block_count];
    return true;
}

bool memory_has_mapped(void)
{
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].kind == MEMORY_MAPPED)
            return true;
    return false;
}

void *memory_find(uint64_t address, size_t size_bytes, enum memory_kind *kind)
{
    const struct block *block = first_overlap(address, size_bytes);
    *kind = block ? block->kind : MEMORY_PAGEABLE;
    if (!block) /* NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's pointers are numbers */
        return address < FIRST_DEVICE_ADDRESS ? (void *)(uintptr_t)address : NULL;
    const uint64_t offset = address - block->address;
    return address >= block->address && size_bytes <= block->size_bytes - offset
               ? block->bytes + offset
               : NULL;
}
