#include "runtime/timeline.h"

#include "record/timeline.h"
#include "runtime/arena.h"
#include "runtime/journal.h"
#include "runtime/settings.h"
#include "runtime/stream.h"
#include "runtime/thread.h"
#include "runtime/warning.h"

#include <errno.h>

/* About a second of a processor's counter, until its rate is known. */
#define FIRST_DUE_TICKS (UINT64_C(1) << 31)

static struct lw_timeline_file file;
static struct lw_tape *shared_tape;
static uint64_t last_serial;
static enum {
    OFF,
    ON,
    STOPPED /* threads go on filling their tapes, and nothing is written */
} state;

static void add_sync(void)
{
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_sync(entry, lw_sync_now(&lw_now.clock));
    lw_journal_add(entry);
}

void lw_timeline_start(void)
{
    if (!lw_settings.timeline)
        return;
    if (!lw_journal_is_recording()) {
        lw_settings.timeline = false;
        lw_setting_refuse(
            LW_TIMELINE_VARIABLE,
            "a timeline needs a folder; set LAPWING_OUTPUT=DIR, or use `lapwing run`");
        return;
    }
    if (file.record.stem.size == 0)
        lw_timeline_file_start(&file, lw_journal_file());
    state = ON;
    add_sync();
}

bool lw_timeline_is_on(void)
{
    return state == ON;
}

static void rewind_at(struct lw_tape *tape, uint64_t now_ticks)
{
    const double ticks_per_second = lw_stream_rate().ticks_per_second;
    lw_tape_rewind(tape, ++last_serial);
    tape->start_ticks = now_ticks;
    tape->due_ticks = ticks_per_second >= 1 && ticks_per_second < 0x1p63
                          ? (uint64_t)ticks_per_second
                          : FIRST_DUE_TICKS;
}

struct lw_tape *lw_timeline_add_tape(void)
{
    struct lw_tape *tape =
        state == ON ? lw_arena_allocate(sizeof *tape, LW_CACHE_LINE_BYTES) : NULL;
    if (!tape)
        return NULL;
    rewind_at(tape, 0);
    tape->next = lw_segment->tapes;
    LW_PUBLISH(lw_segment->tapes, tape);
    return tape;
}

static void stop(int cause)
{
    const struct lw_span folder = lw_record_file_folder(&file.record);
    state = STOPPED;
    LW_STORE(lw_segment->tapes, NULL);
    LW_WARN("timeline-stopped",
            "the timeline stops here, since it cannot be written to %.*s: %s; the program goes "
            "on, and its figures are still measured",
            LW_SPAN_ARGS(folder), strerror(cause));
}

/* A reader keeps the longest chunk of each serial, so a tape may be saved as it grows. */
static void save(struct lw_tape *tape)
{
    const uint32_t size = LW_ACQUIRE(tape->size);
    if (state != ON || size == tape->saved_size)
        return;
    lw_journal_write(); /* it has the names */
    if (lw_timeline_file_append(&file, lw_segment->stream, tape->serial,
                                (struct lw_span){tape->bytes, size}))
        tape->saved_size = size;
    else
        stop(errno);
}

/* Other threads' tapes are theirs to rewind. */
static void save_others(bool with_busy)
{
    for (struct lw_tape *tape = lw_segment->tapes; tape; tape = tape->next) {
        if (tape->is_idle || with_busy)
            save(tape);
        if (tape->is_idle && tape->size > 0)
            rewind_at(tape, 0);
    }
}

void lw_timeline_turn(struct lw_tape *tape, uint64_t now_ticks)
{
    if (state == ON)
        lw_stream_calibrate();
    save(tape);
    rewind_at(tape, now_ticks);
    if (state == ON)
        save_others(false);
}

struct lw_tape *lw_timeline_shared_tape(size_t room_bytes)
{
    if (!shared_tape && (shared_tape = lw_timeline_add_tape()))
        shared_tape->is_idle = true;
    if (shared_tape && shared_tape->size + room_bytes > LW_TAPE_BYTES)
        lw_timeline_turn(shared_tape, 0);
    return state == ON ? shared_tape : NULL;
}

void lw_timeline_save(void)
{
    if (state != ON)
        return;
    save_others(true);
    /* The caller's own, so that a flush in a loop does not write the same spans each time. */
    struct lw_tape *own = lw_here.thread ? lw_here.thread->tape : NULL;
    if (own)
        rewind_at(own, 0);
}

static void add_open_spans(void)
{
    for (const struct lw_node *node = lw_segment->nodes; node; node = node->next) {
        if (!(LW_LOAD(node->extras) & LW_EXTRA_SPANS))
            continue;
        const struct lw_node *anchor = node;
        while (anchor->parent)
            anchor = anchor->parent;
        struct lw_buffer *entry = lw_journal_draft();
        lw_put_open_span(entry, node, anchor);
        lw_journal_add(entry);
    }
}

void lw_timeline_finish(void)
{
    if (state == OFF)
        return;
    if (state == ON)
        save_others(true);
    add_open_spans();
    add_sync();
    state = STOPPED;
}

void lw_timeline_after_fork(void)
{
    state = OFF;
    shared_tape = NULL;
}
