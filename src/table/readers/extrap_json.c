/* Extra-P's JSON: by call path and metric, or the older kind with ids, or an object to a line. */
#include "base/number.h"
#include "table/readers/extrap.h"
#include "table/readers/json.h"

#include <math.h>

static const char *const bad_point =
    "its point does not have a number for each parameter, or has over 1,024";

static bool put_parameter(struct lw_extrap *extrap, const char *name, const json_t *number)
{
    const struct lw_value value = lw_json_get_value(number);
    if (!name || value.type == LW_VALUE_UNSET || extrap->draft.count == LW_MAX_PARAMETERS)
        return false;
    lw_draft_put(&extrap->draft, extrap->input->table, lw_span(name), value);
    return true;
}

/* Adds a value or a list of them at the point that is drafted, if that `has_point`. */
static void add_values(struct lw_extrap *extrap, bool has_point, const char *callpath,
                       const char *metric, const json_t *values)
{
    struct lw_table *table = extrap->input->table;
    const uint32_t phase = lw_extrap_add_phase(table, lw_span(callpath));
    const size_t count = json_is_array(values) ? json_array_size(values) : 1;
    if (!has_point || phase == LW_NO_ID) {
        extrap->draft.count = 0;
        lw_json_refuse(extrap->input, callpath, has_point ? "it is nested too deeply" : bad_point);
        return;
    }
    const uint32_t case_id =
        lw_draft_take_case(&extrap->draft, table, lw_span(LW_EXTRAP_BENCHMARK));
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_is_array(values) ? json_array_get(values, i) : values;
        double real;
        const bool is_number = lw_json_get_real(value, &real);
        if (is_number || json_is_null(value))
            lw_extrap_add_value(extrap, case_id, phase,
                                lw_extrap_add_metric(table, lw_span(metric)),
                                is_number ? real : NAN);
        else
            lw_json_refuse(extrap->input, callpath, "a value of it is absent, or is no number");
    }
}

static void read_entries(struct lw_extrap *extrap, const json_t *names, const char *callpath,
                         const char *metric, const json_t *entries)
{
    if (!json_is_array(entries))
        lw_json_refuse(extrap->input, callpath, "a metric of it is not a list of points");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i), *point = json_object_get(entry, "point");
        bool has_point = json_array_size(point) == json_array_size(names);
        for (size_t j = 0; has_point && j < json_array_size(names); j++)
            has_point = put_parameter(extrap, json_string_value(json_array_get(names, j)),
                                      json_array_get(point, j));
        add_values(extrap, has_point, callpath, metric, json_object_get(entry, "values"));
    }
}

static void read_by_name(struct lw_extrap *extrap, const json_t *object)
{
    const char *callpath, *metric;
    json_t *metrics, *entries;
    json_object_foreach(json_object_get(object, "measurements"), callpath, metrics) {
        if (!json_is_object(metrics))
            lw_json_refuse(extrap->input, callpath, "it is not an object of metrics");
        json_object_foreach(metrics, metric, entries) {
            read_entries(extrap, json_object_get(object, "parameters"), callpath, metric, entries);
        }
    }
}

static void name_id(struct lw_buffer *key, const char *list, const json_t *id)
{
    lw_buffer_printf(key, "%s %s", list,
                     json_is_string(id) ? json_string_value(id)
                                        : lw_format_real(json_number_value(id)).text);
}

/* An object that has the entries of all the lists with ids, under "LIST ID". */
static json_t *index_by_id(const json_t *object)
{
    static const char *const lists[] = {"callpaths", "metrics", "coordinates", "parameters"};
    json_t *index = json_object();
    struct lw_buffer key = {0};
    for (size_t i = 0; i < LW_COUNT_OF(lists); i++) {
        const json_t *entries = json_object_get(object, lists[i]);
        for (size_t j = json_array_size(entries); j-- > 0;) {
            json_t *entry = json_array_get(entries, j);
            lw_buffer_clear(&key);
            name_id(&key, lists[i], json_object_get(entry, "id"));
            if (json_object_get(entry, "id"))
                json_object_set(index, key.data, entry);
        }
    }
    lw_buffer_free(&key);
    return index;
}

/* The entry of `list` that has the id user[field]. */
static const json_t *find_by_id(const json_t *index, const char *list, const json_t *user,
                                const char *field)
{
    const json_t *id = json_object_get(user, field);
    if (!json_is_number(id) && !json_is_string(id))
        return NULL;
    struct lw_buffer key = {0};
    name_id(&key, list, id);
    const json_t *entry = json_object_get(index, key.data);
    lw_buffer_free(&key);
    return entry;
}

static const char *name_by_id(const json_t *index, const char *list, const json_t *user,
                              const char *key)
{
    return json_string_value(json_object_get(find_by_id(index, list, user, key), "name"));
}

static void read_by_id(struct lw_extrap *extrap, const json_t *index, const json_t *entry)
{
    const char *callpath = name_by_id(index, "callpaths", entry, "callpath_id");
    const char *metric = name_by_id(index, "metrics", entry, "metric_id");
    const json_t *pairs = json_object_get(find_by_id(index, "coordinates", entry, "coordinate_id"),
                                          "parameter_value_pairs");
    if (!callpath || !metric || !pairs) {
        lw_json_refuse(extrap->input, callpath, "a measurement has an id that names nothing");
        return;
    }
    bool has_point = true;
    for (size_t i = 0; has_point && i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        has_point = put_parameter(extrap, name_by_id(index, "parameters", pair, "parameter_id"),
                                  json_object_get(pair, "parameter_value"));
    }
    add_values(extrap, has_point, callpath, metric, json_object_get(entry, "value"));
}

static void read_object(void *extrap, json_t *object)
{
    const json_t *measurements = json_object_get(object, "measurements");
    read_by_name(extrap, object);
    json_t *index = index_by_id(object);
    for (size_t i = 0; i < json_array_size(measurements); i++)
        read_by_id(extrap, index, json_array_get(measurements, i));
    json_decref(index);
}

static void read_line(void *extrap, json_t *object)
{
    json_t *parameters = json_object_get(object, "params"), *value;
    bool has_point = json_is_object(parameters);
    const char *name;
    json_object_foreach(parameters, name, value) {
        has_point &= put_parameter(extrap, name, value);
    }
    add_values(extrap, has_point, json_string_value(json_object_get(object, "callpath")),
               json_string_value(json_object_get(object, "metric")),
               json_object_get(object, "value"));
}

static bool has_lines(struct lw_span start)
{
    struct lw_span rest = lw_json_find_object(start);
    const bool is_first = rest.data == lw_span_trim(start).data;
    /* A log may print such an object among its lines. */
    return lw_json_has_keys(lw_take_line(&rest), "\"params\"", "\"value\"") &&
           (is_first || !lw_span_find(start, LW_LOG_MARKER));
}

static bool read_json(struct lw_input *input, struct lw_error *error)
{
    struct lw_extrap extrap = {.input = input};
    const bool by_line = has_lines(lw_stream_peek(&input->stream));
    const bool read =
        lw_json_read_objects(input, by_line, by_line ? read_line : read_object, &extrap, error);
    lw_extrap_free(&extrap);
    return read;
}

static bool recognise(struct lw_span start)
{
    return has_lines(start) || lw_json_has_keys(start, "\"measurements\"", "\"point\"") ||
           lw_json_has_keys(start, "\"parameter_value_pairs\"", "\"parameter_id\"") ||
           lw_json_has_keys(start, "\"coordinate_id\"", "\"callpath_id\"");
}

const struct lw_reader lw_extrap_json_reader = {recognise, read_json};
