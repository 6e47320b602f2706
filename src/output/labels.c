#include "output/labels.h"

#include "base/quantity.h"
#include "record/sheet.h"

enum {
    MOST_LISTED = 20
};

void lw_label_add_parameters(struct lw_buffer *out, const struct lw_table *table, uint32_t set)
{
    size_t count;
    const struct lw_parameter *parameters = lw_table_parameters(table, set, &count);
    for (size_t i = 0; i < count; i++)
        lw_sheet_add_parameter(out, lw_intern_key(&table->parameter_names, parameters[i].name),
                               lw_table_parameter_value(table, &parameters[i]));
}

void lw_label_add_case(struct lw_buffer *out, const struct lw_table *table, uint32_t case_id)
{
    const struct lw_case *shown = lw_table_case(table, case_id);
    if (shown->benchmark != LW_NO_ID)
        lw_buffer_add_text(out, lw_table_text(table, shown->benchmark));
    lw_label_add_parameters(out, table, shown->parameters);
}

void lw_label_add_phase(struct lw_buffer *out, const struct lw_table *table, uint32_t case_id,
                        uint32_t phase)
{
    if (phase != LW_ROOT)
        lw_table_add_path(table, phase, out);
    else if (lw_table_case(table, case_id)->benchmark == LW_NO_ID)
        lw_buffer_add_text(out, "(launch)");
    else
        lw_buffer_add_text(out, "(repetition)");
}

void lw_label_add_place(struct lw_buffer *out, const struct lw_table *table, uint32_t place,
                        uint32_t axes)
{
    const size_t start = out->size;
    for (enum lw_axis axis = 0; axis < LW_AXES; axis++) {
        const struct lw_value value = lw_table_place(table, place, axis);
        if (value.type == LW_VALUE_UNSET || !(axes >> axis & 1))
            continue;
        lw_buffer_add_text(out, out->size > start ? ", " : "");
        if (!lw_axis_is_text(axis))
            lw_buffer_printf(out, "%s ", lw_axis_names[axis]);
        lw_value_add(out, value);
    }
}

void lw_label_add_unclosed(struct lw_buffer *out, const struct lw_table *table)
{
    uint64_t *calls = lw_allocate(lw_intern_count(&table->phases), sizeof *calls);
    LW_EACH(unclosed, &table->unclosed)
        calls[unclosed->phase] += unclosed->calls;
    size_t count = 0;
    for (uint32_t phase = 0; phase < lw_intern_count(&table->phases); phase++) {
        if (calls[phase] == 0 || ++count > MOST_LISTED)
            continue;
        lw_buffer_add_text(out, count == 1 ? "Begun and never ended: " : ", ");
        lw_table_add_path(table, phase, out);
        if (calls[phase] > 1)
            lw_buffer_printf(out, " (%s calls)", lw_format_count(calls[phase]).text);
    }
    if (count > MOST_LISTED)
        lw_buffer_printf(out, " and %zu more", count - MOST_LISTED);
    free(calls);
}

/* A launch's facts are those of one process, and a job has others on further nodes. */
static void add_other_nodes(struct lw_buffer *out, const struct lw_table *table, const char *host)
{
    struct lw_intern others = {0};
    for (uint32_t id = 0; id < lw_intern_count(&table->locations); id++) {
        const uint32_t node = lw_table_location(table, id)->on[LW_AXIS_NODE];
        if (node != LW_NO_ID && strcmp(lw_table_text(table, node), host) != 0)
            lw_intern(&others, LW_SPAN_OF(node));
    }
    const uint32_t count = lw_intern_count(&others);
    if (count > 0)
        lw_buffer_printf(out, " and %s more node%s", lw_format_count(count).text,
                         count == 1 ? "" : "s");
    lw_intern_free(&others);
}

void lw_label_add_origin(struct lw_buffer *out, const struct lw_table *table, const char *separator)
{
    static const char *const facts[][2] = {
        {"host", ""}, {"processor", ""}, {"started", ""}, {"git_commit", "commit "}};
    if (table->launches.count > 1)
        lw_buffer_printf(out, "%s launches", lw_format_count(table->launches.count).text);
    for (size_t i = 0; i < LW_COUNT_OF(facts); i++) {
        const char *value = lw_common_fact(table, facts[i][0]);
        if (value)
            lw_buffer_printf(out, "%s%s%.*s", out->size > 0 ? separator : "", facts[i][1],
                             facts[i][1][0] ? 12 : 100, value);
        if (value && strcmp(facts[i][0], "host") == 0)
            add_other_nodes(out, table, value);
    }
}

const char *lw_common_fact(const struct lw_table *table, const char *key)
{
    const char *value = table->launches.count > 0 ? lw_table_fact(table, 0, key) : NULL;
    for (uint32_t launch = 1; value && launch < table->launches.count; launch++)
        if (lw_table_fact(table, launch, key) != value)
            return NULL;
    return value;
}
