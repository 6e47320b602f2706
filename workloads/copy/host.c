#include "host.h"

#include <string.h>

#define LW_LAPS(LAP, WAIT) LAP(copy)
#define LW_LAPS_LEAN
#include <lapwing/ports/host.h>

_Static_assert(LW_LAPS_TABLE_BYTES <= OFFLOAD_TABLE_BYTES, "a table must fit its room");

union block {
    uint8_t of8[COPY_MOST_BLOCK_BYTES];
    uint16_t of16[COPY_MOST_BLOCK_BYTES / 2];
    uint32_t of32[COPY_MOST_BLOCK_BYTES / 4];
    uint64_t of64[COPY_MOST_BLOCK_BYTES / 8];
};

struct scratchpad {
    _Alignas(64) union block b, c;
    uint32_t a[COPY_MOST_BLOCK_BYTES];
};

#define DEFINE_COPY(bits)                                                                          \
    static void copy_##bits(struct scratchpad *pad, size_t length)                                 \
    {                                                                                              \
        for (size_t i = 0; i < length; i++)                                                        \
            pad->c.of##bits[pad->a[i]] = pad->b.of##bits[pad->a[i]];                               \
    }

DEFINE_COPY(8)
DEFINE_COPY(16)
DEFINE_COPY(32)
DEFINE_COPY(64)

static void (*const copy_by_size[])(struct scratchpad *, size_t) = {
    [1] = copy_8, [2] = copy_16, [4] = copy_32, [8] = copy_64};

static void copy_share(const struct offload_task *task, char *memory, size_t share,
                       uint32_t tasklet, struct lw_laps *laps)
{
    const size_t elements = task->share_elements * task->shares, size = task->element_bytes;
    const size_t length = task->block_bytes / size, end = (share + 1) * task->share_elements;
    char *b = memory, *c = b + elements * size, *a = c + elements * size;
    struct scratchpad pad = {0};
    lw_lap_skip(laps);
    const size_t first = share * task->share_elements + tasklet * length;
    for (size_t i = first; i < end; i += task->tasklets * length) {
        memcpy(pad.a, a + i * sizeof *pad.a, length * sizeof *pad.a);
        memcpy(&pad.b, b + i * size, task->block_bytes);
        if (!task->with_dma)
            lw_lap_skip(laps);
        copy_by_size[size](&pad, length);
        if (!task->with_dma)
            LW_LAP(laps, copy);
        memcpy(c + i * size, &pad.c, task->block_bytes);
    }
    if (task->with_dma && first < end)
        LW_LAP(laps, copy);
}

/* A thread takes the shares in turn, so its laps add up in one table: that of the first share. */
void copy_on_host(const struct offload_task *task, char *memory, uint32_t tasklet)
{
    char *tables =
        memory + task->share_elements * task->shares * (2 * task->element_bytes + sizeof(uint32_t));
    struct lw_laps laps;
    lw_laps_start(&laps, tables + (size_t)tasklet * OFFLOAD_TABLE_BYTES, OFFLOAD_TABLE_BYTES);
    for (size_t share = 0; share < task->shares; share++)
        copy_share(task, memory, share, tasklet, &laps);
    lw_laps_finish(&laps);
}
