/* The public functions, each a call to the copy that measures. The quickest are in quick.c. */
#include "runtime/api.h"

#include "runtime/adoption.h"
#include "runtime/amount.h"
#include "runtime/awaited.h"
#include "runtime/intake.h"
#include "runtime/loop.h"
#include "runtime/marker.h"
#include "runtime/parameter.h"
#include "runtime/phase.h"
#include "runtime/process.h"
#include "runtime/quick.h"
#include "runtime/repetition.h"
#include "runtime/spans.h"
#include "runtime/submission.h"

#include <lapwing/collector.h>

const struct lw_api lw_own_api = {
    .size_bytes = sizeof lw_own_api,
    .begin = lw_quick_begin,
    .next = lw_quick_next,
    .end = lw_quick_end,
    .scope_begin = lw_quick_scope_begin,
    .scope_end = lw_quick_scope_end,
    .parent = lw_phase_parent,
    .adopt = lw_phase_adopt,
    .repetition_begin = lw_repetition_begin_by_hand,
    .repetition_end = lw_repetition_end_by_hand,
    .loop_begin = lw_loop_begin,
    .loop_next = lw_loop_next,
    .loop_end = lw_loop_end,
    .parameter = lw_parameter_set,
    .work = lw_amount_add_work,
    .value = lw_amount_set_value,
    .check_failed = lw_repetition_fail,
    .flush = lw_process_flush,
    .set_clock = lw_process_set_clock,
    .phase = lw_submit_phase,
    .metric = lw_submit_metric,
    .location = lw_submit_location,
    .reason = lw_submit_reason,
    .context = lw_submit_context,
    .submit = lw_submit_tally,
    .warn = lw_submit_warning,
    .emulated = lw_process_mark_emulated,
    .own_location = lw_submit_own_location,
    .ticks = lw_submit_ticks,
    .layer = &lw_own_layer_api,
    .run = lw_submit_run,
    .span = lw_submit_span,
    .markers = &lw_own_marker_api,
    .await = lw_awaited_count,
};

lw_parent_t lw_parent(void)
{
    return lw_api()->parent();
}

void lw_adopt(lw_parent_t parent)
{
    lw_api()->adopt(parent);
}

void lw_rep_begin(const char *benchmark, bool is_warmup)
{
    lw_api()->repetition_begin(benchmark, is_warmup);
}

void lw_rep_end(void)
{
    lw_api()->repetition_end(true);
}

void lw_rep_abandon(void)
{
    lw_api()->repetition_end(false);
}

struct lw_loop_ lw_loop_begin_(const char *benchmark, int64_t warmup, int64_t passes)
{
    struct lw_loop_ loop = {{0}};
    lw_api()->loop_begin(&loop, benchmark, warmup, passes);
    return loop;
}

bool lw_loop_next_(struct lw_loop_ *loop)
{
    return lw_api()->loop_next(loop);
}

void lw_loop_end_(struct lw_loop_ *loop)
{
    lw_api()->loop_end(loop);
}

void lw_param_int(const char *name, int64_t value)
{
    lw_api()->parameter(name, &(struct lw_value){.type = LW_VALUE_INTEGER, .integer = value});
}

void lw_param_real(const char *name, double value)
{
    lw_api()->parameter(name, &(struct lw_value){.type = LW_VALUE_REAL, .real = value});
}

void lw_param_text(const char *name, const char *value)
{
    lw_api()->parameter(name, &(struct lw_value){.type = LW_VALUE_TEXT,
                                                 .text = {value, value ? strlen(value) : 0}});
}

void lw_param_unset(const char *name)
{
    lw_api()->parameter(name, &(struct lw_value){.type = LW_VALUE_UNSET});
}

void lw_bytes(uint64_t count)
{
    lw_api()->work(LW_METRIC_BYTES, count);
}

void lw_items(uint64_t count)
{
    lw_api()->work(LW_METRIC_ITEMS, count);
}

void lw_value(const char *name, double value)
{
    lw_api()->value(name, value);
}

void lw_check(bool passed)
{
    if (!passed)
        lw_api()->check_failed();
}

void lw_keep_(const void *address)
{
    LW_KEEP(address);
}

void lw_flush(void)
{
    lw_api()->flush();
}

void lw_set_emulated(void)
{
    lw_api()->emulated();
}

bool lw_set_clock(uint64_t (*read)(void *context), void *context, uint64_t ticks_per_second)
{
    return lw_api()->set_clock(read, context, ticks_per_second);
}

const char *lw_version(void)
{
    return LAPWING_VERSION;
}
