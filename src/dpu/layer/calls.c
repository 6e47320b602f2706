/* The layer that `lapwing run --dpu` preloads: the SDK's calls, each inside its phase. */
#include "kernel.h"
#include "library.h"
#include "prepared.h"

#include <lapwing/collector.h>
#include <lapwing/layer.h>
#include <pthread.h>

/* The vendor's functions call each other, and those calls come here too. */
static _Thread_local bool is_inside;

static dpu_error_t leave(const char *call, dpu_error_t status)
{
    if (status != DPU_OK) {
        char message[160];
        snprintf(message, sizeof message,
                 "%s failed with status %u; the time of a failed call is in the figures, and its "
                 "bytes are not",
                 call, (unsigned)status);
        lw_device_warn_("dpu-error", message);
    }
    is_inside = false;
    return status;
}

/* Begins each function here, and passes the call on unmeasured if it is nested. */
#define ENTER(function, ...)                                                                       \
    if (is_inside)                                                                                 \
        return CALL(function, __VA_ARGS__);                                                        \
    is_inside = true

struct size {
    int64_t dpus, ranks;
};

/* All zeroes for a set that is not valid. */
static struct size size_of(struct dpu_set_t set)
{
    uint32_t dpus, ranks;
    if (CALL(dpu_get_nr_dpus, set, &dpus) != DPU_OK ||
        CALL(dpu_get_nr_ranks, set, &ranks) != DPU_OK)
        return (struct size){0, 0};
    return (struct size){dpus, ranks};
}

/* The parameters count all that the program holds. They outlast its last set. */
static void hold(int64_t dpus, int64_t ranks)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct size held;
    pthread_mutex_lock(&lock);
    held.dpus += dpus;
    held.ranks += ranks;
    if (held.dpus > 0) {
        lw_param_int("n_dpus", held.dpus);
        lw_param_int("n_ranks", held.ranks);
    }
    pthread_mutex_unlock(&lock);
}

static pthread_once_t first_allocation = PTHREAD_ONCE_INIT;

/* By this `lapwing run` also knows that the layer has been reached. */
static void name_library(void)
{
    lw_layer_fact("dpu_library", lw_library_is_emulated() ? "emulated" : "vendor");
}

#define ALLOCATION(function)                                                                       \
    dpu_error_t function(uint32_t count, const char *profile, struct dpu_set_t *set)               \
    {                                                                                              \
        ENTER(function, count, profile, set);                                                      \
        pthread_once(&first_allocation, name_library);                                             \
        LW_BEGIN("alloc");                                                                         \
        const dpu_error_t status = CALL(function, count, profile, set);                            \
        if (status == DPU_OK) {                                                                    \
            const struct size size = size_of(*set);                                                \
            hold(size.dpus, size.ranks);                                                           \
        }                                                                                          \
        LW_END("alloc");                                                                           \
        return leave(__func__, status);                                                            \
    }

ALLOCATION(dpu_alloc)
ALLOCATION(dpu_alloc_ranks)

dpu_error_t dpu_free(struct dpu_set_t set)
{
    ENTER(dpu_free, set);
    lw_kernel_abandon();
    const struct size size = size_of(set);
    if (size.dpus > 0)
        lw_prepared_remove(set);
    LW_BEGIN("free");
    const dpu_error_t status = CALL(dpu_free, set);
    LW_END("free");
    if (status == DPU_OK)
        hold(-size.dpus, -size.ranks);
    return leave(__func__, status);
}

#define LOAD(function, ...)                                                                        \
    ENTER(function, __VA_ARGS__);                                                                  \
    lw_kernel_watch();                                                                             \
    LW_BEGIN("load");                                                                              \
    const dpu_error_t status = CALL(function, __VA_ARGS__);                                        \
    LW_END("load");                                                                                \
    return leave(__func__, status)

dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program)
{
    LOAD(dpu_load, set, path, program);
}

dpu_error_t dpu_load_from_memory(struct dpu_set_t set, uint8_t *buffer, size_t size_bytes,
                                 struct dpu_program_t **program)
{
    LOAD(dpu_load_from_memory, set, buffer, size_bytes, program);
}

dpu_error_t dpu_load_from_incbin(struct dpu_set_t set, struct dpu_incbin_t *incbin,
                                 struct dpu_program_t **program)
{
    LOAD(dpu_load_from_incbin, set, incbin, program);
}

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    ENTER(dpu_launch, set, policy);
    return leave(__func__, lw_kernel_launch(set, policy));
}

dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault)
{
    ENTER(dpu_status, set, done, fault);
    const dpu_error_t status = CALL(dpu_status, set, done, fault);
    lw_kernel_watch();
    return leave(__func__, status);
}

dpu_error_t dpu_sync(struct dpu_set_t set)
{
    ENTER(dpu_sync, set);
    lw_kernel_watch();
    LW_BEGIN("sync");
    const dpu_error_t status = CALL(dpu_sync, set);
    LW_END("sync");
    lw_kernel_watch_after_wait();
    return leave(__func__, status);
}

dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer)
{
    ENTER(dpu_prepare_xfer, set, buffer);
    const dpu_error_t status = CALL(dpu_prepare_xfer, set, buffer);
    if (status == DPU_OK)
        (buffer ? lw_prepared_add : lw_prepared_remove)(set);
    return leave(__func__, status);
}

struct transfer {
    struct dpu_set_t set;
    dpu_xfer_t direction;
    const char *name; /* of the symbol, if it has one */
    size_t length;
    dpu_xfer_flags_t flags;
    bool is_pushed;
};

static const char *phase_of(const struct transfer *transfer)
{
    return transfer->direction == DPU_XFER_TO_DPU ? "write" : "read";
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

/* An empty transfer waits as dpu_sync does, but leaves a DPU's fault for the program to find. */
static void await_launch(struct dpu_set_t set)
{
    CALL(dpu_broadcast_to_symbol, set, (struct dpu_symbol_t){0}, 0, NULL, 0, DPU_XFER_ASYNC);
}

/* Gives the bytes that the transfer is to move. */
static uint64_t begin_transfer(const struct transfer *transfer)
{
    if (!is_measured(transfer))
        return 0;
    if (lw_kernel_watch() && (transfer->flags & DPU_XFER_ASYNC) && !is_queued(transfer))
        await_launch(transfer->set);
    uint64_t dpus = (uint64_t)size_of(transfer->set).dpus;
    if (transfer->is_pushed && dpus > 0) {
        dpus = lw_prepared_count(transfer->set);
        if (!(transfer->flags & DPU_XFER_NO_RESET))
            lw_prepared_remove(transfer->set);
    }
    if (!is_queued(transfer))
        lw_begin(phase_of(transfer));
    return dpus * transfer->length;
}

static void end_transfer(const struct transfer *transfer, uint64_t bytes)
{
    if (is_queued(transfer)) {
        struct lw_pending *phase = lw_pending_on_thread_(lw_parent(), phase_of(transfer));
        lw_pending_work(phase, bytes, 0);
        lw_pending_fail(phase, "a transfer was queued with DPU_XFER_ASYNC; its time is in sync");
    } else if (is_measured(transfer)) {
        lw_bytes(bytes);
        lw_end(phase_of(transfer));
    }
}

#define FIELDS(...)                                                                                \
    {                                                                                              \
        set, __VA_ARGS__                                                                           \
    }
#define TRANSFER(fields, function, ...)                                                            \
    ENTER(function, __VA_ARGS__);                                                                  \
    const struct transfer transfer = FIELDS fields;                                                \
    const uint64_t bytes = begin_transfer(&transfer);                                              \
    const dpu_error_t status = CALL(function, __VA_ARGS__);                                        \
    end_transfer(&transfer, status == DPU_OK ? bytes : 0);                                         \
    return leave(__func__, status)

dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                          uint32_t offset, size_t length, dpu_xfer_flags_t flags)
{
    TRANSFER((direction, name, length, flags, true), dpu_push_xfer, set, direction, name, offset,
             length, flags);
}

dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                 struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                 dpu_xfer_flags_t flags)
{
    TRANSFER((direction, NULL, length, flags, true), dpu_push_xfer_symbol, set, direction, symbol,
             offset, length, flags);
}

dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset,
                             const void *source, size_t length, dpu_xfer_flags_t flags)
{
    TRANSFER((DPU_XFER_TO_DPU, name, length, flags, false), dpu_broadcast_to, set, name, offset,
             source, length, flags);
}

dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol,
                                    uint32_t offset, const void *source, size_t length,
                                    dpu_xfer_flags_t flags)
{
    TRANSFER((DPU_XFER_TO_DPU, NULL, length, flags, false), dpu_broadcast_to_symbol, set, symbol,
             offset, source, length, flags);
}

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *source,
                        size_t length)
{
    TRANSFER((DPU_XFER_TO_DPU, name, length, DPU_XFER_DEFAULT, false), dpu_copy_to, set, name,
             offset, source, length);
}

dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void *source, size_t length)
{
    TRANSFER((DPU_XFER_TO_DPU, NULL, length, DPU_XFER_DEFAULT, false), dpu_copy_to_symbol, set,
             symbol, offset, source, length);
}

dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *target,
                          size_t length)
{
    TRANSFER((DPU_XFER_FROM_DPU, name, length, DPU_XFER_DEFAULT, false), dpu_copy_from, set, name,
             offset, target, length);
}

dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                 void *target, size_t length)
{
    TRANSFER((DPU_XFER_FROM_DPU, NULL, length, DPU_XFER_DEFAULT, false), dpu_copy_from_symbol, set,
             symbol, offset, target, length);
}
