#include "table/readers/json.h"

#include "base/number.h"
#include "table/columns.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_OTHER_BYTES = 4096
};

struct lw_span lw_json_find_object(struct lw_span start)
{
    /* What the tool printed on standard error may come first. */
    for (size_t other_bytes = 0; other_bytes < MOST_OTHER_BYTES;) {
        start = lw_span_trim(start);
        if (start.size == 0 || start.data[0] == '{')
            return start;
        const struct lw_span line = lw_take_line(&start);
        other_bytes += line.data[0] == '#' ? 0 : line.size;
    }
    return lw_span("");
}

bool lw_json_has_keys(struct lw_span start, const char *first, const char *second)
{
    start = lw_json_find_object(start);
    return lw_span_find(start, first) && lw_span_find(start, second);
}

/* What Google Benchmark and Python write for a number that JSON lacks. */
static size_t no_number_length(struct lw_span text)
{
    static const char *const words[] = {"NaN", "-NaN", "Infinity", "-Infinity",
                                        "nan", "-nan", "inf",      "-inf"};
    for (size_t i = 0; i < LW_COUNT_OF(words); i++)
        if (lw_span_starts_with(text, words[i]))
            return strlen(words[i]);
    return 0;
}

static size_t string_length(struct lw_span text)
{
    size_t length = 1;
    while (length < text.size && text.data[length] != '"')
        length += text.data[length] == '\\' ? 2 : 1;
    return LW_MIN(length + 1, text.size);
}

/* Moves an object from `rest` to `object`. If it has no end, gives false and closes it early. */
static bool take_object(struct lw_span *rest, struct lw_buffer *object)
{
    size_t depth = 0, whole_bytes = 0;
    bool is_in_list = false;
    lw_buffer_clear(object);
    do {
        const char c = rest->data[0];
        const size_t skipped = strchr("NIni-", c) ? no_number_length(*rest) : 0;
        const size_t length = c == '"' ? string_length(*rest) : LW_MAX(skipped, 1);
        lw_buffer_add(object, skipped ? lw_span("null") : (struct lw_span){rest->data, length});
        *rest = lw_span_after(*rest, length);
        if ((c == '{' || c == '[') && ++depth == 2)
            is_in_list = c == '[';
        if ((c == '}' || c == ']') && depth > 0 && --depth == 2 && is_in_list)
            whole_bytes = object->size;
    } while (rest->size > 0 && depth > 0);
    if (depth > 0 && whole_bytes > 0) {
        lw_buffer_cut(object, whole_bytes);
        lw_buffer_add_text(object, "]}");
    }
    return depth == 0;
}

static uint64_t count_lines(const char *from, const char *to)
{
    uint64_t lines = 0;
    for (; from < to; from++)
        lines += *from == '\n' || (*from == '\r' && from[1] != '\n');
    return lines;
}

bool lw_json_read_objects(struct lw_input *input, bool by_line,
                          void (*read)(void *context, json_t *object), void *context,
                          struct lw_error *error)
{
    struct lw_buffer content, text = {0};
    lw_stream_take_all(&input->stream, &content);
    const char *counted = lw_buffer_text(&content);
    bool has_any = false;
    uint64_t line = 1;
    for (struct lw_span rest = lw_buffer_span(&content); (rest = lw_span_trim(rest)).size > 0;) {
        input->line = line += count_lines(counted, rest.data);
        counted = rest.data;
        const bool is_one_line = by_line || rest.data[0] != '{';
        struct lw_span piece = is_one_line ? lw_take_line(&rest) : rest;
        if (piece.data[0] == '#')
            continue;
        const bool is_whole = take_object(&piece, &text);
        if (!is_one_line)
            rest = piece;
        else
            lw_buffer_add(&text, piece);
        json_error_t problem;
        json_t *object = json_loadb(text.data, text.size, JSON_DECODE_INT_AS_REAL, &problem);
        if (object && (is_whole || !is_one_line)) {
            has_any = true;
            read(context, object);
            input->line += count_lines(counted, rest.data);
            if (!is_whole)
                lw_input_fault(input, &lw_cut_line, "the file ends in the middle of an entry");
        } else {
            input->line += (uint64_t)LW_MAX(problem.line, 1) - 1;
            lw_error_set(error, "%s:%" PRIu64 ": this is not whole, valid JSON: %s", input->name,
                         input->line, problem.text);
            if (has_any || rest.size > 0)
                lw_input_fault(input, &lw_malformed_line, "this is not whole, valid JSON: %s",
                               problem.text);
        }
        json_decref(object);
    }
    lw_buffer_free(&content);
    lw_buffer_free(&text);
    return has_any;
}

bool lw_json_refuse(struct lw_input *input, const char *entry, const char *cause)
{
    lw_table_warn(input->table, "bad-entry", "%s: %.120s is set aside: %s", input->name,
                  entry ? entry : "an entry", cause);
    input->table->lost_data = true;
    return false;
}

bool lw_json_get_real(const json_t *value, double *real)
{
    *real = json_number_value(value);
    return json_is_number(value) || lw_parse_real(lw_span(json_string_value(value)), real);
}

struct lw_value lw_json_get_value(const json_t *value)
{
    if (json_is_string(value))
        return lw_value_parse(lw_span(json_string_value(value)));
    if (!json_is_number(value))
        return (struct lw_value){.type = LW_VALUE_UNSET};
    const double real = json_number_value(value);
    return real == floor(real) && fabs(real) <= 0x1p53 ? lw_integer_value((int64_t)real)
                                                       : lw_real_value(real);
}
