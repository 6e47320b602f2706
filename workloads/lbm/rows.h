/* The inner loops, over one row of a block. rows.c is compiled once for each instruction set. */
#ifndef LBM_ROWS_H
#define LBM_ROWS_H

#include "block.h"

struct lbm_rows {
    /* Collides `count` cells of row `y`, from `x` on. */
    void (*collide)(const struct lbm_block *block, int x, int y, int count, float omega);
    /* Streams within row `y`, and between it and the row below. Both must have collided. */
    void (*stream)(const struct lbm_block *block, int y);
    /*
     * Both at once for a whole row, going up from row 0. Where the rows are padded, there must be
     * a spare float before the first one too.
     */
    void (*update)(const struct lbm_block *block, int y, float omega);
};

extern const struct lbm_rows lbm_rows_baseline, lbm_rows_avx2, lbm_rows_avx512;

#endif
