/* The memory that the host shares with the RISC-V cores, and how a core divides its own. */
#ifndef LBM_MAILBOX_H
#define LBM_MAILBOX_H

#include "block.h"
#include "board.h"
#include "problem.h"

#include <lapwing/layout.h>

enum {
    /* All that a core has: for its code, its stack with its timers, its block and its edges. */
    LBM_CORE_BYTES = 32 * 1024,
    LBM_CORE_FLOATS = LBM_CORE_BYTES / sizeof(float),
    LBM_STEPS_PER_PUBLICATION = 100
};

#define LBM_EVENT_BYTES(events) ((events) * sizeof(struct lw_table_event_))
#define LBM_TABLE_BYTES(events) (1024 + LBM_EVENT_BYTES(events))

struct lbm_mailbox {
    struct lbm_problem problem;
    /* Each core adds 1 when it is ready for its steps, and at each publication. */
    uint32_t progress;
    uint32_t may_start;  /* set once the host has read its clock, however late it comes to that */
    uint32_t overflowed; /* set if a core used up its stack */
    float blocks[BOARD_MAX_HARTS][LBM_CORE_FLOATS];
    uint32_t tables[]; /* LBM_TABLE_BYTES for each core */
};

/* A core has no room for padding. */
LBM_INLINE void lbm_block_store_in(struct lbm_block *block, float *cells)
{
    block->cells = cells;
    block->row_stride = block->width;
    block->plane_stride = block->width * block->height;
}

#endif
