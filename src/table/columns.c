#include "table/columns.h"

#include <ctype.h>
#include <strings.h>

const struct lw_column_info lw_columns[LW_COLUMNS] = {
    {"benchmark", LW_VALUE_TEXT},      {"phase", LW_VALUE_TEXT},
    {"metric", LW_VALUE_TEXT},         {"unit", LW_VALUE_TEXT},
    {"value", LW_VALUE_REAL},          {"launch", LW_VALUE_TEXT},
    {"repetition", LW_VALUE_INTEGER},  {"node", LW_VALUE_TEXT},
    {"rank", LW_VALUE_INTEGER},        {"process", LW_VALUE_INTEGER},
    {"thread", LW_VALUE_INTEGER},      {"device", LW_VALUE_TEXT},
    {"core", LW_VALUE_INTEGER},        {"lane", LW_VALUE_INTEGER},
    {"flags", LW_VALUE_TEXT},          {"missing", LW_VALUE_TEXT},
    {"calls", LW_VALUE_INTEGER},       {"self", LW_VALUE_REAL},
    {"call_min", LW_VALUE_REAL},       {"call_max", LW_VALUE_REAL},
    {"coverage", LW_VALUE_REAL},       {"complete", LW_VALUE_INTEGER},
    {"launch_ending", LW_VALUE_TEXT},  {"kind", LW_VALUE_TEXT},
    {"scope", LW_VALUE_TEXT},          {"first_process", LW_VALUE_INTEGER},
    {"first_thread", LW_VALUE_INTEGER}};

const char *const lw_ending_facts[LW_ENDING_FACTS] = {"left_out", "signal", "exit_status"};

_Static_assert(LW_AXES == 7, "each axis needs a column");

static bool is_spelling_of(struct lw_span text, const char *name)
{
    bool same = text.size == strlen(name);
    for (size_t i = 0; same && i < text.size; i++)
        same = (text.data[i] == ' ' ? '_' : tolower((uint8_t)text.data[i])) == name[i];
    return same;
}

int lw_column_find(struct lw_span name)
{
    for (int i = 0; i < LW_COLUMNS; i++)
        if (is_spelling_of(name, lw_columns[i].name))
            return i;
    return -1;
}

bool lw_column_take_prefix(struct lw_span *name)
{
    const size_t size = strlen(LW_PARAMETER_PREFIX);
    if (name->size < size || strncasecmp(name->data, LW_PARAMETER_PREFIX, size) != 0)
        return false;
    *name = lw_span_after(*name, size);
    return true;
}
