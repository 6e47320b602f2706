/* Blocks whose sizes are powers of two, each at a multiple of its size. */
#include "heap.h"
#include "scheduler.h"

#include <buddy_alloc.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

enum {
    CELL_BYTES = 16,
    SMALLEST_ARENA_BYTES = CHAR_BIT * CELL_BYTES
};

/* The two maps have a bit for each cell, and so take as much WRAM as the vendor's one. */
__attribute__((section(".dpu.own"))) static struct {
    uint8_t *start, *taken, *firsts;
    uint32_t cells;
} arena;

struct block {
    uint32_t first, cells; /* no cells if there is none */
};

static bool has_bit(const uint8_t *map, uint32_t cell)
{
    return map[cell / CHAR_BIT] >> cell % CHAR_BIT & 1;
}

static void set_bit(uint8_t *map, uint32_t cell, bool value)
{
    const unsigned bit = 1U << cell % CHAR_BIT;
    map[cell / CHAR_BIT] = (uint8_t)((map[cell / CHAR_BIT] & ~bit) | (value ? bit : 0));
}

static void set_taken(struct block block, bool is_taken)
{
    for (uint32_t i = 0; i < block.cells; i++) {
        set_bit(arena.taken, block.first + i, is_taken);
        set_bit(arena.firsts, block.first + i, is_taken && i == 0);
    }
}

static bool is_free(struct block block)
{
    for (uint32_t i = 0; i < block.cells; i++)
        if (has_bit(arena.taken, block.first + i))
            return false;
    return true;
}

/* The first of the smallest free blocks that will do, which keeps the large ones whole. */
static struct block best_in(struct block block, uint32_t cells)
{
    if (block.cells < cells)
        return (struct block){0, 0};
    if (is_free(block))
        return block;
    const uint32_t half = block.cells / 2;
    const struct block low = best_in((struct block){block.first, half}, cells);
    const struct block high = best_in((struct block){block.first + half, half}, cells);
    return high.cells == 0 || (low.cells > 0 && low.cells <= high.cells) ? low : high;
}

static struct block block_around(const void *pointer)
{
    const uintptr_t cell = ((uintptr_t)pointer - (uintptr_t)arena.start) / CELL_BYTES;
    if (cell >= arena.cells || !has_bit(arena.taken, (uint32_t)cell)) {
        errno = EINVAL;
        return (struct block){0, 0};
    }
    uint32_t first = (uint32_t)cell, end = first + 1;
    while (!has_bit(arena.firsts, first))
        first--;
    while (end < arena.cells && has_bit(arena.taken, end) && !has_bit(arena.firsts, end))
        end++;
    return (struct block){first, end - first};
}

static uint8_t *start_of(struct block block)
{
    return arena.start + (size_t)block.first * CELL_BYTES;
}

static size_t bytes_in(struct block block)
{
    return (size_t)block.cells * CELL_BYTES;
}

static void *take(size_t size_bytes)
{
    const struct block whole = {0, arena.cells};
    if (size_bytes == 0 || size_bytes > bytes_in(whole)) {
        errno = EINVAL;
        return NULL;
    }
    struct block block = {0, 1};
    while (bytes_in(block) < size_bytes)
        block.cells *= 2;
    const struct block room = best_in(whole, block.cells);
    if (room.cells == 0) {
        errno = ENOMEM;
        return NULL;
    }
    block.first = room.first;
    set_taken(block, true);
    lw_heap_mark(start_of(block), bytes_in(block));
    return start_of(block);
}

static void *resize(void *pointer, size_t size_bytes)
{
    const struct block old = block_around(pointer);
    if (old.cells == 0)
        return NULL;
    if (size_bytes > 0 && size_bytes <= bytes_in(old))
        return pointer;
    /* Freeing leaves the bytes alone, so the block can grow into its neighbour. */
    set_taken(old, false);
    if (size_bytes == 0)
        return pointer;
    void *moved = take(size_bytes);
    if (moved)
        memmove(moved, start_of(old), bytes_in(old));
    else
        set_taken(old, true);
    return moved;
}

static void enter(const char *call)
{
    lw_enter();
    if (!arena.start)
        lw_fault("%s comes before buddy_init", call);
}

void buddy_init(size_t size_bytes)
{
    lw_enter();
    if (size_bytes < SMALLEST_ARENA_BYTES || (size_bytes & (size_bytes - 1)) != 0)
        lw_fault("bad size: buddy_init of %zu bytes; use a power of two from %d up", size_bytes,
                 SMALLEST_ARENA_BYTES);
    if (!arena.start) {
        const size_t map_bytes = size_bytes / CELL_BYTES / CHAR_BIT;
        arena.start = lw_heap_take(__func__, size_bytes + 2 * map_bytes);
        arena.taken = arena.start + size_bytes;
        arena.firsts = arena.taken + map_bytes;
        arena.cells = (uint32_t)(size_bytes / CELL_BYTES);
        set_taken((struct block){0, arena.cells}, false);
    }
    lw_leave();
}

void buddy_reset(void)
{
    enter(__func__);
    set_taken((struct block){0, arena.cells}, false);
    lw_leave();
}

void *buddy_alloc(size_t size_bytes)
{
    enter(__func__);
    void *block = take(size_bytes);
    lw_leave();
    return block;
}

void buddy_free(void *pointer)
{
    lw_enter();
    if (pointer)
        set_taken(block_around(pointer), false);
    lw_leave();
}

void *buddy_realloc(void *pointer, size_t size_bytes)
{
    enter(__func__);
    void *block = pointer ? resize(pointer, size_bytes) : take(size_bytes);
    lw_leave();
    return block;
}
