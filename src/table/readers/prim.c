/* What the PrIM benchmarks print: settings, "LABEL Time (ms): 1.5" for each step, and a verdict. */
#include "base/number.h"
#include "table/columns.h"
#include "table/readers/terminal.h"
#include "table/readers/whole.h"

static const struct measure {
    const char *marker, *metric, *unit;
    const char *next_word; /* must follow the number, if the marker alone says too little */
} measures[] = {
    {"Time (ms):", "time", "s", NULL}, {"Time(ms):", "time", "s", NULL},
    {"Time:", "time", "s", "ms"},      {"Energy (J):", "energy", "J", NULL},
    {"Energy:", "energy", "J", "J"},   {"DPU cycles  =", "cycles", "", "cc"},
};

/* A setting is the number after `before`, with `after` behind it. */
static const struct {
    const char *before, *after, *name;
} settings[] = {
    {"Allocated", "DPU(s)", "NR_DPUS"},
    {"Allocated", "TASKLET(s)", "NR_TASKLETS"},
    {"NR_TASKLETS", NULL, "NR_TASKLETS"},
    {"BL", NULL, "BL"},
    {"nr_elements", NULL, "nr_elements"},
    {"input_size", NULL, "input_size"},
    {"size", NULL, "size"},
    {"repetitions", "stride", "repetitions"},
    {"stride", NULL, "stride"},
};

/* The suite's scripts put the settings in the file's name too: out_tl16_bl10_dpus256. */
static const struct {
    const char *prefix, *name;
} name_settings[] = {{"dpus", "NR_DPUS"}, {"dpu", "NR_DPUS"}, {"tl", "NR_TASKLETS"}, {"bl", "BL"}};

struct reading {
    struct lw_input *input;
    struct lw_buffer benchmark;
    struct lw_case_draft named, printed;
    LW_ARRAY(struct lw_sample) samples; /* of the run so far */
    size_t runs;
    uint32_t sample_flags;
};

static bool read_name_setting(struct reading *reading, struct lw_span word)
{
    for (size_t i = 0; i < LW_COUNT_OF(name_settings); i++) {
        int64_t number;
        if (lw_span_starts_with(word, name_settings[i].prefix) &&
            lw_parse_integer(lw_span_after(word, strlen(name_settings[i].prefix)), &number)) {
            lw_draft_put(&reading->named, reading->input->table, lw_span(name_settings[i].name),
                         lw_integer_value(number));
            return true;
        }
    }
    return false;
}

/* The output does not say which program it is from. APP/profile/NAME does, if scripts made it. */
static void read_name(struct reading *reading)
{
    struct lw_span folders[2] = {{0}}, rest = lw_span(reading->input->name);
    while (memchr(rest.data, '/', rest.size)) {
        folders[0] = folders[1];
        folders[1] = lw_span_split(&rest, '/');
    }
    struct lw_buffer *benchmark = &reading->benchmark;
    if (lw_span_is(folders[1], "profile") && folders[0].size > 0 && folders[0].data[0] != '.')
        lw_buffer_add(benchmark, folders[0]);
    const size_t program_bytes = benchmark->size;
    for (struct lw_span stem = lw_span_split(&rest, '.'); stem.size > 0;) {
        const struct lw_span word = lw_span_split(&stem, '_');
        if (!read_name_setting(reading, word))
            lw_buffer_printf(benchmark, "%s%.*s", benchmark->size > 0 ? "_" : "",
                             LW_SPAN_ARGS(word));
    }
    if (reading->named.count == 0 && benchmark->size > 0)
        lw_buffer_cut(benchmark, program_bytes);
    if (benchmark->size == 0)
        lw_buffer_add_text(benchmark, "PrIM");
}

static void begin_run(struct reading *reading)
{
    reading->samples.count = reading->printed.count = 0;
    LW_EACH(parameter, &reading->named)
        (void)lw_array_push(&reading->printed, *parameter);
}

static void end_run(struct reading *reading, uint32_t flags)
{
    struct lw_table *table = reading->input->table;
    if (reading->samples.count == 0)
        return;
    const uint32_t case_id =
        lw_draft_take_case(&reading->printed, table, lw_buffer_span(&reading->benchmark));
    const uint32_t repetition = lw_input_add_run(reading->input, ++reading->runs, case_id, flags);
    LW_EACH(sample, &reading->samples) {
        sample->repetition = repetition;
        sample->flags |= reading->sample_flags;
        lw_table_add_sample(table, *sample, sample->value, NULL);
    }
    begin_run(reading);
}

static void read_settings(struct reading *reading, struct lw_span line)
{
    /* NW reports each diagonal's allocation as "Allocated N DPU(s) for M blocks". */
    if (lw_span_find(line, "DPU(s) for"))
        return;
    for (struct lw_span word; (word = lw_span_take_word(&line)).size > 0;) {
        struct lw_span rest = line;
        const struct lw_span text = lw_span_take_word(&rest), next = lw_span_take_word(&rest);
        for (size_t i = 0; i < LW_COUNT_OF(settings); i++) {
            int64_t number;
            if (!lw_span_is(word, settings[i].before) || !lw_parse_integer(text, &number) ||
                (settings[i].after && !lw_span_is(next, settings[i].after)))
                continue;
            end_run(reading, 0);
            lw_draft_put(&reading->printed, reading->input->table, lw_span(settings[i].name),
                         lw_integer_value(number));
        }
    }
}

static void add_sample(struct reading *reading, const struct measure *measure, struct lw_span label,
                       double value)
{
    struct lw_table *table = reading->input->table;
    const bool is_time = strcmp(measure->metric, "time") == 0;
    struct lw_sample sample = {
        .value = value,
        .phase = is_time && label.size > 0 ? lw_table_add_phase(table, LW_ROOT, label) : LW_ROOT,
        .metric =
            lw_table_add_metric(table, lw_span(measure->metric), lw_span(measure->unit),
                                is_time ? LW_KIND_DURATION : LW_KIND_COUNT, LW_EXTENT_THREAD)};
    if (is_time)
        lw_parse_real(lw_span(lw_format_shifted(value, -3).text), &sample.value);
    bool is_repeated = reading->samples.count == LW_MAX_COLUMNS;
    LW_EACH(earlier, &reading->samples)
        is_repeated |= earlier->phase == sample.phase && earlier->metric == sample.metric;
    if (is_repeated)
        end_run(reading, 0);
    (void)lw_array_push(&reading->samples, sample);
}

/* Moves `rest` past the first marker, and sets `label` to the words before it. */
static const struct measure *find_measure(struct lw_span *rest, struct lw_span *label)
{
    for (size_t start = 0, end = 0; end < rest->size; end++) {
        if (rest->data[end] == '\t' || rest->data[end] == ':')
            start = end + 1;
        for (size_t i = 0; i < LW_COUNT_OF(measures); i++) {
            if (rest->data[end] != measures[i].marker[0] ||
                !lw_span_starts_with(lw_span_after(*rest, end), measures[i].marker))
                continue;
            *label = lw_span_trim((struct lw_span){rest->data + start, end - start});
            *rest = lw_span_after(*rest, end + strlen(measures[i].marker));
            return &measures[i];
        }
    }
    return NULL;
}

static void read_measures(struct reading *reading, struct lw_span rest, bool is_whole)
{
    struct lw_input *input = reading->input;
    struct lw_span label;
    for (const struct measure *measure; (measure = find_measure(&rest, &label));) {
        const struct lw_span text = lw_span_take_word(&rest);
        double value;
        if (measure->next_word && (!lw_span_is(lw_span_take_word(&rest), measure->next_word) ||
                                   lw_span_starts_with(label, "Level ")))
            continue;
        if (!measure->next_word && rest.size == 0 && !is_whole)
            lw_input_fault(input, &lw_cut_line,
                           "the file ends at \"%.*s\", perhaps within the number", LW_QUOTED(text));
        else if (lw_parse_real(text, &value))
            add_sample(reading, measure, label, value);
        else if (memchr(text.data, ',', text.size))
            lw_input_fault(input, &lw_decimal_comma, "\"%.*s\" has a comma; write 4.5",
                           LW_QUOTED(text));
        else
            lw_input_fault(input, &lw_not_a_number, "\"%.*s\" is no number", LW_QUOTED(text));
    }
}

static void read_line(struct reading *reading, struct lw_span line, bool is_whole)
{
    read_settings(reading, line);
    read_measures(reading, line, is_whole);
    if (lw_span_find(line, "[ERROR]") || lw_span_find(line, "ERROR:"))
        end_run(reading, LW_FLAG_FAILED);
    else if (lw_span_find(line, "[OK]"))
        end_run(reading, 0);
}

/* Output that was pasted from a page or a mail has no-break spaces, which would hide a marker. */
static void make_spaces_plain(struct lw_buffer *text)
{
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        const bool is_space = text->data[i] == '\xc2' && text->data[i + 1] == '\xa0';
        text->data[size++] = (char)(is_space ? ' ' : text->data[i]);
        i += is_space;
    }
    lw_buffer_cut(text, size);
}

static bool read_output(struct lw_input *input, struct lw_error *error)
{
    (void)error;
    struct lw_buffer content, plain = {0};
    lw_stream_take_all(&input->stream, &content);
    make_spaces_plain(&content);
    struct reading reading = {.input = input};
    /* The back end and the SDK say so on standard error, which may stand anywhere in the file. */
    if (lw_span_find(lw_buffer_span(&content), "lapwing dpu: DPUs are emulated") ||
        lw_span_find(lw_buffer_span(&content), "Fallback to SIMULATOR backend"))
        reading.sample_flags = LW_FLAG_EMULATED;
    read_name(&reading);
    begin_run(&reading);
    for (struct lw_span rest = lw_buffer_span(&content); rest.size > 0;) {
        input->line++;
        const struct lw_span line = lw_take_line(&rest);
        read_line(&reading, lw_without_colour(&plain, line), rest.data > line.data + line.size);
    }
    end_run(&reading, 0);
    lw_buffer_free(&reading.benchmark);
    lw_array_free(&reading.named);
    lw_array_free(&reading.printed);
    lw_array_free(&reading.samples);
    lw_buffer_free(&plain);
    lw_buffer_free(&content);
    return true;
}

static bool recognise(struct lw_span start)
{
    /* A program that prints such lines is no result, and neither is a table with such a heading. */
    if (memchr(start.data, '\0', LW_MIN(start.size, 16)))
        return false;
    struct lw_span label;
    for (const struct measure *measure; (measure = find_measure(&start, &label));) {
        struct lw_span rest = start;
        const struct lw_span text = lw_span_take_word(&rest);
        if (text.size > 0 && text.data == start.data + 1 && start.data[0] == ' ' &&
            strchr("0123456789", text.data[0]) &&
            (!measure->next_word || lw_span_find(label, "DPU")))
            return true;
    }
    return false;
}

const struct lw_reader lw_prim_reader = {recognise, read_output};
