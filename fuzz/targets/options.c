/* What users type: a sweep's grid and templates, filters, lists and numbers, one to a line. */
#include "fuzz.h"

#include "analysis/model/prediction.h"
#include "base/number.h"
#include "launch/sweep/pin.h"
#include "launch/sweep/template.h"
#include "record/log_line.h"
#include "table/filter.h"

struct arguments {
    char **items;
    size_t count, capacity;
};

static struct arguments split(struct lw_span rest)
{
    struct arguments arguments = {0};
    while (rest.size > 0) {
        const struct lw_span line = lw_span_split(&rest, '\n');
        char *text = memcpy(lw_allocate(line.size + 1, 1), line.data, line.size);
        (void)lw_array_push(&arguments, text);
    }
    return arguments;
}

static void release(struct arguments *arguments)
{
    LW_EACH(argument, arguments)
        free(*argument);
    lw_array_free(arguments);
}

static void fill_in(const char *text, const struct lw_space *space)
{
    uint64_t used = 0;
    struct lw_error error;
    if (!lw_template_check(text, space, &used, &error))
        return;
    const uint32_t last = space->points - 1;
    struct lw_buffer here = {0}, projected = {0};
    lw_template_add(&here, text, space, last);
    lw_template_add(&projected, text, space, lw_space_project(space, last, used));
    fuzz_require(lw_span_equal(lw_buffer_span(&here), lw_buffer_span(&projected)),
                 "a template depends only on the parameters that it names");
    lw_template_add_script(&here, text, space, last);
    lw_buffer_free(&here);
    lw_buffer_free(&projected);
}

/* "-p" and a dimension, or else a template. */
void fuzz_sweep(struct lw_span input)
{
    struct arguments arguments = split(input);
    struct lw_space space = {.points = 1};
    struct lw_error error;
    bool is_sound = true;
    LW_EACH(text, &arguments)
        if (is_sound && strncmp(*text, "-p", 2) == 0)
            is_sound = lw_space_add(&space, *text + 2, &error);
    fuzz_require(!is_sound || (space.points >= 1 && space.points <= LW_MOST_POINTS),
                 "a grid is within its limit");
    LW_EACH(text, &arguments)
        if (is_sound && strncmp(*text, "-p", 2) != 0)
            fill_in(*text, &space);
    lw_space_free(&space);
    release(&arguments);
}

struct lw_table *fuzz_usual_table(void)
{
    static struct lw_table table;
    if (table.samples.count > 0)
        return &table;
    struct lw_buffer csv = {0};
    lw_buffer_add_text(&csv,
                       "benchmark,phase,metric,value,parameter_n,parameter_x,parameter_type\n");
    for (int n = 1; n <= 6; n++)
        lw_buffer_printf(&csv, "copy,solve/halo,time,%d,%d,%d.5,int\n", 3 * n + 1, n, n % 3);
    lw_buffer_add_text(&csv, "add,a\\/b,bytes,64,-1,,a b\n");
    lw_table_init(&table);
    fuzz_require(fuzz_read(lw_buffer_span(&csv), &table), "the usual table reads");
    lw_buffer_free(&csv);
    return &table;
}

/* "-b", "-p" or "-m" and a name, or else a condition. */
void fuzz_filter(struct lw_span input)
{
    struct arguments arguments = split(input);
    struct lw_filter filter = {0};
    LW_EACH(text, &arguments) {
        if (strncmp(*text, "-b", 2) == 0)
            (void)lw_array_push(&filter.benchmarks, *text + 2);
        else if (strncmp(*text, "-p", 2) == 0)
            (void)lw_array_push(&filter.phases, *text + 2);
        else if (strncmp(*text, "-m", 2) == 0)
            (void)lw_array_push(&filter.metrics, *text + 2);
        else
            (void)lw_array_push(&filter.conditions, *text);
    }
    const struct lw_table *table = fuzz_usual_table();
    struct lw_selection selection = {0};
    struct lw_error error = {""};
    fuzz_require(lw_filter_select(&filter, table, &selection, &error) || error.message[0],
                 "a refusal says why");
    lw_selection_free(&selection);
    lw_filter_free(&filter);
    release(&arguments);
}

/* Each line is tried as the value of --predict, of --pin and of --units. */
void fuzz_settings(struct lw_span input)
{
    struct arguments arguments = split(input);
    LW_EACH(text, &arguments) {
        struct lw_error errors[3] = {{""}, {""}, {""}};
        struct lw_question question;
        struct lw_cpus cpus;
        struct lw_log_writer writer;
        const bool taken[] = {lw_question_parse(&question, *text, fuzz_usual_table(), &errors[0]),
                              lw_cpus_parse(&cpus, *text, &errors[1]),
                              lw_log_writer_init(&writer, *text, &errors[2])};
        for (size_t i = 0; i < LW_COUNT_OF(taken); i++)
            fuzz_require(taken[i] || errors[i].message[0], "a refusal says why");
        fuzz_require(!taken[1] || CPU_COUNT_S(sizeof cpus.sets, cpus.sets) > 0,
                     "a list of processors has one");
        lw_array_free(&question.settings);
        lw_log_writer_free(&writer);
    }
    release(&arguments);
}

/* libc is the judge. */
void fuzz_number(struct lw_span input)
{
    struct arguments arguments = split(input);
    LW_EACH(text, &arguments) {
        double real, again;
        int64_t integer;
        const struct lw_span span = {*text, strlen(*text)};
        if (lw_parse_integer(span, &integer))
            fuzz_require(integer == strtoll(*text, NULL, 10), "an integer is what strtoll reads");
        if (!lw_parse_real(span, &real))
            continue;
        fuzz_require(real == strtod(*text, NULL), "a real is what strtod reads");
        fuzz_require(lw_parse_real(lw_span(lw_format_real(real).text), &again) && again == real,
                     "a real that was written reads back");
    }
    release(&arguments);
}
