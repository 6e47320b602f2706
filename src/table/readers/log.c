/* dfatool's log: "[::] NAME | key=value ... | key=value ...", anywhere in a line. */
#include "table/readers/log.h"

#include "table/readers/census.h"
#include "table/readers/heads.h"
#include "table/readers/terminal.h"
#include "table/readers/trace.h"

#include <math.h>

static const struct lw_fault long_line = {"long-line", "set aside"},
                             joined_lines = {"joined-lines", "set aside"},
                             no_value = {"missing-value", "kept with a missing value"};

struct log {
    struct lw_input *input;
    struct lw_buffer uncoloured;
    struct lw_heads heads;
    struct lw_pairs attributes;
    struct lw_census census;
    struct lw_trace trace;
    bool is_trace; /* so a NAME is "CALL @ PLACE" */
};

static const char *find_marker(struct lw_span text)
{
    const size_t size = strlen(LW_LOG_MARKER);
    for (const char *found; text.size > 0 && (found = memchr(text.data, '[', text.size));) {
        text = lw_span_after(text, (size_t)(found - text.data));
        if (text.size >= size && memcmp(found, LW_LOG_MARKER, size) == 0)
            return found;
        text = lw_span_after(text, 1);
    }
    return NULL;
}

static bool parse_attributes(struct log *log, struct lw_span text)
{
    struct lw_pairs *attributes = &log->attributes;
    if (!lw_pairs_split(attributes, log->input, text, LW_MAX_COLUMNS))
        return false;
    if (attributes->count == 0)
        return lw_input_fault(log->input, &lw_malformed_line,
                              "there are no attributes; " LW_LINE_SHAPE);
    return lw_pairs_parse_amounts(attributes, log->input) &&
           lw_pairs_check_keys(attributes, log->input);
}

static void add_samples(struct log *log, struct lw_head head, struct lw_span site)
{
    struct lw_table *table = log->input->table;
    struct lw_sample sample = {.repetition = lw_census_add(&log->census, log->input, head.case_id),
                               .flags = head.flags & ~(uint32_t)LW_REPETITION_FLAGS};
    table->repetitions.items[sample.repetition].flags |= head.flags & LW_REPETITION_FLAGS;
    log->trace.flags |= sample.flags;
    LW_EACH(pair, &log->attributes) {
        if (pair->id == LW_NO_ID)
            pair->id = lw_input_add_metric(table, pair->key);
        sample.metric = pair->id;
        if (log->trace.is_open)
            lw_trace_add_call(&log->trace, site, sample.metric,
                              pair->has_amount ? pair->amount : NAN);
        if (pair->has_amount) {
            lw_table_add_sample(table, sample, pair->amount, NULL);
        } else {
            lw_input_add_missing(log->input, sample, "no number in the log");
            lw_input_fault(log->input, &no_value, "\"%.*s=%.*s\" gives no finite number",
                           LW_QUOTED(pair->key), LW_QUOTED(pair->text));
        }
    }
}

/* `entry` follows the marker, and its first "|" is at `bar`. */
static void read_entry(struct log *log, struct lw_span entry, const char *bar)
{
    const char *second_bar =
        bar ? memchr(bar + 1, '|', entry.size - (size_t)(bar + 1 - entry.data)) : NULL;
    if (!second_bar) {
        lw_input_fault(log->input, &lw_malformed_line,
                       "the line does not have three parts; " LW_LINE_SHAPE);
        return;
    }
    const struct lw_span head = {entry.data, (size_t)(second_bar - entry.data)};
    if (!lw_heads_parse(&log->heads, log->input, head, log->is_trace) ||
        !parse_attributes(log, lw_span_after(entry, head.size + 1)))
        return;
    add_samples(log, lw_heads_take(&log->heads, log->input->table, &log->census),
                lw_span_trim((struct lw_span){entry.data, (size_t)(bar - entry.data)}));
}

static void read_mark(struct log *log, struct lw_span line, bool is_whole)
{
    const char mark = lw_trace_find_mark(&line);
    log->is_trace |= mark == '>';
    if (!mark || !log->is_trace)
        return;
    if (!lw_heads_parse(&log->heads, log->input, line, true)) {
        log->trace.flags |= LW_FLAG_UNFINISHED;
        return;
    }
    const struct lw_head head = lw_heads_take(&log->heads, log->input->table, &log->census);
    /* A last line without a newline is known to be whole if it repeats the run's beginning. */
    if (is_whole || head.case_id == log->trace.case_id)
        lw_trace_add_mark(&log->trace, mark, head.case_id, head.flags);
}

static void read_line(struct log *log, struct lw_span line, bool is_whole)
{
    if (memchr(line.data, LW_ESCAPE, line.size))
        line = lw_without_colour(&log->uncoloured, line);
    const char *marker = find_marker(line);
    if (!marker) {
        read_mark(log, line, is_whole);
        return;
    }
    const size_t repetitions = log->input->table->repetitions.count;
    const struct lw_span entry =
        lw_span_after(line, (size_t)(marker - line.data) + strlen(LW_LOG_MARKER));
    const char *bar = memchr(entry.data, '|', entry.size);
    if (!is_whole)
        lw_input_fault(log->input, &lw_cut_line,
                       "the last line has no newline, so it may end in the middle of a number; "
                       "add one if the line is whole");
    else if (!bar && marker > line.data)
        return; /* such as "listening on [::]:80" */
    else if (find_marker(entry))
        lw_input_fault(log->input, &joined_lines,
                       "two lines have run together; print each with one write, or give each rank "
                       "its own file");
    else
        read_entry(log, entry, bar);
    if (log->input->table->repetitions.count == repetitions)
        log->trace.flags |= LW_FLAG_UNFINISHED;
}

static void read_lines(struct log *log)
{
    struct lw_input *input = log->input;
    for (struct lw_span rest; (rest = lw_stream_peek(&input->stream)).size > 0;) {
        input->line++;
        rest.size = LW_MIN(rest.size, LW_WINDOW_BYTES);
        const char *end = memchr(rest.data, input->stream.line_end, rest.size);
        if (!end && rest.size == LW_WINDOW_BYTES) {
            lw_input_fault(input, &long_line, "the line is longer than the limit of 1 MiB");
            log->trace.flags |= LW_FLAG_UNFINISHED;
            lw_stream_skip_line(&input->stream);
            continue;
        }
        const struct lw_span line = {rest.data, end ? (size_t)(end - rest.data) : rest.size};
        read_line(log, line, end != NULL);
        lw_stream_skip(&input->stream, line.size + (end != NULL));
    }
}

static void finish(struct log *log)
{
    lw_trace_abandon(&log->trace);
    lw_census_check_parameters(&log->census, log->input);
    lw_buffer_free(&log->uncoloured);
    lw_heads_free(&log->heads);
    lw_pairs_free(&log->attributes);
    lw_census_free(&log->census);
}

void lw_log_read_lines(struct lw_input *input, uint32_t launch, const struct lw_span *lines,
                       size_t count)
{
    struct log log = {.input = input, .census = {.launch = launch, .has_launch = true}};
    log.trace = (struct lw_trace){.input = input, .census = &log.census};
    const uint64_t last_line = input->line + count;
    for (size_t i = 0; i < count; i++) {
        const bool is_whole = lines[i].size > 0 && lines[i].data[lines[i].size - 1] == '\n';
        input->line++;
        read_line(&log, (struct lw_span){lines[i].data, lines[i].size - is_whole}, is_whole);
    }
    finish(&log);
    input->line = last_line;
}

static bool read_log(struct lw_input *input, struct lw_error *error)
{
    (void)error;
    struct log log = {.input = input};
    const struct lw_span start = lw_stream_peek(&input->stream);
    log.trace = (struct lw_trace){.input = input, .census = &log.census};
    log.is_trace = memmem(start.data, start.size, LW_TRACE_BEGIN, strlen(LW_TRACE_BEGIN)) != NULL;
    read_lines(&log);
    finish(&log);
    return true;
}

static bool recognise_log(struct lw_span start)
{
    /* A program that prints "[::] %s | ..." is no log, and neither is a table of IPv6 addresses. */
    if (memchr(start.data, '\0', LW_MIN(start.size, 16)))
        return false;
    for (const char *marker; (marker = find_marker(start));) {
        start = lw_span_after(start, (size_t)(marker - start.data));
        const struct lw_span line = lw_span_split(&start, '\n');
        if (memchr(line.data, '|', line.size))
            return true;
    }
    return false;
}

/* The first entry may come after any amount of other output, or be broken. */
static bool recognise_text(struct lw_span start)
{
    return !memchr(start.data, '\0', start.size) &&
           (start.size >= LW_WINDOW_BYTES || find_marker(start));
}

const struct lw_reader lw_log_reader = {recognise_log, read_log};
const struct lw_reader lw_text_reader = {recognise_text, read_log};
