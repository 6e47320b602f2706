/* Extra-P's text: PARAMETER and POINTS, then for each REGION and METRIC a DATA line per point. */
#include "base/number.h"
#include "base/text.h"
#include "table/readers/extrap.h"

#include <inttypes.h>
#include <math.h>

static const struct lw_fault wrong_length = {"wrong-length", "set aside"};

struct data_line {
    struct lw_span values;
    uint64_t line;
};

struct reading {
    struct lw_extrap extrap;
    struct lw_error *error;
    struct lw_intern parameters;
    LW_ARRAY(uint32_t) points; /* cases */
    uint32_t phase;
    struct lw_span metric;
    /* A line's point is known only by its place, so a block waits until its length is known. */
    LW_ARRAY(struct data_line) block;
    bool has_data;
    bool lacks_region, lacks_metric; /* the line that was to name it is misspelt */
};

static bool check_values(struct lw_input *input, struct lw_span values)
{
    for (struct lw_span word; (word = lw_span_take_word(&values)).size > 0;) {
        if (lw_parse_amount(word, &(long double){0}) || lw_input_is_no_number(word))
            continue;
        if (memchr(word.data, ',', word.size))
            return lw_input_fault(input, &lw_decimal_comma,
                                  "\"%.*s\" has a comma; write 4.5, with spaces between values",
                                  LW_QUOTED(word));
        return lw_input_fault(input, &lw_not_a_number, "\"%.*s\" is no number", LW_QUOTED(word));
    }
    return true;
}

static void read_data(struct reading *reading, struct lw_span values, uint32_t case_id)
{
    if (!check_values(reading->extrap.input, values))
        return;
    const uint32_t metric = lw_extrap_add_metric(reading->extrap.input->table, reading->metric);
    for (struct lw_span word; (word = lw_span_take_word(&values)).size > 0;) {
        long double value;
        lw_extrap_add_value(&reading->extrap, case_id, reading->phase, metric,
                            lw_parse_amount(word, &value) ? value : NAN);
    }
}

static void end_block(struct reading *reading)
{
    struct lw_input *input = reading->extrap.input;
    const uint64_t line = input->line;
    const size_t count = reading->block.count;
    for (size_t i = 0; i < count; i++) {
        input->line = reading->block.items[i].line;
        if (reading->lacks_region || reading->lacks_metric)
            lw_input_fault(input, &lw_malformed_line, "its %s is not known",
                           reading->lacks_region ? "REGION" : "METRIC");
        else if (count != reading->points.count)
            lw_input_fault(input, &wrong_length,
                           "there are %zu DATA lines for %zu POINTS, so it is not known which is "
                           "which; give one line for each point",
                           count, reading->points.count);
        else if (reading->phase == LW_NO_ID)
            lw_input_fault(input, &lw_malformed_line, "the region is over %d deep",
                           LW_MAX_PHASE_DEPTH);
        else
            read_data(reading, reading->block.items[i].values, reading->points.items[i]);
    }
    reading->block.count = 0;
    input->line = line;
}

static bool refuse(const struct reading *reading, const char *cause, struct lw_span text)
{
    const struct lw_input *input = reading->extrap.input;
    return lw_fail(reading->error, "%s:%" PRIu64 ": \"%.*s\" %s", input->name, input->line,
                   LW_QUOTED(text), cause);
}

static bool read_parameters(struct reading *reading, struct lw_span names)
{
    /* Files joined with cat each bring their own header. */
    if (reading->has_data) {
        lw_intern_free(&reading->parameters);
        reading->points.count = 0;
        reading->has_data = false;
        reading->phase = LW_ROOT;
        reading->metric = lw_span("");
    }
    for (struct lw_span name; (name = lw_span_take_word(&names)).size > 0;) {
        const uint32_t known = lw_intern_count(&reading->parameters);
        if (reading->points.count > 0)
            return refuse(reading, "comes after POINTS; name every PARAMETER first", name);
        if (lw_intern(&reading->parameters, name) < known || known == LW_MAX_PARAMETERS)
            return refuse(reading, "is a parameter twice, or is one too many", name);
    }
    return true;
}

static bool read_points(struct reading *reading, struct lw_span text)
{
    static const char *const shape =
        "does not give a number for each PARAMETER; write POINTS (2 100) (4 100)";
    struct lw_table *table = reading->extrap.input->table;
    struct lw_case_draft *draft = &reading->extrap.draft;
    const size_t width = lw_intern_count(&reading->parameters);
    long depth = 0;
    for (struct lw_span rest = text; rest.size > 0;) {
        size_t length = 0;
        while (length < rest.size && !strchr("() \t", rest.data[length]))
            length++;
        const struct lw_value value = lw_value_parse((struct lw_span){rest.data, length});
        if (length > 0 && (draft->count == width || value.type == LW_VALUE_TEXT))
            return refuse(reading, shape, text);
        if (length > 0)
            lw_draft_put(draft, table, lw_intern_key(&reading->parameters, (uint32_t)draft->count),
                         value);
        depth += (rest.data[0] == '(') - (rest.data[0] == ')');
        rest = lw_span_after(rest, LW_MAX(length, 1));
        if (draft->count == 0 || (depth > 0 && width > 1))
            continue;
        if (draft->count < width)
            return refuse(reading, shape, text);
        (void)lw_array_push(&reading->points,
                            lw_draft_take_case(draft, table, lw_span(LW_EXTRAP_BENCHMARK)));
    }
    return depth == 0 || refuse(reading, shape, text);
}

/* What follows a misspelt line must not pass for the previous region's or metric's. */
static void note_slip(struct reading *reading, struct lw_span keyword)
{
    const bool of_region = lw_text_distance(keyword, lw_span("REGION")) <= 2;
    const bool of_metric = lw_text_distance(keyword, lw_span("METRIC")) <= 2;
    if (of_region || of_metric)
        end_block(reading);
    reading->lacks_region |= of_region;
    reading->lacks_metric |= of_metric;
}

static bool read_line(struct reading *reading, struct lw_span line)
{
    struct lw_input *input = reading->extrap.input;
    const struct lw_span keyword = lw_span_take_word(&line);
    line = lw_span_trim(line);
    if (keyword.size == 0 || keyword.data[0] == '#')
        return true;
    if (lw_input_is_one_of(keyword, "DATA")) {
        reading->has_data = true;
        return lw_array_push(&reading->block, (struct data_line){line, input->line});
    }
    if (!lw_input_is_one_of(keyword, "PARAMETER POINTS REGION METRIC")) {
        note_slip(reading, keyword);
        lw_input_fault(input, &lw_malformed_line,
                       "\"%.*s\" is not PARAMETER, POINTS, METRIC, REGION or DATA",
                       LW_QUOTED(keyword));
        return true;
    }
    end_block(reading);
    if (lw_input_is_one_of(keyword, "PARAMETER"))
        return read_parameters(reading, line);
    if (lw_input_is_one_of(keyword, "POINTS"))
        return read_points(reading, line);
    if (lw_input_is_one_of(keyword, "REGION")) {
        reading->phase = lw_extrap_add_phase(input->table, line);
        reading->lacks_region = false;
    } else {
        reading->metric = line;
        reading->lacks_metric = false;
    }
    return true;
}

static bool read_text(struct lw_input *input, struct lw_error *error)
{
    struct lw_buffer content;
    lw_stream_take_all(&input->stream, &content);
    struct reading reading = {.extrap = {.input = input}, .error = error};
    bool read = true;
    for (struct lw_span rest = lw_buffer_span(&content); read && rest.size > 0;) {
        input->line++;
        read = read_line(&reading, lw_take_line(&rest));
    }
    const size_t count = reading.block.count;
    if (count > 0 && count == reading.points.count &&
        reading.block.items[count - 1].line == input->line &&
        !lw_is_space(content.data[content.size - 1]))
        lw_table_warn(input->table, "no-final-newline",
                      "%s ends in a number, with no newline; check that it is whole", input->name);
    end_block(&reading);
    lw_extrap_free(&reading.extrap);
    lw_intern_free(&reading.parameters);
    lw_array_free(&reading.points);
    lw_array_free(&reading.block);
    lw_buffer_free(&content);
    return read;
}

static bool recognise(struct lw_span start)
{
    bool has_parameter = false;
    for (int lines = 0; start.size > 0 && lines < 1000; lines++) {
        struct lw_span line = lw_take_line(&start);
        const struct lw_span keyword = lw_span_take_word(&line);
        if (has_parameter && lw_input_is_one_of(keyword, "POINTS"))
            return true;
        has_parameter |= lw_input_is_one_of(keyword, "PARAMETER");
    }
    return false;
}

const struct lw_reader lw_extrap_text_reader = {recognise, read_text};
