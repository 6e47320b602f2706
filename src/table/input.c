#include "table/input.h"

#include "table/readers/reader.h"
#include "table/records.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <unistd.h>

#define LOOKED_FOR                                                                                 \
    "looked for Lapwing records, an SQLite export, dfatool lines ([::] NAME | key=value ... | "    \
    "key=value ...), results of Extra-P, Google Benchmark, hyperfine or PrIM, and a CSV table "    \
    "with a header above rows of numbers"

static bool recognise_records(struct lw_span start)
{
    return lw_chunk_recognise((struct lw_span){start.data, LW_MIN(start.size, 64 << 10)});
}

static bool read_records(struct lw_input *input, struct lw_error *error)
{
    (void)error;
    if (lw_records_map(input->records, input->table, input->name, input->fd))
        return true;
    struct lw_buffer content;
    lw_stream_take_all(&input->stream, &content);
    lw_records_add(input->records, input->table, input->name, &content);
    return true;
}

static const struct lw_reader record_reader = {recognise_records, read_records};
extern const struct lw_reader lw_sqlite_reader, lw_long_csv_reader, lw_log_reader,
    lw_wide_csv_reader, lw_text_reader, lw_google_benchmark_reader, lw_hyperfine_reader,
    lw_extrap_json_reader, lw_extrap_text_reader, lw_prim_reader;

/* The first that recognises a file reads it. */
static const struct lw_reader *const readers[] = {
    &lw_sqlite_reader,    &record_reader,         &lw_google_benchmark_reader,
    &lw_hyperfine_reader, &lw_extrap_json_reader, &lw_long_csv_reader,
    &lw_log_reader,       &lw_extrap_text_reader, &lw_prim_reader,
    &lw_wide_csv_reader,  &lw_text_reader,
};

enum wanted {
    ANY_FILE,
    RECORD_FILES /* the others are only listed */
};

/* The device and inode of each file that any reading has had something from. */
static struct lw_intern used_files;

struct gathering {
    struct lw_table *table;
    const char *parameter_columns;
    struct lw_error *error;
    struct lw_records records;
    struct lw_intern seen; /* the device and inode of each file that has given something */
    /* Of the current INPUT. */
    size_t record_files, useful_files;
    bool has_workbook;
    LW_ARRAY(char *) foreign_files;
};

static const struct lw_reader *find_reader(struct lw_span start)
{
    for (size_t i = 0; i < LW_COUNT_OF(readers); i++)
        if (readers[i]->recognise(start))
            return readers[i];
    return NULL;
}

/* The formats of Excel and LibreOffice are zip archives, but for the old .xls. */
static bool is_workbook(struct lw_span start)
{
    return lw_span_starts_with(start, "PK\3\4") || lw_span_starts_with(start, "\xd0\xcf\x11\xe0");
}

static bool check_stream(struct lw_input *input, struct lw_error *error)
{
    const struct lw_stream *stream = &input->stream;
    if (stream->state == LW_STREAM_REFUSED)
        return lw_fail(error, "%s %s", input->name, stream->problem.message);
    if (stream->state == LW_STREAM_DAMAGED) {
        lw_table_warn(input->table, "damaged-file", "%s %s", input->name, stream->problem.message);
        input->table->lost_data = true;
    }
    return true;
}

/* `identity` is the file's key in gathering->seen. */
static bool read_stream(struct gathering *gathering, struct lw_input *input,
                        struct lw_span identity, enum wanted wanted)
{
    const struct lw_reader *reader = find_reader(lw_stream_peek(&input->stream));
    const bool has_records = reader == &record_reader;
    gathering->has_workbook |= !reader && is_workbook(lw_stream_peek(&input->stream));
    if (wanted == RECORD_FILES && reader && !has_records)
        return lw_array_push(&gathering->foreign_files, strdup(input->name));
    if (lw_intern_find(&gathering->seen, identity) != LW_NO_ID) {
        gathering->record_files += has_records;
        gathering->useful_files++;
        return true;
    }

    const size_t samples_before = input->table->samples.count;
    const bool read = !reader || reader->read(input, gathering->error);
    lw_input_report_faults(input);
    if (has_records || input->table->samples.count > samples_before) {
        lw_intern(&gathering->seen, identity);
        lw_intern(&used_files, identity);
        gathering->record_files += has_records;
        gathering->useful_files++;
    }
    return check_stream(input, gathering->error) && read;
}

static bool read_descriptor(struct gathering *gathering, int fd, const char *name,
                            enum wanted wanted)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return lw_fail(gathering->error, "cannot read %s: %s", name, strerror(errno));
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    struct lw_input input = {.name = name,
                             .fd = fd,
                             .table = gathering->table,
                             .records = &gathering->records,
                             .parameter_columns = gathering->parameter_columns};
    lw_stream_open(&input.stream, fd);
    const bool read = read_stream(gathering, &input, LW_SPAN_OF(identity), wanted);
    lw_stream_close(&input.stream);
    return read;
}

static bool read_file(struct gathering *gathering, const char *path, enum wanted wanted)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const bool read = read_descriptor(gathering, fd, path, wanted);
    if (fd >= 0)
        close(fd);
    return read;
}

/* One bad file does not cost the rest of its folder. */
static void set_aside(struct gathering *gathering)
{
    lw_table_warn(gathering->table, "unread-file", "%s", gathering->error->message);
    gathering->table->lost_data = true;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* Follows links, enters no folder twice, and passes over hidden names. */
static void find_records(struct gathering *gathering, char *folder)
{
    struct lw_intern entered = {0};
    FTS *tree = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_D) {
            const uint64_t identity[] = {entry->fts_statp->st_dev, entry->fts_statp->st_ino};
            const uint32_t known = lw_intern_count(&entered);
            if (lw_intern(&entered, LW_SPAN_OF(identity)) < known)
                fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
                   entry->fts_info == FTS_NS || entry->fts_info == FTS_SLNONE) {
            lw_error_set(gathering->error, "cannot read %s: %s", entry->fts_path,
                         strerror(entry->fts_info == FTS_SLNONE ? ENOENT : entry->fts_errno));
            set_aside(gathering);
        } else if (entry->fts_info == FTS_F &&
                   !read_file(gathering, entry->fts_path, RECORD_FILES)) {
            set_aside(gathering);
        }
    }
    if (tree)
        fts_close(tree);
    lw_intern_free(&entered);
}

/* Beside records, other files are a study's exports and output, and would count twice. */
static void read_folder(struct gathering *gathering, char *folder)
{
    find_records(gathering, folder);
    const size_t others = gathering->foreign_files.count;
    if (gathering->record_files > 0 && others > 0)
        lw_table_warn(gathering->table, "other-files",
                      "%s holds records, so %s%s not read with it; name a file to read it", folder,
                      gathering->foreign_files.items[0],
                      others > 1 ? " and its other foreign files are" : " is");
    LW_EACH(path, &gathering->foreign_files) {
        if (gathering->record_files == 0 && !read_file(gathering, *path, ANY_FILE))
            set_aside(gathering);
        free(*path);
    }
    lw_array_free(&gathering->foreign_files);
}

static bool read_input(struct gathering *gathering, char *path)
{
    const bool is_piped = strcmp(path, "-") == 0;
    const char *name = is_piped ? "standard input" : path;
    gathering->record_files = gathering->useful_files = 0;
    gathering->has_workbook = false;
    struct stat status;
    if (!is_piped && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        read_folder(gathering, path);
    else if (is_piped ? !read_descriptor(gathering, STDIN_FILENO, name, ANY_FILE)
                      : !read_file(gathering, path, ANY_FILE))
        return false;
    if (gathering->useful_files == 0 && gathering->has_workbook)
        return lw_fail(gathering->error,
                       "%s has no measurements that can be read: save a spreadsheet as CSV, or "
                       "unpack a zip archive",
                       name);
    return gathering->useful_files > 0 ||
           lw_fail(gathering->error, "%s has no measurements; " LOOKED_FOR, name);
}

bool lw_input_read(char *const *paths, int count, const char *parameter_columns,
                   struct lw_table *table, struct lw_error *error)
{
    struct gathering gathering = {
        .table = table, .parameter_columns = parameter_columns, .error = error};
    bool read = true;
    for (int i = 0; read && i < count; i++)
        read = read_input(&gathering, paths[i]);
    lw_records_finish(&gathering.records, table);
    lw_intern_free(&gathering.seen);
    if (read && table->samples.count == 0 && table->launches.count == 0)
        return lw_fail(error, "%s has no measurements; " LOOKED_FOR,
                       count == 1 ? paths[0] : "the input");
    return read;
}

bool lw_input_has_used(const struct stat *file)
{
    const uint64_t identity[] = {file->st_dev, file->st_ino};
    return lw_intern_find(&used_files, LW_SPAN_OF(identity)) != LW_NO_ID;
}
