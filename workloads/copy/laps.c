#include "laps.h"

#include <inttypes.h>
#include <lapwing/collector.h>
#include <stdio.h>

uint64_t copy_blocks_of(const struct offload_task *task, uint32_t tasklet)
{
    const uint64_t blocks = task->share_elements * task->element_bytes / task->block_bytes;
    return blocks / task->tasklets + (tasklet < blocks % task->tasklets);
}

static void print_line(const struct copy_laps *laps, uint32_t tasklet, double time_us)
{
    const struct offload *offload = laps->offload;
    const struct offload_task *task = &offload->task;
    const double bytes_per_us = (double)(task->share_elements * task->element_bytes) / time_us;
    printf("[::] COPY UPMEM | n_dpus=%" PRIu32 " n_ranks=%" PRIu32 " n_tasklets=%" PRIu32
           " e_type=%s n_elements=%" PRIu64 " n_elements_per_dpu=%" PRIu64
           " e_mode=%s block_size_B=%" PRIu32 " b_with_dma=%" PRIu32,
           task->shares, offload->traits.ranks, task->tasklets, offload->type->name,
           offload->elements, task->share_elements, laps->pattern, task->block_bytes,
           task->with_dma);
    if (laps->stride)
        printf(" stride=%" PRIu32, laps->stride);
    printf("%s | latency_block_copy_us=%.9g throughput_dpu_copy_MBps=%.9g "
           "throughput_tasklet_copy_MBps=%.9g\n",
           offload->traits.is_emulated ? " flags=emulated" : "",
           time_us / (double)copy_blocks_of(task, tasklet), bytes_per_us,
           bytes_per_us / task->tasklets);
}

static void print_lines(const struct copy_laps *laps, const struct lw_device *device)
{
    const struct offload_task *task = &laps->offload->task;
    for (uint32_t share = 0; share < task->shares; share++) {
        for (uint32_t tasklet = 0; tasklet < task->tasklets; tasklet++) {
            struct lw_lap_figures lap = {.size = sizeof lap};
            /* A lap under one step of the counter has no rate to show. */
            if (lw_device_lap(device, share, tasklet, "copy", &lap) && lap.total_ticks > 0)
                print_line(laps, tasklet,
                           (double)lap.total_ticks * 1e6 / (double)laps->frequency_hz);
        }
    }
    fflush(stdout);
}

void copy_collect_laps(const struct copy_laps *laps, lw_parent_t parent, bool is_logged)
{
    const struct offload *offload = laps->offload;
    struct lw_device *device = lw_device_open(&(struct lw_device_options){
        .size = sizeof(struct lw_device_options),
        .name = offload->device->name,
        .cores = offload->device == &offload_cpu ? 1 : offload->task.shares,
        .lanes = offload->task.tasklets,
        .table_bytes = OFFLOAD_TABLE_BYTES,
        .tables = laps->tables,
        .frequency_hz = laps->frequency_hz,
        .parent = parent,
        .flags = offload->traits.is_emulated ? LW_DEVICE_EMULATED : 0});
    lw_device_collect(device);
    if (is_logged && laps->frequency_hz > 0)
        print_lines(laps, device);
    lw_device_close(device);
}
