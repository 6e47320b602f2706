/* What tells apart the datasets that have one benchmark, phase and metric. */
#include "analysis/model/dataset.h"

enum {
    MOST_NAMES = 4 /* in each of a scope's two lists */
};

/* Such datasets, and the numeric parameters that any of them has. */
struct family {
    struct lw_dataset **members;
    size_t count;
    LW_ARRAY(uint32_t) names;
    size_t *uses; /* by name: the members that have it */
};

static int compare_subjects(const struct lw_dataset *x, const struct lw_dataset *y)
{
    if (x->benchmark != y->benchmark)
        return LW_COMPARE(x->benchmark, y->benchmark);
    return x->phase != y->phase ? LW_COMPARE(x->phase, y->phase) : LW_COMPARE(x->metric, y->metric);
}

static int compare_members(const void *a, const void *b)
{
    const struct lw_dataset *x = *(struct lw_dataset *const *)a;
    const struct lw_dataset *y = *(struct lw_dataset *const *)b;
    const int order = compare_subjects(x, y);
    return order != 0 ? order : LW_COMPARE(x, y);
}

static void add_list(struct lw_buffer *out, const struct lw_table *table,
                     const struct family *family, const struct lw_dataset *dataset, bool has_them)
{
    size_t listed = 0;
    LW_EACH(name, &family->names) {
        if (family->uses[*name] == family->count ||
            (lw_dataset_variable(dataset, *name) != NULL) != has_them)
            continue;
        if (listed == MOST_NAMES) {
            lw_buffer_add_text(out, ", ...");
            return;
        }
        if (listed++ == 0)
            lw_buffer_printf(out, "%s%s ", out->size > 0 ? " but " : "",
                             has_them ? "with" : "without");
        else
            lw_buffer_add_text(out, ", ");
        if (!has_them && lw_dataset_label(dataset, *name) < dataset->labels.count)
            lw_buffer_add_text(out, "a numeric ");
        lw_buffer_add_text(out, lw_table_parameter_name(table, *name));
    }
}

static void name_members(struct family *family, struct lw_table *table)
{
    family->names.count = 0;
    for (size_t i = 0; i < family->count; i++)
        LW_EACH(variable, &family->members[i]->variables)
            if (family->uses[variable->name]++ == 0)
                (void)lw_array_push(&family->names, variable->name);
    struct lw_buffer scope = {0};
    for (size_t i = 0; i < family->count; i++) {
        lw_buffer_clear(&scope);
        add_list(&scope, table, family, family->members[i], true);
        add_list(&scope, table, family, family->members[i], false);
        family->members[i]->scope =
            scope.size > 0 ? lw_table_add_text(table, lw_buffer_span(&scope)) : LW_NO_ID;
    }
    lw_buffer_free(&scope);
    LW_EACH(name, &family->names)
        family->uses[*name] = 0;
}

void lw_dataset_name_scopes(struct lw_dataset_list *list, struct lw_table *table)
{
    LW_ARRAY(struct lw_dataset *) sorted = {0};
    LW_EACH(dataset, &list->all)
        (void)lw_array_push(&sorted, dataset);
    lw_array_sort(&sorted, compare_members);
    struct family family = {
        .uses = lw_allocate(lw_intern_count(&table->parameter_names), sizeof *family.uses)};
    for (size_t first = 0; first < sorted.count; first += family.count) {
        family.members = &sorted.items[first];
        family.count = 1;
        while (first + family.count < sorted.count &&
               compare_subjects(family.members[0], family.members[family.count]) == 0)
            family.count++;
        name_members(&family, table);
    }
    lw_array_free(&family.names);
    free(family.uses);
    lw_array_free(&sorted);
}
