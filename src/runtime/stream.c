#include "runtime/stream.h"

#include "base/file.h"
#include "record/job.h"
#include "record/provenance.h"
#include "runtime/arena.h"
#include "runtime/journal.h"
#include "runtime/process.h"
#include "runtime/settings.h"
#include "runtime/warning.h"

#include <unistd.h>

#define OWN_BINARY "/proc/self/exe"

enum {
    LONGEST_COMMAND_BYTES = 8192
};

static struct lw_clock_pair first_pair, last_pair;
static struct lw_clock_rate rate;

static void record_provenance(enum lw_destination_kind destination)
{
    struct lw_buffer facts = {0}, arguments = {0};
    if (destination == LW_TO_OWN_LAUNCH) {
        lw_file_read("/proc/self/cmdline", LONGEST_COMMAND_BYTES, &arguments);
        lw_put_launch_facts(&facts, lw_buffer_span(&arguments), OWN_BINARY);
    } else {
        lw_put_program_facts(&facts, OWN_BINARY);
    }
    lw_put_clock_facts(&facts, &lw_now.clock);
    lw_journal_add(&facts);
    lw_buffer_free(&facts);
    lw_buffer_free(&arguments);
}

static bool define_process(void)
{
    const struct lw_host host = lw_host();
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_process(entry,
                   &(struct lw_process_entry){lw_segment->pid, lw_mpi_rank(), lw_span(host.name)});
    return lw_journal_define(entry);
}

static bool define_clock(struct lw_clock_pair pair)
{
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_clock(entry, lw_now.clock.ticks_per_second, pair);
    last_pair = pair;
    return lw_journal_define(entry);
}

static void note_alive(void)
{
    if (!lw_stream_has_order())
        return;
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_numbers(entry, LW_ENTRY_ALIVE, (const uint64_t[]){lw_monotonic_ns()}, 1);
    lw_journal_add(entry);
}

bool lw_stream_has_order(void)
{
    return !lw_clock_is_replaced(&lw_now.clock);
}

bool lw_stream_start(void)
{
    struct lw_clock *clock = &lw_now.clock;
    struct lw_error error;
    const bool as_asked =
        clock->name || lw_clock_choose(clock, lw_setting("LAPWING_CLOCK"), &error);
    rate = (struct lw_clock_rate){(double)clock->ticks_per_second, false};
    first_pair = clock->ticks_per_second ? (struct lw_clock_pair){0} : lw_clock_pair(clock);

    enum lw_destination_kind destination;
    if (!lw_arena_start())
        return false;
    lw_segment->pid = (uint32_t)getpid();
    lw_segment->counter_clock = clock->read == NULL;
    if (!lw_journal_start(&destination) || !define_process() || !define_clock(first_pair))
        return false;
    note_alive();
    if (destination != LW_TO_NOWHERE)
        record_provenance(destination);
    if (!as_asked)
        lw_setting_refuse("LAPWING_CLOCK", error.message);
    return true;
}

/*
 * A pair is good to some 20 ns. Taking a new one whenever the time since the start has doubled
 * keeps every span within twice that, and after a second the rate is better than the crystal.
 */
void lw_stream_calibrate(void)
{
    const uint64_t span_ns = last_pair.ns - first_pair.ns;
    if (lw_now.clock.ticks_per_second || span_ns >= LW_NS_PER_SECOND ||
        lw_monotonic_ns() - first_pair.ns < 2 * span_ns)
        return;
    if (define_clock(lw_clock_pair(&lw_now.clock)))
        rate = lw_clock_calibrate(first_pair, last_pair);
}

struct lw_clock_rate lw_stream_rate(void)
{
    return rate;
}

bool lw_stream_finish(void)
{
    lw_stream_calibrate();
    lw_warnings_finish();
    note_alive();
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_numbers(entry, LW_ENTRY_EXIT, NULL, 0);
    lw_journal_add(entry);
    if (!lw_journal_write())
        return lw_journal_is_supervised();
    LW_PUBLISH(lw_segment->exited, 1);
    return true;
}
