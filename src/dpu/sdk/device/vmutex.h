/* Virtual mutexes, of one bit each. */
#ifndef LW_DPU_VMUTEX_H
#define LW_DPU_VMUTEX_H

#include "mutex.h"

#include <assert.h>

struct vmutex {
    uint8_t *bits;
    uint32_t count;
};

/* A DPU guards the bits with `guards` real mutexes. Here they need none. */
#define VMUTEX_INIT(name, count, guards)                                                           \
    static_assert((count) % 8 == 0, "the virtual mutexes must be a multiple of 8");                \
    static_assert(__builtin_popcount(guards) == 1, "the real mutexes must be a power of two");     \
    uint8_t lw_vmutex_##name[(count) / 8];                                                         \
    struct vmutex name = {lw_vmutex_##name, (count)};

void vmutex_lock(struct vmutex *mutexes, uint16_t id);
void vmutex_unlock(struct vmutex *mutexes, uint16_t id);

#endif
