/* The options that the three benchmarks have in common. */
#include "offload.h"

#include <inttypes.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    DPUS_PER_RANK = 64,
    MOST_RANKS = 1 << 14,
    MOST_TASKLETS = 4096,
    MOST_OWN_OPTIONS = 12
};

static const struct offload_device *const devices[] = {&offload_cpu, &offload_cuda, &offload_dpu};

static const struct offload_type types[] = {
    {"int8", "int8_t", 1, false},     {"int16", "int16_t", 2, false},
    {"int32", "int32_t", 4, false},   {"int64", "int64_t", 8, false},
    {"uint8", "uint8_t", 1, false},   {"uint16", "uint16_t", 2, false},
    {"uint32", "uint32_t", 4, false}, {"uint64", "uint64_t", 8, false},
    {"float", "float", 4, true},      {"double", "double", 8, true}};

static const struct offload_device *device_of(const char *name)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(devices) && strcmp(devices[i]->name, name) != 0)
        i++;
    return devices[i];
}

/* Makefiles for UPMEM spell a type INT32, and logs int32_t. */
static const struct offload_type *type_of(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcasecmp(text, types[i].word) == 0 || strcmp(text, types[i].name) == 0)
            return &types[i];
    workload_refuse("--type takes int8, int16, int32, int64, uint8 to uint64, float or double, "
                    "not \"%s\"",
                    text);
}

static void settle_tasklets(struct offload *offload, uint64_t threads)
{
    const struct offload_device *device = offload->device;
    if (threads && device != &offload_cpu)
        workload_refuse("--threads is for --device cpu; on %s use --tasklets", device->name);
    if (threads && offload->asked_tasklets)
        workload_refuse("--threads and --tasklets both set the threads on cpu; give only one");
    if (threads)
        offload->asked_tasklets = threads;
    if (offload->asked_tasklets > device->most_tasklets)
        workload_refuse("--tasklets on %s is at most %" PRIu32 ", not %" PRIu64, device->name,
                        device->most_tasklets, offload->asked_tasklets);
    offload->task.tasklets =
        offload->asked_tasklets ? (uint32_t)offload->asked_tasklets : device->default_tasklets;
}

static void settle_shares(struct offload *offload)
{
    if (offload->asked_dpus && offload->asked_ranks)
        workload_refuse("--dpus and --ranks both set the number of DPUs; give only one");
    const uint64_t shares = offload->asked_dpus + offload->asked_ranks * DPUS_PER_RANK;
    offload->task.shares = shares ? (uint32_t)shares : 1;
    offload->task.groups_per_share = 1;
}

void offload_parse(struct offload *offload, const struct workload *workload, int argc, char **argv)
{
    const char *device = "cpu", *type = "uint64", *scaling = "strong";
    uint64_t threads = 0;
    const struct workload_option common[] = {
        {"device", "NAME", "where to run", .text = &device, .choices = "cpu|cuda|dpu"},
        {"elements", "N", "the size of the data", &offload->elements, .least = 1,
         .most = OFFLOAD_MOST_ELEMENTS},
        {"type", "NAME",
         "int8, int16, int32, int64, uint8, uint16, uint32, uint64, float or double",
         .text = &type},
        {"scaling", "KIND", "--elements is the total, or each DPU's", .text = &scaling,
         .choices = "strong|weak"},
        {"dpus", "N", "DPUs (default 1); cpu, cuda: shares to cut the data into",
         &offload->asked_dpus, .least = 1, .most = MOST_RANKS * DPUS_PER_RANK},
        {"ranks", "N", "whole ranks of 64, in place of --dpus", &offload->asked_ranks, .least = 1,
         .most = MOST_RANKS},
        {"tasklets", "N", "of a DPU; cuda: warps of a block (default 16); cpu: threads",
         &offload->asked_tasklets, .least = 1, .most = MOST_TASKLETS},
        {"threads", "N", "cpu: the same as --tasklets (default 1)", &threads, .least = 1,
         .most = MOST_TASKLETS}};
    struct workload_option options[COUNT_OF(common) + MOST_OWN_OPTIONS];
    struct workload whole = {workload->name, workload->description, options, COUNT_OF(common)};
    memcpy(options, common, sizeof common);
    for (size_t i = 0; i < workload->option_count && i < MOST_OWN_OPTIONS; i++)
        options[whole.option_count++] = workload->options[i];
    workload_parse(&whole, argc, argv);

    offload->device = device_of(device);
    offload->type = type_of(type);
    offload->task.element_bytes = offload->type->size_bytes;
    offload->is_weak = strcmp(scaling, "weak") == 0;
    settle_tasklets(offload, threads);
    settle_shares(offload);
}
