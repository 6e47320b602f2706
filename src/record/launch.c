#include "record/launch.h"

#include "base/clock.h"
#include "base/hash.h"
#include "record/job.h"
#include "record/provenance.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

uint64_t lw_random_id(void)
{
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
        id = lw_hash_mix(lw_hash_mix(lw_monotonic_ns(), (uint64_t)getpid()), (uintptr_t)&id);
    return id;
}

void lw_record_file_start(struct lw_record_file *record, const char *folder)
{
    record->launch = lw_random_id();
    lw_buffer_clear(&record->stem);
    lw_file_add_absolute(&record->stem, folder);
    lw_buffer_add_char(&record->stem, '/');
    lw_add_time_now(&record->stem, true);
    lw_buffer_printf(&record->stem, "-%016" PRIx64, record->launch);
}

/* No time is in the name, since the ranks could not agree on one. */
void lw_record_file_share(struct lw_record_file *record, const char *folder, uint64_t job)
{
    record->launch = job;
    lw_buffer_clear(&record->stem);
    lw_file_add_absolute(&record->stem, folder);
    lw_buffer_printf(&record->stem, "/job-%016" PRIx64, job);
}

bool lw_record_file_join(struct lw_record_file *record, const char *value)
{
    char *end;
    record->launch = strtoull(value, &end, 16);
    if (end != value + 16 || end[0] != ':' || end[1] != '/')
        return false;
    lw_buffer_add_text(&record->stem, end + 1);
    return true;
}

void lw_record_file_add_variable(const struct lw_record_file *record, struct lw_buffer *out)
{
    lw_buffer_printf(out, "%016" PRIx64 ":%s", record->launch, lw_buffer_text(&record->stem));
}

struct lw_span lw_record_file_folder(const struct lw_record_file *record)
{
    const char *stem = lw_buffer_text(&record->stem), *slash = strrchr(stem, '/');
    return (struct lw_span){stem, slash ? LW_MIN((size_t)(slash - stem), 300) : 0};
}

void lw_record_file_add_path(const struct lw_record_file *record, struct lw_buffer *out)
{
    struct lw_host host = lw_host();
    for (char *slash; (slash = strchr(host.name, '/'));)
        *slash = '_';
    lw_buffer_printf(out, "%s.%s%s", lw_buffer_text(&record->stem), host.name,
                     record->suffix ? record->suffix : LW_RECORD_SUFFIX);
}

static int open_file(struct lw_record_file *record)
{
    struct lw_buffer path = {0};
    lw_record_file_add_path(record, &path);
    errno = ENOMEM;
    if (!path.failed && !record->stem.failed && strchr(path.data, '/'))
        lw_held_file_take(&record->file, lw_file_open_to_append(path.data));
    const int cause = errno;
    lw_buffer_free(&path);
    errno = cause;
    return record->file.held ? record->file.fd : -1;
}

int lw_record_file_open(struct lw_record_file *record)
{
    const int fd = lw_held_file_fd(&record->file);
    return fd >= 0 ? fd : open_file(record);
}

bool lw_record_file_append(struct lw_record_file *record, enum lw_chunk_kind kind, uint64_t stream,
                           uint64_t offset, struct lw_span payload)
{
    const int fd = lw_record_file_open(record);
    if (fd < 0)
        return false;
    lw_buffer_clear(&record->pending);
    lw_chunk_add(&record->pending, &(struct lw_chunk){.kind = (uint16_t)kind,
                                                      .launch = record->launch,
                                                      .stream = stream,
                                                      .offset = offset,
                                                      .payload = payload});
    errno = ENOMEM;
    return !record->pending.failed && lw_file_write(fd, lw_buffer_span(&record->pending));
}

void lw_record_file_free(struct lw_record_file *record)
{
    lw_held_file_close(&record->file);
    lw_buffer_free(&record->stem);
    lw_buffer_free(&record->pending);
}

uint64_t lw_launch_seat(uint64_t launch)
{
    return launch + 1 + lw_mpi_rank();
}

socklen_t lw_launch_address(uint64_t launch, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    const int length = snprintf(address->sun_path + 1, sizeof address->sun_path - 1,
                                "lapwing-%016" PRIx64, launch);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

bool lw_peer_is_same_user(int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
