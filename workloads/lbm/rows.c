/* These loops are written for the compiler to vectorise. */
#include "rows.h"

#ifndef LBM_INSTRUCTIONS
#define LBM_INSTRUCTIONS baseline
#endif

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

static void swap_runs(float *a, float *b, int count)
{
    INDEPENDENT
    for (int i = 0; i < count; i++)
        lbm_swap(&a[i], &b[i]);
}

static void collide(const struct lbm_block *block, int x, int y, int count, float omega)
{
    float *first = lbm_slot(block, 0, x, y);
    const ptrdiff_t plane_stride = block->plane_stride;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        struct lbm_cell cell = lbm_load(first + i, plane_stride);
        lbm_collide(&cell, omega);
        lbm_store_reversed(first + i, plane_stride, &cell);
    }
}

/* Swaps the links that leave row `y` in `direction` and stay in the block. */
static void stream_links(const struct lbm_block *block, int y, int direction)
{
    const int dx = lbm_dx(direction), x = dx < 0;
    swap_runs(lbm_slot(block, lbm_opposite(direction), x, y),
              lbm_slot(block, direction, x + dx, y + lbm_dy(direction)), block->width - (dx != 0));
}

static void stream(const struct lbm_block *block, int y)
{
    for (int direction = y > 0 ? LBM_SOUTH_WEST : LBM_WEST; direction <= LBM_WEST; direction++)
        stream_links(block, y, direction);
}

/* Collides a row and streams it with the row below, without storing it in between. */
static void sweep(const struct lbm_block *block, int y, float omega)
{
    float *row = lbm_slot(block, 0, 0, y), *below = row - block->row_stride;
    const ptrdiff_t plane_stride = block->plane_stride;
    const int width = block->width;
    INDEPENDENT
    for (int x = 0; x < width; x++) {
        struct lbm_cell cell = lbm_load(row + x, plane_stride);
        lbm_collide(&cell, omega);
        LBM_UNROLL
        for (int down = LBM_SOUTH_WEST; down <= LBM_SOUTH_EAST; down++)
            lbm_swap(&cell.f[down], below + down * plane_stride + x + lbm_dx(down));
        lbm_store_reversed(row + x, plane_stride, &cell);
    }
    /* The first and last cell each swapped a diagonal with the padding: cheaper undone than
     * avoided. */
    lbm_swap(lbm_slot(block, LBM_NORTH_EAST, 0, y), lbm_slot(block, LBM_SOUTH_WEST, -1, y - 1));
    lbm_swap(lbm_slot(block, LBM_NORTH_WEST, width - 1, y),
             lbm_slot(block, LBM_SOUTH_EAST, width, y - 1));
}

static void update(const struct lbm_block *block, int y, float omega)
{
    /* A bare-metal core has no room for padding, nor for a second copy of the collision. */
    if (__STDC_HOSTED__ && y > 0 && block->row_stride > block->width) {
        sweep(block, y, omega);
        stream_links(block, y, LBM_WEST);
    } else {
        collide(block, 0, y, block->width, omega);
        stream(block, y);
    }
}

#define DEFINE_ROWS_AS(name) const struct lbm_rows lbm_rows_##name = {collide, stream, update}
#define DEFINE_ROWS(name) DEFINE_ROWS_AS(name)
DEFINE_ROWS(LBM_INSTRUCTIONS);
