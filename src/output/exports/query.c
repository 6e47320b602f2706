#include "output/exports/query.h"

#include "base/number.h"
#include "base/suggestion.h"
#include "output/exports/aggregates.h"
#include "output/exports/sqlite.h"
#include "table/spool.h"

#include <time.h>

#define ONLY_READS "a query can only read; to change the tables, export them with --format sqlite"

enum {
    SPARE_MIB = 256, /* for a query's own work */
    STEPS_BETWEEN_LOOKS = 10000
};

static int add_name(void *list, int count, char **values, char **names)
{
    (void)count;
    (void)names;
    lw_intern(list, lw_span(values[0]));
    return 0;
}

static bool fail_with_schema(sqlite3 *database, struct lw_error *error)
{
    static const struct {
        const char *kind, *names, *heading;
    } unknowns[] = {{"no such column", "SELECT name FROM pragma_table_info('samples')",
                     "text goes in 'single quotes', and samples has"},
                    {"no such table",
                     "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name",
                     "there are"}};
    if (sqlite3_errcode(database) == SQLITE_AUTH)
        return lw_fail(error, ONLY_READS);
    struct lw_error cause;
    lw_error_set(&cause, "%s", sqlite3_errmsg(database));
    struct lw_span wrong = lw_span(cause.message);
    const struct lw_span kind = lw_span_split(&wrong, ':');
    for (size_t i = 0; i < LW_COUNT_OF(unknowns); i++) {
        if (!lw_span_is(kind, unknowns[i].kind))
            continue;
        struct lw_intern names = {0};
        sqlite3_exec(database, unknowns[i].names, add_name, &names, NULL);
        return lw_fail_unknown(error, lw_span_trim(wrong), &names, unknowns[i].heading,
                               "the query fails: %s", cause.message);
    }
    return lw_fail(error, "the query fails: %s; `lapwing query --help` gives the schema",
                   cause.message);
}

/* ATTACH, which VACUUM INTO uses too, and some pragmas are the ways from SQL to a file. */
static int authorise(void *context, int action, const char *first, const char *second,
                     const char *schema, const char *trigger)
{
    (void)context, (void)second, (void)schema, (void)trigger;
    if (action == SQLITE_PRAGMA)
        return sqlite3_strlike("table%", first, 0) == 0 ? SQLITE_OK : SQLITE_DENY;
    return action == SQLITE_ATTACH || action == SQLITE_DETACH ? SQLITE_DENY : SQLITE_OK;
}

static bool prepare(sqlite3 *database, const char *sql, struct lw_result *result,
                    struct lw_error *error)
{
    const char *rest;
    if (sqlite3_prepare_v2(database, sql, -1, &result->statement, &rest) != SQLITE_OK)
        return fail_with_schema(database, error);
    if (!result->statement)
        return lw_fail(error, "the query is empty; try 'SELECT * FROM samples LIMIT 10'");
    result->columns = sqlite3_column_count(result->statement);
    if (!sqlite3_stmt_readonly(result->statement) || result->columns == 0)
        return lw_fail(error, ONLY_READS);
    sqlite3_stmt *second;
    const bool is_alone =
        sqlite3_prepare_v2(database, rest, -1, &second, NULL) == SQLITE_OK && !second;
    sqlite3_finalize(second);
    return is_alone || lw_fail(error, "a query is one statement; WITH can name its steps");
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static int is_overdue(void *deadline_s)
{
    return processor_seconds() > *(const double *)deadline_s;
}

static bool explain_failure(sqlite3 *database, const struct lw_result *result, double timeout_s,
                            struct lw_error *error)
{
    if (result->is_too_long)
        return lw_fail(error,
                       "the result passes the limit of %d MiB for aligned text; add a LIMIT, "
                       "or use --format csv",
                       LW_MOST_ALIGNED_MIB);
    if (result->status == SQLITE_INTERRUPT)
        return lw_fail(error,
                       "the query has not ended after %s s of processor time; look for a "
                       "recursion or a join without a bound, or give a longer --timeout",
                       lw_format_rounded(timeout_s, 3).text);
    if (result->status == SQLITE_NOMEM)
        return lw_fail(error,
                       "the query needs too much memory; look for a recursion or a join "
                       "without a bound, or export with --format sqlite and query that file");
    return fail_with_schema(database, error);
}

/* A result shows only what was selected. The table has a sample with each set of flags. */
static void warn_of_flags(const struct lw_export *export, const struct lw_result *result)
{
    for (int i = 0; i < result->columns; i++)
        if (sqlite3_stricmp(sqlite3_column_name(result->statement, i), "flags") == 0)
            return;
    uint32_t flags = 0;
    LW_EACH(sample, &export->table->samples)
        if (lw_export_has(export, sample))
            flags |= sample->flags & ~(uint32_t)(LW_REPETITION_FLAGS | LW_FLAG_WAITING);
    struct lw_buffer names = {0};
    lw_flags_add(&names, flags);
    if (flags != 0)
        lw_table_warn(
            export->table, "flagged-samples",
            "samples of these inputs are flagged %s; select the column flags to see which",
            lw_buffer_text(&names));
    lw_buffer_free(&names);
}

static bool run(sqlite3 *database, const struct lw_query *query, const struct lw_export *export,
                double timeout_s, FILE *out, struct lw_error *error)
{
    lw_aggregates_register(database);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_set_authorizer(database, authorise, NULL);
    struct lw_result result = {.out = out};
    double deadline_s = processor_seconds() + timeout_s;
    sqlite3_progress_handler(database, STEPS_BETWEEN_LOOKS, is_overdue, &deadline_s);
    sqlite3_hard_heap_limit64(4 * sqlite3_memory_used() + ((int64_t)SPARE_MIB << 20));
    bool done = prepare(database, query->sql, &result, error) &&
                (!query->format->needs_distinct_names || lw_result_check_names(&result, error));
    if (done) {
        warn_of_flags(export, &result);
        lw_result_step(&result);
        if (result.status == SQLITE_ROW || result.status == SQLITE_DONE)
            query->format->write(&result);
        done = result.status == SQLITE_DONE || explain_failure(database, &result, timeout_s, error);
    }
    sqlite3_finalize(result.statement);
    sqlite3_progress_handler(database, 0, NULL, NULL);
    sqlite3_hard_heap_limit64(0);
    return done;
}

bool lw_query_run(const struct lw_query *query, const struct lw_export *export, FILE *out,
                  struct lw_error *error)
{
    const uint64_t samples = export->table->samples.count + lw_spool_count(export->table);
    const double timeout_s = query->timeout_s > 0 ? query->timeout_s : 10 + 60e-6 * (double)samples;
    struct lw_database database;
    const bool done =
        lw_database_build(&database, export, strcasestr(query->sql, "call_lengths"), error) &&
        run(database.connection, query, export, timeout_s, out, error);
    lw_database_close(&database);
    return done;
}
