#include "table/fold.h"

#include "table/spool.h"

#include <math.h>

struct sum {
    struct lw_sample sample;
    struct lw_detail detail;
    struct lw_fold fold;
    LW_ARRAY(uint64_t) buckets;
    uint32_t first_bucket; /* the index of buckets.items[0] */
    bool lacks_buckets;
};

enum verdict {
    UNJUDGED,
    KEPT,
    FOLDED
};

/* What was last found for a phase. Every rank asks for much the same. */
struct hints {
    enum verdict verdict;
    uint32_t sums[2]; /* of other metrics, and of time: 1 + the place, or 0 */
};

struct lw_folder {
    struct lw_table *table;
    uint32_t launch, time_metric;
    LW_ARRAY(struct hints) hints; /* by phase */
    uint32_t location, place;     /* the latest, and it on the axes that are kept apart */
    struct lw_intern keys;
    LW_ARRAY(struct sum) sums;
    bool has_successors;
    size_t first_margin; /* of this stream */
    /* By parent and by name: 1 + the place of the last margin, which leads to those before it. */
    LW_ARRAY(uint32_t) parents, names;
    LW_ARRAY(uint32_t) earlier; /* for each margin of this stream */
};

static struct lw_span name_of(const struct lw_table *table, uint32_t phase)
{
    return lw_intern_key(&table->texts, lw_table_phase(table, phase)->name);
}

bool lw_phase_is_mpi_call(const struct lw_table *table, uint32_t phase)
{
    const struct lw_span name = name_of(table, phase);
    return lw_span_starts_with(name, "MPI_") && name.data[4] >= 'A' && name.data[4] <= 'Z';
}

bool lw_phase_is_mpi_bracket(const struct lw_table *table, uint32_t phase)
{
    const struct lw_span name = name_of(table, phase);
    return lw_span_is(name, "MPI_Init") || lw_span_is(name, "MPI_Init_thread") ||
           lw_span_is(name, "MPI_Finalize");
}

struct lw_folder *lw_folder_create(struct lw_table *table, uint32_t launch)
{
    struct lw_folder *folder = lw_allocate(1, sizeof *folder);
    *folder =
        (struct lw_folder){.table = table,
                           .launch = launch,
                           .first_margin = table->margins.count,
                           .time_metric = lw_table_add_metric(table, lw_span("time"), lw_span("s"),
                                                              LW_KIND_DURATION, LW_EXTENT_THREAD)};
    return folder;
}

static bool is_folded(struct lw_folder *folder, const struct lw_sample *sample)
{
    (void)lw_array_extend(&folder->hints, (size_t)sample->phase + 1);
    enum verdict *verdict = &folder->hints.items[sample->phase].verdict;
    if (*verdict == UNJUDGED)
        *verdict = lw_phase_is_mpi_call(folder->table, sample->phase) &&
                           !lw_phase_is_mpi_bracket(folder->table, sample->phase)
                       ? FOLDED
                       : KEPT;
    const struct lw_metric *metric = lw_table_metric(folder->table, sample->metric);
    return *verdict == FOLDED && metric->extent == LW_EXTENT_THREAD &&
           (metric->kind == LW_KIND_DURATION || metric->kind == LW_KIND_COUNT);
}

static uint32_t find_place(struct lw_folder *folder, uint32_t location)
{
    struct lw_table *table = folder->table;
    if (table->fold_by && location != folder->location) {
        folder->location = location;
        folder->place = lw_table_add_place(table, location, table->fold_by);
    }
    return folder->place;
}

static struct sum *find_sum(struct lw_folder *folder, const struct lw_sample *sample)
{
    const uint32_t key[] = {sample->repetition, sample->phase, sample->metric,
                            find_place(folder, sample->location)};
    uint32_t *hint =
        &folder->hints.items[sample->phase].sums[sample->metric == folder->time_metric];
    struct sum *last = *hint ? &folder->sums.items[*hint - 1] : NULL;
    if (last && last->sample.repetition == key[0] && last->sample.metric == key[2] &&
        last->sample.location == key[3])
        return last;
    const uint32_t id = lw_intern(&folder->keys, LW_SPAN_OF(key));
    *hint = id + 1;
    if (id == folder->sums.count)
        (void)lw_array_push(&folder->sums,
                            (struct sum){.sample = {.repetition = key[0],
                                                    .phase = key[1],
                                                    .metric = key[2],
                                                    .location = key[3]},
                                         .detail = {.call_min = INFINITY,
                                                    .call_max = -INFINITY,
                                                    .coverage = NAN,
                                                    .tick = NAN},
                                         .fold = {.low = INFINITY, .high = -INFINITY}});
    return &folder->sums.items[id];
}

/* Widens the sum's buckets to hold the indices from `low` to `high`. */
static void cover(struct sum *sum, uint32_t low, uint32_t high)
{
    const size_t count = sum->buckets.count;
    if (count > 0 && low < sum->first_bucket) {
        const size_t shift = sum->first_bucket - low;
        (void)lw_array_extend(&sum->buckets, count + shift);
        memmove(sum->buckets.items + shift, sum->buckets.items, count * sizeof(uint64_t));
        memset(sum->buckets.items, 0, shift * sizeof(uint64_t));
    }
    sum->first_bucket = count > 0 ? LW_MIN(sum->first_bucket, low) : low;
    (void)lw_array_extend(&sum->buckets, (size_t)(high - sum->first_bucket) + 1);
}

static void add_calls(struct sum *sum, uint32_t bucket, uint64_t calls)
{
    cover(sum, bucket, bucket);
    sum->buckets.items[bucket - sum->first_bucket] += calls;
}

static void add_length(struct sum *sum, double length, uint64_t calls)
{
    const double ticks = length / sum->detail.tick + 0.5;
    if (ticks >= 1 && ticks < 0x1p62)
        add_calls(sum, lw_bucket_of((uint64_t)ticks), calls);
}

/* Four at a time: without speculative store bypass, each load waits for the store before it. */
static void add_to_each(uint64_t *calls, uint32_t first, const struct lw_bucket *buckets,
                        uint32_t count)
{
    for (; count >= 4; count -= 4, buckets += 4) {
        const struct lw_bucket a = buckets[0], b = buckets[1], c = buckets[2], d = buckets[3];
        const uint64_t sums[] = {calls[a.index - first] + a.count, calls[b.index - first] + b.count,
                                 calls[c.index - first] + c.count,
                                 calls[d.index - first] + d.count};
        calls[a.index - first] = sums[0];
        calls[b.index - first] = sums[1];
        calls[c.index - first] = sums[2];
        calls[d.index - first] = sums[3];
    }
    for (uint32_t i = 0; i < count; i++)
        calls[buckets[i].index - first] += buckets[i].count;
}

static void add_buckets(struct sum *sum, const struct lw_table *table,
                        const struct lw_detail *detail)
{
    if (isnan(sum->detail.tick))
        sum->detail.tick = detail->tick;
    /* Each process calibrates its own clock, and nodes may differ. */
    const bool has_our_tick = fabs(detail->tick - sum->detail.tick) < 0.005 * detail->tick;
    const struct lw_bucket *buckets = table->buckets.items + detail->first_bucket;
    const uint32_t count = detail->buckets;
    if (has_our_tick && count > 0) {
        cover(sum, buckets[0].index, buckets[count - 1].index);
        uint64_t *calls = sum->buckets.items;
        /* All the sums do not fit in the nearer caches, and the misses would come one by one. */
        for (uint32_t i = 0; i < count; i++)
            __builtin_prefetch(&calls[buckets[i].index - sum->first_bucket], 1);
        add_to_each(calls, sum->first_bucket, buckets, count);
    }
    for (uint32_t i = 0; !has_our_tick && i < count; i++)
        add_length(sum, lw_bucket_ticks(buckets[i].index) * detail->tick, buckets[i].count);
    if (detail->buckets > 0 || detail->calls == 0)
        return;
    sum->lacks_buckets |= detail->call_min != detail->call_max && detail->calls > 2;
    add_length(sum, detail->call_min, 1);
    add_length(sum, detail->call_max, detail->calls - 1);
}

static void add_margin(struct lw_folder *folder, uint32_t *last, struct lw_margin margin)
{
    struct lw_table *table = folder->table;
    for (size_t at = *last; at > folder->first_margin;
         at = folder->earlier.items[at - 1 - folder->first_margin]) {
        if (table->margins.items[at - 1].location == margin.location) {
            table->margins.items[at - 1].seconds += margin.seconds;
            return;
        }
    }
    (void)lw_array_push(&folder->earlier, *last);
    (void)lw_array_push(&table->margins, margin);
    *last = (uint32_t)table->margins.count;
}

static void add_value(struct sum *sum, long double value, const struct lw_detail *detail)
{
    const bool has_extremes = !isnan(detail->call_min) && !isnan(sum->detail.call_min);
    sum->fold.total += value;
    sum->fold.low = LW_MIN(sum->fold.low, (double)value);
    sum->fold.high = LW_MAX(sum->fold.high, (double)value);
    sum->detail.self += detail->self;
    sum->detail.call_min = has_extremes ? LW_MIN(sum->detail.call_min, detail->call_min) : NAN;
    sum->detail.call_max = has_extremes ? LW_MAX(sum->detail.call_max, detail->call_max) : NAN;
    if (!isnan(detail->coverage))
        sum->detail.coverage = fmin(sum->detail.coverage, detail->coverage);
}

bool lw_folder_take(struct lw_folder *folder, const struct lw_sample *sample, long double value,
                    const struct lw_detail *detail)
{
    struct lw_table *table = folder->table;
    if (table->may_spool)
        return lw_spool_take(table, sample, value, detail);
    if (!is_folded(folder, sample))
        return false;
    struct sum *sum = find_sum(folder, sample);
    sum->sample.flags |= sample->flags;
    sum->detail.calls += detail->calls;
    sum->fold.locations++;
    if (detail->missing) {
        sum->detail.missing = detail->missing;
    } else {
        add_value(sum, value, detail);
        add_buckets(sum, table, detail);
    }
    table->buckets.count = detail->first_bucket;
    if (sample->metric != folder->time_metric || detail->missing)
        return true;
    const struct lw_phase *phase = lw_table_phase(table, sample->phase);
    const uint32_t launch = folder->launch, location = sample->location;
    folder->has_successors |= lw_location_is_successor(lw_table_location(table, location));
    (void)lw_array_extend(&folder->parents, (size_t)phase->parent + 1);
    (void)lw_array_extend(&folder->names, (size_t)phase->name + 1);
    add_margin(folder, &folder->parents.items[phase->parent],
               (struct lw_margin){launch, location, phase->parent, LW_NO_ID, (double)value});
    add_margin(folder, &folder->names.items[phase->name],
               (struct lw_margin){launch, location, LW_NO_ID, phase->name, (double)value});
    return true;
}

void lw_folder_end_stream(struct lw_folder *folder)
{
    folder->first_margin = folder->table->margins.count;
    folder->earlier.count = 0;
}

static void add_to_table(struct lw_table *table, struct sum *sum)
{
    sum->detail.first_bucket = (uint32_t)table->buckets.count;
    for (uint32_t i = 0; !sum->lacks_buckets && !sum->detail.missing && i < sum->buckets.count; i++)
        if (sum->buckets.items[i] > 0)
            (void)lw_array_push(&table->buckets,
                                (struct lw_bucket){sum->first_bucket + i, sum->buckets.items[i]});
    sum->detail.buckets = (uint32_t)table->buckets.count - sum->detail.first_bucket;
    const bool is_duration = lw_table_metric(table, sum->sample.metric)->kind == LW_KIND_DURATION;
    if (sum->detail.missing)
        sum->fold.total = sum->fold.high = NAN;
    sum->fold.detail = (uint32_t)table->details.count;
    lw_table_add_sample(table, sum->sample, is_duration ? sum->fold.high : sum->fold.total,
                        &sum->detail);
    (void)lw_array_push(&table->folds, sum->fold);
}

void lw_folder_finish(struct lw_folder *folder)
{
    /* Adding them up would need each rank's times, which a fold is there to drop. */
    if (folder->has_successors)
        lw_table_warn(folder->table, "folded-turns",
                      "threads or processes made MPI calls one after another. In a launch this "
                      "large a call has the time of the slowest, not their sum; use --by rank");
    LW_EACH(sum, &folder->sums) {
        add_to_table(folder->table, sum);
        lw_array_free(&sum->buckets);
    }
    lw_array_free(&folder->hints);
    lw_array_free(&folder->sums);
    lw_intern_free(&folder->keys);
    lw_array_free(&folder->parents);
    lw_array_free(&folder->names);
    lw_array_free(&folder->earlier);
    free(folder);
}

static int compare_folds(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_fold *)a)->detail, ((const struct lw_fold *)b)->detail);
}

const struct lw_fold *lw_table_fold(const struct lw_table *table, const struct lw_sample *sample)
{
    if (table->folds.count == 0 || (sample->location != LW_NOWHERE && !table->fold_by))
        return NULL;
    return bsearch(&(struct lw_fold){.detail = sample->detail}, table->folds.items,
                   table->folds.count, sizeof(struct lw_fold), compare_folds);
}
