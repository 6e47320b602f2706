/* The bits that mutexes are made of. */
#ifndef LW_DPU_ATOMIC_BIT_H
#define LW_DPU_ATOMIC_BIT_H

#include "attributes.h"

#include <stdint.h>

#define ATOMIC_BIT_GET(name) lw_atomic_bit_##name
#define ATOMIC_BIT_INIT(name) uint8_t ATOMIC_BIT_GET(name)
#define ATOMIC_BIT_EXTERN(name) extern ATOMIC_BIT_INIT(name)

#endif
