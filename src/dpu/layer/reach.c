#include "reach.h"

#include <lapwing/collector.h>

/* The library copies all of this, so the program's function gets a copy too, as it would. */
struct arguments {
    get_block_func_t get_block;
    uint32_t *dpus;
    max_align_t own[];
};

/* Each rank's thread asks for the blocks of one DPU after another. */
static bool count_block(struct sg_block_info *block, uint32_t dpu_index, uint32_t block_index,
                        void *context)
{
    static _Thread_local bool is_counted;
    struct arguments *arguments = context;
    const bool exists = arguments->get_block(block, dpu_index, block_index, arguments->own);
    is_counted &= block_index > 0;
    if (exists && block->length > 0 && !is_counted) {
        __atomic_add_fetch(arguments->dpus, 1, __ATOMIC_RELAXED);
        is_counted = true;
    }
    return exists;
}

get_block_t *lw_reach_watch(struct reach *reach, get_block_t *blocks, bool is_queued)
{
    *reach = (struct reach){0};
    if (is_queued) {
        lw_device_warn_("dpu-bytes-unknown",
                        "a queued transfer with DPU_SG_XFER_DISABLE_LENGTH_CHECK does not say "
                        "which DPUs it reaches, so its bytes are left out");
        return blocks;
    }
    const size_t size_bytes = sizeof(struct arguments) + blocks->args_size;
    struct arguments *arguments = malloc(size_bytes);
    if (!arguments) {
        lw_device_warn_("out-of-memory", "memory ran out, so some transfers lack bytes");
        return blocks;
    }
    *arguments = (struct arguments){blocks->f, &reach->dpus};
    if (blocks->args_size > 0)
        memcpy(arguments->own, blocks->args, blocks->args_size);
    reach->stand_in = (get_block_t){count_block, arguments, size_bytes};
    return &reach->stand_in;
}

uint32_t lw_reach_finish(struct reach *reach)
{
    free(reach->stand_in.args);
    return __atomic_load_n(&reach->dpus, __ATOMIC_RELAXED);
}
