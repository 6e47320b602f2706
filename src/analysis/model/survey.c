/* What a dataset's points say before anything is fitted. */
#include "analysis/model/dataset.h"
#include "base/order.h"

#include <math.h>

#define QUARTILE_TO_DEVIATION 1.4826

size_t lw_keep_distinct(double *values, size_t count)
{
    lw_sort_reals(values, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

static int compare_points(const void *a, const void *b, void *variable)
{
    const size_t v = *(const size_t *)variable;
    return LW_COMPARE(((const struct lw_data_point *)a)->x[v],
                      ((const struct lw_data_point *)b)->x[v]);
}

/* Whether `b` changes exactly where `a` does, and always the same way. Points ascend in `a`. */
static bool follows(const struct lw_data_point *points, size_t count, size_t a, size_t b)
{
    const int direction = LW_COMPARE(points[count - 1].x[b], points[0].x[b]);
    for (size_t i = 1; i < count; i++) {
        const double *x = points[i].x, *before = points[i - 1].x;
        if (LW_COMPARE(x[b], before[b]) != direction * LW_COMPARE(x[a], before[a]))
            return false;
    }
    return direction != 0;
}

static void survey_variable(struct lw_dataset *dataset, struct lw_data_point *points, size_t v)
{
    const size_t count = dataset->points.count;
    struct lw_variable *variable = &dataset->variables.items[v];
    qsort_r(points, count, sizeof *points, compare_points, &v);
    variable->low = points[0].x[v];
    variable->high = points[count - 1].x[v];
    variable->is_whole = true;
    variable->levels = 0;
    for (size_t i = 0; i < count; i++) {
        variable->is_whole &= points[i].x[v] == floor(points[i].x[v]);
        variable->levels += i == 0 || points[i].x[v] != points[i - 1].x[v];
    }
    for (size_t later = v + 1; later < dataset->variables.count; later++)
        if (dataset->variables.items[later].leader == LW_NO_ID && follows(points, count, v, later))
            dataset->variables.items[later].leader = (uint32_t)v;
}

/* Near a change of sign a relative error says nothing, so the typical size stands in. */
static void find_floor(struct lw_dataset *dataset)
{
    double *sizes = lw_allocate(dataset->points.count, sizeof *sizes);
    size_t count = 0;
    LW_EACH(point, &dataset->points) {
        dataset->negatives += point->value < 0;
        if (point->value != 0)
            sizes[count++] = fabs(point->value);
    }
    dataset->zeros = dataset->points.count - count;
    lw_sort_reals(sizes, count);
    if (count == 0)
        dataset->floor = 1;
    else if (dataset->negatives > 0 && dataset->negatives < count)
        dataset->floor = lw_quantile(sizes, count, 0.5);
    else if (dataset->zeros > 0)
        dataset->floor = sizes[0];
    free(sizes);
}

void lw_dataset_survey(struct lw_dataset *dataset)
{
    LW_EACH(variable, &dataset->variables)
        variable->leader = LW_NO_ID;
    const size_t count = dataset->points.count;
    if (count == 0)
        return;
    struct lw_data_point *points = lw_allocate(count, sizeof *points);
    memcpy(points, dataset->points.items, count * sizeof *points);
    for (size_t v = 0; v < dataset->variables.count; v++)
        survey_variable(dataset, points, v);
    free(points);
    find_floor(dataset);
}

double lw_dataset_noise(const struct lw_dataset *dataset, const bool *is_chosen)
{
    double *spreads = lw_allocate(dataset->points.count, sizeof *spreads);
    size_t count = 0;
    LW_EACH(point, &dataset->points) {
        const double spread = fabs(lw_spread(point->samples, point->sample_count));
        if (isfinite(spread) && (!is_chosen || is_chosen[point - dataset->points.items]))
            spreads[count++] = spread;
    }
    lw_sort_reals(spreads, count);
    const double noise = count > 0 ? QUARTILE_TO_DEVIATION * lw_quantile(spreads, count, 0.5) : 0;
    free(spreads);
    return noise;
}
