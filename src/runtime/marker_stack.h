/* A thread's open markers. */
#ifndef LW_RUNTIME_MARKER_STACK_H
#define LW_RUNTIME_MARKER_STACK_H

#include "runtime/thread.h"

struct lw_mark {
    const void *track;
    struct lw_node *node; /* NULL if it is too deep, or memory has run out */
    struct lw_node *base; /* what lw_here.current was at its begin */
    uint64_t parent_sequence, parent_inner_ticks;
    uint64_t begun_ticks; /* the node's start, before Lapwing's own time was taken out */
    uint32_t flags;
    uint32_t depth; /* in its track, from 1 */
    bool is_timed, is_counted;
    bool overlaps;  /* it has outlasted a marker that began before it */
    bool is_orphan; /* that one is on its path, so other tracks do not nest in it */
};

/* Who has used a path in one thread. The thread that stops a started marker may be another. */
struct lw_path_use {
    bool is_own; /* the program itself, so markers are barred from it */
    bool has_marker_call;
};

/* It stays with its struct lw_thread. */
struct lw_marker_stack {
    struct lw_thread *thread;
    struct lw_marker_stack *next;
    LW_ARRAY(struct lw_mark) marks;
    uint64_t beyond;                   /* open markers for which `marks` has no room */
    LW_ARRAY(struct lw_path_use) uses; /* by phase. It grows under the lock. */

    /* As a member of a team. Another thread may then close its marks, while it holds is_busy. */
    struct lw_marker_team *team;
    struct lw_node *adopted; /* the parent that a team gave it, until it gives that back */
    bool is_busy;
};

/* When a marker ends, and the context outside repetitions at that time. */
struct lw_moment {
    uint64_t ticks, outside;
};

static inline struct lw_moment lw_moment_now(void)
{
    return (struct lw_moment){lw_clock_read(&lw_now.clock), LW_LOAD(lw_now.outside)};
}

/* Those of all threads. The list only grows, so it is read without the lock. */
extern struct lw_marker_stack *lw_marker_stacks;

/* These two give NULL if the thread cannot measure. */
struct lw_marker_stack *lw_marker_stack_of(struct lw_thread *thread);
static inline struct lw_marker_stack *lw_marker_stack(void)
{
    struct lw_thread *thread = lw_thread();
    return thread && thread->markers ? thread->markers : lw_marker_stack_of(thread);
}

/* The node that a new marker of the track lies in, or NULL if there is none to be had. */
struct lw_node *lw_marks_parent(const struct lw_marker_stack *stack, const void *track);
/* The node of a marker inside `parent`. NULL for none of that, or after a warning. */
struct lw_node *lw_marks_node(struct lw_marker_stack *stack, struct lw_node *parent, uint32_t *site,
                              const char *text);

static inline bool lw_marks_are_barred(const struct lw_marker_stack *stack, uint32_t phase)
{
    return phase < stack->uses.count && LW_LOAD(stack->uses.items[phase].is_own);
}

/* Needs the lock. Every marker's node has room for its phase. */
bool lw_marks_make_room_for_use(struct lw_marker_stack *stack, uint32_t phase);

/* `node` may be NULL. `flags` are a sample's. */
void lw_marks_open(struct lw_marker_stack *stack, const void *track, struct lw_node *node,
                   uint32_t flags, bool wants_counters);
/* The innermost mark of the track, or NULL. */
struct lw_mark *lw_marks_find(const struct lw_marker_stack *stack, const void *track);
/* Records the mark, and takes it off the stack. It uses no thread-local state but for counters. */
void lw_marks_close(struct lw_marker_stack *stack, struct lw_mark *mark, struct lw_moment end);
/* Leaves the mark on the stack, but its call will not be recorded. */
void lw_marks_drop(struct lw_marker_stack *stack, struct lw_mark *mark);

#endif
