/* What a reader of the timeline must be told: what it lacks, and what is not aligned. */
#include "analysis/timeline/layout.h"

#include "base/quantity.h"

enum {
    MOST_NAMED = 4
};

enum caveat {
    LOST,
    LOST_LAPS,
    LOOSE_WORK,
    CROWDED,
    CUT,
    NO_RATE,
    HOSTS,
    OWN_CLOCK,
    CORES,
    NO_FREQUENCY,
    QUEUE,
    ENQUEUE,
    EMULATED,
    CAVEATS
};

/* The message is `before`, the names, and `after`. With a `noun` it starts with a count of that. */
static const struct wording {
    const char *code, *noun, *before, *after;
} wordings[CAVEATS] = {
    [LOST] =
        {"lost-spans", "span", " lost from the timeline of ",
         ", though the figures have them: a call was just ending when its process ended, or the "
         "timeline's file is not among the inputs, could not be written, or was cut short"},
    [LOST_LAPS] =
        {"lost-laps", "lap", " missing from the timeline of ",
         ", though the figures have them: a core keeps only its first LW_LAPS_EVENTS laps "
         "one by one, and on CUDA none"},
    [LOOSE_WORK] = {"work-without-span", NULL, "some bytes or items of ",
                    " are in no span, though the figures have them; one cause is a thread with no "
                    "phase of its own open, as under lw_adopt or in an OpenMP worker"},
    [CROWDED] = {"crowded-track", "span", " drawn over others in ",
                 ", since overlapping spans get at most 256 tracks; a viewer may hide them"},
    [CUT] = {"timeline-cut", NULL, "the last spans of ",
             " may be lost, and cannot be counted: its record has no end. `lapwing run` saves them "
             "when a program is killed"},
    [NO_RATE] = {"uncalibrated-clock", NULL, "the spans of ",
                 " are left out, since it ended before its clock was calibrated"},
    [HOSTS] =
        {"unaligned-hosts", NULL, "the hosts ",
         " are aligned only by their wall clocks, so the order of spans on different hosts is "
         "only as good as those; the processes of one host share a clock"},
    [OWN_CLOCK] = {"unaligned-clock", NULL, "the clock of ",
                   " came from lw_set_clock, and is not aligned with any other; its first span is "
                   "drawn at the start of its process"},
    [CORES] =
        {"unaligned-cores", NULL, "the cores of ",
         " count from their own starts, and are not aligned with each other or the host; each "
         "is drawn to end when the host collected its laps"},
    [NO_FREQUENCY] = {"unknown-frequency", NULL, "the frequency of ",
                      " is unknown, so a cycle is drawn as a nanosecond; set LW_LAPS_HZ or "
                      "frequency_hz"},
    [QUEUE] = {"unaligned-queue", NULL, "the clock of ",
               " is aligned with the host's only by when work was enqueued and seen to end; its "
               "spans are drawn as early as those allow, and may be off by up to "},
    [ENQUEUE] = {"unaligned-starts", NULL, "some spans of ",
                 " have a length and no start, and are drawn from when they were enqueued"},
    [EMULATED] = {"emulated", NULL, "the spans of ",
                  " are emulated, and do not show the speed of real hardware"},
};

struct finding {
    struct lw_intern names;
    uint64_t amount;
};

struct findings {
    struct finding of[CAVEATS];
    struct lw_buffer name;
};

static void add_name(struct findings *findings, enum caveat caveat, uint64_t amount)
{
    struct finding *finding = &findings->of[caveat];
    lw_intern(&finding->names, lw_buffer_span(&findings->name));
    finding->amount = caveat == QUEUE ? LW_MAX(finding->amount, amount) : finding->amount + amount;
    lw_buffer_clear(&findings->name);
}

static void note_process(struct findings *findings, enum caveat caveat,
                         const struct lw_laid_stream *laid, uint64_t amount)
{
    const struct lw_process_entry *process = &laid->stream->replay.process;
    if (process->rank != LW_NO_PLACE)
        lw_buffer_printf(&findings->name, "rank %u", process->rank);
    else
        lw_buffer_printf(&findings->name, "process %u", process->pid);
    add_name(findings, caveat, amount);
}

static void note_device(struct findings *findings, enum caveat caveat,
                        const struct lw_laid_stream *laid, size_t location, uint64_t amount)
{
    const struct lw_span device = laid->stream->replay.locations.items[location].device;
    lw_buffer_printf(&findings->name, "device \"%.*s\"", (int)LW_MIN(device.size, 60), device.data);
    add_name(findings, caveat, amount);
}

static void note_losses(struct findings *findings, const struct lw_laid_stream *laid)
{
    const struct lw_replay *replay = &laid->stream->replay;
    uint64_t spans = 0;
    for (size_t i = 0; i < replay->locations.count; i++) {
        const uint64_t lost = lw_layout_lost(laid, i);
        spans += laid->spans[i];
        if (lost > 0 && replay->locations.items[i].core != LW_NO_PLACE)
            note_device(findings, LOST_LAPS, laid, i, lost);
        else if (lost > 0)
            note_process(findings, LOST, laid, lost);
        else if (laid->work[i] < laid->stream->work[i])
            note_process(findings, LOOSE_WORK, laid, 0);
    }
    if (laid->tracks.crowded > 0)
        note_process(findings, CROWDED, laid, laid->tracks.crowded);
    if (replay->process.pid != LW_NO_PLACE &&
        (replay->has_gap || !(replay->exited || replay->salvaged)))
        note_process(findings, CUT, laid, 0);
    if (spans > 0 && !(laid->axis.own.ns_per_tick > 0))
        note_process(findings, NO_RATE, laid, 0);
}

static void note_run(struct findings *findings, const struct lw_laid_stream *laid,
                     const struct lw_laid_run *run)
{
    const struct lw_tape_run *known = &run->known;
    if (known->kind == LW_RUN_CORE)
        note_device(findings, CORES, laid, run->location, 0);
    if (known->ticks_per_second == 0)
        note_device(findings, NO_FREQUENCY, laid, run->location, 0);
    /* The bounds cross where the two clocks have drifted apart. */
    if (known->kind == LW_RUN_QUEUE)
        note_device(findings, QUEUE, laid, run->location,
                    LW_MAX(known->earliest_ns, known->latest_ns) -
                        LW_MIN(known->earliest_ns, known->latest_ns));
}

static void note_clocks(struct findings *findings, const struct lw_laid_stream *laid)
{
    lw_buffer_add(&findings->name, laid->stream->replay.process.host);
    add_name(findings, HOSTS, 0);
    if (laid->stream->replay.first_sync.kind == LW_CLOCK_OWN)
        note_process(findings, OWN_CLOCK, laid, 0);
    if (laid->has_queued)
        note_process(findings, ENQUEUE, laid, 0);
    if (laid->flags & LW_FLAG_EMULATED)
        note_process(findings, EMULATED, laid, 0);
    LW_EACH(run, &laid->runs)
        if (run->is_selected)
            note_run(findings, laid, run);
}

static void warn(struct lw_table *table, enum caveat caveat, const struct finding *finding)
{
    const struct wording *wording = &wordings[caveat];
    const uint32_t count = lw_intern_count(&finding->names);
    if (count < (caveat == HOSTS ? 2 : 1))
        return;
    struct lw_buffer message = {0};
    if (wording->noun)
        lw_buffer_printf(&message, "%s %s%s", lw_format_count(finding->amount).text, wording->noun,
                         finding->amount == 1 ? " is" : "s are");
    lw_buffer_add_text(&message, wording->before);
    for (uint32_t i = 0; i < LW_MIN(count, MOST_NAMED); i++)
        lw_buffer_printf(&message, "%s%.100s",
                         i == 0           ? ""
                         : i + 1 == count ? " and "
                                          : ", ",
                         (const char *)lw_intern_object(&finding->names, i));
    if (count > MOST_NAMED)
        lw_buffer_printf(&message, " and %u more", count - MOST_NAMED);
    lw_buffer_add_text(&message, wording->after);
    if (caveat == QUEUE)
        lw_buffer_add_text(&message, lw_format_quantity((double)finding->amount / 1e9, "s").text);
    lw_table_warn(table, wording->code, "%s", lw_buffer_text(&message));
    lw_buffer_free(&message);
}

static void warn_of_other_launches(const struct lw_layout *layout)
{
    size_t without = layout->table->launches.count;
    for (size_t i = 0; i < layout->stream_count; i++)
        without -=
            i == 0 || layout->streams[i].stream->launch != layout->streams[i - 1].stream->launch;
    if (without > 0 && layout->stream_count > 0)
        lw_table_warn(layout->table, "no-timeline",
                      "%zu of the %zu launches %s recorded without --timeline, and left out",
                      without, layout->table->launches.count, without == 1 ? "was" : "were");
}

void lw_layout_warn(struct lw_layout *layout)
{
    struct findings findings = {0};
    for (size_t i = 0; i < layout->stream_count; i++) {
        note_losses(&findings, &layout->streams[i]);
        if (layout->streams[i].is_shown)
            note_clocks(&findings, &layout->streams[i]);
    }
    layout->lost_spans = findings.of[LOST].amount + findings.of[LOST_LAPS].amount;
    for (enum caveat caveat = 0; caveat < CAVEATS; caveat++) {
        warn(layout->table, caveat, &findings.of[caveat]);
        lw_intern_free(&findings.of[caveat].names);
    }
    lw_buffer_free(&findings.name);
    warn_of_other_launches(layout);
}
