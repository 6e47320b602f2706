#include "runtime/repetition.h"

#include "runtime/counting.h"
#include "runtime/digest.h"
#include "runtime/harvest.h"
#include "runtime/journal.h"
#include "runtime/log.h"
#include "runtime/marker.h"
#include "runtime/phase.h"
#include "runtime/spans.h"
#include "runtime/stream.h"
#include "runtime/warning.h"

static struct {
    const struct lw_name *benchmark;
    uint32_t flags;
    uint64_t start_ticks;
} open;
static uint64_t last_context = 1;
static bool is_inherited; /* one was open at the fork, so one end is no misuse */

static void begin_locked(const struct lw_name *benchmark, bool is_warmup)
{
    /* Then no thread needs the lock to turn a node to this repetition. */
    lw_harvest();
    open.benchmark = benchmark;
    open.flags = is_warmup ? LW_FLAG_WARMUP : 0;
    last_context += 2;
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_repetition_begin(entry, last_context, lw_name_span(benchmark), open.flags);
    lw_journal_add(entry);
    LW_STORE(lw_now.context, last_context);
}

struct lw_pass lw_repetition_begin(const struct lw_name *benchmark, bool is_warmup)
{
    struct lw_pass pass = {0};
    struct lw_thread *thread = lw_thread();
    if (!thread || !benchmark || !lw_lock())
        return pass;
    if (lw_context_is_repetition(lw_now.context)) {
        LW_WARN("nested-repetition",
                "a repetition of \"%.150s\" began while one of \"%.150s\" was open, and is "
                "measured as a phase, warm-up included",
                benchmark->text, open.benchmark->text);
    } else {
        begin_locked(benchmark, is_warmup);
        pass.context = lw_now.context;
    }
    lw_unlock();
    if (!pass.context) {
        pass.scope = lw_phase_scope_begin(&(uint32_t){benchmark->id}, benchmark->text);
        return pass;
    }
    lw_counting_repetition_begin(thread);
    LW_STORE(open.start_ticks, lw_clock_read(&lw_now.clock));
    return pass;
}

bool lw_repetition_is_warmup(void)
{
    return lw_context_is_repetition(lw_now.context) && (open.flags & LW_FLAG_WARMUP);
}

/* The end comes after the tallies, so a repetition whose end is in a file is whole there. */
static void end_locked(uint32_t flags)
{
    const uint64_t context = lw_now.context;
    LW_STORE(lw_now.context, lw_now.outside);
    lw_harvest();
    lw_stream_calibrate();
    flags |= open.flags;
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_numbers(entry, LW_ENTRY_REPETITION_END, (const uint64_t[]){context, flags}, 2);
    lw_journal_add(entry);
    lw_journal_save();
    if (flags == 0)
        lw_log_repetition(open.benchmark);
    lw_digest_end_repetition(context, open.benchmark, flags);
}

static void warn_unfinished(const char *why)
{
    LW_WARN("unfinished-repetition",
            "a repetition of \"%.200s\" %s; that pass is left out of the figures",
            open.benchmark->text, why);
}

static void end_own(struct lw_thread *thread, uint64_t context, bool is_finished)
{
    const uint64_t now_ticks = lw_clock_read(&lw_now.clock);
    struct lw_call call =
        lw_timed_call(context, thread->location, LW_LOAD(open.start_ticks), now_ticks);
    lw_phases_discard_begun_in(thread, context, "was still open when its repetition ended");
    const uint64_t whole_ticks = call.amount;
    lw_counting_repetition_end(thread, &call, now_ticks);
    lw_span_add_repetition(thread, &call, now_ticks, whole_ticks - call.amount);
    lw_counting_add_to_span(thread, thread->root);
    lw_markers_settle();
    if (!lw_lock())
        return;
    if (lw_now.context == context) {
        if (is_finished)
            lw_tally_add(&thread->queue, thread->root, &call);
        else
            warn_unfinished("was left early, as by break or an exception");
        end_locked(is_finished ? 0 : LW_FLAG_UNFINISHED);
    }
    lw_unlock();
}

void lw_repetition_end(struct lw_pass pass, bool is_finished)
{
    const bool is_open = pass.context && pass.context == LW_LOAD(lw_now.context);
    struct lw_thread *thread = is_open || pass.scope ? lw_thread() : NULL;
    if (!thread)
        return;
    if (is_open)
        end_own(thread, pass.context, is_finished);
    else if (is_finished)
        lw_phase_scope_end(&pass.scope);
    else
        lw_phases_discard_scope(thread, pass.scope, "was left early, as by break or an exception");
}

void lw_repetition_begin_by_hand(const char *benchmark, bool is_warmup)
{
    struct lw_thread *thread = lw_thread();
    if (!thread)
        return;
    const struct lw_pass pass =
        lw_repetition_begin(lw_name_add(benchmark, "a benchmark"), is_warmup);
    if (pass.scope && lw_lock()) {
        if (!lw_array_push(&thread->nested_passes, pass.scope))
            lw_warn_of_memory();
        lw_unlock();
    }
}

void lw_repetition_end_by_hand(bool is_finished)
{
    struct lw_thread *thread = lw_here.thread;
    const uint64_t context = LW_LOAD(lw_now.context);
    if (thread && thread->nested_passes.count > 0)
        lw_repetition_end(
            (struct lw_pass){.scope = thread->nested_passes.items[--thread->nested_passes.count]},
            is_finished);
    else if (lw_context_is_repetition(context))
        lw_repetition_end((struct lw_pass){.context = context}, is_finished);
    else if (!__atomic_exchange_n(&is_inherited, false, __ATOMIC_RELAXED))
        LW_WARN("stray-repetition-end", "lw_rep_end is ignored: no repetition is open");
}

/* A supervisor's report tells, but a summary may never come, and a log just lacks the line. */
static void say_failure(void)
{
    static bool is_said;
    if (is_said || lw_journal_is_supervised())
        return;
    is_said = true;
    struct lw_buffer message = {0};
    lw_buffer_printf(
        &message,
        "a check failed in a repetition of \"%.200s\"; such passes are left out of the figures",
        open.benchmark->text);
    lw_say_line(lw_buffer_text(&message));
    lw_buffer_free(&message);
}

void lw_repetition_fail(void)
{
    static uint64_t failed_context;
    if (!lw_enter())
        return;
    if (lw_context_is_repetition(lw_now.context)) {
        open.flags |= LW_FLAG_FAILED;
        say_failure();
    } else {
        struct lw_buffer *entry = lw_journal_draft();
        lw_put_numbers(entry, LW_ENTRY_CHECK_FAILED, &lw_now.outside, 1);
        if (failed_context != lw_now.outside)
            lw_journal_add(entry);
        failed_context = lw_now.outside;
        lw_digest_fail_outside();
        LW_WARN("failed-check", "a check failed outside any repetition");
    }
    lw_unlock();
}

void lw_repetition_abandon_open(void)
{
    if (!lw_context_is_repetition(lw_now.context))
        return;
    warn_unfinished("was still open at exit");
    end_locked(LW_FLAG_UNFINISHED);
}

void lw_repetitions_after_fork(void)
{
    is_inherited |= lw_context_is_repetition(lw_now.context);
    lw_now.context = lw_now.outside;
}
