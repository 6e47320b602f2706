#include "cli/destination.h"

#include "base/file.h"
#include "cli/command.h"
#include "launch/child.h"
#include "record/chunk.h"
#include "table/input.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile unfinished; /* the temporary file, while there is one */

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_an_input(const struct stat *file, char *const *inputs, int input_count)
{
    for (int i = 0; i < input_count; i++) {
        struct stat input;
        const int result =
            strcmp(inputs[i], "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(inputs[i], &input);
        if (result == 0 && is_same_file(&input, file))
            return true;
    }
    return false;
}

static bool holds_records(const char *path)
{
    struct lw_buffer start = {0};
    const bool holds =
        lw_file_read(path, 4096, &start) && lw_chunk_recognise(lw_buffer_span(&start));
    lw_buffer_free(&start);
    return holds;
}

static bool refuse(const char *path, const char *what)
{
    lw_say("%s is %s, and would be overwritten; give -o another name", path, what);
    return false;
}

static mode_t usual_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

void lw_destination_abandon(void)
{
    if (unfinished)
        unlink(unfinished);
}

static void abandon_and_die(int signal_number)
{
    lw_destination_abandon();
    raise(signal_number);
}

static void abandon_on(int signal_number)
{
    const struct sigaction once = {.sa_handler = abandon_and_die, .sa_flags = (int)SA_RESETHAND};
    struct sigaction earlier;
    if (sigaction(signal_number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
        sigaction(signal_number, &once, NULL);
}

/* Hidden, so that a folder that is read meanwhile does not offer half a file. */
static FILE *open_temporary(struct lw_destination *destination, mode_t mode)
{
    const char *slash = strrchr(destination->target, '/');
    lw_buffer_printf(&destination->temporary, "%.*s.lapwing-XXXXXX",
                     slash ? (int)(slash + 1 - destination->target) : 0, destination->target);
    for (size_t i = 0; i < LW_ENDING_SIGNALS; i++)
        abandon_on(lw_ending_signals[i]);
    abandon_on(SIGPIPE);
    abandon_on(SIGXFSZ);
    const int fd = mkstemp(destination->temporary.data);
    if (fd < 0) {
        lw_buffer_free(&destination->temporary);
        return NULL;
    }
    unfinished = destination->temporary.data;
    (void)fchmod(fd, mode); /* some file systems have no modes */
    return fdopen(fd, "w");
}

static void release(struct lw_destination *destination)
{
    lw_destination_abandon();
    unfinished = NULL;
    lw_buffer_free(&destination->temporary);
    free(destination->target);
    *destination = (struct lw_destination){0};
}

/* Replacing what /dev/stdout leads to would drop all else that the shell puts there. */
static bool names_standard_output(const char *path, const struct stat *file)
{
    struct stat out;
    return (lw_span_starts_with(lw_span(path), "/dev/") ||
            lw_span_starts_with(lw_span(path), "/proc/")) &&
           fstat(STDOUT_FILENO, &out) == 0 && is_same_file(file, &out);
}

bool lw_destination_open(struct lw_destination *destination, const char *path, char *const *inputs,
                         int input_count)
{
    *destination = (struct lw_destination){.stream = stdout};
    if (!path || strcmp(path, "-") == 0)
        return true;
    *destination = (struct lw_destination){.path = path};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && S_ISREG(old.st_mode) && is_an_input(&old, inputs, input_count))
        return refuse(path, "an input");
    if (exists && S_ISREG(old.st_mode) && holds_records(path))
        return refuse(path, "a record file");
    if (exists && names_standard_output(path, &old)) {
        *destination = (struct lw_destination){.stream = stdout};
    } else if (exists && !S_ISREG(old.st_mode)) {
        destination->stream = fopen(path, "we"); /* a device or a pipe cannot be replaced */
    } else if (!exists || access(path, W_OK) == 0) {
        destination->target = exists ? realpath(path, NULL) : strdup(path);
        if (destination->target)
            destination->stream =
                open_temporary(destination, exists ? old.st_mode & 0777 : usual_mode());
    }
    if (destination->stream)
        return true;
    lw_say("cannot write %s: %s", path, strerror(errno));
    release(destination);
    return false;
}

bool lw_destination_close(struct lw_destination *destination, bool keep)
{
    if (!destination->path)
        return keep; /* main checks standard output */
    /* Only now is it sure which files of a folder were read. */
    struct stat old;
    if (keep && destination->target && stat(destination->target, &old) == 0 &&
        lw_input_has_used(&old))
        keep = refuse(destination->path, "an input");
    bool written = !ferror(destination->stream);
    written &= fclose(destination->stream) == 0;
    if (keep && written && destination->target) {
        written = rename(destination->temporary.data, destination->target) == 0;
        if (written)
            unfinished = NULL;
    }
    if (keep && !written)
        lw_say("cannot write %s: %s", destination->path, strerror(errno));
    release(destination);
    return keep && written;
}
