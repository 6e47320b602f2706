#include "runtime/parameter.h"

#include "base/array.h"
#include "runtime/harvest.h"
#include "runtime/journal.h"
#include "runtime/names.h"
#include "runtime/process.h"
#include "runtime/stream.h"
#include "runtime/warning.h"

#include <math.h>

enum {
    MOST_PARAMETERS = 1024
};

/* One that is unset keeps its place. */
struct parameter {
    const struct lw_name *name;
    struct lw_value value;
    struct lw_buffer text;
    bool is_programs; /* its value is not a layer's */
};

static LW_ARRAY(struct parameter) parameters;

static struct parameter *find(const struct lw_name *name)
{
    LW_EACH(parameter, &parameters)
        if (parameter->name == name)
            return parameter;
    if (parameters.count == MOST_PARAMETERS) {
        LW_WARN("too-many-parameters", "parameter \"%.200s\" is ignored: there are %d already",
                name->text, MOST_PARAMETERS);
        return NULL;
    }
    if (lw_array_push(&parameters, (struct parameter){.name = name}))
        return &parameters.items[parameters.count - 1];
    lw_warn_of_memory();
    return NULL;
}

static void announce(const struct parameter *parameter)
{
    const uint64_t context = lw_now.outside + 2;
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_parameter(entry, context, lw_name_span(parameter->name), parameter->value);
    lw_journal_add(entry);
    LW_STORE(lw_now.outside, context);
    if (!lw_context_is_repetition(lw_now.context))
        LW_STORE(lw_now.context, context);
}

static struct lw_value checked(const struct lw_name *name, struct lw_value value)
{
    const bool is_null = value.type == LW_VALUE_TEXT && !value.text.data;
    if (!is_null && (value.type != LW_VALUE_REAL || isfinite(value.real)))
        return value;
    LW_WARN("bad-parameter", "parameter \"%.200s\" is given %s, and is unset instead", name->text,
            is_null ? "NULL" : "a number that is not finite");
    return (struct lw_value){.type = LW_VALUE_UNSET};
}

static void change(struct parameter *parameter, struct lw_value value)
{
    /* What was measured outside repetitions under the old value is finished now. */
    const bool is_outside = !lw_context_is_repetition(lw_now.context);
    const bool has_finished = is_outside && lw_harvest();
    parameter->value = value;
    if (value.type == LW_VALUE_TEXT) {
        lw_buffer_clear(&parameter->text);
        lw_buffer_add(&parameter->text, value.text);
        parameter->value.text = lw_buffer_span(&parameter->text);
        if (parameter->text.failed) {
            parameter->value.type = LW_VALUE_UNSET;
            lw_warn_of_memory();
        }
    }
    announce(parameter);
    if (has_finished) {
        lw_stream_calibrate();
        lw_journal_save();
    }
}

static void set(const char *text, const struct lw_value *given, bool is_programs)
{
    if (!lw_enter())
        return;
    const struct lw_name *name = lw_name_add(text, "a parameter");
    struct parameter *parameter = name ? find(name) : NULL;
    if (parameter && (is_programs || !parameter->is_programs)) {
        struct lw_buffer room = {0};
        struct lw_value value = checked(name, *given);
        parameter->is_programs = is_programs && value.type != LW_VALUE_UNSET;
        if (value.type == LW_VALUE_TEXT)
            value.text = lw_name_shorten(value.text, &room);
        if (value.type != parameter->value.type || lw_value_compare(value, parameter->value) != 0)
            change(parameter, value);
        lw_buffer_free(&room);
    }
    lw_unlock();
}

void lw_parameter_set(const char *text, const struct lw_value *given)
{
    set(text, given, true);
}

void lw_parameter_offer(const char *text, const struct lw_value *given)
{
    set(text, given, false);
}

void lw_parameters_start(void)
{
    LW_EACH(parameter, &parameters)
        announce(parameter);
}

void lw_parameters_put(struct lw_buffer *out)
{
    LW_EACH(parameter, &parameters)
        if (parameter->value.type != LW_VALUE_UNSET)
            lw_put_parameter(out, LW_NO_CONTEXT, lw_name_span(parameter->name), parameter->value);
}

bool lw_parameters_next(struct lw_span *entries, struct lw_span *name, struct lw_value *value)
{
    struct lw_cursor cursor = {*entries, false}, fields;
    uint32_t type;
    if (!lw_get_entry(&cursor, &type, &fields))
        return false;
    *entries = cursor.rest;
    lw_get_uint(&fields);
    *name = lw_get_text(&fields);
    *value = lw_get_value(&fields);
    return true;
}
