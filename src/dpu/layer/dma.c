#include "dma.h"

#include "library.h"

#include <dpu_emulation.h>

static struct dma recorded;

static struct dma find_rest(void)
{
    const struct lw_dpu_totals totals = lw_library_totals();
    return (struct dma){totals.dma_reads + totals.dma_writes - recorded.transfers,
                        totals.dma_read_bytes + totals.dma_write_bytes - recorded.bytes};
}

static void add(struct lw_pending *phase, struct dma moved)
{
    lw_pending_count_(phase, "dpu:dma_transfers", "", 1, moved.transfers, NULL);
    lw_pending_count_(phase, "dpu:dma_bytes", "B", 1, moved.bytes, NULL);
    recorded.transfers += moved.transfers;
    recorded.bytes += moved.bytes;
}

/* Another thread may have launched the same set and taken a part, or freed it. */
static uint64_t share(uint64_t now, uint64_t before, uint64_t rest)
{
    return now >= before && now - before < rest ? now - before : rest;
}

struct dma lw_dma_of(struct dpu_set_t set)
{
    struct dma dma = {0, 0};
    __typeof__(&lw_dpu_get_dma_) const get = REAL(lw_dpu_get_dma_);
    if (get)
        get(set, &dma.transfers, &dma.bytes);
    return dma;
}

void lw_dma_add_since(struct lw_pending *phase, struct dpu_set_t set, struct dma before)
{
    /* A back end before 0.1.9 has only the process's totals. */
    if (!REAL(lw_dpu_get_dma_)) {
        lw_dma_add_rest(phase);
        return;
    }
    const struct dma now = lw_dma_of(set), rest = find_rest();
    add(phase, (struct dma){share(now.transfers, before.transfers, rest.transfers),
                            share(now.bytes, before.bytes, rest.bytes)});
}

void lw_dma_add_rest(struct lw_pending *phase)
{
    if (lw_library_is_emulated())
        add(phase, find_rest());
}
