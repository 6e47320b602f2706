#include "launch/keeper.h"

#include "launch/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void lw_keeper_start(struct lw_keeper *keeper, const char *folder, uint64_t job)
{
    *keeper = (struct lw_keeper){0};
    if (job)
        lw_record_file_share(&keeper->record, folder, job);
    else
        lw_record_file_start(&keeper->record, folder);
    keeper->address = job ? lw_launch_seat(job) : keeper->record.launch;
    lw_record_file_add_path(&keeper->record, &keeper->first_path);
    lw_timeline_file_start(&keeper->timeline, &keeper->record);
}

static bool move_to_temporary(struct lw_record_file *record)
{
    const char *top = getenv("TMPDIR");
    struct lw_buffer stem = {0};
    lw_file_add_absolute(&stem, top && top[0] ? top : "/tmp");
    lw_buffer_add_text(&stem, "/lapwing-XXXXXX");
    if (!mkdtemp(stem.data)) {
        lw_buffer_free(&stem);
        return false;
    }
    lw_buffer_add_text(&stem, strrchr(lw_buffer_text(&record->stem), '/'));
    lw_buffer_free(&record->stem);
    record->stem = stem;
    lw_held_file_close(&record->file);
    return true;
}

static void append(void *context, const struct lw_chunk *chunk)
{
    struct lw_keeper *keeper = context;
    while (!keeper->is_lost && !lw_record_file_append(&keeper->record, chunk->kind, chunk->stream,
                                                      chunk->offset, chunk->payload)) {
        const bool was_first = keeper->cause == 0;
        keeper->cause = was_first ? errno : keeper->cause;
        keeper->is_lost = !was_first || !move_to_temporary(&keeper->record);
    }
}

void lw_keeper_append(struct lw_keeper *keeper, enum lw_chunk_kind kind, uint64_t stream,
                      uint64_t offset, const struct lw_buffer *payload)
{
    append(keeper, &(struct lw_chunk){.kind = (uint16_t)kind,
                                      .stream = stream,
                                      .offset = offset,
                                      .payload = lw_buffer_span(payload)});
}

void lw_keeper_append_spans(struct lw_keeper *keeper, uint64_t stream, uint64_t serial,
                            const struct lw_buffer *payload)
{
    lw_timeline_file_append(&keeper->timeline, stream, serial, lw_buffer_span(payload));
}

/* A command such as `make clean check` may have removed the folder. The file is still open here. */
static void restore_if_removed(struct lw_keeper *keeper)
{
    const int fd = lw_held_file_fd(&keeper->record.file);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || status.st_nlink > 0)
        return;
    const int removed = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (removed < 0)
        return;
    lw_held_file_close(&keeper->record.file);
    struct lw_buffer path = {0};
    lw_buffer_printf(&path, "/proc/self/fd/%d", removed);
    lw_chunks_visit(path.data, append, keeper);
    close(removed);
    lw_buffer_free(&path);
}

void lw_keeper_finish(struct lw_keeper *keeper, struct lw_buffer *path)
{
    restore_if_removed(keeper);
    /* Nothing of ours is in a file that was refused. */
    if (keeper->cause != 0 && keeper->cause != EEXIST)
        lw_chunks_visit(lw_buffer_text(&keeper->first_path), append, keeper);
    if (keeper->is_lost)
        lw_buffer_add(path, lw_buffer_span(&keeper->first_path));
    else
        lw_record_file_add_path(&keeper->record, path);
    lw_record_file_free(&keeper->record);
    lw_record_file_free(&keeper->timeline.record);
    lw_buffer_free(&keeper->first_path);
}
