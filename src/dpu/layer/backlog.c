#include "backlog.h"

#include "library.h"

#include <dpu_runner.h>

struct queue {
    struct dpu_rank_t *rank;
    uint64_t latest[JOB_KINDS]; /* tickets, or 0 for none */
};

static struct queue *queues;
static size_t count, capacity;
static uint64_t last_ticket;
static bool is_incomplete;

static struct queue *find(const struct dpu_rank_t *rank)
{
    for (size_t i = 0; i < count; i++)
        if (queues[i].rank == rank)
            return &queues[i];
    return NULL;
}

static struct queue *append(struct dpu_rank_t *rank)
{
    if (count == capacity) {
        struct queue *larger = reallocarray(queues, 2 * capacity + 1, sizeof *larger);
        if (!larger)
            return NULL;
        queues = larger;
        capacity = 2 * capacity + 1;
    }
    queues[count] = (struct queue){.rank = rank};
    return &queues[count++];
}

void lw_backlog_add(struct dpu_set_t set, enum job job)
{
    last_ticket++;
    is_incomplete |= lw_count_ranks(set) == 0 && job == JOB_LAUNCH;
    for (uint32_t i = 0; i < lw_count_ranks(set); i++) {
        struct dpu_rank_t *rank = lw_rank_at(set, i);
        struct queue *queue = find(rank);
        if (queue || (queue = append(rank)))
            queue->latest[job] = last_ticket;
        else
            is_incomplete = true;
    }
}

uint64_t lw_backlog_ticket(void)
{
    return last_ticket;
}

void lw_backlog_remove(struct dpu_set_t set, uint64_t ticket)
{
    for (uint32_t i = 0; count > 0 && i < lw_count_ranks(set); i++) {
        struct queue *queue = find(lw_rank_at(set, i));
        if (!queue)
            continue;
        for (size_t job = 0; job < JOB_KINDS; job++)
            if (queue->latest[job] <= ticket)
                queue->latest[job] = 0;
        if (!queue->latest[JOB_LAUNCH] && !queue->latest[JOB_OTHER])
            *queue = queues[--count];
    }
}

bool lw_backlog_has(struct dpu_set_t set, enum job job)
{
    for (uint32_t i = 0; count > 0 && i < lw_count_ranks(set); i++) {
        const struct queue *queue = find(lw_rank_at(set, i));
        if (queue && queue->latest[job])
            return true;
    }
    return false;
}

bool lw_backlog_has_launches(void)
{
    for (size_t i = 0; i < count; i++)
        if (queues[i].latest[JOB_LAUNCH])
            return true;
    return false;
}

bool lw_backlog_is_mixed(void)
{
    for (size_t i = 0; i < count; i++)
        if (queues[i].latest[JOB_LAUNCH] && queues[i].latest[JOB_OTHER])
            return true;
    return is_incomplete;
}

/* Where there are queues, dpu_status would wait for the launch. */
static bool is_running(struct dpu_rank_t *rank)
{
    bool is_done = true, has_fault;
    const dpu_error_t status = lw_library_has_queues()
                                   ? CALL(dpu_status_rank, rank, &is_done, &has_fault)
                                   : CALL(dpu_status, lw_set_of_rank(&rank), &is_done, &has_fault);
    return status == DPU_OK && !is_done;
}

bool lw_backlog_is_running(void)
{
    for (size_t i = 0; i < count; i++)
        if (queues[i].latest[JOB_LAUNCH] && is_running(queues[i].rank))
            return true;
    return false;
}
