/* A few mutexes that guard many things: the low bits of a thing's number choose one. */
#ifndef LW_DPU_MUTEX_POOL_H
#define LW_DPU_MUTEX_POOL_H

#include "mutex.h"

#include <assert.h>

struct mutex_pool {
    uint8_t *mutexes;
    uint16_t count;
};

#define MUTEX_POOL_INIT(name, count)                                                               \
    static_assert(__builtin_popcount(count) == 1, "a pool's size must be a power of two");         \
    uint8_t lw_mutex_pool_##name[count];                                                           \
    struct mutex_pool name = {lw_mutex_pool_##name, (count)};

static inline __attribute__((unused)) void mutex_pool_lock(struct mutex_pool *pool, uint16_t id)
{
    mutex_lock(&pool->mutexes[id % pool->count]);
}

static inline __attribute__((unused)) void mutex_pool_unlock(struct mutex_pool *pool, uint16_t id)
{
    mutex_unlock(&pool->mutexes[id % pool->count]);
}

#endif
