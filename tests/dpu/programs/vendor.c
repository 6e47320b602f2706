/*
 * Stands for the vendor's host library, as its published source has it: its functions call each
 * other, each rank works off a queue, and every call that is neither asynchronous nor parallel
 * waits for that queue, also dpu_status. It has one set, of at most two ranks, and moves no data.
 *
 * A kernel takes 20 ms, and a queued transfer 10. HOLD=1 keeps a rank running until something waits
 * for it, so that a slow host cannot miss the end. With UNSEEN=1 a rank is never seen to run, as
 * before its thread has booted it. JOBS=1 prints what each rank is given. TARGET=0 gives ranks the
 * ids of the simulator.
 *
 * Without HAS_QUEUES it is release 2020.3, which lacks two calls, and where only dpu_sync waits.
 */
#include "dpu/clock.h"

#include <dpu_management.h>
#include <dpu_memory.h>
#include <dpu_program.h>
#include <dpu_runner.h>
#include <pthread.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

enum {
    RANK_DPUS = 64,
    KERNEL_NS = 20 * 1000 * 1000,
    TRANSFER_NS = 10 * 1000 * 1000
};

struct dpu_rank_t {
    uint32_t dpu_count;
    uint64_t idle_ns, kernel_end_ns;
    dpu_error_t (*callback)(struct dpu_set_t, uint32_t, void *); /* one may be queued */
    void *args;
};

static char dpus[2 * RANK_DPUS];
static struct dpu_rank_t ranks[2];
static struct dpu_rank_t *handles[2] = {&ranks[0], &ranks[1]};
static _Thread_local bool is_in_callback;

struct dpu_rank_t *dpu_get_rank(struct dpu_t *dpu)
{
    return &ranks[((char *)dpu - dpus) / RANK_DPUS];
}

dpu_id_t dpu_get_rank_id(struct dpu_rank_t *rank)
{
    const char *target = getenv("TARGET");
    return (dpu_id_t)(target ? *target - '0' : 3) << 12 | (dpu_id_t)(rank - ranks);
}

dpu_id_t dpu_get_id(struct dpu_t *dpu)
{
    return dpu_get_rank_id(dpu_get_rank(dpu)) << 16 | (dpu_id_t)((char *)dpu - dpus) % RANK_DPUS;
}

static struct dpu_rank_t *first_of(struct dpu_set_t set)
{
    return set.kind == DPU_SET_DPU ? dpu_get_rank(set.dpu) : set.list.ranks[0];
}

static uint32_t ranks_in(struct dpu_set_t set)
{
    return set.kind == DPU_SET_DPU ? 1 : set.list.nr_ranks;
}

static struct dpu_set_t set_of(const struct dpu_rank_t *rank, uint32_t count)
{
    return (struct dpu_set_t){.kind = DPU_SET_RANKS, .list = {count, &handles[rank - ranks]}};
}

#define EACH_RANK(rank, set)                                                                       \
    for (struct dpu_rank_t * (rank) = first_of(set); (rank) < first_of(set) + ranks_in(set);       \
         (rank)++)

static void give(struct dpu_set_t set, const char *job, uint64_t length_ns)
{
    EACH_RANK(rank, set) {
        if (getenv("JOBS"))
            printf("%s%d ", job, (int)(rank - ranks));
        const uint64_t start_ns = lw_dpu_now_ns();
        rank->idle_ns = (rank->idle_ns > start_ns ? rank->idle_ns : start_ns) + length_ns;
    }
}

static void *call_back(void *argument)
{
    struct dpu_rank_t *rank = argument;
    is_in_callback = true;
    rank->callback(set_of(rank, 1), (uint32_t)(rank - ranks), rank->args);
    rank->callback = NULL;
    return NULL;
}

static void drain(struct dpu_set_t set)
{
    give(set, "wait", 0);
    EACH_RANK(rank, set) {
        while (lw_dpu_now_ns() < rank->idle_ns)
            usleep(500);
        rank->kernel_end_ns = 0;
        pthread_t thread;
        if (rank->callback && !is_in_callback &&
            pthread_create(&thread, NULL, call_back, rank) == 0)
            pthread_join(thread, NULL);
    }
}

char *dpu_error_to_string(dpu_error_t status)
{
    return strdup("error");
}

dpu_error_t dpu_alloc(uint32_t count, const char *profile, struct dpu_set_t *set)
{
    ranks[0].dpu_count = count < RANK_DPUS ? count : RANK_DPUS;
    ranks[1].dpu_count = count - ranks[0].dpu_count;
    *set = set_of(ranks, count > RANK_DPUS ? 2 : 1);
    return DPU_OK;
}

dpu_error_t dpu_alloc_ranks(uint32_t count, const char *profile, struct dpu_set_t *set)
{
    return dpu_alloc(count * RANK_DPUS, profile, set);
}

dpu_error_t dpu_free(struct dpu_set_t set)
{
    memset(ranks, 0, sizeof ranks);
    return DPU_OK;
}

dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t *count)
{
    *count = 0;
    EACH_RANK(rank, set)
        *count += set.kind == DPU_SET_DPU ? 1 : rank->dpu_count;
    return DPU_OK;
}

dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t *count)
{
    *count = ranks_in(set);
    return DPU_OK;
}

struct dpu_set_rank_iterator_t dpu_set_rank_iterator_from(struct dpu_set_t *set)
{
    return (struct dpu_set_rank_iterator_t){set, .has_next = true,
                                            .next = set_of(first_of(*set), 1)};
}

void dpu_set_rank_iterator_next(struct dpu_set_rank_iterator_t *iterator)
{
    iterator->has_next = ++iterator->count < ranks_in(*iterator->set);
    iterator->next.list.ranks++;
}

/* `next_idx` holds the number of DPUs. */
struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t *set)
{
    struct dpu_set_dpu_iterator_t iterator = {
        .has_next = true,
        .next = {.kind = DPU_SET_DPU, .dpu = (void *)&dpus[(first_of(*set) - ranks) * RANK_DPUS]}};
    dpu_get_nr_dpus(*set, &iterator.next_idx);
    return iterator;
}

void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t *iterator)
{
    iterator->has_next = ++iterator->count < iterator->next_idx;
    iterator->next.dpu = (void *)((char *)iterator->next.dpu + 1);
}

dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program)
{
    return set.kind == DPU_SET_DPU ? DPU_OK : dpu_copy_to(set, "code", 0, path, 8);
}

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    give(set, "launch", KERNEL_NS);
    EACH_RANK(rank, set)
        rank->kernel_end_ns = getenv("HOLD") ? UINT64_MAX : rank->idle_ns;
    return policy == DPU_SYNCHRONOUS ? dpu_sync(set) : DPU_OK;
}

dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault)
{
    *done = true;
    *fault = false;
    if (HAS_QUEUES)
        return dpu_sync(set);
    EACH_RANK(rank, set)
        *done &= lw_dpu_now_ns() >= rank->kernel_end_ns;
    return DPU_OK;
}

dpu_error_t dpu_sync(struct dpu_set_t set)
{
    drain(set);
    return DPU_OK;
}

#if HAS_QUEUES
dpu_error_t dpu_status_rank(struct dpu_rank_t *rank, bool *done, bool *fault)
{
    if (rank->callback) /* which may hold the rank's lock for as long as it likes */
        abort();
    *done = getenv("UNSEEN") || lw_dpu_now_ns() >= rank->kernel_end_ns;
    *fault = false;
    return DPU_OK;
}

dpu_error_t dpu_callback(struct dpu_set_t set,
                         dpu_error_t (*function)(struct dpu_set_t, uint32_t, void *), void *args,
                         dpu_callback_flags_t flags)
{
    if (flags == DPU_CALLBACK_SINGLE_CALL)
        set.list.nr_ranks = 1;
    give(set, "callback", 0);
    EACH_RANK(rank, set) {
        rank->callback = function;
        rank->args = args;
    }
    return flags & DPU_CALLBACK_ASYNC ? DPU_OK : dpu_sync(set);
}
#endif

dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer)
{
    return DPU_OK;
}

dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                          uint32_t offset, size_t length, dpu_xfer_flags_t flags)
{
    give(set, "transfer", flags & DPU_XFER_ASYNC ? TRANSFER_NS : 0);
    if (HAS_QUEUES && !(flags & (DPU_XFER_ASYNC | DPU_XFER_PARALLEL)))
        drain(set);
    return DPU_OK;
}

dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset,
                             const void *source, size_t length, dpu_xfer_flags_t flags)
{
    dpu_prepare_xfer(set, (void *)source);
    return dpu_push_xfer(set, DPU_XFER_TO_DPU, name, offset, length, flags & DPU_XFER_ASYNC);
}

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *source,
                        size_t length)
{
    return dpu_broadcast_to(set, name, offset, source, length, DPU_XFER_DEFAULT);
}

dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *target,
                          size_t length)
{
    return dpu_push_xfer(set, DPU_XFER_FROM_DPU, name, offset, length, DPU_XFER_DEFAULT);
}

dpu_error_t dpu_push_sg_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                    struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                    get_block_t *blocks, dpu_sg_xfer_flags_t flags)
{
    struct sg_block_info block;
    const uint32_t dpu_count = ranks[0].dpu_count + ranks[1].dpu_count;
    for (uint32_t dpu = 0; dpu < dpu_count && !(flags & DPU_SG_XFER_ASYNC); dpu++)
        for (uint32_t i = 0; blocks->f(&block, dpu, i, blocks->args); i++)
            continue;
    return dpu_push_xfer(set, direction, NULL, offset, length,
                         flags & DPU_SG_XFER_ASYNC ? DPU_XFER_ASYNC : DPU_XFER_DEFAULT);
}

dpu_error_t dpu_push_sg_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                             uint32_t offset, size_t length, get_block_t *blocks,
                             dpu_sg_xfer_flags_t flags)
{
    return dpu_push_sg_xfer_symbol(set, direction, (struct dpu_symbol_t){0}, offset, length, blocks,
                                   flags);
}

struct dpu_t *dpu_from_set(struct dpu_set_t set)
{
    return set.dpu;
}

struct dpu_program_t *dpu_get_program(struct dpu_t *dpu)
{
    return (void *)dpus;
}

/* WRAM begins with the shape of the laps, one tasklet with a table of 1 KiB. The rest is empty. */
dpu_error_t dpu_get_symbol(struct dpu_program_t *program, const char *name,
                           struct dpu_symbol_t *symbol)
{
    *symbol = strcmp(name, "lw_upmem_shape") == 0 ? (struct dpu_symbol_t){0, 8}
                                                  : (struct dpu_symbol_t){8, 1024};
    return DPU_OK;
}

dpu_error_t dpu_copy_from_wram_for_dpu(struct dpu_t *dpu, dpuword_t *target,
                                       wram_addr_t offset_words, wram_size_t size_words)
{
    for (uint32_t i = 0; i < size_words; i++)
        target[i] = offset_words + i == 0 ? 1 : offset_words + i == 1 ? 1024 : 0;
    return DPU_OK;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
