#include "launch/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 64 * 1024
};

struct window {
    int fd;
    struct lw_buffer bytes;
    size_t start; /* of what has not been passed yet */
    bool is_at_end;
    int cause;
};

/* The next `size_bytes`, or all that is left. */
static struct lw_span look_ahead(struct window *window, size_t size_bytes)
{
    struct lw_buffer *bytes = &window->bytes;
    while (bytes->size - window->start < size_bytes && !window->is_at_end) {
        const size_t kept_bytes = bytes->size - window->start;
        lw_buffer_reserve(bytes, BLOCK_BYTES);
        if (window->start > 0)
            memmove(bytes->data, bytes->data + window->start, kept_bytes);
        window->start = 0;
        const ssize_t got = read(window->fd, bytes->data + kept_bytes, BLOCK_BYTES);
        window->cause = got < 0 ? errno : 0;
        window->is_at_end = got <= 0;
        lw_buffer_cut(bytes, kept_bytes + (size_t)LW_MAX(got, 0));
    }
    const struct lw_span rest = lw_span_after(lw_buffer_span(bytes), window->start);
    return (struct lw_span){rest.data, LW_MIN(rest.size, size_bytes)};
}

bool lw_chunks_visit(const char *path, void (*visit)(void *context, const struct lw_chunk *chunk),
                     void *context)
{
    /* Opening a pipe would wait for ever. */
    struct window window = {.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (window.fd < 0)
        return false;
    for (struct lw_span rest; (rest = look_ahead(&window, LW_CHUNK_HEADER_BYTES)).size > 0;) {
        struct lw_chunk chunk;
        if (lw_chunk_peek(rest, &chunk))
            rest = look_ahead(&window, LW_CHUNK_HEADER_BYTES + chunk.payload.size);
        const size_t size_bytes = rest.size;
        /* What is damaged may hold the start of a chunk that ends beyond it. */
        const bool is_intact = lw_chunk_next(&rest, &chunk, &(size_t){0});
        if (is_intact)
            visit(context, &chunk);
        window.start += is_intact ? size_bytes - rest.size : 1;
    }
    lw_buffer_free(&window.bytes);
    close(window.fd);
    errno = window.cause;
    return window.cause == 0;
}
