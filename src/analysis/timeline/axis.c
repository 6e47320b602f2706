#include "analysis/timeline/axis.h"

/* What the streams of one launch have said about one host's clocks. */
struct host {
    struct lw_sync earliest;
    bool is_known, has_pairs;
    struct lw_clock_pair first, last; /* of the processor's counter */
};

static void add_pair(struct host *host, struct lw_clock_pair pair)
{
    if (pair.ns == 0)
        return;
    if (!host->has_pairs || pair.ns < host->first.ns)
        host->first = pair;
    if (!host->has_pairs || pair.ns > host->last.ns)
        host->last = pair;
    host->has_pairs = true;
}

static void add_stream(struct host *host, const struct lw_replay *replay)
{
    if (!host->is_known || replay->first_sync.monotonic_ns < host->earliest.monotonic_ns)
        host->earliest = replay->first_sync;
    host->is_known = true;
    if (replay->first_sync.kind != LW_CLOCK_COUNTER)
        return;
    add_pair(host, replay->first_pair);
    add_pair(host, replay->last_pair);
    add_pair(host, (struct lw_clock_pair){replay->last_sync.ticks, replay->last_sync.monotonic_ns});
}

static struct lw_stream_axis axis_of(const struct host *host, const struct lw_replay *replay)
{
    const struct lw_timebase monotonic = {host->earliest.monotonic_ns, host->earliest.wall_ns, 1};
    struct lw_stream_axis axis = {
        monotonic, monotonic, lw_timebase_place(&monotonic, replay->first_sync.monotonic_ns),
        lw_timebase_place(&monotonic,
                          LW_MAX(replay->last_sync.monotonic_ns, replay->last_pair.ns))};
    if (replay->first_sync.kind == LW_CLOCK_COUNTER) {
        const bool has_rate = host->last.ticks > host->first.ticks;
        axis.own =
            (struct lw_timebase){host->first.ticks, lw_timebase_place(&monotonic, host->first.ns),
                                 has_rate ? (long double)(host->last.ns - host->first.ns) /
                                                (long double)(host->last.ticks - host->first.ticks)
                                          : 0};
    } else if (replay->first_sync.kind == LW_CLOCK_OWN) {
        const double rate = replay->rate.ticks_per_second;
        axis.own = (struct lw_timebase){0, axis.start_ns, rate > 0 ? 1e9L / rate : 0};
        axis.end_ns = axis.start_ns;
    }
    return axis;
}

struct lw_stream_axis *lw_axes_make(const struct lw_timeline *timeline)
{
    const size_t count = timeline->streams.count;
    struct lw_stream_axis *axes = lw_allocate(count, sizeof *axes);
    struct host *hosts = lw_allocate(count, sizeof *hosts);
    uint32_t *host_of = lw_allocate(count, sizeof *host_of);
    struct lw_intern keys = {0};
    struct lw_buffer key = {0};
    for (size_t i = 0; i < count; i++) {
        const struct lw_timeline_stream *stream = &timeline->streams.items[i];
        lw_buffer_clear(&key);
        lw_buffer_add(&key, LW_SPAN_OF(stream->launch));
        lw_buffer_add(&key, stream->replay.process.host);
        host_of[i] = lw_intern(&keys, lw_buffer_span(&key));
        add_stream(&hosts[host_of[i]], &stream->replay);
    }
    for (size_t i = 0; i < count; i++)
        axes[i] = axis_of(&hosts[host_of[i]], &timeline->streams.items[i].replay);
    lw_buffer_free(&key);
    lw_intern_free(&keys);
    free(host_of);
    free(hosts);
    return axes;
}
