#include "runtime/marker.h"

#include "runtime/amount.h"
#include "runtime/api.h"
#include "runtime/dictionary.h"
#include "runtime/intake.h"
#include "runtime/marker_team.h"
#include "runtime/phase.h"
#include "runtime/spans.h"
#include "runtime/warning.h"

_Static_assert((int)LW_MARKER_WAITING == (int)LW_FLAG_WAITING, "the flag is passed on as it is");

struct __attribute__((may_alias)) span {
    uint64_t start_ticks, context; /* LW_NO_CONTEXT if it goes untimed */
    uint32_t phase, location;
    struct lw_marker_stack *stack; /* of the thread that started it */
    struct lw_node *node;          /* which counts it as unclosed until it stops */
    uint32_t forks;                /* a child has freed its parent's stacks */
};
_Static_assert(sizeof(struct span) <= sizeof(struct lw_marker_span), "layers allocate the span");

/* In a forked child: the markers that the forking thread had open, whose ends are no misuse. */
static uint64_t inherited;
static uint32_t forks;

static void push(const void *track, uint32_t *site, const char *name, uint64_t flags)
{
    struct lw_marker_stack *stack = lw_marker_stack();
    if (!stack)
        return;
    const uint32_t waiting = (uint32_t)flags & LW_MARKER_WAITING;
    lw_marks_take(stack);
    if (!waiting || !lw_team_is_over(stack))
        lw_marks_open(stack, track, lw_marks_node(stack, lw_marks_parent(stack, track), site, name),
                      waiting, !waiting);
    lw_marks_release(stack);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to it */
static bool take_one(uint64_t *from)
{
    uint64_t count = LW_LOAD(*from);
    while (count > 0 && !__atomic_compare_exchange_n(from, &count, count - 1, true,
                                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
    return count > 0;
}

static bool pop(const void *track)
{
    struct lw_marker_stack *stack = lw_marker_stack();
    if (!stack)
        return true;
    const struct lw_moment now = lw_moment_now();
    lw_marks_take(stack);
    struct lw_mark *mark = stack->beyond > 0 ? NULL : lw_marks_find(stack, track);
    const bool was_open = mark || stack->beyond > 0;
    if (mark)
        lw_marks_close(stack, mark, now);
    else if (was_open)
        stack->beyond--;
    lw_marks_release(stack);
    return was_open || take_one(&inherited);
}

static uint32_t depth(const void *track)
{
    struct lw_marker_stack *stack = lw_marker_stack();
    if (!stack)
        return 0;
    lw_marks_take(stack);
    const struct lw_mark *mark = lw_marks_find(stack, track);
    const uint64_t count = stack->beyond + (mark ? mark->depth : 0);
    lw_marks_release(stack);
    return (uint32_t)LW_MIN(count, INT32_MAX);
}

static void add_bytes(uint64_t count)
{
    struct lw_marker_stack *stack = lw_marker_stack();
    if (!stack)
        return;
    lw_marks_take(stack);
    const size_t open = stack->beyond > 0 ? 0 : stack->marks.count;
    if (open > 0 && stack->marks.items[open - 1].is_timed) {
        struct lw_node *const own = lw_here.current;
        lw_here.current = stack->marks.items[open - 1].node;
        lw_amount_add_work(LW_METRIC_BYTES, count);
        lw_here.current = own;
    }
    lw_marks_release(stack);
}

static void start(struct lw_marker_span *opaque, uint32_t *site, const char *name)
{
    struct span *span = (struct span *)opaque;
    struct lw_marker_stack *stack = lw_marker_stack();
    *opaque = (struct lw_marker_span){{0}};
    if (!stack)
        return;
    lw_marks_take(stack);
    struct lw_node *node = lw_marks_node(stack, lw_marks_parent(stack, NULL), site, name);
    if (node && !lw_marks_are_barred(stack, node->phase)) {
        lw_node_count_unclosed(node);
        *span = (struct span){lw_clock_read(&lw_now.clock),
                              LW_LOAD(lw_now.context),
                              node->phase,
                              stack->thread->location,
                              stack,
                              node,
                              forks};
    }
    lw_marks_release(stack);
}

/* False if its thread has begun a phase with the same path meanwhile. */
static bool claim_path(const struct span *span)
{
    const bool is_foreign = !lw_here.thread || lw_here.thread->markers != span->stack;
    if (span->forks != forks || (is_foreign && !lw_lock()))
        return false;
    const bool is_free = !lw_marks_are_barred(span->stack, span->phase);
    if (is_free)
        LW_STORE(span->stack->uses.items[span->phase].has_marker_call, true);
    if (is_foreign)
        lw_unlock();
    return is_free;
}

static void stop(const struct lw_marker_span *opaque)
{
    const struct span *span = (const struct span *)opaque;
    if (span->context == LW_NO_CONTEXT || lw_holding.depth > 0)
        return;
    const struct lw_moment now = lw_moment_now();
    if (span->forks == forks)
        take_one(&span->node->unclosed_calls);
    if (!claim_path(span))
        return;
    const struct lw_call timed = lw_timed_call(lw_context_of_call(span->context, now.outside),
                                               span->location, span->start_ticks, now.ticks);
    const struct lw_tally call = {.context = timed.context,
                                  .phase = span->phase,
                                  .metric = LW_METRIC_TIME,
                                  .location = timed.location,
                                  .total = timed.amount,
                                  .flags = timed.flags};
    lw_submit_tally(&call, LW_SUBMIT_ADD);
    lw_submit_span(
        &(struct lw_intake_span){{call.context, call.location, call.flags, LW_ON_STREAM_CLOCK},
                                 .span = {call.phase, LW_ROLE_LOOSE, now.ticks, call.total, 0}});
}

static bool make_room_for_own(struct lw_marker_stack *stack, uint32_t phase)
{
    if (phase < stack->uses.count)
        return true;
    if (!lw_lock())
        return false;
    const bool has_room = lw_marks_make_room_for_use(stack, phase);
    lw_unlock();
    return has_room;
}

static void warn_of_shared_path(uint32_t phase)
{
    static struct lw_cause cause;
    if (lw_cause_recurs(&cause) || !lw_lock())
        return;
    struct lw_buffer path = {0};
    lw_dictionary_add_path(phase, &path);
    lw_warn(&cause, "shared-path",
            "\"%.300s\" is both a marker and a phase, so its figures mix the phase's calls with "
            "the markers that ended before the first of those; rename one of them",
            lw_buffer_text(&path));
    lw_buffer_free(&path);
    lw_unlock();
}

void lw_markers_give_way(struct lw_thread *thread, uint32_t phase)
{
    struct lw_marker_stack *stack = lw_marker_stack_of(thread);
    if (!stack)
        return;
    lw_marks_take(stack);
    struct lw_path_use *use = make_room_for_own(stack, phase) ? &stack->uses.items[phase] : NULL;
    if (use)
        LW_STORE(use->is_own, true);
    if (use && LW_LOAD(use->has_marker_call))
        warn_of_shared_path(phase);
    LW_EACH(mark, &stack->marks)
        if (mark->is_timed && mark->node->phase == phase)
            lw_marks_drop(stack, mark);
    lw_marks_release(stack);
}

void lw_markers_lend(void)
{
    struct lw_marker_stack *stack = lw_here.lender ? NULL : lw_marker_stack();
    if (!stack)
        return;
    lw_marks_take(stack);
    struct lw_node *parent = lw_marks_parent(stack, NULL);
    if (parent && parent != lw_here.current) {
        lw_here.lender = lw_here.current;
        lw_here.current = parent;
    }
    lw_marks_release(stack);
}

void lw_markers_exclude(struct lw_marker_stack *stack, const struct lw_node *node,
                        struct lw_own_time own)
{
    const bool is_taken = lw_node_is_marker(node);
    if (!is_taken)
        lw_marks_take(stack);
    LW_EACH(mark, &stack->marks)
        if (mark->is_timed && mark->node != node)
            lw_span_exclude(mark->node,
                            mark->begun_ticks <= own.first_ticks ? own.all_ticks : own.after_ticks);
    if (!is_taken)
        lw_marks_release(stack);
}

void lw_markers_thread_end(struct lw_thread *thread)
{
    struct lw_marker_stack *stack = thread->markers;
    if (!stack)
        return;
    lw_team_leave();
    for (; stack->marks.count > 0; stack->marks.count--) {
        struct lw_mark *mark = &stack->marks.items[stack->marks.count - 1];
        if (!mark->is_timed)
            continue;
        if (mark->node->extras & LW_EXTRA_SPANS)
            lw_span_add_discarded(thread, mark->node);
        lw_marks_drop(stack, mark);
        lw_node_count_unclosed(mark->node);
        lw_phase_warn_unclosed(mark->node, "was still open when its thread ended");
    }
    stack->beyond = 0;
    stack->adopted = NULL;
}

void lw_markers_after_fork(void)
{
    forks++;
    while (lw_marker_stacks) {
        struct lw_marker_stack *stack = lw_marker_stacks;
        lw_marker_stacks = stack->next;
        if (stack->thread == lw_here.thread)
            inherited += stack->marks.count + stack->beyond;
        lw_array_free(&stack->marks);
        lw_array_free(&stack->uses);
        free(stack);
    }
}

const struct lw_marker_api lw_own_marker_api = {.size_bytes = sizeof lw_own_marker_api,
                                                .push = push,
                                                .pop = pop,
                                                .depth = depth,
                                                .bytes = add_bytes,
                                                .start = start,
                                                .stop = stop,
                                                .team_begin = lw_team_begin,
                                                .team_end = lw_team_end,
                                                .team_join = lw_team_join,
                                                .team_leave = lw_team_leave};

void lw_marker_push(const void *track, uint32_t *site, const char *name, uint64_t flags)
{
    lw_api()->markers->push(track, site, name, flags);
}

bool lw_marker_pop(const void *track)
{
    return lw_api()->markers->pop(track);
}

uint32_t lw_marker_depth(const void *track)
{
    return lw_api()->markers->depth(track);
}

void lw_marker_bytes(uint64_t count)
{
    lw_api()->markers->bytes(count);
}

void lw_marker_start(struct lw_marker_span *span, uint32_t *site, const char *name)
{
    lw_api()->markers->start(span, site, name);
}

void lw_marker_stop(const struct lw_marker_span *span)
{
    lw_api()->markers->stop(span);
}

struct lw_marker_team *lw_marker_team_begin(uint32_t *site, const char *name)
{
    return lw_api()->markers->team_begin(site, name);
}

void lw_marker_team_end(struct lw_marker_team *team)
{
    lw_api()->markers->team_end(team);
}

void lw_marker_team_join(struct lw_marker_team *team)
{
    lw_api()->markers->team_join(team);
}

void lw_marker_team_leave(void)
{
    lw_api()->markers->team_leave();
}
