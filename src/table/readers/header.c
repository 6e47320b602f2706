#include "table/readers/header.h"

#include "table/columns.h"
#include "table/readers/notation.h"

enum {
    MOST_LEVELS = 8
};

static enum lw_role role_of_group(struct lw_span name)
{
    if (lw_input_is_one_of(name, "input inputs param params parameter parameters config settings"))
        return LW_ROLE_PARAMETER;
    if (lw_input_is_one_of(name, "result results output outputs metrics measurements"))
        return LW_ROLE_METRIC;
    return LW_ROLE_OPEN;
}

/* Whether a row, such as "inputs,inputs,results", says which columns are which. */
static bool gives_roles(const struct lw_preview *preview, size_t row)
{
    size_t named = 0, roles = 0;
    for (size_t i = 0; i < preview->rows.items[row].used; i++) {
        const struct lw_span cell = lw_preview_cell(preview, row, i);
        named += !lw_input_is_nameless(cell);
        roles += role_of_group(cell) != LW_ROLE_OPEN;
    }
    return roles >= 2 && roles * 4 >= named * 3; /* someone may have added a column */
}

/* A column's name in one row. In an upper row, a merged cell reaches to the right. */
static struct lw_span level_name(const struct lw_header *header, const struct lw_preview *preview,
                                 size_t row, size_t column)
{
    while (row < header->last_row && column > 0 &&
           lw_preview_cell(preview, row, column).size == 0 &&
           (row == header->first_row || lw_preview_cell(preview, row - 1, column).size == 0))
        column--;
    struct lw_span name = lw_preview_cell(preview, row, column);
    if (column == 0 && lw_span_starts_with(name, "# ")) /* as NumPy writes it */
        name = lw_span_after(name, 2);
    return lw_input_is_nameless(name) ? lw_span("") : lw_cell_text(name).text;
}

static struct lw_span keep_name(struct lw_header *header, struct lw_span name)
{
    const uint32_t id = lw_intern(&header->names, name);
    return lw_intern_key(&header->names, id);
}

/* Joins the levels with "_". */
static void name_columns(struct lw_header *header, const struct lw_preview *preview)
{
    const bool has_roles =
        header->first_row < header->last_row && gives_roles(preview, header->first_row);
    size_t width = 0;
    for (size_t row = header->first_row; row <= header->last_row; row++)
        width = LW_MAX(width, preview->rows.items[row].used);
    struct lw_buffer name = {0};
    header->columns.count = 0;
    for (size_t column = 0; column < width; column++) {
        struct lw_heading heading = {0};
        if (has_roles)
            heading.role = role_of_group(level_name(header, preview, header->first_row, column));
        lw_buffer_clear(&name);
        for (size_t row = header->first_row + (heading.role != LW_ROLE_OPEN);
             row <= header->last_row; row++) {
            const struct lw_span level = level_name(header, preview, row, column);
            lw_buffer_add_text(&name, name.size > 0 && level.size > 0 ? "_" : "");
            lw_buffer_add(&name, level);
        }
        heading.name = lw_buffer_span(&name);
        if (lw_column_take_prefix(&heading.name))
            heading.role = LW_ROLE_PARAMETER;
        heading.name = keep_name(header, heading.name);
        (void)lw_array_push(&header->columns, heading);
    }
    lw_buffer_free(&name);
}

const struct lw_heading *lw_header_find_repeat(const struct lw_header *header)
{
    LW_EACH(column, &header->columns)
        for (const struct lw_heading *earlier = header->columns.items; earlier < column; earlier++)
            if (column->name.size > 0 && earlier->name.data == column->name.data &&
                earlier->role == column->role)
                return column;
    return NULL;
}

/* How many columns the rows of numbers fill. */
static size_t measure_data(const struct lw_preview *preview)
{
    size_t width = 0;
    LW_EACH(row, &preview->rows)
        if (row->numbers > 0 && row->count == preview->usual_count)
            width = LW_MAX(width, row->used);
    return width;
}

/* How many columns the widest row of names fills that is padded like the numbers below it. */
static size_t measure_padded_names(const struct lw_preview *preview)
{
    size_t width = 0;
    for (size_t i = 0; i + 1 < LW_MIN(preview->rows.count, LW_LAYOUT_ROWS); i++) {
        const struct lw_preview_row *row = &preview->rows.items[i];
        if (row->numbers == 0 && row->filled >= 2 && row->used < row->count &&
            row->count == preview->usual_count && row[1].numbers > 0 && row[1].count == row->count)
            width = LW_MAX(width, row->used);
    }
    return width;
}

static bool could_be_header(const struct lw_preview *preview, size_t index, size_t width)
{
    const struct lw_preview_row *row = &preview->rows.items[index];
    return row->numbers == 0 && row->filled * 2 >= row->used &&
           (row->used == width || (row->used > width && row->count == preview->usual_count));
}

static void try_rows(struct lw_header *header, const struct lw_preview *preview, size_t first,
                     size_t last)
{
    header->first_row = first;
    header->last_row = last;
    name_columns(header, preview);
}

/* Whether what is above this row is a title, though it has as many cells as a header. */
static bool follows_title(const struct lw_preview *preview, size_t index)
{
    const struct lw_preview_row *row = &preview->rows.items[index];
    return row->follows_blank || (row[-1].is_spaced && !row->is_spaced);
}

/* The first row of names that has the width, and is no title. */
static bool find_level(struct lw_header *header, const struct lw_preview *preview, size_t width)
{
    bool found = false;
    for (size_t i = 0; i < LW_MIN(preview->rows.count, LW_LAYOUT_ROWS) && width > 0; i++) {
        if (found && (preview->rows.items[i].numbers > 0 || lw_header_find_repeat(header)))
            return true;
        if (could_be_header(preview, i, width) &&
            (!found || width == 1 || follows_title(preview, i))) {
            try_rows(header, preview, i, i);
            found = true;
        }
    }
    return false;
}

static bool find_first_level(struct lw_header *header, const struct lw_preview *preview)
{
    /* Notes in the margin make the data wider than its header. */
    if (find_level(header, preview, measure_data(preview)) ||
        find_level(header, preview, measure_padded_names(preview)))
        return true;
    if (header->columns.count > 0)
        return false; /* a row of names fitted, but no numbers follow it */
    /* A header that fits no row is still one at the top, and each row is told what is wrong. */
    if (preview->rows.count < 2 || preview->rows.items[0].numbers > 0 ||
        preview->rows.items[0].filled < 2 || preview->rows.items[1].numbers == 0)
        return false;
    try_rows(header, preview, 0, 0);
    return true;
}

static bool could_be_level(const struct lw_header *header, const struct lw_preview *preview,
                           size_t row)
{
    return row < preview->rows.count && header->last_row - header->first_row + 1 < MOST_LEVELS &&
           preview->rows.items[row].numbers == 0 && preview->rows.items[row].filled >= 2;
}

/* Whether an empty cell follows a name, as the rest of a merged cell does. */
static bool has_gap(const struct lw_preview *preview, size_t row)
{
    size_t leading = 0;
    while (lw_preview_cell(preview, row, leading).size == 0)
        leading++;
    return leading + preview->rows.items[row].filled < preview->rows.items[row].used;
}

static bool needs_level_below(const struct lw_header *header, const struct lw_preview *preview)
{
    return lw_header_find_repeat(header) || gives_roles(preview, header->last_row) ||
           (header->first_row < header->last_row && has_gap(preview, header->last_row));
}

static bool needs_level_above(const struct lw_header *header, const struct lw_preview *preview)
{
    const size_t above = header->first_row - 1;
    /* As in "n,time," over ",min,max". */
    const bool names_first_column = header->columns.items[0].name.size == 0 &&
                                    lw_preview_cell(preview, above, 0).size > 0 &&
                                    preview->rows.items[above].count == preview->usual_count &&
                                    !follows_title(preview, header->first_row);
    return names_first_column || lw_header_find_repeat(header) || gives_roles(preview, above);
}

static void stack_levels(struct lw_header *header, const struct lw_preview *preview)
{
    while (could_be_level(header, preview, header->last_row + 1) &&
           needs_level_below(header, preview))
        try_rows(header, preview, header->first_row, header->last_row + 1);
    while (header->first_row > 0 && could_be_level(header, preview, header->first_row - 1) &&
           needs_level_above(header, preview))
        try_rows(header, preview, header->first_row - 1, header->last_row);
}

/* Among stacked parameters, the lowest name is enough if no other parameter has it. */
static void shorten_parameters(struct lw_header *header, const struct lw_preview *preview)
{
    const struct lw_heading *columns = header->columns.items;
    for (size_t i = 0; i < header->columns.count; i++) {
        const struct lw_span lowest = level_name(header, preview, header->last_row, i);
        bool is_enough = columns[i].role == LW_ROLE_PARAMETER && lowest.size > 0;
        for (size_t j = 0; is_enough && j < header->columns.count; j++)
            is_enough = j == i || columns[j].role != LW_ROLE_PARAMETER ||
                        !lw_span_equal(lowest, level_name(header, preview, header->last_row, j));
        if (is_enough)
            header->columns.items[i].name = keep_name(header, lowest);
    }
}

/* Under stacked names, pandas gives the names of the index a row of their own. */
static void take_index_names(struct lw_header *header, const struct lw_preview *preview)
{
    const size_t index = header->last_row + 1;
    if (index >= preview->rows.count || preview->rows.items[index].numbers > 0 ||
        preview->rows.items[index].used >= header->columns.count ||
        lw_span_starts_with(lw_preview_cell(preview, index, 0), "#"))
        return;
    for (size_t i = 0; i < preview->rows.items[index].used; i++)
        header->columns.items[i] =
            (struct lw_heading){.name = keep_name(header, lw_preview_cell(preview, index, i)),
                                .role = LW_ROLE_PARAMETER};
    header->last_row = index;
}

/* Prose and other formats have delimiters here and there too. */
static bool is_mostly_table(const struct lw_header *header, const struct lw_preview *preview)
{
    const size_t width = header->columns.count;
    size_t fitting = 0;
    for (size_t i = header->last_row + 1; i < preview->rows.count; i++) {
        const struct lw_preview_row *row = &preview->rows.items[i];
        fitting += row->numbers > 0 && row->count >= width && row->used <= width;
    }
    return (header->first_row == 0 && width > 1) ||
           fitting * 2 > preview->rows.count - (width > 1 ? header->last_row + 1 : 1);
}

bool lw_header_find(struct lw_header *header, struct lw_preview *preview)
{
    *header = (struct lw_header){0};
    if (!find_first_level(header, preview))
        return false;
    stack_levels(header, preview);
    if (header->first_row < header->last_row) {
        shorten_parameters(header, preview);
        take_index_names(header, preview);
    }
    header->margin = lw_csv_margin_find(preview, header->last_row, header->columns.count);
    lw_csv_margin_clear_preview(&header->margin, preview, header->last_row);
    return is_mostly_table(header, preview);
}

void lw_header_free(struct lw_header *header)
{
    lw_array_free(&header->columns);
    lw_intern_free(&header->names);
}
