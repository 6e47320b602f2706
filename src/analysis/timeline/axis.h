/* The one time axis: nanoseconds of the wall clock. This is how each stream's clocks lie on it. */
#ifndef LW_ANALYSIS_TIMELINE_AXIS_H
#define LW_ANALYSIS_TIMELINE_AXIS_H

#include "table/timeline.h"

struct lw_timebase {
    uint64_t ticks, wall_ns; /* one instant */
    long double ns_per_tick; /* 0: unknown */
};

struct lw_stream_axis {
    struct lw_timebase own, monotonic;
    uint64_t start_ns, end_ns; /* of the stream, as far as its record says */
};

/*
 * One for each stream, to be freed. The streams of a launch on one host get the same scales, so
 * what was in order there is in order here. A clock of the program's own gets its tick 0 at the
 * stream's start.
 */
struct lw_stream_axis *lw_axes_make(const struct lw_timeline *timeline);

/* Rounded, and kept within what a trace can hold. */
static inline int64_t lw_timebase_length(const struct lw_timebase *scale, int64_t ticks)
{
    const long double ns = (long double)ticks * scale->ns_per_tick, most = 0x1p62L;
    return (int64_t)LW_MAX(LW_MIN(ns + (ns < 0 ? -0.5L : 0.5L), most), -most);
}

/* The difference is taken in integers, so it is exact however far the clock has counted. */
static inline uint64_t lw_timebase_place(const struct lw_timebase *scale, uint64_t ticks)
{
    return scale->wall_ns + (uint64_t)lw_timebase_length(scale, (int64_t)(ticks - scale->ticks));
}

#endif
