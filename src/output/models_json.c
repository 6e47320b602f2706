#include "output/formula.h"
#include "output/models.h"
#include "output/table_json.h"

static void write_message(struct lw_json *json, const char *code, const char *message)
{
    lw_json_begin_object(json, NULL);
    lw_json_text(json, "code", code);
    lw_json_text(json, "message", message);
    lw_json_end_object(json);
}

static void write_part(struct lw_json *json, const struct lw_table *table,
                       const struct lw_model *model, const struct lw_model_part *part,
                       const char *formula)
{
    lw_json_begin_object(json, NULL);
    lw_json_begin_object(json, "where");
    LW_EACH(condition, &part->conditions)
        lw_json_text(json, lw_model_label_name(model, table, condition->label),
                     condition->value == LW_NO_ID ? NULL : lw_table_text(table, condition->value));
    lw_json_end_object(json);
    lw_json_text(json, "formula", formula);
    lw_json_begin_object(json, "coefficients");
    for (uint32_t i = 0; i < lw_intern_count(&model->coefficients); i++)
        lw_json_number(json, lw_intern_object(&model->coefficients, i),
                       part->leaf->fit.formula.coefficients[i]);
    lw_json_end_object(json);
    lw_json_number(json, "error", 100 * part->error);
    lw_json_number(json, "configurations", part->points);
    lw_json_end_object(json);
}

/* Writes "parts", and then "formula", which is all of them in one line. */
static void write_formulas(struct lw_json *json, const struct lw_table *table,
                           const struct lw_model *model)
{
    struct lw_intern names;
    struct lw_buffer whole = {0};
    lw_formula_names(&names, model, table, LW_LANGUAGE_TEXT);
    lw_json_begin_array(json, "parts");
    LW_EACH(part, &model->parts) {
        lw_buffer_add_text(&whole, whole.size > 0 ? "; " : "");
        lw_model_add_conditions(&whole, table, model, part);
        lw_buffer_add_text(&whole, part->conditions.count > 0 ? ": " : "");
        const size_t start = whole.size;
        lw_formula_write(&whole, &part->leaf->fit.formula, LW_LANGUAGE_TEXT, &names);
        write_part(json, table, model, part, whole.data + start);
    }
    lw_json_end_array(json);
    lw_json_text(json, "formula", lw_buffer_text(&whole));
    lw_buffer_free(&whole);
    lw_intern_free(&names);
}

static void write_prediction(struct lw_json *json, const struct lw_prediction *prediction)
{
    lw_json_begin_object(json, NULL);
    lw_json_number(json, "value", prediction->value);
    lw_json_number(json, "low", prediction->low);
    lw_json_number(json, "high", prediction->high);
    lw_json_bool(json, "extrapolated", prediction->is_extrapolated);
    if (isnan(prediction->value))
        lw_json_text(json, "missing", prediction->reason.message);
    lw_json_end_object(json);
}

static void write_subject(struct lw_json *json, const struct lw_table *table,
                          const struct lw_dataset *dataset)
{
    lw_json_table_text(json, "benchmark", table, dataset->benchmark);
    lw_json_phase(json, table, dataset->phase);
    lw_json_metric(json, table, dataset->metric);
    lw_json_flags(json, dataset->flags);
    lw_json_begin_array(json, "numeric_parameters");
    LW_EACH(variable, &dataset->variables)
        lw_json_text(json, NULL, lw_table_parameter_name(table, variable->name));
    lw_json_end_array(json);
    lw_json_number(json, "configurations", dataset->points.count);
    lw_json_number(json, "samples", dataset->samples);
}

static void write_model(struct lw_json *json, const struct lw_models *models,
                        const struct lw_model *model)
{
    lw_json_begin_object(json, NULL);
    write_subject(json, models->table, &model->dataset);
    write_formulas(json, models->table, model);
    lw_json_number(json, "error", 100 * model->error);
    lw_json_number(json, "sample_error", 100 * model->sample_error);
    lw_json_begin_array(json, "without_effect");
    LW_EACH(name, &model->idle)
        lw_json_text(json, NULL, lw_table_parameter_name(models->table, *name));
    lw_json_end_array(json);
    lw_json_begin_array(json, "warnings");
    LW_EACH(note, &model->notes)
        write_message(json, note->code, note->message);
    lw_json_end_array(json);
    lw_json_begin_array(json, "predictions");
    for (size_t i = 0; i < models->questions.count; i++)
        write_prediction(json, lw_models_prediction(models, model, i));
    lw_json_end_array(json);
    lw_json_end_object(json);
}

void lw_models_write_json(const struct lw_models *models, FILE *out)
{
    const struct lw_table *table = models->table;
    struct lw_json json = {.out = out};
    lw_json_begin_object(&json, NULL);
    lw_json_number(&json, "version", 1);
    lw_json_bool(&json, "complete", lw_table_is_complete(table));
    lw_json_warnings(&json, table);
    lw_json_begin_array(&json, "models");
    LW_EACH(model, &models->all)
        write_model(&json, models, model);
    lw_json_end_array(&json);
    lw_json_end_object(&json);
}
