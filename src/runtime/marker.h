/*
 * Markers: see lapwing/markers.h. They have nodes like other phases, but a stack of their own, so
 * lw_here.current is never a marker's node, except under a wrapped call.
 */
#ifndef LW_RUNTIME_MARKER_H
#define LW_RUNTIME_MARKER_H

#include "runtime/thread.h"

#include <lapwing/markers.h>

/* Like struct lw_api, it only ever grows at the end. */
struct lw_marker_api {
    size_t size_bytes;
    void (*push)(const void *track, uint32_t *site, const char *name, uint64_t flags);
    bool (*pop)(const void *track);
    uint32_t (*depth)(const void *track);
    void (*bytes)(uint64_t count);
    void (*start)(struct lw_marker_span *span, uint32_t *site, const char *name);
    void (*stop)(const struct lw_marker_span *span);
    struct lw_marker_team *(*team_begin)(uint32_t *site, const char *name);
    void (*team_end)(struct lw_marker_team *team);
    void (*team_join)(struct lw_marker_team *team);
    void (*team_leave)(void);
};

extern const struct lw_marker_api lw_own_marker_api;

/* What the rest of the runtime calls. None of these may be called under the lock, but the last. */
/* The thread has a new phase of its own, whose path no marker may use from now on. */
void lw_markers_give_way(struct lw_thread *thread, uint32_t phase);
/* Puts the wrapped call that is about to begin inside the innermost marker. */
void lw_markers_lend(void);
/* Time that was Lapwing's own, before and after one call of a phase or marker. */
struct lw_own_time {
    uint64_t first_ticks; /* when it began */
    uint64_t all_ticks, after_ticks;
};
/* Takes it out of the thread's open markers but `node`. For a marker, its stack is taken. */
void lw_markers_exclude(struct lw_marker_stack *stack, const struct lw_node *node,
                        struct lw_own_time own);
/* The thread calls lw_adopt, so a parent that it has from a team outlasts the team. */
void lw_markers_keep_parent(void);
/* Records the shares of the members that have yet to leave a team that has ended. */
void lw_markers_settle(void);
void lw_markers_thread_end(struct lw_thread *thread);
void lw_markers_after_fork(void);

#endif
