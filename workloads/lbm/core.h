/*
 * A core takes its block through the steps of a schedule. Freestanding C.
 *
 * Cores meet only through `exchange` and `sync`. In shared memory both are a barrier, and `inbox`
 * points into the neighbours' outboxes. Between MPI ranks, `exchange` sends the outbox's edges and
 * receives into buffers that `inbox` points at.
 */
#ifndef LBM_CORE_H
#define LBM_CORE_H

#include "laps.h"
#include "problem.h"
#include "rows.h"

struct lbm_core {
    struct lbm_block block;
    const struct lbm_rows *rows;
    /*
     * Steps take turns with two sets of edges, so that a core may fill the next while a slower one
     * still reads the last. This has room for lbm_outbox_floats.
     */
    float *outbox;
    const float *inbox[2][LBM_DIRECTIONS];
    int turn;
    /* Returns once the neighbours' edges of this turn are in the inbox. */
    void (*exchange)(struct lbm_core *core);
    /* Returns once every core has called it. */
    void (*sync)(struct lbm_core *core);
    void *context;
    struct lw_laps laps;
};

/* Where a block keeps its edge for `side` in a `turn`, in floats from the start of its outbox. */
int lbm_outbox_offset(const struct lbm_block *block, int turn, int side);
/* Points the inbox at the neighbours' outboxes, which lie `stride` floats apart by number. */
void lbm_core_share(struct lbm_core *core, const struct lbm_grid *grid, float *outboxes,
                    ptrdiff_t stride, int number);
void lbm_core_step(struct lbm_core *core, const struct lbm_problem *problem);

#endif
