/* The values of options and operands: fixed choices, counters, and names from the inputs. */
#include "analysis/derived.h"
#include "cli/complete/completion.h"
#include "cli/top/programs.h"
#include "counters/catalog.h"
#include "table/filter.h"
#include "table/input.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    READING_LIMIT_US = 700 * 1000 /* of processor time; somebody is waiting at a prompt */
};

/* Moves the head past the last of `separators` in the rest of the word. */
static void settle_through(struct lw_completion *completion, const char *separators)
{
    for (const char *at; (at = strpbrk(lw_completion_rest(completion), separators));)
        completion->head_bytes += (size_t)(at - lw_completion_rest(completion)) + 1;
}

/* Frees `names`. */
static void offer_all(struct lw_completion *completion, struct lw_intern *names, const char *ending)
{
    struct lw_buffer offer = {0};
    LW_EACH(name, &names->keys) {
        lw_buffer_clear(&offer);
        lw_buffer_add(&offer, *name);
        lw_buffer_add_text(&offer, ending);
        lw_completion_offer(completion, lw_buffer_span(&offer), lw_span(""));
    }
    lw_buffer_free(&offer);
    lw_intern_free(names);
}

static void give_up(int signal_number)
{
    (void)signal_number;
    _exit(0);
}

static void limit_time(suseconds_t us)
{
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = give_up}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = us}, NULL);
}

static void read_inputs(const struct lw_completion *completion, struct lw_table *table)
{
    struct lw_buffer path = {0};
    lw_table_init(table);
    limit_time(READING_LIMIT_US);
    LW_EACH(operand, &completion->operands) {
        const char *home = strncmp(*operand, "~/", 2) == 0 ? getenv("HOME") : NULL;
        lw_buffer_clear(&path);
        lw_buffer_printf(&path, "%s%s", home ? home : "", *operand + (home != NULL));
        /* Reading a pipe would take its data from the command that is being typed. */
        struct stat file;
        struct lw_error ignored;
        if (strcmp(*operand, "-") != 0 && stat(lw_buffer_text(&path), &file) == 0 &&
            (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
            lw_input_read(&path.data, 1, completion->parameter_columns, table, &ignored);
    }
    limit_time(0);
    lw_buffer_free(&path);
}

static void offer_names(struct lw_completion *completion, enum lw_name_kind kind,
                        const char *ending)
{
    struct lw_table table;
    struct lw_intern names = {0};
    read_inputs(completion, &table);
    if (kind == LW_NAMES_OF_METRICS && strcmp(completion->words[1], "query") != 0)
        lw_derived_declare(&table);
    lw_filter_list_names(&table, kind, &names);
    offer_all(completion, &names, ending);
    lw_table_free(&table);
}

static void offer_values_of(struct lw_completion *completion, struct lw_span parameter)
{
    struct lw_table table;
    struct lw_intern values = {0};
    read_inputs(completion, &table);
    lw_filter_list_values(&table, parameter, &values);
    offer_all(completion, &values, "");
    lw_table_free(&table);
}

static void offer_benchmarks(struct lw_completion *completion)
{
    offer_names(completion, LW_NAMES_OF_BENCHMARKS, "");
}

static void offer_phases(struct lw_completion *completion)
{
    offer_names(completion, LW_NAMES_OF_PHASES, "");
}

static void offer_metrics(struct lw_completion *completion)
{
    offer_names(completion, LW_NAMES_OF_METRICS, "");
}

static void offer_parameters(struct lw_completion *completion)
{
    offer_names(completion, LW_NAMES_OF_PARAMETERS, "");
}

static void offer_bases(struct lw_completion *completion)
{
    offer_values_of(completion, lw_span(completion->across));
}

/* NAME=V1,V2 or NAME<V and so on. */
static void offer_conditions(struct lw_completion *completion)
{
    const char *rest = lw_completion_rest(completion);
    const struct lw_span name = {rest, strcspn(rest, "=!<>")};
    if (rest[name.size] == '\0') {
        offer_names(completion, LW_NAMES_OF_PARAMETERS, "=");
    } else if (rest[name.size] != '!' || rest[name.size + 1] == '=') {
        settle_through(completion, "=<>,");
        offer_values_of(completion, name);
    }
}

/* K=V,K=V */
static void offer_settings(struct lw_completion *completion)
{
    settle_through(completion, ",");
    offer_conditions(completion);
}

static void offer_axes(struct lw_completion *completion)
{
    settle_through(completion, ",");
    for (int axis = 0; axis < LW_AXES; axis++)
        lw_completion_offer(completion, lw_span(lw_axis_names[axis]), lw_span(""));
}

/* Only sources that the word has begun to name are asked, since some must load a library. */
static void offer_counters(struct lw_completion *completion)
{
    settle_through(completion, ",");
    const char *rest = lw_completion_rest(completion);
    for (const struct lw_source *const *source = lw_sources; *source; source++) {
        lw_completion_offer(completion, lw_span((*source)->prefix), lw_span((*source)->title));
        if (!*rest || strncmp(rest, (*source)->prefix, strcspn(rest, ":")) != 0)
            continue;
        struct lw_counter_list counters = {0};
        lw_catalog_list(*source, &counters);
        LW_EACH(counter, &counters)
            lw_completion_offer(completion, lw_span(counter->name), lw_span(counter->description));
        lw_array_free(&counters);
    }
}

static void offer_processes(struct lw_completion *completion)
{
    struct lw_programs programs = {0};
    lw_programs_update(&programs);
    LW_EACH(program, &programs.found) {
        char pid[16];
        snprintf(pid, sizeof pid, "%d", program->pid);
        lw_completion_offer(completion, lw_span(pid), lw_buffer_span(&program->name));
    }
    lw_programs_free(&programs);
}

static void offer_files(struct lw_completion *completion)
{
    completion->action = LW_COMPLETE_FILES;
}

static void offer_folders(struct lw_completion *completion)
{
    completion->action = LW_COMPLETE_FOLDERS;
}

struct rule {
    const char *key;
    void (*offer)(struct lw_completion *completion);
};

void lw_completion_offer_values(struct lw_completion *completion, const struct lw_help_part *option)
{
    /* By the option's name, or in capitals by its placeholder. */
    static const struct rule rules[] = {
        {"benchmark", offer_benchmarks}, {"phase", offer_phases},         {"metric", offer_metrics},
        {"METRIC", offer_metrics},       {"PARAMETER", offer_parameters}, {"base", offer_bases},
        {"where", offer_conditions},     {"predict", offer_settings},     {"by", offer_axes},
        {"counters", offer_counters},    {"links", offer_counters},       {"FILE", offer_files},
        {"DIR", offer_folders}};
    struct lw_intern choices = {0};
    bool has_rule = false;
    for (size_t i = 0; i < LW_COUNT_OF(rules) && !has_rule; i++) {
        has_rule =
            lw_span_is(option->name, rules[i].key) || lw_span_is(option->placeholder, rules[i].key);
        if (has_rule)
            rules[i].offer(completion);
    }
    if (lw_span_starts_with(option->placeholder, "LIST"))
        settle_through(completion, ",");
    if (!has_rule || memchr(option->placeholder.data, '|', option->placeholder.size))
        lw_help_add_choices(option, &choices);
    offer_all(completion, &choices, "");
}

void lw_completion_offer_operands(struct lw_completion *completion, struct lw_span usage)
{
    static const struct rule rules[] = {
        {"INPUT", offer_files}, {"[NAME]", offer_counters}, {"[PID]", offer_processes}};
    for (size_t i = 0; i < LW_COUNT_OF(rules); i++)
        if (memmem(usage.data, usage.size, rules[i].key, strlen(rules[i].key)))
            rules[i].offer(completion);
}
