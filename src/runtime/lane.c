#include "runtime/lane.h"

#include "runtime/intake.h"
#include "runtime/lane_spans.h"

#define PICOSECONDS_PER_SECOND 1e12

/* A run counts on from what was in its table's place. A larger step comes from other data there. */
enum {
    MOST_MISSED_RUNS = 1 << 20
};

/* What the tallies from one publication share. */
struct publication {
    const struct lw_lap_table *table;
    struct lw_tally tally;
    uint32_t cycles_metric, time_metric, time_missing;
    long double time_per_tick; /* in picoseconds; 0 if time is missing */
};

static uint32_t metric_of(const char *name, const char *unit, enum lw_kind kind, double per_unit)
{
    return lw_intake_metric(
        &(struct lw_metric_entry){lw_span(name), lw_span(unit), kind, LW_EXTENT_THREAD,
                                  per_unit > 0 ? LW_ENCODING_INTEGER : LW_ENCODING_REAL, per_unit});
}

/* Times are in picoseconds, since frequencies differ and change, and a metric has one scale. */
static void choose_time(struct publication *news, const struct lw_lane_setting *setting)
{
    const uint64_t hz =
        setting->frequency_hz ? setting->frequency_hz : news->table->state.frequency_hz;
    if (news->table->description.traits & LW_TRAIT_SUMMED_)
        news->time_missing =
            lw_intake_reason("these laps ran side by side, so their sum is no time");
    else if (hz == 0)
        news->time_missing =
            lw_intake_reason("the core's frequency is unknown; set LW_LAPS_HZ or frequency_hz");
    else
        news->time_per_tick = PICOSECONDS_PER_SECOND / (long double)hz;
    news->time_metric = metric_of("time", "s", LW_KIND_DURATION, PICOSECONDS_PER_SECOND);
}

static uint64_t time_of(const struct publication *news, uint64_t ticks, uint32_t *flags)
{
    const long double amount = (long double)ticks * news->time_per_tick + 0.5L;
    if (amount < 0x1p64L)
        return (uint64_t)amount;
    *flags |= LW_FLAG_SATURATED;
    return UINT64_MAX;
}

static uint64_t new_calls(const struct lw_lap_table *table, const struct lw_lap_slot *slot,
                          uint64_t known_calls)
{
    const uint64_t calls = slot->calls - known_calls;
    return table->description.traits & LW_TRAIT_NARROW_CALLS_ ? (uint32_t)calls : calls;
}

/* `known` is NULL for a core that has just started. */
static bool only_grows(const struct lw_lap_table *table, const struct lw_lane_slot *known)
{
    for (uint32_t i = 0; i < table->description.slot_count; i++) {
        const struct lw_lap_slot slot = lw_lap_table_slot(table, i);
        const uint64_t calls = new_calls(table, &slot, known ? known[i].calls : 0);
        const uint64_t known_ticks = known ? known[i].total_ticks : 0;
        if (calls > INT64_MAX || slot.total_ticks < known_ticks ||
            (calls == 0 && slot.total_ticks != known_ticks))
            return false;
    }
    return true;
}

static void set_extremes(struct lw_tally *tally, const struct lw_lap_slot *slot, bool is_whole)
{
    /* A table's extremes are since its start, so they hold only if all its calls are here. */
    if (tally->calls == 1 || (slot->has_range && is_whole)) {
        tally->known = LW_KNOWN_EXTREMES;
        tally->min = tally->calls == 1 ? tally->total : slot->min_ticks;
        tally->max = tally->calls == 1 ? tally->total : slot->max_ticks;
    }
}

static void take_slot(struct lw_lane *lane, const struct publication *news, uint32_t index)
{
    const struct lw_lap_slot slot = lw_lap_table_slot(news->table, index);
    struct lw_lane_slot *known = &lane->slots[index];
    struct lw_tally tally = news->tally;
    tally.calls = new_calls(news->table, &slot, known->calls);
    if (tally.calls == 0)
        return;
    tally.phase = known->phase;
    tally.total = slot.total_ticks - known->total_ticks;
    tally.flags |= (known->is_waiting ? LW_FLAG_WAITING : 0U) |
                   (slot.marks & LW_MARK_RAN_OUT_ ? LW_FLAG_SATURATED : 0U) |
                   (slot.marks & LW_MARK_CLOCK_STEP_ ? LW_FLAG_CLOCK_STEP : 0U);
    lane->troubles |= (slot.marks & LW_MARK_RAN_OUT_ ? LW_LANE_RAN_OUT : 0U) |
                      (slot.marks & LW_MARK_CLOCK_STEP_ ? LW_LANE_CLOCK_STEP : 0U);
    if (known->calls == 0)
        known->first_context = tally.context;
    known->last_context = tally.context;
    known->calls += tally.calls;
    known->total_ticks = slot.total_ticks;
    set_extremes(&tally, &slot, known->first_context == tally.context);

    tally.metric = known->cycles_metric = news->cycles_metric;
    lw_intake_merge(&tally);
    tally.metric = known->time_metric = news->time_metric;
    tally.missing = news->time_missing;
    tally.total = time_of(news, tally.total, &tally.flags);
    tally.min = time_of(news, tally.min, &tally.flags);
    tally.max = time_of(news, tally.max, &tally.flags);
    lw_intake_merge(&tally);
}

static void take_value(const struct publication *news, uint32_t index, const char *name)
{
    const struct lw_table_value_ value = lw_lap_table_value(news->table, index);
    if (!value.is_set)
        return;
    struct lw_tally tally = news->tally;
    tally.metric = metric_of(name, "", LW_KIND_GAUGE, 0);
    tally.flags &= ~(uint32_t)LW_FLAG_SATURATED;
    tally.calls = 1;
    tally.total = lw_real_bits((double)value.value);
    lw_intake_state(&tally);
}

static uint32_t dropped_events(const struct lw_lap_table *table)
{
    return table->state.laps_offered - lw_lap_table_event_count(table);
}

static void take_dropped(struct lw_lane *lane, const struct publication *news, uint32_t known)
{
    const uint32_t dropped = dropped_events(news->table);
    if (news->table->description.event_capacity == 0)
        return;
    struct lw_tally tally = news->tally;
    tally.metric = metric_of("events_dropped", "", LW_KIND_COUNT, 1);
    tally.flags &= ~(uint32_t)LW_FLAG_SATURATED;
    tally.flags |= news->table->state.laps_offered == UINT32_MAX ? LW_FLAG_SATURATED : 0U;
    tally.calls = 1;
    tally.total = dropped - LW_MIN(known, dropped);
    lw_intake_merge(&tally);
    lane->troubles |= dropped > 0 ? LW_LANE_DROPPED : 0U;
}

static void record(struct lw_lane *lane, const struct lw_lane_setting *setting,
                   uint32_t known_dropped)
{
    const struct lw_lap_table *table = &lane->table;
    struct publication news = {.table = table,
                               .tally = {.context = lw_intake_context(),
                                         .phase = setting->parent,
                                         .location = lane->location,
                                         .flags = setting->flags}};
    choose_time(&news, setting);
    news.cycles_metric = metric_of("cycles", "", LW_KIND_DURATION, 1);
    if (lw_lap_table_has_wrapped(table)) {
        news.tally.flags |= LW_FLAG_SATURATED;
        lane->troubles |= LW_LANE_WRAPPED;
    }
    lane->troubles |= table->state.flags & LW_STATE_STRAY_LAP_ ? LW_LANE_STRAY_LAP : 0U;

    const char *text = lw_lap_table_clock(table);
    for (uint32_t i = 0; i < table->description.slot_count; i++) {
        text = lw_lap_table_next_text(text);
        take_slot(lane, &news, i);
    }
    for (uint32_t i = 0; i < table->description.value_count; i++) {
        text = lw_lap_table_next_text(text);
        take_value(&news, i, text + 1);
    }
    take_dropped(lane, &news, known_dropped);
    lw_lane_add_spans(lane, setting, news.tally.context);
}

static void mark_partial(struct lw_lane *lane)
{
    lane->troubles |= LW_LANE_UNFINISHED;
    for (uint32_t i = 0; i < lane->table.description.slot_count; i++) {
        const struct lw_lane_slot *slot = &lane->slots[i];
        struct lw_tally mark = {.context = slot->last_context,
                                .phase = slot->phase,
                                .metric = slot->cycles_metric,
                                .location = lane->location,
                                .flags = LW_FLAG_PARTIAL};
        lw_intake_merge(&mark);
        mark.metric = slot->time_metric;
        lw_intake_merge(&mark);
    }
}

static bool begin_run(struct lw_lane *lane, uint32_t parent, const struct lw_lap_table *table)
{
    struct lw_lane_slot *slots = lw_allocate(table->description.slot_count, sizeof *slots);
    struct lw_buffer bytes = {0};
    if (!slots || !lw_buffer_reserve(&bytes, table->bytes.size)) {
        free(slots);
        lane->troubles |= LW_LANE_NO_MEMORY;
        return false;
    }
    const char *text = lw_lap_table_clock(table);
    for (uint32_t i = 0; i < table->description.slot_count; i++) {
        text = lw_lap_table_next_text(text);
        slots[i].phase = lw_intake_phase(parent, text + 1);
        slots[i].is_waiting = text[0] == 'w';
    }
    /* Whatever the earlier run published after our last look is gone. */
    if (lane->slots && !(lane->table.state.flags & LW_STATE_FINISHED_))
        mark_partial(lane);
    const uint32_t runs = table->state.run - lane->table.state.run;
    if (lane->slots && runs > 1 && runs <= MOST_MISSED_RUNS)
        lane->troubles |= LW_LANE_MISSED_RUN;
    free(lane->slots);
    lw_buffer_free(&lane->bytes);
    lane->slots = slots;
    lane->bytes = bytes;
    lane->run = table->description.event_capacity > 0 ? lw_intake_run() : 0;
    lane->known_events = 0;
    return true;
}

bool lw_lane_take(struct lw_lane *lane, const struct lw_lane_setting *setting,
                  const struct lw_lap_table *table)
{
    if (lw_span_equal(lane->table.bytes, table->bytes))
        return false;
    const bool continues = lw_lap_table_continues(&lane->table, table);
    if (!only_grows(table, continues ? lane->slots : NULL)) {
        lane->fault = LW_TABLE_CONTRADICTORY;
        return false;
    }
    const uint32_t known_dropped = continues ? dropped_events(&lane->table) : 0;
    if (!continues && !begin_run(lane, setting->parent, table))
        return false;
    lw_buffer_clear(&lane->bytes);
    lw_buffer_add(&lane->bytes, table->bytes);
    lane->table = *table;
    lane->table.bytes = lw_buffer_span(&lane->bytes);
    record(lane, setting, known_dropped);
    return true;
}

bool lw_lane_is_finished(const struct lw_lane *lane)
{
    /* A host may clear the tables once it has collected them. */
    return lane->table.state.flags & LW_STATE_FINISHED_ &&
           (lane->fault == LW_TABLE_SOUND || lane->fault == LW_TABLE_BLANK);
}

void lw_lane_close(struct lw_lane *lane)
{
    if (lane->slots && !(lane->table.state.flags & LW_STATE_FINISHED_))
        mark_partial(lane);
    if (lane->fault && !(lane->fault == LW_TABLE_BLANK && lane->slots))
        lane->troubles |= 1U << lane->fault;
    free(lane->slots);
    lw_buffer_free(&lane->bytes);
    *lane = (struct lw_lane){.troubles = lane->troubles};
}
