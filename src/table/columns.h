/* A sample as a row: the columns that the CSV and SQLite exports share. Their names are public. */
#ifndef LW_TABLE_COLUMNS_H
#define LW_TABLE_COLUMNS_H

#include "table/table.h"

#define LW_PARAMETER_PREFIX "parameter_"
#define LW_SAMPLE_ID "sample_id" /* the last column in SQL */

enum lw_column {
    LW_COLUMN_BENCHMARK,
    LW_COLUMN_PHASE,
    LW_COLUMN_METRIC,
    LW_COLUMN_UNIT,
    LW_COLUMN_VALUE,
    LW_COLUMN_LAUNCH,
    LW_COLUMN_REPETITION,
    LW_COLUMN_FIRST_AXIS, /* one for each enum lw_axis */
    /* The parameters stand here, so that a line that is cut short cannot pass for another case. */
    LW_COLUMN_FLAGS = LW_COLUMN_FIRST_AXIS + LW_AXES,
    LW_COLUMN_MISSING,
    LW_COLUMN_CALLS,
    LW_COLUMN_SELF,
    LW_COLUMN_CALL_MIN,
    LW_COLUMN_CALL_MAX,
    LW_COLUMN_COVERAGE,
    LW_COLUMN_COMPLETE,
    LW_COLUMN_LAUNCH_ENDING,
    LW_COLUMN_KIND,
    LW_COLUMN_SCOPE,
    LW_COLUMN_FIRST_PROCESS,
    LW_COLUMN_FIRST_THREAD,
    LW_COLUMNS
};

enum {
    LW_SQLITE_APPLICATION_ID = 0x4c415057, /* "LAPW" */
    LW_SQLITE_VERSION = 1
};

struct lw_column_info {
    const char *name;
    enum lw_value_type type; /* a real column also holds integers that a double cannot */
};

extern const struct lw_column_info lw_columns[LW_COLUMNS];

enum {
    LW_ENDING_FACTS = 3
};

/* The facts of a bad ending. A launch_ending is the first that its launch has, as KEY=VALUE. */
extern const char *const lw_ending_facts[LW_ENDING_FACTS];

/* The column with this name, in any ASCII case and with " " for "_"; or -1. */
int lw_column_find(struct lw_span name);
/* Takes LW_PARAMETER_PREFIX off `name`, and says whether it was there. It ignores ASCII case. */
bool lw_column_take_prefix(struct lw_span *name);

static inline struct lw_value lw_text_value(struct lw_span text)
{
    return (struct lw_value){.type = LW_VALUE_TEXT, .text = text};
}

static inline struct lw_value lw_integer_value(int64_t integer)
{
    return (struct lw_value){.type = LW_VALUE_INTEGER, .integer = integer};
}

static inline struct lw_value lw_real_value(double real)
{
    return (struct lw_value){.type = LW_VALUE_REAL, .real = real};
}

#endif
