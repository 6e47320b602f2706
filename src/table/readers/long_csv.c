/* CSV with a row for each sample, as `lapwing export` writes it. */
#include "base/number.h"
#include "table/readers/margin.h"
#include "table/readers/notation.h"
#include "table/readers/rows.h"

#include <inttypes.h>

enum {
    PARAMETER = LW_COLUMNS,
    IGNORED
};

struct column {
    int role;      /* enum lw_column, or one of the above */
    uint32_t name; /* text: of a parameter */
    uint32_t marks;
};

struct long_table {
    struct lw_input *input;
    LW_ARRAY(struct column) columns;
    bool has[LW_COLUMNS];
    struct lw_csv_margin margin;
    struct lw_notation notation;
    struct lw_row_reader rows;
};

static bool is_header(const struct lw_span *cells, size_t count)
{
    bool has_metric = false, has_value = false;
    for (size_t i = 0; i < count; i++) {
        has_metric |= cells[i].size == 6 && lw_column_find(cells[i]) == LW_COLUMN_METRIC;
        has_value |= cells[i].size == 5 && lw_column_find(cells[i]) == LW_COLUMN_VALUE;
    }
    return has_metric && has_value;
}

/* The header's row, or the number of rows. */
static size_t find_header(const struct lw_preview *preview)
{
    LW_EACH(row, &preview->rows)
        if (row->numbers == 0 && is_header(preview->cells.items + row->first_cell, row->used))
            return (size_t)(row - preview->rows.items);
    return preview->rows.count;
}

/* In an export, a column that we do not know is someone's notes. Elsewhere it is a parameter. */
enum origin {
    FOREIGN,
    EXPORT,
    EXPORT_WITH_SPACES /* in place of the underscores of its header */
};

static enum origin find_origin(const struct lw_span *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct lw_span name = names[i];
        if (lw_column_find(name) == LW_COLUMN_CALL_MAX)
            return memchr(name.data, ' ', name.size) ? EXPORT_WITH_SPACES : EXPORT;
        if (lw_column_take_prefix(&name))
            return EXPORT;
    }
    return FOREIGN;
}

static bool take_prefix(struct lw_span *name, enum origin origin)
{
    struct lw_span rest = *name;
    if (origin != EXPORT_WITH_SPACES ||
        !lw_input_is_one_of(lw_span_split(&rest, ' '), "parameter") || rest.size == 0)
        return lw_column_take_prefix(name);
    *name = rest;
    return true;
}

static struct column classify(struct long_table *reader, struct lw_span name, enum origin origin)
{
    struct lw_input *input = reader->input;
    const bool is_asked = lw_input_is_listed(input, name);
    if (!is_asked && lw_column_find(name) >= 0)
        return (struct column){.role = lw_column_find(name)};
    if (take_prefix(&name, origin) || is_asked)
        return (struct column){.role = PARAMETER, .name = lw_table_add_text(input->table, name)};
    if (lw_input_is_nameless(name) || lw_input_is_one_of(name, LW_SAMPLE_ID " " LW_ASIDE_WORDS))
        return (struct column){.role = IGNORED};
    if (origin == FOREIGN && !input->parameter_columns)
        return (struct column){.role = PARAMETER, .name = lw_table_add_text(input->table, name)};
    lw_table_warn(input->table, "ignored-column",
                  "%s: the column \"%.*s\" is left out; --parameters makes it a parameter",
                  input->name, LW_QUOTED(name));
    return (struct column){.role = IGNORED};
}

static bool take_header(struct long_table *reader, const struct lw_span *names, size_t count,
                        struct lw_error *error)
{
    const struct lw_input *input = reader->input;
    const enum origin origin = find_origin(names, count);
    size_t parameters = 0;
    reader->columns.count = 0;
    memset(reader->has, 0, sizeof reader->has);
    for (size_t i = 0; i < count; i++) {
        const struct column column = classify(reader, names[i], origin);
        LW_EACH(earlier, &reader->columns)
            if (column.role != IGNORED && earlier->role == column.role &&
                earlier->name == column.name)
                return lw_fail(error, "%s:%" PRIu64 ": two columns are called \"%.*s\"; rename one",
                               input->name, input->line, LW_QUOTED(names[i]));
        if (column.role < LW_COLUMNS)
            reader->has[column.role] = true;
        parameters += column.role == PARAMETER;
        (void)lw_array_push(&reader->columns, column);
    }
    return parameters <= LW_MAX_PARAMETERS ||
           lw_fail(error, "%s:%" PRIu64 ": there are more than the limit of %d parameters",
                   input->name, input->line, LW_MAX_PARAMETERS);
}

/* The preview tells nothing about the margin of a header with another shape. */
static bool take_later_header(struct long_table *reader, const struct lw_cells *cells,
                              struct lw_error *error)
{
    if (cells->used != reader->margin.start || cells->count != reader->margin.end)
        reader->margin = (struct lw_csv_margin){.start = cells->used, .end = cells->count};
    return take_header(reader, cells->items, cells->used, error);
}

static bool take_parameter(struct long_table *reader, uint32_t name, struct lw_span cell)
{
    struct lw_table *table = reader->input->table;
    struct lw_value value;
    if (!lw_notation_parse_parameter(&reader->notation, reader->input,
                                     lw_intern_key(&table->texts, name), cell, &value))
        return false;
    return lw_array_push(&reader->rows.parameters,
                         lw_table_add_parameter(table, lw_intern_key(&table->texts, name), value));
}

static bool take_cell(struct long_table *reader, const struct column *column, struct lw_span cell)
{
    if (column->role == IGNORED || cell.size == 0)
        return true;
    if (column->role == PARAMETER)
        return take_parameter(reader, column->name, cell);
    struct lw_value *value = &reader->rows.cells[column->role];
    *value = lw_cell_text(cell);
    if (lw_columns[column->role].type == LW_VALUE_TEXT)
        return true;
    if (!lw_notation_make_plain(&reader->notation, reader->input, column->marks, &value->text))
        return false;
    /* The next cell may overwrite a rewritten one. */
    if (value->text.data == reader->notation.plain.data) {
        struct lw_table *table = reader->input->table;
        value->text = lw_intern_key(&table->texts, lw_table_add_text(table, value->text));
    }
    return true;
}

/* Where `lapwing export` writes no word of the user's. */
static bool is_closed(int role)
{
    return role == LW_COLUMN_FLAGS || role == LW_COLUMN_LAUNCH_ENDING ||
           (role < LW_COLUMNS && lw_columns[role].type == LW_VALUE_INTEGER);
}

/*
 * R writes NA for an empty cell, and other programs NaN. Either may also be a name, so it stands
 * for nothing only in a row that has it where no name can be.
 */
static struct lw_span find_filler(const struct long_table *reader, const struct lw_cells *cells)
{
    for (size_t i = 0; i < reader->columns.count; i++)
        if (cells->items[i].size > 1 && is_closed(reader->columns.items[i].role) &&
            lw_input_is_one_of(cells->items[i], "na nan <na> null"))
            return cells->items[i];
    return lw_span("");
}

static void take_row(struct long_table *reader, struct lw_cells *cells)
{
    if (!lw_csv_margin_fit(&reader->margin, cells, reader->input))
        return;
    if (!reader->has[LW_COLUMN_BENCHMARK])
        reader->rows.cells[LW_COLUMN_BENCHMARK] = lw_text_value(lw_span(LW_TABLE_BENCHMARK));
    const struct lw_span filler = find_filler(reader, cells);
    for (size_t i = 0; i < reader->columns.count; i++) {
        if (!lw_span_equal(cells->items[i], filler) &&
            !take_cell(reader, &reader->columns.items[i], cells->items[i])) {
            lw_row_reader_drop(&reader->rows);
            return;
        }
    }
    if (lw_row_reader_add(&reader->rows))
        lw_cells_check_end(cells, reader->input);
}

static bool read_long(struct lw_input *input, struct lw_error *error)
{
    struct lw_preview preview;
    lw_preview_load(&preview, lw_stream_peek(&input->stream), 10 * LW_LAYOUT_ROWS);
    const size_t header = find_header(&preview);
    const struct lw_preview_row *row = &preview.rows.items[header];
    struct long_table reader = {.input = input,
                                .margin = lw_csv_margin_find(&preview, header, row->used),
                                .notation.delimiter = preview.delimiter,
                                .rows.input = input};
    struct lw_cells cells;
    lw_preview_resume(&preview, header, input, &cells);
    bool read = take_header(&reader, preview.cells.items + row->first_cell, row->used, error);
    LW_EACH(column, &reader.columns)
        if (column->role < LW_COLUMNS && lw_columns[column->role].type == LW_VALUE_REAL)
            column->marks = lw_notation_learn(&reader.notation, &preview, header + 1,
                                              (size_t)(column - reader.columns.items));
    lw_preview_free(&preview);

    while (read && lw_cells_next(&cells, input)) {
        /* Exports that were joined with cat may have different parameters. */
        if (is_header(cells.items, cells.used) && !lw_cells_have_number(&cells))
            read = take_later_header(&reader, &cells, error);
        else
            take_row(&reader, &cells);
    }
    lw_cells_free(&cells);
    lw_row_reader_free(&reader.rows);
    lw_array_free(&reader.columns);
    lw_buffer_free(&reader.notation.plain);
    return read;
}

static bool recognise_long(struct lw_span start)
{
    struct lw_preview preview;
    lw_preview_load(&preview, start, LW_LAYOUT_ROWS);
    /* A log may print such a table among its lines, but does not start with it. */
    const size_t header = find_header(&preview);
    const bool found = header < preview.rows.count && preview.delimiter != '|' &&
                       !memmem(start.data, preview.rows.items[header].end_bytes, LW_LOG_MARKER,
                               strlen(LW_LOG_MARKER));
    lw_preview_free(&preview);
    return found;
}

const struct lw_reader lw_long_csv_reader = {recognise_long, read_long};
