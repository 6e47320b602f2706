#include "table/timeline.h"

#include <math.h>

static void count_calls(struct lw_timeline_stream *stream)
{
    const struct lw_replay *replay = &stream->replay;
    stream->calls = lw_allocate(replay->locations.count, sizeof *stream->calls);
    stream->work = lw_allocate(replay->locations.count, sizeof *stream->work);
    LW_EACH(kept, &replay->tallies) {
        const struct lw_location_entry *location = &replay->locations.items[kept->location];
        struct lw_tally tally;
        lw_get_tally(&(struct lw_cursor){{kept->fields, kept->size_bytes}, false}, &tally);
        stream->flags |= tally.flags & LW_FLAG_EMULATED;
        /* A time that has neither thread nor device is a sum, and was never a call. */
        if (lw_span_is(replay->metrics.items[kept->metric].entry.name, "time") &&
            replay->metrics.items[kept->metric].entry.kind == LW_KIND_DURATION &&
            kept->phase != LW_ROOT &&
            (location->thread != LW_NO_PLACE || location->device.size > 0))
            stream->calls[kept->location] += tally.calls;
        if (lw_metric_is_work(&replay->metrics.items[kept->metric]))
            stream->work[kept->location] += (long double)tally.total;
    }
}

void lw_timeline_add_stream(struct lw_timeline *timeline, uint32_t launch, uint64_t number,
                            struct lw_replay *replay, uint32_t *repetitions)
{
    struct lw_timeline_stream stream = {.launch = launch, .number = number, .replay = *replay};
    stream.repetitions = repetitions;
    count_calls(&stream);
    lw_array_free(&stream.replay.tallies);
    (void)lw_array_push(&timeline->streams, stream);
    *replay = (struct lw_replay){0};
}

/* The longest copy of a tape comes first. */
static int compare_chunks(const void *a, const void *b)
{
    const struct lw_chunk *x = a, *y = b;
    if (x->stream != y->stream)
        return LW_COMPARE(x->stream, y->stream);
    return x->offset != y->offset ? LW_COMPARE(x->offset, y->offset)
                                  : LW_COMPARE(y->payload.size, x->payload.size);
}

static int compare_streams(const void *a, const void *b)
{
    const struct lw_timeline_stream *x = a, *y = b;
    if (x->launch != y->launch)
        return LW_COMPARE(x->launch, y->launch);
    return x->replay.process.rank != y->replay.process.rank
               ? LW_COMPARE(x->replay.process.rank, y->replay.process.rank)
               : LW_COMPARE(x->number, y->number);
}

void lw_timeline_settle(struct lw_timeline *timeline, struct lw_table *table,
                        const struct lw_intern *streams, struct lw_record_files *files)
{
    LW_EACH(chunk, &timeline->chunks)
        chunk->stream = lw_intern_find(streams, LW_SPAN_OF(chunk->stream));
    lw_array_sort(&timeline->chunks, compare_chunks);
    lw_array_sort(&timeline->streams, compare_streams);
    if (timeline->chunks.count > 0 &&
        timeline->chunks.items[timeline->chunks.count - 1].stream == LW_NO_ID)
        lw_table_warn(table, "timeline-without-record",
                      "some spans are left out, since the record that has their names is not among "
                      "the inputs; give the study's whole folder");
    timeline->files = *files;
    *files = (struct lw_record_files){0};
}

void lw_timeline_free(struct lw_timeline *timeline)
{
    LW_EACH(stream, &timeline->streams) {
        lw_replay_free(&stream->replay);
        free(stream->repetitions);
        free(stream->calls);
        free(stream->work);
    }
    lw_array_free(&timeline->streams);
    lw_array_free(&timeline->chunks);
    lw_record_files_free(&timeline->files);
}

struct walk {
    const struct lw_timeline_stream *stream;
    lw_span_visitor *visit;
    void *context;
    bool has_span; /* it waits for its amounts */
    struct lw_recorded_span span;
    LW_ARRAY(struct lw_span_amount) amounts;
};

static void pass_on(struct walk *walk)
{
    walk->span.amounts = walk->amounts.items;
    walk->span.amount_count = walk->amounts.count;
    if (walk->has_span)
        walk->visit(walk->context, &walk->span);
    walk->has_span = false;
    walk->amounts.count = 0;
}

static void take_span(struct walk *walk, const struct lw_tape_setting *setting,
                      const struct lw_tape_span *span)
{
    const struct lw_glossary *glossary = &walk->stream->replay.glossary;
    const struct lw_meaning *phase = lw_glossary_find(glossary, LW_TERM_PHASE, span->phase),
                            *pass = lw_glossary_find(glossary, LW_TERM_CONTEXT, setting->context),
                            *location =
                                lw_glossary_find(glossary, LW_TERM_LOCATION, setting->location);
    pass_on(walk);
    walk->has_span = phase && pass && location && (uint32_t)span->role < LW_ROLES &&
                     setting->flags >> LW_FLAG_BITS == 0 && span->length_ticks <= INT64_MAX;
    if (walk->has_span)
        walk->span = (struct lw_recorded_span){.phase = phase->id,
                                               .repetition = walk->stream->repetitions[pass->id],
                                               .location = location->id,
                                               .flags = setting->flags,
                                               .role = span->role,
                                               .clock = setting->clock,
                                               .start_ticks = span->end_ticks - span->length_ticks,
                                               .length_ticks = span->length_ticks,
                                               .excluded_ticks = span->excluded_ticks};
}

static void take_amount(struct walk *walk, const struct lw_tape_amount *amount)
{
    const struct lw_replay *replay = &walk->stream->replay;
    const struct lw_meaning *number =
                                lw_glossary_find(&replay->glossary, LW_TERM_METRIC, amount->metric),
                            *reason = lw_glossary_find(&replay->glossary, LW_TERM_REASON,
                                                       amount->missing);
    const struct lw_replay_metric *metric = number ? &replay->metrics.items[number->id] : NULL;
    if (!metric || metric->id == LW_NO_ID || amount->flags >> LW_FLAG_BITS != 0)
        return;
    (void)lw_array_push(
        &walk->amounts,
        (struct lw_span_amount){
            metric,
            amount->missing ? NAN : lw_metric_amount(&metric->entry, replay->rate, amount->amount),
            amount->flags, amount->missing && reason ? reason->id : 0});
}

static void walk_chunk(struct walk *walk, const struct lw_chunk *chunk)
{
    struct lw_tape_reader reader = {.cursor = {chunk->payload, false}};
    for (enum lw_tape_entry_type type; (type = lw_tape_read(&reader)) != 0;) {
        if (type == LW_TAPE_AMOUNT)
            take_amount(walk, &reader.amount);
        if (type != LW_TAPE_SPAN)
            continue;
        take_span(walk, &reader.setting, &reader.span);
        if (reader.setting.clock < LW_FIRST_RUN)
            continue;
        walk->span.run = reader.run;
        walk->has_span &=
            reader.run.id == reader.setting.clock && (uint32_t)reader.run.kind < LW_RUN_KINDS;
    }
    pass_on(walk);
}

static void walk_open_spans(struct walk *walk)
{
    const struct lw_replay *replay = &walk->stream->replay;
    LW_EACH(open, &replay->open_spans) {
        /* It was inside its begin, and had not read the clock. */
        if (open->span.end_ticks == 0 && replay->first_sync.kind != LW_CLOCK_OWN)
            continue;
        take_span(walk, &open->setting, &open->span);
        walk->span.is_open = true;
    }
    pass_on(walk);
}

static size_t first_chunk_of(const struct lw_timeline *timeline, uint64_t stream)
{
    size_t low = 0, high = timeline->chunks.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (timeline->chunks.items[middle].stream < stream)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lw_timeline_each_span(struct lw_timeline *timeline, const struct lw_timeline_stream *stream,
                           lw_span_visitor *visit, void *context)
{
    struct walk walk = {.stream = stream, .visit = visit, .context = context};
    const struct lw_chunk *chunks = timeline->chunks.items;
    const size_t first = first_chunk_of(timeline, stream->number);
    for (size_t i = first; i < timeline->chunks.count && chunks[i].stream == stream->number; i++) {
        if (i > first && chunks[i].offset == chunks[i - 1].offset)
            continue;
        walk_chunk(&walk, &chunks[i]);
        lw_record_files_touch(&timeline->files, &chunks[i]);
    }
    walk_open_spans(&walk);
    lw_array_free(&walk.amounts);
}
