#include "analysis/derived.h"

#include "analysis/mpi_meaning.h"
#include "base/text.h"

#include <math.h>

#define PREFIX "derived:"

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

/* Whether a rule divides `metric`. If so, `captured` gets what its "*" stands for. */
static bool divides(const struct rule *rule, const struct lw_table *table, uint32_t metric,
                    struct lw_span *captured)
{
    const struct lw_span name = name_of(table, metric);
    return memchr(name.data, ':', name.size) && capture(rule->over, name, captured) &&
           strcmp(lw_table_text(table, lw_table_metric(table, metric)->unit), rule->over_unit) == 0;
}

static uint32_t add_metric(const struct rule *rule, struct lw_table *table, uint32_t over,
                           struct lw_span captured)
{
    struct lw_buffer name = {0};
    fill_in(&name, PREFIX, rule->name, captured);
    const uint32_t id = lw_table_add_metric(table, lw_buffer_span(&name), lw_span(rule->unit),
                                            LW_KIND_GAUGE, lw_table_metric(table, over)->extent);
    lw_buffer_free(&name);
    return id;
}

void lw_derived_declare(struct lw_table *table)
{
    const uint32_t count = lw_intern_count(&table->metrics);
    struct lw_intern stored = {0};
    struct lw_buffer under = {0};
    for (uint32_t id = 0; id < count; id++) {
        const struct lw_metric *metric = lw_table_metric(table, id);
        const uint32_t key[] = {metric->name, metric->unit};
        lw_intern(&stored, LW_SPAN_OF(key));
    }
    for (uint32_t over = 0; over < count; over++)
        for (const struct rule *rule = rules; rule < rules + LW_COUNT_OF(rules); rule++) {
            struct lw_span captured;
            if (!divides(rule, table, over, &captured))
                continue;
            fill_in(&under, "", rule->under, captured);
            const uint32_t key[] = {lw_intern_find(&table->texts, lw_buffer_span(&under)),
                                    lw_intern_find(&table->texts, lw_span(rule->under_unit))};
            if (lw_intern_find(&stored, LW_SPAN_OF(key)) != LW_NO_ID)
                add_metric(rule, table, over, captured);
        }
    lw_buffer_free(&under);
    lw_intern_free(&stored);
}

/* Whether a pattern starts with the prefix, and matches `name` unless that is NULL. */
static bool names_derived(const struct lw_filter *filter, const char *name)
{
    LW_EACH(pattern, &filter->metrics)
        if (lw_span_starts_with(lw_span(*pattern), PREFIX) &&
            (!name || lw_text_matches(lw_span(*pattern), lw_span(name))))
            return true;
    return false;
}

bool lw_derived_select(const struct lw_filter *filter, struct lw_table *table,
                       struct lw_selection *selection, struct lw_error *error)
{
    if (!names_derived(filter, NULL))
        return lw_filter_select(filter, table, selection, error);
    const uint32_t stored = lw_intern_count(&table->metrics);
    lw_derived_declare(table);
    if (!lw_filter_choose(filter, table, selection, error))
        return false;
    for (uint32_t id = stored; id < lw_intern_count(&table->metrics); id++)
        selection->metrics[id] = names_derived(filter, name_of(table, id).data);
    struct lw_groups groups;
    selection->with_derived = true;
    lw_groups_find(&groups, table, selection, 0);
    selection->with_derived = false;
    LW_EACH(group, &groups.all)
        selection->with_derived |=
            group->ratio && selection->phases[group->phase] && selection->metrics[group->metric];
    lw_groups_free(&groups);
    return selection->with_derived || lw_selection_check(selection, table, error);
}

/* The groups of one case, phase and place. */
struct block {
    const struct lw_group *first, *end;
};

struct deriver {
    struct lw_table *table;
    struct lw_groups *groups;
    LW_ARRAY(struct lw_group) all;
    struct lw_buffer name;
    /* The time of reading counters in the phases inside one, by case, phase and place. */
    struct lw_intern cost_keys;
    LW_ARRAY(long double) inner_cost_seconds;
};

/* Of the repetitions that have a value. */
static long double sum_of(const struct lw_group *group, const struct lw_table *table)
{
    long double sum = 0;
    for (size_t next = 0; next < group->count;) {
        const long double value = lw_group_merge_next(group, table, &next).value;
        sum += isnan(value) ? 0 : value;
    }
    return sum;
}

static void find_inner_costs(struct deriver *deriver)
{
    const struct lw_table *table = deriver->table;
    LW_EACH(group, &deriver->groups->all) {
        if (!lw_metric_is(table, group->metric, LW_COST_METRIC, "s"))
            continue;
        const long double seconds = sum_of(group, table);
        for (uint32_t phase = group->phase; phase != LW_ROOT;) {
            phase = lw_table_phase(table, phase)->parent;
            const uint32_t key[] = {group->case_id, phase, group->place};
            const uint32_t id = lw_intern(&deriver->cost_keys, LW_SPAN_OF(key));
            (void)lw_array_extend(&deriver->inner_cost_seconds, (size_t)id + 1);
            deriver->inner_cost_seconds.items[id] += seconds;
        }
    }
}

static const struct lw_group *find_group(const struct lw_table *table, struct block block,
                                         const char *name, const char *unit)
{
    for (const struct lw_group *group = block.first; group < block.end; group++)
        if (lw_metric_is(table, group->metric, name, unit))
            return group;
    return NULL;
}

/*
 * A phase's energy includes the reads inside it, and its time does not. A launch's time does. Reads
 * on other threads, and all in records from before 0.1.6, are known only by their paths.
 */
static bool has_costly_reads(const struct deriver *deriver, struct block block,
                             const struct lw_group *time)
{
    const struct lw_table *table = deriver->table;
    if (lw_table_is_launch_total(table, time->case_id, time->phase))
        return false;
    const uint32_t key[] = {time->case_id, time->phase, time->place};
    const uint32_t id = lw_intern_find(&deriver->cost_keys, LW_SPAN_OF(key));
    const long double by_paths =
        id < deriver->inner_cost_seconds.count ? deriver->inner_cost_seconds.items[id] : 0;
    const struct lw_group *recorded = find_group(table, block, LW_INNER_COST_METRIC, "s");
    return fmaxl(by_paths, recorded ? sum_of(recorded, table) : 0) >
           LW_COSTLY_SHARE * sum_of(time, table);
}

/* The MPI layer's readings of a link cover the time of the rank that took them, and no other. */
static void follow_readers(struct lw_ratio *ratio, const struct lw_table *table, struct block block,
                           const struct lw_group *over)
{
    const struct lw_group *elapsed = find_group(table, block, LW_MPI_ELAPSED_METRIC, "s");
    if (!elapsed)
        return;
    struct lw_intern readers = {0};
    for (size_t i = 0; i < over->count; i++) {
        const struct lw_sample *sample = &table->samples.items[over->samples[i]];
        const uint32_t key[] = {sample->repetition, sample->location};
        lw_intern(&readers, LW_SPAN_OF(key));
    }
    uint32_t *ids = lw_allocate(elapsed->count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; i < elapsed->count; i++) {
        const struct lw_sample *sample = &table->samples.items[elapsed->samples[i]];
        const uint32_t key[] = {sample->repetition, sample->location};
        if (lw_intern_find(&readers, LW_SPAN_OF(key)) != LW_NO_ID)
            ids[count++] = elapsed->samples[i];
    }
    lw_intern_free(&readers);
    ratio->own_samples = ids;
    /* Otherwise some readings are those of --counters, which cover the phase's time. */
    if (count == over->count) {
        ratio->under.samples = ids;
        ratio->under.count = count;
    }
}

static void apply(struct deriver *deriver, const struct rule *rule, struct block block,
                  const struct lw_group *over)
{
    struct lw_table *table = deriver->table;
    struct lw_span captured;
    if (!divides(rule, table, over->metric, &captured))
        return;
    fill_in(&deriver->name, "", rule->under, captured);
    const struct lw_group *under =
        find_group(table, block, lw_buffer_text(&deriver->name), rule->under_unit);
    if (!under)
        return;
    struct lw_group group = *over;
    group.metric = add_metric(rule, table, over->metric, captured);
    /* An input may have a figure of this name already. */
    if (find_group(table, block, name_of(table, group.metric).data, rule->unit))
        return;
    struct lw_ratio *ratio = lw_allocate(1, sizeof *ratio);
    *ratio = (struct lw_ratio){
        .under = *under,
        .factor = rule->factor,
        .over_metric = over->metric,
        .no_divisor = lw_table_add_text(table, lw_span("what it is divided by is 0 or absent")),
        .too_short = lw_table_add_text(
            table, lw_span("the phase is shorter than its counter's update period"))};
    if (strcmp(rule->under, "time") == 0)
        follow_readers(ratio, table, block, over);
    if (strcmp(rule->unit, "W") == 0 && has_costly_reads(deriver, block, under))
        ratio->withheld = lw_table_add_text(
            table, lw_span("reading the counters of inner phases is in the energy and not in the "
                           "time; choose this phase alone with --counter-phases"));
    group.ratio = ratio;
    (void)lw_array_push(&deriver->all, group);
}

static struct block block_at(const struct lw_group *first, const struct lw_group *limit)
{
    const struct lw_group *end = first + 1;
    while (end < limit && end->case_id == first->case_id && end->phase == first->phase &&
           end->place == first->place)
        end++;
    return (struct block){first, end};
}

static bool has_dividend(const struct lw_table *table)
{
    struct lw_span captured;
    for (uint32_t id = 0; id < lw_intern_count(&table->metrics); id++)
        for (size_t i = 0; i < LW_COUNT_OF(rules); i++)
            if (divides(&rules[i], table, id, &captured))
                return true;
    return false;
}

void lw_derived_add(struct lw_groups *groups, struct lw_table *table)
{
    struct deriver deriver = {table, .groups = groups};
    /* Most tables have none, which spares a copy of the groups. */
    if (groups->all.count == 0 || !has_dividend(table))
        return;
    find_inner_costs(&deriver);
    const struct lw_group *limit = groups->all.items + groups->all.count;
    for (struct block block = {.end = groups->all.items}; block.end < limit;) {
        block = block_at(block.end, limit);
        for (const struct lw_group *group = block.first; group < block.end; group++)
            (void)lw_array_push(&deriver.all, *group);
        for (const struct lw_group *over = block.first; over < block.end; over++)
            for (size_t i = 0; i < LW_COUNT_OF(rules); i++)
                apply(&deriver, &rules[i], block, over);
    }
    lw_array_free(&groups->all);
    groups->all.items = deriver.all.items;
    groups->all.count = deriver.all.count;
    groups->all.capacity = deriver.all.capacity;
    lw_buffer_free(&deriver.name);
    lw_intern_free(&deriver.cost_keys);
    lw_array_free(&deriver.inner_cost_seconds);
}
