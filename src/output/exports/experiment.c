#include "output/exports/experiment.h"

#include "base/text.h"
#include "output/exports/coordinates.h"
#include "table/readers/extrap.h"

static bool is_useful(const struct lw_dataset *dataset)
{
    return dataset->points.count > 0 && dataset->variables.count > 0;
}

static void note_variation(struct lw_experiment *experiment, struct lw_value *firsts,
                           uint32_t case_id)
{
    const struct lw_table *table = experiment->table;
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, case_id, &count);
    for (size_t i = 0; i < count; i++) {
        const struct lw_value value = lw_table_parameter_value(table, &parameters[i]);
        struct lw_value *first = &firsts[parameters[i].name];
        experiment->uses[parameters[i].name]++;
        *first = first->type == LW_VALUE_UNSET ? value : *first;
        experiment->varies[parameters[i].name] |= lw_value_compare(*first, value) != 0;
    }
}

/* Those that vary, since Extra-P takes few and can do nothing with a constant; or else all. */
static void choose_parameters(struct lw_experiment *experiment)
{
    const uint32_t names = lw_intern_count(&experiment->table->parameter_names);
    struct lw_value *firsts = lw_allocate(names, sizeof *firsts);
    bool *is_numeric = lw_allocate(names, sizeof *is_numeric);
    experiment->varies = lw_allocate(names, sizeof *experiment->varies);
    experiment->uses = lw_allocate(names, sizeof *experiment->uses);
    const struct lw_dataset *first = NULL;
    LW_EACH(dataset, &experiment->datasets.all) {
        if (!is_useful(dataset))
            continue;
        first = first ? first : dataset;
        experiment->points += dataset->points.count;
        experiment->names_benchmarks |= dataset->benchmark != first->benchmark;
        LW_EACH(variable, &dataset->variables)
            is_numeric[variable->name] = true;
        LW_EACH(point, &dataset->points)
            note_variation(experiment, firsts, point->case_id);
    }
    for (int takes_all = 0; takes_all < 2 && experiment->parameters.count == 0; takes_all++)
        for (uint32_t name = 0; name < names; name++)
            if (is_numeric[name] && (takes_all || experiment->varies[name]))
                (void)lw_array_push(&experiment->parameters, name);
    free(firsts);
    free(is_numeric);
}

static void add_name(struct lw_buffer *out, const char *name)
{
    const size_t start = out->size;
    lw_text_add_printable(out, lw_span(name));
    for (char *arrow; out->size > start && (arrow = strstr(out->data + start, LW_EXTRAP_ARROW));)
        arrow[0] = '_';
}

static void add_callpath(struct lw_buffer *out, const struct lw_table *table, uint32_t phase)
{
    if (phase == LW_ROOT)
        return;
    add_callpath(out, table, lw_table_phase(table, phase)->parent);
    lw_buffer_add_text(out, out->size > 0 ? LW_EXTRAP_ARROW : "");
    add_name(out, lw_table_text(table, lw_table_phase(table, phase)->name));
}

/* What tells cases apart and is no coordinate becomes the root of the call path. */
static uint32_t find_region(struct lw_experiment *experiment, const struct lw_dataset *dataset,
                            const struct lw_data_point *point)
{
    const struct lw_table *table = experiment->table;
    struct lw_buffer path = {0}, value = {0};
    if (experiment->names_benchmarks && dataset->benchmark != LW_NO_ID)
        add_name(&path, lw_table_text(table, dataset->benchmark));
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, point->case_id, &count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t name = parameters[i].name;
        const bool is_shown = experiment->varies[name]
                                  ? parameters[i].type == LW_VALUE_TEXT
                                  : experiment->uses[name] < experiment->points;
        if (!is_shown)
            continue;
        lw_buffer_add_text(&path, path.size > 0 ? " " : "");
        add_name(&path, lw_table_parameter_name(table, name));
        lw_buffer_add_char(&path, '=');
        lw_buffer_clear(&value);
        lw_value_add(&value, lw_table_parameter_value(table, &parameters[i]));
        add_name(&path, lw_buffer_text(&value));
    }
    add_callpath(&path, table, dataset->phase);
    const uint32_t region =
        lw_intern(&experiment->regions, lw_span(path.size > 0 ? path.data : LW_EXTRAP_ROOT));
    lw_buffer_free(&path);
    lw_buffer_free(&value);
    return region;
}

static uint32_t find_metric(struct lw_experiment *experiment, const struct lw_dataset *dataset)
{
    const struct lw_table *table = experiment->table;
    struct lw_buffer name = {0};
    add_name(&name, lw_table_text(table, lw_table_metric(table, dataset->metric)->name));
    if (dataset->flags != 0) {
        lw_buffer_add_text(&name, " (");
        lw_flags_add(&name, dataset->flags);
        lw_buffer_add_char(&name, ')');
    }
    const uint32_t metric = lw_intern(&experiment->metrics, lw_buffer_span(&name));
    lw_buffer_free(&name);
    return metric;
}

/* Gives a parameter that the dataset lacks, or LW_NO_ID. */
static uint32_t add_cells(struct lw_experiment *experiment, const struct lw_dataset *dataset,
                          double *x)
{
    const size_t width = experiment->parameters.count;
    const uint32_t metric = find_metric(experiment, dataset);
    LW_EACH(point, &dataset->points) {
        size_t found = 0;
        for (size_t v = 0; v < dataset->variables.count && found < width; v++)
            if (dataset->variables.items[v].name == experiment->parameters.items[found])
                x[found++] = point->x[v];
        if (found < width)
            return experiment->parameters.items[found];
        const struct lw_span place = {(const char *)x, width * sizeof *x};
        (void)lw_array_push(&experiment->cells, (struct lw_experiment_cell){
                                                    find_region(experiment, dataset, point), metric,
                                                    lw_intern(&experiment->places, place), point});
    }
    return LW_NO_ID;
}

static int compare_cells(const void *a, const void *b)
{
    const struct lw_experiment_cell *x = a, *y = b;
    if (x->region != y->region)
        return LW_COMPARE(x->region, y->region);
    return x->metric != y->metric ? LW_COMPARE(x->metric, y->metric)
                                  : LW_COMPARE(x->place, y->place);
}

bool lw_experiment_gather(struct lw_experiment *experiment, const struct lw_export *export,
                          struct lw_error *error)
{
    *experiment = (struct lw_experiment){.table = export->table};
    lw_dataset_find(&experiment->datasets, export->table, export->selection);
    choose_parameters(experiment);
    if (experiment->parameters.count == 0)
        return lw_fail(error, "Extra-P needs a numeric parameter, and no measured case has one");
    lw_coordinates_thin(experiment);
    double *x = lw_allocate(experiment->parameters.count, sizeof *x);
    LW_EACH(dataset, &experiment->datasets.all) {
        const uint32_t lacked = add_cells(experiment, dataset, x);
        if (lacked != LW_NO_ID)
            lw_table_warn(export->table, "cases-left-out",
                          "what was measured without a numeric %s is left out, since Extra-P needs "
                          "every parameter at every point; export each --benchmark by itself",
                          lw_table_parameter_name(export->table, lacked));
    }
    free(x);
    lw_array_sort(&experiment->cells, compare_cells);
    return experiment->cells.count > 0 ||
           lw_fail(error, "no case has all the numeric parameters; choose one --benchmark");
}

void lw_experiment_free(struct lw_experiment *experiment)
{
    LW_EACH(dataset, &experiment->datasets.all)
        lw_dataset_free(dataset);
    lw_array_free(&experiment->datasets.all);
    lw_array_free(&experiment->parameters);
    free(experiment->varies);
    free(experiment->uses);
    lw_intern_free(&experiment->regions);
    lw_intern_free(&experiment->metrics);
    lw_intern_free(&experiment->places);
    lw_array_free(&experiment->cells);
}
