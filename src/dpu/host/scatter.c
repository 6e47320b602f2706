/* Scatter-gather transfers. Every DPU's blocks are listed and checked before any is moved. */
#include "message.h"
#include "transfer.h"

#include <inttypes.h>

struct piece {
    struct dpu_t *dpu;
    uint8_t *buffer; /* NULL for padding */
    uint32_t offset, size_bytes;
};

struct plan {
    struct transfer transfer;
    get_block_t blocks;
    bool checks_length;
    struct piece *pieces;
    size_t count, capacity;
};

/* Keeps what lies within the transfer's length. */
static dpu_error_t add(struct plan *plan, struct dpu_t *dpu, void *buffer, uint64_t offset,
                       uint64_t size_bytes)
{
    const size_t length = plan->transfer.length;
    if (offset >= length || size_bytes == 0)
        return DPU_OK;
    if (plan->count == plan->capacity) {
        plan->capacity = 2 * plan->capacity + DPUS_PER_RANK;
        struct piece *pieces = reallocarray(plan->pieces, plan->capacity, sizeof *pieces);
        if (!pieces)
            return REFUSE(DPU_ERR_SYSTEM, "%s: out of memory", plan->transfer.call);
        plan->pieces = pieces;
    }
    const uint64_t kept_bytes = size_bytes < length - offset ? size_bytes : length - offset;
    plan->pieces[plan->count++] =
        (struct piece){dpu, buffer, (uint32_t)offset, (uint32_t)kept_bytes};
    return DPU_OK;
}

static dpu_error_t list_blocks(struct plan *plan, struct dpu_t *dpu)
{
    const struct transfer *transfer = &plan->transfer;
    uint64_t total_bytes = 0;
    struct sg_block_info block;
    for (uint32_t i = 0; plan->blocks.f(&block, dpu->number, i, plan->blocks.args); i++) {
        if (i == dpu->rank->most_blocks)
            return REFUSE(DPU_ERR_SG_TOO_MANY_BLOCKS,
                          "%s: DPU %u has more than %u blocks; raise sgXferMaxBlocksPerDpu in the "
                          "profile of dpu_alloc",
                          transfer->call, dpu->number, i);
        if (!block.addr && block.length > 0)
            return REFUSE(DPU_ERR_INVALID_MEMORY_TRANSFER, "%s: block %u of DPU %u is at NULL",
                          transfer->call, i, dpu->number);
        TRY(add(plan, dpu, block.addr, total_bytes, block.length));
        total_bytes += block.length;
    }
    if (plan->checks_length && total_bytes != transfer->length)
        return REFUSE(DPU_ERR_SG_LENGTH_MISMATCH,
                      "%s: the blocks of DPU %u have %" PRIu64 " bytes, not %zu; if that is meant, "
                      "use DPU_SG_XFER_DISABLE_LENGTH_CHECK",
                      transfer->call, dpu->number, total_bytes, transfer->length);
    const bool is_padded = total_bytes > 0 && transfer->direction == DPU_XFER_TO_DPU;
    return is_padded ? add(plan, dpu, NULL, total_bytes, transfer->length) : DPU_OK;
}

static void move(const struct transfer *transfer, const struct piece *piece)
{
    static uint8_t zeroes[4096];
    const uint32_t address =
        transfer->symbol.address - MRAM_ADDRESS + transfer->offset + piece->offset;
    if (piece->buffer) {
        lw_transfer_copy_mram(piece->dpu, transfer->direction, address, piece->buffer,
                              piece->size_bytes);
        return;
    }
    for (uint32_t done = 0; done < piece->size_bytes; done += sizeof zeroes) {
        const size_t left = piece->size_bytes - done;
        lw_transfer_copy_mram(piece->dpu, DPU_XFER_TO_DPU, address + done, zeroes,
                              left < sizeof zeroes ? left : sizeof zeroes);
    }
}

static dpu_error_t carry_out(struct dpu_set_t set, struct plan *plan)
{
    EACH_DPU(dpu, set)
        TRY(list_blocks(plan, dpu));
    for (size_t i = 0; i < plan->count; i++)
        move(&plan->transfer, &plan->pieces[i]);
    return DPU_OK;
}

static dpu_error_t admit(struct dpu_set_t set, struct transfer *transfer, const get_block_t *blocks)
{
    const char *call = transfer->call;
    TRY(lw_set_check(set, call));
    if (set.kind != DPU_SET_RANKS)
        return REFUSE(DPU_ERR_INTERNAL, "%s: the set is one DPU; give whole ranks", call);
    if (set.list.ranks[0]->most_blocks == 0)
        return REFUSE(DPU_ERR_SG_NOT_ACTIVATED,
                      "%s: put sgXferEnable=true in the profile of dpu_alloc", call);
    if (!blocks || !blocks->f)
        return REFUSE(DPU_ERR_INVALID_MEMORY_TRANSFER, "%s: no function gives the blocks", call);
    TRY(lw_transfer_admit(set, transfer));
    if (!lw_transfer_is_in_mram(transfer))
        return REFUSE(DPU_ERR_SG_NOT_MRAM_SYMBOL, "%s: the symbol is in WRAM, and must be in MRAM",
                      call);
    return DPU_OK;
}

/* The vendor's library copies the arguments, so too small a size must show here too. */
static dpu_error_t scatter(struct dpu_set_t set, struct transfer transfer,
                           const get_block_t *blocks, dpu_sg_xfer_flags_t flags)
{
    transfer.flags = flags & DPU_SG_XFER_ASYNC ? DPU_XFER_ASYNC : DPU_XFER_DEFAULT;
    TRY(admit(set, &transfer, blocks));
    struct plan plan = {transfer, *blocks, !(flags & DPU_SG_XFER_DISABLE_LENGTH_CHECK), NULL, 0, 0};
    if (!(plan.blocks.args = malloc(blocks->args_size + 1)))
        return REFUSE(DPU_ERR_SYSTEM, "%s: out of memory", transfer.call);
    if (blocks->args_size > 0)
        memcpy(plan.blocks.args, blocks->args, blocks->args_size);
    const dpu_error_t status = carry_out(set, &plan);
    free(plan.blocks.args);
    free(plan.pieces);
    return status;
}

dpu_error_t dpu_push_sg_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                             uint32_t offset, size_t length, get_block_t *blocks,
                             dpu_sg_xfer_flags_t flags)
{
    return scatter(set, TRANSFER(NAMED, .direction = direction), blocks, flags);
}

dpu_error_t dpu_push_sg_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                    struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                    get_block_t *blocks, dpu_sg_xfer_flags_t flags)
{
    return scatter(set, TRANSFER(.symbol = symbol, .direction = direction), blocks, flags);
}
