#include "analysis/timeline/tracks.h"

enum {
    MOST_ROWS = 256 /* the last takes all that are left */
};

uint32_t lw_tracks_find(struct lw_tracks *tracks, struct lw_track track)
{
    if (lw_intern_count(&tracks->keys) == 0 ||
        !lw_span_equal(LW_SPAN_OF(track), LW_SPAN_OF(tracks->last))) {
        tracks->last = track;
        tracks->last_id = lw_intern(&tracks->keys, LW_SPAN_OF(track));
    }
    return tracks->last_id;
}

uint32_t lw_tracks_find_free(struct lw_tracks *tracks, struct lw_track track, uint64_t start,
                             uint64_t end)
{
    for (track.row = 0;; track.row++) {
        const uint32_t id = lw_tracks_find(tracks, track);
        (void)lw_array_extend(&tracks->free_from, (size_t)id + 1);
        uint64_t *free_from = &tracks->free_from.items[id];
        if (*free_from <= start || track.row == MOST_ROWS - 1) {
            tracks->crowded += *free_from > start;
            *free_from = LW_MAX(*free_from, end);
            return id;
        }
    }
}

void lw_tracks_rewind(struct lw_tracks *tracks)
{
    lw_array_free(&tracks->free_from);
}

struct ranked {
    struct lw_span device;
    uint32_t numbers[6];
    uint32_t id;
};

static int compare_ranked(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;
    const int by_device = lw_value_compare((struct lw_value){LW_VALUE_TEXT, .text = x->device},
                                           (struct lw_value){LW_VALUE_TEXT, .text = y->device});
    if (by_device != 0)
        return by_device;
    for (size_t i = 0; i < LW_COUNT_OF(x->numbers); i++)
        if (x->numbers[i] != y->numbers[i])
            return LW_COMPARE(x->numbers[i], y->numbers[i]);
    return LW_COMPARE(x->id, y->id);
}

uint32_t *lw_tracks_rank(const struct lw_tracks *tracks, const struct lw_replay *replay)
{
    const uint32_t count = lw_intern_count(&tracks->keys);
    struct ranked *all = lw_allocate(count, sizeof *all);
    for (uint32_t id = 0; id < count; id++) {
        const struct lw_track *track = lw_tracks_get(tracks, id);
        all[id] = (struct ranked){.device = lw_span(""), .id = id};
        if (track->kind == LW_TRACK_REPETITIONS)
            continue;
        /* One more, so that a place that does not apply comes first. */
        const struct lw_location_entry *at = &replay->locations.items[track->location];
        all[id] = (struct ranked){
            at->device,
            {1, at->thread + 1, at->core + 1, at->lane + 1, track->kind, track->row},
            id};
    }
    qsort(all, count, sizeof *all, compare_ranked);
    uint32_t *ranks = lw_allocate(count, sizeof *ranks);
    for (uint32_t i = 0; i < count; i++)
        ranks[all[i].id] = i;
    free(all);
    return ranks;
}

void lw_tracks_free(struct lw_tracks *tracks)
{
    lw_intern_free(&tracks->keys);
    lw_array_free(&tracks->free_from);
}
