/* The layer that `lapwing run --dpu` preloads: the SDK's calls but transfers and callbacks. */
#include "entry.h"
#include "kernel.h"
#include "library.h"
#include "prepared.h"
#include "span.h"

#include <lapwing/layer.h>
#include <pthread.h>

/* The parameters count all that the program holds. They outlast its last set. */
static void hold(int64_t dpus, int64_t ranks)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct size held;
    pthread_mutex_lock(&lock);
    held.dpus += dpus;
    held.ranks += ranks;
    if (held.dpus > 0) {
        lw_layer_param_int("n_dpus", held.dpus);
        lw_layer_param_int("n_ranks", held.ranks);
    }
    pthread_mutex_unlock(&lock);
}

static pthread_once_t first_allocation = PTHREAD_ONCE_INIT;

/* By this `lapwing run` also knows that the layer has been reached. */
static void name_library(void)
{
    lw_layer_fact("dpu_library", lw_library_is_emulated() ? "emulated" : "vendor");
}

/* The SDK falls back on its simulator where it finds no DPU. */
static void note_allocation(struct dpu_set_t set)
{
    const struct size size = lw_size_of(set);
    hold(size.dpus, size.ranks);
    if (lw_library_simulates(set))
        lw_set_emulated();
}

#define ALLOCATION(function)                                                                       \
    dpu_error_t function(uint32_t count, const char *profile, struct dpu_set_t *set)               \
    {                                                                                              \
        ENTER(function, count, profile, set);                                                      \
        pthread_once(&first_allocation, name_library);                                             \
        LW_BEGIN("alloc");                                                                         \
        const dpu_error_t status = CALL(function, count, profile, set);                            \
        if (status == DPU_OK)                                                                      \
            note_allocation(*set);                                                                 \
        LW_END("alloc");                                                                           \
        return lw_entry_leave(__func__, status);                                                   \
    }

ALLOCATION(dpu_alloc)
ALLOCATION(dpu_alloc_ranks)

dpu_error_t dpu_free(struct dpu_set_t set)
{
    ENTER(dpu_free, set);
    lw_kernel_abandon(set);
    const struct size size = lw_size_of(set);
    if (size.dpus > 0)
        lw_prepared_forget(set);
    LW_BEGIN("free");
    const dpu_error_t status = CALL(dpu_free, set);
    LW_END("free");
    lw_kernel_watch();
    if (status == DPU_OK)
        hold(-size.dpus, -size.ranks);
    return lw_entry_leave(__func__, status);
}

/* The vendor's library loads a single DPU without waiting for its rank's queue. */
#define LOAD(function, ...)                                                                        \
    ENTER(function, __VA_ARGS__);                                                                  \
    const struct wait wait = lw_kernel_before_wait(set, false);                                    \
    lw_span_begin(PHASE_LOAD);                                                                     \
    const dpu_error_t status = CALL(function, __VA_ARGS__);                                        \
    lw_span_end(PHASE_LOAD, 0);                                                                    \
    lw_kernel_after_wait(&wait, status == DPU_OK && set.kind == DPU_SET_RANKS);                    \
    return lw_entry_leave(__func__, status)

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
    return lw_entry_leave(__func__, lw_kernel_launch(set, policy));
}

/* It waits only where there are queues. */
dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault)
{
    ENTER(dpu_status, set, done, fault);
    const bool waits = lw_library_has_queues();
    const struct wait wait = lw_kernel_before_wait(set, true);
    if (waits)
        lw_span_begin(PHASE_SYNC);
    const dpu_error_t status = CALL(dpu_status, set, done, fault);
    if (waits)
        lw_span_end(PHASE_SYNC, 0);
    lw_kernel_after_wait(&wait, status == DPU_OK && *done);
    return lw_entry_leave(__func__, status);
}

dpu_error_t dpu_sync(struct dpu_set_t set)
{
    ENTER(dpu_sync, set);
    const struct wait wait = lw_kernel_before_wait(set, true);
    lw_span_begin(PHASE_SYNC);
    const dpu_error_t status = CALL(dpu_sync, set);
    lw_span_end(PHASE_SYNC, 0);
    lw_kernel_after_wait(&wait, true);
    return lw_entry_leave(__func__, status);
}
