#include "output/table_json.h"

void lw_json_table_text(struct lw_json *json, const char *key, const struct lw_table *table,
                        uint32_t text)
{
    if (text == LW_NO_ID)
        lw_json_null(json, key);
    else
        lw_json_span(json, key, lw_intern_key(&table->texts, text));
}

void lw_json_parameters(struct lw_json *json, const struct lw_table *table, uint32_t set)
{
    size_t count;
    const struct lw_parameter *parameters = lw_table_parameters(table, set, &count);
    lw_json_begin_object(json, "parameters");
    for (size_t i = 0; i < count; i++)
        lw_json_value(json, lw_table_parameter_name(table, parameters[i].name),
                      lw_table_parameter_value(table, &parameters[i]));
    lw_json_end_object(json);
}

void lw_json_case(struct lw_json *json, const struct lw_table *table, uint32_t id)
{
    const struct lw_case *shown = lw_table_case(table, id);
    lw_json_table_text(json, "benchmark", table, shown->benchmark);
    lw_json_parameters(json, table, shown->parameters);
}

void lw_json_metric(struct lw_json *json, const struct lw_table *table, uint32_t metric)
{
    lw_json_table_text(json, "metric", table, lw_table_metric(table, metric)->name);
    lw_json_table_text(json, "unit", table, lw_table_metric(table, metric)->unit);
}

static void put_names(struct lw_json *json, const struct lw_table *table, uint32_t phase)
{
    if (phase == LW_ROOT)
        return;
    put_names(json, table, lw_table_phase(table, phase)->parent);
    lw_json_table_text(json, NULL, table, lw_table_phase(table, phase)->name);
}

void lw_json_phase(struct lw_json *json, const struct lw_table *table, uint32_t phase)
{
    lw_json_begin_array(json, "phase");
    put_names(json, table, phase);
    lw_json_end_array(json);
}

void lw_json_flags(struct lw_json *json, uint32_t flags)
{
    lw_json_begin_array(json, "flags");
    for (int bit = 0; bit < LW_FLAG_BITS; bit++)
        if (flags >> bit & 1)
            lw_json_text(json, NULL, lw_flag_names[bit]);
    lw_json_end_array(json);
}

void lw_json_warnings(struct lw_json *json, const struct lw_table *table)
{
    lw_json_begin_array(json, "warnings");
    for (uint32_t id = 0; id < lw_intern_count(&table->warnings); id++) {
        lw_json_begin_object(json, NULL);
        lw_json_table_text(json, "code", table, lw_table_warning(table, id)->code);
        lw_json_table_text(json, "message", table, lw_table_warning(table, id)->message);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}
