#include "analysis/model/reach.h"

#include "base/number.h"

#include <stdarg.h>
#include <stdio.h>

void lw_reach_extrapolate(struct lw_prediction *prediction, const char *format, ...)
{
    const struct lw_error earlier = prediction->reason;
    struct lw_error added;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added.message, sizeof added.message, format, arguments);
    va_end(arguments);
    lw_error_set(&prediction->reason, "%s%s%s", earlier.message,
                 prediction->is_extrapolated ? "; " : "", added.message);
    prediction->is_extrapolated = true;
}

/* Whether `v` is out of step with the variable that it always moved with. */
static bool leaves_leader(const struct lw_dataset *dataset, const double *x, uint32_t v)
{
    const uint32_t leader = dataset->variables.items[v].leader;
    if (leader == LW_NO_ID || isnan(x[leader]))
        return false;
    const double *first = dataset->points.items[0].x;
    int direction = 0;
    LW_EACH(point, &dataset->points)
        direction |=
            LW_COMPARE(point->x[v], first[v]) * LW_COMPARE(point->x[leader], first[leader]);
    LW_EACH(point, &dataset->points)
        if (LW_COMPARE(x[v], point->x[v]) != direction * LW_COMPARE(x[leader], point->x[leader]))
            return true;
    return false;
}

/* Moves `inside` to the nearest measured range, and gives the distance in octaves or ranges. */
static double check_variable(const struct lw_model *model, const struct lw_table *table,
                             const struct lw_model_place *place, uint32_t v, double *inside,
                             struct lw_prediction *prediction)
{
    const double x = place->x[v];
    double low = INFINITY, high = -INFINITY;
    LW_EACH(point, &model->dataset.points) {
        if (place->is_kin[point - model->dataset.points.items]) {
            low = fmin(low, point->x[v]);
            high = fmax(high, point->x[v]);
        }
    }
    inside[v] = isnan(x) ? (low + high) / 2 : fmin(fmax(x, low), high);
    const char *name = lw_model_variable_name(model, table, v);
    if (isnan(x) || (x == inside[v] && !leaves_leader(&model->dataset, place->x, v)))
        return 0;
    if (x == inside[v]) {
        lw_reach_extrapolate(
            prediction, "%s was never measured out of step with %s", name,
            lw_model_variable_name(model, table, model->dataset.variables.items[v].leader));
        return 1;
    }
    if (low == high)
        lw_reach_extrapolate(prediction, "%s was measured only at %s", name,
                             lw_format_amount(low).text);
    else
        lw_reach_extrapolate(prediction, "%s was measured from %s to %s", name,
                             lw_format_amount(low).text, lw_format_amount(high).text);
    if (x > 0 && low > 0)
        return fabs(log2(x / inside[v]));
    return high > low ? fabs(x - inside[v]) / (high - low) : 1;
}

static bool has_label_of(const struct lw_data_point *point, const struct lw_model_place *place,
                         size_t label)
{
    return !place->has_label[label] || point->labels[label] == place->labels[label];
}

static void check_label(const struct lw_model *model, const struct lw_table *table,
                        const struct lw_model_place *place, uint32_t label,
                        struct lw_prediction *prediction)
{
    LW_EACH(point, &model->dataset.points)
        if (has_label_of(point, place, label))
            return;
    lw_reach_extrapolate(prediction, "that value of %s was not measured",
                         lw_model_label_name(model, table, label));
}

/* Texts that share a formula may still differ in their ranges and their scatter. */
static void find_kin(const struct lw_model *model, struct lw_model_place *place,
                     struct lw_prediction *prediction)
{
    const struct lw_data_points *points = &model->dataset.points;
    bool has_any = false;
    for (size_t i = 0; i < points->count; i++) {
        place->is_kin[i] = lw_reach_is_in_part(model, place, &points->items[i]);
        for (size_t label = 0; label < model->dataset.labels.count; label++)
            place->is_kin[i] &= has_label_of(&points->items[i], place, label);
        has_any |= place->is_kin[i];
    }
    for (size_t i = 0; !has_any && i < points->count; i++)
        place->is_kin[i] = lw_reach_is_in_part(model, place, &points->items[i]);
    if (!has_any && !prediction->is_extrapolated)
        lw_reach_extrapolate(prediction, "those texts were not measured together");
}

/* Whether points lie on all four sides of the place in two variables, as they do in a grid. */
static bool is_surrounded(const struct lw_dataset *dataset, const struct lw_model_place *place,
                          uint32_t v, uint32_t w)
{
    enum {
        ALL_CORNERS = 15
    };
    const double x = place->x[v], y = place->x[w];
    uint32_t corners = 0;
    for (size_t i = 0; i < dataset->points.count && corners != ALL_CORNERS; i++) {
        const double *at = dataset->points.items[i].x;
        const uint32_t sides = (at[v] <= x ? 1U : 0) | (at[v] >= x ? 2U : 0);
        if (place->is_kin[i])
            corners |= (at[w] <= y ? sides : 0) | (at[w] >= y ? sides << 2 : 0);
    }
    return corners == ALL_CORNERS;
}

/* Whether all points but those with one value of `v` share one value of `w`. */
static bool is_cross(const struct lw_dataset *dataset, const struct lw_model_place *place,
                     uint32_t v, uint32_t w)
{
    const double *first = NULL, *across = NULL;
    for (size_t i = 0; i < dataset->points.count; i++) {
        const double *at = dataset->points.items[i].x;
        if (!place->is_kin[i])
            continue;
        first = first ? first : at;
        if (at[v] == first[v])
            continue;
        across = across ? across : at;
        if (at[w] != across[w])
            return false;
    }
    return true;
}

/* In logarithms where those exist, since sweeps are mostly geometric. */
static double offset_of(const struct lw_dataset *dataset, const struct lw_model_place *place,
                        size_t point, uint32_t v)
{
    const double x = dataset->points.items[point].x[v];
    return dataset->variables.items[v].low > 0 ? log(x / place->x[v]) : x - place->x[v];
}

/* Outside the points' convex hull, all of them are seen within less than half a turn. */
static bool is_in_hull(const struct lw_dataset *dataset, const struct lw_model_place *place,
                       uint32_t v, uint32_t w)
{
    double first = NAN, least = 0, most = 0;
    for (size_t i = 0; i < dataset->points.count; i++) {
        if (!place->is_kin[i])
            continue;
        const double angle =
            atan2(offset_of(dataset, place, i, w), offset_of(dataset, place, i, v));
        first = isnan(first) ? angle : first;
        least = fmin(least, remainder(angle - first, 2 * M_PI));
        most = fmax(most, remainder(angle - first, 2 * M_PI));
    }
    return most - least > M_PI - 1e-9;
}

/* A band, as of weak scaling, covers its hull. A cross does not. */
static bool is_covered(const struct lw_dataset *dataset, const struct lw_model_place *place,
                       uint32_t v, uint32_t w)
{
    return is_surrounded(dataset, place, v, w) ||
           (!is_cross(dataset, place, v, w) && !is_cross(dataset, place, w, v) &&
            is_in_hull(dataset, place, v, w));
}

/* Varying one parameter at a time does not show whether their effects add or multiply. */
static double check_pairs(const struct lw_model *model, const struct lw_table *table,
                          const struct lw_model_place *place, struct lw_prediction *prediction)
{
    const struct lw_dataset *dataset = &model->dataset;
    const struct lw_variable *variables = dataset->variables.items;
    for (uint32_t w = 1; w < dataset->variables.count; w++) {
        for (uint32_t v = 0; v < w; v++) {
            if (isnan(place->x[v]) || isnan(place->x[w]) || variables[v].leader != LW_NO_ID ||
                variables[w].leader != LW_NO_ID || is_covered(dataset, place, v, w))
                continue;
            lw_reach_extrapolate(prediction, "%s and %s were not measured that far out together",
                                 lw_model_variable_name(model, table, v),
                                 lw_model_variable_name(model, table, w));
            return 1;
        }
    }
    return 0;
}

double lw_reach_check(const struct lw_model *model, const struct lw_table *table,
                      struct lw_model_place *place, double *inside,
                      struct lw_prediction *prediction)
{
    const struct lw_dataset *dataset = &model->dataset;
    double octaves = 0;
    for (uint32_t label = 0; label < dataset->labels.count; label++)
        check_label(model, table, place, label, prediction);
    find_kin(model, place, prediction);
    for (uint32_t v = 0; v < dataset->variables.count; v++)
        octaves += check_variable(model, table, place, v, inside, prediction);
    if (octaves == 0)
        octaves = check_pairs(model, table, place, prediction);
    return octaves;
}
