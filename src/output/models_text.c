#include "base/grid.h"
#include "base/quantity.h"
#include "base/text.h"
#include "output/formula.h"
#include "output/models.h"

static const char *metric_name(const struct lw_table *table, const struct lw_dataset *dataset)
{
    return lw_table_text(table, lw_table_metric(table, dataset->metric)->name);
}

static const char *metric_unit(const struct lw_table *table, const struct lw_dataset *dataset)
{
    return lw_table_text(table, lw_table_metric(table, dataset->metric)->unit);
}

void lw_dataset_add_title(struct lw_buffer *out, const struct lw_table *table,
                          const struct lw_dataset *dataset)
{
    if (dataset->benchmark != LW_NO_ID)
        lw_buffer_printf(out, "%s: ", lw_table_text(table, dataset->benchmark));
    if (dataset->phase != LW_ROOT) {
        lw_table_add_path(table, dataset->phase, out);
        lw_buffer_add_text(out, ": ");
    }
    lw_buffer_add_text(out, metric_name(table, dataset));
}

void lw_dataset_add_scope(struct lw_buffer *out, const struct lw_table *table,
                          const struct lw_dataset *dataset)
{
    if (dataset->scope != LW_NO_ID)
        lw_buffer_printf(out, " for cases %s", lw_table_text(table, dataset->scope));
}

void lw_model_add_heading(struct lw_buffer *out, const struct lw_table *table,
                          const struct lw_model *model)
{
    struct lw_buffer text = {0};
    lw_dataset_add_title(&text, table, &model->dataset);
    if (metric_unit(table, &model->dataset)[0] != '\0')
        lw_buffer_printf(&text, " in %s", metric_unit(table, &model->dataset));
    if (model->dataset.flags != 0) {
        lw_buffer_add_text(&text, " (");
        lw_flags_add(&text, model->dataset.flags);
        lw_buffer_add_char(&text, ')');
    }
    lw_dataset_add_scope(&text, table, &model->dataset);
    lw_text_add_printable(out, lw_buffer_span(&text));
    lw_buffer_free(&text);
}

void lw_model_add_conditions(struct lw_buffer *out, const struct lw_table *table,
                             const struct lw_model *model, const struct lw_model_part *part)
{
    LW_EACH(condition, &part->conditions) {
        const bool is_set = condition->value != LW_NO_ID;
        lw_buffer_printf(out, "%s%s%s%s", condition > part->conditions.items ? " " : "",
                         lw_model_label_name(model, table, condition->label),
                         is_set ? "=" : " unset",
                         is_set ? lw_table_text(table, condition->value) : "");
    }
}

static struct lw_number_text format_error(double error)
{
    struct lw_number_text text;
    snprintf(text.text, sizeof text.text, "%.40s%%",
             lw_format_fixed(100 * error, error < 0.01 ? 2 : 1).text);
    return text;
}

static void add_coefficients(struct lw_buffer *out, const struct lw_model *model,
                             const struct lw_model_part *part)
{
    for (uint32_t i = 0; i < lw_intern_count(&model->coefficients); i++)
        lw_buffer_printf(out, "%s%s = %s", i > 0 ? ", " : "",
                         lw_intern_key(&model->coefficients, i).data,
                         lw_format_real(part->leaf->fit.formula.coefficients[i]).text);
}

static void add_prediction(struct lw_buffer *out, const struct lw_prediction *prediction,
                           const char *unit)
{
    if (isnan(prediction->value)) {
        lw_buffer_printf(out, "no prediction: %s", prediction->reason.message);
        return;
    }
    lw_buffer_printf(out, "%s (95%%: %s to %s)", lw_format_quantity(prediction->value, unit).text,
                     lw_format_quantity(prediction->low, unit).text,
                     lw_format_quantity(prediction->high, unit).text);
    if (prediction->is_extrapolated)
        lw_buffer_printf(out, ", extrapolated: %s", prediction->reason.message);
}

/* Lines are gathered with NUL between them, since users' text may hold a line feed. */
static void gather_remarks(struct lw_buffer *lines, const struct lw_models *models,
                           const struct lw_model *model)
{
    const struct lw_dataset *dataset = &model->dataset;
    lw_buffer_printf(lines, "error %s, cross-validated over %s configurations (%s samples)%c",
                     format_error(model->error).text, lw_format_count(dataset->points.count).text,
                     lw_format_count(dataset->samples).text, '\0');
    LW_EACH(name, &model->idle)
        lw_buffer_printf(lines, "%s%s%c", name == model->idle.items ? "no effect: " : " ",
                         lw_table_parameter_name(models->table, *name),
                         name + 1 < model->idle.items + model->idle.count ? ',' : '\0');
    LW_EACH(note, &model->notes)
        lw_buffer_printf(lines, "%s%c", note->message, '\0');
    for (size_t i = 0; i < models->questions.count; i++) {
        lw_buffer_printf(lines, "at %s: ", models->questions.items[i].text);
        add_prediction(lines, lw_models_prediction(models, model, i),
                       metric_unit(models->table, dataset));
        lw_buffer_add_char(lines, '\0');
    }
}

void lw_model_add_remarks(struct lw_buffer *out, const struct lw_models *models,
                          const struct lw_model *model, const char *before, const char *after)
{
    struct lw_buffer lines = {0};
    gather_remarks(&lines, models, model);
    for (struct lw_span rest = lw_buffer_span(&lines); rest.size > 0;) {
        lw_buffer_add_text(out, before);
        lw_text_add_printable(out, lw_span_split(&rest, '\0'));
        lw_buffer_add_text(out, after);
    }
    lw_buffer_free(&lines);
}

static void add_cell(struct lw_grid *grid, uint32_t style, struct lw_buffer *cell)
{
    lw_grid_add(grid, style, lw_buffer_text(cell));
    lw_buffer_clear(cell);
}

static void add_parts(struct lw_buffer *out, const struct lw_models *models,
                      const struct lw_model *model)
{
    struct lw_intern names;
    struct lw_grid grid = {0};
    struct lw_buffer cell = {0};
    lw_formula_names(&names, model, models->table, LW_LANGUAGE_TEXT);
    LW_EACH(part, &model->parts) {
        lw_model_add_conditions(&cell, models->table, model, part);
        add_cell(&grid, LW_STYLE_PLAIN, &cell);
        lw_buffer_printf(&cell, "%s = ", metric_name(models->table, &model->dataset));
        lw_formula_write(&cell, &part->leaf->fit.formula, LW_LANGUAGE_TEXT, &names);
        add_cell(&grid, LW_STYLE_CYAN, &cell);
        add_coefficients(&cell, model, part);
        add_cell(&grid, LW_STYLE_PLAIN, &cell);
        lw_grid_add(&grid,
                    LW_STYLE_RIGHT | (part->error > LW_POOR_ERROR ? LW_STYLE_YELLOW : LW_STYLE_DIM),
                    model->parts.count > 1 ? format_error(part->error).text : "");
        lw_grid_end_row(&grid);
    }
    lw_grid_flush(&grid, "  ", models->colour, out);
    lw_grid_free(&grid);
    lw_buffer_free(&cell);
    lw_intern_free(&names);
}

void lw_models_write_text(const struct lw_models *models, FILE *out)
{
    struct lw_buffer text = {0}, heading = {0};
    LW_EACH(model, &models->all) {
        lw_buffer_clear(&heading);
        lw_model_add_heading(&heading, models->table, model);
        lw_buffer_add_text(&text, text.size > 0 ? "\n" : "");
        lw_style_add(&text, LW_STYLE_BOLD, models->colour, lw_buffer_span(&heading));
        lw_buffer_add_char(&text, '\n');
        add_parts(&text, models, model);
        lw_model_add_remarks(&text, models, model, "  ", "\n");
    }
    fputs(lw_buffer_text(&text), out);
    lw_buffer_free(&text);
    lw_buffer_free(&heading);
}
