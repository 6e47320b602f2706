#include "output/exports/trace.h"

#include "base/quantity.h"
#include "output/exports/trace_events.h"
#include "output/labels.h"
#include "output/table_json.h"

static void write_label(struct lw_json *json, const char *what, uint64_t pid, uint64_t tid,
                        const char *key, struct lw_value value)
{
    lw_trace_begin_event(json, "M", lw_span(what), pid, tid);
    lw_json_begin_object(json, "args");
    lw_json_value(json, key, value);
    lw_json_end_object(json);
    lw_json_end_object(json);
}

/* Names a process, or with another `tid` a track, and sorts it by its id. It frees the name. */
static void write_name(struct lw_json *json, uint64_t pid, uint64_t tid, struct lw_buffer *name)
{
    write_label(json, tid == pid ? "process_name" : "thread_name", pid, tid, "name",
                (struct lw_value){LW_VALUE_TEXT, .text = lw_buffer_span(name)});
    write_label(json, tid == pid ? "process_sort_index" : "thread_sort_index", pid, tid,
                "sort_index", (struct lw_value){LW_VALUE_INTEGER, .integer = (int64_t)tid});
    lw_buffer_free(name);
}

static void add_launch(struct lw_buffer *name, const struct lw_table *table, uint32_t launch)
{
    const struct lw_launch *shown = &table->launches.items[launch];
    lw_buffer_printf(name, ", launch %.8s%s", lw_table_text(table, shown->name),
                     shown->parameters != 0 ? " at" : "");
    lw_label_add_parameters(name, table, shown->parameters);
}

/* Such as "rank 3, process 4711 on node1 (emulated)". */
static void name_process(const struct lw_trace_process *process)
{
    const struct lw_table *table = process->layout->table;
    const struct lw_timeline_stream *stream = process->laid->stream;
    const struct lw_process_entry *entry = &stream->replay.process;
    struct lw_buffer name = {0};
    if (entry->rank != LW_NO_PLACE)
        lw_buffer_printf(&name, "rank %u, ", entry->rank);
    if (entry->pid != LW_NO_PLACE)
        lw_buffer_printf(&name, "process %u on ", entry->pid);
    else
        lw_buffer_add_text(&name, "whole command on ");
    lw_buffer_add(&name, entry->host);
    if (table->launches.count > 1)
        add_launch(&name, table, stream->launch);
    if (process->laid->flags & LW_FLAG_EMULATED)
        lw_buffer_add_text(&name, " (emulated)");
    write_name(process->json, process->id, process->id, &name);
}

static void add_location(struct lw_buffer *name, const struct lw_location_entry *location)
{
    lw_buffer_add(name, location->device);
    if (location->thread != LW_NO_PLACE)
        lw_buffer_printf(name, "thread %u", location->thread);
    if (location->core != LW_NO_PLACE)
        lw_buffer_printf(name, " core %u", location->core);
    if (location->lane != LW_NO_PLACE)
        lw_buffer_printf(name, " lane %u", location->lane);
}

static void name_track(const struct lw_trace_process *process, uint32_t id, const char *remark)
{
    static const char *const endings[LW_TRACK_KINDS] = {[LW_TRACK_REPETITIONS] = "repetitions",
                                                        [LW_TRACK_REGIONS] = ", regions",
                                                        [LW_TRACK_PHASES] = "",
                                                        [LW_TRACK_MARKERS] = ", markers",
                                                        [LW_TRACK_LOOSE] = ", asynchronous",
                                                        [LW_TRACK_QUEUED] = ", as enqueued"};
    const struct lw_laid_stream *laid = process->laid;
    const struct lw_track *track = lw_tracks_get(&laid->tracks, id);
    struct lw_buffer name = {0};
    if (track->kind != LW_TRACK_REPETITIONS)
        add_location(&name, &laid->stream->replay.locations.items[track->location]);
    lw_buffer_add_text(&name, endings[track->kind]);
    if (track->row > 0)
        lw_buffer_printf(&name, " #%u", track->row + 1);
    lw_buffer_add_text(&name, remark ? remark : "");
    const uint64_t lost =
        track->kind == LW_TRACK_PHASES ? lw_layout_lost(laid, track->location) : 0;
    if (lost > 0 && track->row == 0)
        lw_buffer_printf(&name, " (%s lost)", lw_format_count(lost).text);
    write_name(process->json, process->id, process->id + 1 + process->ranks[id], &name);
}

static void name_tracks(const struct lw_trace_process *process)
{
    const uint32_t count = lw_intern_count(&process->laid->tracks.keys);
    const char **remarks = lw_allocate(count, sizeof *remarks);
    LW_EACH(run, &process->laid->runs) {
        if (run->is_selected && run->known.ticks_per_second == 0)
            remarks[run->track] = " (unaligned; a cycle is drawn as 1 ns)";
        else if (run->is_selected && run->known.kind == LW_RUN_CORE && !remarks[run->track])
            remarks[run->track] = " (unaligned)";
    }
    for (uint32_t id = 0; id < count; id++)
        name_track(process, id, remarks[id]);
    free((void *)remarks);
}

/* A supervisor has no spans of its own, and knows when the command started and ended. */
static void write_command(const struct lw_trace_process *process, uint64_t tid)
{
    const struct lw_laid_stream *laid = process->laid;
    const struct lw_table *table = process->layout->table;
    const char *command = lw_table_fact(table, laid->stream->launch, "command");
    const bool has_ended = laid->stream->replay.has_launch_end;
    struct lw_buffer name = {0};
    lw_buffer_add_text(&name, "command");
    write_name(process->json, process->id, tid, &name);
    lw_trace_begin_event(process->json, has_ended ? "X" : "i",
                         lw_span(command ? command : "command"), process->id, tid);
    lw_trace_time(process->json, "ts",
                  lw_layout_since_origin(process->layout, laid->axis.start_ns));
    if (has_ended)
        lw_trace_time(process->json, "dur",
                      laid->axis.end_ns - LW_MIN(laid->axis.start_ns, laid->axis.end_ns));
    lw_json_begin_object(process->json, "args");
    lw_json_flags(process->json, lw_table_fact(table, laid->stream->launch, LW_EMULATED_FACT)
                                     ? LW_FLAG_EMULATED
                                     : 0);
    lw_json_end_object(process->json);
    lw_json_end_object(process->json);
}

/* Gives the next free id. */
static uint64_t write_process(struct lw_json *json, const struct lw_layout *layout,
                              struct lw_laid_stream *laid, uint64_t id)
{
    uint32_t *ranks = lw_tracks_rank(&laid->tracks, &laid->stream->replay);
    const struct lw_trace_process process = {json, layout, laid, id, ranks};
    uint64_t next_id = id + 1 + lw_intern_count(&laid->tracks.keys);
    name_process(&process);
    name_tracks(&process);
    if (laid->stream->replay.process.pid == LW_NO_PLACE)
        write_command(&process, next_id++);
    lw_trace_write_spans(&process);
    lw_trace_write_points(&process);
    free(ranks);
    return next_id;
}

/* A viewer shows nothing of "otherData" unasked, so the warnings are the first thing drawn too. */
static uint64_t write_warnings(struct lw_json *json, const struct lw_table *table, uint64_t id)
{
    const uint32_t count = lw_intern_count(&table->warnings);
    struct lw_buffer name = {0};
    if (count == 0)
        return id;
    lw_buffer_printf(&name, "Lapwing: %u warning%s", count, count == 1 ? "" : "s");
    write_name(json, id, id, &name);
    for (uint32_t i = 0; i < count; i++) {
        const struct lw_warning *warning = lw_table_warning(table, i);
        lw_buffer_add_text(&name, lw_table_text(table, warning->code));
        write_name(json, id, id + 1 + i, &name);
        lw_trace_begin_event(json, "i", lw_intern_key(&table->texts, warning->message), id,
                             id + 1 + i);
        lw_trace_time(json, "ts", 0);
        lw_json_end_object(json);
    }
    return id + 1 + count;
}

static void write_trace(const struct lw_layout *layout, FILE *out)
{
    struct lw_json json = {.out = out};
    lw_json_begin_object(&json, NULL);
    lw_json_begin_array(&json, "traceEvents");
    uint64_t id = write_warnings(&json, layout->table, 1);
    for (size_t i = 0; i < layout->stream_count; i++)
        if (layout->streams[i].is_shown)
            id = write_process(&json, layout, &layout->streams[i], id);
    lw_json_end_array(&json);
    lw_json_text(&json, "displayTimeUnit", "ns");
    lw_json_begin_object(&json, "otherData");
    lw_json_number(&json, "version", 1);
    lw_json_bool(&json, "complete", lw_table_is_complete(layout->table) && layout->lost_spans == 0);
    lw_json_number(&json, "lost_spans", (long double)LW_MIN(layout->lost_spans, INT64_MAX));
    lw_json_number(&json, "origin_unix_ns", (long double)LW_MIN(layout->origin_ns, INT64_MAX));
    lw_json_warnings(&json, layout->table);
    lw_json_end_object(&json);
    lw_json_end_object(&json);
}

static bool has_something(const struct lw_layout *layout, struct lw_error *error)
{
    for (size_t i = 0; i < layout->stream_count; i++)
        if (layout->streams[i].is_shown)
            return true;
    if (layout->stream_count == 0)
        return lw_fail(error,
                       "the input has no timeline; record one with `lapwing run --timeline`, "
                       "or with " LW_TIMELINE_VARIABLE "=1 and LAPWING_OUTPUT=DIR");
    if (layout->table->timeline->chunks.count == 0)
        return lw_fail(error, "the input has no spans; they are in the files *" LW_TIMELINE_SUFFIX
                              " beside the records, so give the study's whole folder");
    return lw_fail(error, "the timeline has no span that passes the filters");
}

bool lw_trace_write(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    struct lw_layout layout;
    lw_layout_make(&layout, export->table, export->selection);
    const bool is_written = has_something(&layout, error);
    if (is_written)
        write_trace(&layout, out);
    lw_layout_free(&layout);
    return is_written;
}
