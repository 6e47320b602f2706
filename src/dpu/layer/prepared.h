/* Which DPUs have a buffer. A push moves data to those alone, and the library does not say. */
#ifndef LW_DPU_PREPARED_H
#define LW_DPU_PREPARED_H

#include <dpu.h>

/* Zeroes are an empty one. Any thread may use it. */
struct prepared {
    void *tree; /* of struct dpu_t *, by address */
};

/* For plain pushes. The program's threads share one, and blocking callbacks another. */
struct prepared *lw_prepared_of_caller(void);
/* Takes the set out of both of those. */
void lw_prepared_forget(struct dpu_set_t set);

void lw_prepared_add(struct prepared *prepared, struct dpu_set_t set);
void lw_prepared_remove(struct prepared *prepared, struct dpu_set_t set);
void lw_prepared_clear(struct prepared *prepared);

typedef uint64_t weigh_t(void *context, struct dpu_set_t dpu);
/* Over those DPUs of the set that have a buffer. With `weigh` NULL, it counts them. */
uint64_t lw_prepared_sum(struct prepared *prepared, struct dpu_set_t set, weigh_t *weigh,
                         void *context);

#endif
