#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct lw_own_io lw_own_io;

bool lw_file_read(const char *path, size_t limit_bytes, struct lw_buffer *content)
{
    lw_buffer_clear(content);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    int cause = 0;
    while (cause == 0 && content->size < limit_bytes) {
        const size_t wanted = LW_MIN(LW_MAX(content->size, 4096), limit_bytes - content->size);
        if (!lw_buffer_reserve(content, wanted)) {
            cause = ENOMEM;
            break;
        }
        const ssize_t got = read(fd, content->data + content->size, wanted);
        lw_own_io_add_read(got);
        if (got == 0)
            break;
        if (got > 0)
            lw_buffer_cut(content, content->size + (size_t)got);
        else if (errno != EINTR)
            cause = errno;
    }
    close(fd);
    errno = cause;
    return cause == 0;
}

bool lw_file_read_proc(pid_t pid, const char *name, size_t limit_bytes, struct lw_buffer *content)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return lw_file_read(path, limit_bytes, content);
}

bool lw_file_read_line(const char *path, struct lw_buffer *content)
{
    if (!lw_file_read(path, 4096, content))
        return false;
    struct lw_span rest = lw_buffer_span(content);
    const struct lw_span line = lw_span_trim(lw_span_split(&rest, '\n'));
    if (content->data)
        memmove(content->data, line.data, line.size);
    lw_buffer_cut(content, line.size);
    return true;
}

static int write_fully(int fd, struct lw_span bytes)
{
    while (bytes.size > 0) {
        const ssize_t written = write(fd, bytes.data, bytes.size);
        lw_own_io_add_write(written);
        if (written > 0)
            bytes = lw_span_after(bytes, (size_t)written);
        else if (written == 0)
            return ENOSPC;
        else if (errno == EAGAIN) /* a pipe or terminal that its other user made non-blocking */
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

bool lw_file_write(int fd, struct lw_span bytes)
{
    sigset_t signals, previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    const int cause = write_fully(fd, bytes);
    if (cause == EPIPE || cause == EFBIG) {
        sigemptyset(&signals);
        sigaddset(&signals, cause == EPIPE ? SIGPIPE : SIGXFSZ);
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = cause;
    return cause == 0;
}

/* Ownership alone tells nothing: some network file systems give every file one owner. */
static bool is_planted(const struct stat *file, const struct stat *folder)
{
    return !S_ISREG(file->st_mode) || (file->st_uid != geteuid() && (folder->st_mode & S_IWOTH) &&
                                       file->st_uid != folder->st_uid);
}

int lw_file_open_to_append(char *path)
{
    char *slash = strrchr(path, '/');
    struct stat folder;
    *slash = '\0';
    const bool has_folder =
        lw_file_make_folder(path) && stat(slash == path ? "/" : path, &folder) == 0;
    *slash = '/';
    if (!has_folder)
        return -1;
    const int fd =
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    const int cause = errno;
    struct stat file;
    const bool is_refused =
        (fd >= 0 ? fstat(fd, &file) : lstat(path, &file)) == 0 && is_planted(&file, &folder);
    if (is_refused && fd >= 0)
        close(fd);
    errno = is_refused ? EEXIST : cause;
    return is_refused ? -1 : fd;
}

bool lw_file_make_folder(const char *path)
{
    char *partial = strdup(path);
    const size_t length = strlen(path);
    int cause = partial ? 0 : ENOMEM;
    for (size_t end = 1; cause == 0 && end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        partial[end] = '\0';
        if (access(partial, F_OK) != 0 && mkdir(partial, 0777) != 0 && errno != EEXIST)
            cause = errno;
        partial[end] = path[end];
    }
    free(partial);
    errno = cause;
    return cause == 0;
}

void lw_file_add_absolute(struct lw_buffer *out, const char *path)
{
    char *folder = path[0] != '/' ? getcwd(NULL, 0) : NULL;
    if (folder)
        lw_buffer_printf(out, "%s/", strcmp(folder, "/") == 0 ? "" : folder);
    lw_buffer_add_text(out, path);
    free(folder);
}

const char *lw_sysroot(void)
{
    const char *root = secure_getenv("LAPWING_SYSROOT");
    return root ? root : "";
}

bool lw_held_file_take(struct lw_held_file *file, int fd)
{
    if (fd >= 0 && fd <= STDERR_FILENO) {
        const int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(fd);
        fd = moved;
    }
    struct stat status;
    if (fd < 0)
        return false;
    if (fstat(fd, &status) != 0) {
        close(fd);
        return false;
    }
    *file = (struct lw_held_file){true, fd, status.st_dev, status.st_ino};
    return true;
}

int lw_held_file_fd(struct lw_held_file *file)
{
    struct stat status;
    file->held = file->held && fstat(file->fd, &status) == 0 && status.st_dev == file->device &&
                 status.st_ino == file->inode;
    return file->held ? file->fd : -1;
}

void lw_held_file_close(struct lw_held_file *file)
{
    if (lw_held_file_fd(file) >= 0)
        close(file->fd);
    file->held = false;
}
