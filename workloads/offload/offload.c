#include "offload.h"

#include "pages.h"

#include <inttypes.h>
#include <lapwing.h>
#include <stdio.h>
#include <string.h>

void offload_open(struct offload *offload)
{
    offload->traits.numa_node = -1;
    offload->device->open(offload);
}

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* What weak scaling grows with. */
static uint32_t workers(const struct offload *offload)
{
    const bool has_only_threads =
        offload->device == &offload_cpu && !offload->asked_dpus && !offload->asked_ranks;
    return has_only_threads ? offload->task.tasklets : offload->task.shares;
}

void offload_divide(struct offload *offload, size_t multiple_bytes)
{
    struct offload_task *task = &offload->task;
    if (offload->is_weak) {
        if (offload->elements > OFFLOAD_MOST_ELEMENTS / workers(offload))
            workload_refuse("%" PRIu32 " times %" PRIu64 " elements are more than any memory "
                            "holds; lower --elements",
                            workers(offload), offload->elements);
        offload->elements *= workers(offload);
    }
    const uint64_t least = round_up(offload->elements, task->shares) / task->shares;
    const uint64_t multiple = round_up(multiple_bytes, offload->device->granule_bytes);
    task->share_elements = round_up(least, multiple / task->element_bytes);
}

struct offload_region offload_add_region(struct offload *offload, size_t size_bytes)
{
    const struct offload_region region = {offload->share_bytes, size_bytes};
    offload->share_bytes += size_bytes;
    return region;
}

void offload_build(struct offload *offload, size_t host_bytes)
{
    const bool is_in_host = offload->device == &offload_cpu || offload->traits.is_emulated;
    if (offload->device->build)
        offload->device->build(offload);
    pages_need(host_bytes + (is_in_host ? offload->share_bytes * offload->task.shares : 0));
}

void offload_describe(const struct offload *offload)
{
    const struct offload_task *task = &offload->task;
    const bool is_dpu = offload->device == &offload_dpu;
    lw_param_text("device", offload->device->name);
    if (is_dpu || task->shares > 1)
        lw_param_int(is_dpu ? "n_dpus" : "n_shares", task->shares);
    if (is_dpu)
        lw_param_int("n_ranks", offload->traits.ranks);
    lw_param_int(offload->device == &offload_cpu ? "n_threads" : "n_tasklets", task->tasklets);
    lw_param_text("e_type", offload->type->name);
    lw_param_int("n_elements", (int64_t)offload->elements);
    if (is_dpu)
        lw_param_int("n_elements_per_dpu", (int64_t)task->share_elements);
    lw_param_text("scaling", offload->is_weak ? "weak" : "strong");
}

void offload_load(struct offload *offload)
{
    if (offload->device->load)
        offload->device->load(offload);
}

size_t offload_total_bytes(const struct offload *offload, struct offload_region region)
{
    return region.size_bytes * offload->task.shares;
}

void *offload_host_alloc(const struct offload *offload, struct offload_region region)
{
    const size_t size_bytes = offload_total_bytes(offload, region);
    void *host = pages_map(size_bytes);
    if (offload->device->pin)
        offload->device->pin(host, size_bytes);
    return host;
}

void offload_host_free(const struct offload *offload, struct offload_region region, void *host)
{
    if (offload->device->unpin)
        offload->device->unpin(host);
    pages_unmap(host, offload_total_bytes(offload, region));
}

uint64_t offload_random(uint64_t index)
{
    uint64_t bits = (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

void offload_fill(void *block, size_t size_bytes)
{
    uint64_t *words = block;
    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        words[i] = offload_random(i);
}

bool offload_compare(const struct offload *offload, uint32_t share, const void *found,
                     const void *expected)
{
    static bool is_told;
    const size_t size_bytes = offload->task.share_elements * offload->task.element_bytes;
    const bool is_right = memcmp(found, expected, size_bytes) == 0;
    if (!is_right && !is_told) {
        size_t byte = 0;
        while (((const char *)found)[byte] == ((const char *)expected)[byte])
            byte++;
        fprintf(stderr, "lapwing: the check failed: element %zu of %s %" PRIu32 " is wrong\n",
                byte / offload->task.element_bytes,
                offload->device == &offload_dpu ? "DPU" : "share", share);
        is_told = true;
    }
    lw_check(is_right);
    return is_right;
}
