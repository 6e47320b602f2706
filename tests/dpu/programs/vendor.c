/*
 * Stands for the vendor's host library, as the layer sees it: its functions call each other, a
 * kernel takes 20 ms, and a probe reads 3000 J for each. It has one set, and moves no data.
 * PROBE=swapped numbers the probe's constants the other way round, and PROBE=broken has none.
 */
#include <dpu_probe.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static char dpus[128];
static uint32_t dpu_count;
static uint64_t end_ns;

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool probe_is(const char *kind)
{
    const char *probe = getenv("PROBE");
    return probe && strcmp(probe, kind) == 0;
}

char *dpu_error_to_string(dpu_error_t status)
{
    return strdup("error");
}

dpu_error_t dpu_alloc(uint32_t count, const char *profile, struct dpu_set_t *set)
{
    dpu_count = count;
    *set = (struct dpu_set_t){.kind = DPU_SET_RANKS, .list.nr_ranks = (count + 63) / 64};
    return DPU_OK;
}

dpu_error_t dpu_alloc_ranks(uint32_t count, const char *profile, struct dpu_set_t *set)
{
    return dpu_alloc(count * 64, profile, set);
}

dpu_error_t dpu_free(struct dpu_set_t set)
{
    return dpu_sync(set);
}

dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t *count)
{
    *count = set.kind == DPU_SET_DPU ? 1 : dpu_count;
    return DPU_OK;
}

dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t *count)
{
    *count = set.kind == DPU_SET_DPU ? 1 : set.list.nr_ranks;
    return DPU_OK;
}

struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t *set)
{
    return (struct dpu_set_dpu_iterator_t){.has_next = true,
                                           .next = {.kind = DPU_SET_DPU, .dpu = (void *)dpus}};
}

void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t *iterator)
{
    iterator->has_next = ++iterator->count < dpu_count;
    iterator->next.dpu = (void *)&dpus[iterator->count];
}

dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program)
{
    return dpu_copy_to(set, "code", 0, path, 8);
}

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    end_ns = now_ns() + 20 * 1000 * 1000;
    return policy == DPU_SYNCHRONOUS ? dpu_sync(set) : DPU_OK;
}

/* With HOLD set, only dpu_sync ends a kernel, so that a slow host cannot miss the end. */
dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault)
{
    *done = getenv("HOLD") ? end_ns == 0 : now_ns() >= end_ns;
    *fault = false;
    return DPU_OK;
}

dpu_error_t dpu_sync(struct dpu_set_t set)
{
    while (now_ns() < end_ns)
        usleep(500);
    end_ns = 0;
    return DPU_OK;
}

dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer)
{
    return DPU_OK;
}

dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                          uint32_t offset, size_t length, dpu_xfer_flags_t flags)
{
    return DPU_OK;
}

dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset,
                             const void *source, size_t length, dpu_xfer_flags_t flags)
{
    dpu_prepare_xfer(set, (void *)source);
    return dpu_push_xfer(set, DPU_XFER_TO_DPU, name, offset, length, flags);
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
    for (uint32_t dpu = 0; dpu < dpu_count && !(flags & DPU_SG_XFER_ASYNC); dpu++)
        for (uint32_t i = 0; blocks->f(&block, dpu, i, blocks->args); i++)
            continue;
    return DPU_OK;
}

dpu_error_t dpu_push_sg_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                             uint32_t offset, size_t length, get_block_t *blocks,
                             dpu_sg_xfer_flags_t flags)
{
    return dpu_push_sg_xfer_symbol(set, direction, (struct dpu_symbol_t){0}, offset, length, blocks,
                                   flags);
}

dpu_error_t dpu_probe_init(const char *name, struct dpu_probe_t *probe)
{
    volatile size_t size_bytes = 1000;
    memset(probe, 0, size_bytes); /* its struct is larger than the back end's */
    return probe_is("broken") ? DPU_ERR_DRIVER : DPU_OK;
}

dpu_error_t dpu_probe_start(struct dpu_probe_t *probe)
{
    probe->start_ns = now_ns();
    return DPU_OK;
}

dpu_error_t dpu_probe_stop(struct dpu_probe_t *probe)
{
    probe->total_ns += now_ns() - probe->start_ns;
    probe->intervals++;
    return DPU_OK;
}

dpu_error_t dpu_probe_get(struct dpu_probe_t *probe, dpu_probe_quantity_t quantity,
                          dpu_probe_summary_t summary, double *value)
{
    const bool is_energy = (quantity == DPU_ENERGY) != probe_is("swapped");
    *value = is_energy ? 3000 * (double)probe->intervals : (double)probe->total_ns / 1e9;
    if ((summary == DPU_AVERAGE) != probe_is("swapped"))
        *value /= (double)probe->intervals;
    return DPU_OK;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
