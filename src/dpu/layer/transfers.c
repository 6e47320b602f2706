/* The phases `write` and `read`, and their bytes. */
#include "entry.h"
#include "kernel.h"
#include "prepared.h"
#include "reach.h"
#include "span.h"

#include <lapwing/collector.h>
#include <lapwing/layer.h>

dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer)
{
    ENTER(dpu_prepare_xfer, set, buffer);
    const dpu_error_t status = CALL(dpu_prepare_xfer, set, buffer);
    if (status == DPU_OK)
        (buffer ? lw_prepared_add : lw_prepared_remove)(lw_prepared_of_caller(), set);
    return lw_entry_leave(__func__, status);
}

struct transfer {
    struct dpu_set_t set;
    dpu_xfer_t direction;
    const char *name; /* of the symbol, if it has one */
    size_t length;
    dpu_xfer_flags_t flags;
    bool is_pushed;
    get_block_t **uneven; /* the call's argument, if only its blocks tell which DPUs take part */
    struct reach reach;
    struct wait wait;
};

static enum phase phase_of(const struct transfer *transfer)
{
    return transfer->direction == DPU_XFER_TO_DPU ? PHASE_WRITE : PHASE_READ;
}

/* What lapwing/upmem.h moves is not the program's work. */
static bool is_measured(const struct transfer *transfer)
{
    return !transfer->name || strncmp(transfer->name, "lw_upmem_", strlen("lw_upmem_")) != 0;
}

/* The vendor's library only queues such a transfer. The back end waits, and then performs it. */
static bool is_queued(const struct transfer *transfer)
{
    return (transfer->flags & DPU_XFER_ASYNC) && !lw_library_is_emulated();
}

static void note_place_in_queue(struct transfer *transfer)
{
    if (is_queued(transfer)) {
        lw_kernel_note_job(transfer->set);
        return;
    }
    if ((transfer->flags & DPU_XFER_ASYNC) && !(transfer->flags & DPU_XFER_PARALLEL))
        lw_library_await_emulated(transfer->set);
    transfer->wait = lw_kernel_before_wait(transfer->set, false);
}

/* Gives the number of DPUs that the transfer is for. */
static uint64_t begin_transfer(struct transfer *transfer)
{
    note_place_in_queue(transfer);
    if (!is_measured(transfer))
        return 0;
    if (transfer->uneven)
        *transfer->uneven =
            lw_reach_watch(&transfer->reach, *transfer->uneven, is_queued(transfer));
    uint64_t dpus = (uint64_t)lw_size_of(transfer->set).dpus;
    if (transfer->is_pushed && dpus > 0) {
        dpus = lw_prepared_sum(lw_prepared_of_caller(), transfer->set, NULL, NULL);
        if (!(transfer->flags & DPU_XFER_NO_RESET))
            lw_prepared_remove(lw_prepared_of_caller(), transfer->set);
    }
    if (!is_queued(transfer))
        lw_span_begin(phase_of(transfer));
    return dpus;
}

static void end_transfer(struct transfer *transfer, uint64_t dpus, dpu_error_t status)
{
    if (transfer->uneven)
        dpus = lw_reach_finish(&transfer->reach);
    const uint64_t bytes = status == DPU_OK ? dpus * transfer->length : 0;
    if (is_queued(transfer)) {
        lw_span_add_queued(phase_of(transfer), bytes);
        return;
    }
    if (is_measured(transfer))
        lw_span_end(phase_of(transfer), bytes);
    lw_kernel_after_wait(&transfer->wait,
                         status == DPU_OK && !(transfer->flags & DPU_XFER_PARALLEL));
}

#define FIELDS(...)                                                                                \
    {                                                                                              \
        set, __VA_ARGS__                                                                           \
    }
#define TRANSFER(fields, function, ...)                                                            \
    ENTER(function, __VA_ARGS__);                                                                  \
    struct transfer transfer = FIELDS fields;                                                      \
    const uint64_t dpus = begin_transfer(&transfer);                                               \
    const dpu_error_t status = CALL(function, __VA_ARGS__);                                        \
    end_transfer(&transfer, dpus, status);                                                         \
    return lw_entry_leave(__func__, status)

dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                          uint32_t offset, size_t length, dpu_xfer_flags_t flags)
{
    TRANSFER((direction, name, length, flags, .is_pushed = true), dpu_push_xfer, set, direction,
             name, offset, length, flags);
}

dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                 struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                 dpu_xfer_flags_t flags)
{
    TRANSFER((direction, NULL, length, flags, .is_pushed = true), dpu_push_xfer_symbol, set,
             direction, symbol, offset, length, flags);
}

dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset,
                             const void *source, size_t length, dpu_xfer_flags_t flags)
{
    TRANSFER((DPU_XFER_TO_DPU, name, length, flags, .is_pushed = false), dpu_broadcast_to, set,
             name, offset, source, length, flags);
}

dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol,
                                    uint32_t offset, const void *source, size_t length,
                                    dpu_xfer_flags_t flags)
{
    TRANSFER((DPU_XFER_TO_DPU, NULL, length, flags, .is_pushed = false), dpu_broadcast_to_symbol,
             set, symbol, offset, source, length, flags);
}

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *source,
                        size_t length)
{
    TRANSFER((DPU_XFER_TO_DPU, name, length, DPU_XFER_DEFAULT, .is_pushed = false), dpu_copy_to,
             set, name, offset, source, length);
}

dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void *source, size_t length)
{
    TRANSFER((DPU_XFER_TO_DPU, NULL, length, DPU_XFER_DEFAULT, .is_pushed = false),
             dpu_copy_to_symbol, set, symbol, offset, source, length);
}

dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *target,
                          size_t length)
{
    TRANSFER((DPU_XFER_FROM_DPU, name, length, DPU_XFER_DEFAULT, .is_pushed = false), dpu_copy_from,
             set, name, offset, target, length);
}

dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                 void *target, size_t length)
{
    TRANSFER((DPU_XFER_FROM_DPU, NULL, length, DPU_XFER_DEFAULT, .is_pushed = false),
             dpu_copy_from_symbol, set, symbol, offset, target, length);
}

static dpu_xfer_flags_t timing_of(dpu_sg_xfer_flags_t flags)
{
    return flags & DPU_SG_XFER_ASYNC ? DPU_XFER_ASYNC : DPU_XFER_DEFAULT;
}

static get_block_t **if_uneven(get_block_t **blocks, dpu_sg_xfer_flags_t flags)
{
    return *blocks && (*blocks)->f && (flags & DPU_SG_XFER_DISABLE_LENGTH_CHECK) ? blocks : NULL;
}

dpu_error_t dpu_push_sg_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                             uint32_t offset, size_t length, get_block_t *blocks,
                             dpu_sg_xfer_flags_t flags)
{
    TRANSFER((direction, name, length, timing_of(flags), .uneven = if_uneven(&blocks, flags)),
             dpu_push_sg_xfer, set, direction, name, offset, length, blocks, flags);
}

dpu_error_t dpu_push_sg_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                    struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                    get_block_t *blocks, dpu_sg_xfer_flags_t flags)
{
    TRANSFER((direction, NULL, length, timing_of(flags), .uneven = if_uneven(&blocks, flags)),
             dpu_push_sg_xfer_symbol, set, direction, symbol, offset, length, blocks, flags);
}
