/* Where each selected span lies: on which track, and when. It holds no span. */
#ifndef LW_ANALYSIS_TIMELINE_LAYOUT_H
#define LW_ANALYSIS_TIMELINE_LAYOUT_H

#include "analysis/timeline/axis.h"
#include "analysis/timeline/tracks.h"
#include "table/filter.h"

/* One start of a clock that is not the host's. */
struct lw_laid_run {
    struct lw_tape_run known; /* with the narrowest bounds */
    uint32_t location, track;
    uint64_t first_ticks, last_ticks;
    struct lw_timebase scale;
    bool is_selected;
};

struct lw_laid_stream {
    const struct lw_timeline_stream *stream;
    struct lw_stream_axis axis;
    struct lw_tracks tracks;
    struct lw_intern run_ids;
    LW_ARRAY(struct lw_laid_run) runs;
    uint64_t *spans;   /* by location: the calls that are on the timeline, selected or not */
    long double *work; /* by location: their bytes and items */
    uint64_t selected_spans;
    uint32_t flags;  /* of the selected spans together */
    bool has_queued; /* some span's start is only that of its enqueue */
    bool is_shown;
};

struct lw_layout {
    struct lw_table *table;
    const struct lw_selection *selection;
    struct lw_laid_stream *streams;
    size_t stream_count;
    uint64_t origin_ns; /* on the wall clock: the start of the first stream that is shown */
    uint64_t lost_spans;
};

struct lw_laid_span {
    uint32_t track;
    uint64_t start_ns, length_ns, excluded_ns; /* the start is from the origin */
    bool has_rate;                             /* else a tick is drawn as a nanosecond */
};

/* Reads every span of the table's timeline, and warns of all that is lost or not aligned. */
void lw_layout_make(struct lw_layout *layout, struct lw_table *table,
                    const struct lw_selection *selection);
void lw_layout_free(struct lw_layout *layout);

/* For a stream's spans in their order, once. False for one that is not selected. */
bool lw_layout_place(const struct lw_layout *layout, struct lw_laid_stream *laid,
                     const struct lw_recorded_span *span, struct lw_laid_span *placed);
/* From the origin, and not before it. */
static inline uint64_t lw_layout_since_origin(const struct lw_layout *layout, uint64_t wall_ns)
{
    return wall_ns - LW_MIN(layout->origin_ns, wall_ns);
}

/* The calls of a location that its tallies have and the timeline lacks. */
static inline uint64_t lw_layout_lost(const struct lw_laid_stream *laid, size_t location)
{
    return laid->stream->calls[location] -
           LW_MIN(laid->spans[location], laid->stream->calls[location]);
}

/* In analysis/timeline/caveats.c. It sets `lost_spans`. */
void lw_layout_warn(struct lw_layout *layout);

#endif
