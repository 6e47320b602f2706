#include "counters/meter.h"

#include "base/clock.h"
#include "counters/catalog.h"
#include "counters/keep.h"
#include "counters/poller.h"

#define DEFAULT_POLL_NS (20 * LW_NS_PER_MS)

/* The meter's counters from `first` on, which come from one source. */
struct channel {
    struct lw_probe probe;
    const struct lw_source *source;
    size_t first;
    bool cached;
    uint64_t poll_ns, due_ns;
    pthread_mutex_t reading; /* held around the source's calls; taken before `tracking` */
    pthread_mutex_t tracking;
};

struct lw_meter {
    size_t count;
    /* These are sorted by source. Counters that were absent from the start come last. */
    struct lw_counter *counters;
    size_t *places; /* in the caller's order */
    struct lw_counter_track *tracks;
    struct lw_reading *raw;
    struct channel *channels;
    size_t channel_count;
    struct lw_poller poller;
    uint32_t fork_count;
};

static void refresh(struct lw_meter *meter, struct channel *channel, const struct lw_reading *since)
{
    struct lw_reading *raw = meter->raw + channel->first;
    memset(raw, 0, channel->probe.count * sizeof *raw);
    channel->source->read(&channel->probe, since, raw);
    pthread_mutex_lock(&channel->tracking);
    for (size_t i = 0; i < channel->probe.count; i++)
        lw_counter_track_add(&meter->tracks[channel->first + i], &channel->probe.counters[i],
                             &raw[i]);
    pthread_mutex_unlock(&channel->tracking);
}

static void copy_totals(struct lw_meter *meter, struct channel *channel, struct lw_reading *now)
{
    const uint64_t time_ns = lw_monotonic_ns();
    pthread_mutex_lock(&channel->tracking);
    for (size_t i = 0; i < channel->probe.count; i++) {
        now[i] = meter->tracks[channel->first + i].total;
        now[i].time_ns = time_ns;
    }
    pthread_mutex_unlock(&channel->tracking);
}

static void read_tracked(struct lw_meter *meter, struct channel *channel,
                         const struct lw_reading *since, struct lw_reading *now)
{
    if (channel->cached) {
        copy_totals(meter, channel, now);
        return;
    }
    /* A thread that was cancelled in a read would keep the lock for ever. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&channel->reading);
    refresh(meter, channel, since);
    copy_totals(meter, channel, now);
    pthread_mutex_unlock(&channel->reading);
    pthread_setcancelstate(cancel_state, NULL);
}

static inline void read_channel(struct lw_meter *meter, struct channel *channel,
                                const struct lw_reading *marks, struct lw_reading *now)
{
    const struct lw_reading *since = marks ? marks + channel->first : NULL;
    now += channel->first;
    if (channel->source->direct) {
        memset(now, 0, channel->probe.count * sizeof *now);
        channel->source->read(&channel->probe, since, now);
    } else {
        read_tracked(meter, channel, since, now);
    }
}

static uint64_t poll_channels(void *context)
{
    struct lw_meter *meter = context;
    uint64_t next_ns = UINT64_MAX;
    for (size_t i = 0; i < meter->channel_count; i++) {
        struct channel *channel = &meter->channels[i];
        if (channel->poll_ns == 0)
            continue;
        if (channel->due_ns <= lw_monotonic_ns()) {
            pthread_mutex_lock(&channel->reading);
            refresh(meter, channel, NULL);
            pthread_mutex_unlock(&channel->reading);
            channel->due_ns = lw_monotonic_ns() + channel->poll_ns;
        }
        next_ns = LW_MIN(next_ns, channel->due_ns);
    }
    return next_ns;
}

static void plan_polling(struct channel *channel, bool in_phases)
{
    for (size_t i = 0; i < channel->probe.count; i++) {
        const struct lw_counter *counter = &channel->probe.counters[i];
        const bool cached = in_phases && (counter->traits & LW_TRAIT_SLOW);
        uint64_t poll_ns = counter->poll_ns;
        if (poll_ns == 0 && (cached || counter->kind == LW_KIND_GAUGE))
            poll_ns = DEFAULT_POLL_NS;
        if (poll_ns != 0 && (channel->poll_ns == 0 || poll_ns < channel->poll_ns))
            channel->poll_ns = poll_ns;
        channel->cached |= cached;
    }
}

static void take_counters(struct lw_meter *meter, const struct lw_counter *counters, size_t count,
                          const struct lw_source *source)
{
    for (size_t i = 0; i < count; i++) {
        if ((counters[i].absent ? NULL : counters[i].source) != source)
            continue;
        meter->places[meter->count] = i;
        meter->counters[meter->count++] = counters[i];
    }
}

static void make_channels(struct lw_meter *meter, const struct lw_counter *counters, size_t count,
                          struct lw_meter_options options)
{
    for (const struct lw_source *const *source = lw_sources; *source; source++) {
        const size_t first = meter->count;
        take_counters(meter, counters, count, *source);
        if (meter->count == first)
            continue;
        struct channel *channel = &meter->channels[meter->channel_count++];
        *channel = (struct channel){.probe = {.counters = meter->counters + first,
                                              .count = meter->count - first,
                                              .target = options.target,
                                              .sink = options.sink},
                                    .source = *source,
                                    .first = first,
                                    .reading = PTHREAD_MUTEX_INITIALIZER,
                                    .tracking = PTHREAD_MUTEX_INITIALIZER};
        if (!(*source)->direct && !(*source)->thread_bound)
            plan_polling(channel, options.in_phases);
    }
    take_counters(meter, counters, count, NULL);
}

static void open_channels(struct lw_meter *meter, bool polled)
{
    for (size_t i = 0; i < meter->channel_count; i++) {
        struct channel *channel = &meter->channels[i];
        if ((channel->poll_ns > 0) == polled && channel->source->open)
            channel->source->open(&channel->probe);
    }
}

static void start_polling(struct lw_meter *meter)
{
    bool needed = false;
    for (size_t i = 0; i < meter->channel_count; i++)
        needed |= meter->channels[i].poll_ns > 0;
    const int error = needed ? lw_poller_start(&meter->poller, poll_channels, meter) : 0;
    for (size_t i = 0; error != 0 && i < meter->channel_count; i++)
        if (meter->channels[i].poll_ns > 0)
            lw_probe_refuse(
                &meter->channels[i].probe,
                lw_keep("no thread to poll it: pthread_create: %s", lw_errno_text(error)));
}

static void free_meter(struct lw_meter *meter)
{
    free(meter->counters);
    free(meter->places);
    free(meter->tracks);
    free(meter->raw);
    free(meter->channels);
    free(meter);
}

struct lw_meter *lw_meter_open(const struct lw_counter *counters, size_t count,
                               struct lw_meter_options options)
{
    struct lw_meter *meter = lw_allocate(1, sizeof *meter);
    if (!meter)
        return NULL;
    meter->counters = lw_allocate(count, sizeof *meter->counters);
    meter->places = lw_allocate(count, sizeof *meter->places);
    meter->tracks = lw_allocate(count, sizeof *meter->tracks);
    meter->raw = lw_allocate(count, sizeof *meter->raw);
    meter->channels = lw_allocate(LW_MIN(count, LW_MOST_SOURCES), sizeof *meter->channels);
    if (!meter->counters || !meter->places || !meter->tracks || !meter->raw || !meter->channels) {
        free_meter(meter);
        return NULL;
    }
    lw_watch_forks();
    meter->fork_count = lw_fork_count;
    make_channels(meter, counters, count, options);
    /* In this order, so that the poller inherits no perf events and its work is not counted. */
    open_channels(meter, true);
    start_polling(meter);
    open_channels(meter, false);
    return meter;
}

bool lw_meter_is_inherited(const struct lw_meter *meter)
{
    return meter->fork_count != lw_fork_count;
}

void lw_meter_halt(struct lw_meter *meter)
{
    if (!meter || lw_meter_is_inherited(meter))
        return;
    lw_poller_stop(&meter->poller);
    for (size_t i = 0; i < meter->channel_count; i++)
        if (meter->channels[i].source->halt)
            meter->channels[i].source->halt(&meter->channels[i].probe);
}

int lw_meter_close(struct lw_meter *meter, struct lw_error *error)
{
    if (!meter)
        return 0;
    const bool forked = lw_meter_is_inherited(meter);
    lw_meter_halt(meter);
    for (size_t i = 0; i < meter->channel_count; i++) {
        meter->channels[i].probe.forked = forked;
        if (meter->channels[i].source->close)
            meter->channels[i].source->close(&meter->channels[i].probe);
    }
    const int failure = forked || !error ? 0 : lw_meter_error(meter, error);
    free_meter(meter);
    return failure;
}

void lw_meter_begin(struct lw_meter *meter, struct lw_reading *marks)
{
    for (size_t i = 0; i < meter->channel_count; i++)
        read_channel(meter, &meter->channels[i], NULL, marks);
}

void lw_meter_compare(const struct lw_meter *meter, const struct lw_reading *earlier,
                      const struct lw_reading *later, struct lw_amount *amounts)
{
    for (size_t i = 0; i < meter->count; i++)
        lw_amount_between(&meter->counters[i], &earlier[i], &later[i], &amounts[meter->places[i]]);
}

void lw_meter_measure(struct lw_meter *meter, const struct lw_reading *marks,
                      struct lw_reading *now, struct lw_amount *amounts)
{
    for (size_t i = meter->channel_count; i-- > 0;)
        read_channel(meter, &meter->channels[i], marks, now);
    lw_meter_compare(meter, marks, now, amounts);
}

void lw_meter_forget(struct lw_meter *meter, const struct lw_reading *marks)
{
    for (size_t i = 0; i < meter->channel_count; i++) {
        struct channel *channel = &meter->channels[i];
        if (channel->source->forget && !lw_meter_is_inherited(meter))
            channel->source->forget(&channel->probe, marks + channel->first);
    }
}

static bool reset_hardware(struct channel *channel)
{
    if (!channel->source->reset)
        return false;
    pthread_mutex_lock(&channel->reading);
    const bool was_reset = channel->source->reset(&channel->probe);
    pthread_mutex_unlock(&channel->reading);
    return was_reset;
}

void lw_meter_continue(struct lw_meter *meter, struct lw_reading *marks,
                       const struct lw_reading *now)
{
    lw_meter_forget(meter, marks);
    for (size_t i = 0; i < meter->channel_count; i++) {
        struct channel *channel = &meter->channels[i];
        if (reset_hardware(channel) || (channel->probe.counters->traits & LW_TRAIT_SPAN) || !now)
            read_channel(meter, channel, NULL, marks);
        else
            memcpy(marks + channel->first, now + channel->first,
                   channel->probe.count * sizeof *now);
    }
}

int lw_meter_error(struct lw_meter *meter, struct lw_error *error)
{
    int first = 0;
    for (size_t i = 0; i < meter->channel_count; i++) {
        struct channel *channel = &meter->channels[i];
        pthread_mutex_lock(&channel->reading);
        if (first == 0 && channel->probe.error != 0) {
            first = channel->probe.error;
            lw_error_set(error, "%s", channel->probe.failure);
        }
        channel->probe.error = 0;
        pthread_mutex_unlock(&channel->reading);
    }
    return first;
}

const char *lw_meter_caveat(const struct lw_meter *meter)
{
    for (size_t i = 0; i < meter->channel_count; i++)
        if (meter->channels[i].probe.caveat)
            return meter->channels[i].probe.caveat;
    return NULL;
}

const struct lw_probe *lw_meter_only_probe(const struct lw_meter *meter)
{
    const bool is_one = meter->channel_count == 1 && meter->channels->probe.count == meter->count;
    return is_one ? &meter->channels->probe : NULL;
}
