#include "transfer.h"

#include "callback.h"
#include "message.h"
#include "worker.h"

#include <dpu_management.h>
#include <dpu_memory.h>
#include <sys/mman.h>

enum {
    WRAM_WORD_BYTES = 4,
    HUGE_PAGE_BYTES = 2 << 20
};

static void *buffer_for(const struct transfer *transfer, const struct dpu_t *dpu)
{
    return transfer->is_pushed ? dpu->prepared[lw_callback_is_blocking()]
                               : (void *)transfer->buffer;
}

bool lw_transfer_is_in_mram(const struct transfer *transfer)
{
    return transfer->symbol.address >= MRAM_ADDRESS;
}

static dpu_error_t check_programs(struct dpu_set_t set, struct transfer *transfer)
{
    const struct dpu_program_t *program = NULL;
    EACH_DPU(dpu, set) {
        if (!dpu->program)
            return REFUSE(DPU_ERR_NO_PROGRAM_LOADED,
                          "%s: DPU %u has no program; call dpu_load first", transfer->call,
                          dpu->number);
        if (dpu->program == program)
            continue;
        struct dpu_symbol_t symbol = transfer->symbol;
        if (transfer->is_named)
            TRY(lw_program_find(dpu->program, transfer->call, transfer->name, &symbol));
        if (program && memcmp(&symbol, &transfer->symbol, sizeof symbol) != 0)
            return REFUSE(DPU_ERR_DIFFERENT_DPU_PROGRAMS,
                          "%s: \"%.200s\" differs between %s and %s; transfer to each on its own",
                          transfer->call, transfer->name, program->name, dpu->program->name);
        transfer->symbol = symbol;
        program = dpu->program;
    }
    return DPU_OK;
}

static dpu_error_t check_range(struct dpu_set_t set, const struct transfer *transfer)
{
    const struct dpu_symbol_t symbol = transfer->symbol;
    const char *name = !transfer->is_named                                       ? "the symbol"
                       : strcmp(transfer->name, DPU_MRAM_HEAP_POINTER_NAME) == 0 ? "the MRAM heap"
                                                                                 : transfer->name;
    if (transfer->offset > symbol.size || transfer->length > symbol.size - transfer->offset)
        return REFUSE(DPU_ERR_INVALID_SYMBOL_ACCESS,
                      "%s: %zu bytes at offset %u pass the end of %.200s, which has %u",
                      transfer->call, transfer->length, transfer->offset, name, symbol.size);
    const bool is_mram = lw_transfer_is_in_mram(transfer);
    const dpu_error_t status = is_mram ? DPU_ERR_INVALID_MRAM_ACCESS : DPU_ERR_INVALID_WRAM_ACCESS;
    const uint32_t unit_bytes = is_mram ? DMA_UNIT_BYTES : WRAM_WORD_BYTES;
    if (transfer->offset % unit_bytes != 0 || transfer->length % unit_bytes != 0)
        return REFUSE(status, "%s: %zu bytes at offset %u of %.200s; both must be multiples of %u",
                      transfer->call, transfer->length, transfer->offset, name, unit_bytes);
    const uint64_t end = (uint64_t)symbol.address + transfer->offset + transfer->length;
    EACH_DPU(dpu, set)
        if (end > (is_mram ? MRAM_ADDRESS + MRAM_BYTES : dpu->core.variables.size_bytes))
            return REFUSE(status, "%s: the symbol is none of %s", transfer->call,
                          dpu->program->name);
    return DPU_OK;
}

/* WRAM can be reached while a DPU runs. Anything else comes after the launch. */
static dpu_error_t take_turn(struct dpu_set_t set, const struct transfer *transfer)
{
    /* The vendor's other transfers ignore the flag. */
    const bool is_parallel =
        (transfer->flags & DPU_XFER_PARALLEL) && transfer->is_pushed && set.kind == DPU_SET_RANKS;
    const bool is_queued = (transfer->flags & DPU_XFER_ASYNC) && !is_parallel;
    if (is_parallel && lw_transfer_is_in_mram(transfer))
        return REFUSE(DPU_ERR_INVALID_PARALLEL_MEMORY_TRANSFER,
                      "%s: DPU_XFER_PARALLEL reaches only WRAM, and the symbol is in MRAM",
                      transfer->call);
    if (!is_queued && !lw_transfer_is_in_mram(transfer))
        return DPU_OK;
    if (!is_queued && lw_dpu_settings()->is_strict && !lw_workers_are_done(set))
        return REFUSE(DPU_ERR_MRAM_BUSY,
                      "%s: a running DPU owns its MRAM; call dpu_sync first, or use DPU_XFER_ASYNC "
                      "(strict mode refuses this)",
                      transfer->call);
    lw_workers_wait(set);
    return DPU_OK;
}

static void copy(dpu_xfer_t direction, uint8_t *mram, uint8_t *buffer, size_t size_bytes)
{
    if (direction == DPU_XFER_TO_DPU)
        memcpy(mram, buffer, size_bytes);
    else
        memcpy(buffer, mram, size_bytes);
}

/* Those that a write fills cost no more memory, and spare the kernel most misses in the TLB. */
static void use_huge_pages(struct dpu_t *dpu, uint8_t *start, size_t size_bytes)
{
    const size_t lead_bytes = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (size_bytes < lead_bytes + HUGE_PAGE_BYTES)
        return;
    madvise(start + lead_bytes, (size_bytes - lead_bytes) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
            MADV_HUGEPAGE);
    dpu->has_huge_pages = true;
}

void lw_transfer_copy_mram(struct dpu_t *dpu, dpu_xfer_t direction, uint32_t address,
                           uint8_t *buffer, size_t size_bytes)
{
    const uint32_t heap_start = dpu->core.mram_variables.size_bytes;
    size_t before_heap = address < heap_start ? heap_start - address : 0;
    before_heap = before_heap < size_bytes ? before_heap : size_bytes;
    if (before_heap > 0)
        copy(direction, dpu->mram_variables + address, buffer, before_heap);
    uint8_t *in_heap = dpu->memory->mram + address + before_heap;
    if (direction == DPU_XFER_TO_DPU)
        use_huge_pages(dpu, in_heap, size_bytes - before_heap);
    copy(direction, in_heap, buffer + before_heap, size_bytes - before_heap);
}

dpu_error_t lw_transfer_admit(struct dpu_set_t set, struct transfer *transfer)
{
    if (transfer->direction != DPU_XFER_TO_DPU && transfer->direction != DPU_XFER_FROM_DPU)
        return REFUSE(DPU_ERR_INVALID_MEMORY_TRANSFER,
                      "%s: the direction must be DPU_XFER_TO_DPU or DPU_XFER_FROM_DPU",
                      transfer->call);
    TRY(lw_callbacks_finish(set));
    TRY(check_programs(set, transfer));
    TRY(check_range(set, transfer));
    return take_turn(set, transfer);
}

static dpu_error_t attempt(struct dpu_set_t set, struct transfer *transfer)
{
    if (!transfer->is_pushed && !transfer->buffer && transfer->length > 0)
        return REFUSE(DPU_ERR_INVALID_MEMORY_TRANSFER, "%s: the buffer is NULL", transfer->call);
    TRY(lw_transfer_admit(set, transfer));
    const uint32_t address = transfer->symbol.address + transfer->offset;
    EACH_DPU(dpu, set) {
        void *buffer = buffer_for(transfer, dpu);
        if (buffer && lw_transfer_is_in_mram(transfer))
            lw_transfer_copy_mram(dpu, transfer->direction, address - MRAM_ADDRESS, buffer,
                                  transfer->length);
        else if (buffer)
            lw_workers_copy_wram(dpu, transfer->direction, address, buffer, transfer->length);
    }
    return DPU_OK;
}

static dpu_error_t perform(struct dpu_set_t set, struct transfer transfer)
{
    TRY(lw_set_check(set, transfer.call));
    if (!transfer.is_pushed && transfer.direction == DPU_XFER_FROM_DPU && lw_set_size(set) > 1)
        return REFUSE(DPU_ERR_INVALID_DPU_SET,
                      "%s: the set has %u DPUs; read one at a time, or use dpu_push_xfer",
                      transfer.call, lw_set_size(set));
    const dpu_error_t status = attempt(set, &transfer);
    if (transfer.is_pushed && !(transfer.flags & DPU_XFER_NO_RESET))
        EACH_DPU(dpu, set)
            dpu->prepared[lw_callback_is_blocking()] = NULL;
    return status;
}

dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer)
{
    TRY(lw_set_check(set, __func__));
    EACH_DPU(dpu, set)
        dpu->prepared[lw_callback_is_blocking()] = buffer;
    return DPU_OK;
}

#define PERFORM(...) perform(set, TRANSFER(__VA_ARGS__))

dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                          uint32_t offset, size_t length, dpu_xfer_flags_t flags)
{
    return PERFORM(NAMED, .direction = direction, .flags = flags, .is_pushed = true);
}

dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                 struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                 dpu_xfer_flags_t flags)
{
    return PERFORM(.symbol = symbol, .direction = direction, .flags = flags, .is_pushed = true);
}

dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset,
                             const void *source, size_t length, dpu_xfer_flags_t flags)
{
    return PERFORM(NAMED, .direction = DPU_XFER_TO_DPU, .flags = flags, .buffer = source);
}

dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol,
                                    uint32_t offset, const void *source, size_t length,
                                    dpu_xfer_flags_t flags)
{
    return PERFORM(.symbol = symbol, .direction = DPU_XFER_TO_DPU, .flags = flags,
                   .buffer = source);
}

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *source,
                        size_t length)
{
    return PERFORM(NAMED, .direction = DPU_XFER_TO_DPU, .buffer = source);
}

dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void *source, size_t length)
{
    return PERFORM(.symbol = symbol, .direction = DPU_XFER_TO_DPU, .buffer = source);
}

dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *target,
                          size_t length)
{
    return PERFORM(NAMED, .direction = DPU_XFER_FROM_DPU, .buffer = target);
}

dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                 void *target, size_t length)
{
    return PERFORM(.symbol = symbol, .direction = DPU_XFER_FROM_DPU, .buffer = target);
}

static dpu_error_t copy_words(struct dpu_t *dpu, const char *call, dpu_xfer_t direction,
                              uint64_t offset_words, const dpuword_t *words, uint64_t size_words)
{
    TRY(lw_set_check(dpu_set_from_dpu(dpu), call));
    if (!words && size_words > 0)
        return REFUSE(DPU_ERR_INVALID_MEMORY_TRANSFER, "%s: the buffer is NULL", call);
    if (!dpu->program)
        return REFUSE(DPU_ERR_NO_PROGRAM_LOADED, "%s: DPU %u has no program; call dpu_load first",
                      call, dpu->number);
    const uint32_t room_words = dpu->core.variables.size_bytes / WRAM_WORD_BYTES;
    if (offset_words + size_words > room_words)
        return REFUSE(DPU_ERR_INVALID_WRAM_ACCESS,
                      "%s: %u words at word %u pass the end of the variables, which have %u", call,
                      (uint32_t)size_words, (uint32_t)offset_words, room_words);
    if (size_words > 0)
        lw_workers_copy_wram(dpu, direction, (uint32_t)offset_words * WRAM_WORD_BYTES,
                             (void *)words, size_words * WRAM_WORD_BYTES);
    return DPU_OK;
}

dpu_error_t dpu_copy_from_wram_for_dpu(struct dpu_t *dpu, dpuword_t *target,
                                       wram_addr_t offset_words, wram_size_t size_words)
{
    return copy_words(dpu, __func__, DPU_XFER_FROM_DPU, offset_words, target, size_words);
}

dpu_error_t dpu_copy_to_wram_for_dpu(struct dpu_t *dpu, wram_addr_t offset_words,
                                     const dpuword_t *source, wram_size_t size_words)
{
    return copy_words(dpu, __func__, DPU_XFER_TO_DPU, offset_words, source, size_words);
}
