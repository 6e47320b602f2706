/* What the parts of the mock vendor's library share. */
#ifndef TEST_DPU_VENDOR_H
#define TEST_DPU_VENDOR_H

#include <stdint.h>
#include <time.h>

static inline uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
