#include "counters/memory/pages.h"

#include "base/text.h"
#include "counters/sysfs.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PARTS = 32,             /* of a piece that is cut */
    PARTS_PER_ROUND = 4096, /* far below the kernel's limit on mappings */
    MOST_ROUNDS = 128,
    SMALL_BYTES = 64 * 1024,
    HUGE_BYTES = 2 * 1024 * 1024 /* a cut inside a huge page would break it up */
};

struct scan {
    struct lw_pages *pages;
    struct lw_piece piece;
    bool is_program, has_seen;
};

static void append(struct lw_pages *pages, struct lw_piece piece)
{
    pages->is_rough |= piece.touched_bytes > 0 && !lw_array_push(pages, piece);
}

static void take_flags(struct scan *scan, struct lw_span flags)
{
    for (struct lw_span flag; (flag = lw_span_take_word(&flags)).size > 0;) {
        scan->piece.is_advised |= lw_span_is(flag, "rr") || lw_span_is(flag, "sr");
        scan->piece.can_cut &= !lw_span_is(flag, "de"); /* a driver's */
    }
    scan->has_seen = true;
    if (!scan->is_program)
        append(scan->pages, scan->piece);
}

/* Code, and the constants of libraries: other processes set those pages' bits too. */
static void take_heading(struct scan *scan, uint64_t start, uint64_t end, struct lw_span line)
{
    const struct lw_span access = lw_span_take_word(&line);
    const bool is_library =
        lw_text_matches(lw_span("*.so"), line) || lw_text_matches(lw_span("*.so.*"), line);
    scan->is_program =
        lw_span_starts_with(access, "r-x") || (lw_span_starts_with(access, "r-") && is_library);
    scan->piece = (struct lw_piece){start, end, .can_cut = true};
}

static void take_line(struct lw_span line, void *context)
{
    struct scan *scan = context;
    struct lw_span word = lw_span_take_word(&line);
    uint64_t start, end;
    if (lw_span_is(word, "Referenced:"))
        scan->piece.touched_bytes = 1024 * lw_word_reading(line, 0, "smaps").value;
    else if (lw_span_is(word, "AnonHugePages:") || lw_span_is(word, "ShmemPmdMapped:") ||
             lw_span_is(word, "FilePmdMapped:"))
        scan->piece.is_huge |= lw_word_reading(line, 0, "smaps").value > 0;
    else if (lw_span_is(word, "VmFlags:"))
        take_flags(scan, line);
    else if (lw_parse_hexadecimal(lw_span_split(&word, '-'), &start) &&
             lw_parse_hexadecimal(word, &end))
        take_heading(scan, start, end, line);
}

static int scan_mappings(const char *path, struct lw_pages *pages)
{
    pages->count = 0;
    struct scan scan = {.pages = pages};
    const int error = lw_sysfs_lines(path, take_line, &scan);
    return error == 0 && !scan.has_seen ? ENODATA : error;
}

int lw_pages_count(const char *smaps_path, uint64_t *bytes)
{
    struct lw_pages pages = {0};
    const int error = scan_mappings(smaps_path, &pages);
    *bytes = lw_pages_bytes(&pages);
    lw_array_free(&pages);
    return pages.is_rough ? ENOMEM : error;
}

static uint64_t size_of(const struct lw_piece *piece)
{
    return piece->end - piece->start;
}

static uint64_t part_bytes(const struct lw_piece *piece)
{
    uint64_t bytes = piece->is_huge ? HUGE_BYTES : (uint64_t)sysconf(_SC_PAGESIZE);
    while (bytes * PARTS < size_of(piece))
        bytes *= 2;
    return bytes;
}

static bool advise(uint64_t start, uint64_t end, int advice)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return madvise((void *)(uintptr_t)start, end - start, advice) == 0;
}

/* Neighbours get different advice, also across pieces, so no two parts run together. */
static bool cut(const struct lw_piece *piece, size_t *parts)
{
    const uint64_t step = part_bytes(piece);
    for (uint64_t start = piece->start, end; start < piece->end; start = end) {
        end = LW_MIN((start / step + 1) * step, piece->end);
        if (!advise(start, end, ++*parts % 2 ? MADV_RANDOM : MADV_SEQUENTIAL))
            return false;
    }
    return true;
}

struct search {
    const char *path;
    struct lw_pages *done;
    struct lw_pages open, batch, seen;
};

static void sort_out(struct search *search, struct lw_piece piece)
{
    const bool is_mixed =
        piece.touched_bytes < size_of(&piece) && size_of(&piece) > part_bytes(&piece);
    append(is_mixed && piece.can_cut ? &search->open : search->done, piece);
}

static int compare_pieces(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_piece *)a)->start, ((const struct lw_piece *)b)->start);
}

static int compare_descending(const void *a, const void *b)
{
    return compare_pieces(b, a);
}

/* Moves the lowest open pieces to the batch, and cuts them. */
static void cut_batch(struct search *search)
{
    struct lw_pages *open = &search->open;
    lw_array_sort(open, compare_descending);
    search->batch.count = 0;
    for (size_t parts = 0; open->count > 0 && parts < PARTS_PER_ROUND;) {
        const struct lw_piece piece = open->items[--open->count];
        if (cut(&piece, &parts) && lw_array_push(&search->batch, piece))
            continue;
        advise(piece.start, piece.end, MADV_NORMAL);
        append(search->done, piece);
        search->done->is_rough = true;
    }
}

static int refine(struct search *search)
{
    const struct lw_pages *batch = &search->batch;
    cut_batch(search);
    const int error = scan_mappings(search->path, &search->seen);
    LW_EACH(piece, batch)
        advise(piece->start, piece->end, MADV_NORMAL);
    size_t next = 0;
    LW_EACH(part, &search->seen) {
        while (next < batch->count && batch->items[next].end <= part->start)
            next++;
        if (next < batch->count && part->start >= batch->items[next].start &&
            part->end <= batch->items[next].end)
            sort_out(search, *part);
    }
    return error;
}

int lw_pages_find(const char *smaps_path, struct lw_pages *pages)
{
    struct search search = {.path = smaps_path, .done = pages};
    pages->count = 0;
    pages->is_rough = false;
    int error = scan_mappings(smaps_path, &search.seen);
    LW_EACH(mapping, &search.seen) {
        /* The program's own advice stays, and a captured file's addresses are not ours. */
        const bool is_barred = mapping->is_advised || lw_sysroot()[0] != '\0';
        pages->is_rough |= is_barred && mapping->touched_bytes < size_of(mapping);
        mapping->can_cut &= !is_barred && size_of(mapping) > SMALL_BYTES;
        sort_out(&search, *mapping);
    }
    for (int round = 0; error == 0 && search.open.count > 0 && round < MOST_ROUNDS; round++)
        error = refine(&search);
    LW_EACH(piece, &search.open)
        append(pages, *piece);
    pages->is_rough |= search.open.count > 0 || search.open.is_rough || search.seen.is_rough;
    lw_array_sort(pages, compare_pieces);
    lw_array_free(&search.open);
    lw_array_free(&search.batch);
    lw_array_free(&search.seen);
    return error;
}

struct cursor {
    const struct lw_piece *piece, *end;
};

/* The touched share at `address`. Lowers `limit` to where that share changes. */
static double share_at(struct cursor *cursor, uint64_t address, uint64_t *limit)
{
    while (cursor->piece < cursor->end && cursor->piece->end <= address)
        cursor->piece++;
    if (cursor->piece == cursor->end)
        return 0;
    const struct lw_piece *piece = cursor->piece;
    *limit = LW_MIN(*limit, piece->start > address ? piece->start : piece->end);
    return piece->start > address ? 0 : (double)piece->touched_bytes / (double)size_of(piece);
}

static struct cursor cursor_of(const struct lw_pages *pages)
{
    return (struct cursor){pages->items, pages->count ? pages->items + pages->count : pages->items};
}

void lw_pages_unite(struct lw_pages *pages, const struct lw_pages *more)
{
    struct lw_pages both = {.is_rough = pages->is_rough || more->is_rough};
    struct cursor a = cursor_of(pages), b = cursor_of(more);
    for (uint64_t start = 0, end = UINT64_MAX; start < UINT64_MAX; start = end, end = UINT64_MAX) {
        const double share_a = share_at(&a, start, &end), share_b = share_at(&b, start, &end);
        const struct lw_piece piece = {
            start, end,
            .touched_bytes = (uint64_t)(LW_MAX(share_a, share_b) * (double)(end - start) + 0.5)};
        struct lw_piece *last = both.count > 0 ? &both.items[both.count - 1] : NULL;
        if (both.count > 0 && last->end == start && last->touched_bytes == size_of(last) &&
            piece.touched_bytes == size_of(&piece)) {
            last->end = end;
            last->touched_bytes += piece.touched_bytes;
        } else {
            append(&both, piece);
        }
    }
    lw_array_free(pages);
    *pages = both;
}

uint64_t lw_pages_bytes(const struct lw_pages *pages)
{
    uint64_t bytes = 0;
    LW_EACH(piece, pages)
        bytes += piece->touched_bytes;
    return bytes;
}
