#include "runtime/marker_team.h"

#include "runtime/intake.h"
#include "runtime/marker.h"
#include "runtime/unmeasured.h"
#include "runtime/warning.h"

#include <errno.h>
#include <sched.h>

struct lw_marker_team {
    uint32_t holders; /* the founder, and the members that have yet to leave */
    uint32_t *site;
    const char *name;
    uint32_t parent_phase, own_phase; /* where the marker lies, and where the founder's phases do */
    uint64_t context;                 /* at its begin */
    bool has_ended;
    struct lw_moment end;
};

static void let_go(struct lw_marker_team *team)
{
    if (__atomic_sub_fetch(&team->holders, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    const int saved_errno = errno;
    free(team);
    errno = saved_errno;
}

static void seize(struct lw_marker_stack *stack)
{
    while (__atomic_exchange_n(&stack->is_busy, true, __ATOMIC_ACQUIRE))
        sched_yield();
}

bool lw_team_is_over(const struct lw_marker_stack *stack)
{
    return stack->team && LW_ACQUIRE(stack->team->has_ended);
}

/* The member's share, and the waits inside it. Other markers that it left open stay so. */
static void close_share(struct lw_marker_stack *stack, struct lw_moment end)
{
    const struct lw_mark *share = lw_marks_find(stack, stack->team);
    const size_t first = share ? (size_t)(share - stack->marks.items) : stack->marks.count;
    for (size_t i = stack->marks.count; i-- > first;) {
        struct lw_mark *mark = &stack->marks.items[i];
        if (i == first || (mark->flags & LW_FLAG_WAITING)) {
            /* The clocks of two processors may differ by a few ticks. */
            const uint64_t start_ticks = mark->is_timed ? mark->node->start_ticks : 0;
            lw_marks_close(stack, mark,
                           (struct lw_moment){LW_MAX(end.ticks, start_ticks), end.outside});
        }
    }
}

void lw_team_hold(struct lw_marker_stack *stack)
{
    seize(stack);
    if (lw_team_is_over(stack))
        close_share(stack, stack->team->end);
}

void lw_markers_settle(void)
{
    for (struct lw_marker_stack *stack = LW_ACQUIRE(lw_marker_stacks); stack; stack = stack->next) {
        if (!LW_LOAD(stack->team) || stack->thread == lw_here.thread)
            continue;
        lw_team_hold(stack);
        LW_PUBLISH(stack->is_busy, false);
    }
}

struct lw_marker_team *lw_team_begin(uint32_t *site, const char *name)
{
    struct lw_marker_stack *stack = lw_marker_stack();
    if (!stack)
        return NULL;
    const int saved_errno = errno;
    struct lw_marker_team *team = lw_allocate(1, sizeof *team);
    errno = saved_errno;
    if (!team) {
        lw_warn_of_memory();
        return NULL;
    }
    lw_marks_take(stack);
    struct lw_node *node = lw_marks_node(stack, lw_marks_parent(stack, team), site, name);
    *team = (struct lw_marker_team){1,
                                    site,
                                    name,
                                    node ? node->parent->phase : LW_NO_ID,
                                    .own_phase = lw_innermost_measured(stack->thread)->phase,
                                    .context = LW_LOAD(lw_now.context)};
    lw_marks_open(stack, team, node, 0, true);
    lw_marks_release(stack);
    return team;
}

void lw_team_end(struct lw_marker_team *team)
{
    if (!team)
        return;
    team->end = lw_moment_now();
    LW_PUBLISH(team->has_ended, true);
    struct lw_marker_stack *stack = lw_marker_stack();
    if (stack) {
        lw_marks_take(stack);
        struct lw_mark *mark = lw_marks_find(stack, team);
        if (mark)
            lw_marks_close(stack, mark, team->end);
        else if (stack->beyond > 0)
            stack->beyond--;
        lw_marks_release(stack);
    }
    let_go(team);
}

static struct lw_node *find_anchor(struct lw_thread *thread, uint32_t phase)
{
    return phase == LW_NO_ID ? NULL : lw_thread_anchor(thread, phase);
}

/* A phase that stays open from one team to the next keeps the parent that it began under. */
static void adopt_founders_parent(struct lw_marker_stack *stack, const struct lw_marker_team *team)
{
    if (lw_here.current != stack->thread->root && lw_here.current != stack->adopted)
        return;
    stack->adopted = find_anchor(stack->thread, team->own_phase);
    lw_here.current = stack->adopted ? stack->adopted : stack->thread->root;
}

void lw_markers_keep_parent(void)
{
    struct lw_marker_stack *stack = lw_here.thread ? lw_here.thread->markers : NULL;
    if (stack && lw_here.current == stack->adopted)
        stack->adopted = NULL;
}

void lw_team_join(struct lw_marker_team *team)
{
    struct lw_marker_stack *stack = team ? lw_marker_stack() : NULL;
    if (!stack)
        return;
    lw_team_leave();
    struct lw_thread *thread = stack->thread;
    adopt_founders_parent(stack, team);
    __atomic_add_fetch(&team->holders, 1, __ATOMIC_RELAXED);
    seize(stack);
    LW_STORE(stack->team, team);
    struct lw_node *parent =
        thread->unmeasured.depth == 0 ? find_anchor(thread, team->parent_phase) : NULL;
    /* Counters could only be read on leaving, with the idle time in them. */
    lw_marks_open(stack, team, lw_marks_node(stack, parent, team->site, team->name), 0, false);
    /* The founder may have begun or ended a repetition while this thread was waking. */
    const struct lw_mark *share = lw_marks_find(stack, team);
    if (share && share->is_timed)
        LW_STORE(share->node->open_context, team->context);
    lw_marks_release(stack);
}

void lw_team_leave(void)
{
    struct lw_marker_stack *stack = lw_here.thread && lw_thread() ? lw_here.thread->markers : NULL;
    struct lw_marker_team *team = stack ? stack->team : NULL;
    if (!team)
        return;
    /* In this order, the time is no later than the team's end unless that is seen too. */
    const struct lw_moment now = lw_moment_now();
    lw_team_hold(stack);
    close_share(stack, now);
    LW_STORE(stack->team, NULL);
    LW_PUBLISH(stack->is_busy, false);
    if (lw_here.current == stack->adopted)
        lw_here.current = stack->thread->root;
    if (lw_node_is_anchor(lw_here.current))
        stack->adopted = NULL;
    let_go(team);
}
