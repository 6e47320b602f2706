/* Launching DPUs, and reading what they printed. */
#include "callback.h"
#include "message.h"
#include "worker.h"

#include <dpu_emulation.h>
#include <dpu_log.h>
#include <dpu_management.h>
#include <dpu_runner.h>
#include <errno.h>

static dpu_error_t await(struct dpu_set_t set)
{
    lw_workers_wait(set);
    return lw_workers_report(set) ? DPU_ERR_DPU_FAULT : DPU_OK;
}

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    TRY(lw_set_check(set, __func__));
    if (policy != DPU_SYNCHRONOUS && policy != DPU_ASYNCHRONOUS)
        return REFUSE(DPU_ERR_INVALID_LAUNCH_POLICY,
                      "dpu_launch: the policy must be DPU_SYNCHRONOUS or DPU_ASYNCHRONOUS");
    TRY(lw_callbacks_finish(set));
    EACH_DPU(dpu, set)
        if (!dpu->program)
            return REFUSE(DPU_ERR_NO_PROGRAM_LOADED,
                          "dpu_launch: DPU %u has no program; call dpu_load first", dpu->number);
    /* A launch queues behind the one before, and must not hide a fault that nobody has seen. */
    if (lw_workers_await_fault(set))
        return DPU_ERR_DPU_FAULT;
    TRY(lw_workers_start(set));
    return policy == DPU_SYNCHRONOUS ? await(set) : DPU_OK;
}

dpu_error_t dpu_sync(struct dpu_set_t set)
{
    TRY(lw_set_check(set, __func__));
    const dpu_error_t of_callbacks = lw_callbacks_finish(set);
    const dpu_error_t of_dpus = await(set);
    return of_callbacks != DPU_OK ? of_callbacks : of_dpus;
}

void lw_dpu_await_(struct dpu_set_t set)
{
    if (!lw_set_is_live(set))
        return;
    lw_callbacks_wait(set);
    lw_workers_wait(set);
}

dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault)
{
    TRY(lw_set_check(set, __func__));
    *done = lw_callbacks_are_done(set) && lw_workers_are_done(set);
    *fault = lw_workers_report(set);
    return DPU_OK;
}

/* It leaves a fault for the program's next call to tell of. */
dpu_error_t dpu_status_rank(struct dpu_rank_t *rank, bool *done, bool *fault)
{
    const struct dpu_set_t set = dpu_set_from_rank(&rank);
    TRY(lw_set_check(set, __func__));
    *done = lw_workers_are_done(set);
    *fault = lw_workers_have_fault(set);
    return DPU_OK;
}

static dpu_error_t write_log(const struct dpu_t *dpu, FILE *stream)
{
    if (!dpu->program)
        return REFUSE(DPU_ERR_NO_PROGRAM_LOADED, "dpu_log_read: DPU %u has no program",
                      dpu->number);
    const size_t size_bytes = dpu->core.launch.log_bytes;
    if (fwrite(dpu->core.log, 1, size_bytes, stream) < size_bytes)
        return REFUSE(DPU_ERR_SYSTEM, "dpu_log_read: cannot write: %s", strerror(errno));
    if (dpu->core.launch.log_is_cut)
        return REFUSE(DPU_ERR_LOG_BUFFER_TOO_SMALL,
                      "dpu_log_read: DPU %u printed more than 1 MiB, and the rest is lost",
                      dpu->number);
    return DPU_OK;
}

dpu_error_t dpu_log_read(struct dpu_set_t set, FILE *stream)
{
    TRY(lw_set_check(set, __func__));
    lw_dpu_await_(set);
    EACH_DPU(dpu, set)
        TRY(write_log(dpu, stream));
    return DPU_OK;
}

dpu_error_t dpulog_read_for_dpu(struct dpu_t *dpu, FILE *stream)
{
    return dpu_log_read(dpu_set_from_dpu(dpu), stream);
}
