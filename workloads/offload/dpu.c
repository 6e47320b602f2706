/* A set of DPUs as a device, through the UPMEM SDK or the back end that stands in for it. */
#include "compiler.h"
#include "offload.h"

#include <dpu.h>
#include <dpu_management.h>
#include <inttypes.h>
#include <lapwing/upmem.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if __has_include(<dpu_probe.h>)
#include <dpu_probe.h>
#define HAVE_PROBE
#endif

enum {
    MRAM_BYTES = 64 << 20,
    WRAM_BYTES = 64 << 10,
    RUNTIME_WRAM_BYTES = 2 << 10, /* an allowance for the SDK's own variables */
    INSTRUCTION_BYTES = 8         /* in the file; they take 6 in the DPU */
};

/* Only some releases of the SDK have it. */
#pragma weak dpu_get_rank_numa_node
int dpu_get_rank_numa_node(struct dpu_rank_t *rank); /* NOLINT(readability-redundant-declaration) */

struct dpus {
    struct dpu_set_t set;
    struct compiled program;
#ifdef HAVE_PROBE
    struct dpu_probe_t probe;
    const char *no_probe; /* why; once that is known, the SDK is not made to say so again */
#endif
};

static void need(dpu_error_t status, const char *action)
{
    static const char *cause; /* not freed, nor taken for a leak, as the program ends */
    if (status == DPU_OK)
        return;
    cause = dpu_error_to_string(status);
    workload_refuse("cannot %s: %s", action, cause);
}

static struct dpu_set_t set_of(const struct offload *offload)
{
    const struct dpus *dpus = offload->state;
    return dpus->set;
}

static void alloc(struct offload *offload)
{
    struct dpus *dpus = offload->state;
    const uint32_t ranks = (uint32_t)offload->asked_ranks;
    const dpu_error_t status = ranks ? dpu_alloc_ranks(ranks, NULL, &dpus->set)
                                     : dpu_alloc(offload->task.shares, NULL, &dpus->set);
    if (status != DPU_OK)
        need(status, ranks ? "allocate that many --ranks" : "allocate that many --dpus");
}

static void free_set(struct offload *offload)
{
    need(dpu_free(set_of(offload)), "free the DPUs");
}

static void query(struct offload *offload)
{
    uint32_t count;
    need(dpu_get_nr_dpus(set_of(offload), &count), "count the DPUs");
    need(dpu_get_nr_ranks(set_of(offload), &offload->traits.ranks), "count the ranks");
}

static int numa_node_of(struct dpu_set_t set)
{
    struct dpu_set_t dpu;
    uint32_t index;
    int node = -1;
    if (!dpu_get_rank_numa_node)
        return -1;
    DPU_FOREACH(set, dpu, index) {
        const int own = dpu_get_rank_numa_node(dpu_get_rank(dpu_from_set(dpu)));
        node = index == 0 || own == node ? own : -1;
    }
    return node;
}

/* Real ranks have disabled DPUs, so only a trial shows how many there are. */
static void open_dpus(struct offload *offload)
{
    static struct dpus dpus;
    offload->state = &dpus;
    alloc(offload);
    query(offload);
    need(dpu_get_nr_dpus(dpus.set, &offload->task.shares), "count the DPUs");
    offload->traits.is_emulated = lw_upmem_is_emulated(dpus.set);
    if (offload->traits.is_emulated)
        lw_set_emulated();
    offload->traits.numa_node = offload->traits.is_emulated ? -1 : numa_node_of(dpus.set);
    free_set(offload);
    offload->traits.scratch_bytes = WRAM_BYTES - RUNTIME_WRAM_BYTES;
    offload->traits.tasklet_bytes = COMPILER_STACK_BYTES + OFFLOAD_TABLE_BYTES;
}

static void build(struct offload *offload)
{
    struct dpus *dpus = offload->state;
    if (offload->share_bytes > MRAM_BYTES)
        workload_refuse("each DPU would need %zu bytes, and its MRAM has %d; lower --elements%s",
                        offload->share_bytes, MRAM_BYTES,
                        offload->is_weak ? "" : " or raise --dpus");
    dpus->program = compile_for_dpu(offload->program->dpu_source, &offload->task);
    offload->instructions = dpus->program.text_bytes / INSTRUCTION_BYTES;
}

static void load(struct offload *offload)
{
    const struct dpus *dpus = offload->state;
    need(dpu_load_from_memory(dpus->set, dpus->program.image, dpus->program.size_bytes, NULL),
         "load the DPU's program");
}

/* Another allocation of as many ranks may be of other ones, with other DPUs disabled. */
static void need_planned_size(const struct offload *offload)
{
    uint32_t count;
    need(dpu_get_nr_dpus(set_of(offload), &count), "count the DPUs");
    if (count != offload->task.shares)
        workload_refuse("the ranks had %" PRIu32 " DPUs, and now have %" PRIu32 "; use --dpus",
                        offload->task.shares, count);
}

static void carry(const struct offload *offload, struct offload_region region, char *host,
                  dpu_xfer_t direction, enum offload_mode mode)
{
    const char *const heap = DPU_MRAM_HEAP_POINTER_NAME;
    const char *action = direction == DPU_XFER_TO_DPU ? "write to the DPUs" : "read from the DPUs";
    const uint32_t offset = (uint32_t)region.offset_bytes;
    struct dpu_set_t set = set_of(offload), dpu;
    need_planned_size(offload);
    DPU_FOREACH(set, dpu) {
        if (mode != OFFLOAD_SERIAL)
            need(dpu_prepare_xfer(dpu, host), action);
        else if (direction == DPU_XFER_TO_DPU)
            need(dpu_copy_to(dpu, heap, offset, host, region.size_bytes), action);
        else
            need(dpu_copy_from(dpu, heap, offset, host, region.size_bytes), action);
        host += region.size_bytes;
    }
    if (mode != OFFLOAD_SERIAL)
        need(dpu_push_xfer(set, direction, heap, offset, region.size_bytes, DPU_XFER_DEFAULT),
             action);
}

static void write_region(struct offload *offload, struct offload_region region, void *host,
                         enum offload_mode mode)
{
    if (mode == OFFLOAD_BROADCAST)
        need(dpu_broadcast_to(set_of(offload), DPU_MRAM_HEAP_POINTER_NAME,
                              (uint32_t)region.offset_bytes, host, region.size_bytes,
                              DPU_XFER_DEFAULT),
             "write to the DPUs");
    else
        carry(offload, region, host, DPU_XFER_TO_DPU, mode);
}

static void read_region(struct offload *offload, struct offload_region region, void *host,
                        enum offload_mode mode)
{
    carry(offload, region, host, DPU_XFER_FROM_DPU, mode);
}

static void launch(struct offload *offload)
{
    need(dpu_launch(set_of(offload), DPU_SYNCHRONOUS), "run the DPU's program");
}

static void close_dpus(struct offload *offload)
{
    offload->state = NULL;
}

static uint64_t read_frequency_hz(struct offload *offload)
{
    struct dpu_set_t set = set_of(offload), dpu;
    uint32_t frequency_hz = 0;
    DPU_FOREACH(set, dpu) {
        need(dpu_copy_from(dpu, "CLOCKS_PER_SEC", 0, &frequency_hz, sizeof frequency_hz),
             "read CLOCKS_PER_SEC");
        break;
    }
    return frequency_hz;
}

#ifdef HAVE_PROBE
static void start_probe(struct offload *offload)
{
    struct dpus *dpus = offload->state;
    if (offload->traits.is_emulated)
        dpus->no_probe = "emulated DPUs have no energy probe";
    if (!dpus->no_probe && dpu_probe_init("energy_probe", &dpus->probe) != DPU_OK)
        dpus->no_probe = "these DPUs have no energy probe; --energy off leaves it out";
    if (!dpus->no_probe)
        need(dpu_probe_start(&dpus->probe), "start the energy probe");
}

static const char *stop_probe(struct offload *offload, double *joules)
{
    struct dpus *dpus = offload->state;
    if (dpus->no_probe)
        return dpus->no_probe;
    need(dpu_probe_stop(&dpus->probe), "stop the energy probe");
    const bool is_read = dpu_probe_get(&dpus->probe, DPU_ENERGY, DPU_AVERAGE, joules) == DPU_OK;
    dpu_probe_deinit(&dpus->probe);
    return is_read && *joules > 0 && isfinite(*joules) ? NULL : "the probe gave no reading";
}
#endif

const struct offload_device offload_dpu = {.name = "dpu",
                                           .default_tasklets = 16,
                                           .most_tasklets = 24,
                                           .granule_bytes = 8,
                                           .open = open_dpus,
                                           .build = build,
                                           .alloc = alloc,
                                           .load = load,
                                           .query = query,
                                           .write = write_region,
                                           .read = read_region,
                                           .launch = launch,
                                           .free = free_set,
                                           .close = close_dpus,
#ifdef HAVE_PROBE
                                           .start_probe = start_probe,
                                           .stop_probe = stop_probe,
#endif
                                           .frequency_hz = read_frequency_hz};
