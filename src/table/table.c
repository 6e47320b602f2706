#include "table/table.h"

#include "base/text.h"
#include "table/spool.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const char *const lw_axis_names[LW_AXES] = {"node",   "rank", "process", "thread",
                                            "device", "core", "lane"};

void lw_table_init(struct lw_table *table)
{
    *table = (struct lw_table){0};
    lw_table_add_text(table, lw_span(""));
    lw_table_add_parameters(table, NULL, 0);
    const struct lw_phase root = {LW_NO_ID, 0};
    lw_intern(&table->phases, LW_SPAN_OF(root));
    struct lw_location nowhere;
    memset(&nowhere, 0xff, sizeof nowhere);
    lw_table_add_location(table, nowhere);
    const struct lw_detail plain = {
        .calls = 1, .self = NAN, .call_min = NAN, .call_max = NAN, .coverage = NAN, .tick = NAN};
    (void)lw_array_push(&table->details, plain);
}

void lw_table_free(struct lw_table *table)
{
    struct lw_intern *const interned[] = {
        &table->texts,     &table->parameter_names, &table->parameter_sets, &table->phases,
        &table->metrics,   &table->cases,           &table->locations,      &table->warnings,
        &table->fact_keys, &table->spelt_reals,     &table->spellings};
    for (size_t i = 0; i < LW_COUNT_OF(interned); i++)
        lw_intern_free(interned[i]);
    LW_EACH(launch, &table->launches)
        lw_array_free(&launch->provenance);
    lw_array_free(&table->launches);
    lw_array_free(&table->repetitions);
    lw_array_free(&table->samples);
    lw_array_free(&table->details);
    lw_array_free(&table->buckets);
    lw_array_free(&table->unclosed);
    lw_array_free(&table->folds);
    lw_array_free(&table->margins);
    lw_array_free(&table->series);
    lw_array_free(&table->points);
    lw_spool_free(table);
}

uint32_t lw_table_add_text(struct lw_table *table, struct lw_span text)
{
    return lw_intern(&table->texts, text);
}

uint32_t lw_table_add_phase(struct lw_table *table, uint32_t parent, struct lw_span name)
{
    const struct lw_phase phase = {parent, lw_table_add_text(table, name)};
    return lw_intern(&table->phases, LW_SPAN_OF(phase));
}

uint32_t lw_table_add_metric(struct lw_table *table, struct lw_span name, struct lw_span unit,
                             enum lw_kind kind, enum lw_extent extent)
{
    const struct lw_metric metric = {lw_table_add_text(table, name), lw_table_add_text(table, unit),
                                     kind, extent};
    return lw_intern(&table->metrics, LW_SPAN_OF(metric));
}

uint32_t lw_table_add_location(struct lw_table *table, struct lw_location location)
{
    return lw_intern(&table->locations, LW_SPAN_OF(location));
}

struct lw_location lw_location_on(struct lw_location location, uint32_t axes)
{
    for (int axis = 0; axis < LW_AXES; axis++)
        location.on[axis] = axes >> axis & 1 ? location.on[axis] : LW_NO_ID;
    location.first_process = location.first_thread = LW_NO_ID;
    return location;
}

uint32_t lw_table_add_place(struct lw_table *table, uint32_t location, uint32_t axes)
{
    return lw_table_add_location(table, lw_location_on(*lw_table_location(table, location), axes));
}

uint32_t lw_table_add_case(struct lw_table *table, uint32_t benchmark, uint32_t parameters)
{
    const struct lw_case key = {benchmark, parameters};
    return lw_intern(&table->cases, LW_SPAN_OF(key));
}

struct lw_parameter lw_table_add_parameter(struct lw_table *table, struct lw_span name,
                                           struct lw_value value)
{
    return lw_table_add_value(table, lw_intern(&table->parameter_names, name), value);
}

struct lw_parameter lw_table_add_value(struct lw_table *table, uint32_t name, struct lw_value value)
{
    struct lw_parameter parameter = {name, value.type, 0};
    if (value.type == LW_VALUE_TEXT)
        parameter.bits = lw_table_add_text(table, value.text);
    else if (value.type == LW_VALUE_INTEGER)
        parameter.bits = value.integer;
    else if (value.type == LW_VALUE_REAL && value.real != 0) /* -0.0 is 0.0 */
        memcpy(&parameter.bits, &value.real, sizeof value.real);
    return parameter;
}

/* By insertion, since they nearly always come in order. Gives the set's key. */
static struct lw_span sort_parameters(struct lw_parameter *parameters, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct lw_parameter moved = parameters[i];
        size_t j = i;
        for (; j > 0 && parameters[j - 1].name > moved.name; j--)
            parameters[j] = parameters[j - 1];
        parameters[j] = moved;
    }
    return (struct lw_span){(const char *)parameters, count * sizeof *parameters};
}

uint32_t lw_table_add_parameters(struct lw_table *table, struct lw_parameter *parameters,
                                 size_t count)
{
    return lw_intern(&table->parameter_sets, sort_parameters(parameters, count));
}

void lw_table_expect_case(const struct lw_table *table, uint32_t benchmark,
                          struct lw_parameter *parameters, size_t count)
{
    const struct lw_case next = {benchmark, lw_intern_count(&table->parameter_sets)};
    lw_intern_expect(&table->parameter_sets, sort_parameters(parameters, count));
    lw_intern_expect(&table->cases, LW_SPAN_OF(next));
}

static uint32_t rename_parameter(struct lw_table *table, uint32_t name)
{
    const char *text = lw_table_parameter_name(table, name);
    struct lw_buffer renamed = {0};
    lw_buffer_printf(&renamed, "program_%s", text);
    lw_table_warn(table, "parameter-renamed",
                  "the program gives \"%s\" another value than the sweep does; the program's is "
                  "shown as \"%s\"",
                  text, lw_buffer_text(&renamed));
    const uint32_t id = lw_intern(&table->parameter_names, lw_buffer_span(&renamed));
    lw_buffer_free(&renamed);
    return id;
}

uint32_t lw_table_join_parameters(struct lw_table *table, uint32_t launch, uint32_t own)
{
    size_t count, own_count;
    const struct lw_parameter *given =
        lw_table_parameters(table, table->launches.items[launch].parameters, &count);
    if (count == 0)
        return own;
    const struct lw_parameter *next = lw_table_parameters(table, own, &own_count);
    struct lw_parameter *all = lw_allocate(count + own_count, sizeof *all);
    memcpy(all, given, count * sizeof *all);
    for (const struct lw_parameter *end = next + own_count; next < end; next++) {
        struct lw_parameter added = *next;
        const struct lw_parameter *taken;
        while ((taken = lw_parameter_among(all, count, added.name)) &&
               lw_value_compare(lw_table_parameter_value(table, taken),
                                lw_table_parameter_value(table, &added)) != 0)
            added.name = rename_parameter(table, added.name);
        if (!taken)
            all[count++] = added;
    }
    const uint32_t set = lw_table_add_parameters(table, all, count);
    free(all);
    return set;
}

uint32_t lw_table_add_launch(struct lw_table *table, struct lw_span name)
{
    const struct lw_launch launch = {.name = lw_table_add_text(table, name), .complete = true};
    (void)lw_array_push(&table->launches, launch);
    return (uint32_t)table->launches.count - 1;
}

uint32_t lw_table_add_repetition(struct lw_table *table, struct lw_repetition repetition)
{
    (void)lw_array_push(&table->repetitions, repetition);
    return (uint32_t)table->repetitions.count - 1;
}

void lw_table_add_sample(struct lw_table *table, struct lw_sample sample, long double value,
                         const struct lw_detail *detail)
{
    sample.value = (double)value;
    sample.detail = 0;
    const double magnitude = fabs(sample.value);
    const int32_t excess =
        magnitude >= 0x1p53 && magnitude <= 0x1p64 ? (int32_t)(value - sample.value) : 0;
    if (detail || excess != 0) {
        struct lw_detail kept = detail ? *detail : *lw_table_detail(table, 0);
        kept.excess = excess;
        sample.detail = (uint32_t)table->details.count;
        (void)lw_array_push(&table->details, kept);
    }
    (void)lw_array_push(&table->samples, sample);
}

void lw_table_add_fact(struct lw_table *table, uint32_t launch, struct lw_span key,
                       struct lw_span value)
{
    const struct lw_fact fact = {lw_table_add_text(table, key), lw_table_add_text(table, value)};
    const uint32_t pair[] = {launch, fact.key}, known = lw_intern_count(&table->fact_keys);
    if (lw_intern(&table->fact_keys, LW_SPAN_OF(pair)) == known)
        (void)lw_array_push(&table->launches.items[launch].provenance, fact);
}

void lw_table_warn(struct lw_table *table, const char *code, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const struct lw_warning warning = {lw_table_add_text(table, lw_span(code)),
                                       lw_table_add_text(table, lw_span(message))};
    lw_intern(&table->warnings, LW_SPAN_OF(warning));
}

bool lw_table_is_complete(const struct lw_table *table)
{
    LW_EACH(launch, &table->launches)
        if (!launch->complete)
            return false;
    return !table->lost_data;
}

const char *lw_table_fact(const struct lw_table *table, uint32_t launch, const char *key)
{
    const uint32_t wanted = lw_intern_find(&table->texts, lw_span(key));
    LW_EACH(fact, &table->launches.items[launch].provenance)
        if (fact->key == wanted)
            return lw_table_text(table, fact->value);
    return NULL;
}

const struct lw_parameter *lw_table_parameters(const struct lw_table *table, uint32_t set,
                                               size_t *count)
{
    *count = lw_intern_key(&table->parameter_sets, set).size / sizeof(struct lw_parameter);
    return lw_intern_object(&table->parameter_sets, set);
}

bool lw_table_case_includes(const struct lw_table *table, uint32_t id, uint32_t other)
{
    size_t count, wanted_count;
    const struct lw_parameter *all = lw_table_case_parameters(table, id, &count);
    const struct lw_parameter *wanted = lw_table_case_parameters(table, other, &wanted_count);
    for (size_t i = 0; i < wanted_count; i++) {
        const struct lw_parameter *found = lw_parameter_among(all, count, wanted[i].name);
        if (!found || memcmp(found, &wanted[i], sizeof *found) != 0)
            return false;
    }
    return true;
}

bool lw_table_cases_are_alike(const struct lw_table *table, uint32_t a, uint32_t b)
{
    size_t counts[2];
    const struct lw_parameter *first = lw_table_case_parameters(table, a, &counts[0]);
    const struct lw_parameter *second = lw_table_case_parameters(table, b, &counts[1]);
    bool same = counts[0] == counts[1];
    for (size_t i = 0; same && i < counts[0]; i++)
        same = first[i].name == second[i].name;
    return same;
}

struct lw_value lw_table_parameter_value(const struct lw_table *table,
                                         const struct lw_parameter *parameter)
{
    struct lw_value value = {.type = (enum lw_value_type)parameter->type};
    if (value.type == LW_VALUE_TEXT)
        value.text = lw_intern_key(&table->texts, (uint32_t)parameter->bits);
    else if (value.type == LW_VALUE_REAL)
        memcpy(&value.real, &parameter->bits, sizeof value.real);
    else
        value.integer = parameter->bits;
    return value;
}

struct lw_value lw_table_place(const struct lw_table *table, uint32_t location, enum lw_axis axis)
{
    const uint32_t place = lw_table_location(table, location)->on[axis];
    if (place == LW_NO_ID)
        return (struct lw_value){.type = LW_VALUE_UNSET};
    if (lw_axis_is_text(axis))
        return (struct lw_value){.type = LW_VALUE_TEXT,
                                 .text = lw_intern_key(&table->texts, place)};
    return (struct lw_value){.type = LW_VALUE_INTEGER, .integer = place};
}

void lw_table_add_path(const struct lw_table *table, uint32_t phase, struct lw_buffer *out)
{
    if (phase == LW_ROOT)
        return;
    const struct lw_phase *last = lw_table_phase(table, phase);
    if (last->parent != LW_ROOT) {
        lw_table_add_path(table, last->parent, out);
        lw_buffer_add_char(out, '/');
    }
    lw_text_add_path_name(out, lw_intern_key(&table->texts, last->name));
}

bool lw_table_is_measured(const struct lw_table *table, uint32_t repetition, bool with_warmup)
{
    const struct lw_repetition *pass = &table->repetitions.items[repetition];
    /* A launch's totals stay in, flagged: a check outside a repetition does not say what failed. */
    if (lw_table_case(table, pass->case_id)->benchmark == LW_NO_ID)
        return !(pass->flags & LW_FLAG_UNFINISHED);
    return (pass->flags & LW_REPETITION_FLAGS & ~(with_warmup ? (uint32_t)LW_FLAG_WARMUP : 0)) == 0;
}
