#include "callback.h"

#include "entry.h"
#include "kernel.h"
#include "span.h"

typedef dpu_error_t function_t(struct dpu_set_t, uint32_t, void *);

/* The last call frees it. If the library drops one after an error, it is lost. */
struct callback {
    function_t *function;
    void *args;
    bool is_blocking;
    struct lw_pending *origin;
    int64_t calls_left;
};

static _Thread_local const struct callback *current;

const struct lw_pending *lw_callback_origin(void)
{
    return current ? current->origin : NULL;
}

bool lw_callback_holds_rank(void)
{
    return current && current->is_blocking;
}

static dpu_error_t call(struct dpu_set_t set, uint32_t index, void *context)
{
    struct callback *callback = context;
    const struct callback *outer = current;
    current = callback;
    const dpu_error_t status = callback->function(set, index, callback->args);
    current = outer;
    if (__atomic_sub_fetch(&callback->calls_left, 1, __ATOMIC_ACQ_REL) == 0) {
        lw_pending_drop_(callback->origin);
        free(callback);
    }
    return status;
}

/* NULL for what the library is going to refuse. */
static struct callback *wrap(struct dpu_set_t set, function_t *function, void *args,
                             dpu_callback_flags_t flags)
{
    const int64_t ranks = function ? lw_size_of(set).ranks : 0;
    struct callback *callback = ranks > 0 ? malloc(sizeof *callback) : NULL;
    if (callback)
        *callback = (struct callback){function, args, !(flags & DPU_CALLBACK_NONBLOCKING),
                                      lw_span_pending(PHASE_SYNC),
                                      flags & DPU_CALLBACK_SINGLE_CALL ? 1 : ranks};
    else if (ranks > 0)
        lw_device_warn_("out-of-memory", "memory ran out, so some measurements are left out");
    return callback;
}

dpu_error_t dpu_callback(struct dpu_set_t set, function_t *function, void *args,
                         dpu_callback_flags_t flags)
{
    ENTER(dpu_callback, set, function, args, flags);
    __typeof__(&dpu_callback) const give = REAL(dpu_callback);
    if (!give)
        return lw_entry_leave(__func__, DPU_ERR_INTERNAL);
    struct callback *callback = wrap(set, function, args, flags);
    function = callback ? call : function;
    args = callback ? callback : args;
    const bool had_backlog = lw_kernel_note_job(set);
    if (flags & DPU_CALLBACK_ASYNC)
        return lw_entry_leave(__func__, give(set, function, args, flags));
    /* The vendor's single call waits for the first rank alone, and its parallel one for no launch.
     */
    const bool leaves_backlog =
        had_backlog && (flags & (DPU_CALLBACK_SINGLE_CALL | DPU_CALLBACK_PARALLEL));
    const struct wait wait = lw_kernel_before_wait(set, false);
    lw_span_begin(PHASE_SYNC);
    const dpu_error_t status = give(set, function, args, flags);
    lw_span_end(PHASE_SYNC, 0);
    lw_kernel_after_wait(&wait, status == DPU_OK && !leaves_backlog);
    return lw_entry_leave(__func__, status);
}
