#include "table/decoder.h"

#include "table/readers/reader.h"

#include <math.h>

static inline struct lw_meaning *find(const struct lw_decoder *decoder, enum lw_term term,
                                      uint64_t number)
{
    return lw_glossary_find(&decoder->replay->glossary, term, number);
}

static bool define(struct lw_decoder *decoder, enum lw_term term, uint64_t number,
                   struct lw_meaning meaning)
{
    return lw_glossary_define(&decoder->replay->glossary, term, number, meaning);
}

/* Gives the number the place of the last item of an array of `count`. */
static bool define_last(struct lw_decoder *decoder, enum lw_term term, uint64_t number,
                        size_t count)
{
    return define(decoder, term, number, (struct lw_meaning){.id = (uint32_t)count - 1});
}

static bool define_outside(struct lw_decoder *decoder, uint64_t context)
{
    struct lw_replay *replay = decoder->replay;
    const struct lw_replay_pass pass = {.benchmark = LW_NO_ID,
                                        .parameters = decoder->parameter_set};
    if (define_last(decoder, LW_TERM_OUTSIDE, pass.parameters, replay->passes.count + 1))
        (void)lw_array_push(&replay->passes, pass);
    return !lw_context_is_repetition(context) &&
           define(decoder, LW_TERM_CONTEXT, context,
                  *find(decoder, LW_TERM_OUTSIDE, pass.parameters));
}

/* Each of these reads one entry, and gives false if it makes no sense. */

static bool read_clock(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint64_t ticks_per_second = lw_get_uint(fields);
    struct lw_clock_pair pair;
    pair.ticks = lw_get_uint(fields);
    pair.ns = lw_get_uint(fields);
    if (fields->broken)
        return false;
    if (!decoder->has_clock)
        decoder->replay->first_pair = decoder->replay->last_pair = pair;
    decoder->has_clock = true;
    if (ticks_per_second > 0) {
        decoder->replay->rate = (struct lw_clock_rate){(double)ticks_per_second, false};
    } else if (pair.ns > decoder->replay->last_pair.ns) {
        decoder->replay->last_pair = pair;
        decoder->replay->rate = lw_clock_calibrate(decoder->replay->first_pair, pair);
    }
    return true;
}

/* The processes of a launch mostly define the same phases in the same order. */
static uint32_t add_phase(struct lw_decoder *decoder, uint32_t parent, struct lw_span name)
{
    struct lw_table *table = decoder->table;
    const uint32_t guess = decoder->last_phase + 1;
    const struct lw_phase *phase =
        guess < lw_intern_count(&table->phases) ? lw_table_phase(table, guess) : NULL;
    const bool is_right = phase && phase->parent == parent &&
                          lw_span_equal(lw_intern_key(&table->texts, phase->name), name);
    return decoder->last_phase = is_right ? guess : lw_table_add_phase(table, parent, name);
}

static bool read_phase(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint32_t number = lw_get_uint32(fields);
    const struct lw_meaning *parent = find(decoder, LW_TERM_PHASE, lw_get_uint32(fields));
    const struct lw_span name = lw_get_text(fields);
    return parent && parent->depth < LW_MAX_PHASE_DEPTH && !fields->broken &&
           define(decoder, LW_TERM_PHASE, number,
                  (struct lw_meaning){.id = add_phase(decoder, parent->id, name),
                                      .depth = parent->depth + 1});
}

static bool read_metric(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint32_t number = lw_get_uint32(fields);
    struct lw_replay_metric metric = {lw_get_metric(fields), LW_NO_ID};
    const struct lw_metric_entry *entry = &metric.entry;
    if ((uint32_t)entry->kind >= LW_KINDS || (uint32_t)entry->extent >= LW_EXTENTS ||
        (uint32_t)entry->encoding > LW_ENCODING_REAL)
        decoder->replay->is_newer = true;
    else if (!fields->broken)
        metric.id = lw_table_add_metric(decoder->table, entry->name, entry->unit, entry->kind,
                                        entry->extent);
    return lw_array_push(&decoder->replay->metrics, metric) &&
           define_last(decoder, LW_TERM_METRIC, number, decoder->replay->metrics.count);
}

static bool read_location(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint32_t number = lw_get_uint32(fields);
    const struct lw_location_entry location = lw_get_location(fields);
    return lw_array_push(&decoder->replay->locations, location) &&
           define_last(decoder, LW_TERM_LOCATION, number, decoder->replay->locations.count);
}

static bool read_successor(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint32_t thread = lw_get_uint32(fields), first = lw_get_uint32(fields);
    return define(decoder, LW_TERM_SUCCESSOR, thread, (struct lw_meaning){.id = first});
}

static bool read_reason(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint32_t number = lw_get_uint32(fields);
    const struct lw_span text = lw_get_text(fields);
    const uint32_t id = lw_table_add_text(decoder->table, text.size ? text : lw_span("no value"));
    return define(decoder, LW_TERM_REASON, number, (struct lw_meaning){.id = id});
}

static bool read_parameter(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const uint64_t context = lw_get_uint(fields);
    const struct lw_span name = lw_get_text(fields);
    const struct lw_value value = lw_get_value(fields);
    if (fields->broken || (value.type == LW_VALUE_REAL && !isfinite(value.real)))
        return false;
    const struct lw_parameter changed = lw_table_add_parameter(decoder->table, name, value);
    size_t kept = 0;
    LW_EACH(parameter, &decoder->parameters)
        if (parameter->name != changed.name)
            decoder->parameters.items[kept++] = *parameter;
    decoder->parameters.count = kept;
    if (value.type != LW_VALUE_UNSET && kept == LW_MAX_PARAMETERS)
        return false;
    if (value.type != LW_VALUE_UNSET)
        (void)lw_array_push(&decoder->parameters, changed);
    const uint32_t own = lw_table_add_parameters(decoder->table, decoder->parameters.items,
                                                 decoder->parameters.count);
    decoder->parameter_set = lw_table_join_parameters(decoder->table, decoder->launch, own);
    /* A repetition that never ends takes the last values that are known. */
    if (decoder->replay->has_open_repetition)
        decoder->replay->passes.items[decoder->open_pass].parameters = decoder->parameter_set;
    return define_outside(decoder, context);
}

static bool read_repetition_begin(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay *replay = decoder->replay;
    const uint64_t context = lw_get_uint(fields);
    struct lw_replay_pass pass = {.benchmark =
                                      lw_table_add_text(decoder->table, lw_get_text(fields)),
                                  .parameters = decoder->parameter_set,
                                  .is_used = true};
    pass.flags = (lw_get_uint32(fields) & LW_REPETITION_FLAGS) | LW_FLAG_UNFINISHED;
    if (fields->broken || !lw_context_is_repetition(context) ||
        !define_last(decoder, LW_TERM_CONTEXT, context, replay->passes.count + 1))
        return false;
    decoder->open_pass = (uint32_t)replay->passes.count;
    replay->has_open_repetition = true;
    return lw_array_push(&replay->passes, pass);
}

static bool read_repetition_end(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay *replay = decoder->replay;
    const struct lw_meaning *context = find(decoder, LW_TERM_CONTEXT, lw_get_uint(fields));
    const uint32_t flags = lw_get_uint32(fields);
    if (fields->broken || !context || !replay->has_open_repetition ||
        context->id != decoder->open_pass)
        return false;
    replay->passes.items[context->id].flags = flags & LW_REPETITION_FLAGS;
    replay->passes.items[context->id].rate = replay->rate;
    replay->has_open_repetition = false;
    return true;
}

/* Where the tally goes among the replay's; LW_NO_ID if a later state of it is there already. */
static uint32_t place_tally(struct lw_decoder *decoder, const struct lw_tally *tally)
{
    const struct lw_meaning fresh = {.id = (uint32_t)decoder->replay->tallies.count,
                                     .epoch = tally->epoch,
                                     .calls = tally->calls};
    struct lw_meaning *slot = tally->slot ? find(decoder, LW_TERM_SLOT, tally->slot) : NULL;
    if (!slot) {
        if (tally->slot)
            define(decoder, LW_TERM_SLOT, tally->slot, fresh);
        return fresh.id;
    }
    if (tally->epoch > slot->epoch)
        *slot = fresh;
    if (tally->epoch < slot->epoch || tally->calls < slot->calls)
        return LW_NO_ID;
    slot->calls = tally->calls;
    return slot->id;
}

static bool read_tally(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay *replay = decoder->replay;
    const struct lw_span whole = fields->rest;
    struct lw_tally tally;
    lw_get_tally(fields, &tally);
    const struct lw_meaning *context = find(decoder, LW_TERM_CONTEXT, tally.context),
                            *phase = find(decoder, LW_TERM_PHASE, tally.phase),
                            *metric = find(decoder, LW_TERM_METRIC, tally.metric),
                            *location = find(decoder, LW_TERM_LOCATION, tally.location),
                            *reason =
                                tally.missing ? find(decoder, LW_TERM_REASON, tally.missing) : NULL;
    if (fields->broken || !context || !phase || !metric || !location || (tally.missing && !reason))
        return false;
    replay->is_newer |= tally.flags >> LW_FLAG_BITS != 0;
    if (replay->metrics.items[metric->id].id == LW_NO_ID || tally.flags >> LW_FLAG_BITS != 0)
        return true;
    const struct lw_replay_tally kept = {
        context->id,          metric->id, location->id, phase->id, reason ? reason->id : 0,
        (uint32_t)whole.size, whole.data};
    replay->passes.items[kept.pass].is_used = true;
    const uint32_t place = place_tally(decoder, &tally);
    if (place != LW_NO_ID && lw_array_extend(&replay->tallies, (size_t)place + 1))
        replay->tallies.items[place] = kept;
    return true;
}

static bool read_unclosed(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const struct lw_meaning *phase = find(decoder, LW_TERM_PHASE, lw_get_uint32(fields));
    struct lw_replay_unclosed unclosed = {.phase = phase ? phase->id : 0};
    unclosed.discarded = lw_get_uint(fields);
    unclosed.is_open = lw_get_uint(fields) != 0;
    return phase && !fields->broken && lw_array_push(&decoder->replay->unclosed, unclosed);
}

static bool read_check_failed(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const struct lw_meaning *context = find(decoder, LW_TERM_CONTEXT, lw_get_uint(fields));
    if (!context)
        return false;
    decoder->replay->passes.items[context->id].flags |= LW_FLAG_FAILED;
    decoder->replay->passes.items[context->id].is_used = true;
    return true;
}

static bool read_point(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const struct lw_meaning *number = find(decoder, LW_TERM_METRIC, lw_get_uint32(fields));
    const uint64_t time_ns = lw_get_uint(fields), amount = lw_get_uint(fields);
    const uint64_t monotonic_ns = lw_get_uint(fields);
    if (!number || fields->broken)
        return false;
    struct lw_table *table = decoder->table;
    const struct lw_replay_metric *metric = &decoder->replay->metrics.items[number->id];
    const struct lw_point point = {
        (double)time_ns / 1e9,
        (double)lw_metric_amount(&metric->entry, decoder->replay->rate, amount)};
    if (metric->id == LW_NO_ID || !(point.value >= 0 && isfinite(point.value)))
        return true;
    if (table->timeline && monotonic_ns != 0)
        (void)lw_array_push(&decoder->replay->points,
                            (struct lw_replay_point){metric->id, monotonic_ns, point.value});
    if (!decoder->has_series || table->series.items[table->series.count - 1].metric != metric->id)
        (void)lw_array_push(&table->series, (struct lw_series){decoder->launch, metric->id,
                                                               decoder->replay->process.pid,
                                                               (uint32_t)table->points.count, 0});
    decoder->has_series = true;
    table->series.items[table->series.count - 1].point_count++;
    return lw_array_push(&table->points, point);
}

static bool (*const readers[LW_ENTRY_TYPES])(struct lw_decoder *, struct lw_cursor *) = {
    [LW_ENTRY_CLOCK] = read_clock,
    [LW_ENTRY_PHASE] = read_phase,
    [LW_ENTRY_METRIC] = read_metric,
    [LW_ENTRY_LOCATION] = read_location,
    [LW_ENTRY_SUCCESSOR] = read_successor,
    [LW_ENTRY_REASON] = read_reason,
    [LW_ENTRY_PARAMETER] = read_parameter,
    [LW_ENTRY_REPETITION_BEGIN] = read_repetition_begin,
    [LW_ENTRY_REPETITION_END] = read_repetition_end,
    [LW_ENTRY_TALLY] = read_tally,
    [LW_ENTRY_UNCLOSED] = read_unclosed,
    [LW_ENTRY_CHECK_FAILED] = read_check_failed,
    [LW_ENTRY_POINT] = read_point,
};

bool lw_decoder_read(struct lw_decoder *decoder, struct lw_span entries)
{
    struct lw_cursor cursor = {entries, false}, fields;
    uint32_t type;
    while (lw_get_entry(&cursor, &type, &fields)) {
        const bool makes_sense = type < LW_ENTRY_TYPES && readers[type]
                                     ? readers[type](decoder, &fields)
                                     : lw_decoder_read_course(decoder, type, &fields);
        if (!makes_sense || fields.broken)
            return false;
    }
    return !cursor.broken;
}

void lw_decoder_start(struct lw_decoder *decoder, struct lw_replay *replay, struct lw_table *table,
                      uint32_t launch)
{
    *decoder = (struct lw_decoder){.replay = replay,
                                   .table = table,
                                   .launch = launch,
                                   .parameter_set = table->launches.items[launch].parameters};
    define(decoder, LW_TERM_PHASE, 0, (struct lw_meaning){.id = LW_ROOT});
    define_outside(decoder, LW_FIRST_CONTEXT);
}

void lw_decoder_free(struct lw_decoder *decoder)
{
    lw_array_free(&decoder->parameters);
}
