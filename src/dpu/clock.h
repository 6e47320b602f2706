/* The clock of the host library and of the layer, which compares their readings. */
#ifndef LW_DPU_CLOCK_H
#define LW_DPU_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t lw_dpu_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
