#include "table/filter.h"

#include "base/suggestion.h"
#include "base/text.h"

enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4
};

struct condition {
    struct lw_span name, values;
    uint32_t orders; /* the sum of those that satisfy it */
};

/* Adds the name of thing `id`, or gives false if it has none. */
typedef bool name_function(const struct lw_table *table, uint32_t id, struct lw_buffer *out);

/* The things of one kind that a list of patterns chooses from. */
struct choice {
    const char *noun;
    name_function *add_name;
    uint32_t count;
};

static bool matches(const char *pattern, const char *name)
{
    return lw_text_matches(lw_span(pattern), lw_span(name));
}

static bool add_benchmark_name(const struct lw_table *table, uint32_t id, struct lw_buffer *out)
{
    const uint32_t benchmark = lw_table_case(table, id)->benchmark;
    if (benchmark != LW_NO_ID)
        lw_buffer_add_text(out, lw_table_text(table, benchmark));
    return benchmark != LW_NO_ID;
}

static bool add_phase_path(const struct lw_table *table, uint32_t id, struct lw_buffer *out)
{
    lw_table_add_path(table, id, out);
    return id != LW_ROOT;
}

static bool add_metric_name(const struct lw_table *table, uint32_t id, struct lw_buffer *out)
{
    lw_buffer_add_text(out, lw_table_text(table, lw_table_metric(table, id)->name));
    return true;
}

static bool add_parameter_name(const struct lw_table *table, uint32_t id, struct lw_buffer *out)
{
    lw_buffer_add_text(out, lw_table_parameter_name(table, id));
    return true;
}

static struct choice choice_of(const struct lw_table *table, enum lw_name_kind kind)
{
    const struct choice choices[] = {
        [LW_NAMES_OF_BENCHMARKS] = {"benchmark", add_benchmark_name,
                                    lw_intern_count(&table->cases)},
        [LW_NAMES_OF_PHASES] = {"phase", add_phase_path, lw_intern_count(&table->phases)},
        [LW_NAMES_OF_METRICS] = {"metric", add_metric_name, lw_intern_count(&table->metrics)},
        [LW_NAMES_OF_PARAMETERS] = {"parameter", add_parameter_name,
                                    lw_intern_count(&table->parameter_names)}};
    return choices[kind];
}

void lw_filter_list_names(const struct lw_table *table, enum lw_name_kind kind,
                          struct lw_intern *names)
{
    const struct choice choice = choice_of(table, kind);
    struct lw_buffer name = {0};
    for (uint32_t id = 0; id < choice.count; id++) {
        lw_buffer_clear(&name);
        if (choice.add_name(table, id, &name))
            lw_intern(names, lw_buffer_span(&name));
    }
    lw_buffer_free(&name);
}

bool lw_filter_fail_unknown(const struct lw_table *table, enum lw_name_kind kind,
                            struct lw_span wanted, struct lw_error *error)
{
    struct lw_intern names = {0};
    lw_filter_list_names(table, kind, &names);
    return lw_fail_unknown(error, wanted, &names, "the input has", "there is no %s \"%.*s\"",
                           choice_of(table, kind).noun, LW_SPAN_ARGS(wanted));
}

/* Sets `*kept` to a flag for each thing. No patterns keep everything. */
static bool choose(const struct lw_table *table, enum lw_name_kind kind,
                   const char *const *patterns, size_t pattern_count, bool **kept,
                   struct lw_error *error)
{
    const struct choice choice = choice_of(table, kind);
    *kept = lw_allocate(choice.count, sizeof **kept);
    memset(*kept, pattern_count == 0, choice.count);
    struct lw_buffer name = {0};
    bool found = true;
    for (size_t i = 0; found && i < pattern_count; i++) {
        found = false;
        for (uint32_t id = 0; id < choice.count; id++) {
            lw_buffer_clear(&name);
            if (choice.add_name(table, id, &name) && matches(patterns[i], lw_buffer_text(&name)))
                found = (*kept)[id] = true;
        }
        if (!found)
            lw_filter_fail_unknown(table, kind, lw_span(patterns[i]), error);
    }
    lw_buffer_free(&name);
    return found;
}

static bool parse_condition(const char *text, struct condition *condition)
{
    static const struct {
        const char *sign;
        uint32_t orders;
    } signs[] = {{"!=", LESS | GREATER}, {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
                 {"==", EQUAL},          {"=", EQUAL},         {"<", LESS},
                 {">", GREATER}};
    const size_t name_size = strcspn(text, "=!<>");
    const struct lw_span rest = lw_span(text + name_size);
    for (size_t i = 0; i < LW_COUNT_OF(signs); i++) {
        if (lw_span_starts_with(rest, signs[i].sign)) {
            *condition = (struct condition){
                lw_span_trim((struct lw_span){text, name_size}),
                lw_span_trim(lw_span_after(rest, strlen(signs[i].sign))), signs[i].orders};
            return condition->name.size > 0;
        }
    }
    return false;
}

/* LESS, EQUAL or GREATER; 0 if a number meets text. Text that looks like a number stays text. */
static uint32_t order_of(struct lw_value value, struct lw_span text)
{
    struct lw_value other = {.type = LW_VALUE_TEXT, .text = text};
    if (value.type != LW_VALUE_TEXT) {
        other = lw_value_parse(text);
        if (other.type == LW_VALUE_TEXT)
            return 0;
    }
    const int order = lw_value_compare(value, other);
    return order < 0 ? LESS : order > 0 ? GREATER : EQUAL;
}

static bool is_listed(struct lw_value value, struct lw_span values)
{
    bool listed = order_of(value, values) == EQUAL; /* text may hold a comma */
    while (!listed && values.size > 0)
        listed = order_of(value, lw_span_trim(lw_span_split(&values, ','))) == EQUAL;
    return listed;
}

static bool holds(const struct condition *condition, struct lw_value value)
{
    if (condition->orders == (LESS | GREATER))
        return value.type == LW_VALUE_UNSET || !is_listed(value, condition->values);
    if (value.type == LW_VALUE_UNSET)
        return false;
    if (condition->orders == EQUAL)
        return is_listed(value, condition->values);
    if (value.type == LW_VALUE_TEXT && lw_value_parse(condition->values).type != LW_VALUE_TEXT)
        return false;
    return (order_of(value, condition->values) & condition->orders) != 0;
}

static struct lw_value value_in_case(const struct lw_table *table, uint32_t case_id, uint32_t name)
{
    size_t count;
    const struct lw_parameter *parameters = lw_table_case_parameters(table, case_id, &count);
    const struct lw_parameter *found = lw_parameter_among(parameters, count, name);
    return found ? lw_table_parameter_value(table, found)
                 : (struct lw_value){.type = LW_VALUE_UNSET};
}

void lw_filter_list_values(const struct lw_table *table, struct lw_span parameter,
                           struct lw_intern *values)
{
    const uint32_t name = lw_intern_find(&table->parameter_names, parameter);
    struct lw_buffer shown = {0};
    for (uint32_t id = 0; id < lw_intern_count(&table->cases); id++) {
        lw_buffer_clear(&shown);
        lw_value_add(&shown, value_in_case(table, id, name));
        if (shown.size > 0)
            lw_intern(values, lw_buffer_span(&shown));
    }
    lw_buffer_free(&shown);
}

static bool fail_condition(const struct lw_table *table, const char *text,
                           const struct condition *condition, struct lw_error *error)
{
    struct lw_intern values = {0};
    lw_filter_list_values(table, condition->name, &values);
    /* A number that is one digit off is another number, not a slip. */
    const bool is_word = condition->orders == EQUAL &&
                         lw_value_parse(condition->values).type == LW_VALUE_TEXT &&
                         !memchr(condition->values.data, ',', condition->values.size);
    return lw_fail_unknown(error, is_word ? condition->values : lw_span(""), &values,
                           "the input has", "no case has %s", text);
}

static bool apply_condition(const struct lw_table *table, const char *text,
                            struct lw_selection *selection, struct lw_error *error)
{
    struct condition condition;
    if (!parse_condition(text, &condition))
        return lw_fail(
            error, "\"%s\" is no condition; write NAME=V1,V2, NAME!=V, NAME<V or NAME>=V", text);
    const uint32_t name = lw_intern_find(&table->parameter_names, condition.name);
    if (name == LW_NO_ID)
        return lw_filter_fail_unknown(table, LW_NAMES_OF_PARAMETERS, condition.name, error);
    bool found = false;
    for (uint32_t id = 0; id < lw_intern_count(&table->cases); id++) {
        const struct lw_value value = value_in_case(table, id, name);
        const bool held = holds(&condition, value);
        found |= held;
        selection->cases[id] &= held;
        selection->is_ruled_out[id] |= !held && value.type != LW_VALUE_UNSET;
    }
    return found || fail_condition(table, text, &condition, error);
}

bool lw_filter_choose(const struct lw_filter *filter, const struct lw_table *table,
                      struct lw_selection *selection, struct lw_error *error)
{
    *selection = (struct lw_selection){
        .with_warmup = filter->with_warmup,
        .is_ruled_out = lw_allocate(lw_intern_count(&table->cases), sizeof(bool))};
    if (!choose(table, LW_NAMES_OF_BENCHMARKS, filter->benchmarks.items, filter->benchmarks.count,
                &selection->cases, error) ||
        !choose(table, LW_NAMES_OF_PHASES, filter->phases.items, filter->phases.count,
                &selection->phases, error) ||
        !choose(table, LW_NAMES_OF_METRICS, filter->metrics.items, filter->metrics.count,
                &selection->metrics, error))
        return false;
    /* A parent's id is below its children's. */
    for (uint32_t id = LW_ROOT + 1; id < lw_intern_count(&table->phases); id++)
        selection->phases[id] |= selection->phases[lw_table_phase(table, id)->parent];
    LW_EACH(condition, &filter->conditions)
        if (!apply_condition(table, *condition, selection, error))
            return false;
    return true;
}

bool lw_selection_check(const struct lw_selection *selection, const struct lw_table *table,
                        struct lw_error *error)
{
    LW_EACH(sample, &table->samples)
        if (lw_selection_has(selection, table, sample))
            return true;
    return table->samples.count == 0 ||
           lw_fail(error, "no sample passes all the filters together; leave one of them out");
}

bool lw_filter_select(const struct lw_filter *filter, const struct lw_table *table,
                      struct lw_selection *selection, struct lw_error *error)
{
    return lw_filter_choose(filter, table, selection, error) &&
           lw_selection_check(selection, table, error);
}

void lw_selection_free(struct lw_selection *selection)
{
    free(selection->cases);
    free(selection->is_ruled_out);
    free(selection->phases);
    free(selection->metrics);
    *selection = (struct lw_selection){0};
}

void lw_filter_free(struct lw_filter *filter)
{
    lw_array_free(&filter->benchmarks);
    lw_array_free(&filter->phases);
    lw_array_free(&filter->metrics);
    lw_array_free(&filter->conditions);
}
