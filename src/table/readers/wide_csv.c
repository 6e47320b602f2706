/* Other people's CSV: a row for each run, with a column for each parameter and each metric. */
#include "base/number.h"
#include "base/text.h"
#include "table/readers/census.h"
#include "table/readers/header.h"
#include "table/readers/notation.h"
#include "table/readers/summary.h"

#include <inttypes.h>
#include <math.h>

static const struct lw_fault not_a_number = {"not-a-number", "kept with a missing value"},
                             no_numbers = {"no-numbers", "set aside"},
                             other_header = {"other-header", "set aside"};

struct wide_table {
    struct lw_input *input;
    struct lw_preview preview;
    struct lw_header header;
    struct lw_notation notation;
    struct lw_census census;
    struct lw_summaries summaries;
    bool is_under_other_header;
    /* Of the current row. */
    uint32_t benchmark;
    LW_ARRAY(struct lw_parameter) parameters;
    LW_ARRAY(long double) amounts; /* by column; NaN if missing */
};

static bool check_header(const struct wide_table *reader, struct lw_error *error)
{
    const char *file = reader->input->name;
    const uint64_t line = reader->preview.rows.items[reader->header.first_row].first_line;
    size_t parameters = 0;
    LW_EACH(column, &reader->header.columns)
        parameters += column->role == LW_ROLE_PARAMETER;
    if (parameters > LW_MAX_PARAMETERS)
        return lw_fail(error, "%s:%" PRIu64 ": there are more than the limit of %d parameters",
                       file, line, LW_MAX_PARAMETERS);
    const struct lw_heading *repeat = lw_header_find_repeat(&reader->header);
    return !repeat || lw_fail(error, "%s:%" PRIu64 ": two columns are called \"%.*s\"; rename one",
                              file, line, LW_QUOTED(repeat->name));
}

static bool repeats_row(const struct lw_preview *preview, size_t row, const struct lw_cells *cells)
{
    bool same = cells->used == preview->rows.items[row].used;
    for (size_t i = 0; same && i < cells->used; i++)
        same = lw_span_equal(cells->items[i], lw_preview_cell(preview, row, i));
    return same;
}

/* As in files that were joined with cat. */
static bool repeats_header(const struct wide_table *reader, const struct lw_cells *cells)
{
    for (size_t row = reader->header.first_row; row <= reader->header.last_row; row++)
        if (repeats_row(&reader->preview, row, cells))
            return true;
    return false;
}

static bool take_cell(struct wide_table *reader, size_t index, struct lw_span cell)
{
    struct lw_table *table = reader->input->table;
    const struct lw_heading *column = &reader->header.columns.items[index];
    long double *amount = &reader->amounts.items[index];
    *amount = NAN;
    if (cell.size == 0 || column->role == LW_ROLE_IGNORED)
        return true;
    if (column->role == LW_ROLE_BENCHMARK) {
        reader->benchmark = lw_table_add_text(table, lw_cell_text(cell).text);
        return true;
    }
    if (column->role == LW_ROLE_PARAMETER) {
        struct lw_value value;
        return lw_notation_parse_parameter(&reader->notation, reader->input, column->name, cell,
                                           &value) &&
               lw_array_push(&reader->parameters,
                             lw_table_add_parameter(table, column->name, value));
    }
    if (!lw_notation_make_plain(&reader->notation, reader->input, column->marks, &cell))
        return false;
    if (!lw_parse_amount(cell, amount) && !lw_input_is_no_number(cell))
        lw_input_fault(reader->input, &not_a_number,
                       "\"%.*s\" under \"%.*s\" is no number; write one, with any unit in the "
                       "header, or nothing",
                       LW_QUOTED(cell), LW_QUOTED(column->name));
    return true;
}

static uint32_t add_repetition(struct wide_table *reader)
{
    struct lw_table *table = reader->input->table;
    const uint32_t parameters =
        lw_table_add_parameters(table, reader->parameters.items, reader->parameters.count);
    return lw_census_add(&reader->census, reader->input,
                         lw_table_add_case(table, reader->benchmark, parameters));
}

static void add_samples(struct wide_table *reader)
{
    struct lw_table *table = reader->input->table;
    struct lw_sample sample = {.repetition = LW_NO_ID};
    for (size_t i = 0; i < reader->header.columns.count; i++) {
        const struct lw_heading *column = &reader->header.columns.items[i];
        if (column->role != LW_ROLE_METRIC)
            continue;
        if (sample.repetition == LW_NO_ID)
            sample.repetition = add_repetition(reader);
        sample.metric = column->metric;
        if (isnan(reader->amounts.items[i]))
            lw_input_add_missing(reader->input, sample, LW_EMPTY_CELL);
        else
            lw_table_add_sample(table, sample, reader->amounts.items[i], NULL);
    }
}

/* Whether a metric's cell holds words, as in a row of units. */
static bool has_words(const struct wide_table *reader, const struct lw_cells *cells)
{
    for (size_t i = 0; i < reader->header.columns.count; i++)
        if (reader->header.columns.items[i].role == LW_ROLE_METRIC &&
            !lw_input_is_no_number(cells->items[i]))
            return true;
    return false;
}

/* Whether a row of words has one of the header's names, and is not its row of units. */
static bool is_other_header(const struct wide_table *reader, const struct lw_cells *cells)
{
    if (cells->used < 2 || lw_cells_have_number(cells) || !has_words(reader, cells) ||
        repeats_row(&reader->preview, reader->header.last_row + 1, cells))
        return false;
    size_t names = 0;
    for (size_t i = 0; i < reader->header.columns.count; i++) {
        const struct lw_heading *column = &reader->header.columns.items[i];
        const struct lw_span cell = cells->items[i];
        if (cell.size == 0 || lw_intern_find(&reader->header.names, cell) == LW_NO_ID)
            continue;
        /* A parameter's value may happen to be another column's name. */
        if (++names > 1 || column->role == LW_ROLE_METRIC || lw_span_equal(cell, column->name))
            return true;
    }
    return false;
}

/* Whether the row is a run, and not something that a person wrote between or under the runs. */
static bool check_run(struct wide_table *reader, struct lw_cells *cells)
{
    const struct lw_span first = cells->items[0];
    const size_t width = reader->header.columns.count, first_run = reader->header.last_row + 1;
    if (repeats_header(reader, cells))
        return reader->is_under_other_header = false;
    if (!lw_csv_margin_fit(&reader->header.margin, cells, reader->input))
        return false;
    if (lw_span_starts_with(first, "# ") ||
        (lw_span_starts_with(first, "#") && lw_number_marks(lw_span_after(first, 1)) != 0 &&
         lw_number_marks(lw_preview_cell(&reader->preview, first_run, 0)) != 0))
        return false;
    reader->is_under_other_header |= is_other_header(reader, cells);
    if (reader->is_under_other_header)
        return lw_input_fault(reader->input, &other_header,
                              "this header differs from the first, so its rows would be misread; "
                              "give each table a file of its own");
    if (lw_summaries_take_plain(&reader->summaries, cells))
        return false;
    if (!lw_cells_have_number(cells) && (cells->used == 1 ? width > 2 : has_words(reader, cells)))
        return lw_input_fault(reader->input, &no_numbers,
                              "the row has no numbers, so it is no run");
    return true;
}

static void take_row(struct wide_table *reader, struct lw_cells *cells)
{
    if (!check_run(reader, cells))
        return;
    reader->benchmark = lw_table_add_text(reader->input->table, lw_span(LW_TABLE_BENCHMARK));
    reader->parameters.count = 0;
    for (size_t i = 0; i < reader->header.columns.count; i++)
        if (!take_cell(reader, i, cells->items[i]))
            return;
    if (lw_summaries_take(&reader->summaries, cells, reader->amounts.items))
        return;
    add_samples(reader);
    lw_cells_check_end(cells, reader->input);
}

/* Names are kept byte for byte, since nothing tells which encoding they are in. */
static void check_encoding(const struct wide_table *reader)
{
    const struct lw_preview *preview = &reader->preview;
    for (size_t row = reader->header.first_row; row < preview->rows.count; row++) {
        for (size_t i = 0; i < preview->rows.items[row].used; i++) {
            const struct lw_span cell = lw_preview_cell(preview, row, i);
            if (lw_utf8_is_valid(cell))
                continue;
            lw_table_warn(
                reader->input->table, "not-utf-8",
                "%s:%" PRIu64
                ": \"%.*s\" is no UTF-8 text, and is kept as it is; save the file as CSV UTF-8",
                reader->input->name, preview->rows.items[row].first_line, LW_QUOTED(cell));
            return;
        }
    }
}

static void read_rows(struct wide_table *reader)
{
    struct lw_header *header = &reader->header;
    check_encoding(reader);
    reader->notation.delimiter = reader->preview.delimiter;
    for (size_t i = 0; i < header->columns.count; i++) {
        struct lw_heading *column = &header->columns.items[i];
        if (column->role == LW_ROLE_METRIC) {
            column->marks =
                lw_notation_learn(&reader->notation, &reader->preview, header->last_row + 1, i);
            column->metric = lw_input_add_metric(reader->input->table, column->name);
        }
    }
    (void)lw_array_extend(&reader->amounts, header->columns.count);
    lw_summaries_begin(&reader->summaries, reader->input, header, &reader->preview);
    struct lw_cells cells;
    lw_preview_resume(&reader->preview, header->last_row, reader->input, &cells);
    while (lw_cells_next(&cells, reader->input))
        take_row(reader, &cells);
    lw_summaries_end(&reader->summaries);
    lw_cells_free(&cells);
}

static bool is_all_too_wide(const struct lw_preview *preview)
{
    return preview->is_too_wide && preview->rows.count == 0;
}

static bool read_wide(struct lw_input *input, struct lw_error *error)
{
    struct wide_table reader = {.input = input};
    lw_preview_load(&reader.preview, lw_stream_peek(&input->stream), SIZE_MAX);
    bool read = true;
    if (is_all_too_wide(&reader.preview)) {
        read = lw_fail(error,
                       "%s has more than the limit of 4,096 columns; write a row for each sample, "
                       "under the headings metric and value",
                       input->name);
    } else if (lw_header_find(&reader.header, &reader.preview) &&
               reader.header.last_row + 1 < reader.preview.rows.count) {
        read = lw_header_assign_roles(&reader.header, &reader.preview, input, error) &&
               check_header(&reader, error);
        if (read)
            read_rows(&reader);
    }
    lw_preview_free(&reader.preview);
    lw_header_free(&reader.header);
    lw_buffer_free(&reader.notation.plain);
    lw_census_free(&reader.census);
    lw_array_free(&reader.parameters);
    lw_array_free(&reader.amounts);
    return read;
}

static bool recognise_wide(struct lw_span start)
{
    const struct lw_span text = lw_span_trim(start);
    if (lw_span_starts_with(text, "{") || lw_span_starts_with(text, "[\n"))
        return false; /* JSON */
    struct lw_preview preview;
    struct lw_header header;
    lw_preview_load(&preview, start, 2 * LW_LAYOUT_ROWS);
    const bool found = lw_header_find(&header, &preview) || is_all_too_wide(&preview);
    lw_header_free(&header);
    lw_preview_free(&preview);
    return found;
}

const struct lw_reader lw_wide_csv_reader = {recognise_wide, read_wide};
