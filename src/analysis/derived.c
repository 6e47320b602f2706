#include "analysis/derived.h"

#include "base/order.h"
#include "base/quantity.h"
#include "base/text.h"

#include <math.h>

enum {
    MOST_COST_WARNINGS = 3
};

/* A "*" in `over` matches anything, which then stands for the "*" in `under` and `name`. */
static const struct rule {
    const char *over, *over_unit, *under, *under_unit, *name, *unit;
    double factor;
} rules[] = {{"perf:instructions*", "", "perf:cycles*", "", "ipc*", "", 1},
             {"papi:PAPI_TOT_INS", "", "papi:PAPI_TOT_CYC", "", "papi:ipc", "", 1},
             {"perf:cache-misses*", "", "perf:cache-references*", "", "cache-miss-rate*", "%", 100},
             {"perf:branch-misses*", "", "perf:branches*", "", "branch-miss-rate*", "%", 100},
             {"perf:*-load-misses", "", "perf:*-loads", "", "*-load-miss-rate", "%", 100},
             {"perf:*-store-misses", "", "perf:*-stores", "", "*-store-miss-rate", "%", 100},
             {"papi:PAPI_*_DCM", "", "papi:PAPI_*_DCA", "", "papi:*-dcache-miss-rate", "%", 100},
             {"papi:PAPI_*_TCM", "", "papi:PAPI_*_TCA", "", "papi:*-cache-miss-rate", "%", 100},
             {"papi:PAPI_BR_MSP", "", "papi:PAPI_BR_CN", "", "papi:branch-miss-rate", "%", 100},
             {"energy:*", "J", "time", "s", "*:watts", "W", 1},
             {"energy:*", "J", "items", "", "*:joules_per_item", "J", 1},
             {"perf:power/*", "J", "time", "s", "power/*:watts", "W", 1},
             {"perf:power/*", "J", "items", "", "power/*:joules_per_item", "J", 1},
             {"net:*x_bytes", "B", "time", "s", "*x_bandwidth", "B/s", 1}};

static bool capture(const char *pattern, struct lw_span name, struct lw_span *captured)
{
    const size_t head = strcspn(pattern, "*"), fixed = strlen(pattern) - (pattern[head] == '*');
    if (!lw_text_matches(lw_span(pattern), name))
        return false;
    *captured = (struct lw_span){name.data + head, name.size - fixed};
    return true;
}

static void fill_in(struct lw_buffer *out, const char *prefix, const char *pattern,
                    struct lw_span captured)
{
    const size_t head = strcspn(pattern, "*");
    lw_buffer_clear(out);
    lw_buffer_printf(out, "%s%.*s", prefix, (int)head, pattern);
    if (pattern[head] == '*')
        lw_buffer_printf(out, "%.*s%s", LW_SPAN_ARGS(captured), pattern + head + 1);
}

static struct lw_span name_of(const struct lw_table *table, uint32_t metric)
{
    return lw_intern_key(&table->texts, lw_table_metric(table, metric)->name);
}

static uint32_t repetition_at(const struct lw_table *table, const struct lw_group *group, size_t at)
{
    return table->samples.items[group->samples[at]].repetition;
}

/* Sets what `values` say in the row, and sorts them. */
static void summarise(struct lw_figure *row, double *values)
{
    row->sum = row->min = row->median = row->mean = row->max = row->spread = NAN;
    if (row->samples == 0)
        return;
    lw_sort_reals(values, row->samples);
    row->sum = 0;
    for (size_t i = 0; i < row->samples; i++)
        row->sum += values[i];
    row->min = values[0];
    row->max = values[row->samples - 1];
    row->median = lw_quantile(values, row->samples, 0.5);
    row->mean = fminl(fmaxl(row->sum / (long double)row->samples, row->min), row->max);
    row->spread = lw_spread(values, row->samples);
}

static struct lw_figure divide(struct lw_table *table, const struct lw_group *over,
                               const struct lw_group *under, double factor)
{
    struct lw_figure row = {over->case_id,     over->phase,      over->place,
                            .self = NAN,       .coverage = NAN,  .call = {NAN, NAN, NAN, NAN, NAN},
                            .throughput = NAN, .imbalance = NAN, .low = NAN,
                            .high = NAN};
    double *values = lw_allocate(over->count, sizeof *values);
    long double over_sum = 0, under_sum = 0;
    for (size_t i = 0, j = 0; i < over->count && j < under->count;) {
        const int order = LW_COMPARE(repetition_at(table, over, i), repetition_at(table, under, j));
        if (order != 0) {
            lw_group_merge_next(order < 0 ? over : under, table, order < 0 ? &i : &j);
            continue;
        }
        const struct lw_merged a = lw_group_merge_next(over, table, &i),
                               b = lw_group_merge_next(under, table, &j);
        if (isnan(a.value) || !(b.value > 0))
            continue;
        row.flags |= a.flags | b.flags;
        /* Such a count has either all of an update period in it, or nothing. */
        if (a.flags & LW_FLAG_BELOW_RESOLUTION) {
            row.missing = lw_table_add_text(
                table, lw_span("the phase is shorter than its counter's update period"));
            continue;
        }
        values[row.samples++] = (double)(factor * a.value / b.value);
        over_sum += a.value;
        under_sum += b.value;
    }
    row.total = row.samples > 0 ? factor * over_sum / under_sum : NAN;
    summarise(&row, values);
    free(values);
    return row;
}

struct block {
    struct lw_figures *figures;
    struct lw_table *table;
    const struct lw_group *groups;
    size_t count, first_row;
    struct lw_buffer name;
};

static void apply(struct block *block, const struct rule *rule, size_t over)
{
    struct lw_table *table = block->table;
    const struct lw_metric *metric = lw_table_metric(table, block->groups[over].metric);
    struct lw_span captured;
    if (!capture(rule->over, name_of(table, block->groups[over].metric), &captured) ||
        !lw_span_is(lw_intern_key(&table->texts, metric->unit), rule->over_unit))
        return;
    fill_in(&block->name, "", rule->under, captured);
    size_t under = 0;
    while (under < block->count && !lw_metric_is(table, block->groups[under].metric,
                                                 lw_buffer_text(&block->name), rule->under_unit))
        under++;
    if (under == block->count)
        return;
    struct lw_figure row = divide(table, &block->groups[over], &block->groups[under], rule->factor);
    const bool is_idle_link = row.total == 0 && strcmp(rule->unit, "B/s") == 0;
    if ((row.samples == 0 && !row.missing) || is_idle_link)
        return;
    const struct lw_figure *rows = block->figures->rows.items + block->first_row;
    fill_in(&block->name, "derived:", rule->name, captured);
    row.metric = lw_table_add_metric(table, lw_buffer_span(&block->name), lw_span(rule->unit),
                                     LW_KIND_GAUGE, metric->extent);
    row.is_selected = rows[over].is_selected;
    row.calls = rows[over].calls;
    if (!row.missing)
        row.missing = rows[over].missing ? rows[over].missing : rows[under].missing;
    row.coverage = fmin(rows[over].coverage, rows[under].coverage);
    (void)lw_array_push(&block->figures->rows, row);
}

void lw_derived_add(struct lw_figures *figures, struct lw_table *table,
                    const struct lw_group *groups, size_t count)
{
    struct block block = {figures, table, groups, count, .first_row = figures->rows.count - count};
    for (size_t over = 0; over < count; over++) {
        const struct lw_span name = name_of(table, groups[over].metric);
        for (size_t i = 0; memchr(name.data, ':', name.size) && i < LW_COUNT_OF(rules); i++)
            apply(&block, &rules[i], over);
    }
    lw_buffer_free(&block.name);
}

/* The time of reading counters in the phases inside one, by case, phase and place. */
struct inner_costs {
    struct lw_intern keys;
    LW_ARRAY(long double) seconds;
};

static long double *inner_cost(struct inner_costs *costs, const struct lw_figure *row,
                               uint32_t phase)
{
    const uint32_t key[] = {row->case_id, phase, row->place};
    const uint32_t id = lw_intern(&costs->keys, LW_SPAN_OF(key));
    (void)lw_array_extend(&costs->seconds, (size_t)id + 1);
    return &costs->seconds.items[id];
}

static bool is_watts(const struct lw_table *table, uint32_t metric)
{
    return lw_text_matches(lw_span("derived:*:watts"), name_of(table, metric));
}

void lw_derived_withhold_watts(struct lw_figures *figures, struct lw_table *table)
{
    struct inner_costs costs = {0};
    LW_EACH(row, &figures->rows) {
        if (row->samples == 0 || !lw_metric_is(table, row->metric, LW_COST_METRIC, "s"))
            continue;
        for (uint32_t phase = row->phase; phase != LW_ROOT;) {
            phase = lw_table_phase(table, phase)->parent;
            *inner_cost(&costs, row, phase) += row->sum;
        }
    }
    const struct lw_figure *time = NULL;
    for (size_t i = 0; costs.seconds.count > 0 && i < figures->rows.count; i++) {
        struct lw_figure *row = &figures->rows.items[i];
        if (lw_metric_is(table, row->metric, "time", "s"))
            time = row;
        /* A launch's time is taken from outside, and includes the reads. */
        const bool is_launch =
            row->phase == LW_ROOT && lw_table_case(table, row->case_id)->benchmark == LW_NO_ID;
        if (!time || is_launch || !is_watts(table, row->metric) ||
            !(*inner_cost(&costs, row, row->phase) > LW_COSTLY_SHARE * time->sum))
            continue;
        row->samples = 0;
        row->total = NAN;
        summarise(row, NULL);
        row->missing = lw_table_add_text(
            table, lw_span("reading the counters of inner phases is in the energy and not in the "
                           "time; choose this phase alone with --counter-phases"));
    }
    lw_intern_free(&costs.keys);
    lw_array_free(&costs.seconds);
}

struct costly {
    uint32_t phase;
    double share;
};

static int compare_costs(const void *a, const void *b)
{
    return LW_COMPARE(((const struct costly *)b)->share, ((const struct costly *)a)->share);
}

static void warn(struct lw_table *table, const struct costly *costly, size_t others)
{
    struct lw_buffer what = {0};
    lw_buffer_add_text(&what, costly->phase == LW_ROOT ? "a repetition" : "phase \"");
    lw_table_add_path(table, costly->phase, &what);
    lw_buffer_add_text(&what, costly->phase == LW_ROOT ? "" : "\"");
    if (others > 0)
        lw_buffer_printf(&what, " (and over 5%% for %zu more)", others);
    lw_table_warn(table, "counter-cost",
                  "reading counters took %s as long as %s. That is left out of its time, but it "
                  "disturbs the counts; count a longer phase with --counter-phases",
                  lw_format_percent(costly->share).text, lw_buffer_text(&what));
    lw_buffer_free(&what);
}

void lw_derived_warn_of_cost(const struct lw_figures *figures, struct lw_table *table)
{
    LW_ARRAY(struct costly) phases = {0};
    const struct lw_figure *time = NULL;
    LW_EACH(row, &figures->rows) {
        if (lw_metric_is(table, row->metric, "time", "s"))
            time = row;
        if (!row->is_selected || !time || time->case_id != row->case_id ||
            time->phase != row->phase || time->place != row->place ||
            !lw_metric_is(table, row->metric, LW_COST_METRIC, "s") ||
            !(time->total > 0 && row->total > LW_COSTLY_SHARE * time->total))
            continue;
        (void)lw_array_extend(&phases, (size_t)row->phase + 1);
        struct costly *costly = &phases.items[row->phase];
        *costly =
            (struct costly){row->phase, LW_MAX(costly->share, (double)(row->total / time->total))};
    }
    lw_array_sort(&phases, compare_costs);
    while (phases.count > 0 && phases.items[phases.count - 1].share == 0)
        phases.count--;
    const size_t shown = LW_MIN(phases.count, MOST_COST_WARNINGS);
    for (size_t i = 0; i < shown; i++)
        warn(table, &phases.items[i], i + 1 == shown ? phases.count - shown : 0);
    lw_array_free(&phases);
}
