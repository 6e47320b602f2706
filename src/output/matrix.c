#include "output/matrix.h"

#include "base/grid.h"
#include "base/quantity.h"
#include "record/sheet.h"

#include <math.h>

enum {
    FEWEST_CASES = 3,
    MOST_METRICS = 12,
    MOST_PARAMETERS = 64
};

struct columns {
    uint32_t ids[MOST_PARAMETERS];
    size_t count;
};

struct matrix {
    const struct lw_table *table;
    const struct lw_stretch *stretch;
    struct columns parameters, metrics;
    bool is_constant[MOST_PARAMETERS]; /* such a parameter goes in the title */
    struct lw_grid grid;
};

static bool include(struct columns *columns, uint32_t id, size_t most)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->ids[i] == id)
            return true;
    if (columns->count == most)
        return false;
    columns->ids[columns->count++] = id;
    return true;
}

static const struct lw_parameter *parameters_of(const struct matrix *matrix, size_t index,
                                                size_t *count)
{
    const uint32_t id = matrix->stretch->cases[index].case_id;
    return lw_table_case_parameters(matrix->table, id, count);
}

static struct lw_value parameter_at(const struct matrix *matrix, size_t index, size_t column)
{
    size_t count;
    const struct lw_parameter *parameters = parameters_of(matrix, index, &count);
    const struct lw_parameter *found =
        lw_parameter_among(parameters, count, matrix->parameters.ids[column]);
    return found ? lw_table_parameter_value(matrix->table, found)
                 : (struct lw_value){.type = LW_VALUE_UNSET};
}

static bool find_columns(struct matrix *matrix)
{
    const struct lw_stretch *stretch = matrix->stretch;
    for (const struct lw_figure *row = stretch->rows; row < stretch->rows + stretch->row_count;
         row++)
        if (row->phase != LW_ROOT || row->place != LW_NOWHERE || row->flags || row->missing ||
            row->locations > 1 || !isnan(row->throughput) ||
            (row->is_selected && !include(&matrix->metrics, row->metric, MOST_METRICS)))
            return false;
    for (size_t index = 0; index < stretch->case_count; index++) {
        size_t count;
        const struct lw_parameter *parameters = parameters_of(matrix, index, &count);
        for (size_t i = 0; i < count; i++)
            if (!include(&matrix->parameters, parameters[i].name, MOST_PARAMETERS))
                return false;
        if (stretch->cases[index].failed > 0 || stretch->cases[index].unfinished > 0)
            return false;
    }
    for (size_t column = 0; column < matrix->parameters.count; column++) {
        size_t same = 1;
        while (same < stretch->case_count &&
               lw_value_compare(parameter_at(matrix, 0, column),
                                parameter_at(matrix, same, column)) == 0)
            same++;
        matrix->is_constant[column] = same == stretch->case_count;
    }
    return matrix->metrics.count > 0;
}

static void add_title(const struct matrix *matrix, bool colour, struct lw_buffer *out)
{
    const struct lw_table *table = matrix->table;
    const uint32_t benchmark = lw_table_case(table, matrix->stretch->cases->case_id)->benchmark;
    struct lw_sheet_title title = {
        .benchmark = benchmark == LW_NO_ID ? NULL : lw_table_text(table, benchmark),
        .cases = matrix->stretch->case_count};
    for (size_t column = 0; column < matrix->parameters.count; column++)
        if (matrix->is_constant[column])
            lw_sheet_add_parameter(
                &title.parameters,
                lw_intern_key(&table->parameter_names, matrix->parameters.ids[column]),
                parameter_at(matrix, 0, column));
    lw_sheet_add_title(out, &title, colour);
    lw_buffer_free(&title.parameters);
}

static void add_heading(struct matrix *matrix)
{
    const struct lw_table *table = matrix->table;
    const uint32_t style = LW_STYLE_DIM | LW_STYLE_RIGHT;
    for (size_t column = 0; column < matrix->parameters.count; column++)
        if (!matrix->is_constant[column])
            lw_grid_add(&matrix->grid, style,
                        lw_table_parameter_name(table, matrix->parameters.ids[column]));
    lw_grid_add(&matrix->grid, style, "samples");
    for (size_t column = 0; column < matrix->metrics.count; column++) {
        lw_grid_add(
            &matrix->grid, style,
            lw_table_text(table, lw_table_metric(table, matrix->metrics.ids[column])->name));
        lw_grid_add(&matrix->grid, style, "spread");
    }
    lw_grid_end_row(&matrix->grid);
}

static void add_metric(struct matrix *matrix, const struct lw_figure *row, struct lw_buffer *cell)
{
    const struct lw_table *table = matrix->table;
    const char *unit = row ? lw_table_text(table, lw_table_metric(table, row->metric)->unit) : "";
    lw_grid_add(&matrix->grid, LW_STYLE_RIGHT,
                row ? lw_format_quantity((double)row->median, unit).text : "-");
    lw_buffer_clear(cell);
    if (row && isfinite(row->spread))
        lw_buffer_printf(cell, "±%s", lw_format_percent(row->spread).text);
    lw_grid_add(&matrix->grid, LW_STYLE_RIGHT | LW_STYLE_DIM, lw_buffer_text(cell));
}

static void add_case(struct matrix *matrix, size_t index, const struct lw_figure *rows,
                     const struct lw_figure *end)
{
    struct lw_buffer cell = {0};
    for (size_t column = 0; column < matrix->parameters.count; column++) {
        lw_buffer_clear(&cell);
        lw_value_add(&cell, parameter_at(matrix, index, column));
        if (!matrix->is_constant[column])
            lw_grid_add(&matrix->grid, LW_STYLE_RIGHT | LW_STYLE_CYAN, lw_buffer_text(&cell));
    }
    lw_grid_add(&matrix->grid, LW_STYLE_RIGHT,
                lw_format_count(matrix->stretch->cases[index].measured).text);
    for (size_t column = 0; column < matrix->metrics.count; column++) {
        const struct lw_figure *row = rows;
        while (row < end && row->metric != matrix->metrics.ids[column])
            row++;
        add_metric(matrix, row < end ? row : NULL, &cell);
    }
    lw_grid_end_row(&matrix->grid);
    lw_buffer_free(&cell);
}

bool lw_matrix_add(const struct lw_report *report, const struct lw_stretch *stretch,
                   struct lw_buffer *out)
{
    struct matrix matrix = {report->table, stretch, .grid.has_heading = true};
    if (stretch->case_count < FEWEST_CASES || stretch->row_count == 0 || !find_columns(&matrix))
        return false;
    add_title(&matrix, report->colour, out);
    add_heading(&matrix);
    const struct lw_figure *end = stretch->rows;
    for (size_t index = 0; index < stretch->case_count; index++) {
        const struct lw_figure *first = end;
        while (end < stretch->rows + stretch->row_count &&
               end->case_id == stretch->cases[index].case_id)
            end++;
        add_case(&matrix, index, first, end);
    }
    lw_grid_flush(&matrix.grid, "  ", report->colour, out);
    lw_grid_free(&matrix.grid);
    return true;
}
