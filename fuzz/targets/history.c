/* A study as a sweep reads it to resume, through the reader that holds one chunk at a time. */
#include "fuzz.h"

#include "base/file.h"
#include "launch/chunks.h"
#include "launch/sweep/history.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void expect_chunk(void *rest, const struct lw_chunk *chunk)
{
    struct lw_chunk expected;
    fuzz_require(lw_chunk_next(rest, &expected, &(size_t){0}) &&
                     lw_span_equal(expected.payload, chunk->payload),
                 "a file gives the chunks that it gives when it is read whole");
}

static void resume_from(const char *folder, struct lw_span content)
{
    char path[sizeof FUZZ_FOLDER + 16];
    snprintf(path, sizeof path, "%s/a-1.lwr", folder);
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    fuzz_require(lw_file_write(fd, content) && close(fd) == 0, "a file can be written");
    fuzz_require(lw_chunks_visit(path, expect_chunk, &content) &&
                     !lw_chunk_next(&content, &(struct lw_chunk){0}, &(size_t){0}),
                 "no chunk is passed over");
    struct lw_history history;
    struct lw_error error;
    fuzz_require(lw_history_read(&history, folder, &error), "damage is no error");
    size_t found = 0;
    struct lw_past *first;
    LW_EACH(key, &history.keys.keys)
        found += lw_history_find(&history, *key, &first);
    fuzz_require(found == history.trials.count, "each trial is found under one point");
    lw_history_free(&history);
    unlink(path);
}

void fuzz_history(struct lw_span input)
{
    char folder[] = FUZZ_FOLDER;
    fuzz_require(mkdtemp(folder) != NULL, "a folder can be made");
    struct lw_buffer sealed = {0};
    fuzz_seal(input, &sealed);
    resume_from(folder, input);
    resume_from(folder, lw_buffer_span(&sealed));
    lw_buffer_free(&sealed);
    rmdir(folder);
}
