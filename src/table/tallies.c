#include "table/tallies.h"

#include "record/node.h"

#include <math.h>

/* The tallies that make one sample, added up in their own encoding. */
struct sum {
    struct lw_tally tally;
    uint32_t missing;
    bool lacks_buckets;
    uint64_t used[LW_BUCKETS / 64]; /* a bit for each count that is not 0 */
    uint64_t counts[LW_BUCKETS];
    /* The last tally's buckets. Nearly always it is the only one, and they need no adding up. */
    struct lw_bucket buckets[LW_BUCKETS];
    size_t only_count;
};

static int compare_keys(const struct lw_replay_tally *x, const struct lw_replay_tally *y)
{
    if (x->pass != y->pass)
        return LW_COMPARE(x->pass, y->pass);
    if (x->phase != y->phase)
        return LW_COMPARE(x->phase, y->phase);
    if (x->metric != y->metric)
        return LW_COMPARE(x->metric, y->metric);
    return LW_COMPARE(x->location, y->location);
}

static int compare_tallies(const void *a, const void *b)
{
    return compare_keys(a, b);
}

static uint32_t key_at(const struct lw_replay_tally *tally, size_t offset)
{
    return *(const uint32_t *)((const char *)tally + offset);
}

/* A stable counting sort by one key. False if the key's values lie too far apart for that. */
static bool sort_by(struct lw_replay *replay, size_t offset)
{
    const size_t count = replay->tallies.count;
    uint32_t low = UINT32_MAX, high = 0;
    LW_EACH(tally, &replay->tallies) {
        low = LW_MIN(low, key_at(tally, offset));
        high = LW_MAX(high, key_at(tally, offset));
    }
    if (low >= high || high - low > 4 * count)
        return low >= high;
    size_t *starts = lw_allocate((size_t)(high - low) + 2, sizeof *starts);
    struct lw_replay_tally *sorted = lw_reallocate(NULL, count, sizeof *sorted);
    LW_EACH(tally, &replay->tallies)
        starts[key_at(tally, offset) - low + 1]++;
    for (size_t i = 1; i <= high - low; i++)
        starts[i] += starts[i - 1];
    LW_EACH(tally, &replay->tallies)
        sorted[starts[key_at(tally, offset) - low]++] = *tally;
    free(replay->tallies.items);
    free(starts);
    replay->tallies.items = sorted;
    replay->tallies.capacity = count;
    return true;
}

static void sort_tallies(struct lw_replay *replay)
{
    if (!sort_by(replay, offsetof(struct lw_replay_tally, location)) ||
        !sort_by(replay, offsetof(struct lw_replay_tally, metric)) ||
        !sort_by(replay, offsetof(struct lw_replay_tally, phase)) ||
        !sort_by(replay, offsetof(struct lw_replay_tally, pass)))
        lw_array_sort(&replay->tallies, compare_tallies);
}

static uint64_t add_saturating(uint64_t a, uint64_t b, uint32_t *flags)
{
    *flags |= a + b < a ? LW_FLAG_SATURATED : 0;
    return a + b < a ? UINT64_MAX : a + b;
}

static void add_bucket(struct sum *sum, uint32_t index, uint64_t count)
{
    sum->counts[index] += count;
    sum->used[index / 64] |= UINT64_C(1) << index % 64;
}

static void add_buckets(struct sum *sum, const struct lw_tally *tally,
                        const struct lw_bucket *buckets, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_bucket(sum, buckets[i].index, buckets[i].count);
    if (count > 0 || ((tally->known & LW_KNOWN_EXTREMES) && tally->max == 0))
        return;
    if (!(tally->known & LW_KNOWN_EXTREMES) || tally->calls > LW_CALLS_WITHOUT_HISTOGRAM ||
        LW_MAX(tally->min, tally->max) >> 62) {
        sum->lacks_buckets = true;
        return;
    }
    const uint64_t calls[] = {tally->max, tally->min};
    for (size_t i = 0; i < tally->calls; i++)
        if (calls[i] > 0)
            add_bucket(sum, lw_bucket_of(calls[i]), 1);
}

static void add_to(struct lw_tally *sum, const struct lw_tally *tally, bool is_real)
{
    sum->flags |= tally->flags;
    if (!is_real)
        sum->total = add_saturating(sum->total, tally->total, &sum->flags);
    else if (tally->context >= sum->context)
        sum->total = tally->total;
    sum->context = LW_MAX(sum->context, tally->context);
    sum->calls = add_saturating(sum->calls, tally->calls, &sum->flags);
    sum->self = add_saturating(sum->self, tally->self, &sum->flags);
    sum->known &= tally->known;
    sum->min = LW_MIN(sum->min, tally->min);
    sum->max = LW_MAX(sum->max, tally->max);
    if (tally->coverage > 0 && (tally->coverage < sum->coverage || !(sum->coverage > 0)))
        sum->coverage = tally->coverage;
}

static bool is_tidy(const struct lw_bucket *buckets, size_t count)
{
    bool tidy = true;
    for (size_t i = 0; i < count; i++)
        tidy &= buckets[i].count > 0 && (i == 0 || buckets[i].index > buckets[i - 1].index);
    return tidy;
}

static void add_up(struct sum *sum, const struct lw_replay_tally *first,
                   const struct lw_replay_tally *end, bool is_real)
{
    static const struct lw_tally nothing = {.known = UINT32_MAX, .min = UINT64_MAX};
    sum->tally = nothing;
    sum->missing = 0;
    sum->lacks_buckets = is_real;
    const bool is_alone = first + 1 == end;
    for (; first < end; first++) {
        struct lw_tally tally;
        struct lw_cursor fields = {{first->fields, first->size_bytes}, false};
        lw_get_tally(&fields, &tally);
        const size_t count = lw_get_buckets(&fields, sum->buckets);
        if (is_alone)
            sum->tally = tally;
        else
            add_to(&sum->tally, &tally, is_real);
        sum->only_count = is_alone && is_tidy(sum->buckets, count) ? count : 0;
        if (sum->only_count == 0)
            add_buckets(sum, &tally, sum->buckets, count);
        sum->missing = first->missing ? first->missing : sum->missing;
    }
}

/* Also empties the sum's buckets. */
static void keep_buckets(struct lw_table *table, struct sum *sum, struct lw_detail *detail)
{
    const bool wanted = !sum->lacks_buckets && sum->tally.calls > LW_CALLS_WITHOUT_HISTOGRAM;
    detail->first_bucket = (uint32_t)table->buckets.count;
    (void)lw_array_reserve(&table->buckets, table->buckets.count + LW_BUCKETS);
    struct lw_bucket *kept = table->buckets.items + table->buckets.count;
    uint32_t count = wanted ? (uint32_t)sum->only_count : 0;
    memcpy(kept, sum->buckets, count * sizeof *kept);
    for (uint32_t word = 0; sum->only_count == 0 && word < LW_COUNT_OF(sum->used); word++) {
        for (uint64_t bits = sum->used[word]; bits != 0; bits &= bits - 1) {
            const uint32_t i = 64 * word + (uint32_t)__builtin_ctzll(bits);
            kept[count] = (struct lw_bucket){i, sum->counts[i]};
            count += wanted && sum->counts[i] > 0;
            sum->counts[i] = 0;
        }
        sum->used[word] = 0;
    }
    table->buckets.count += count;
    detail->buckets = count;
}

static long double value_of(const struct lw_metric_entry *metric, struct lw_clock_rate rate,
                            const struct lw_tally *tally)
{
    const long double total = lw_metric_amount(metric, rate, tally->total);
    if (metric->encoding == LW_ENCODING_REAL)
        return total;
    if (metric->kind == LW_KIND_PEAK && (tally->known & LW_KNOWN_EXTREMES))
        return lw_metric_amount(metric, rate, tally->max);
    return metric->kind == LW_KIND_GAUGE ? total / (long double)tally->calls : total;
}

static const char *why_missing(const struct lw_metric_entry *metric)
{
    if (metric->encoding == LW_ENCODING_TICKS)
        return "the process ended before its clock was calibrated";
    return metric->encoding == LW_ENCODING_REAL ? "the value is not a finite number" : "no value";
}

static void add_sample(struct lw_table *table, struct lw_sample sample,
                       const struct lw_metric_entry *metric, struct lw_clock_rate rate,
                       struct sum *sum, struct lw_folder *folder)
{
    const struct lw_tally *tally = &sum->tally;
    struct lw_detail detail = *lw_table_detail(table, 0);
    detail.calls = tally->calls;
    detail.coverage = tally->coverage > 0 ? tally->coverage : NAN;
    keep_buckets(table, sum, &detail);
    long double value = value_of(metric, rate, tally);
    if (sum->missing || !isfinite(value)) {
        value = NAN;
        detail.buckets = 0;
        detail.missing =
            sum->missing ? sum->missing : lw_table_add_text(table, lw_span(why_missing(metric)));
    } else if (metric->encoding != LW_ENCODING_REAL) {
        detail.tick =
            1 / (metric->encoding == LW_ENCODING_TICKS ? rate.ticks_per_second : metric->per_unit);
        if (tally->known & LW_KNOWN_SELF)
            detail.self = (double)lw_metric_amount(metric, rate, tally->self);
        if ((tally->known & LW_KNOWN_EXTREMES) && tally->calls > 0) {
            detail.call_min = (double)lw_metric_amount(metric, rate, tally->min);
            detail.call_max = (double)lw_metric_amount(metric, rate, tally->max);
        }
    }
    sample.flags |= tally->flags & ~(uint32_t)LW_REPETITION_FLAGS;
    if (!folder || !lw_folder_take(folder, &sample, value, &detail))
        lw_table_add_sample(table, sample, value, &detail);
}

/* A device's work may outlast the thread that gave it. */
static uint32_t add_location(struct lw_table *table, const struct lw_replay *replay,
                             struct lw_location location, const struct lw_location_entry *entry)
{
    const struct lw_meaning *first =
        lw_glossary_find(&replay->glossary, LW_TERM_SUCCESSOR, entry->thread);
    location.first_thread = first && entry->device.size == 0 ? first->id : LW_NO_ID;
    location.on[LW_AXIS_THREAD] = entry->thread;
    location.on[LW_AXIS_DEVICE] =
        entry->device.size > 0 ? lw_table_add_text(table, entry->device) : LW_NO_ID;
    location.on[LW_AXIS_CORE] = entry->core;
    location.on[LW_AXIS_LANE] = entry->lane;
    return lw_table_add_location(table, location);
}

void lw_tallies_add(struct lw_table *table, struct lw_replay *replay, const uint32_t *repetitions,
                    struct lw_location process, uint32_t outside_flags, struct lw_folder *folder)
{
    uint32_t *locations = lw_allocate(replay->locations.count, sizeof *locations);
    for (size_t i = 0; i < replay->locations.count; i++)
        locations[i] = add_location(table, replay, process, &replay->locations.items[i]);
    struct sum *sum = lw_allocate(1, sizeof *sum);
    sort_tallies(replay);
    for (size_t start = 0, end = 0; start < replay->tallies.count; start = end) {
        const struct lw_replay_tally *first = &replay->tallies.items[start];
        while (end < replay->tallies.count && compare_keys(first, &replay->tallies.items[end]) == 0)
            end++;
        const struct lw_replay_pass *pass = &replay->passes.items[first->pass];
        const struct lw_replay_metric *metric = &replay->metrics.items[first->metric];
        add_up(sum, first, first + (end - start), metric->entry.encoding == LW_ENCODING_REAL);
        const struct lw_sample sample = {.repetition = repetitions[first->pass],
                                         .phase = first->phase,
                                         .metric = metric->id,
                                         .location = locations[first->location],
                                         .flags = pass->benchmark == LW_NO_ID ? outside_flags : 0};
        add_sample(table, sample, &metric->entry,
                   pass->rate.ticks_per_second > 0 ? pass->rate : replay->rate, sum, folder);
    }
    if (folder)
        lw_folder_end_stream(folder);
    free(sum);
    free(locations);
}
