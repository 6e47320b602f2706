/* Mutexes. */
#ifndef LW_DPU_MUTEX_H
#define LW_DPU_MUTEX_H

#include "atomic_bit.h"

#include <stdbool.h>

typedef uint8_t *mutex_id_t;

#define MUTEX_INIT(name)                                                                           \
    uint8_t lw_mutex_##name;                                                                       \
    uint8_t *const name = &lw_mutex_##name
#define MUTEX_GET(name) (name)

void mutex_lock(mutex_id_t mutex);
bool mutex_trylock(mutex_id_t mutex);
void mutex_unlock(mutex_id_t mutex);

#endif
