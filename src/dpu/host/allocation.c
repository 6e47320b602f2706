/* Allocating and freeing ranks. */
#include "callback.h"
#include "message.h"
#include "worker.h"

#include <errno.h>
#include <inttypes.h>
#include <lapwing/collector.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

enum {
    FIRST_HEAP_ADDRESS = 1 << 30
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct dpu_rank_t ranks[MOST_RANKS];

static void announce(void)
{
    const struct settings *settings = lw_dpu_settings();
    char order[48] = "";
    if (settings->is_shuffled)
        snprintf(order, sizeof order, ", seed %" PRIu64, settings->seed);
    lw_tell("DPUs are emulated on the CPU%s%s; times and cycles are not a DPU's",
            settings->is_strict ? ", strict mode" : "", order);
    lw_set_emulated();
}

static void *reserve(uintptr_t wished_address, size_t size_bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *pages = mmap((void *)wished_address, size_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    /* With huge pages, 8 bytes to each of 2,560 DPUs would take 5 GiB. */
    madvise(pages, size_bytes, MADV_NOHUGEPAGE);
    return pages;
}

/* Programs keep pointers into the WRAM heap in 32 bits, so it goes low down if that is free. */
static bool map_memory(struct dpu_t *dpu)
{
    const size_t place = dpu->rank->id * DPUS_PER_RANK + (size_t)(dpu - dpu->rank->dpus);
    if (!dpu->heap &&
        (dpu->heap = reserve(FIRST_HEAP_ADDRESS + place * sizeof *dpu->heap, sizeof *dpu->heap)))
        mprotect(dpu->heap->guard, sizeof dpu->heap->guard, PROT_NONE);
    if (!dpu->memory)
        dpu->memory = reserve(0, sizeof *dpu->memory);
    return dpu->heap && dpu->memory;
}

/*
 * The addresses stay mapped for the next allocation. Some hosts, such as PrIM's NW, read a little
 * past their own arrays, and would crash in a hole that the vendor's library does not leave.
 */
static void release(struct dpu_set_t set)
{
    for (uint32_t i = 0; i < set.list.nr_ranks; i++) {
        struct dpu_rank_t *rank = set.list.ranks[i];
        for (struct dpu_t *dpu = rank->dpus; dpu < rank->dpus + rank->dpu_count; dpu++) {
            lw_dpu_unload(dpu);
            madvise(dpu->memory, sizeof *dpu->memory, MADV_DONTNEED);
            madvise(dpu->heap, sizeof *dpu->heap, MADV_DONTNEED);
            if (dpu->has_huge_pages)
                madvise(dpu->memory, sizeof *dpu->memory, MADV_NOHUGEPAGE);
        }
        rank->dpu_count = rank->member_count = 0;
    }
}

static bool populate(struct dpu_rank_t *rank, uint32_t first_number, uint32_t count)
{
    unsigned node = 0;
    rank->numa_node = getcpu(NULL, &node) == 0 ? (int)node : -1;
    rank->self = rank;
    rank->id = (uint32_t)(rank - ranks);
    for (; rank->dpu_count < count; rank->dpu_count++) {
        const uint32_t member = rank->dpu_count;
        struct dpu_t *dpu = &rank->dpus[member];
        *dpu = (struct dpu_t){.rank = rank,
                              .number = first_number + member,
                              .worker = (rank->id * (DPUS_PER_RANK + 1) + member) %
                                        lw_dpu_settings()->workers,
                              .memory = dpu->memory,
                              .heap = dpu->heap};
        if (!map_memory(dpu))
            return false;
    }
    return true;
}

static void unmap_unused(void)
{
    for (struct dpu_rank_t *rank = ranks; rank < ranks + MOST_RANKS; rank++)
        for (struct dpu_t *dpu = rank->dpus + rank->dpu_count; dpu < rank->dpus + DPUS_PER_RANK;
             dpu++) {
            if (dpu->memory)
                munmap(dpu->memory, sizeof *dpu->memory);
            if (dpu->heap)
                munmap(dpu->heap, sizeof *dpu->heap);
            dpu->memory = NULL;
            dpu->heap = NULL;
        }
}

static uint32_t count_free_ranks(void)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < lw_dpu_settings()->ranks; i++)
        count += ranks[i].dpu_count == 0;
    return count;
}

/* There are enough free ranks. */
static dpu_error_t take(const char *call, uint32_t dpu_count, struct dpu_set_t *set)
{
    struct dpu_rank_t *rank = ranks;
    while (rank->dpu_count > 0)
        rank++;
    struct dpu_set_t taken = {.kind = DPU_SET_RANKS, .list = {0, rank->members}};
    for (uint32_t number = 0; number < dpu_count; number += DPUS_PER_RANK) {
        while (rank->dpu_count > 0)
            rank++;
        taken.list.ranks[taken.list.nr_ranks++] = rank;
        const uint32_t left = dpu_count - number;
        if (!populate(rank, number, left < DPUS_PER_RANK ? left : DPUS_PER_RANK)) {
            const int cause = errno;
            release(taken);
            unmap_unused();
            return REFUSE(DPU_ERR_ALLOCATION,
                          "%s: cannot reserve 65 MiB of address space for each of %u DPUs: %s; "
                          "raise `ulimit -v`, or ask for fewer",
                          call, dpu_count, strerror(cause));
        }
    }
    taken.list.ranks[0]->member_count = taken.list.nr_ranks;
    *set = taken;
    return DPU_OK;
}

static void apply_profile(struct dpu_set_t set, const char *profile)
{
    static const char limit_key[] = "sgXferMaxBlocksPerDpu=";
    const char *limit = strstr(profile, limit_key);
    const uint32_t most_blocks =
        limit ? (uint32_t)strtoul(limit + strlen(limit_key), NULL, 10) : lw_set_size(set);
    for (uint32_t i = 0; i < set.list.nr_ranks; i++)
        set.list.ranks[i]->most_blocks = strstr(profile, "sgXferEnable=true") ? most_blocks : 0;
}

static dpu_error_t allocate(const char *call, uint32_t count, uint32_t dpus_each,
                            const char *profile, struct dpu_set_t *set)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!lw_dpu_settings()->is_valid)
        return REFUSE(DPU_ERR_INVALID_PROFILE, "%s: a LAPWING_DPU_ setting is wrong", call);
    pthread_once(&once, announce);
    pthread_mutex_lock(&lock);
    const uint32_t available = count_free_ranks() * DPUS_PER_RANK / dpus_each;
    const uint32_t wanted = count == DPU_ALLOCATE_ALL ? available : count;
    const dpu_error_t status =
        wanted > 0 && wanted <= available
            ? take(call, wanted * dpus_each, set)
            : REFUSE(DPU_ERR_ALLOCATION,
                     "%s: cannot allocate %u %s: %u are free, of a machine with %u ranks of %d "
                     "DPUs (LAPWING_DPU_RANKS)",
                     call, wanted, dpus_each == 1 ? "DPUs" : "ranks", available,
                     lw_dpu_settings()->ranks, DPUS_PER_RANK);
    pthread_mutex_unlock(&lock);
    if (status == DPU_OK)
        apply_profile(*set, profile ? profile : "");
    return status;
}

dpu_error_t dpu_alloc(uint32_t count, const char *profile, struct dpu_set_t *set)
{
    return allocate(__func__, count, 1, profile, set);
}

dpu_error_t dpu_alloc_ranks(uint32_t count, const char *profile, struct dpu_set_t *set)
{
    return allocate(__func__, count, DPUS_PER_RANK, profile, set);
}

static void tell_dma(struct dpu_set_t set)
{
    struct dma_counts reads = {0}, writes = {0};
    EACH_DPU(dpu, set) {
        reads.transfers += dpu->reads.transfers;
        reads.bytes += dpu->reads.bytes;
        writes.transfers += dpu->writes.transfers;
        writes.bytes += dpu->writes.bytes;
    }
    lw_tell("DMA, emulated: %" PRIu64 " reads of %" PRIu64 " bytes in all, %" PRIu64
            " writes of %" PRIu64 " bytes in all",
            reads.transfers, reads.bytes, writes.transfers, writes.bytes);
}

dpu_error_t dpu_free(struct dpu_set_t set)
{
    TRY(lw_set_check(set, __func__));
    if (set.kind != DPU_SET_RANKS || set.list.ranks[0]->member_count != set.list.nr_ranks)
        return REFUSE(DPU_ERR_INVALID_DPU_SET,
                      "dpu_free: this is part of a set; free the one that was allocated");
    TRY(lw_callbacks_cancel(set));
    lw_workers_cancel(set);
    lw_callbacks_join(set);
    lw_workers_wait(set); /* for what a callback has launched meanwhile */
    if (lw_dpu_settings()->tells_dma)
        tell_dma(set);
    pthread_mutex_lock(&lock);
    release(set);
    pthread_mutex_unlock(&lock);
    return DPU_OK;
}
