/*
 * A launch's threads. Blocks, warps and lanes take their turns in a shuffled order, the same in
 * every run, and each goes as far as its barriers let it. So a missing barrier gives wrong results.
 */
#ifndef GPU_MODEL_GRID_H
#define GPU_MODEL_GRID_H

#include "thread.h"

/* Gives the cycle at which the last multiprocessor is done. */
uint64_t grid_run(struct launch *launch, uint64_t start_cycles);

static inline uint64_t volume_of(const uint32_t sides[3])
{
    return (uint64_t)sides[0] * sides[1] * sides[2];
}

#endif
