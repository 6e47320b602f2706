/* Address space that is held for a while, so that nothing else is mapped there. */
#ifndef LW_DPU_BALLAST_H
#define LW_DPU_BALLAST_H

#include <stddef.h>
#include <stdint.h>

struct ballast;

/* Adds every free page of a range to `*held`, which starts as NULL, as far as memory allows. */
void lw_ballast_fill(struct ballast **held, uintptr_t start, size_t size_bytes);
void lw_ballast_drop(struct ballast *held);

#endif
