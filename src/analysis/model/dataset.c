#include "analysis/model/dataset.h"

#include "analysis/groups.h"
#include "base/order.h"

#include <math.h>

/* The room that a dataset needs. */
struct size {
    size_t points, samples;
};

/* NaN for a parameter that no formula can use. */
static double number_of(const struct lw_table *table, const struct lw_parameter *parameter)
{
    const struct lw_value value = lw_table_parameter_value(table, parameter);
    if (value.type == LW_VALUE_INTEGER)
        return (double)value.integer;
    return value.type == LW_VALUE_REAL && isfinite(value.real) ? value.real : NAN;
}

const struct lw_variable *lw_dataset_variable(const struct lw_dataset *dataset, uint32_t name)
{
    LW_EACH(variable, &dataset->variables)
        if (variable->name == name)
            return variable;
    return NULL;
}

size_t lw_dataset_label(const struct lw_dataset *dataset, uint32_t name)
{
    size_t label = 0;
    while (label < dataset->labels.count && dataset->labels.items[label] != name)
        label++;
    return label;
}

static void add_names(struct lw_dataset *dataset, const struct lw_table *table, uint32_t case_id,
                      bool with_variables)
{
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, case_id, &count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t name = parameters[i].name;
        if (parameters[i].type == LW_VALUE_TEXT &&
            lw_dataset_label(dataset, name) == dataset->labels.count)
            (void)lw_array_push(&dataset->labels, name);
        else if (with_variables && !isnan(number_of(table, &parameters[i])))
            (void)lw_array_push(&dataset->variables, (struct lw_variable){.name = name});
    }
}

static void place_point(struct lw_dataset *dataset, const struct lw_table *table,
                        struct lw_data_point *point)
{
    double *x = dataset->x + dataset->points.count * dataset->variables.count;
    uint32_t *labels = dataset->label_values + dataset->points.count * dataset->labels.count;
    point->x = x;
    point->labels = labels;
    for (size_t i = 0; i < dataset->labels.count; i++)
        labels[i] = LW_NO_ID;
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, point->case_id, &count);
    for (size_t i = 0; i < count; i++) {
        const double number = number_of(table, &parameters[i]);
        if (!isnan(number))
            *x++ = number;
        else if (parameters[i].type == LW_VALUE_TEXT)
            labels[lw_dataset_label(dataset, parameters[i].name)] = (uint32_t)parameters[i].bits;
    }
}

static void add_point(struct lw_dataset *dataset, const struct lw_table *table,
                      const struct lw_group *group)
{
    double *values = dataset->values + dataset->samples;
    struct lw_data_point point = {.samples = values, .case_id = group->case_id};
    for (size_t next = 0; next < group->count;) {
        const struct lw_merged merged = lw_group_merge_next(group, table, &next);
        if (isfinite((double)merged.value)) {
            values[point.sample_count++] = (double)merged.value;
            dataset->flags |= merged.flags;
        } else {
            dataset->missing_samples++;
            dataset->missing = merged.missing;
        }
    }
    if (point.sample_count == 0)
        return;
    dataset->samples += point.sample_count;
    lw_sort_reals(values, point.sample_count);
    point.value = lw_quantile(values, point.sample_count, 0.5);
    place_point(dataset, table, &point);
    (void)lw_array_push(&dataset->points, point);
}

static void make_room(struct lw_dataset *dataset, struct size size)
{
    dataset->x = lw_allocate(size.points * dataset->variables.count, sizeof *dataset->x);
    dataset->label_values = lw_allocate(size.points * dataset->labels.count, sizeof(uint32_t));
    dataset->values = lw_allocate(size.samples, sizeof *dataset->values);
    (void)lw_array_reserve(&dataset->points, size.points);
}

static void make_key(struct lw_buffer *key, const struct lw_table *table,
                     const struct lw_group *group)
{
    const uint32_t ids[] = {lw_table_case(table, group->case_id)->benchmark, group->phase,
                            group->metric};
    lw_buffer_clear(key);
    lw_buffer_add(key, LW_SPAN_OF(ids));
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, group->case_id, &count);
    for (size_t i = 0; i < count; i++)
        if (!isnan(number_of(table, &parameters[i])))
            lw_buffer_add(key, LW_SPAN_OF(parameters[i].name));
}

/* Starts the datasets, and gives each group's, or LW_NO_ID. */
static uint32_t *assign(struct lw_dataset_list *list, const struct lw_table *table,
                        const struct lw_groups *groups, const struct lw_selection *selection)
{
    uint32_t *owners = lw_allocate(groups->all.count, sizeof *owners);
    struct lw_intern keys = {0};
    struct lw_buffer key = {0};
    LW_ARRAY(struct size) sizes = {0};
    for (size_t i = 0; i < groups->all.count; i++) {
        const struct lw_group *group = &groups->all.items[i];
        owners[i] = LW_NO_ID;
        if (!selection->phases[group->phase] || !selection->metrics[group->metric])
            continue;
        make_key(&key, table, group);
        const size_t id = owners[i] = lw_intern(&keys, lw_buffer_span(&key));
        (void)lw_array_extend(&sizes, id + 1);
        (void)lw_array_extend(&list->all, id + 1);
        struct lw_dataset *dataset = &list->all.items[id];
        dataset->benchmark = lw_table_case(table, group->case_id)->benchmark;
        dataset->phase = group->phase;
        dataset->metric = group->metric;
        dataset->scope = LW_NO_ID;
        add_names(dataset, table, group->case_id, sizes.items[id].points++ == 0);
        sizes.items[id].samples += group->count;
    }
    for (size_t id = 0; id < sizes.count; id++)
        make_room(&list->all.items[id], sizes.items[id]);
    lw_array_free(&sizes);
    lw_buffer_free(&key);
    lw_intern_free(&keys);
    return owners;
}

void lw_dataset_find(struct lw_dataset_list *list, struct lw_table *table,
                     const struct lw_selection *selection)
{
    *list = (struct lw_dataset_list){0};
    struct lw_groups groups;
    lw_groups_find(&groups, table, selection, 0);
    LW_EACH(counts, &groups.cases.shown)
        list->failed_repetitions += counts->failed;
    uint32_t *owners = assign(list, table, &groups, selection);
    /* Case by case, since the samples of a repetition's metrics lie side by side in memory. */
    for (size_t i = 0; i < groups.all.count; i++)
        if (owners[i] != LW_NO_ID)
            add_point(&list->all.items[owners[i]], table, &groups.all.items[i]);
    free(owners);
    lw_groups_free(&groups);
    LW_EACH(dataset, &list->all)
        lw_dataset_survey(dataset);
}

void lw_dataset_free(struct lw_dataset *dataset)
{
    lw_array_free(&dataset->variables);
    lw_array_free(&dataset->labels);
    lw_array_free(&dataset->points);
    free(dataset->x);
    free(dataset->values);
    free(dataset->label_values);
}
