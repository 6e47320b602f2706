#include "output/exports/csv.h"

#include "base/number.h"
#include "output/exports/rows.h"
#include "table/readers/notation.h"

#include <math.h>

static bool is_among(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

/* Such as 1/2, 12:30, 5% or (5), which a spreadsheet turns into a date, a time or a number. */
static bool is_figure(struct lw_span text)
{
    bool has_digit = false;
    for (size_t i = 0; i < text.size; i++) {
        const bool is_digit = lw_is_digit(text.data[i]);
        if (!is_digit && !is_among(text.data[i], " $%(),-./:"))
            return false;
        has_digit |= is_digit;
    }
    return has_digit;
}

/* The apostrophe also sets empty text apart from none, and protects an apostrophe. */
static bool needs_apostrophe(struct lw_span text, bool is_parameter)
{
    return text.size == 0 || is_among(text.data[0], "=+-@'") || lw_is_space(text.data[0]) ||
           (is_parameter && (lw_number_marks(text) != 0 || is_figure(text)));
}

static void add_text(struct lw_buffer *out, struct lw_span text, bool is_parameter)
{
    bool is_quoted = text.size > 0 && lw_is_space(text.data[text.size - 1]);
    for (size_t i = 0; i < text.size && !is_quoted; i++)
        is_quoted = text.data[i] == ',' || text.data[i] == '"' || text.data[i] == ';' ||
                    (uint8_t)text.data[i] < ' ';
    if (is_quoted)
        lw_buffer_add_char(out, '"');
    if (needs_apostrophe(text, is_parameter))
        lw_buffer_add_char(out, '\'');
    if (!is_quoted) {
        lw_buffer_add(out, text);
        return;
    }
    for (size_t i = 0; i < text.size; i++)
        lw_buffer_repeat(out, text.data[i], text.data[i] == '"' ? 2 : 1);
    lw_buffer_add_char(out, '"');
}

void lw_csv_add_cell(struct lw_buffer *out, struct lw_value value, bool is_parameter)
{
    if (value.type == LW_VALUE_TEXT)
        add_text(out, value.text, is_parameter);
    else if (value.type == LW_VALUE_REAL && !isfinite(value.real))
        return;
    else if (value.type == LW_VALUE_REAL && !is_parameter)
        lw_buffer_add_text(out, lw_format_amount(value.real).text);
    else
        lw_value_add(out, value);
}

static void write_line(struct lw_buffer *line, FILE *out)
{
    fwrite(lw_buffer_text(line), 1, line->size - 1, out); /* without the last comma */
    fputc('\n', out);
    lw_buffer_clear(line);
}

bool lw_csv_write(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    struct lw_rows rows;
    struct lw_buffer line = {0}, name = {0};
    lw_rows_begin(&rows, export);
    LW_EACH(column, &rows.columns) {
        lw_buffer_clear(&name);
        lw_buffer_printf(&name, "%s%s", column->is_parameter ? LW_PARAMETER_PREFIX : "",
                         column->name);
        add_text(&line, lw_buffer_span(&name), false);
        lw_buffer_add_char(&line, ',');
    }
    write_line(&line, out);
    while (!ferror(out) && lw_rows_next(&rows)) {
        for (size_t i = 0; i < rows.columns.count; i++) {
            lw_csv_add_cell(&line, rows.cells[i], rows.columns.items[i].is_parameter);
            lw_buffer_add_char(&line, ',');
        }
        write_line(&line, out);
    }
    lw_buffer_free(&line);
    lw_buffer_free(&name);
    return lw_rows_end(&rows, error);
}
