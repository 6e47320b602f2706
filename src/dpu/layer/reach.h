/* Counts the DPUs for which a scatter-gather transfer has blocks, as the library asks for them. */
#ifndef LW_DPU_REACH_H
#define LW_DPU_REACH_H

#include <dpu.h>

struct reach {
    get_block_t stand_in;
    uint32_t dpus;
};

/*
 * Gives what to pass to the library in place of `blocks`. A queued transfer asks for them after its
 * call has ended, so it counts as none, with a warning.
 */
get_block_t *lw_reach_watch(struct reach *reach, get_block_t *blocks, bool is_queued);
uint32_t lw_reach_finish(struct reach *reach);

#endif
