#include "table/launches.h"

#include "base/quantity.h"
#include "table/ending.h"
#include "table/passes.h"
#include "table/readers/log.h"
#include "table/records.h"
#include "table/tallies.h"
#include "table/timeline.h"

#include <inttypes.h>
#include <stdio.h>

/* Processes of one host and rank, each of which began after the one before had ended. */
struct relay {
    uint32_t first_process;
    uint32_t next; /* 1 + the place of another relay of that host and rank, or 0 */
    uint64_t ended_ns;
};

struct launch {
    struct lw_record_files *files;
    struct lw_table *table;
    uint32_t id;
    struct lw_ending ending;
    struct lw_folder *folder; /* or NULL */
    struct lw_passes passes;
    struct lw_count_map processes, unclosed;
    LW_ARRAY(struct relay) relays;
    struct lw_count_map last_relays; /* by host and rank: 1 + the place of a relay, or 0 */
    struct lw_count_map *warnings;   /* of all launches */
    LW_ARRAY(struct lw_span) lines;  /* that a sweep captured */
};

/* Gives the first process of the relay that this one joins, or LW_NO_ID if it starts one. */
static uint32_t join_relay(struct launch *launch, const struct lw_replay *replay,
                           struct lw_location location)
{
    const uint64_t ended_ns = replay->ended_ns ? replay->ended_ns : UINT64_MAX;
    uint64_t *last =
        lw_count_of(&launch->last_relays, location.on[LW_AXIS_NODE], location.on[LW_AXIS_RANK], 0);
    for (uint32_t place = (uint32_t)*last; place != 0;) {
        struct relay *relay = &launch->relays.items[place - 1];
        if (relay->ended_ns <= replay->started_ns) {
            relay->ended_ns = ended_ns;
            return relay->first_process;
        }
        place = relay->next;
    }
    (void)lw_array_push(&launch->relays,
                        (struct relay){location.on[LW_AXIS_PROCESS], (uint32_t)*last, ended_ns});
    *last = launch->relays.count;
    return LW_NO_ID;
}

/* Processes are numbered as they start, so that one launch's can be set beside another's. */
static struct lw_location locate(struct launch *launch, const struct lw_replay *replay)
{
    const struct lw_process_entry *process = &replay->process;
    struct lw_location location = *lw_table_location(launch->table, LW_NOWHERE);
    if (process->host.size > 0)
        location.on[LW_AXIS_NODE] = lw_table_add_text(launch->table, process->host);
    location.on[LW_AXIS_RANK] = process->rank;
    if (process->pid != LW_NO_PLACE)
        location.on[LW_AXIS_PROCESS] = (uint32_t)(*lw_count_of(
            &launch->processes, location.on[LW_AXIS_NODE], process->rank, 0))++;
    if (process->pid != LW_NO_PLACE && replay->started_ns != 0)
        location.first_process = join_relay(launch, replay, location);
    return location;
}

static void add_remarks(struct launch *launch, const struct lw_replay *replay)
{
    struct lw_table *table = launch->table;
    LW_EACH(warning, &replay->warnings)
        *lw_count_of(launch->warnings, lw_table_add_text(table, warning->code),
                     lw_table_add_text(table, warning->message), 0) += warning->times;
    LW_EACH(unclosed, &replay->unclosed)
        *lw_count_of(&launch->unclosed, unclosed->phase, 0, 0) +=
            unclosed->discarded + unclosed->is_open;
    if (replay->is_newer)
        lw_records_warn_of_newer(table, "a record");
}

static void add_stream(struct launch *launch, const struct lw_chunk *chunks, size_t count)
{
    struct lw_replay replay;
    lw_replay(&replay, chunks, count, launch->table, launch->id);
    const uint32_t flags = lw_ending_judge(&launch->ending, launch->table, launch->id, &replay);
    if (replay.has_process) {
        uint32_t *repetitions = lw_allocate(replay.passes.count, sizeof *repetitions);
        struct lw_timeline *timeline = replay.has_timeline ? launch->table->timeline : NULL;
        /* A pass may have spans whose tallies were lost. */
        for (size_t i = 0; i < replay.passes.count; i++)
            if (replay.passes.items[i].is_used || timeline)
                repetitions[i] =
                    lw_passes_add(&launch->passes, &replay.passes.items[i], replay.process.rank);
        lw_tallies_add(launch->table, &replay, repetitions, locate(launch, &replay), flags,
                       launch->folder);
        add_remarks(launch, &replay);
        LW_EACH(line, &replay.lines)
            (void)lw_array_push(&launch->lines, *line);
        if (timeline)
            lw_timeline_add_stream(timeline, launch->id, chunks->stream, &replay, repetitions);
        else
            free(repetitions);
    }
    lw_replay_free(&replay);
    for (size_t i = 0; i < count; i++)
        lw_record_files_touch(launch->files, &chunks[i]);
}

/* The supervisor's figures cover the whole command, and so any emulator in it. */
static void label_supervisor(struct lw_table *table, uint32_t launch, size_t first_sample)
{
    uint32_t flags = lw_table_fact(table, launch, LW_EMULATED_FACT) ? LW_FLAG_EMULATED : 0;
    for (size_t i = first_sample; i < table->samples.count; i++)
        flags |= table->samples.items[i].flags & LW_FLAG_EMULATED;
    for (size_t i = first_sample; flags && i < table->samples.count; i++) {
        struct lw_sample *sample = &table->samples.items[i];
        if (lw_table_location(table, sample->location)->on[LW_AXIS_PROCESS] == LW_NO_ID)
            sample->flags |= flags;
    }
}

static size_t count_streams(const struct lw_chunk *chunks, size_t count)
{
    size_t streams = 0;
    for (size_t i = 0; i < count; i++)
        streams += i == 0 || chunks[i].stream != chunks[i - 1].stream;
    return streams;
}

/* The faults of a launch that is left out, such as a line cut by its end, are of no interest. */
static void add_lines(struct launch *launch, struct lw_input *output)
{
    struct lw_table *table = launch->table;
    struct lw_input unheard = {.table = table};
    const size_t first = table->repetitions.count;
    lw_log_read_lines(launch->ending.failure.size > 0 ? &unheard : output, launch->id,
                      launch->lines.items, launch->lines.count);
    /* They count on from the recorded repetitions of the same case. */
    for (size_t i = first; i < table->repetitions.count; i++) {
        struct lw_repetition *pass = &table->repetitions.items[i];
        pass->number += lw_passes_next_number(&launch->passes, pass->case_id);
    }
    lw_array_free(&unheard.faults);
    lw_array_free(&launch->lines);
}

static void add_launch(struct lw_record_files *files, struct lw_table *table,
                       struct lw_count_map *warnings, struct lw_input *output, uint64_t id,
                       const struct lw_chunk *chunks, size_t count)
{
    char name[17];
    snprintf(name, sizeof name, "%016" PRIx64, id);
    struct launch launch = {.files = files,
                            .table = table,
                            .id = lw_table_add_launch(table, lw_span(name)),
                            .warnings = warnings};
    launch.passes = (struct lw_passes){table, .launch = launch.id};
    const size_t first_sample = table->samples.count;
    if (table->may_fold && count_streams(chunks, count) >= LW_FEWEST_FOLDED_STREAMS)
        launch.folder = lw_folder_create(table, launch.id);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && chunks[end].stream == chunks[first].stream)
            end++;
        add_stream(&launch, chunks + first, end - first);
    }
    if (launch.folder)
        lw_folder_finish(launch.folder);
    if (launch.ending.failure.size == 0)
        lw_passes_check(&launch.passes);
    add_lines(&launch, output);
    label_supervisor(table, launch.id, first_sample);
    lw_ending_finish(&launch.ending, table, launch.id);
    for (uint32_t i = 0; i < launch.unclosed.values.count; i++) {
        const uint32_t *key = lw_intern_object(&launch.unclosed.keys, i);
        (void)lw_array_push(
            &table->unclosed,
            (struct lw_unclosed){launch.id, key[0], launch.unclosed.values.items[i]});
    }
    lw_passes_free(&launch.passes);
    lw_count_map_free(&launch.processes);
    lw_count_map_free(&launch.last_relays);
    lw_array_free(&launch.relays);
    lw_count_map_free(&launch.unclosed);
}

static void add_warnings(struct lw_table *table, const struct lw_count_map *warnings)
{
    for (uint32_t i = 0; i < warnings->values.count; i++) {
        const uint32_t *key = lw_intern_object(&warnings->keys, i);
        const char *code = lw_table_text(table, key[0]), *message = lw_table_text(table, key[1]);
        if (warnings->values.items[i] > 1)
            lw_table_warn(table, code, "%s (%s of this kind)", message,
                          lw_format_count(warnings->values.items[i]).text);
        else
            lw_table_warn(table, code, "%s", message);
    }
}

void lw_launches_add(struct lw_table *table, struct lw_record_files *files,
                     const struct lw_intern *launch_ids, const struct lw_chunk *chunks,
                     size_t count)
{
    struct lw_count_map warnings = {0};
    struct lw_input output = {.name = "the captured [::] lines", .table = table};
    size_t end = 0;
    for (uint32_t launch = 0; launch < lw_intern_count(launch_ids); launch++) {
        const size_t first = end;
        while (end < count && chunks[end].launch == launch)
            end++;
        const uint64_t *id = lw_intern_object(launch_ids, launch);
        add_launch(files, table, &warnings, &output, *id, chunks + first, end - first);
    }
    add_warnings(table, &warnings);
    lw_input_report_faults(&output);
    lw_count_map_free(&warnings);
}
