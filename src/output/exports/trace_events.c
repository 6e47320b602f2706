#include "output/exports/trace_events.h"

#include "output/table_json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The last span of a track within one parent phase. */
struct sibling {
    uint64_t start_ns, length_ns;
    double moved_start_us; /* as written, or 0 if that was start_ns */
};

struct writer {
    const struct lw_trace_process *process;
    const struct lw_table *table;
    struct lw_buffer name;
    uint64_t *counted_until_ns; /* by location: the end of its last span with counters */
    struct lw_intern sibling_keys;
    LW_ARRAY(struct sibling) siblings;
};

/* By hand, since printf would take most of the time of ten million spans. */
static void write_number(FILE *out, const char *key, uint64_t value, int decimals)
{
    char text[32], *start = text + sizeof text;
    for (int place = -decimals; value > 0 || place <= 0; place++, value /= 10) {
        if (place == 0 && decimals > 0)
            *--start = '.';
        *--start = (char)('0' + value % 10);
    }
    fputs_unlocked(", \"", out);
    fputs_unlocked(key, out);
    fputs_unlocked("\": ", out);
    fwrite_unlocked(start, 1, (size_t)(text + sizeof text - start), out);
}

/*
 * Perfetto takes a time as a double, multiplies by 1,000 and truncates. 1.001 would become 1,000
 * ns, and a span overlap the one that it touches. Such a number gets the least digits that prevent
 * it.
 */
static const char *digits_against_truncation(uint64_t ns)
{
    if (ns >> 48 != 0 || (uint64_t)((double)ns / 1000 * 1000) == ns)
        return "";
    return ns >> 24 == 0 ? "0000001" : ns >> 40 == 0 ? "001" : "2";
}

void lw_trace_time(struct lw_json *json, const char *key, uint64_t ns)
{
    write_number(json->out, key, ns, 3);
    fputs_unlocked(digits_against_truncation(ns), json->out);
}

/* What a viewer reads from the text of lw_trace_time. */
static double as_read_us(uint64_t ns)
{
    const char *digits = digits_against_truncation(ns);
    if (!digits[0])
        return (double)ns / 1000;
    char text[48];
    snprintf(text, sizeof text, "%" PRIu64 ".%03" PRIu64 "%s", ns / 1000, ns % 1000, digits);
    return strtod(text, NULL);
}

/*
 * Viewers in JavaScript add `ts` and `dur` as doubles. If 0.1 + 0.2 ends after 0.3, they draw the
 * span that starts there inside the one before. Gives the start that prevents it, or 0 if
 * `start_ns` will do.
 */
static double moved_start_us(const struct sibling *last, uint64_t start_ns)
{
    if (last->start_ns + last->length_ns != start_ns)
        return 0;
    const double end_us =
        (last->moved_start_us > 0 ? last->moved_start_us : as_read_us(last->start_ns)) +
        as_read_us(last->length_ns);
    /* speedscope first subtracts the track's start, which rounds three more times. */
    const double safe_us = nextafter(nextafter(end_us, INFINITY), INFINITY);
    return end_us > 0 && safe_us > as_read_us(start_ns) && safe_us * 1000 < (double)start_ns + 0.5
               ? safe_us
               : 0;
}

static void write_start(struct writer *writer, const struct lw_recorded_span *span,
                        const struct lw_laid_span *placed)
{
    const uint32_t key[] = {placed->track, lw_table_phase(writer->table, span->phase)->parent};
    const uint32_t id = lw_intern(&writer->sibling_keys, LW_SPAN_OF(key));
    (void)lw_array_extend(&writer->siblings, (size_t)id + 1);
    struct sibling *last = &writer->siblings.items[id];
    const double moved_us = moved_start_us(last, placed->start_ns);
    if (moved_us > 0)
        fprintf(writer->process->json->out, ", \"ts\": %.17g", moved_us);
    else
        lw_trace_time(writer->process->json, "ts", placed->start_ns);
    if (span->role != LW_ROLE_WRITING)
        *last = (struct sibling){placed->start_ns, placed->length_ns, moved_us};
}

void lw_trace_begin_event(struct lw_json *json, const char *phase, struct lw_span name,
                          uint64_t pid, uint64_t tid)
{
    lw_json_begin_object(json, NULL);
    lw_json_span(json, "name", name);
    lw_json_text(json, "ph", phase);
    write_number(json->out, "pid", pid, 0);
    write_number(json->out, "tid", tid, 0);
}

static uint32_t flags_of(const struct lw_table *table, const struct lw_recorded_span *span)
{
    return span->flags | table->repetitions.items[span->repetition].flags |
           (span->role == LW_ROLE_WAITING ? LW_FLAG_WAITING : 0U) |
           (span->is_open || span->role == LW_ROLE_DISCARDED ? LW_FLAG_UNFINISHED : 0U);
}

static const struct lw_case *case_of(const struct lw_table *table,
                                     const struct lw_recorded_span *span)
{
    return lw_table_case(table, table->repetitions.items[span->repetition].case_id);
}

/* What must not be taken for an ordinary call says so where it is drawn. */
static struct lw_span name_of(struct writer *writer, const struct lw_recorded_span *span)
{
    const struct lw_table *table = writer->table;
    const uint32_t flags =
        lw_span_is_repetition(span) ? table->repetitions.items[span->repetition].flags : 0;
    const uint32_t text = lw_span_is_repetition(span) ? case_of(table, span)->benchmark
                                                      : lw_table_phase(table, span->phase)->name;
    const char *mark = span->is_open || span->role == LW_ROLE_DISCARDED ? " (never ended)"
                       : span->role == LW_ROLE_UNTIMED                  ? " (not timed)"
                       : flags & LW_FLAG_UNFINISHED                     ? " (unfinished)"
                       : flags & LW_FLAG_FAILED                         ? " (failed)"
                       : flags & LW_FLAG_WARMUP                         ? " (warm-up)"
                                                                        : NULL;
    if (span->role == LW_ROLE_WRITING)
        return lw_span("(Lapwing writes the timeline)");
    const struct lw_span name = text == LW_NO_ID ? lw_span("") : lw_intern_key(&table->texts, text);
    if (!mark)
        return name;
    lw_buffer_clear(&writer->name);
    lw_buffer_add(&writer->name, name);
    lw_buffer_add_text(&writer->name, mark);
    return lw_buffer_span(&writer->name);
}

static bool is_shown(const struct writer *writer, const struct lw_span_amount *amount)
{
    return writer->process->layout->selection->metrics[amount->metric->id];
}

static void write_amount(const struct writer *writer, const struct lw_span_amount *amount)
{
    struct lw_json *json = writer->process->json;
    const struct lw_metric *metric = lw_table_metric(writer->table, amount->metric->id);
    const char *name = lw_table_text(writer->table, metric->name);
    if (!amount->missing && amount->flags == 0) {
        lw_json_number(json, name, amount->value);
        return;
    }
    lw_json_begin_object(json, name);
    lw_json_number(json, "value", amount->value);
    lw_json_flags(json, amount->flags);
    if (amount->missing)
        lw_json_table_text(json, "missing", writer->table, amount->missing);
    lw_json_end_object(json);
}

static void write_arguments(const struct writer *writer, const struct lw_recorded_span *span,
                            const struct lw_laid_span *placed)
{
    struct lw_json *json = writer->process->json;
    const struct lw_table *table = writer->table;
    const struct lw_repetition *pass = &table->repetitions.items[span->repetition];
    const bool is_in_repetition = case_of(table, span)->benchmark != LW_NO_ID;
    const bool has_case = lw_span_is_repetition(span) ||
                          (!is_in_repetition && case_of(table, span)->parameters != 0 &&
                           lw_table_phase(table, span->phase)->parent == LW_ROOT);
    const bool has_cycles = span->clock >= LW_FIRST_RUN && span->run.kind != LW_RUN_QUEUE;
    const uint32_t flags = flags_of(table, span);
    if (!is_in_repetition && !has_case && !has_cycles && flags == 0 && span->amount_count == 0 &&
        placed->excluded_ns == 0)
        return;
    lw_json_begin_object(json, "args");
    if (has_case)
        lw_json_case(json, table, pass->case_id);
    if (is_in_repetition)
        lw_json_number(json, "repetition", pass->number);
    if (flags)
        lw_json_flags(json, flags);
    if (has_cycles)
        lw_json_number(json, "cycles", (long double)span->length_ticks);
    if (placed->excluded_ns > 0)
        lw_json_number(json, "excluded_ns", (long double)placed->excluded_ns);
    for (size_t i = 0; i < span->amount_count; i++)
        if (is_shown(writer, &span->amounts[i]))
            write_amount(writer, &span->amounts[i]);
    lw_json_end_object(json);
}

/* A viewer names the track by the event and by the key, which is the unit. */
static void write_counter(const struct lw_trace_process *process, struct lw_span name,
                          const char *key, uint64_t ns, long double value)
{
    lw_trace_begin_event(process->json, "C", name, process->id, process->id);
    lw_trace_time(process->json, "ts", ns);
    lw_json_begin_object(process->json, "args");
    lw_json_number(process->json, key[0] ? key : "value", (double)value);
    lw_json_end_object(process->json);
    lw_json_end_object(process->json);
}

static bool is_counter(const struct lw_span_amount *amount)
{
    const struct lw_span name = amount->metric->entry.name;
    return !lw_span_is(name, "bytes") && !lw_span_is(name, "items") && !lw_span_is(name, "time") &&
           !lw_span_is(name, LW_COST_METRIC);
}

/* Counters are read outside the span, and go on counting while they are. */
static long double counted_seconds(const struct lw_recorded_span *span,
                                   const struct lw_laid_span *placed)
{
    long double seconds = (long double)placed->length_ns / 1e9L;
    for (size_t i = 0; i < span->amount_count; i++)
        if (lw_span_is(span->amounts[i].metric->entry.name, LW_COST_METRIC))
            seconds += span->amounts[i].value;
    return seconds;
}

/* Counts become rates, since spans differ in length. */
static void write_reading(struct writer *writer, const struct lw_recorded_span *span,
                          const struct lw_laid_span *placed, const struct lw_span_amount *amount)
{
    const struct lw_metric_entry *metric = &amount->metric->entry;
    const bool is_rate = metric->kind == LW_KIND_COUNT || metric->kind == LW_KIND_DURATION;
    const long double value =
        is_rate ? amount->value / counted_seconds(span, placed) : amount->value;
    char key[64];
    snprintf(key, sizeof key, "%.*s%s", (int)LW_MIN(metric->unit.size, 40), metric->unit.data,
             is_rate ? "/s" : "");
    lw_buffer_clear(&writer->name);
    lw_buffer_add(&writer->name, metric->name);
    lw_buffer_printf(&writer->name, ", thread %u",
                     writer->process->laid->stream->replay.locations.items[span->location].thread);
    if (isfinite((double)value))
        write_counter(writer->process, lw_buffer_span(&writer->name), key, placed->start_ns, value);
}

/* A counter's track follows the innermost spans that read it. */
static void write_readings(struct writer *writer, const struct lw_recorded_span *span,
                           const struct lw_laid_span *placed)
{
    uint64_t *counted_until_ns = &writer->counted_until_ns[span->location];
    const bool is_innermost = *counted_until_ns <= placed->start_ns;
    for (size_t i = 0; i < span->amount_count; i++) {
        if (!is_counter(&span->amounts[i]))
            continue;
        *counted_until_ns = placed->start_ns + placed->length_ns;
        if (is_innermost && is_shown(writer, &span->amounts[i]))
            write_reading(writer, span, placed, &span->amounts[i]);
    }
}

static void write_span(void *context, const struct lw_recorded_span *span)
{
    struct writer *writer = context;
    const struct lw_trace_process *process = writer->process;
    struct lw_laid_span placed;
    if (ferror_unlocked(process->json->out) ||
        !lw_layout_place(process->layout, process->laid, span, &placed))
        return;
    const bool has_length = span->role != LW_ROLE_DISCARDED && span->role != LW_ROLE_UNTIMED;
    lw_trace_begin_event(process->json, has_length ? "X" : "i", name_of(writer, span), process->id,
                         process->id + 1 + process->ranks[placed.track]);
    write_start(writer, span, &placed);
    if (has_length)
        lw_trace_time(process->json, "dur", placed.length_ns);
    write_arguments(writer, span, &placed);
    lw_json_end_object(process->json);
    write_readings(writer, span, &placed);
}

void lw_trace_write_spans(const struct lw_trace_process *process)
{
    const struct lw_timeline_stream *stream = process->laid->stream;
    struct writer writer = {process, process->layout->table,
                            .counted_until_ns =
                                lw_allocate(stream->replay.locations.count, sizeof(uint64_t))};
    lw_timeline_each_span(writer.table->timeline, stream, write_span, &writer);
    lw_buffer_free(&writer.name);
    free(writer.counted_until_ns);
    lw_intern_free(&writer.sibling_keys);
    lw_array_free(&writer.siblings);
}

void lw_trace_write_points(const struct lw_trace_process *process)
{
    const struct lw_layout *layout = process->layout;
    LW_EACH(point, &process->laid->stream->replay.points) {
        const struct lw_metric *metric = lw_table_metric(layout->table, point->metric);
        const uint64_t wall_ns =
            lw_timebase_place(&process->laid->axis.monotonic, point->monotonic_ns);
        if (layout->selection->metrics[point->metric])
            write_counter(process, lw_intern_key(&layout->table->texts, metric->name),
                          lw_table_text(layout->table, metric->unit),
                          lw_layout_since_origin(layout, wall_ns), point->value);
    }
}
