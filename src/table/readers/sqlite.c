/* Lapwing's own SQLite export. In its messages, a sample's id stands for the line. */
#include "table/readers/rows.h"
#include "table/sql.h"

#include <math.h>

enum {
    SKIPPED = -1,
    SAMPLE_ID = -2,
    WRITE_VERSION_OFFSET = 18,
    HEADER_BYTES = 100
};

struct database_reader {
    struct lw_table *table;
    sqlite3 *database;
    struct lw_row_reader rows;
    struct lw_intern parameter_columns;
    LW_ARRAY(uint32_t) parameter_names; /* text, by id in `parameter_columns` */
    /* By column of samples: an enum lw_column, LW_COLUMNS + a parameter, SKIPPED or SAMPLE_ID. */
    LW_ARRAY(int) roles;
    struct lw_intern sample_ids;
    LW_ARRAY(size_t) samples; /* by id in `sample_ids` */
    int64_t application_id, version;
};

static struct lw_span text_at(sqlite3_stmt *row, int column)
{
    const struct lw_value value = lw_sql_column(row, column);
    return value.type == LW_VALUE_TEXT ? value.text : lw_span("");
}

static void take_application_id(struct database_reader *reader, sqlite3_stmt *row)
{
    reader->application_id = sqlite3_column_int64(row, 0);
}

static void take_version(struct database_reader *reader, sqlite3_stmt *row)
{
    reader->version = sqlite3_column_int64(row, 0);
}

static void take_loss(struct database_reader *reader, sqlite3_stmt *row)
{
    reader->table->lost_data |= sqlite3_column_int64(row, 0) != 0;
}

static void take_warning(struct database_reader *reader, sqlite3_stmt *row)
{
    lw_table_warn(reader->table, text_at(row, 0).data, "%s", text_at(row, 1).data);
}

static void take_launch(struct database_reader *reader, sqlite3_stmt *row)
{
    const uint32_t launch = lw_row_reader_launch(&reader->rows, text_at(row, 0));
    reader->table->launches.items[launch].complete = sqlite3_column_int64(row, 1) != 0;
}

static void take_fact(struct database_reader *reader, sqlite3_stmt *row)
{
    lw_table_add_fact(reader->table, lw_row_reader_launch(&reader->rows, text_at(row, 0)),
                      text_at(row, 1), text_at(row, 2));
}

static void take_unclosed(struct database_reader *reader, sqlite3_stmt *row)
{
    const struct lw_unclosed unclosed = {lw_row_reader_launch(&reader->rows, text_at(row, 0)),
                                         lw_row_reader_phase(&reader->rows, lw_sql_column(row, 1)),
                                         (uint64_t)sqlite3_column_int64(row, 2)};
    if (unclosed.phase != LW_NO_ID)
        (void)lw_array_push(&reader->table->unclosed, unclosed);
}

static void take_parameter(struct database_reader *reader, sqlite3_stmt *row)
{
    const uint32_t name = lw_table_add_text(reader->table, text_at(row, 0));
    LW_EACH(known, &reader->parameter_names)
        if (*known == name || reader->parameter_names.count == LW_MAX_COLUMNS)
            return;
    if (lw_intern(&reader->parameter_columns, text_at(row, 1)) == reader->parameter_names.count) {
        (void)lw_array_push(&reader->parameter_names, name);
        lw_intern(&reader->table->parameter_names, text_at(row, 0)); /* to keep their order */
    }
}

static void find_roles(struct database_reader *reader, sqlite3_stmt *row)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const struct lw_span name = lw_span(sqlite3_column_name(row, i));
        const uint32_t parameter = lw_intern_find(&reader->parameter_columns, name);
        const int role = parameter != LW_NO_ID            ? LW_COLUMNS + (int)parameter
                         : lw_span_is(name, LW_SAMPLE_ID) ? SAMPLE_ID
                                                          : lw_column_find(name);
        /* The provenance has a launch's ending, in its place among the other facts. */
        (void)lw_array_push(&reader->roles, role == LW_COLUMN_LAUNCH_ENDING ? SKIPPED : role);
    }
}

static void take_sample(struct database_reader *reader, sqlite3_stmt *row)
{
    struct lw_table *table = reader->table;
    if (reader->roles.count == 0)
        find_roles(reader, row);
    int64_t id = 0;
    for (int i = 0; i < (int)reader->roles.count; i++) {
        const int role = reader->roles.items[i];
        const struct lw_value value = lw_sql_column(row, i);
        if (role == SKIPPED || value.type == LW_VALUE_UNSET)
            continue;
        if (role == SAMPLE_ID) {
            id = sqlite3_column_int64(row, i);
        } else if (role < LW_COLUMNS) {
            reader->rows.cells[role] = value;
        } else {
            const struct lw_span name =
                lw_intern_key(&table->texts, reader->parameter_names.items[role - LW_COLUMNS]);
            (void)lw_array_push(&reader->rows.parameters,
                                lw_table_add_parameter(table, name, value));
        }
    }
    reader->rows.input->line = (uint64_t)id;
    if (lw_row_reader_add(&reader->rows) &&
        lw_intern(&reader->sample_ids, LW_SPAN_OF(id)) == reader->samples.count)
        (void)lw_array_push(&reader->samples, table->samples.count - 1);
}

/* A sample's buckets come together, in order. */
static void take_bucket(struct database_reader *reader, sqlite3_stmt *row)
{
    struct lw_table *table = reader->table;
    const int64_t id = sqlite3_column_int64(row, 0), index = sqlite3_column_int64(row, 1);
    const int64_t calls = sqlite3_column_int64(row, 2);
    const uint32_t known = lw_intern_find(&reader->sample_ids, LW_SPAN_OF(id));
    if (known == LW_NO_ID || index < 0 || index >= LW_BUCKETS || calls <= 0)
        return;
    struct lw_sample *sample = &table->samples.items[reader->samples.items[known]];
    if (sample->detail == 0) {
        const struct lw_detail plain = *lw_table_detail(table, 0);
        sample->detail = (uint32_t)table->details.count;
        (void)lw_array_push(&table->details, plain);
    }
    struct lw_detail *detail = &table->details.items[sample->detail];
    if (detail->buckets++ == 0)
        detail->first_bucket = (uint32_t)table->buckets.count;
    detail->tick = sqlite3_column_type(row, 3) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 3);
    (void)lw_array_push(&table->buckets, (struct lw_bucket){(uint32_t)index, (uint64_t)calls});
}

static const struct part {
    const char *sql;
    void (*take)(struct database_reader *reader, sqlite3_stmt *row);
} identity[] = {{"PRAGMA application_id", take_application_id},
                {"PRAGMA user_version", take_version}},
  content[] = {
      {"SELECT launch, complete FROM launches ORDER BY rowid", take_launch},
      {"SELECT name, column_name FROM parameters ORDER BY rowid", take_parameter},
      {"SELECT * FROM samples", take_sample},
      {"SELECT sample_id, bucket, calls, tick FROM call_lengths ORDER BY 1, 2", take_bucket},
      {"SELECT launch, key, value FROM provenance", take_fact},
      {"SELECT launch, phase, calls FROM unclosed", take_unclosed},
      {"SELECT code, message FROM warnings", take_warning},
      {"SELECT value FROM about WHERE key = 'lost_data'", take_loss}};

static bool read_parts(struct database_reader *reader, const struct part *parts, size_t count,
                       struct lw_error *error)
{
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        sqlite3_stmt *statement;
        int result = sqlite3_prepare_v2(reader->database, parts[i].sql, -1, &statement, NULL);
        while (statement && (result = sqlite3_step(statement)) == SQLITE_ROW)
            parts[i].take(reader, statement);
        read = result == SQLITE_DONE ||
               lw_fail(error, "%s is damaged (%s); export it again", reader->rows.input->name,
                       sqlite3_errmsg(reader->database));
        sqlite3_finalize(statement);
    }
    return read;
}

static bool read_database(struct database_reader *reader, struct lw_error *error)
{
    const char *name = reader->rows.input->name;
    if (!read_parts(reader, identity, LW_COUNT_OF(identity), error))
        return false;
    if (reader->application_id != LW_SQLITE_APPLICATION_ID)
        return lw_fail(error,
                       "%s is an SQLite database, but no export of Lapwing's; save one of "
                       "its tables as CSV",
                       name);
    if (reader->version != LW_SQLITE_VERSION)
        return lw_fail(error,
                       "%s has schema version %jd, and this Lapwing reads %d; use a newer one",
                       name, (intmax_t)reader->version, LW_SQLITE_VERSION);
    if (read_parts(reader, content, LW_COUNT_OF(content), error))
        return true;
    if (reader->samples.count == 0)
        return false;
    lw_table_warn(reader->table, "damaged-file", "%s (the first %zu samples are used)",
                  error->message, reader->samples.count);
    reader->table->lost_data = true;
    return true;
}

static bool read_sqlite(struct lw_input *input, struct lw_error *error)
{
    struct lw_buffer image;
    lw_stream_take_all(&input->stream, &image);
    /* A tool may have switched it to write-ahead logging, which an image in memory cannot use. */
    if (image.size >= HEADER_BYTES)
        memset(image.data + WRITE_VERSION_OFFSET, 1, 2);
    struct database_reader reader = {
        .table = input->table, .database = lw_sql_open(), .rows.input = input};
    /* A view in a table's place could run for ever. */
    sqlite3_db_config(reader.database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_deserialize(reader.database, "main", (unsigned char *)image.data,
                        (sqlite3_int64)image.size, (sqlite3_int64)image.size,
                        SQLITE_DESERIALIZE_READONLY);
    const bool read = read_database(&reader, error);
    sqlite3_close(reader.database);
    lw_buffer_free(&image);
    lw_row_reader_free(&reader.rows);
    lw_intern_free(&reader.parameter_columns);
    lw_array_free(&reader.parameter_names);
    lw_array_free(&reader.roles);
    lw_intern_free(&reader.sample_ids);
    lw_array_free(&reader.samples);
    return read;
}

static bool recognise_sqlite(struct lw_span start)
{
    static const char magic[] = "SQLite format 3";
    return start.size >= HEADER_BYTES && memcmp(start.data, magic, sizeof magic) == 0;
}

const struct lw_reader lw_sqlite_reader = {recognise_sqlite, read_sqlite};
