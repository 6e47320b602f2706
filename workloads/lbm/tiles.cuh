/*
 * `plain` and `overlap` on a GPU. A block of threads stays on its multiprocessor for many steps,
 * and updates one tile of the box in place, as block.h describes. Tiles share the lattice, so a
 * link between two is swapped like any other, by the cell that it leaves to the south or west.
 */
#ifndef LBM_TILES_CUH
#define LBM_TILES_CUH

#include "gpu_cell.cuh"

#include <cooperative_groups.h>

struct area {
    int x, y, width, height;
};

static __device__ __forceinline__ area own_tile(const lbm_grid &tiles)
{
    const int column = blockIdx.x, row = blockIdx.y;
    const int x = lbm_cut(tiles.size, column, tiles.columns);
    const int y = lbm_cut(tiles.size, row, tiles.rows);
    return {x, y, lbm_cut(tiles.size, column + 1, tiles.columns) - x,
            lbm_cut(tiles.size, row + 1, tiles.rows) - y};
}

/*
 * Shares the cells among the block's threads. All end together, so one's laps stand for them all.
 */
template <typename action> static __device__ __forceinline__ void for_cells(area part, action act)
{
    for (int i = threadIdx.x; i < part.width * part.height; i += blockDim.x)
        act(part.x + i % part.width, part.y + i / part.width);
    __syncthreads();
}

static __device__ __forceinline__ void collide_area(const lbm_block &box, area part, float omega)
{
    for_cells(part, [&](int x, int y) {
        float *slots = lbm_slot(&box, 0, x, y);
        lbm_cell cell = lbm_load(slots, box.plane_stride);
        collide_and_drag(box, y, &cell, omega);
        lbm_store_reversed(slots, box.plane_stride, &cell);
    });
}

/* Streams those links of the cells in `part` whose far end `chosen` accepts. */
template <typename test>
static __device__ __forceinline__ void stream_area(const lbm_block &box, area part, test chosen)
{
    for_cells(part, [&](int x, int y) {
#pragma unroll
        for (int direction = LBM_SOUTH_WEST; direction <= LBM_WEST; direction++) {
            const int to_x = x + lbm_dx(direction), to_y = y + lbm_dy(direction);
            if (is_inside(box, to_x, to_y) && chosen(to_x, to_y))
                lbm_swap(lbm_slot(&box, lbm_opposite(direction), x, y),
                         lbm_slot(&box, direction, to_x, to_y));
        }
    });
}

static __global__ void __launch_bounds__(LBM_MOST_BLOCK_THREADS)
    steps_plain(lbm_block box, lbm_grid tiles, float omega, uint32_t steps, lw_cuda_laps gathered)
{
    const area tile = own_tile(tiles);
    lw_laps laps;
    lw_cuda_laps_start(&laps);
    for (; steps > 0; steps--) {
        collide_area(box, tile, omega);
        LW_LAP(&laps, collide);
        cooperative_groups::this_grid().sync();
        LW_LAP(&laps, barrier);
        stream_area(box, tile, [](int, int) { return true; });
        LW_LAP(&laps, stream);
        cooperative_groups::this_grid().sync();
        LW_LAP(&laps, sync);
    }
    lw_cuda_laps_finish(&laps, gathered);
}

static __global__ void __launch_bounds__(LBM_MOST_BLOCK_THREADS)
    steps_overlap(lbm_block box, lbm_grid tiles, float omega, uint32_t steps, lw_cuda_laps gathered)
{
    const area tile = own_tile(tiles);
    const int right = tile.x + tile.width - 1, top = tile.y + tile.height - 1;
    const auto is_below = [&](int, int y) { return y < tile.y; };
    const auto is_beside = [&](int x, int y) { return y >= tile.y && (x < tile.x || x > right); };
    const auto is_own = [&](int x, int y) { return !is_below(x, y) && !is_beside(x, y); };
    lw_laps laps;
    lw_cuda_laps_start(&laps);
    for (; steps > 0; steps--) {
        collide_area(box, {tile.x, tile.y, tile.width, 1}, omega);
        collide_area(box, {tile.x, top, tile.width, 1}, omega);
        LW_LAP(&laps, collide_rows);
        collide_area(box, {tile.x, tile.y + 1, 1, tile.height - 2}, omega);
        collide_area(box, {right, tile.y + 1, 1, tile.height - 2}, omega);
        LW_LAP(&laps, collide_sides);
        cooperative_groups::this_grid().sync();
        LW_LAP(&laps, barrier);
        collide_area(box, {tile.x + 1, tile.y + 1, tile.width - 2, tile.height - 2}, omega);
        stream_area(box, tile, is_own);
        LW_LAP(&laps, bulk);
        stream_area(box, {tile.x, tile.y, tile.width, 1}, is_below);
        LW_LAP(&laps, stream_rows);
        stream_area(box, {tile.x, tile.y, 1, tile.height}, is_beside);
        stream_area(box, {right, tile.y, 1, tile.height}, is_beside);
        LW_LAP(&laps, stream_sides);
        cooperative_groups::this_grid().sync();
        LW_LAP(&laps, sync);
    }
    lw_cuda_laps_finish(&laps, gathered);
}

#endif
