#include "analysis/merge.h"

#include "table/fold.h"

#include <math.h>

/* The axes that tell apart those who each have a count of their own. */
static const uint32_t owners[LW_EXTENTS] = {
    [LW_EXTENT_PROCESS] = 1 << LW_AXIS_NODE | 1 << LW_AXIS_RANK | 1 << LW_AXIS_PROCESS,
    [LW_EXTENT_NODE] = 1 << LW_AXIS_NODE,
    [LW_EXTENT_DEVICE] = 1 << LW_AXIS_NODE | 1 << LW_AXIS_DEVICE,
};

static struct lw_location owner_of(const struct lw_table *table, uint32_t location, uint32_t axes)
{
    struct lw_location kept = *lw_table_location(table, location);
    for (int axis = 0; axis < LW_AXES; axis++)
        if (!(axes >> axis & 1))
            kept.on[axis] = LW_NO_ID;
    return kept;
}

/* Locations that share a counter each saw all of it, so the longest view stands for them. */
static long double sum_once(const struct lw_table *table, const uint32_t *samples, size_t count,
                            uint32_t axes)
{
    struct lw_intern keys = {0};
    LW_ARRAY(long double) largest = {0};
    for (size_t i = 0; i < count; i++) {
        const struct lw_sample *sample = &table->samples.items[samples[i]];
        const struct lw_location owner = owner_of(table, sample->location, axes);
        const uint32_t id = lw_intern(&keys, LW_SPAN_OF(owner));
        const long double value = lw_table_exact_value(table, sample);
        if (id == largest.count)
            (void)lw_array_push(&largest, value);
        else if (id < largest.count && value > largest.items[id])
            largest.items[id] = value;
    }
    long double sum = 0;
    LW_EACH(value, &largest)
        sum += *value;
    lw_intern_free(&keys);
    lw_array_free(&largest);
    return sum;
}

struct lw_merged lw_merge(const struct lw_table *table, const uint32_t *samples, size_t count)
{
    struct lw_merged merged = {.low = INFINITY, .high = -INFINITY, .locations = (uint32_t)count};
    long double largest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const struct lw_sample *sample = &table->samples.items[samples[i]];
        const long double value = lw_table_exact_value(table, sample);
        merged.flags |= sample->flags;
        if (isnan(sample->value))
            merged.missing = lw_table_detail(table, sample->detail)->missing;
        merged.total += value;
        largest = LW_MAX(largest, value);
        merged.low = LW_MIN(merged.low, sample->value);
        merged.high = LW_MAX(merged.high, sample->value);
    }
    const struct lw_metric *metric =
        lw_table_metric(table, table->samples.items[samples[0]].metric);
    const struct lw_fold *fold = lw_table_fold(table, &table->samples.items[samples[0]]);
    if (fold)
        return (struct lw_merged){merged.total,
                                  fold->total,
                                  fold->low,
                                  fold->high,
                                  fold->locations,
                                  merged.flags,
                                  .missing = merged.missing};
    if (count == 1 || isnan(merged.total) ||
        (metric->kind == LW_KIND_COUNT && metric->extent == LW_EXTENT_THREAD))
        merged.value = merged.total;
    else if (metric->kind == LW_KIND_GAUGE)
        merged.value = merged.total / (long double)count;
    else if (metric->kind != LW_KIND_COUNT)
        merged.value = largest;
    else
        merged.value = merged.total = sum_once(table, samples, count, owners[metric->extent]);
    return merged;
}
