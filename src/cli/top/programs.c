#include "cli/top/programs.h"

#include "base/file.h"
#include "base/kin.h"
#include "base/number.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_STATUS_BYTES = 1 << 20,
    MOST_ANCESTORS = 1000
};

/* What follows `key` on its line of the status file, which is kept in `status`. */
static struct lw_span status_field(pid_t pid, const char *key, struct lw_buffer *status)
{
    struct lw_span rest = lw_file_read_proc(pid, "status", LONGEST_STATUS_BYTES, status)
                              ? lw_buffer_span(status)
                              : lw_span("");
    while (rest.size > 0) {
        const struct lw_span line = lw_span_split(&rest, '\n');
        if (lw_span_starts_with(line, key))
            return lw_span_trim(lw_span_after(line, strlen(key)));
    }
    return rest;
}

/* The process's id in its own namespace, which comes last on the line; or 0. */
static pid_t inner_pid(pid_t pid)
{
    struct lw_buffer status = {0};
    uint64_t number = 0;
    for (struct lw_span rest = status_field(pid, "NSpid:", &status); rest.size > 0;)
        lw_parse_unsigned(lw_span_split(&rest, '\t'), &number);
    lw_buffer_free(&status);
    return (pid_t)number;
}

bool lw_process_lives(pid_t pid)
{
    struct lw_buffer status = {0};
    const struct lw_span state = status_field(pid, "State:", &status);
    const bool lives = state.size > 0 && state.data[0] != 'Z' && state.data[0] != 'X';
    lw_buffer_free(&status);
    return lives;
}

static bool is_wanted(const struct lw_programs *programs, pid_t pid)
{
    for (int step = 0; programs->wanted.count > 0 && pid > 0 && step < MOST_ANCESTORS; step++) {
        LW_EACH(wanted, &programs->wanted)
            if (*wanted == pid)
                return true;
        pid = lw_kin_parent(pid);
    }
    return programs->wanted.count == 0;
}

static bool is_segment(int folder, const char *entry)
{
    static const char expected[] = "/memfd:" LW_SEGMENT_NAME " (deleted)";
    char target[sizeof expected];
    const ssize_t size = readlinkat(folder, entry, target, sizeof target);
    return size > 0 && lw_span_is((struct lw_span){target, (size_t)size}, expected);
}

static struct lw_program *find_known(const struct lw_programs *programs, pid_t pid, ino_t inode)
{
    LW_EACH(program, &programs->found)
        if (program->pid == pid && program->inode == inode)
            return program;
    return NULL;
}

static void adopt(struct lw_programs *programs, struct lw_program program, int fd)
{
    struct lw_error error;
    /* Only a file that cannot shrink is safe to map. */
    const int seals = fcntl(fd, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK)) {
        close(fd);
        return;
    }
    if (!lw_view_open(&program.view, fd, &error)) {
        lw_error_set(&programs->trouble, "process %d is left out: %.900s", program.pid,
                     error.message);
        return;
    }
    /* A supervisor holds the segments of others. In a container, a process has another number. */
    const pid_t owner = (pid_t)program.view.segment->pid;
    if (owner != program.pid && owner != inner_pid(program.pid)) {
        lw_view_close(&program.view);
        return;
    }
    lw_file_read_proc(program.pid, "comm", LONGEST_STATUS_BYTES, &program.name);
    lw_buffer_cut(&program.name, program.name.size - (program.name.size > 0));
    (void)lw_array_push(&programs->found, program);
}

static void search_process(struct lw_programs *programs, pid_t pid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    if (!folder && errno == EACCES && programs->wanted.count > 0)
        lw_error_set(&programs->trouble, "process %d may not be read; run this as its user", pid);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        if (!is_segment(dirfd(folder), entry->d_name) ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
            continue;
        struct lw_program *known = find_known(programs, pid, status.st_ino);
        if (known) {
            known->is_running = true;
            continue;
        }
        const int fd = openat(dirfd(folder), entry->d_name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd >= 0)
            adopt(programs,
                  (struct lw_program){.pid = pid, .inode = status.st_ino, .is_running = true}, fd);
        else if (errno != ENOENT)
            lw_error_set(&programs->trouble, "process %d is left out: %s", pid, strerror(errno));
    }
    if (folder)
        closedir(folder);
}

static bool is_watched(const struct lw_programs *programs, pid_t pid)
{
    LW_EACH(program, &programs->found)
        if (program->pid == pid && program->was_running)
            return true;
    return false;
}

static void search(struct lw_programs *programs)
{
    DIR *folder = opendir("/proc");
    if (!folder) {
        lw_error_set(&programs->trouble, "/proc cannot be read: %s", strerror(errno));
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        uint64_t pid;
        /* One that is being watched stays so when its parent ends. */
        if (lw_parse_unsigned(lw_span(entry->d_name), &pid) &&
            (is_watched(programs, (pid_t)pid) || is_wanted(programs, (pid_t)pid)))
            search_process(programs, (pid_t)pid);
    }
    closedir(folder);
}

static void free_program(struct lw_program *program)
{
    lw_view_close(&program->view);
    lw_reading_free(&program->reading);
    lw_buffer_free(&program->name);
}

void lw_programs_update(struct lw_programs *programs)
{
    LW_EACH(program, &programs->found) {
        program->was_running = program->is_running;
        program->is_running = false;
    }
    programs->trouble.message[0] = '\0';
    search(programs);
    programs->running = 0;
    LW_EACH(program, &programs->found)
        programs->running += program->is_running;

    size_t kept = 0;
    LW_EACH(program, &programs->found) {
        const bool has_news = program->is_running || program->was_running;
        if (has_news)
            lw_reading_update(&program->reading, &program->view, program->is_running);
        if (has_news || programs->running == 0)
            programs->found.items[kept++] = *program;
        else
            free_program(program);
    }
    programs->found.count = kept;
}

void lw_programs_free(struct lw_programs *programs)
{
    LW_EACH(program, &programs->found)
        free_program(program);
    lw_array_free(&programs->found);
    lw_array_free(&programs->wanted);
}
