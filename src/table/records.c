#include "table/records.h"

#include "record/entry.h"
#include "record/trial.h"
#include "table/launches.h"
#include "table/timeline.h"

struct lw_trial_place {
    uint64_t position, started_ns, launch;
};

void lw_records_warn_of_newer(struct lw_table *table, const char *what)
{
    lw_table_warn(table, "newer-format",
                  "%s holds data from a later release of Lapwing, which is left out; read it with "
                  "that release",
                  what);
    table->lost_data = true;
}

static bool starts_a_supervisor(const struct lw_chunk *chunk)
{
    struct lw_cursor cursor = {chunk->payload, false}, fields;
    uint32_t type;
    return chunk->offset == 0 && lw_get_entry(&cursor, &type, &fields) &&
           type == LW_ENTRY_PROCESS && lw_get_process(&fields).pid == LW_NO_PLACE;
}

/* Notes now what the order of reading depends on, so that no payload is touched again for it. */
static void add_chunk(struct lw_records *records, const struct lw_chunk *chunk)
{
    struct lw_trial_entry trial;
    (void)lw_array_push(&records->chunks, *chunk);
    if (starts_a_supervisor(chunk))
        lw_intern(&records->streams, LW_SPAN_OF(chunk->stream));
    if (lw_chunk_starts_trial(chunk, &trial))
        (void)lw_array_push(&records->trials, (struct lw_trial_place){
                                                  trial.position, trial.started_ns, chunk->launch});
}

static void add_chunks(struct lw_records *records, struct lw_table *table, const char *file_name,
                       struct lw_span all)
{
    size_t damaged_bytes = 0, first_damage = 0;
    for (struct lw_span rest = all;;) {
        struct lw_chunk chunk;
        size_t skipped_bytes;
        first_damage = damaged_bytes == 0 ? all.size - rest.size : first_damage;
        const bool found = lw_chunk_next(&rest, &chunk, &skipped_bytes);
        damaged_bytes += skipped_bytes;
        if (!found)
            break;
        lw_record_files_touch(&records->files, &chunk);
        if (chunk.version != LW_FORMAT_VERSION)
            lw_records_warn_of_newer(table, file_name);
        else if (chunk.kind == LW_CHUNK_JOURNAL || chunk.kind == LW_CHUNK_SNAPSHOT)
            add_chunk(records, &chunk);
        else if (chunk.kind == LW_CHUNK_TIMELINE && table->timeline)
            (void)lw_array_push(&table->timeline->chunks, chunk);
    }
    if (damaged_bytes == 0)
        return;
    lw_table_warn(table, "damaged-file",
                  "%s: %zu bytes are damaged or cut short, the first at byte %zu; the rest is used",
                  file_name, damaged_bytes, first_damage);
    table->lost_data = true;
}

void lw_records_add(struct lw_records *records, struct lw_table *table, const char *file_name,
                    struct lw_buffer *content)
{
    add_chunks(records, table, file_name, lw_record_files_keep(&records->files, content));
}

bool lw_records_map(struct lw_records *records, struct lw_table *table, const char *file_name,
                    int fd)
{
    struct lw_span all;
    if (!table->timeline && lw_record_file_is_timeline(fd))
        return true;
    if (!lw_record_files_map(&records->files, fd, &all))
        return false;
    add_chunks(records, table, file_name, all);
    return true;
}

static int compare_trials(const void *a, const void *b)
{
    const struct lw_trial_place *x = a, *y = b;
    return x->position != y->position ? LW_COMPARE(x->position, y->position)
                                      : LW_COMPARE(x->started_ns, y->started_ns);
}

/* A sweep's launches are read in the order of its grid, so values come as the user listed them. */
static void number_trials(struct lw_records *records, struct lw_intern *launches)
{
    lw_array_sort(&records->trials, compare_trials);
    LW_EACH(place, &records->trials)
        lw_intern(launches, LW_SPAN_OF(place->launch));
    lw_array_free(&records->trials);
}

/* Replaces the random ids by numbers in the order of appearance, with supervisors first. */
static void renumber(struct lw_records *records, struct lw_intern *launches)
{
    LW_EACH(chunk, &records->chunks) {
        chunk->launch = lw_intern(launches, LW_SPAN_OF(chunk->launch));
        chunk->stream = lw_intern(&records->streams, LW_SPAN_OF(chunk->stream));
    }
}

static int compare_chunks(const void *a, const void *b)
{
    const struct lw_chunk *x = a, *y = b;
    if (x->launch != y->launch)
        return LW_COMPARE(x->launch, y->launch);
    if (x->stream != y->stream)
        return LW_COMPARE(x->stream, y->stream);
    if (x->offset != y->offset)
        return LW_COMPARE(x->offset, y->offset);
    if (x->kind != y->kind)
        return x->kind == LW_CHUNK_SNAPSHOT ? -1 : 1;
    return LW_COMPARE((uintptr_t)x->payload.data, (uintptr_t)y->payload.data);
}

void lw_records_finish(struct lw_records *records, struct lw_table *table)
{
    struct lw_intern launches = {0};
    number_trials(records, &launches);
    renumber(records, &launches);
    lw_array_sort(&records->chunks, compare_chunks);
    lw_launches_add(table, &records->files, &launches, records->chunks.items,
                    records->chunks.count);
    if (table->timeline)
        lw_timeline_settle(table->timeline, table, &records->streams, &records->files);
    lw_intern_free(&launches);
    lw_intern_free(&records->streams);
    lw_record_files_free(&records->files);
    lw_array_free(&records->chunks);
}
