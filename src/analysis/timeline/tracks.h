/* The tracks of one process. A viewer wants the spans of a track to nest. All zeroes has none. */
#ifndef LW_ANALYSIS_TIMELINE_TRACKS_H
#define LW_ANALYSIS_TIMELINE_TRACKS_H

#include "table/timeline.h"

/* In the order in which a location's tracks are shown. */
enum lw_track_kind {
    LW_TRACK_REPETITIONS, /* the process has one */
    LW_TRACK_REGIONS,
    LW_TRACK_PHASES,
    LW_TRACK_MARKERS,
    LW_TRACK_LOOSE,
    LW_TRACK_QUEUED,
    LW_TRACK_KINDS
};

struct lw_track {
    uint32_t location; /* in the replay */
    uint32_t kind;
    uint32_t row; /* from 0, where spans of a location and kind overlap */
};

struct lw_tracks {
    struct lw_intern keys;        /* of struct lw_track; an id is a track */
    struct lw_track last;         /* that was looked for, if `keys` has any, */
    uint32_t last_id;             /* and its id */
    LW_ARRAY(uint64_t) free_from; /* by track, for lw_tracks_find_free */
    uint64_t crowded;             /* spans for which that found no free row */
};

uint32_t lw_tracks_find(struct lw_tracks *tracks, struct lw_track track);
/* The first row of that location and kind that has nothing from `start` on. It gets the span. */
uint32_t lw_tracks_find_free(struct lw_tracks *tracks, struct lw_track track, uint64_t start,
                             uint64_t end);
/* Empties the rows, so that the same spans get the same ones again. */
void lw_tracks_rewind(struct lw_tracks *tracks);
/* Each track's place in the order of showing, to be freed. */
uint32_t *lw_tracks_rank(const struct lw_tracks *tracks, const struct lw_replay *replay);
void lw_tracks_free(struct lw_tracks *tracks);

static inline const struct lw_track *lw_tracks_get(const struct lw_tracks *tracks, uint32_t id)
{
    return lw_intern_object(&tracks->keys, id);
}

#endif
