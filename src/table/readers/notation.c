#include "table/readers/notation.h"

#include "base/number.h"
#include "table/columns.h"

static const struct lw_fault ambiguous = {"ambiguous-number", "set aside"};

static size_t count_digits(struct lw_span text)
{
    size_t count = 0;
    while (count < text.size && lw_is_digit(text.data[count]))
        count++;
    return count;
}

/* The length of the separator of thousands that starts `text`, or 0. */
static size_t measure_separator(struct lw_span text, uint32_t mark)
{
    const char *const separators[] = {
        mark == LW_MARK_POINT ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < LW_COUNT_OF(separators); i++) {
        const size_t length = strlen(separators[i]);
        if (lw_span_starts_with(text, separators[i]) &&
            count_digits(lw_span_after(text, length)) == 3)
            return length;
    }
    return 0;
}

static void move(struct lw_span *text, size_t count, char **out)
{
    *out = mempcpy(*out, text->data, count);
    *text = lw_span_after(*text, count);
}

/* Writes `cell` with a point and no separators, if it is a number with this mark. */
static bool rewrite(struct lw_span cell, uint32_t mark, struct lw_number_text *plain)
{
    if (cell.size == 0 || cell.size >= sizeof plain->text)
        return false;
    char *out = plain->text;
    move(&cell, cell.data[0] == '-' || cell.data[0] == '+', &out);
    const size_t leading = count_digits(cell);
    const bool may_group = leading >= 1 && leading <= 3 && cell.data[0] != '0';
    move(&cell, leading, &out);
    for (size_t length; may_group && (length = measure_separator(cell, mark)) > 0;) {
        cell = lw_span_after(cell, length);
        move(&cell, 3, &out);
    }
    if (lw_span_starts_with(cell, mark == LW_MARK_POINT ? "." : ",")) {
        *out++ = '.';
        cell = lw_span_after(cell, 1);
    } else if (cell.size > 0 &&
               (cell.data[0] == '.' || out - plain->text > (ptrdiff_t)leading + 1)) {
        return false; /* the other mark, or an exponent after thousands */
    }
    move(&cell, cell.size, &out);
    *out = '\0';
    return lw_parse_real((struct lw_span){plain->text, (size_t)(out - plain->text)}, &(double){0});
}

uint32_t lw_number_marks(struct lw_span cell)
{
    struct lw_number_text plain;
    const bool with_point =
        lw_parse_real(cell, &(double){0}) || rewrite(cell, LW_MARK_POINT, &plain);
    return (with_point ? LW_MARK_POINT : 0U) |
           (rewrite(cell, LW_MARK_COMMA, &plain) ? LW_MARK_COMMA : 0U);
}

static bool has(struct lw_span cell, char c)
{
    return memchr(cell.data, c, cell.size) != NULL;
}

uint32_t lw_notation_learn(struct lw_notation *notation, const struct lw_preview *preview,
                           size_t first_row, size_t column)
{
    uint32_t proved = 0;
    for (size_t row = first_row; row < preview->rows.count; row++) {
        const struct lw_span cell = lw_preview_cell(preview, row, column);
        const uint32_t marks = lw_number_marks(cell);
        proved |= marks == LW_MARK_EITHER ? 0 : marks;
        notation->has_commas |= marks != 0 && has(cell, ',');
    }
    notation->marks |= proved;
    return proved;
}

/* The decimal mark of a cell such as 1,234 or 1.234, or 0 if nothing tells. */
static uint32_t choose_mark(const struct lw_notation *notation, uint32_t column_marks,
                            bool has_comma)
{
    const uint32_t marks = column_marks ? column_marks : notation->marks;
    if (marks == LW_MARK_POINT || (!has_comma && notation->delimiter == ',' && !column_marks))
        return LW_MARK_POINT;
    if (marks != 0)
        return marks == LW_MARK_COMMA ? marks : 0;
    if (has_comma)
        return notation->delimiter == ';' ? LW_MARK_COMMA : 0;
    return notation->has_commas ? 0 : LW_MARK_POINT;
}

bool lw_notation_make_plain(struct lw_notation *notation, struct lw_input *input,
                            uint32_t column_marks, struct lw_span *cell)
{
    const bool has_comma = has(*cell, ',');
    if (!has_comma && !notation->has_commas && !(notation->marks & LW_MARK_COMMA) &&
        lw_parse_real(*cell, &(double){0}))
        return true;
    uint32_t mark = lw_number_marks(*cell);
    if (mark == LW_MARK_EITHER)
        mark = has_comma || has(*cell, '.') ? choose_mark(notation, column_marks, has_comma)
                                            : LW_MARK_POINT;
    else if (mark == 0)
        return true;
    if (mark == 0)
        return lw_input_fault(input, &ambiguous,
                              "\"%.*s\" may have a decimal mark or a separator of thousands; write "
                              "numbers with a decimal point and no separators",
                              LW_QUOTED(*cell));
    struct lw_number_text plain;
    if (rewrite(*cell, mark, &plain)) {
        lw_buffer_clear(&notation->plain);
        lw_buffer_add_text(&notation->plain, plain.text);
        *cell = lw_buffer_span(&notation->plain);
    }
    return true;
}

struct lw_value lw_cell_text(struct lw_span cell)
{
    if (cell.size == 0)
        return (struct lw_value){.type = LW_VALUE_UNSET};
    return lw_text_value(lw_span_after(cell, cell.data[0] == '\''));
}

bool lw_notation_parse_parameter(struct lw_notation *notation, struct lw_input *input,
                                 struct lw_span name, struct lw_span cell, struct lw_value *value)
{
    *value = lw_cell_text(cell);
    if (cell.size == 0 || cell.data[0] == '\'')
        return true;
    /* Where the measurements have no decimal commas, 2,4 is a list. */
    const bool commas_are_decimal =
        notation->marks ? notation->marks & LW_MARK_COMMA : notation->delimiter == ';';
    if (!commas_are_decimal && lw_number_marks(cell) == LW_MARK_COMMA)
        return true;
    if (!lw_notation_make_plain(notation, input, 0, &cell))
        return false;
    *value = lw_value_parse(cell);
    lw_input_note_spelling(input, name, *value, cell);
    return true;
}
