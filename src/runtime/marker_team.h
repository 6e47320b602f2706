/*
 * Teams: see lapwing/markers.h. An OpenMP runtime tells an idle worker that its region has ended
 * only when it wakes it for the next one, so a member takes its end from the team.
 */
#ifndef LW_RUNTIME_MARKER_TEAM_H
#define LW_RUNTIME_MARKER_TEAM_H

#include "runtime/marker_stack.h"

struct lw_marker_team *lw_team_begin(uint32_t *site, const char *name);
void lw_team_end(struct lw_marker_team *team);
void lw_team_join(struct lw_marker_team *team);
void lw_team_leave(void);

/* Waits for a thread that is closing these marks, and closes them if their team has ended. */
void lw_team_hold(struct lw_marker_stack *stack);

/* A thread uses its own stack between these two. They cost nothing outside a team. */
static inline void lw_marks_take(struct lw_marker_stack *stack)
{
    if (stack->team)
        lw_team_hold(stack);
}

static inline void lw_marks_release(struct lw_marker_stack *stack)
{
    if (stack->team)
        LW_PUBLISH(stack->is_busy, false);
}

/* Whether the thread is a member of a team that has ended. Its waits are closed then. */
bool lw_team_is_over(const struct lw_marker_stack *stack);

#endif
