#include "launch/ledger.h"

#include "record/job.h"
#include "record/provenance.h"

void lw_ledger_write(struct lw_ledger *ledger)
{
    lw_keeper_append(ledger->keeper, LW_CHUNK_JOURNAL, ledger->stream, ledger->offset,
                     &ledger->entries);
    ledger->offset += ledger->entries.size;
    lw_buffer_free(&ledger->entries);
}

void lw_ledger_start(struct lw_ledger *ledger, struct lw_keeper *keeper, const char *program,
                     char *const *arguments, struct lw_span more_entries)
{
    *ledger = (struct lw_ledger){.keeper = keeper, .stream = lw_random_id()};
    ledger->has_timeline = lw_span_is(lw_span(getenv(LW_TIMELINE_VARIABLE)), "1");
    const struct lw_host host = lw_host();
    lw_put_process(&ledger->entries,
                   &(struct lw_process_entry){LW_NO_PLACE, lw_mpi_rank(), lw_span(host.name)});
    lw_buffer_add(&ledger->entries, more_entries);
    lw_put_location(
        &ledger->entries, 0,
        &(struct lw_location_entry){LW_NO_PLACE, LW_NO_PLACE, LW_NO_PLACE, lw_span("")});
    struct lw_buffer words = {0};
    for (; *arguments; arguments++)
        lw_buffer_add(&words, (struct lw_span){*arguments, strlen(*arguments) + 1});
    lw_put_launch_facts(&ledger->entries, lw_buffer_span(&words), program);
    lw_buffer_free(&words);
    lw_ledger_write(ledger);
}

static void add_sync(struct lw_ledger *ledger, uint64_t monotonic_ns)
{
    if (!ledger->has_timeline)
        return;
    const struct lw_sync now = lw_sync_now(NULL);
    lw_put_sync(&ledger->entries,
                (struct lw_sync){now.kind, monotonic_ns, monotonic_ns,
                                 now.wall_ns - (now.monotonic_ns - monotonic_ns)});
}

void lw_ledger_add_start(struct lw_ledger *ledger, const struct lw_child *child)
{
    add_sync(ledger, child->start_ns);
    if (ledger->has_timeline)
        lw_ledger_write(ledger);
}

void lw_ledger_add(struct lw_ledger *ledger, const struct lw_metric_entry *metric,
                   struct lw_tally tally, const char *missing)
{
    const uint32_t id = ++ledger->metric_count;
    lw_put_metric(&ledger->entries, id, metric);
    if (missing)
        lw_put_reason(&ledger->entries, id, lw_span(missing));
    tally.slot = tally.phase = tally.location = 0;
    tally.context = LW_FIRST_CONTEXT;
    tally.metric = id;
    tally.calls = LW_MAX(tally.calls, 1);
    tally.missing = missing ? id : 0;
    lw_put_tally(&ledger->entries, &tally, NULL, 0);
}

static void add_total(struct lw_ledger *ledger, const char *name, const char *unit,
                      enum lw_kind kind, double per_unit, uint64_t amount)
{
    const enum lw_extent extent = kind == LW_KIND_DURATION ? LW_EXTENT_THREAD : LW_EXTENT_PROCESS;
    const struct lw_metric_entry metric = {lw_span(name), lw_span(unit),       kind,
                                           extent,        LW_ENCODING_INTEGER, per_unit};
    lw_ledger_add(ledger, &metric, (struct lw_tally){.total = amount}, NULL);
}

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

void lw_ledger_finish(struct lw_ledger *ledger, const struct lw_child *child, bool had_processes)
{
    const struct rusage *usage = &child->usage;
    add_sync(ledger, child->start_ns + child->elapsed_ns);
    add_total(ledger, "time", "s", LW_KIND_DURATION, 1e9, child->elapsed_ns);
    add_total(ledger, "cpu:user_time", "s", LW_KIND_COUNT, 1e6, microseconds(usage->ru_utime));
    add_total(ledger, "cpu:system_time", "s", LW_KIND_COUNT, 1e6, microseconds(usage->ru_stime));
    add_total(ledger, "memory:peak_rss", "B", LW_KIND_PEAK, 1, (uint64_t)usage->ru_maxrss * 1024);
    struct lw_clock clock;
    struct lw_error error;
    if (!had_processes && lw_clock_choose(&clock, "monotonic", &error))
        lw_put_clock_facts(&ledger->entries, &clock);
    lw_put_numbers(&ledger->entries, LW_ENTRY_LAUNCH_END,
                   (const uint64_t[]){child->status, child->signal}, 2);
    lw_ledger_write(ledger);
}
