#include "table/readers/stream.h"

#include <errno.h>
#include <stdint.h>

enum {
    ENDLESS_LINE_MIB = 64
};

static struct lw_span take_byte_order_mark(struct lw_stream *stream, struct lw_span block)
{
    if (lw_span_starts_with(block, "\xef\xbb\xbf"))
        return lw_span_after(block, 3);
    if (lw_span_starts_with(block, "\xff\xfe") || lw_span_starts_with(block, "\xfe\xff")) {
        stream->from_utf16 = iconv_open("UTF-8", "UTF-16");
        stream->is_utf16 = (intptr_t)stream->from_utf16 != -1;
    }
    return block;
}

static void add_utf16(struct lw_stream *stream, struct lw_span block)
{
    struct lw_buffer *pending = &stream->unconverted, *window = &stream->window;
    lw_buffer_add(pending, block);
    size_t in_bytes = pending->size, out_bytes = 2 * in_bytes;
    lw_buffer_reserve(window, out_bytes);
    char *in = pending->data, *out = window->data + window->size;
    while (iconv(stream->from_utf16, &in, &in_bytes, &out, &out_bytes) == (size_t)-1 &&
           errno == EILSEQ) {
        /* A lone surrogate becomes a byte that is no UTF-8, which the readers report. */
        *out++ = '\xff';
        out_bytes--;
        in += 2;
        in_bytes -= 2;
    }
    lw_buffer_cut(window, (size_t)(out - window->data));
    memmove(pending->data, in, in_bytes);
    lw_buffer_cut(pending, in_bytes);
}

static void decode_block(struct lw_stream *stream)
{
    struct lw_span block;
    stream->state = lw_unpacker_read(stream->unpacker, &block, &stream->problem);
    if (stream->state != LW_STREAM_OPEN)
        return;
    if (!stream->has_begun)
        block = take_byte_order_mark(stream, block);
    stream->has_begun = true;
    if (stream->is_utf16)
        add_utf16(stream, block);
    else
        lw_buffer_add(&stream->window, block);
}

void lw_stream_open(struct lw_stream *stream, int fd)
{
    *stream = (struct lw_stream){.unpacker = lw_unpacker_open(fd)};
}

void lw_stream_close(struct lw_stream *stream)
{
    lw_unpacker_close(stream->unpacker);
    if (stream->is_utf16)
        iconv_close(stream->from_utf16);
    lw_buffer_free(&stream->unconverted);
    lw_buffer_free(&stream->window);
}

static void fill(struct lw_stream *stream, size_t wanted_bytes)
{
    struct lw_buffer *window = &stream->window;
    if (stream->position > 0) {
        memmove(window->data, window->data + stream->position, window->size - stream->position);
        lw_buffer_cut(window, window->size - stream->position);
        stream->position = 0;
    }
    while (stream->state == LW_STREAM_OPEN && window->size < wanted_bytes)
        decode_block(stream);
    const struct lw_span text = lw_buffer_span(window);
    if (!stream->line_end)
        stream->line_end =
            !memchr(text.data, '\n', text.size) && memchr(text.data, '\r', text.size) ? '\r' : '\n';
}

struct lw_span lw_stream_peek(struct lw_stream *stream)
{
    if (stream->state == LW_STREAM_OPEN && stream->window.size - stream->position < LW_WINDOW_BYTES)
        fill(stream, 3 * LW_WINDOW_BYTES);
    return lw_span_after(lw_buffer_span(&stream->window), stream->position);
}

void lw_stream_take_all(struct lw_stream *stream, struct lw_buffer *content)
{
    fill(stream, SIZE_MAX);
    if (stream->state == LW_STREAM_REFUSED)
        lw_buffer_clear(&stream->window);
    *content = stream->window;
    stream->window = (struct lw_buffer){0};
}

void lw_stream_skip_line(struct lw_stream *stream)
{
    for (size_t skipped_bytes = 0; skipped_bytes < (size_t)ENDLESS_LINE_MIB << 20;) {
        const struct lw_span rest = lw_stream_peek(stream);
        const char *end = memchr(rest.data, stream->line_end, rest.size);
        lw_stream_skip(stream, end ? (size_t)(end + 1 - rest.data) : rest.size);
        if (end || rest.size == 0)
            return;
        skipped_bytes += rest.size;
    }
    stream->state = LW_STREAM_REFUSED;
    lw_error_set(&stream->problem, "has a line of over %d MiB, so it is no log and no table",
                 ENDLESS_LINE_MIB);
}
