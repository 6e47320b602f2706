/* Any file that a command takes as an INPUT. */
#include "fuzz.h"

#include "base/file.h"
#include "mpi/simulation.h"
#include "output/exports/sqlite.h"
#include "table/input.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

bool fuzz_read(struct lw_span content, struct lw_table *table)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    fuzz_require(ftruncate(fd, 0) == 0 &&
                     pwrite(fd, content.data, content.size, 0) == (ssize_t)content.size,
                 "a file in memory can be written");
    struct lw_error error = {""};
    const bool read = lw_input_read((char *[]){path}, 1, NULL, table, &error);
    fuzz_require(read || strstr(error.message, path), "a refusal names the file");
    fuzz_require(!read || !table->lost_data || lw_intern_count(&table->warnings) > 0 ||
                     lw_span_starts_with(content, "SQLite"),
                 "a loss is stated");
    return read;
}

void fuzz_file(struct lw_span input)
{
    struct lw_table table;
    lw_table_init(&table);
    if (fuzz_read(input, &table))
        fuzz_show(&table);
    lw_table_free(&table);
}

/* Without its first words a database would only be tried as text, which is slow. */
void fuzz_sqlite(struct lw_span input)
{
    static const char magic[] = "SQLite format 3";
    if (input.size >= sizeof magic && memcmp(input.data, magic, sizeof magic) == 0)
        fuzz_file(input);
}

static void sow_job(struct lw_intern *seeds)
{
    char folder[] = FUZZ_FOLDER;
    const struct simulation job = {.ranks = 3, .ranks_per_node = 3, .regions = 2, .functions = 2};
    fuzz_require(mkdtemp(folder) && simulate_job(folder, job), "a job can be simulated");
    fuzz_take_folder(seeds, folder);
}

void fuzz_sow_records(struct lw_intern *seeds)
{
    fuzz_add_files(seeds, FUZZ_SOURCE_DIR "/tests/fixtures/format-*/*.lwr");
    sow_job(seeds);
}

static void sow_export(struct lw_intern *seeds,
                       bool (*write)(const struct lw_export *, FILE *, struct lw_error *))
{
    struct lw_intern records = {0};
    fuzz_add_files(&records, FUZZ_SOURCE_DIR "/tests/fixtures/format-1/finished.lwr");
    struct lw_table table;
    struct lw_selection selection;
    struct lw_error error;
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    lw_table_init(&table);
    fuzz_require(
        fuzz_read(lw_intern_key(&records, 0), &table) &&
            lw_filter_select(&(struct lw_filter){0}, &table, &selection, &error) &&
            write(&(struct lw_export){.table = &table, .selection = &selection}, out, &error),
        "a fixture can be exported");
    fclose(out);
    lw_intern(seeds, (struct lw_span){bytes, size});
    free(bytes);
    lw_selection_free(&selection);
    lw_table_free(&table);
    lw_intern_free(&records);
}

void fuzz_sow_csv(struct lw_intern *seeds)
{
    sow_export(seeds, lw_csv_write);
}

/* In the usual pages, nearly every change would fall on the zeroes that fill them. */
static bool write_small_pages(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    struct lw_database database, copy; /* one in memory cannot change its pages */
    copy.connection = lw_sql_open_on_disk(&copy.fd);
    fuzz_require(lw_database_build(&database, export, true, error) && copy.connection,
                 "a database can be built");
    sqlite3_backup *backup =
        sqlite3_backup_init(copy.connection, "main", database.connection, "main");
    sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    sqlite3_exec(copy.connection, "PRAGMA page_size = 512; VACUUM", NULL, NULL, NULL);
    sqlite3_int64 size;
    unsigned char *image = sqlite3_serialize(copy.connection, "main", &size, 0);
    const bool written = image && fwrite(image, (size_t)size, 1, out) == 1;
    sqlite3_free(image);
    lw_database_close(&copy);
    lw_database_close(&database);
    return written;
}

void fuzz_sow_sqlite(struct lw_intern *seeds)
{
    sow_export(seeds, write_small_pages);
}

/* Stored without compression, so that a change of a byte is a change of the text. */
static void sow_gzip(struct lw_intern *seeds, struct lw_span text)
{
    z_stream gzip = {.next_in = (Bytef *)text.data, .avail_in = (uInt)text.size};
    fuzz_require(deflateInit2(&gzip, 0, Z_DEFLATED, 16 + MAX_WBITS, 1, 0) == Z_OK, "zlib starts");
    gzip.avail_out = (uInt)deflateBound(&gzip, text.size);
    char *packed = lw_allocate(gzip.avail_out, 1);
    gzip.next_out = (Bytef *)packed;
    deflate(&gzip, Z_FINISH);
    lw_intern(seeds, (struct lw_span){packed, gzip.total_out});
    deflateEnd(&gzip);
    free(packed);
}

static void sow_utf16(struct lw_intern *seeds, struct lw_span text)
{
    struct lw_buffer wide = {0};
    lw_buffer_add_text(&wide, "\xff\xfe");
    for (size_t i = 0; i < text.size; i++)
        lw_buffer_add(&wide, (struct lw_span){(char[]){text.data[i], 0}, 2});
    lw_intern(seeds, lw_buffer_span(&wide));
    lw_buffer_free(&wide);
}

void fuzz_sow_packed(struct lw_intern *seeds)
{
    struct lw_intern texts = {0};
    fuzz_add_files(&texts, FUZZ_SOURCE_DIR "/fuzz/seeds/*/plain");
    LW_EACH(text, &texts.keys) {
        sow_gzip(seeds, *text);
        sow_utf16(seeds, *text);
    }
    lw_intern_free(&texts);
}
