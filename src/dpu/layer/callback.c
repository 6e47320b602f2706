#include "callback.h"

#include "entry.h"
#include "kernel.h"

#include <lapwing/collector.h>

typedef dpu_error_t function_t(struct dpu_set_t, uint32_t, void *);

/* The last call frees it. If the library drops one after an error, it is lost. */
struct callback {
    function_t *function;
    void *args;
    int64_t calls_left;
};

static _Thread_local bool holds_rank;

bool lw_callback_holds_rank(void)
{
    return holds_rank;
}

static dpu_error_t call(struct dpu_set_t set, uint32_t index, void *context)
{
    struct callback *callback = context;
    function_t *function = callback->function;
    void *args = callback->args;
    if (__atomic_sub_fetch(&callback->calls_left, 1, __ATOMIC_ACQ_REL) == 0)
        free(callback);
    const bool held_rank = holds_rank;
    holds_rank = true;
    const dpu_error_t status = function(set, index, args);
    holds_rank = held_rank;
    return status;
}

static dpu_error_t pass_on(struct dpu_set_t set, function_t *function, void *args,
                           dpu_callback_flags_t flags)
{
    const int64_t ranks =
        function && !(flags & DPU_CALLBACK_NONBLOCKING) ? lw_size_of(set).ranks : 0;
    struct callback *callback = ranks > 0 ? malloc(sizeof *callback) : NULL;
    if (callback) {
        *callback = (struct callback){function, args, flags & DPU_CALLBACK_SINGLE_CALL ? 1 : ranks};
        return CALL(dpu_callback, set, call, callback, flags);
    }
    if (ranks > 0)
        lw_device_warn_("out-of-memory", "memory ran out, so some transfers lack bytes");
    return CALL(dpu_callback, set, function, args, flags);
}

dpu_error_t dpu_callback(struct dpu_set_t set, function_t *function, void *args,
                         dpu_callback_flags_t flags)
{
    ENTER(dpu_callback, set, function, args, flags);
    lw_kernel_note_job(set);
    if (flags & DPU_CALLBACK_ASYNC)
        return lw_entry_leave(__func__, pass_on(set, function, args, flags));
    const struct wait wait = lw_kernel_before_wait(set, false);
    LW_BEGIN("sync");
    const dpu_error_t status = pass_on(set, function, args, flags);
    LW_END("sync");
    lw_kernel_after_wait(&wait, status == DPU_OK && !(flags & DPU_CALLBACK_PARALLEL));
    return lw_entry_leave(__func__, status);
}
