/*
 * libarchive does xz and zstd. It does not check gzip's checksum, and a flipped bit would be a
 * wrong number, so gzip goes through zlib.
 */
#include "table/readers/unpacker.h"

#include <archive.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 64 << 10,
    /* Measurements compress some 5 to 50 times. A file far beyond that gets only so much room. */
    USUAL_RATIO = 200,
    SUSPECT_MIB = 64,
    SUSPECT_FIELDS = 2 << 20,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS
};

struct lw_unpacker {
    struct archive *archive; /* for xz and zstd */
    int result;              /* as libarchive gives it */
    int fd, read_errno;
    uint64_t read_bytes, unpacked_bytes, suspect_fields;
    uint8_t block[BLOCK_BYTES];
    uInt first_bytes; /* in `block`, and not yet passed on */

    bool is_gzip;
    z_stream gzip;
    int gzip_result;
    uint8_t inflated[BLOCK_BYTES];
};

/* A whole block even from a pipe, since the first one decides the format. */
static uInt read_block(struct lw_unpacker *unpacker)
{
    size_t size = 0;
    for (ssize_t got = 1; got != 0 && size < BLOCK_BYTES && unpacker->read_errno == 0;) {
        got = read(unpacker->fd, unpacker->block + size, BLOCK_BYTES - size);
        if (got < 0 && errno != EINTR)
            unpacker->read_errno = errno;
        size += (size_t)LW_MAX(got, 0);
    }
    unpacker->read_bytes += size;
    return (uInt)size;
}

static uInt inflate_block(struct lw_unpacker *unpacker)
{
    z_stream *gzip = &unpacker->gzip;
    gzip->next_out = unpacker->inflated;
    gzip->avail_out = BLOCK_BYTES;
    while (gzip->avail_out > 0 && unpacker->gzip_result >= Z_OK) {
        if (gzip->avail_in == 0) {
            gzip->next_in = unpacker->block;
            gzip->avail_in = read_block(unpacker);
        }
        if (unpacker->gzip_result == Z_STREAM_END) {
            /* Padding may follow, and another member, as in files that were joined with cat. */
            if (gzip->avail_in == 0)
                break;
            if (gzip->next_in[0] == 0) {
                gzip->next_in++;
                gzip->avail_in--;
                continue;
            }
            inflateReset(gzip);
        }
        unpacker->gzip_result = inflate(gzip, Z_NO_FLUSH);
    }
    return BLOCK_BYTES - gzip->avail_out;
}

static la_ssize_t supply_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct lw_unpacker *unpacker = context;
    const uInt size = unpacker->first_bytes ? unpacker->first_bytes : read_block(unpacker);
    unpacker->first_bytes = 0;
    *block = unpacker->block;
    return size;
}

/* libarchive's number for the compression that `start` has. */
static int find_filter(struct lw_span start)
{
    static const struct {
        const char *magic;
        int filter;
    } kinds[] = {{"\x1f\x8b\x08", ARCHIVE_FILTER_GZIP},
                 {"\xfd\x37zXZ", ARCHIVE_FILTER_XZ},
                 {"\x28\xb5\x2f\xfd", ARCHIVE_FILTER_ZSTD},
                 {"\x50\x2a\x4d\x18", ARCHIVE_FILTER_ZSTD}}; /* as pzstd begins */
    for (size_t i = 0; i < LW_COUNT_OF(kinds); i++)
        if (lw_span_starts_with(start, kinds[i].magic))
            return kinds[i].filter;
    return ARCHIVE_FILTER_NONE;
}

/* Left to itself, libarchive unpacks layer after layer, where no limit sees the inner ones. */
static void open_archive(struct lw_unpacker *unpacker, int filter)
{
    struct archive *archive = unpacker->archive = archive_read_new();
    if (!archive)
        lw_out_of_memory();
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    unpacker->result = archive_read_append_filter(archive, filter);
    if (unpacker->result == ARCHIVE_OK)
        unpacker->result = archive_read_open(archive, unpacker, NULL, supply_block, NULL);
    if (unpacker->result == ARCHIVE_OK)
        unpacker->result = archive_read_next_header(archive, &entry);
}

struct lw_unpacker *lw_unpacker_open(int fd)
{
    struct lw_unpacker *unpacker = lw_allocate(1, sizeof *unpacker);
    unpacker->fd = fd;
    unpacker->first_bytes = read_block(unpacker);
    const int filter =
        find_filter((struct lw_span){(char *)unpacker->block, unpacker->first_bytes});
    unpacker->is_gzip = filter == ARCHIVE_FILTER_GZIP;
    if (unpacker->is_gzip) {
        if (inflateInit2(&unpacker->gzip, GZIP_WINDOW_BITS) != Z_OK)
            lw_out_of_memory();
        unpacker->gzip.next_in = unpacker->block;
        unpacker->gzip.avail_in = unpacker->first_bytes;
    } else if (filter != ARCHIVE_FILTER_NONE) {
        open_archive(unpacker, filter);
    }
    return unpacker;
}

/* Gives what libarchive would. */
static int take_block(struct lw_unpacker *unpacker, struct lw_span *block)
{
    const void *data = unpacker->inflated;
    la_int64_t offset;
    int result = ARCHIVE_OK;
    if (unpacker->archive)
        result = archive_read_data_block(unpacker->archive, &data, &block->size, &offset);
    else
        block->size = unpacker->is_gzip ? inflate_block(unpacker)
                                        : (size_t)supply_block(NULL, unpacker, &data);
    block->data = data;
    return unpacker->archive || block->size > 0 ? result : ARCHIVE_EOF;
}

static enum lw_stream_state explain_end(const struct lw_unpacker *unpacker,
                                        struct lw_error *problem)
{
    if (unpacker->read_errno != 0) {
        lw_error_set(problem, "cannot be read: %s", strerror(unpacker->read_errno));
        return LW_STREAM_REFUSED;
    }
    if (unpacker->result == ARCHIVE_EOF && unpacker->gzip_result >= Z_OK)
        return LW_STREAM_ENDED;
    const char *cause =
        unpacker->is_gzip ? unpacker->gzip.msg : archive_error_string(unpacker->archive);
    cause = cause ? cause : "the data ends early";
    if (unpacker->unpacked_bytes == 0) {
        lw_error_set(problem,
                     "is cut short or corrupt (%s); to save what is left, decompress it into a "
                     "pipe and give - as the input",
                     cause);
        return LW_STREAM_REFUSED;
    }
    lw_error_set(problem,
                 "is cut short or corrupt (%s); the %ju bytes that could be decompressed are used, "
                 "but no checksum vouches for them",
                 cause, (uintmax_t)unpacker->unpacked_bytes);
    return LW_STREAM_DAMAGED;
}

/* Fields count too, since each may become a sample, which is far larger than its text. */
static bool is_within_limits(struct lw_unpacker *unpacker, struct lw_span block)
{
    const uint64_t packed_bytes = unpacker->archive
                                      ? (uint64_t)archive_filter_bytes(unpacker->archive, -1)
                                      : unpacker->read_bytes - unpacker->gzip.avail_in;
    if (unpacker->unpacked_bytes / USUAL_RATIO <= packed_bytes)
        return true;
    static const bool ends_field[256] = {['\n'] = true, ['\r'] = true, ['\t'] = true, [','] = true,
                                         [';'] = true,  ['|'] = true,  [' '] = true};
    for (size_t i = 0; i < block.size; i++)
        unpacker->suspect_fields += ends_field[(uint8_t)block.data[i]];
    return unpacker->unpacked_bytes <= (uint64_t)SUSPECT_MIB << 20 &&
           unpacker->suspect_fields <= SUSPECT_FIELDS;
}

enum lw_stream_state lw_unpacker_read(struct lw_unpacker *unpacker, struct lw_span *block,
                                      struct lw_error *problem)
{
    if (unpacker->result == ARCHIVE_OK)
        unpacker->result = take_block(unpacker, block);
    if (unpacker->result != ARCHIVE_OK)
        return explain_end(unpacker, problem);
    if (unpacker->unpacked_bytes == 0 && find_filter(*block) != ARCHIVE_FILTER_NONE) {
        lw_error_set(problem,
                     "is compressed more than once; decompress it once, and give the result");
        return LW_STREAM_REFUSED;
    }
    unpacker->unpacked_bytes += block->size;
    if (is_within_limits(unpacker, *block))
        return LW_STREAM_OPEN;
    lw_error_set(problem,
                 "decompresses to over %d times its size, and to too much to take on trust; if "
                 "that is meant, decompress it into a pipe and give - as the input",
                 USUAL_RATIO);
    return LW_STREAM_REFUSED;
}

void lw_unpacker_close(struct lw_unpacker *unpacker)
{
    archive_read_free(unpacker->archive);
    if (unpacker->is_gzip)
        inflateEnd(&unpacker->gzip);
    free(unpacker);
}
