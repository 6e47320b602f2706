/*
 * For a layer that turns another tool's markers into phases, as liblapwing-nvtx does. Programs
 * have no use for it. Every call may be made from any thread, and none changes errno.
 *
 * A marker is a phase inside the thread's innermost marker or phase. The program's own phases do
 * not see markers: they keep their paths and their work, and neither kind can end the other.
 * A marker that has the path of one of them is not recorded.
 */
#ifndef LAPWING_MARKERS_H
#define LAPWING_MARKERS_H

#include <lapwing.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LW_MARKER_WAITING = 1 << 9 /* time spent waiting for other threads; it gets no counters */
};

/*
 * Begins a marker. Those with the same `track`, any address of the layer's, nest; those of
 * different tracks may overlap. `site` is NULL, or a word that is 0 at first, one for each name.
 */
LW_API void lw_marker_push(const void *track, uint32_t *site, const char *name, uint64_t flags);
/* Ends this thread's innermost marker of the track. False, and no warning, if there is none. */
LW_API bool lw_marker_pop(const void *track);
/* How many markers of the track are open in this thread. */
LW_API uint32_t lw_marker_depth(const void *track);
/* Adds work to the marker that this thread has pushed last. */
LW_API void lw_marker_bytes(uint64_t count);

/*
 * A marker that nothing lies inside, and that any thread may end. It holds no resource, and is
 * listed as unclosed if it never stops.
 */
struct lw_marker_span {
    uint64_t opaque[6];
};
LW_API void lw_marker_start(struct lw_marker_span *span, uint32_t *site, const char *name);
LW_API void lw_marker_stop(const struct lw_marker_span *span);

/*
 * A marker that several threads are in. Its founder begins and ends it, and its members join in
 * between. A member's share, and its last wait, end no later than the team does, however late it
 * leaves. A member that has adopted no parent adopts the founder's until then.
 * `site` and `name` must last until the end. NULL, which begin gives if it cannot measure, is safe
 * to pass on.
 */
struct lw_marker_team;
LW_API struct lw_marker_team *lw_marker_team_begin(uint32_t *site, const char *name);
/* The team must not be named after this. */
LW_API void lw_marker_team_end(struct lw_marker_team *team);
/* A thread is a member of one team at a time, and may found others inside it. */
LW_API void lw_marker_team_join(struct lw_marker_team *team);
LW_API void lw_marker_team_leave(void);

#ifdef __cplusplus
}
#endif

#endif
