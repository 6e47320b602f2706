/* Unaligned access to MRAM. It makes the calls that a program would, so each DMA is checked. */
#include "../units.h"
#include "scheduler.h"

#include <mram_unaligned.h>
#include <string.h>

enum {
    LOCKS = 2048
};

__attribute__((section(".dpu.own"))) static uint8_t lock_bits[LOCKS / 8];
static struct vmutex locks = {lock_bits, LOCKS};

static uint32_t lead_of(const void *place)
{
    return (uintptr_t)place % DMA_UNIT_BYTES;
}

static uint16_t lock_of(const void *place)
{
    return (uintptr_t)place / DMA_UNIT_BYTES % LOCKS;
}

void *lw_dpu_open_word_(const void *place, size_t size_bytes, uint64_t *word)
{
    if (lead_of(place) + size_bytes > sizeof *word)
        lw_fault("an atomic access to an int in MRAM that is not aligned to 4 bytes");
    vmutex_lock(&locks, lock_of(place));
    mram_read((const uint8_t *)place - lead_of(place), word, sizeof *word);
    return (uint8_t *)word + lead_of(place);
}

void lw_dpu_close_word_(void *place, const uint64_t *word)
{
    mram_write(word, (uint8_t *)place - lead_of(place), sizeof *word);
    vmutex_unlock(&locks, lock_of(place));
}

void *mram_read_unaligned(const void *from, void *buffer, unsigned int size_bytes)
{
    const uint32_t units = (uint32_t)lw_dma_units_in(lead_of(from) + size_bytes);
    mram_read((const uint8_t *)from - lead_of(from), buffer, units * DMA_UNIT_BYTES);
    return (uint8_t *)buffer + lead_of(from);
}

/* Gives the number of bytes written: the rest of a word, or all the whole words. */
static uint32_t write_some(const uint8_t *from, uint8_t *to, uint32_t size_bytes)
{
    if (lead_of(to) == 0 && size_bytes >= DMA_UNIT_BYTES) {
        size_bytes -= size_bytes % DMA_UNIT_BYTES;
        mram_write(from, to, size_bytes);
        return size_bytes;
    }
    const uint32_t room_bytes = DMA_UNIT_BYTES - lead_of(to);
    size_bytes = size_bytes < room_bytes ? size_bytes : room_bytes;
    uint64_t word;
    memcpy(lw_dpu_open_word_(to, size_bytes, &word), from, size_bytes);
    lw_dpu_close_word_(to, &word);
    return size_bytes;
}

void mram_write_unaligned(const void *from, void *to, unsigned int size_bytes)
{
    if (lead_of(from) != lead_of(to))
        lw_fault("mram_write_unaligned from %u bytes past a multiple of 8 to %u past one; the two "
                 "must be equal",
                 lead_of(from), lead_of(to));
    for (uint32_t done = 0; done < size_bytes;)
        done += write_some((const uint8_t *)from + done, (uint8_t *)to + done, size_bytes - done);
}
