#include "runtime/process.h"

#include "base/arithmetic.h"
#include "record/launch.h"
#include "runtime/arena.h"
#include "runtime/awaited.h"
#include "runtime/counting.h"
#include "runtime/dictionary.h"
#include "runtime/digest.h"
#include "runtime/harvest.h"
#include "runtime/inherited.h"
#include "runtime/journal.h"
#include "runtime/log.h"
#include "runtime/marker.h"
#include "runtime/parameter.h"
#include "runtime/repetition.h"
#include "runtime/settings.h"
#include "runtime/stream.h"
#include "runtime/submission.h"
#include "runtime/summary.h"
#include "runtime/thread.h"
#include "runtime/timeline.h"
#include "runtime/warning.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

struct lw_now lw_now = {.context = LW_FIRST_CONTEXT, .outside = LW_FIRST_CONTEXT};
#ifndef LW_AMALGAMATION
LW_THREAD_LOCAL struct lw_holding lw_holding;
#endif

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int saved_errno, saved_cancel_state;
static struct lw_arithmetic saved_arithmetic;
static enum {
    UNUSED,
    FORKED, /* a child that has measured nothing yet */
    RUNNING,
    FINISHED,
    BROKEN
} state;

static bool has_fork_handlers;

static void add_fork_handlers(void);

static bool acquire(int (*lock)(pthread_mutex_t *))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lw_holding.depth++ > 0)
        return true;
    /* Before the lock, or another thread's fork could copy it with nobody to release it. */
    pthread_once(&once, add_fork_handlers);
    if (lock(&mutex) != 0) {
        lw_holding.depth--;
        return false;
    }
    lw_holding.times++;
    saved_errno = errno;
    saved_arithmetic = lw_arithmetic_hold();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_cancel_state);
    return true;
}

void lw_unlock(void)
{
    if (lw_holding.depth > 1) {
        lw_holding.depth--;
        return;
    }
    const int cancel_state = saved_cancel_state;
    errno = saved_errno;
    lw_arithmetic_restore(saved_arithmetic);
    pthread_mutex_unlock(&mutex);
    lw_holding.depth = 0;
    pthread_setcancelstate(cancel_state, NULL);
}

void lw_hold_off_fork(void)
{
    acquire(pthread_mutex_lock);
}

/* The segment is shared with the parent, so the child lets go of all that points into it. */
static void after_fork_in_child(void)
{
    has_fork_handlers = true; /* the fork may have come before add_fork_handlers returned */
    if (state == UNUSED) {
        lw_unlock();
        return;
    }
    lw_inherited_note();
    lw_counting_after_fork();
    lw_markers_after_fork();
    lw_threads_after_fork();
    lw_submissions_after_fork();
    lw_awaited_after_fork();
    lw_repetitions_after_fork();
    lw_dictionary_after_fork();
    lw_digest_after_fork();
    lw_warnings_after_fork();
    lw_timeline_after_fork();
    lw_journal_after_fork();
    lw_arena_after_fork();
    state = FORKED;
    lw_unlock();
}

static void add_fork_handlers(void)
{
    if (!has_fork_handlers)
        has_fork_handlers = pthread_atfork(lw_hold_off_fork, lw_unlock, after_fork_in_child) == 0;
}

static void start(void)
{
    const bool is_first = state == UNUSED;
    state = RUNNING;
    if (!has_fork_handlers || !lw_warnings_start() || !lw_stream_start() ||
        !lw_dictionary_start()) {
        state = BROKEN;
        lw_say_line("there is no memory to start with, so nothing is measured");
        return;
    }
    if (is_first) {
        lw_settings_read();
        lw_log_start();
    }
    lw_parameters_start();
    lw_counting_start();
    lw_timeline_start();
    lw_journal_write();
}

static bool lock_with(int (*lock)(pthread_mutex_t *))
{
    if (!acquire(lock))
        return false;
    if (state == UNUSED || state == FORKED)
        start();
    if (state == BROKEN) {
        lw_unlock();
        return false;
    }
    return true;
}

bool lw_lock(void)
{
    return lock_with(pthread_mutex_lock);
}

bool lw_try_lock(void)
{
    return lock_with(pthread_mutex_trylock);
}

bool lw_enter(void)
{
    return lw_holding.depth == 0 && lw_lock();
}

/* The program may record nothing itself, while its supervisor times it and keeps its lines. */
static void tell_supervisor_of_emulator(void)
{
    if (!lw_setting(LW_LAUNCH_VARIABLE) || !lw_lock())
        return;
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_fact(entry, LW_EMULATED_FACT, lw_span("yes"));
    lw_journal_add(entry);
    lw_journal_write();
    lw_unlock();
}

void lw_process_flag(uint32_t flag)
{
    acquire(pthread_mutex_lock);
    LW_STORE(lw_now.flags, lw_now.flags | flag);
    /* The quick path adds to a tally that is under way without looking at the flags. */
    for (struct lw_node *node = state == RUNNING ? lw_segment->nodes : NULL; node;
         node = node->next)
        if (LW_LOAD(node->context) == lw_now.context)
            __atomic_or_fetch(&node->flags, flag, __ATOMIC_RELAXED);
    lw_unlock();
}

void lw_process_mark_emulated(void)
{
    acquire(pthread_mutex_lock);
    if (!(LW_LOAD(lw_now.flags) & LW_FLAG_EMULATED)) {
        tell_supervisor_of_emulator();
        lw_process_flag(LW_FLAG_EMULATED);
    }
    lw_unlock();
}

void lw_process_flush(void)
{
    if (lw_holding.depth == 0)
        lw_markers_settle();
    if (!lw_enter())
        return;
    lw_harvest_all();
    lw_stream_calibrate();
    lw_timeline_save();
    lw_journal_write();
    lw_unlock();
}

bool lw_process_set_clock(uint64_t (*read)(void *), void *context, uint64_t ticks_per_second)
{
    acquire(pthread_mutex_lock);
    const bool accepted = read && state == UNUSED;
    if (accepted)
        lw_now.clock = (struct lw_clock){LW_REPLACED_CLOCK, read, context, ticks_per_second};
    lw_unlock();
    if (!accepted)
        LW_WARN("late-clock", "lw_set_clock needs a function, and must come before any other call; "
                              "the clock stays as it is");
    return accepted;
}

static void finish(void)
{
    /* A signal handler that calls exit may have stopped this thread in the middle of anything. */
    if (lw_holding.depth > 0)
        return;
    lw_markers_settle();
    lw_counting_finish();
    acquire(pthread_mutex_lock);
    if (state == RUNNING && lw_segment->pid == (uint32_t)getpid()) {
        lw_repetition_abandon_open();
        lw_harvest_all();
        lw_harvest_unclosed();
        lw_timeline_finish();
        const bool is_recorded = lw_stream_finish();
        lw_log_finish();
        if (lw_settings.summary == LW_SUMMARY_ALWAYS ||
            (lw_settings.summary == LW_SUMMARY_UNLESS_RECORDED && !is_recorded))
            lw_summary_print();
        state = FINISHED;
    }
    lw_unlock();
}

/*
 * Other objects' destructors may still measure. glibc runs a handler that is registered now after
 * all of them. A copy that has started is never unloaded, so the handler stays valid.
 */
__attribute__((destructor(101))) static void arrange_finish(void)
{
    if (__atomic_load_n(&state, __ATOMIC_RELAXED) == UNUSED)
        return;
#ifdef __GLIBC__
    if (atexit(finish) == 0)
        return;
#endif
    finish();
}
