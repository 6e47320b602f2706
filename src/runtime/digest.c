#include "runtime/digest.h"

#include "base/hash.h"
#include "base/order.h"
#include "runtime/dictionary.h"
#include "runtime/journal.h"
#include "runtime/log.h"
#include "runtime/parameter.h"
#include "runtime/process.h"
#include "runtime/settings.h"
#include "runtime/stream.h"

#include <math.h>

enum {
    MOST_CASES = 1000,
    MOST_SPARE_ROWS = 4096,
    RECENT_CONTEXTS = 256 /* a tally that comes later than this is only in the record */
};
#define LARGER_PHASE_SHARE 0.05

struct lw_digest lw_digest;

/* One location's share of a row's latest sample. */
struct part {
    uint64_t context;
    uint32_t next_line, next_successor; /* 1 + the id of a part, or 0 */
    long double amount;
    long double line; /* with the amounts of the threads that followed it */
};

static struct state {
    struct lw_intern case_keys, row_keys, part_keys;
    LW_ARRAY(struct part) parts;
    LW_ARRAY(uint32_t) firsts;    /* by location: 1 + the one that it adds to, or 0 */
    LW_ARRAY(uint32_t) last_rows; /* those that the last repetition went into */
    struct lw_buffer key;
    uint64_t open_context;
    bool is_closed;
    struct recent {
        uint64_t context;
        uint32_t case_id; /* LW_NO_ID if it is left out */
    } recent[RECENT_CONTEXTS];
} state;

static uint32_t give_up(void)
{
    lw_digest.is_partial = true;
    return LW_NO_ID;
}

static uint32_t find_case(const struct lw_name *benchmark)
{
    if (lw_intern_count(&state.case_keys) == 0 && lw_intern(&state.case_keys, lw_span("")) != 0)
        return give_up();
    lw_buffer_clear(&state.key);
    lw_buffer_add(&state.key, LW_SPAN_OF(benchmark));
    lw_parameters_put(&state.key);
    /* A log shows the cases outside repetitions at exit, and must have them all. */
    const bool has_room = lw_digest.cases.count <= MOST_CASES || (!benchmark && lw_log_is_on());
    const struct lw_span key = lw_buffer_span(&state.key);
    const uint32_t id =
        has_room ? lw_intern(&state.case_keys, key) : lw_intern_find(&state.case_keys, key);
    if (state.key.failed || id == LW_NO_ID || !lw_array_extend(&lw_digest.cases, (size_t)id + 1))
        return give_up();
    lw_digest.cases.items[id].benchmark = benchmark;
    lw_digest.cases.items[id].parameters =
        lw_span_after(lw_intern_key(&state.case_keys, id), sizeof benchmark);
    return id;
}

/* While records are written, it may serve only the summary that stands in for a failed write. */
static bool is_spare(void)
{
    return lw_journal_is_recording() && lw_settings.summary != LW_SUMMARY_ALWAYS &&
           !lw_settings.until_stable && !lw_log_is_on();
}

static uint32_t find_row(uint32_t case_id, uint32_t phase, uint32_t metric)
{
    if (state.is_closed)
        return LW_NO_ID;
    const uint32_t key[] = {case_id, phase, metric};
    const uint32_t id = lw_digest.rows.count < MOST_SPARE_ROWS || !is_spare()
                            ? lw_intern(&state.row_keys, LW_SPAN_OF(key))
                            : lw_intern_find(&state.row_keys, LW_SPAN_OF(key));
    if (id == LW_NO_ID || !lw_array_extend(&lw_digest.rows, (size_t)id + 1))
        return give_up();
    struct lw_digest_row *row = &lw_digest.rows.items[id];
    row->case_id = case_id;
    row->phase = phase;
    row->metric = metric;
    return id;
}

static void start_sample(struct lw_digest_row *row, uint64_t context)
{
    row->context = context;
    row->locations = row->first_line = 0;
    row->merged = row->sum = row->largest = 0;
    if (row->case_id == LW_OPEN_CASE) {
        row->calls = row->flags = row->missing = 0;
        return;
    }
    /* Each sample so far has the same chance of being among those kept. */
    const uint64_t place =
        row->sample_count < LW_KEPT_SAMPLES
            ? row->sample_count
            : lw_hash_mix(lw_hash_mix(0, row->sample_count), 0) % (row->sample_count + 1);
    row->sample_count++;
    row->sample_index = (uint32_t)LW_MIN(place, LW_KEPT_SAMPLES);
    if (place < LW_KEPT_SAMPLES && !lw_array_extend(&row->samples, (size_t)place + 1))
        give_up();
}

static void set_sample(struct lw_digest_row *row, long double merged)
{
    row->sample_sum += merged - row->merged;
    row->merged = merged;
    if (row->sample_index < row->samples.count)
        row->samples.items[row->sample_index] = (double)merged;
}

static uint32_t find_part(uint32_t row, uint32_t location)
{
    const uint32_t key[] = {row, location};
    const uint32_t id = lw_intern(&state.part_keys, LW_SPAN_OF(key));
    return id != LW_NO_ID && lw_array_extend(&state.parts, (size_t)id + 1) ? id : give_up();
}

static long double amount_of(const struct lw_metric_entry *metric, uint64_t encoded)
{
    if (metric->encoding == LW_ENCODING_TICKS)
        return (long double)encoded;
    return lw_metric_amount(metric, (struct lw_clock_rate){0}, encoded);
}

static long double updated_part(const struct lw_metric_entry *metric, long double part,
                                const struct lw_tally *tally, uint64_t seen_total)
{
    const long double total = amount_of(metric, tally->total);
    if (metric->encoding == LW_ENCODING_REAL)
        return total;
    if (metric->kind == LW_KIND_PEAK)
        return LW_MAX(part, amount_of(metric, tally->max));
    if (metric->kind == LW_KIND_GAUGE)
        return total / (long double)tally->calls;
    return part - amount_of(metric, seen_total) + total;
}

void lw_digest_add_successor(uint32_t location, uint32_t first)
{
    if (lw_array_extend(&state.firsts, (size_t)location + 1))
        state.firsts.items[location] = first + 1;
    else
        give_up();
}

/* The location that heads this one's line. */
static uint32_t first_of(const struct lw_metric_entry *metric, uint32_t location)
{
    const bool adds_up = metric->encoding != LW_ENCODING_REAL &&
                         (metric->kind == LW_KIND_DURATION || metric->kind == LW_KIND_COUNT);
    const uint32_t first = location < state.firsts.count ? state.firsts.items[location] : 0;
    return adds_up && first != 0 ? first - 1 : location;
}

/* Makes a part, and the head of its line, belong to the row's latest sample. */
static void enlist(struct lw_digest_row *row, uint32_t id, uint32_t head_id)
{
    struct part *part = &state.parts.items[id], *head = &state.parts.items[head_id];
    if (head->context != row->context) {
        *head = (struct part){row->context, .next_line = row->first_line};
        row->first_line = head_id + 1;
        row->locations++;
    }
    if (part->context != row->context) {
        *part = (struct part){row->context, .next_successor = head->next_successor};
        head->next_successor = id + 1;
    }
}

static void merge(uint32_t row_id, const struct lw_tally *tally, uint64_t seen_total)
{
    struct lw_digest_row *row = &lw_digest.rows.items[row_id];
    const struct lw_metric_entry metric = lw_dictionary_metric(tally->metric);
    const uint32_t first = first_of(&metric, tally->location);
    const uint32_t id = find_part(row_id, tally->location);
    const uint32_t head_id = first == tally->location ? id : find_part(row_id, first);
    if (id == LW_NO_ID || head_id == LW_NO_ID)
        return;
    struct part *part = &state.parts.items[id], *head = &state.parts.items[head_id];
    const long double before = part->context == row->context ? part->amount : 0;
    const long double after = updated_part(&metric, before, tally, seen_total);
    if (tally->missing || !isfinite(after)) {
        row->missing = tally->missing ? tally->missing : LW_NO_ID;
        return;
    }
    const bool is_first = row->locations == 0;
    enlist(row, id, head_id);
    part->amount = after;
    head->line = head->next_successor == 0 ? after : head->line + after - before;
    row->largest = is_first ? head->line : LW_MAX(row->largest, head->line);
    row->sum = row->locations == 1 ? head->line : row->sum + after - before;
    if (metric.kind == LW_KIND_GAUGE)
        set_sample(row, row->sum / row->locations);
    else if (metric.kind == LW_KIND_COUNT && metric.extent == LW_EXTENT_THREAD)
        set_sample(row, row->sum);
    else
        set_sample(row, row->largest);
}

static uint32_t case_of(uint64_t context)
{
    struct recent *recent = &state.recent[context % RECENT_CONTEXTS];
    if (recent->context == context)
        return recent->case_id;
    if (lw_context_is_repetition(context) && context >= state.open_context) {
        state.open_context = context;
        return LW_OPEN_CASE;
    }
    if (context != lw_now.outside)
        return give_up();
    *recent = (struct recent){context, find_case(NULL)};
    return recent->case_id;
}

void lw_digest_add(const struct lw_tally *tally, uint64_t seen_calls, uint64_t seen_total)
{
    const uint32_t case_id = case_of(tally->context);
    const uint32_t row_id =
        case_id == LW_NO_ID ? LW_NO_ID : find_row(case_id, tally->phase, tally->metric);
    if (row_id == LW_NO_ID)
        return;
    struct lw_digest_row *row = &lw_digest.rows.items[row_id];
    /* Outside repetitions, all of a case is one sample. */
    const uint64_t context =
        lw_context_is_repetition(tally->context) ? tally->context : LW_FIRST_CONTEXT;
    if (context < row->context) {
        give_up();
        return;
    }
    if (context != row->context) {
        start_sample(row, context);
        if (case_id == LW_OPEN_CASE && !lw_array_push(&lw_digest.open_rows, row_id))
            give_up();
    }
    row->calls += tally->calls - seen_calls;
    row->flags |= tally->flags;
    merge(row_id, tally, seen_total);
}

static void settle(uint32_t open_id, uint32_t case_id)
{
    const struct lw_digest_row open = lw_digest.rows.items[open_id];
    const uint32_t id = find_row(case_id, open.phase, open.metric);
    if (id == LW_NO_ID || !lw_array_push(&state.last_rows, id))
        return;
    struct lw_digest_row *row = &lw_digest.rows.items[id];
    row->calls += open.calls;
    row->flags |= open.flags;
    if (open.missing) {
        row->missing = open.missing;
        return;
    }
    start_sample(row, open.context);
    row->locations = open.locations;
    row->sum = open.sum;
    row->largest = open.largest;
    set_sample(row, open.merged);
}

void lw_digest_end_repetition(uint64_t context, const struct lw_name *benchmark, uint32_t flags)
{
    uint32_t id = find_case(benchmark);
    if (id != LW_NO_ID) {
        struct lw_digest_case *ended = &lw_digest.cases.items[id];
        (*(flags & LW_FLAG_UNFINISHED ? &ended->unfinished
           : flags & LW_FLAG_FAILED   ? &ended->failed
           : flags & LW_FLAG_WARMUP   ? &ended->warmup
                                      : &ended->measured))++;
    }
    id = flags ? LW_NO_ID : id;
    if (flags == 0)
        state.last_rows.count = 0;
    for (size_t i = 0; id != LW_NO_ID && i < lw_digest.open_rows.count; i++)
        settle(lw_digest.open_rows.items[i], id);
    lw_digest.open_rows.count = 0;
    lw_digest.has_repetitions = true;
    state.recent[context % RECENT_CONTEXTS] = (struct recent){context, id};
    state.open_context = context + 2;
}

void lw_digest_fail_outside(void)
{
    const uint32_t id = case_of(lw_now.outside);
    if (id != LW_NO_ID)
        lw_digest.cases.items[id].failed = 1;
}

double lw_digest_uncertainty(void)
{
    long double whole_ticks = 0;
    LW_EACH(id, &state.last_rows) {
        const struct lw_digest_row *row = &lw_digest.rows.items[*id];
        if (row->phase == 0 && row->metric == LW_METRIC_TIME)
            whole_ticks = row->sample_sum;
    }
    double widest = state.last_rows.count > 0 ? 0 : INFINITY;
    LW_EACH(id, &state.last_rows) {
        struct lw_digest_row *row = &lw_digest.rows.items[*id];
        if (row->metric != LW_METRIC_TIME || row->sample_sum < whole_ticks * LARGER_PHASE_SHARE)
            continue;
        lw_sort_reals(row->samples.items, row->samples.count);
        row->sample_index = LW_KEPT_SAMPLES;
        const double uncertainty = lw_median_uncertainty(row->samples.items, row->samples.count);
        widest = LW_MAX(widest, uncertainty);
    }
    return widest;
}

long double lw_digest_convert(const struct lw_digest_row *row, long double amount)
{
    if (lw_dictionary_metric(row->metric).encoding != LW_ENCODING_TICKS)
        return amount;
    return lw_clock_seconds(lw_stream_rate(), (uint64_t)LW_MIN(amount, (long double)INT64_MAX));
}

/* A report has each thread's time in seconds before it adds them, and the last digit must agree. */
long double lw_digest_latest(const struct lw_digest_row *row)
{
    const struct lw_metric_entry metric = lw_dictionary_metric(row->metric);
    if (state.firsts.count == 0 || metric.kind != LW_KIND_DURATION ||
        metric.encoding != LW_ENCODING_TICKS)
        return lw_digest_convert(row, row->merged);
    const struct part *parts = state.parts.items;
    long double longest = 0;
    for (uint32_t head = row->first_line; head != 0; head = parts[head - 1].next_line) {
        long double seconds = 0;
        for (uint32_t part = head; part != 0; part = parts[part - 1].next_successor)
            seconds += lw_digest_convert(row, parts[part - 1].amount);
        longest = seconds <= longest ? longest : seconds; /* NaN without a rate */
    }
    return lw_whole_picoseconds((double)longest);
}

void lw_digest_close(int (*compare)(const void *, const void *))
{
    lw_array_sort(&lw_digest.rows, compare);
    state.last_rows.count = 0;
    state.is_closed = true;
}

void lw_digest_after_fork(void)
{
    LW_EACH(row, &lw_digest.rows)
        lw_array_free(&row->samples);
    lw_array_free(&lw_digest.cases);
    lw_array_free(&lw_digest.rows);
    lw_array_free(&lw_digest.open_rows);
    lw_intern_free(&state.case_keys);
    lw_intern_free(&state.row_keys);
    lw_intern_free(&state.part_keys);
    lw_array_free(&state.parts);
    lw_array_free(&state.firsts);
    lw_array_free(&state.last_rows);
    lw_buffer_free(&state.key);
    memset(&state, 0, sizeof state);
    lw_digest = (struct lw_digest){0};
}
