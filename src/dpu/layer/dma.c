#include "dma.h"

#include "library.h"

#include <dpu_emulation.h>

static struct dma recorded;

static void add(struct lw_pending *phase, struct dma now, struct dma before)
{
    /* Another thread may have freed the set. */
    const struct dma moved =
        now.transfers < before.transfers
            ? (struct dma){0, 0}
            : (struct dma){now.transfers - before.transfers, now.bytes - before.bytes};
    lw_pending_count_(phase, "dpu:dma_transfers", "", 1, moved.transfers, NULL);
    lw_pending_count_(phase, "dpu:dma_bytes", "B", 1, moved.bytes, NULL);
    recorded.transfers += moved.transfers;
    recorded.bytes += moved.bytes;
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
    if (REAL(lw_dpu_get_dma_))
        add(phase, lw_dma_of(set), before);
    else
        lw_dma_add_rest(phase);
}

void lw_dma_add_rest(struct lw_pending *phase)
{
    if (!lw_library_is_emulated())
        return;
    const struct lw_dpu_totals totals = lw_library_totals();
    add(phase,
        (struct dma){totals.dma_reads + totals.dma_writes,
                     totals.dma_read_bytes + totals.dma_write_bytes},
        recorded);
}
