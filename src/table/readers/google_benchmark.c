/* Google Benchmark's JSON: an entry for each repetition, with the arguments in its name. */
#include "base/number.h"
#include "table/columns.h"
#include "table/readers/json.h"

#include <stdio.h>

/* The fields of an entry that are no counters. */
static const char *const own_fields[] = {"family_index", "per_family_instance_index",
                                         "repetitions",  "repetition_index",
                                         "threads",      "iterations",
                                         "real_time",    "cpu_time"};

#define AGGREGATES "mean median stddev cv BigO RMS"

static const struct {
    const char *name;
    double per_second;
} time_units[] = {{"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};

struct reading {
    struct lw_input *input;
    struct lw_census census;
    struct lw_case_draft draft;
    struct lw_buffer benchmark, clocks;
    struct lw_intern runs; /* the names that have a sample */
};

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Gives the name of the run, and sets `aggregate` to "mean" or the like, or to empty. */
static struct lw_span name_run(const json_t *entry, struct lw_span *aggregate)
{
    struct lw_span name = lw_span(text_in(entry, "name"));
    *aggregate = lw_span(text_in(entry, "aggregate_name"));
    if (text_in(entry, "run_name"))
        return lw_span(text_in(entry, "run_name"));
    /* Older releases mark an aggregate by its name alone. */
    const char *last = strrchr(name.data, '_');
    if (last && !lw_span_is(lw_span(text_in(entry, "run_type")), "iteration") &&
        lw_input_is_one_of(lw_span(last + 1), AGGREGATES)) {
        *aggregate = lw_span(last + 1);
        name.size = (size_t)(last - name.data);
    }
    return name;
}

static void read_segment(struct reading *reading, struct lw_span segment, unsigned *arguments)
{
    struct lw_table *table = reading->input->table;
    struct lw_span text = segment;
    const bool is_named = memchr(segment.data, ':', segment.size) != NULL;
    struct lw_span key = is_named ? lw_span_split(&text, ':') : lw_span("");
    const struct lw_value value = lw_value_parse(text);
    if (lw_input_is_one_of(segment, "real_time manual_time process_time")) {
        lw_buffer_printf(&reading->clocks, "%s%.*s", reading->clocks.size > 0 ? "+" : "",
                         LW_SPAN_ARGS(segment));
    } else if (value.type != LW_VALUE_INTEGER && value.type != LW_VALUE_REAL) {
        lw_buffer_printf(&reading->benchmark, "/%.*s", LW_SPAN_ARGS(segment));
    } else if (!lw_input_is_one_of(key, "iterations repeats min_time min_warmup_time")) {
        char numbered[16];
        snprintf(numbered, sizeof numbered, "arg%u", (*arguments)++);
        lw_draft_put(&reading->draft, table, key.size > 0 ? key : lw_span(numbered), value);
    }
}

static uint32_t find_case(struct reading *reading, struct lw_span name)
{
    struct lw_table *table = reading->input->table;
    lw_buffer_clear(&reading->benchmark);
    lw_buffer_clear(&reading->clocks);
    lw_buffer_add(&reading->benchmark, lw_span_split(&name, '/'));
    for (unsigned arguments = 0; name.size > 0;)
        read_segment(reading, lw_span_split(&name, '/'), &arguments);
    if (reading->clocks.size > 0)
        lw_draft_put(&reading->draft, table, lw_span("timing"),
                     lw_text_value(lw_buffer_span(&reading->clocks)));
    return lw_draft_take_case(&reading->draft, table, lw_buffer_span(&reading->benchmark));
}

static void add_sample(struct lw_input *input, struct lw_sample sample, const json_t *value,
                       double divisor)
{
    if (json_is_number(value))
        lw_table_add_sample(input->table, sample, json_number_value(value) / divisor, NULL);
    else if (json_is_null(value))
        lw_input_add_missing(input, sample, "no finite number in the file");
}

static void add_samples(struct reading *reading, json_t *entry, uint32_t case_id, double per_second)
{
    struct lw_input *input = reading->input;
    struct lw_table *table = input->table;
    struct lw_sample sample = {.repetition = lw_census_add(&reading->census, input, case_id),
                               .metric = lw_input_add_time(table)};
    add_sample(input, sample, json_object_get(entry, "real_time"), per_second);
    sample.metric = lw_table_add_metric(table, lw_span("cpu_time"), lw_span("s"), LW_KIND_COUNT,
                                        LW_EXTENT_THREAD);
    add_sample(input, sample, json_object_get(entry, "cpu_time"), per_second);
    const char *key;
    json_t *value;
    json_object_foreach(entry, key, value) {
        if (lw_vocabulary_find(own_fields, LW_COUNT_OF(own_fields), lw_span(key)) >= 0 ||
            !(json_is_number(value) || json_is_null(value)))
            continue;
        const char *unit = strcmp(key, "bytes_per_second") == 0   ? "B/s"
                           : strcmp(key, "items_per_second") == 0 ? "/s"
                                                                  : "";
        sample.metric = lw_table_add_metric(table, lw_span(key), lw_span(unit), LW_KIND_GAUGE,
                                            LW_EXTENT_THREAD);
        add_sample(input, sample, value, 1);
    }
}

static bool read_entry(struct reading *reading, json_t *entry, struct lw_span run)
{
    const char *name = text_in(entry, "name"), *unit = text_in(entry, "time_unit");
    const char *failure = text_in(entry, "error_message");
    if (json_is_true(json_object_get(entry, "error_occurred")))
        return lw_json_refuse(reading->input, name, failure ? failure : "it failed");
    if (json_is_true(json_object_get(entry, "skipped"))) {
        const char *reason = text_in(entry, "skip_message");
        lw_table_warn(reading->input->table, "skipped-entry", "%s: %.*s was skipped: %s",
                      reading->input->name, LW_QUOTED(run), reason ? reason : "no reason is given");
        return false;
    }
    if (run.size == 0 || !json_is_number(json_object_get(entry, "real_time")))
        return lw_json_refuse(reading->input, name, "it needs a \"name\" and a \"real_time\"");
    size_t segments = 0;
    for (size_t i = 0; i < run.size; i++)
        segments += run.data[i] == '/';
    if (segments > LW_MAX_PARAMETERS)
        return lw_json_refuse(reading->input, name, LW_TOO_MANY_PARAMETERS);
    for (size_t i = 0; i < LW_COUNT_OF(time_units); i++) {
        if (strcmp(unit ? unit : "ns", time_units[i].name) == 0) {
            add_samples(reading, entry, find_case(reading, run), time_units[i].per_second);
            lw_intern(&reading->runs, run);
            return true;
        }
    }
    return lw_json_refuse(reading->input, name, "its \"time_unit\" is not ns, us, ms or s");
}

static void add_context(struct reading *reading, json_t *context)
{
    const char *key;
    json_t *value;
    json_object_foreach(context, key, value) {
        const struct lw_number_text number = lw_format_amount(json_number_value(value));
        if (json_is_string(value) || json_is_number(value))
            lw_table_add_fact(
                reading->input->table, reading->census.launch, lw_span(key),
                lw_span(json_is_string(value) ? json_string_value(value) : number.text));
    }
}

/* Aggregates are no samples. One stands in only for a run whose repetitions are not reported. */
static void read_object(void *context, json_t *object)
{
    static const char *const wanted[] = {"", "median", "mean"};
    struct reading reading = {.input = context};
    const json_t *entries = json_object_get(object, "benchmarks");
    for (size_t pass = 0; pass < LW_COUNT_OF(wanted); pass++) {
        for (size_t i = 0; i < json_array_size(entries); i++) {
            struct lw_span aggregate;
            const struct lw_span run = name_run(json_array_get(entries, i), &aggregate);
            if (!lw_span_is(aggregate, wanted[pass]) ||
                (pass > 0 && lw_intern_find(&reading.runs, run) != LW_NO_ID))
                continue;
            if (read_entry(&reading, json_array_get(entries, i), run) && pass > 0)
                lw_table_warn(reading.input->table, "aggregates-only",
                              "%s reports only aggregates of some runs, so each %s is one sample",
                              reading.input->name, wanted[pass]);
        }
    }
    if (lw_intern_count(&reading.runs) > 0)
        add_context(&reading, json_object_get(object, "context"));
    lw_census_free(&reading.census);
    lw_array_free(&reading.draft);
    lw_buffer_free(&reading.benchmark);
    lw_buffer_free(&reading.clocks);
    lw_intern_free(&reading.runs);
}

static bool read_results(struct lw_input *input, struct lw_error *error)
{
    return lw_json_read_objects(input, false, read_object, input, error);
}

static bool recognise(struct lw_span start)
{
    return lw_json_has_keys(start, "\"benchmarks\"", "\"real_time\"");
}

const struct lw_reader lw_google_benchmark_reader = {recognise, read_results};
