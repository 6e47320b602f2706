#include "analysis/timeline/layout.h"

struct survey {
    const struct lw_layout *layout;
    struct lw_laid_stream *laid;
    bool has_ticks;
    uint64_t first_ticks, last_ticks; /* on the stream's own clock */
};

static bool has_case(const struct lw_layout *layout, uint32_t repetition)
{
    return layout->selection->cases[layout->table->repetitions.items[repetition].case_id];
}

static bool is_selected(const struct lw_layout *layout, const struct lw_laid_stream *laid,
                        const struct lw_recorded_span *span)
{
    return has_case(layout, span->repetition) && layout->selection->phases[span->phase] &&
           (span->clock != LW_ON_STREAM_CLOCK || laid->axis.own.ns_per_tick > 0);
}

/* For a span that is not on a run's clock. */
static uint32_t find_track(struct lw_laid_stream *laid, const struct lw_recorded_span *span)
{
    struct lw_track track = {span->location, LW_TRACK_PHASES, 0};
    if (lw_span_is_repetition(span))
        track = (struct lw_track){0, LW_TRACK_REPETITIONS, 0};
    else if (span->role == LW_ROLE_REGION)
        track.kind = LW_TRACK_REGIONS;
    else if (span->role == LW_ROLE_MARKER)
        track.kind = LW_TRACK_MARKERS;
    else if (span->clock == LW_ON_MONOTONIC)
        track.kind = LW_TRACK_QUEUED;
    else if (span->role == LW_ROLE_LOOSE || span->role == LW_ROLE_UNTIMED)
        track.kind = LW_TRACK_LOOSE;
    if (track.kind != LW_TRACK_LOOSE && track.kind != LW_TRACK_QUEUED)
        return lw_tracks_find(&laid->tracks, track);
    return lw_tracks_find_free(&laid->tracks, track, span->start_ticks,
                               span->start_ticks + span->length_ticks);
}

static struct lw_laid_run *find_run(struct lw_laid_stream *laid,
                                    const struct lw_recorded_span *span)
{
    const uint32_t id = lw_intern(&laid->run_ids, LW_SPAN_OF(span->clock));
    if (id == laid->runs.count)
        (void)lw_array_push(&laid->runs, (struct lw_laid_run){span->run, span->location,
                                                              .first_ticks = span->start_ticks});
    return &laid->runs.items[id];
}

static void survey_run(struct lw_laid_run *run, const struct lw_recorded_span *span)
{
    run->known.earliest_ns = LW_MAX(run->known.earliest_ns, span->run.earliest_ns);
    run->known.latest_ns = LW_MIN(run->known.latest_ns, span->run.latest_ns);
    /* The host's rate is an estimate that goes on improving, and its start with it. */
    if (span->run.kind == LW_RUN_HOST || span->run.ticks_per_second != run->known.ticks_per_second)
        run->known = span->run;
    run->first_ticks = LW_MIN(run->first_ticks, span->start_ticks);
    run->last_ticks = LW_MAX(run->last_ticks, span->start_ticks + span->length_ticks);
}

static void survey_ticks(struct survey *survey, const struct lw_recorded_span *span)
{
    const uint64_t end_ticks = span->start_ticks + span->length_ticks;
    if (!survey->has_ticks || (int64_t)(span->start_ticks - survey->first_ticks) < 0)
        survey->first_ticks = span->start_ticks;
    if (!survey->has_ticks || (int64_t)(end_ticks - survey->last_ticks) > 0)
        survey->last_ticks = end_ticks;
    survey->has_ticks = true;
}

static void survey_span(void *context, const struct lw_recorded_span *span)
{
    struct survey *survey = context;
    struct lw_laid_stream *laid = survey->laid;
    struct lw_laid_run *run = span->clock >= LW_FIRST_RUN ? find_run(laid, span) : NULL;
    laid->spans[span->location] +=
        span->phase != LW_ROOT && span->role != LW_ROLE_DISCARDED && !span->is_open;
    for (size_t i = 0; i < span->amount_count; i++)
        if (lw_metric_is_work(span->amounts[i].metric))
            laid->work[span->location] += span->amounts[i].value;
    if (run)
        survey_run(run, span);
    else if (span->clock == LW_ON_STREAM_CLOCK)
        survey_ticks(survey, span);
    if (!is_selected(survey->layout, laid, span))
        return;
    laid->selected_spans++;
    laid->flags |= span->flags;
    laid->has_queued |= span->role == LW_ROLE_QUEUED;
    if (run)
        run->is_selected = true;
    else
        find_track(laid, span);
}

/*
 * A core does one thing at a time, whatever its frequency is said to be. A device has many queues.
 */
static void place_run(struct lw_laid_stream *laid, struct lw_laid_run *run, uint64_t *busy_until_ns)
{
    const struct lw_tape_run *known = &run->known;
    const uint64_t origin_ns = known->kind == LW_RUN_QUEUE ? known->earliest_ns : known->latest_ns;
    run->scale = (struct lw_timebase){
        0, lw_timebase_place(&laid->axis.monotonic, origin_ns),
        known->ticks_per_second ? 1e9L / (long double)known->ticks_per_second : 1};
    const uint64_t start_ns = lw_timebase_place(&run->scale, run->first_ticks);
    if (known->kind == LW_RUN_CORE && start_ns < LW_MAX(*busy_until_ns, laid->axis.start_ns))
        run->scale.wall_ns += LW_MAX(*busy_until_ns, laid->axis.start_ns) - start_ns;
    *busy_until_ns = lw_timebase_place(&run->scale, run->last_ticks);
    if (!run->is_selected)
        return;
    /* Cores may start before the first call of their process. */
    laid->axis.start_ns =
        LW_MIN(laid->axis.start_ns, lw_timebase_place(&run->scale, run->first_ticks));
    run->track =
        lw_tracks_find_free(&laid->tracks, (struct lw_track){run->location, LW_TRACK_PHASES, 0},
                            lw_timebase_place(&run->scale, run->first_ticks), *busy_until_ns);
}

static void survey_stream(const struct lw_layout *layout, struct lw_laid_stream *laid)
{
    const struct lw_replay *replay = &laid->stream->replay;
    struct survey survey = {layout, laid, .has_ticks = false};
    laid->spans = lw_allocate(replay->locations.count, sizeof *laid->spans);
    laid->work = lw_allocate(replay->locations.count, sizeof *laid->work);
    lw_timeline_each_span(layout->table->timeline, laid->stream, survey_span, &survey);
    if (replay->first_sync.kind == LW_CLOCK_OWN)
        laid->axis.own.ticks = survey.first_ticks;
    if (survey.has_ticks)
        laid->axis.end_ns =
            LW_MAX(laid->axis.end_ns, lw_timebase_place(&laid->axis.own, survey.last_ticks));
    uint64_t *busy_until_ns = lw_allocate(replay->locations.count, sizeof *busy_until_ns);
    LW_EACH(run, &laid->runs)
        place_run(laid, run, &busy_until_ns[run->location]);
    free(busy_until_ns);
    lw_tracks_rewind(&laid->tracks);
}

static bool has_points(const struct lw_layout *layout, const struct lw_timeline_stream *stream)
{
    LW_EACH(point, &stream->replay.points)
        if (layout->selection->metrics[point->metric])
            return true;
    return false;
}

/* A supervisor shows the whole command, where that has nothing finer to show. */
static void choose_shown(struct lw_layout *layout)
{
    bool *has_process = lw_allocate(layout->table->launches.count, sizeof *has_process);
    for (size_t i = 0; i < layout->stream_count; i++) {
        const struct lw_timeline_stream *stream = layout->streams[i].stream;
        has_process[stream->launch] |= stream->replay.process.pid != LW_NO_PLACE;
    }
    layout->origin_ns = UINT64_MAX;
    for (size_t i = 0; i < layout->stream_count; i++) {
        struct lw_laid_stream *laid = &layout->streams[i];
        const struct lw_timeline_stream *stream = laid->stream;
        laid->is_shown = laid->selected_spans > 0 ||
                         (has_case(layout, stream->repetitions[0]) &&
                          (has_points(layout, stream) ||
                           (!has_process[stream->launch] && layout->selection->phases[LW_ROOT])));
        if (laid->is_shown)
            layout->origin_ns = LW_MIN(layout->origin_ns, laid->axis.start_ns);
    }
    free(has_process);
}

void lw_layout_make(struct lw_layout *layout, struct lw_table *table,
                    const struct lw_selection *selection)
{
    const size_t count = table->timeline->streams.count;
    *layout = (struct lw_layout){table, selection, lw_allocate(count, sizeof *layout->streams),
                                 .stream_count = count};
    struct lw_stream_axis *axes = lw_axes_make(table->timeline);
    for (size_t i = 0; i < count; i++) {
        layout->streams[i].stream = &table->timeline->streams.items[i];
        layout->streams[i].axis = axes[i];
        survey_stream(layout, &layout->streams[i]);
    }
    free(axes);
    choose_shown(layout);
    lw_layout_warn(layout);
}

void lw_layout_free(struct lw_layout *layout)
{
    for (size_t i = 0; i < layout->stream_count; i++) {
        struct lw_laid_stream *laid = &layout->streams[i];
        lw_tracks_free(&laid->tracks);
        lw_intern_free(&laid->run_ids);
        lw_array_free(&laid->runs);
        free(laid->spans);
        free(laid->work);
    }
    free(layout->streams);
}

bool lw_layout_place(const struct lw_layout *layout, struct lw_laid_stream *laid,
                     const struct lw_recorded_span *span, struct lw_laid_span *placed)
{
    if (!is_selected(layout, laid, span))
        return false;
    const struct lw_laid_run *run = span->clock >= LW_FIRST_RUN ? find_run(laid, span) : NULL;
    const struct lw_timebase *scale = run                              ? &run->scale
                                      : span->clock == LW_ON_MONOTONIC ? &laid->axis.monotonic
                                                                       : &laid->axis.own;
    /* Both ends are rounded, and not the length, so that spans that nest or touch still do. */
    const uint64_t start_ns = lw_timebase_place(scale, span->start_ticks);
    const uint64_t end_ns = span->is_open
                                ? laid->axis.end_ns
                                : lw_timebase_place(scale, span->start_ticks + span->length_ticks);
    *placed = (struct lw_laid_span){
        run ? run->track : find_track(laid, span), lw_layout_since_origin(layout, start_ns),
        end_ns - LW_MIN(start_ns, end_ns),
        (uint64_t)lw_timebase_length(scale,
                                     (int64_t)LW_MIN(span->excluded_ticks, span->length_ticks)),
        !run || run->known.ticks_per_second > 0};
    return true;
}
