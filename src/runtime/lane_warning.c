#include "runtime/lane_warning.h"

#include "runtime/intake.h"

enum {
    MOST_NAMED = 12
};

static const struct cause {
    uint32_t trouble;
    const char *code, *text;
} causes[] = {
    {1 << LW_TABLE_BLANK, "core-never-started",
     "never started: the table is empty. Does the core call lw_laps_start, with this address?"},
    {LW_LANE_UNFINISHED, "core-unfinished",
     "not seen to finish: it hung, was stopped or lacks lw_laps_finish. The laps that it "
     "published are kept, and marked partial"},
    {1 << LW_TABLE_UNREADABLE, "table-unreadable", "the table could not be read from the device"},
    {1 << LW_TABLE_GARBAGE, "table-garbage",
     "set aside, since this is no lap table. Check the address and table_bytes"},
    {1 << LW_TABLE_SWAPPED, "table-byte-order",
     "the table is set aside, since its byte order is not the host's"},
    {1 << LW_TABLE_NEWER, "table-version",
     "the table is set aside, since it is of a later version. Link a later Lapwing"},
    {1 << LW_TABLE_CUT, "table-cut",
     "the table is set aside, since it is cut short. Give it LW_LAPS_TABLE_BYTES of room"},
    {1 << LW_TABLE_TORN, "table-torn",
     "the table is set aside, since its checksum fails: it is half written, or was written over"},
    {1 << LW_TABLE_CONTRADICTORY, "table-contradictory",
     "the table is set aside, since it contradicts itself or its last publication. Is the "
     "struct lw_laps shared, or written over?"},
    {LW_LANE_RAN_OUT, "timer-ran-out",
     "the timer ran out during a lap, whose figures are too low and marked saturated. Split the "
     "lap"},
    {LW_LANE_WRAPPED, "lap-outlasted-clock",
     "a lap outlasted the clock's range, so figures may be too low and are marked saturated. "
     "Split the lap, or leave LW_LAPS_LEAN out"},
    {LW_LANE_CLOCK_STEP, "lap-clock-step", "the clock went back in a lap, which counts as no time"},
    {LW_LANE_STRAY_LAP, "stray-lap",
     "lw_lap was given a slot that does not exist, and that lap is in no figure"},
    {LW_LANE_DROPPED, "events-dropped",
     "the event buffer filled up, and events_dropped counts the rest. The totals are whole; "
     "raise LW_LAPS_EVENTS to keep more"},
    {LW_LANE_MISSED_RUN, "runs-missed",
     "it started more than once between two collections, and only the last run's laps are kept. "
     "Collect after each run"},
    {LW_LANE_NO_MEMORY, "out-of-memory", "memory ran out, so laps are left out"},
};

static void add_places(struct lw_buffer *out, const struct lw_lane *lanes, size_t count,
                       uint32_t lanes_per_core, uint32_t trouble)
{
    size_t named = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(lanes[i].troubles & trouble) || ++named > MOST_NAMED)
            continue;
        lw_buffer_printf(out, "%score %zu", named > 1 ? ", " : "", i / LW_MAX(lanes_per_core, 1));
        if (lanes_per_core > 0)
            lw_buffer_printf(out, " lane %zu", i % lanes_per_core);
    }
    if (named > MOST_NAMED)
        lw_buffer_printf(out, " and %zu more", named - MOST_NAMED);
}

void lw_lanes_warn(const char *device, const struct lw_lane *lanes, size_t count,
                   uint32_t lanes_per_core)
{
    uint32_t troubles = 0;
    for (size_t i = 0; i < count; i++)
        troubles |= lanes[i].troubles;
    for (size_t i = 0; i < LW_COUNT_OF(causes); i++) {
        if (!(troubles & causes[i].trouble))
            continue;
        struct lw_buffer message = {0};
        lw_buffer_printf(&message, "device \"%.60s\", ", device);
        add_places(&message, lanes, count, lanes_per_core, causes[i].trouble);
        lw_buffer_printf(&message, ": %s", causes[i].text);
        lw_intake_warn(causes[i].code, message.failed ? causes[i].text : message.data);
        lw_buffer_free(&message);
    }
}
