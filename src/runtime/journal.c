#include "runtime/journal.h"

#include "record/job.h"
#include "record/launch.h"
#include "runtime/arena.h"
#include "runtime/handover.h"
#include "runtime/settings.h"
#include "runtime/warning.h"

#include <errno.h>
#include <stdio.h>

enum {
    DRAFT_BYTES = 32 * 1024,
    /* Writes that can wait get 1% of the time, and may save up this much. */
    TIME_PER_WRITING_TIME = 100,
    SAVED_WRITING_NS = 5000000
};

static struct lw_record_file record;
static struct lw_buffer draft;
static struct lw_definition *last_definition;
static bool recording, supervised;
static bool has_failed; /* a write has failed, and the user has been told */
static bool has_gap;    /* an entry was dropped, so no later one can be understood */
static uint64_t paid_until_ns;

static enum lw_destination_kind find_destination(void)
{
    const char *launch = lw_setting(LW_LAUNCH_VARIABLE), *folder = lw_setting("LAPWING_OUTPUT");
    if (recording || (launch && lw_record_file_join(&record, launch)))
        return LW_TO_SHARED_LAUNCH;
    if (!folder)
        return LW_TO_NOWHERE;
    const uint64_t job = lw_job_id();
    if (job)
        lw_record_file_share(&record, folder, job);
    else
        lw_record_file_start(&record, folder);
    return LW_TO_OWN_LAUNCH;
}

bool lw_journal_start(enum lw_destination_kind *destination)
{
    if (!lw_buffer_reserve(&draft, DRAFT_BYTES))
        return false;
    *destination = find_destination();
    recording = *destination != LW_TO_NOWHERE;
    lw_segment->launch = record.launch;
    lw_segment->stream = lw_random_id();
    lw_segment->layout = LW_SEGMENT_LAYOUT;
    LW_PUBLISH(lw_segment->magic, LW_SEGMENT_MAGIC);
    supervised = *destination == LW_TO_SHARED_LAUNCH &&
                 (lw_hand_over(record.launch, lw_arena_fd()) ||
                  lw_hand_over(lw_launch_seat(record.launch), lw_arena_fd()));
    return true;
}

bool lw_journal_is_recording(void)
{
    return recording;
}

const struct lw_record_file *lw_journal_file(void)
{
    return &record;
}

bool lw_journal_is_supervised(void)
{
    return supervised && !lw_segment->overflowed;
}

struct lw_buffer *lw_journal_draft(void)
{
    lw_buffer_clear(&draft);
    return &draft;
}

static void say_failure(int cause)
{
    char message[LW_WARNING_BYTES];
    const struct lw_span folder = lw_record_file_folder(&record);
    snprintf(message, sizeof message, "cannot write records to %.*s: %s; the program goes on",
             LW_SPAN_ARGS(folder), strerror(cause));
    lw_say_line(message);
}

bool lw_journal_write(void)
{
    const uint64_t start = lw_segment->journal_start, end = lw_segment->journal_end;
    if (!recording || start == end)
        return recording && !has_gap;
    if (!lw_record_file_append(&record, LW_CHUNK_JOURNAL, lw_segment->stream, start,
                               (struct lw_span){lw_segment->journal, (size_t)(end - start)})) {
        /* While the entries are still here, a supervisor keeps them, and it does the telling. */
        if (!has_failed && !lw_journal_is_supervised()) {
            say_failure(errno);
            has_failed = true;
        }
        return false;
    }
    LW_PUBLISH(lw_segment->journal_start, end);
    __atomic_thread_fence(__ATOMIC_RELEASE); /* before the buffer is written over */
    return !has_gap;
}

bool lw_journal_is_cheap(void)
{
    const uint64_t credit_ns = (uint64_t)SAVED_WRITING_NS * TIME_PER_WRITING_TIME;
    return recording && LW_LOAD(paid_until_ns) <= lw_monotonic_ns() + credit_ns;
}

void lw_journal_write_if_cheap(void (*gather)(void))
{
    if (!lw_journal_is_cheap())
        return;
    const uint64_t start_ns = lw_monotonic_ns();
    if (gather)
        gather();
    lw_journal_write();
    const uint64_t cost_ns = lw_monotonic_ns() - start_ns;
    LW_STORE(paid_until_ns, LW_MAX(paid_until_ns, start_ns) + cost_ns * TIME_PER_WRITING_TIME);
}

void lw_journal_save(void)
{
    if (lw_journal_is_supervised())
        lw_journal_write_if_cheap(NULL);
    else
        lw_journal_write();
}

bool lw_journal_needs_help(void)
{
    return recording && !supervised;
}

static size_t waiting_bytes(void)
{
    return (size_t)(lw_segment->journal_end - lw_segment->journal_start);
}

static void add_entry(struct lw_span entry)
{
    if (entry.size > LW_JOURNAL_BYTES - waiting_bytes())
        lw_journal_write();
    if (entry.size > LW_JOURNAL_BYTES - waiting_bytes()) {
        has_gap = true;
        LW_STORE(lw_segment->overflowed, 1);
        lw_journal_write(); /* fails again, and now says so */
        return;
    }
    memcpy(lw_segment->journal + waiting_bytes(), entry.data, entry.size);
    LW_PUBLISH(lw_segment->journal_end, lw_segment->journal_end + entry.size);
}

void lw_journal_add(const struct lw_buffer *entries)
{
    struct lw_cursor cursor = {lw_buffer_span(entries), false}, fields;
    uint32_t type;
    for (const char *start = cursor.rest.data;
         recording && !has_gap && !entries->failed && lw_get_entry(&cursor, &type, &fields);
         start = cursor.rest.data)
        add_entry((struct lw_span){start, (size_t)(cursor.rest.data - start)});
}

bool lw_journal_define(const struct lw_buffer *entry)
{
    struct lw_definition *definition =
        lw_arena_allocate(sizeof *definition + entry->size, _Alignof(struct lw_definition));
    if (!definition)
        return false;
    definition->size_bytes = (uint32_t)entry->size;
    memcpy(definition->bytes, entry->data, entry->size);
    struct lw_definition **link =
        last_definition ? &last_definition->next : &lw_segment->definitions;
    LW_PUBLISH(*link, definition);
    last_definition = definition;
    lw_journal_add(entry);
    return true;
}

void lw_journal_after_fork(void)
{
    last_definition = NULL;
    supervised = has_gap = false;
}
