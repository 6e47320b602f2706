/* Ranks and DPUs one by one. */
#ifndef LW_DPU_MANAGEMENT_H
#define LW_DPU_MANAGEMENT_H

#include "dpu.h"
#include "dpu_description.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* These give NULL for a set of another kind. */
struct dpu_t *dpu_from_set(struct dpu_set_t set);
struct dpu_rank_t *dpu_rank_from_set(struct dpu_set_t set);
struct dpu_set_t dpu_set_from_dpu(struct dpu_t *dpu);
struct dpu_set_t dpu_set_from_rank(struct dpu_rank_t **rank);

struct dpu_rank_t *dpu_get_rank(struct dpu_t *dpu);
dpu_id_t dpu_get_rank_id(struct dpu_rank_t *rank);
/* The node of the thread that allocated the rank. */
int dpu_get_rank_numa_node(struct dpu_rank_t *rank);

/* A rank is 8 slices of 8 members. An id is rank << 16 | slice << 8 | member. */
dpu_id_t dpu_get_id(struct dpu_t *dpu);
uint8_t dpu_get_slice_id(struct dpu_t *dpu);
uint8_t dpu_get_member_id(struct dpu_t *dpu);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
