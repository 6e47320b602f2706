/* hyperfine's JSON: a result for each command, in which each run is a launch. */
#include "table/counts.h"
#include "table/readers/json.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    MOST_DONORS = 16,    /* results from which a template is guessed */
    MOST_JUDGES = 256,   /* results that it is tried on */
    MOST_STRANGERS = 256 /* results in a row without it, before no more are looked for */
};

/* Which occurrences of a parameter's value were its placeholder. */
enum guess {
    WORDS,
    EVERY,
    LAST,
    FIRST,
    LEADING,  /* also the first digits of a number, as in {n}000 */
    TRAILING, /* also its last, as in 0.0{n} */
    GUESSES
};

struct reading {
    struct lw_input *input;
    struct lw_case_draft draft;
    size_t runs;
    struct lw_count_map results; /* of the current object, by case */
};

static const char *command_of(const json_t *result)
{
    return json_string_value(json_object_get(result, "command"));
}

/* Whether two neighbours are of one number, or of one word. */
static bool are_joined(char a, char b, enum guess guess)
{
    return (isdigit((uint8_t)a) && isdigit((uint8_t)b)) ||
           (guess == WORDS && isalnum((uint8_t)a) && isalnum((uint8_t)b));
}

/* The next occurrence that stands by itself, and not inside a placeholder. */
static const char *find_value(const char *text, const char *from, const char *value,
                              enum guess guess)
{
    const size_t length = strlen(value);
    for (; length > 0 && (from = strstr(from, value)); from++) {
        const char *brace = strpbrk(from, "\1\2");
        if ((guess == TRAILING || from == text || !are_joined(from[-1], value[0], guess)) &&
            (guess == LEADING || !are_joined(from[length], value[length - 1], guess)) &&
            !(brace && *brace == '\2'))
            return from;
    }
    return NULL;
}

/* A placeholder is \1NAME\2 here, since commands have braces of their own. */
static void hide_value(struct lw_buffer *template, const char *name, const char *value,
                       enum guess guess)
{
    struct lw_buffer hidden = {0};
    const char *text = lw_buffer_text(template), *done = text;
    for (const char *found = find_value(text, text, value, guess), *next; found; found = next) {
        next = guess == FIRST ? NULL : find_value(text, found + strlen(value), value, guess);
        if (guess == LAST && next)
            continue;
        lw_buffer_printf(&hidden, "%.*s\1%s\2", (int)(found - done), done, name);
        done = found + strlen(value);
    }
    lw_buffer_add_text(&hidden, done);
    lw_buffer_free(template);
    *template = hidden;
}

static struct lw_buffer guess_template(const json_t *result, enum guess guess)
{
    struct lw_buffer template = {0};
    lw_buffer_add(&template, lw_span(command_of(result)));
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(result, "parameters"), name, value) {
        hide_value(&template, name, lw_span(json_string_value(value)).data, guess);
    }
    return template;
}

static bool expands_to(const struct lw_buffer *template, const json_t *result)
{
    struct lw_span command = lw_span(command_of(result));
    for (struct lw_span rest = lw_buffer_span(template); rest.size > 0;) {
        const struct lw_span plain = lw_span_split(&rest, '\1'), name = lw_span_split(&rest, '\2');
        const char *value =
            lw_span(json_string_value(json_object_getn(json_object_get(result, "parameters"),
                                                       name.data, name.size)))
                .data;
        if (strncmp(command.data, plain.data, plain.size) != 0 ||
            !lw_span_starts_with(lw_span_after(command, plain.size), value))
            return false;
        command = lw_span_after(command, plain.size + strlen(value));
    }
    return command.size == 0;
}

/*
 * The file has commands only with their values filled in. The benchmark is the command as it was
 * typed: of the templates that give this result, the one that gives the most others which have no
 * benchmark yet.
 */
static struct lw_buffer find_template(const json_t *results, const uint32_t *benchmarks,
                                      size_t place)
{
    const size_t count = json_array_size(results), donors = LW_MIN(count - place, MOST_DONORS);
    const size_t judges = LW_MIN(count - place, MOST_JUDGES);
    const json_t *result = json_array_get(results, place);
    struct lw_buffer best = guess_template(result, EVERY);
    size_t most = 0;
    for (size_t i = 0; json_object_get(result, "parameters") && i < 2 * donors * GUESSES; i++) {
        const size_t turn = i / GUESSES;
        const size_t donor = turn < donors ? place + turn : count - 1 - (turn - donors);
        struct lw_buffer template = guess_template(json_array_get(results, donor), i % GUESSES);
        size_t matches = 0;
        for (size_t j = 0; j < judges && (j == 0 || matches > 0); j++) {
            const size_t judge = place + j * (count - place) / judges;
            matches +=
                benchmarks[judge] == 0 && expands_to(&template, json_array_get(results, judge));
        }
        lw_buffer_free(matches > most ? &best : &template);
        if (matches > most) {
            best = template;
            most = matches;
        }
    }
    return best;
}

static uint32_t name_benchmark(struct lw_table *table, struct lw_buffer *template)
{
    for (size_t i = 0; i < template->size; i++)
        if (template->data[i] == '\1' || template->data[i] == '\2')
            template->data[i] = template->data[i] == '\1' ? '{' : '}';
    return lw_table_add_text(table, lw_buffer_span(template));
}

static uint32_t find_case(struct reading *reading, const json_t *result, uint32_t benchmark)
{
    struct lw_table *table = reading->input->table;
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(result, "parameters"), name, value) {
        if (lw_json_get_value(value).type != LW_VALUE_UNSET)
            lw_draft_put(&reading->draft, table, lw_span(name), lw_json_get_value(value));
    }
    return lw_draft_take_case(&reading->draft, table, lw_intern_key(&table->texts, benchmark));
}

/* Two results may differ only in what the file lacks, such as --prepare, or in 3.1 and 3.10. */
static uint32_t set_apart(struct reading *reading, uint32_t case_id)
{
    struct lw_table *table = reading->input->table;
    const uint64_t number = ++*lw_count_of(&reading->results, case_id, 0, 0);
    if (number == 1)
        return case_id;
    const struct lw_case alike = *lw_table_case(table, case_id);
    const char *benchmark = lw_table_text(table, alike.benchmark);
    lw_table_warn(table, "repeated-result",
                  "%s: results of \"%.80s\" have the same parameters, so the later ones are "
                  "numbered; tell them apart with hyperfine's --command-name",
                  reading->input->name, benchmark);
    struct lw_buffer name = {0};
    lw_buffer_printf(&name, "%s #%" PRIu64, benchmark, number);
    const uint32_t text = lw_table_add_text(table, lw_buffer_span(&name));
    lw_buffer_free(&name);
    return lw_table_add_case(table, text, alike.parameters);
}

static void read_result(struct reading *reading, const json_t *result, uint32_t benchmark)
{
    struct lw_table *table = reading->input->table;
    const json_t *times = json_object_get(result, "times");
    bool is_sound = command_of(result) && json_array_size(times) > 0;
    for (size_t i = 0; i < json_array_size(times); i++)
        is_sound &= json_is_number(json_array_get(times, i));
    if (!is_sound) {
        lw_json_refuse(reading->input, command_of(result),
                       "it needs a \"command\", and a list of numbers as \"times\"");
        return;
    }
    if (json_object_size(json_object_get(result, "parameters")) > LW_MAX_PARAMETERS) {
        lw_json_refuse(reading->input, command_of(result), LW_TOO_MANY_PARAMETERS);
        return;
    }
    const uint32_t case_id = set_apart(reading, find_case(reading, result, benchmark));
    for (size_t i = 0; i < json_array_size(times); i++) {
        /* A signal leaves a null. */
        const json_t *status = json_array_get(json_object_get(result, "exit_codes"), i);
        const bool failed = json_is_null(status) || json_number_value(status) != 0;
        const struct lw_sample sample = {.repetition =
                                             lw_input_add_run(reading->input, ++reading->runs,
                                                              case_id, failed ? LW_FLAG_FAILED : 0),
                                         .metric = lw_input_add_time(table)};
        lw_table_add_sample(table, sample, json_number_value(json_array_get(times, i)), NULL);
    }
}

/* A typed command gives one result at each point, so a second one there is another command's. */
static bool is_same_point(const json_t *results, size_t a, size_t b)
{
    return json_equal(json_object_get(json_array_get(results, a), "parameters"),
                      json_object_get(json_array_get(results, b), "parameters"));
}

static void read_object(void *context, json_t *object)
{
    struct reading *reading = context;
    const json_t *results = json_object_get(object, "results");
    const size_t count = json_array_size(results);
    uint32_t *benchmarks = lw_allocate(count, sizeof *benchmarks);
    for (size_t i = 0; i < count; i++) {
        const json_t *result = json_array_get(results, i);
        if (benchmarks[i] == 0) {
            struct lw_buffer template = find_template(results, benchmarks, i), name = {0};
            lw_buffer_add(&name, lw_buffer_span(&template));
            benchmarks[i] = name_benchmark(reading->input->table, &name);
            const size_t reach = json_object_get(result, "parameters") ? MOST_STRANGERS : 0;
            for (size_t j = i + 1, last = i; j < count && j - last <= reach; j++)
                if (benchmarks[j] == 0 && expands_to(&template, json_array_get(results, j)) &&
                    !is_same_point(results, last, j))
                    benchmarks[last = j] = benchmarks[i];
            lw_buffer_free(&template);
            lw_buffer_free(&name);
        }
        read_result(reading, result, benchmarks[i]);
    }
    lw_count_map_free(&reading->results);
    free(benchmarks);
}

static bool read_results(struct lw_input *input, struct lw_error *error)
{
    struct reading reading = {.input = input};
    const bool read = lw_json_read_objects(input, false, read_object, &reading, error);
    lw_array_free(&reading.draft);
    return read;
}

static bool recognise(struct lw_span start)
{
    return lw_json_has_keys(start, "\"command\"", "\"times\"") &&
           lw_span_find(start, "\"results\"");
}

const struct lw_reader lw_hyperfine_reader = {recognise, read_results};
