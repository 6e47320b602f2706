/* Which DPUs have a buffer. A push moves data to those alone, and the library does not say. */
#ifndef LW_DPU_PREPARED_H
#define LW_DPU_PREPARED_H

#include <dpu.h>

void lw_prepared_add(struct dpu_set_t set);
void lw_prepared_remove(struct dpu_set_t set);
/* Removes what callbacks have prepared too. */
void lw_prepared_forget(struct dpu_set_t set);
uint32_t lw_prepared_count(struct dpu_set_t set);

#endif
