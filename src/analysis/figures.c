#include "analysis/figures.h"

#include "base/order.h"
#include "table/counts.h"

#include <math.h>

static void add_details(struct lw_figure *row, const struct lw_table *table,
                        const struct lw_group *group)
{
    long double self = 0;
    row->coverage = NAN;
    row->only_location = table->samples.items[group->samples[0]].location;
    for (size_t i = 0; i < group->count; i++) {
        const struct lw_sample *sample = &table->samples.items[group->samples[i]];
        const struct lw_detail *detail = lw_table_detail(table, sample->detail);
        row->calls += detail->calls;
        if (sample->location != row->only_location)
            row->only_location = LW_NO_ID;
        if (!isnan(detail->coverage))
            row->coverage = fmin(row->coverage, detail->coverage);
        if (!isnan(sample->value))
            self = isnan(self) || isnan(detail->self) ? NAN : self + detail->self;
    }
    row->self = row->samples > 0 ? (double)self : NAN;
    /* If no repetition has a value, some locations may still have calls: those are not all. */
    row->call = lw_calls_of(table, group->samples, row->samples > 0 ? group->count : 0);
}

/* A ratio has the calls of what it divides, and the lower coverage of its two sides. */
static void finish_ratio(struct lw_figure *row, const struct lw_table *table,
                         const struct lw_group *under, long double divisor)
{
    for (size_t i = 0; i < under->count; i++) {
        const struct lw_sample *sample = &table->samples.items[under->samples[i]];
        row->coverage = fmin(row->coverage, lw_table_detail(table, sample->detail)->coverage);
    }
    row->total /= divisor;
    row->self = NAN;
    row->call = (struct lw_calls){NAN, NAN, NAN, NAN, NAN};
}

static int compare_exact(const void *a, const void *b)
{
    return LW_COMPARE(*(const long double *)a, *(const long double *)b);
}

/* For integers that a double would round. */
static long double exact_median(const struct lw_table *table, const struct lw_group *group)
{
    long double *values = lw_allocate(group->count, sizeof *values);
    size_t count = 0;
    for (size_t next = 0; next < group->count;) {
        values[count] = lw_group_merge_next(group, table, &next).value;
        count += isnan(values[count]) ? 0 : 1;
    }
    qsort(values, count, sizeof *values, compare_exact);
    const long double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    free(values);
    return median;
}

static void add_order(struct lw_figure *row, const struct lw_table *table,
                      const struct lw_group *group, double *values)
{
    if (row->samples == 0) {
        row->total = row->sum = row->min = row->median = row->mean = row->max = row->spread = NAN;
        return;
    }
    lw_sort_reals(values, row->samples);
    row->median = lw_quantile(values, row->samples, 0.5);
    if (fabsl(row->median) >= 0x1p53L)
        row->median = exact_median(table, group);
    row->spread = lw_spread(values, row->samples);
    /* Rounding must not take the mean of equal values away from them. */
    row->mean = fminl(fmaxl(row->sum / (long double)row->samples, row->min), row->max);
}

/* `values` has room for the group's samples. */
static struct lw_figure summarise(struct lw_table *table, const struct lw_group *group,
                                  double *values)
{
    struct lw_figure row = {group->case_id,  group->phase,     group->place,     group->metric,
                            .min = INFINITY, .max = -INFINITY, .throughput = NAN};
    long double sum_of_means = 0, divisor = 0;
    double low = INFINITY, high = -INFINITY;
    for (size_t next = 0; next < group->count;) {
        const struct lw_merged merged = lw_group_merge_next(group, table, &next);
        row.flags |= merged.flags;
        row.locations = LW_MAX(row.locations, merged.locations);
        row.abreast = LW_MAX(row.abreast, merged.abreast);
        if (isnan(merged.value)) {
            row.missing =
                merged.missing ? merged.missing : lw_table_add_text(table, lw_span("no value"));
            continue;
        }
        values[row.samples++] = (double)merged.value;
        row.total += merged.total;
        divisor += merged.divisor;
        row.sum += merged.value;
        row.min = LW_MIN(row.min, merged.value);
        row.max = LW_MAX(row.max, merged.value);
        sum_of_means += merged.total / merged.abreast;
        low = LW_MIN(low, merged.low);
        high = LW_MAX(high, merged.high);
    }
    const uint32_t kind = lw_table_metric(table, group->metric)->kind;
    const bool is_spread_out = row.locations > 1 && row.samples > 0;
    row.imbalance = is_spread_out && row.abreast > 1 && kind == LW_KIND_DURATION && sum_of_means > 0
                        ? (double)(row.sum / sum_of_means - 1)
                        : NAN;
    row.low = is_spread_out && kind == LW_KIND_GAUGE ? low : NAN;
    row.high = is_spread_out && kind == LW_KIND_GAUGE ? high : NAN;
    add_order(&row, table, group, values);
    add_details(&row, table, group);
    if (group->ratio)
        finish_ratio(&row, table, &group->ratio->under, divisor);
    return row;
}

/* The watts of a missing counter, the miss rate of no accesses, or the rate of an idle link. */
static bool says_nothing(const struct lw_figure *row, const struct lw_table *table,
                         const struct lw_group *group)
{
    const char *unit = lw_table_text(table, lw_table_metric(table, row->metric)->unit);
    if (row->samples > 0)
        return row->total == 0 && strcmp(unit, "B/s") == 0;
    for (size_t next = 0; next < group->count;)
        if (lw_group_merge_next(group, table, &next).divisor > 0)
            return false;
    return true;
}

static void add_throughput(struct lw_figures *figures, const struct lw_table *table)
{
    const struct lw_figure *time = NULL;
    LW_EACH(row, &figures->rows) {
        if (lw_metric_is(table, row->metric, "time", "s"))
            time = row;
        else if (time && time->case_id == row->case_id && time->phase == row->phase &&
                 time->place == row->place && time->sum > 0 && !time->missing && !row->missing &&
                 row->samples <= time->samples &&
                 (lw_metric_is(table, row->metric, "bytes", "B") ||
                  lw_metric_is(table, row->metric, "items", "")))
            row->throughput = (double)(row->sum / time->sum);
    }
}

static void count_visits(struct lw_figures *figures, struct lw_table *table,
                         const struct lw_selection *selection)
{
    struct lw_intern seen = {0};
    struct lw_count_map visits = {0};
    uint32_t last[3] = {LW_NO_ID};
    LW_EACH(sample, &table->samples) {
        const uint32_t *on = lw_table_location(table, sample->location)->on;
        if ((on[LW_AXIS_CORE] == LW_NO_ID && on[LW_AXIS_LANE] == LW_NO_ID) ||
            sample->phase == LW_ROOT)
            continue;
        const uint32_t parent = lw_table_phase(table, sample->phase)->parent;
        const uint32_t visit[] = {sample->repetition, sample->location, parent};
        if (memcmp(visit, last, sizeof last) == 0) /* spares most of the look-ups */
            continue;
        memcpy(last, visit, sizeof last);
        /* Processes that ran in turn make one visit. */
        struct {
            uint32_t repetition, parent;
            struct lw_location at;
        } line = {sample->repetition, parent, *lw_table_location(table, sample->location)};
        lw_location_go_to_first(&line.at, LW_AXIS_PROCESS);
        const uint32_t known = lw_intern_count(&seen);
        if (!lw_table_is_measured(table, sample->repetition, selection->with_warmup) ||
            lw_intern(&seen, LW_SPAN_OF(line)) < known)
            continue;
        ++*lw_count_of(&visits, table->repetitions.items[sample->repetition].case_id,
                       lw_table_add_place(table, sample->location, figures->by), parent);
    }
    LW_EACH(row, &figures->rows) {
        const uint32_t parent = lw_table_phase(table, row->phase)->parent;
        row->visits =
            row->phase != LW_ROOT ? lw_count_in(&visits, row->case_id, row->place, parent) : 0;
    }
    lw_intern_free(&seen);
    lw_count_map_free(&visits);
}

void lw_figures_find(struct lw_figures *figures, struct lw_table *table,
                     const struct lw_selection *selection, uint32_t by)
{
    struct lw_groups groups;
    struct lw_selection with_derived = *selection;
    with_derived.with_derived = true;
    lw_groups_find(&groups, table, &with_derived, by);
    *figures = (struct lw_figures){.by = by, .cases = groups.cases};
    groups.cases = (struct lw_cases){0};
    LW_ARRAY(double) values = {0};
    LW_EACH(group, &groups.all) {
        (void)lw_array_extend(&values, group->count);
        struct lw_figure row = summarise(table, group, values.items);
        const struct lw_ratio *ratio = group->ratio;
        const bool is_named = (!ratio || selection->with_derived) && selection->metrics[row.metric];
        /* A ratio also comes with the counter that it divides. */
        row.is_selected = selection->phases[row.phase] &&
                          (is_named || (ratio && selection->metrics[ratio->over_metric]));
        if (!ratio || is_named || !says_nothing(&row, table, group))
            (void)lw_array_push(&figures->rows, row);
    }
    add_throughput(figures, table);
    if (by & (1U << LW_AXIS_CORE | 1U << LW_AXIS_LANE))
        count_visits(figures, table, selection);
    lw_array_free(&values);
    lw_groups_free(&groups);
}

void lw_figures_free(struct lw_figures *figures)
{
    lw_cases_free(&figures->cases);
    lw_array_free(&figures->rows);
}

bool lw_figures_have_failure(const struct lw_figures *figures)
{
    LW_EACH(counts, &figures->cases.shown)
        if (counts->failed > 0)
            return true;
    return false;
}

double lw_figure_location_mean(const struct lw_figure *figure)
{
    if (figure->samples == 0)
        return NAN;
    if (figure->visits > 0 && !figure->missing)
        return (double)(figure->total / (long double)figure->visits);
    if (figure->abreast <= 1)
        return (double)figure->mean;
    return (double)figure->total / ((double)figure->samples * figure->abreast);
}
