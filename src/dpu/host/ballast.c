#include "ballast.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct ballast {
    struct ballast *next;
    void *start;
    size_t size_bytes;
};

/* False if something is in the way. A kernel before 4.17 then maps another place. */
static bool hold(struct ballast **held, uintptr_t start, size_t size_bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *pages = mmap((void *)start, size_bytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (pages == MAP_FAILED)
        return errno != EEXIST;
    struct ballast *piece = (uintptr_t)pages == start ? malloc(sizeof *piece) : NULL;
    if (piece) {
        *piece = (struct ballast){*held, pages, size_bytes};
        *held = piece;
    } else {
        munmap(pages, size_bytes);
    }
    return (uintptr_t)pages == start;
}

static void fill_pages(struct ballast **held, uintptr_t first, size_t count, size_t page_bytes)
{
    if (hold(held, first * page_bytes, count * page_bytes) || count == 1)
        return;
    fill_pages(held, first, count / 2, page_bytes);
    fill_pages(held, first + count / 2, count - count / 2, page_bytes);
}

void lw_ballast_fill(struct ballast **held, uintptr_t start, size_t size_bytes)
{
    const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    const uintptr_t first = start / page_bytes, end = (start + size_bytes - 1) / page_bytes + 1;
    fill_pages(held, first, end - first, page_bytes);
}

void lw_ballast_drop(struct ballast *held)
{
    for (struct ballast *next; held; held = next) {
        next = held->next;
        munmap(held->start, held->size_bytes);
        free(held);
    }
}
