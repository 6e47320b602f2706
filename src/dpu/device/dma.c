/* DMA, with its checks. */
#include "frames.h"
#include "scheduler.h"

#include <mram.h>
#include <seqread.h>
#include <string.h>

enum {
    LARGEST_DMA_BYTES = 2048,
    CACHE_LINE_BYTES = 64,
    PREFETCH_STEPS = 4
};

struct direction {
    const char *call;
    bool fills_buffer;
};

static const struct direction reading = {"mram_read", true}, writing = {"mram_write", false};

/* An address in MRAM, and how much lies after it. */
struct place {
    uint8_t *data;
    size_t room_bytes;
};

static uint32_t offset_in_variables(uintptr_t address)
{
    return (uint32_t)(address - (uintptr_t)lw_core->mram_variables.start);
}

/* Only 32 bits count, as on a DPU. The loader keeps the variables' clear of the heap's. */
static inline struct place find_in_mram(uintptr_t address)
{
    const struct area *area = &lw_core->mram_heap;
    uint32_t offset = (uint32_t)address;
    if (offset >= area->size_bytes) {
        area = &lw_core->mram_variables;
        offset = offset_in_variables(address);
    }
    if (offset >= area->size_bytes)
        return (struct place){NULL, 0};
    return (struct place){area->start + offset, area->size_bytes - offset};
}

#define ROUNDED ", which is not aligned to 8 bytes and is rounded down"

/* A variable's address is the host's, and would mean nothing to the reader. */
static void report_misalignment(const char *call, uintptr_t address)
{
    const uint32_t offset = offset_in_variables(address);
    if (offset < lw_core->mram_variables.size_bytes)
        lw_tolerate(LAPSE_MRAM_ALIGNMENT, "%s at byte %u of the MRAM variables" ROUNDED, call,
                    offset);
    else
        lw_tolerate(LAPSE_MRAM_ALIGNMENT, "%s at MRAM address %u" ROUNDED, call, (uint32_t)address);
}

static _Noreturn void refuse_mram_range(const char *call, uintptr_t address, uint32_t size_bytes)
{
    if (offset_in_variables(address) < lw_core->mram_variables.size_bytes)
        lw_fault("overrun: %s of %u bytes passes the end of the MRAM variables", call, size_bytes);
    lw_fault("overrun: %s of %u bytes at MRAM address %u, but the heap ends at %u", call,
             size_bytes, (uint32_t)address, lw_core->mram_heap.size_bytes);
}

/* Programs fetch a whole block for the last few elements, and on a DPU nothing stops them. */
static void check_variable(const char *call, uint32_t offset, uint32_t size_bytes)
{
    const struct extent *extent = lw_core->mram_variables.extents;
    while (extent && extent->name && !(offset >= extent->start && offset < extent->end))
        extent++;
    if (extent && extent->name && size_bytes > extent->end - offset)
        lw_tolerate(LAPSE_MRAM_OVERRUN,
                    "overrun: %s of %u bytes, but the MRAM variable \"%.100s\" has %u left", call,
                    size_bytes, extent->name, extent->end - offset);
}

void lw_dpu_tell_of_overrun_(const char *call, unsigned int size_bytes, size_t room_bytes)
{
    lw_enter();
    lw_tolerate(LAPSE_MRAM_OVERRUN, "overrun: %s of %u bytes, but its MRAM variable has %zu left",
                call, size_bytes, room_bytes);
    lw_leave();
}

#define OVERRUN "overrun: %s of %u bytes, but its %s %zu left"

/* It does no harm to copy too much out of a buffer, or into the heap's unused end. */
static void report_overrun(const struct direction *direction, const void *buffer,
                           uint32_t size_bytes, const char *bound, size_t room_bytes)
{
    const uintptr_t end = (uintptr_t)buffer + room_bytes - (uintptr_t)lw_core->heap.start;
    const bool is_at_unused_end = end >= lw_core->heap_used_bytes && end < lw_core->heap.size_bytes;
    if (direction->fills_buffer && !is_at_unused_end)
        lw_fault(OVERRUN, direction->call, size_bytes, bound, room_bytes);
    lw_tolerate(LAPSE_OVERRUN, OVERRUN, direction->call, size_bytes, bound, room_bytes);
}

static inline void check_buffer(const struct direction *direction, const void *buffer,
                                uint32_t size_bytes, size_t room_bytes)
{
    const char *bound = "WRAM buffer has";
    const struct area *area = &lw_core->heap;
    uintptr_t offset = (uintptr_t)buffer - (uintptr_t)area->start;
    if (offset >= area->size_bytes) {
        area = &lw_core->variables;
        offset = (uintptr_t)buffer - (uintptr_t)area->start;
    }
    if (offset < area->size_bytes) {
        if (size_bytes > area->size_bytes - offset)
            lw_fault("overrun: %s of %u bytes passes the end of WRAM", direction->call, size_bytes);
        const size_t end = (size_t)area->ends[offset / DMA_UNIT_BYTES] * DMA_UNIT_BYTES;
        room_bytes = end > offset ? end - offset : 0;
    } else if ((uintptr_t)buffer - (uintptr_t)lw_core->stacks >= MOST_TASKLETS * STACK_BYTES) {
        lw_fault("%s with a buffer at %p, which is outside WRAM; check the order of the arguments",
                 direction->call, buffer);
    } else if (room_bytes == SIZE_MAX) {
        bound = "buffer on the stack has at most";
        room_bytes = lw_room_in_frame(buffer);
    }
    if (size_bytes > room_bytes)
        report_overrun(direction, buffer, size_bytes, bound, room_bytes);
    if ((uintptr_t)buffer % DMA_UNIT_BYTES != 0)
        lw_tolerate(LAPSE_WRAM_ALIGNMENT,
                    "%s with a WRAM buffer that is not aligned to 8 bytes; use __dma_aligned",
                    direction->call);
}

/* Gives the place in MRAM, or NULL if there is nothing to move. */
static inline uint8_t *check_dma(const struct direction *direction, uintptr_t address,
                                 const void *buffer, uint32_t size_bytes, size_t room_bytes)
{
    const char *call = direction->call;
    if (size_bytes % DMA_UNIT_BYTES != 0 || size_bytes > LARGEST_DMA_BYTES)
        lw_fault("bad size: %s of %u bytes; use a multiple of 8 from 8 to 2048", call, size_bytes);
    if (size_bytes == 0) {
        lw_tolerate(LAPSE_EMPTY_DMA, "bad size: %s of 0 bytes, which moves nothing here", call);
        return NULL;
    }
    check_buffer(direction, buffer, size_bytes, room_bytes);
    if (address % DMA_UNIT_BYTES != 0) {
        report_misalignment(call, address);
        address -= address % DMA_UNIT_BYTES;
    }
    const struct place place = find_in_mram(address);
    if (size_bytes > place.room_bytes)
        refuse_mram_range(call, address, size_bytes);
    if ((uint32_t)address >= lw_core->mram_heap.size_bytes)
        check_variable(call, offset_in_variables(address), size_bytes);
    return place.data;
}

static inline void move(void *to, const void *from, size_t size_bytes, struct dma_counts *counts)
{
    memcpy(to, from, size_bytes);
    counts->transfers++;
    counts->bytes += size_bytes;
}

/*
 * A tasklet takes every n-th block, and runs on its own here, which the processor's prefetchers
 * cannot follow. So fetch a block further on if the last two steps were alike.
 */
static inline void prefetch_next(const uint8_t *mram, uint32_t size_bytes)
{
    static uintptr_t last, last_step;
    const uintptr_t step = (uintptr_t)mram - last;
    last = (uintptr_t)mram;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside MRAM */
    const uint8_t *ahead = (const uint8_t *)(last + PREFETCH_STEPS * step);
    for (uint32_t i = 0; step == last_step && i < size_bytes; i += CACHE_LINE_BYTES)
        __builtin_prefetch(ahead + i, 0, 2);
    last_step = step;
}

void lw_dpu_read_(const void *from, void *to, unsigned int size_bytes, size_t room_bytes)
{
    lw_enter();
    const uint8_t *mram = check_dma(&reading, (uintptr_t)from, to, size_bytes, room_bytes);
    if (mram) {
        move(to, mram, size_bytes, &lw_core->launch.reads);
        prefetch_next(mram, size_bytes);
    }
    lw_leave();
}

void lw_dpu_write_(const void *from, void *to, unsigned int size_bytes, size_t room_bytes)
{
    lw_enter();
    uint8_t *mram = check_dma(&writing, (uintptr_t)to, from, size_bytes, room_bytes);
    if (mram)
        move(mram, from, size_bytes, &lw_core->launch.writes);
    lw_leave();
}

/* A reader looks ahead, and is commonly moved one step past its data: neither is an overrun. */
void *lw_dpu_seek_(uintptr_t address, seqreader_t *reader, uint32_t page_bytes)
{
    lw_enter();
    uint8_t *cache = (uint8_t *)reader->wram_cache; /* NOLINT(performance-no-int-to-ptr) */
    const size_t offset = address % page_bytes, window_bytes = 2 * (size_t)page_bytes;
    reader->mram_addr = address - offset;
    const struct place place = find_in_mram(reader->mram_addr);
    if (place.data)
        move(cache, place.data, place.room_bytes < window_bytes ? place.room_bytes : window_bytes,
             &lw_core->launch.reads);
    else if (!find_in_mram(reader->mram_addr - page_bytes).data)
        refuse_mram_range("a sequential read", address, page_bytes);
    lw_leave();
    return cache + offset;
}
