/* A file's content through a window: decompressed, in UTF-8, without a byte-order mark. */
#ifndef LW_TABLE_READERS_STREAM_H
#define LW_TABLE_READERS_STREAM_H

#include "base/buffer.h"
#include "table/readers/unpacker.h"

#include <iconv.h>

enum {
    LW_WINDOW_BYTES = 1 << 20 /* so also the longest line */
};

struct lw_stream {
    enum lw_stream_state state;
    struct lw_error problem; /* if damaged or refused; worded to follow the file's name */
    struct lw_buffer window;
    size_t position;
    char line_end; /* after a peek: LF, or CR if the first window has only those */
    struct lw_unpacker *unpacker;
    bool has_begun, is_utf16;
    iconv_t from_utf16;
    struct lw_buffer unconverted;
};

/* Borrows `fd`. A failure shows in the state. */
void lw_stream_open(struct lw_stream *stream, int fd);
void lw_stream_close(struct lw_stream *stream);
/* What comes next: at least LW_WINDOW_BYTES, or all that is left. Valid until the next peek. */
struct lw_span lw_stream_peek(struct lw_stream *stream);
/* Moves all that is left into `content`; nothing, if the stream is refused on the way. */
void lw_stream_take_all(struct lw_stream *stream, struct lw_buffer *content);
/* Skips past the next line end. If that is over 64 MiB away, it refuses the stream. */
void lw_stream_skip_line(struct lw_stream *stream);

static inline void lw_stream_skip(struct lw_stream *stream, size_t peeked_bytes)
{
    stream->position += peeked_bytes;
}

#endif
