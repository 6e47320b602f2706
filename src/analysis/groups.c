#include "analysis/groups.h"

#include "analysis/derived.h"
#include "base/tree.h"

#include <math.h>

struct order {
    const struct lw_table *table;
    const uint32_t *case_ranks;
    struct lw_tree_place *phases;
};

bool lw_metric_is(const struct lw_table *table, uint32_t metric, const char *name, const char *unit)
{
    const struct lw_metric *known = lw_table_metric(table, metric);
    return lw_span_is(lw_intern_key(&table->texts, known->name), name) &&
           lw_span_is(lw_intern_key(&table->texts, known->unit), unit);
}

bool lw_metric_is_cost(const struct lw_table *table, uint32_t metric)
{
    return lw_names_a_cost(lw_intern_key(&table->texts, lw_table_metric(table, metric)->name));
}

int lw_places_compare(const struct lw_table *table, uint32_t a, uint32_t b)
{
    for (enum lw_axis axis = 0; axis < LW_AXES; axis++) {
        const struct lw_value x = lw_table_place(table, a, axis),
                              y = lw_table_place(table, b, axis);
        const int order = x.type == LW_VALUE_TEXT && y.type == LW_VALUE_TEXT
                              ? strverscmp(x.text.data, y.text.data)
                              : lw_value_compare(x, y);
        if (order != 0)
            return order;
    }
    return LW_COMPARE(a, b);
}

static int compare_groups(const void *a, const void *b, void *context)
{
    const struct order *order = context;
    const struct lw_group *x = a, *y = b;
    if (x->case_id != y->case_id)
        return LW_COMPARE(order->case_ranks[x->case_id], order->case_ranks[y->case_id]);
    if (x->phase != y->phase)
        return LW_COMPARE(order->phases[x->phase].rank, order->phases[y->phase].rank);
    if (x->place != y->place)
        return lw_places_compare(order->table, x->place, y->place);
    const bool x_is_time = lw_metric_is(order->table, x->metric, "time", "s");
    const bool y_is_time = lw_metric_is(order->table, y->metric, "time", "s");
    return x_is_time != y_is_time ? y_is_time - x_is_time : LW_COMPARE(x->metric, y->metric);
}

static void sort_groups(struct lw_groups *groups, const struct lw_table *table)
{
    const uint32_t count = lw_intern_count(&table->phases);
    struct order order = {table, groups->cases.ranks, lw_allocate(count, sizeof *order.phases)};
    for (uint32_t i = 1; i < count; i++)
        order.phases[i].parent = lw_table_phase(table, i)->parent;
    lw_tree_order(order.phases, count);
    if (groups->all.count > 1)
        qsort_r(groups->all.items, groups->all.count, sizeof *groups->all.items, compare_groups,
                &order);
    free(order.phases);
}

static int compare_samples(const void *a, const void *b, void *context)
{
    const struct lw_sample *samples = context;
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    const int order = LW_COMPARE(samples[x].repetition, samples[y].repetition);
    return order != 0 ? order : LW_COMPARE(x, y);
}

/* They are in order already, unless several processes share the repetitions. */
static void sort_samples(const struct lw_table *table, uint32_t *ids, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (compare_samples(&ids[i - 1], &ids[i], table->samples.items) > 0) {
            qsort_r(ids, count, sizeof *ids, compare_samples, table->samples.items);
            return;
        }
    }
}

static bool has_key(const struct lw_group *group, const uint32_t key[4])
{
    return group->case_id == key[0] && group->phase == key[1] && group->place == key[2] &&
           group->metric == key[3];
}

/* Gives each sample's group, or LW_NO_ID, and counts the groups' samples. */
static uint32_t *assign(struct lw_groups *groups, struct lw_table *table,
                        const struct lw_selection *selection, uint32_t by)
{
    const uint32_t location_count = lw_intern_count(&table->locations);
    uint32_t *places = lw_allocate(location_count, sizeof *places);
    for (uint32_t i = 0; by != 0 && i < location_count; i++)
        places[i] = lw_table_add_place(table, i, by);
    uint32_t *owners = lw_allocate(table->samples.count, sizeof *owners);
    struct lw_intern keys = {0};
    for (size_t i = 0; i < table->samples.count; i++) {
        const struct lw_sample *sample = &table->samples.items[i];
        const uint32_t key[] = {table->repetitions.items[sample->repetition].case_id, sample->phase,
                                places[sample->location], sample->metric};
        owners[i] = LW_NO_ID;
        if (!selection->cases[key[0]] ||
            !lw_table_is_measured(table, sample->repetition, selection->with_warmup))
            continue;
        /* A repetition's samples mostly come in the order of the first, which spares the hash. */
        const uint32_t next = i > 0 ? owners[i - 1] + 1 : 0;
        owners[i] = next < groups->all.count && has_key(&groups->all.items[next], key)
                        ? next
                        : lw_intern(&keys, LW_SPAN_OF(key));
        if (owners[i] == groups->all.count)
            (void)lw_array_push(&groups->all,
                                (struct lw_group){key[0], key[1], key[2], .metric = key[3]});
        groups->all.items[owners[i]].count++;
    }
    lw_intern_free(&keys);
    free(places);
    return owners;
}

void lw_groups_find(struct lw_groups *groups, struct lw_table *table,
                    const struct lw_selection *selection, uint32_t by)
{
    *groups = (struct lw_groups){.samples = lw_allocate(table->samples.count, sizeof(uint32_t))};
    lw_cases_find(&groups->cases, table, selection);
    uint32_t *owners = assign(groups, table, selection, by);
    size_t *ends = lw_allocate(groups->all.count + 1, sizeof *ends);
    for (size_t i = 0; i < groups->all.count; i++) {
        groups->all.items[i].samples = groups->samples + ends[i];
        ends[i + 1] = ends[i] + groups->all.items[i].count;
    }
    for (uint32_t i = 0; i < table->samples.count; i++)
        if (owners[i] != LW_NO_ID)
            groups->samples[ends[owners[i]]++] = i;
    for (size_t i = 0; i < groups->all.count; i++)
        sort_samples(table, groups->samples + ends[i] - groups->all.items[i].count,
                     groups->all.items[i].count);
    sort_groups(groups, table);
    free(ends);
    free(owners);
    if (selection->with_derived)
        lw_derived_add(groups, table);
}

void lw_groups_free(struct lw_groups *groups)
{
    lw_cases_free(&groups->cases);
    LW_EACH(group, &groups->all) {
        free(group->ratio ? group->ratio->own_samples : NULL);
        free(group->ratio);
    }
    lw_array_free(&groups->all);
    free(groups->samples);
}

static uint32_t repetition_at(const struct lw_group *group, const struct lw_table *table, size_t at)
{
    return table->samples.items[group->samples[at]].repetition;
}

static struct lw_merged merge_next(const struct lw_group *group, const struct lw_table *table,
                                   size_t *next)
{
    const size_t first = *next;
    const uint32_t repetition = repetition_at(group, table, first);
    while (*next < group->count && repetition_at(group, table, *next) == repetition)
        ++*next;
    struct lw_merged merged = lw_merge(table, group->samples + first, *next - first);
    merged.flags |= table->repetitions.items[repetition].flags;
    return merged;
}

/* 0 if the group lacks that repetition. */
static struct lw_merged merge_at(const struct lw_group *group, const struct lw_table *table,
                                 uint32_t repetition)
{
    size_t first = 0;
    for (size_t end = group->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (repetition_at(group, table, middle) < repetition)
            first = middle + 1;
        else
            end = middle;
    }
    return first < group->count && repetition_at(group, table, first) == repetition
               ? merge_next(group, table, &first)
               : (struct lw_merged){0};
}

static struct lw_merged divide(const struct lw_ratio *ratio, struct lw_merged over,
                               struct lw_merged under)
{
    struct lw_merged merged = {NAN, .locations = 1, .abreast = 1,
                               .flags = over.flags | under.flags};
    if (!isnan(over.value) && under.value > 0)
        merged.divisor = under.value;
    if (ratio->withheld) {
        merged.missing = ratio->withheld;
    } else if (isnan(over.value) || isnan(under.value)) {
        merged.missing = isnan(over.value) ? over.missing : under.missing;
    } else if (under.value <= 0) {
        merged.missing = ratio->no_divisor;
    } else if (over.flags & LW_FLAG_BELOW_RESOLUTION) {
        /* Such a count has either all of an update period in it, or nothing. */
        merged.missing = ratio->too_short;
    } else {
        merged.total = ratio->factor * over.value;
        merged.value = merged.low = merged.high = (double)(merged.total / merged.divisor);
    }
    return merged;
}

struct lw_merged lw_group_merge_next(const struct lw_group *group, const struct lw_table *table,
                                     size_t *next)
{
    if (!group->ratio)
        return merge_next(group, table, next);
    const struct lw_merged under =
        merge_at(&group->ratio->under, table, repetition_at(group, table, *next));
    return divide(group->ratio, merge_next(group, table, next), under);
}
