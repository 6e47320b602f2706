#include "launch/power.h"

#include "base/clock.h"
#include "counters/poller.h"

#define SHORTEST_WINDOW_NS (LW_NS_PER_SECOND / 10)
#define MICROWATTS_PER_WATT 1e6

enum {
    MOST_MOMENTS = 513 /* odd, so that halving keeps the first and the last */
};

struct lw_power {
    struct lw_meter *meter;
    const struct lw_counter_list *counters;
    const struct lw_reading *marks;
    struct lw_reading *now;
    struct lw_poller poller;
    uint64_t window_ns;
    size_t moments;
    uint64_t times_ns[MOST_MOMENTS];
    struct lw_amount *amounts; /* since the start; by moment, then by counter */
};

bool lw_power_follows(const struct lw_counter *counter)
{
    return counter->kind == LW_KIND_COUNT && strcmp(counter->unit, "J") == 0;
}

/* Windows double in a long launch, so memory and records stay small. */
static void halve(struct lw_power *power)
{
    const size_t count = power->counters->count;
    power->moments = MOST_MOMENTS / 2 + 1;
    power->window_ns *= 2;
    for (size_t i = 1; i < power->moments; i++) {
        power->times_ns[i] = power->times_ns[2 * i];
        memcpy(&power->amounts[i * count], &power->amounts[2 * i * count],
               count * sizeof *power->amounts);
    }
}

static uint64_t poll_energy(void *context)
{
    struct lw_power *power = context;
    lw_meter_measure(power->meter, power->marks, power->now,
                     &power->amounts[power->moments * power->counters->count]);
    const uint64_t now_ns = power->times_ns[power->moments++] = lw_monotonic_ns();
    if (power->moments == MOST_MOMENTS)
        halve(power);
    return now_ns + power->window_ns;
}

struct lw_power *lw_power_start(struct lw_meter *meter, const struct lw_counter_list *counters,
                                const struct lw_reading *marks)
{
    if (counters->count == 0)
        return NULL;
    struct lw_power *power = lw_allocate(1, sizeof *power);
    *power = (struct lw_power){
        meter,
        counters,
        marks,
        lw_allocate(counters->count, sizeof *power->now),
        .window_ns = SHORTEST_WINDOW_NS,
        .amounts = lw_allocate(MOST_MOMENTS * counters->count, sizeof *power->amounts)};
    /* Without the thread there are no moments, and so no series. The totals do not need it. */
    (void)lw_poller_start(&power->poller, poll_energy, power);
    return power;
}

/* A counter that failed, or stood still, has no point: that would not be 0 W. */
static void add_series(const struct lw_power *power, size_t index, struct lw_ledger *ledger)
{
    const struct lw_counter *counter = &power->counters->items[index];
    struct lw_buffer name = {0};
    lw_buffer_printf(&name, "power:%s", counter->name + strcspn(counter->name, ":") + 1);
    const struct lw_metric_entry metric = {lw_buffer_span(&name), lw_span("W"),
                                           LW_KIND_GAUGE,         counter->extent,
                                           LW_ENCODING_INTEGER,   MICROWATTS_PER_WATT};
    uint32_t id = 0;
    /* A slow counter's window is several of the poller's. */
    const size_t step = LW_MAX(
        (LW_ENOUGH_UPDATES * counter->update_ns + power->window_ns - 1) / power->window_ns, 1);
    for (size_t i = step; i < power->moments; i += step) {
        const struct lw_amount *end = &power->amounts[i * power->counters->count + index],
                               *start = end - step * power->counters->count;
        /* The first moment follows the start too closely to have a value of its own. */
        if ((start->missing && (i > step || !start->too_short)) || end->missing ||
            end->value <= start->value || end->flags & LW_FLAG_SATURATED)
            continue;
        if (id == 0)
            lw_put_metric(&ledger->entries, id = ++ledger->metric_count, &metric);
        const double joules = (double)(end->value - start->value) / counter->per_unit;
        const double seconds =
            (double)(power->times_ns[i] - power->times_ns[i - step]) / LW_NS_PER_SECOND;
        const double microwatts = LW_MIN(joules / seconds * MICROWATTS_PER_WATT + 0.5, 0x1p63);
        lw_put_numbers(&ledger->entries, LW_ENTRY_POINT,
                       (const uint64_t[]){id, power->times_ns[i] - power->times_ns[0],
                                          (uint64_t)microwatts, power->times_ns[i - step]},
                       ledger->has_timeline ? 4 : 3);
    }
    lw_buffer_free(&name);
}

void lw_power_finish(struct lw_power *power, struct lw_ledger *ledger)
{
    if (!power)
        return;
    lw_poller_stop(&power->poller);
    for (size_t i = 0; ledger && i < power->counters->count; i++)
        add_series(power, i, ledger);
    free(power->now);
    free(power->amounts);
    free(power);
}
