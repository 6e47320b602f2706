#include "output/exports/sqlite.h"

#include "output/exports/rows.h"

#include <ctype.h>
#include <errno.h>
#include <lapwing.h>
#include <unistd.h>

enum {
    MOST_ROWS_IN_MEMORY = 250000
};

enum statement {
    ABOUT,
    LAUNCH,
    FACT,
    UNCLOSED,
    WARNING,
    PARAMETER,
    CALL_LENGTH,
    SAMPLE,
    STATEMENTS
};

static const struct {
    const char *name, *columns, *places;
} tables[] = {
    [ABOUT] = {"about", "key TEXT PRIMARY KEY, value", "?, ?"},
    [LAUNCH] = {"launches", "launch TEXT PRIMARY KEY, complete INTEGER", "?, ?"},
    [FACT] = {"provenance", "launch TEXT REFERENCES launches, key TEXT, value TEXT", "?, ?, ?"},
    [UNCLOSED] = {"unclosed", "launch TEXT REFERENCES launches, phase TEXT, calls INTEGER",
                  "?, ?, ?"},
    [WARNING] = {"warnings", "code TEXT, message TEXT", "?, ?"},
    [PARAMETER] = {"parameters", "name TEXT, column_name TEXT PRIMARY KEY", "?, ?"},
    [CALL_LENGTH] = {"call_lengths",
                     "sample_id INTEGER REFERENCES samples, length REAL, calls INTEGER, "
                     "bucket INTEGER, tick REAL",
                     "?, ?, ?, ?, ?"},
};

struct builder {
    const struct lw_table *table;
    sqlite3 *database;
    sqlite3_stmt *inserts[STATEMENTS];
    struct lw_rows rows;
    bool with_call_lengths;
    bool failed; /* and nothing more is tried, so that the database keeps its message */
};

#define INSERT(builder, statement, ...)                                                            \
    insert(builder, statement, (struct lw_value[]){__VA_ARGS__},                                   \
           sizeof((struct lw_value[]){__VA_ARGS__}) / sizeof(struct lw_value))

static void insert(struct builder *builder, enum statement statement, const struct lw_value *values,
                   size_t count)
{
    builder->failed = builder->failed || !lw_sql_insert(builder->inserts[statement], values, count);
}

static void execute(struct builder *builder, const char *sql)
{
    builder->failed =
        builder->failed || sqlite3_exec(builder->database, sql, NULL, NULL, NULL) != SQLITE_OK;
}

static void create(struct builder *builder, enum statement statement, const char *name,
                   const char *columns, const char *places)
{
    struct lw_buffer sql = {0};
    lw_buffer_printf(&sql, "CREATE TABLE %s (%s)", name, columns);
    execute(builder, lw_buffer_text(&sql));
    lw_buffer_clear(&sql);
    lw_buffer_printf(&sql, "INSERT INTO %s VALUES (%s)", name, places);
    builder->failed =
        builder->failed || sqlite3_prepare_v2(builder->database, lw_buffer_text(&sql), -1,
                                              &builder->inserts[statement], NULL) != SQLITE_OK;
    lw_buffer_free(&sql);
}

static struct lw_value text(const struct builder *builder, uint32_t id)
{
    return lw_text_value(lw_intern_key(&builder->table->texts, id));
}

static struct lw_value word(const char *literal)
{
    return lw_text_value(lw_span(literal));
}

/* SQL does not tell parameter_N from parameter_n, so the second gets a number. */
static void name_parameter(struct builder *builder, const char *parameter, struct lw_intern *taken,
                           struct lw_buffer *name)
{
    struct lw_buffer folded = {0};
    const uint32_t known = lw_intern_count(taken);
    for (uint32_t attempt = 1; lw_intern_count(taken) == known; attempt++) {
        lw_buffer_clear(name);
        lw_buffer_printf(name, LW_PARAMETER_PREFIX "%s", parameter);
        if (attempt > 1)
            lw_buffer_printf(name, "_%u", attempt);
        lw_buffer_clear(&folded);
        for (size_t i = 0; i < name->size; i++)
            lw_buffer_add_char(&folded, (char)tolower((uint8_t)name->data[i]));
        lw_intern(taken, lw_buffer_span(&folded));
    }
    lw_buffer_free(&folded);
    INSERT(builder, PARAMETER, word(parameter), lw_text_value(lw_buffer_span(name)));
}

/* A declared type would make SQLite round the integers that a double cannot hold. */
static const char *declared_type(const struct lw_rows_column *column)
{
    static const char *const names[] = {"", " INTEGER", " REAL", " TEXT"};
    return column->name == lw_columns[LW_COLUMN_VALUE].name ? "" : names[column->type];
}

static void create_samples(struct builder *builder)
{
    struct lw_buffer columns = {0}, places = {0}, name = {0};
    struct lw_intern taken = {0};
    LW_EACH(column, &builder->rows.columns) {
        if (column->is_parameter)
            name_parameter(builder, column->name, &taken, &name);
        char *quoted = column->is_parameter ? sqlite3_mprintf("\"%w\"", lw_buffer_text(&name))
                                            : sqlite3_mprintf("%s", column->name);
        if (!quoted)
            lw_out_of_memory();
        lw_buffer_printf(&columns, "%s%s, ", quoted, declared_type(column));
        lw_buffer_add_text(&places, "?, ");
        sqlite3_free(quoted);
    }
    lw_buffer_add_text(&columns, LW_SAMPLE_ID " INTEGER PRIMARY KEY");
    lw_buffer_add_text(&places, "NULL");
    create(builder, SAMPLE, "samples", lw_buffer_text(&columns), lw_buffer_text(&places));
    lw_buffer_free(&columns);
    lw_buffer_free(&places);
    lw_buffer_free(&name);
    lw_intern_free(&taken);
}

static void add_samples(struct builder *builder)
{
    struct lw_rows *rows = &builder->rows;
    for (int64_t id = 1; !builder->failed && lw_rows_next(rows); id++) {
        insert(builder, SAMPLE, rows->cells, rows->columns.count);
        const struct lw_detail *detail = rows->detail;
        for (uint32_t i = 0; builder->with_call_lengths && i < detail->buckets; i++) {
            const struct lw_bucket *bucket = &rows->buckets[i];
            INSERT(builder, CALL_LENGTH, lw_integer_value(id),
                   lw_real_value(lw_bucket_ticks(bucket->index) * detail->tick),
                   lw_integer_value((int64_t)bucket->count), lw_integer_value(bucket->index),
                   lw_real_value(detail->tick));
        }
    }
}

static void add_launches(struct builder *builder)
{
    const struct lw_table *table = builder->table;
    for (uint32_t id = 0; id < table->launches.count; id++) {
        const struct lw_value name = lw_text_value(lw_rows_launch_name(&builder->rows, id));
        INSERT(builder, LAUNCH, name, lw_integer_value(table->launches.items[id].complete));
        LW_EACH(fact, &table->launches.items[id].provenance)
            INSERT(builder, FACT, name, text(builder, fact->key), text(builder, fact->value));
    }
    struct lw_buffer path = {0};
    LW_EACH(unclosed, &table->unclosed) {
        lw_buffer_clear(&path);
        lw_table_add_path(table, unclosed->phase, &path);
        INSERT(builder, UNCLOSED,
               lw_text_value(lw_rows_launch_name(&builder->rows, unclosed->launch)),
               lw_text_value(lw_buffer_span(&path)), lw_integer_value((int64_t)unclosed->calls));
    }
    lw_buffer_free(&path);
}

static void add_notes(struct builder *builder)
{
    const struct lw_table *table = builder->table;
    INSERT(builder, ABOUT, word("lapwing_version"), word(LAPWING_VERSION));
    INSERT(builder, ABOUT, word("lost_data"), lw_integer_value(table->lost_data));
    for (uint32_t id = 0; id < lw_intern_count(&table->warnings); id++) {
        const struct lw_warning *warning = lw_table_warning(table, id);
        INSERT(builder, WARNING, text(builder, warning->code), text(builder, warning->message));
    }
}

static struct lw_database open_database(const struct lw_table *table, bool with_call_lengths)
{
    const uint64_t rows = table->samples.count + lw_spool_count(table) +
                          (with_call_lengths ? table->buckets.count : 0);
    struct lw_database database = {NULL, -1};
    /* The buckets of spooled samples are not counted, and outnumber them many times. */
    if (rows > MOST_ROWS_IN_MEMORY || (with_call_lengths && lw_spool_count(table) > 0))
        database.connection = lw_sql_open_on_disk(&database.fd);
    if (!database.connection)
        database.connection = lw_sql_open();
    return database;
}

bool lw_database_build(struct lw_database *database, const struct lw_export *export,
                       bool with_call_lengths, struct lw_error *error)
{
    *database = open_database(export->table, with_call_lengths);
    struct builder builder = {.table = export->table,
                              .database = database->connection,
                              .with_call_lengths = with_call_lengths};
    lw_rows_begin(&builder.rows, export);
    char start[128];
    snprintf(start, sizeof start, "PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN",
             LW_SQLITE_APPLICATION_ID, LW_SQLITE_VERSION);
    execute(&builder, start);
    for (enum statement i = 0; i < LW_COUNT_OF(tables); i++)
        create(&builder, i, tables[i].name, tables[i].columns, tables[i].places);
    create_samples(&builder);
    add_samples(&builder);
    add_launches(&builder);
    add_notes(&builder);
    execute(&builder, "COMMIT");
    if (builder.failed)
        lw_error_set(error, "SQLite cannot hold these samples (%s); keep fewer with --benchmark%s",
                     sqlite3_errmsg(builder.database),
                     database->fd >= 0 ? ", or set TMPDIR to a folder with more room" : "");
    for (int i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(builder.inserts[i]);
    return lw_rows_end(&builder.rows, error) && !builder.failed;
}

void lw_database_close(struct lw_database *database)
{
    sqlite3_close(database->connection);
    if (database->fd >= 0)
        close(database->fd);
}

static bool copy_file(int fd, FILE *out, struct lw_error *error)
{
    char block[1 << 16];
    ssize_t size = 0;
    while (!ferror(out) && (size = read(fd, block, sizeof block)) > 0)
        fwrite(block, 1, (size_t)size, out);
    return size >= 0 || lw_fail(error, "cannot read a temporary file back: %s", strerror(errno));
}

static bool copy_memory(sqlite3 *database, FILE *out, struct lw_error *error)
{
    sqlite3_int64 size_bytes;
    unsigned char *image = sqlite3_serialize(database, "main", &size_bytes, 0);
    if (!image)
        return lw_fail(error, "the database is too large for memory; set TMPDIR to a folder that "
                              "can be written, or export CSV");
    fwrite(image, 1, (size_t)size_bytes, out);
    sqlite3_free(image);
    return true;
}

bool lw_sqlite_write(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    struct lw_database database;
    const bool written = lw_database_build(&database, export, true, error) &&
                         (database.fd >= 0 ? copy_file(database.fd, out, error)
                                           : copy_memory(database.connection, out, error));
    lw_database_close(&database);
    return written;
}
