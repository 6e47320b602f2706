#include "counters/sysfs.h"

#include "base/buffer.h"
#include "base/number.h"
#include "counters/keep.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <unistd.h>

const char *lw_sysfs_path(const char *path)
{
    struct lw_buffer root = {0};
    if (lw_sysroot()[0])
        lw_file_add_absolute(&root, lw_sysroot());
    const char *kept = lw_keep("%s%s", lw_buffer_text(&root), path);
    lw_buffer_free(&root);
    return kept;
}

int lw_sysfs_lines(const char *path, void (*take)(struct lw_span line, void *context),
                   void *context)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    char block[4096];
    struct lw_span rest = {block, 0};
    int error = 0;
    for (;;) {
        const ssize_t got = read(fd, block + rest.size, sizeof block - rest.size);
        lw_own_io_add_read(got);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0) {
            error = got < 0 ? errno : 0;
            break;
        }
        rest.size += (size_t)got;
        while (memchr(rest.data, '\n', rest.size))
            take(lw_span_split(&rest, '\n'), context);
        if (rest.size == sizeof block) {
            const char *space = memrchr(block, ' ', sizeof block);
            const struct lw_span piece = {block, space ? (size_t)(space + 1 - block) : rest.size};
            take(piece, context);
            rest = lw_span_after(rest, piece.size);
        }
        rest.data = memmove(block, rest.data, rest.size);
    }
    if (rest.size > 0 && error == 0)
        take(rest, context);
    close(fd);
    return error;
}

int lw_sysfs_write(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    const ssize_t written = write(fd, text, strlen(text));
    const int error = written < 0 ? errno : 0;
    lw_own_io_add_write(written);
    close(fd);
    return error;
}

const char *lw_sysfs_trouble(const char *path, int error)
{
    if (error == ENOENT)
        return lw_keep("there is no %s", path);
    const bool forbidden = error == EACCES || error == EPERM;
    return lw_keep("cannot use %s: %s%s", path, lw_errno_text(error),
                   forbidden ? "; see `lapwing doctor`" : "");
}

struct first_line {
    char text[256];
    bool seen;
};

static void take_first_line(struct lw_span line, void *context)
{
    struct first_line *first = context;
    line = lw_span_trim(line);
    if (!first->seen)
        memcpy(first->text, line.data, LW_MIN(line.size, sizeof first->text - 1));
    first->seen = true;
}

const char *lw_sysfs_text(const char *folder, const char *name)
{
    struct lw_buffer path = {0};
    lw_buffer_printf(&path, "%s/%s", folder, name);
    struct first_line first = {0};
    const int error = lw_sysfs_lines(lw_buffer_text(&path), take_first_line, &first);
    lw_buffer_free(&path);
    return error == 0 ? lw_keep("%s", first.text) : NULL;
}

struct lw_reading lw_sysfs_number(const char *path)
{
    struct first_line first = {0};
    struct lw_reading reading = {0};
    const int error = lw_sysfs_lines(path, take_first_line, &first);
    if (error != 0)
        reading.missing = lw_sysfs_trouble(path, error);
    else if (!lw_parse_unsigned((struct lw_span){first.text, strcspn(first.text, " @")},
                                &reading.value))
        reading.missing = lw_keep("%s holds \"%.40s\", not a count", path, first.text);
    return reading;
}

void lw_sysfs_read(struct lw_probe *probe, const struct lw_reading *since, struct lw_reading *now)
{
    (void)since;
    for (size_t i = 0; i < probe->count; i++)
        if (!probe->counters[i].absent)
            now[i] = lw_sysfs_number(probe->counters[i].path);
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

struct lw_file_names lw_sysfs_folder(const char *path, const char *pattern)
{
    struct lw_file_names names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0 &&
            !lw_array_push(&names, lw_keep("%s", entry->d_name)))
            break;
    closedir(folder);
    lw_array_sort(&names, compare_names);
    return names;
}

static struct lw_thread_path threads_folder(pid_t process)
{
    struct lw_thread_path path = {"/proc/self/task"};
    if (process != 0)
        snprintf(path.text, sizeof path.text, "/proc/%d/task", (int)process);
    return path;
}

struct lw_thread_path lw_sysfs_thread_path(pid_t process, pid_t thread, const char *file)
{
    struct lw_thread_path path = threads_folder(process);
    const size_t size = strlen(path.text);
    snprintf(path.text + size, sizeof path.text - size, "/%d/%s", (int)thread, file);
    return path;
}

struct lw_thread_ids lw_sysfs_threads(pid_t process)
{
    struct lw_thread_ids threads = {0};
    DIR *folder = opendir(threads_folder(process).text);
    if (!folder)
        return threads;
    uint64_t id;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (lw_parse_unsigned(lw_span(entry->d_name), &id) && !lw_array_push(&threads, (pid_t)id)) {
            lw_array_free(&threads);
            break;
        }
    }
    closedir(folder);
    return threads;
}

struct lw_reading lw_word_reading(struct lw_span words, uint64_t index, const char *path)
{
    struct lw_span word = lw_span_take_word(&words);
    for (; index > 0; index--)
        word = lw_span_take_word(&words);
    struct lw_reading reading = {0};
    if (!lw_parse_unsigned(word, &reading.value))
        reading.missing = lw_keep("%s holds \"%.*s\", not a count", path, LW_SPAN_ARGS(word));
    return reading;
}

bool lw_next_range(struct lw_span *rest, uint64_t *first, uint64_t *last)
{
    struct lw_span range = lw_span_trim(lw_span_split(rest, ','));
    if (!lw_parse_unsigned(lw_span_split(&range, '-'), first))
        return false;
    *last = *first;
    return range.size == 0 || (lw_parse_unsigned(range, last) && *last >= *first);
}

bool lw_parse_hexadecimal(struct lw_span text, uint64_t *value)
{
    static const char digits[] = "0123456789abcdef";
    if (lw_span_starts_with(text, "0x"))
        text = lw_span_after(text, 2);
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        const char *digit =
            memchr(digits, c >= 'A' && c <= 'F' ? c - 'A' + 'a' : c, sizeof digits - 1);
        if (!digit || *value >> 60)
            return false;
        *value = *value << 4 | (uint64_t)(digit - digits);
    }
    return text.size > 0;
}
