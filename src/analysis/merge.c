#include "analysis/merge.h"

#include "base/clock.h"
#include "table/fold.h"

#include <math.h>

/* The axes that tell apart those who each have a count of their own. */
static const uint32_t owners[LW_EXTENTS] = {
    [LW_EXTENT_PROCESS] = 1 << LW_AXIS_NODE | 1 << LW_AXIS_RANK | 1 << LW_AXIS_PROCESS,
    [LW_EXTENT_NODE] = 1 << LW_AXIS_NODE,
    [LW_EXTENT_DEVICE] = 1 << LW_AXIS_NODE | 1 << LW_AXIS_DEVICE,
};

struct part {
    struct lw_location at;
    long double value;
};

enum gathering {
    ADD,
    KEEP_LARGEST
};

/* Makes one of the parts at each location, and gives how many are left. */
static size_t gather(struct part *parts, size_t count, enum gathering how)
{
    struct lw_intern keys = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = lw_intern(&keys, LW_SPAN_OF(parts[i].at));
        if (id == kept)
            parts[kept++] = parts[i];
        else
            parts[id].value = how == ADD ? parts[id].value + parts[i].value
                                         : LW_MAX(parts[id].value, parts[i].value);
    }
    lw_intern_free(&keys);
    return kept;
}

/*
 * Gathers the threads of each line, then the places of each process that `axes` do not keep apart,
 * then the processes of each line.
 */
static size_t gather_lines(struct part *parts, size_t count, uint32_t axes, enum gathering in_turn,
                           enum gathering abreast)
{
    for (struct part *part = parts; part < parts + count; part++)
        lw_location_go_to_first(&part->at, LW_AXIS_THREAD);
    count = gather(parts, count, in_turn);
    for (struct part *part = parts; part < parts + count; part++) {
        const uint32_t first_process = part->at.first_process;
        part->at = lw_location_on(part->at, axes | owners[LW_EXTENT_PROCESS]);
        part->at.first_process = first_process;
    }
    count = gather(parts, count, abreast);
    for (struct part *part = parts; part < parts + count; part++)
        lw_location_go_to_first(&part->at, LW_AXIS_PROCESS);
    return gather(parts, count, in_turn);
}

/* Frees the parts. */
static long double sum_of(struct part *parts, size_t count)
{
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += parts[i].value;
    free(parts);
    return sum;
}

static struct part *parts_of(const struct lw_table *table, const uint32_t *samples, size_t count)
{
    struct part *parts = lw_allocate(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        const struct lw_sample *sample = &table->samples.items[samples[i]];
        parts[i] = (struct part){*lw_table_location(table, sample->location),
                                 lw_table_exact_value(table, sample)};
    }
    return parts;
}

/* Locations that share a counter each saw all of it, so the longest view stands for them. */
static long double sum_once(const struct lw_table *table, const uint32_t *samples, size_t count,
                            uint32_t axes, bool has_successors)
{
    struct part *parts = parts_of(table, samples, count);
    if (has_successors)
        count = gather_lines(parts, count, axes, ADD, KEEP_LARGEST);
    for (size_t i = 0; i < count; i++)
        parts[i].at = lw_location_on(parts[i].at, axes);
    return sum_of(parts, gather(parts, count, KEEP_LARGEST));
}

static uint32_t count_abreast(const struct lw_table *table, const uint32_t *samples, size_t count)
{
    struct part *parts = parts_of(table, samples, count);
    for (size_t i = 0; i < count; i++)
        parts[i].value = 1;
    return (uint32_t)sum_of(parts, gather_lines(parts, count, 0, KEEP_LARGEST, ADD));
}

struct lw_merged lw_merge(const struct lw_table *table, const uint32_t *samples, size_t count)
{
    struct lw_merged merged = {.low = INFINITY, .high = -INFINITY, .locations = (uint32_t)count};
    long double largest = -INFINITY;
    bool has_successors = false;
    for (size_t i = 0; i < count; i++) {
        const struct lw_sample *sample = &table->samples.items[samples[i]];
        const long double value = lw_table_exact_value(table, sample);
        merged.flags |= sample->flags;
        if (isnan(sample->value))
            merged.missing = lw_table_detail(table, sample->detail)->missing;
        has_successors |=
            count > 1 && lw_location_is_successor(lw_table_location(table, sample->location));
        merged.total += value;
        largest = LW_MAX(largest, value);
        merged.low = LW_MIN(merged.low, sample->value);
        merged.high = LW_MAX(merged.high, sample->value);
    }
    const struct lw_metric *metric =
        lw_table_metric(table, table->samples.items[samples[0]].metric);
    const struct lw_fold *fold = lw_table_fold(table, &table->samples.items[samples[0]]);
    if (fold) {
        merged.value = merged.total;
        merged.total = fold->total;
        merged.low = fold->low;
        merged.high = fold->high;
        merged.abreast = merged.locations = fold->locations;
        return merged;
    }
    merged.abreast = has_successors ? count_abreast(table, samples, count) : merged.locations;
    if (count == 1 || isnan(merged.total) ||
        (metric->kind == LW_KIND_COUNT && metric->extent == LW_EXTENT_THREAD))
        merged.value = merged.total;
    else if (metric->kind == LW_KIND_GAUGE)
        merged.value = merged.total / (long double)count;
    else if (metric->kind == LW_KIND_COUNT)
        merged.value = merged.total =
            sum_once(table, samples, count, owners[metric->extent], has_successors);
    else if (metric->kind == LW_KIND_DURATION && has_successors)
        merged.value = lw_whole_picoseconds((double)sum_once(table, samples, count, 0, true));
    else
        merged.value = largest;
    return merged;
}
