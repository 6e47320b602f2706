/* Reads reports as a user's script would: through a JSON parser that is not the project's. */
#include "support/test.h"

#include "base/array.h"

static LW_ARRAY(json_t *) documents; /* keeps them reachable */

static json_t *kept(json_t *document)
{
    (void)lw_array_push(&documents, document);
    return document;
}

static const char *shown(const json_t *value)
{
    return test_keep(json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT));
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!document)
        test_fail("line %d is not JSON (%s):\n%.4000s", error.line, error.text, text);
    return kept(document);
}

json_t *report_of(const char *arguments)
{
    const struct outcome outcome = shell("lapwing report --format json %s", arguments);
    if (outcome.status > 1)
        test_fail("report %s gave status %d:\n%s", arguments, outcome.status, outcome.err);
    return parse_json(outcome.out);
}

static bool is_phase(const json_t *names, const char *path)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if ((i > 0 && *path++ != '/') || strncmp(path, name, strlen(name)) != 0)
            return false;
        path += strlen(name);
    }
    return *path == '\0';
}

json_t *rows_of(const json_t *report, const char *phase, const char *metric)
{
    const json_t *rows = json_object_get(report, "rows");
    json_t *found = kept(json_array());
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (strcmp(string_in(row, "metric"), metric) == 0 &&
            is_phase(json_object_get(row, "phase"), phase))
            json_array_append(found, row);
    }
    return found;
}

json_t *row_of(const json_t *report, const char *phase, const char *metric)
{
    const json_t *rows = rows_of(report, phase, metric);
    if (json_array_size(rows) != 1)
        test_fail("%zu rows for %s of \"%s\" in %.4000s", json_array_size(rows), metric, phase,
                  shown(report));
    return json_array_get(rows, 0);
}

double number_in(const json_t *object, const char *key)
{
    if (!json_is_number(json_object_get(object, key)))
        test_fail("no number \"%s\" in %.4000s", key, shown(object));
    return json_number_value(json_object_get(object, key));
}

const char *string_in(const json_t *object, const char *key)
{
    if (!json_is_string(json_object_get(object, key)))
        test_fail("no string \"%s\" in %.4000s", key, shown(object));
    return json_string_value(json_object_get(object, key));
}

bool has_flag(const json_t *row, const char *flag)
{
    const json_t *flags = json_object_get(row, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (strcmp(json_string_value(json_array_get(flags, i)), flag) == 0)
            return true;
    return false;
}

size_t count_warnings(const json_t *report, const char *code)
{
    const json_t *warnings = json_object_get(report, "warnings");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(warnings); i++)
        count += !code || strcmp(string_in(json_array_get(warnings, i), "code"), code) == 0;
    return count;
}

const char *warning_of(const json_t *report, const char *code)
{
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (strcmp(string_in(json_array_get(warnings, i), "code"), code) == 0)
            return string_in(json_array_get(warnings, i), "message");
    test_fail("no warning \"%s\" in %s", code, shown(warnings));
}

json_t *measure(const char *command)
{
    static int launches;
    const char *folder = text_of("launch-%d", ++launches);
    shell("lapwing run -q -o %s -- %s", folder, command);
    return report_of(folder);
}

double figure_of(const json_t *report, const char *phase, const char *metric, const char *key)
{
    return number_in(row_of(report, phase, metric), key);
}

bool is_complete(const json_t *report)
{
    return json_is_true(json_object_get(report, "complete"));
}

const char *json_text(const json_t *value)
{
    return test_keep(json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *unclosed_in(const json_t *report)
{
    const json_t *list = json_object_get(report, "unclosed");
    const size_t count = json_array_size(list);
    const char **items = test_keep(calloc(count + 1, sizeof *items));
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(list, i), *names = json_object_get(item, "phase");
        const char *path = "";
        for (size_t k = 0; k < json_array_size(names); k++)
            path =
                text_of("%s%s%s", path, k ? "/" : "", json_string_value(json_array_get(names, k)));
        items[i] = text_of("%s:%.0f", path, number_in(item, "calls"));
    }
    qsort(items, count, sizeof *items, compare_texts);
    const char *all = "";
    for (size_t i = 0; i < count; i++)
        all = text_of("%s%s%s", all, i ? " " : "", items[i]);
    return all;
}
