/* COPY: C[A[i]] = B[A[i]] in a device's scratchpad, timed by each tasklet. */
#include "host.h"
#include "laps.h"
#include "pages.h"
#include "pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WARMUP_PASSES = 1,
    MEASURED_PASSES = 10,
    LEAST_BLOCK_BYTES = 16,
    DEFAULT_STRIDE = 2
};

enum {
    B,
    C,
    A,
    TABLES,
    REGIONS
};

extern const char copy_dpu_source[], copy_gpu_source[];

struct copy {
    struct offload offload;
    struct offload_region regions[REGIONS];
    void *host[REGIONS];
    char *expected;
    struct copy_laps laps;
};

static void parse(struct copy *copy, int argc, char **argv)
{
    const char *dma = "without";
    uint64_t block_bytes = 1024, stride = 0;
    copy->laps.pattern = "streaming";
    const struct workload_option options[] = {
        {"block", "BYTES", "the size of a block, a multiple of 16", &block_bytes,
         .least = LEAST_BLOCK_BYTES, .most = COPY_MOST_BLOCK_BYTES},
        {"mode", "NAME", "the order within a block", .text = &copy->laps.pattern,
         .choices = "streaming|strided|random"},
        {"stride", "N", "in elements, for --mode strided (default 2)", &stride, .least = 1,
         .most = COPY_MOST_BLOCK_BYTES},
        {"dma", "CHOICE", "time it with fetching and storing, or not", .text = &dma,
         .choices = "with|without"}};
    offload_parse(&copy->offload,
                  &(struct workload){"copy",
                                     "Copies C[A[i]] = B[A[i]] block by block in the scratchpad: "
                                     "WRAM, shared memory or the\nfirst cache. Each tasklet times "
                                     "itself, as the phase kernel/copy.\n",
                                     options, sizeof options / sizeof *options},
                  argc, argv);
    if (block_bytes % LEAST_BLOCK_BYTES != 0)
        workload_refuse("--block takes a multiple of 16 bytes, not %" PRIu64, block_bytes);
    if (strcmp(copy->laps.pattern, "strided") == 0)
        copy->laps.stride = stride ? (uint32_t)stride : DEFAULT_STRIDE;
    else if (stride)
        workload_refuse("--stride needs --mode strided");
    copy->offload.task.block_bytes = (uint32_t)block_bytes;
    copy->offload.task.with_dma = strcmp(dma, "with") == 0;
}

static uint32_t block_elements(const struct offload_task *task)
{
    return task->block_bytes / task->element_bytes;
}

/* Every tasklet holds a block of A, B and C. The default number gives way to large blocks. */
static void fit_scratchpad(struct offload *offload)
{
    struct offload_task *task = &offload->task;
    const size_t own_bytes = 2 * task->block_bytes + block_elements(task) * sizeof(uint32_t);
    const size_t most = offload->traits.scratch_bytes / (own_bytes + offload->traits.tasklet_bytes);
    if (offload->asked_tasklets > most)
        workload_refuse("the scratchpad has room for %zu tasklets with blocks of %" PRIu32
                        " bytes of %s, not %" PRIu32 "; lower --tasklets or --block",
                        most, task->block_bytes, offload->type->name, task->tasklets);
    if (task->tasklets > most)
        task->tasklets = (uint32_t)most;
    offload->scratch_bytes = task->tasklets * own_bytes;
}

static void lay_out(struct copy *copy)
{
    struct offload *offload = &copy->offload;
    struct offload_task *task = &offload->task;
    if (offload->traits.multiprocessors && !offload->asked_dpus && !offload->asked_ranks)
        task->shares = offload->traits.multiprocessors;
    fit_scratchpad(offload);
    offload_divide(offload, task->block_bytes);
    const size_t sizes[REGIONS] = {[B] = task->share_elements * task->element_bytes,
                                   [C] = task->share_elements * task->element_bytes,
                                   [A] = task->share_elements * sizeof(uint32_t),
                                   [TABLES] = task->tasklets * OFFLOAD_TABLE_BYTES};
    for (int i = 0; i < REGIONS; i++)
        copy->regions[i] = offload_add_region(offload, sizes[i]);
}

static void make_data(struct copy *copy)
{
    const struct offload *offload = &copy->offload;
    const struct offload_task *task = &offload->task;
    const size_t count = task->share_elements * task->shares;
    for (int i = 0; i < REGIONS; i++)
        copy->host[i] = offload_host_alloc(offload, copy->regions[i]);
    offload_fill(copy->host[B], count * task->element_bytes);
    if (strcmp(copy->laps.pattern, "random") == 0)
        copy_order_at_random(copy->host[A], count, block_elements(task));
    else
        copy_order_by_stride(copy->host[A], count, block_elements(task),
                             copy->laps.stride ? copy->laps.stride : 1);
    copy->expected = pages_map(count * task->element_bytes);
    copy_reference(copy->expected, copy->host[B], copy->host[A], count, block_elements(task),
                   task->element_bytes);
    copy->laps.tables = copy->host[TABLES];
}

static void describe(const struct copy *copy)
{
    const struct offload_task *task = &copy->offload.task;
    offload_describe(&copy->offload);
    lw_param_text("e_mode", copy->laps.pattern);
    if (copy->laps.stride)
        lw_param_int("stride", copy->laps.stride);
    lw_param_int("block_size_B", task->block_bytes);
    lw_param_int("b_with_dma", task->with_dma);
    if (copy_blocks_of(task, task->tasklets - 1) == 0)
        fputs("lapwing: there are fewer blocks than tasklets, so some have no time; raise "
              "--elements\n",
              stderr);
}

static void move(struct copy *copy, int region, bool is_write)
{
    struct offload *offload = &copy->offload;
    (is_write ? offload->device->write : offload->device->read)(offload, copy->regions[region],
                                                                copy->host[region], OFFLOAD_PUSH);
    lw_bytes(offload_total_bytes(offload, copy->regions[region]));
}

static bool check(const struct copy *copy)
{
    const size_t share_bytes = copy->regions[C].size_bytes;
    bool is_right = true;
    LW_SCOPE("check");
    for (uint32_t share = 0; share < copy->offload.task.shares; share++)
        is_right &=
            offload_compare(&copy->offload, share, (char *)copy->host[C] + share * share_bytes,
                            copy->expected + share * share_bytes);
    /* The next pass writes this over the result that the device still has. */
    memset(copy->host[C], 0, offload_total_bytes(&copy->offload, copy->regions[C]));
    return is_right;
}

static bool run_pass(struct copy *copy, bool is_logged)
{
    struct offload *offload = &copy->offload;
    LW_BEGIN("write");
    for (int region = B; region <= A; region++)
        move(copy, region, true);
    LW_NEXT("kernel");
    const lw_parent_t kernel = lw_parent();
    offload->device->launch(offload);
    lw_bytes(offload_total_bytes(offload, copy->regions[C]));
    lw_items(offload->task.share_elements * offload->task.shares);
    LW_NEXT("read");
    move(copy, C, false);
    move(copy, TABLES, false);
    LW_END("read");
    const bool is_right = check(copy);
    LW_BEGIN("collect");
    copy_collect_laps(&copy->laps, kernel, is_logged && is_right);
    LW_END("collect");
    return is_right;
}

/* The library's own lines leave the warm-up out, and so must those of the tasklets. */
static uint64_t unlogged_passes(const struct offload *offload)
{
    const char *log = getenv("LAPWING_LOG"), *warmup = getenv("LAPWING_WARMUP");
    if (offload->device != &offload_dpu || !log || strcmp(log, "dfatool") != 0)
        return UINT64_MAX;
    const bool is_number = warmup && *warmup && !warmup[strspn(warmup, "0123456789")];
    return is_number ? strtoull(warmup, NULL, 10) : WARMUP_PASSES;
}

static bool repeat(struct copy *copy)
{
    struct offload *offload = &copy->offload;
    const uint64_t unlogged = unlogged_passes(offload);
    offload->device->alloc(offload);
    offload_load(offload);
    /* Tables start as zeroes, since a tasklet reads the count of its earlier runs there. */
    offload->device->write(offload, copy->regions[TABLES], copy->host[TABLES], OFFLOAD_PUSH);
    if (offload->device->frequency_hz)
        copy->laps.frequency_hz = offload->device->frequency_hz(offload);
    bool is_right = true;
    uint64_t pass = 0;
    LW_REPEAT("COPY", WARMUP_PASSES, MEASURED_PASSES)
        is_right &= run_pass(copy, pass++ >= unlogged);
    offload->device->free(offload);
    return is_right;
}

int main(int argc, char **argv)
{
    const struct offload_program program = {copy_dpu_source, copy_gpu_source, copy_on_host};
    struct copy copy = {.offload = {.program = &program, .elements = 1 << 21},
                        .laps = {.offload = &copy.offload}};
    struct offload *offload = &copy.offload;
    parse(&copy, argc, argv);
    offload_open(offload);
    lay_out(&copy);
    const size_t result_bytes = offload_total_bytes(offload, copy.regions[C]);
    offload_build(offload, offload->share_bytes * offload->task.shares + result_bytes);
    make_data(&copy);
    describe(&copy);
    const bool is_right = repeat(&copy);
    for (int i = 0; i < REGIONS; i++)
        offload_host_free(offload, copy.regions[i], copy.host[i]);
    pages_unmap(copy.expected, result_bytes);
    offload->device->close(offload);
    return is_right ? EXIT_SUCCESS : WORKLOAD_FAILED;
}
