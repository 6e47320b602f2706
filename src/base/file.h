/* Files, used so that a measured program never notices. Failures leave their cause in errno. */
#ifndef LW_BASE_FILE_H
#define LW_BASE_FILE_H

#include "base/buffer.h"

#include <stdint.h>
#include <sys/types.h>

/* Replaces `content` with at most `limit_bytes` of the file. */
bool lw_file_read(const char *path, size_t limit_bytes, struct lw_buffer *content);
/* The same for /proc/PID/NAME. */
bool lw_file_read_proc(pid_t pid, const char *name, size_t limit_bytes, struct lw_buffer *content);
/* Replaces `content` with the file's first line, without surrounding space. */
bool lw_file_read_line(const char *path, struct lw_buffer *content);
/* Writes everything. A closed pipe or a size limit is an error here, not a signal. */
bool lw_file_write(int fd, struct lw_span bytes);
/*
 * Opens a file to append to, or makes it and its folders; `path` is absolute, and is put back as it
 * was. Its name may have been foreseen in a folder where anyone may write, so a link, a pipe, or
 * another user's file in such a folder is refused with EEXIST.
 */
int lw_file_open_to_append(char *path);
/* Like mkdir -p. */
bool lw_file_make_folder(const char *path);
/* Adds `path`, made absolute, so that it outlasts a chdir. */
void lw_file_add_absolute(struct lw_buffer *out, const char *path);
/* What stands in for "/" before sysfs and procfs paths: LAPWING_SYSROOT, or "". */
const char *lw_sysroot(void);

/* The I/O that Lapwing has caused in this process, which the `io` counters take out again. */
struct lw_own_io {
    uint64_t read_bytes, reads, written_bytes, writes;
    bool wanted;
};
extern __attribute__((visibility("hidden"))) struct lw_own_io lw_own_io;

/* Each takes the result of one call. */
static inline void lw_own_io_add_read(int64_t result_bytes)
{
    if (!__atomic_load_n(&lw_own_io.wanted, __ATOMIC_RELAXED))
        return;
    __atomic_fetch_add(&lw_own_io.read_bytes, (uint64_t)LW_MAX(result_bytes, 0), __ATOMIC_RELAXED);
    __atomic_fetch_add(&lw_own_io.reads, 1, __ATOMIC_RELAXED);
}

static inline void lw_own_io_add_write(int64_t result_bytes)
{
    __atomic_fetch_add(&lw_own_io.written_bytes, (uint64_t)LW_MAX(result_bytes, 0),
                       __ATOMIC_RELAXED);
    __atomic_fetch_add(&lw_own_io.writes, 1, __ATOMIC_RELAXED);
}

/*
 * A descriptor kept open inside someone else's program, which may close it and get the same
 * number for a file of its own. All zeroes holds nothing.
 */
struct lw_held_file {
    bool held;
    int fd;
    dev_t device;
    ino_t inode;
};

/* Takes `fd` over, and moves it clear of the standard streams. A negative one fails. */
bool lw_held_file_take(struct lw_held_file *file, int fd);
/* The descriptor if it is still ours, else -1. */
int lw_held_file_fd(struct lw_held_file *file);
void lw_held_file_close(struct lw_held_file *file);

#endif
