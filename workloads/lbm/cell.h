/*
 * One cell of a D2Q9 lattice, and the collision that every device runs. Freestanding C that also
 * compiles as CUDA. Built without fused multiply-adds, it gives the same bits everywhere.
 *
 * The model is BGK with the incompressible equilibrium, which needs no division. A population is
 * stored less its weight, so that single precision spends its digits on the flow.
 */
#ifndef LBM_CELL_H
#define LBM_CELL_H

#include <stddef.h>

#ifdef __CUDACC__
#define LBM_INLINE static __host__ __device__ __forceinline__
#define LBM_UNROLL /* nvcc needs no telling */
#else
#define LBM_INLINE static inline __attribute__((always_inline))
#define LBM_UNROLL _Pragma("GCC unroll 9")
#endif

/* In cells a step. The lid is the north wall, and moves east. */
#define LBM_LID_SPEED 0.1
/*
 * What the lid adds to a population that it sends south-east, and takes from one sent south-west.
 */
#define LBM_LID_PUSH ((float)(LBM_LID_SPEED / 6))
/*
 * The density at the start, less 1. It has no effect on the flow. Were it 0, the front of the
 * first wave would fade through subnormal numbers, which many processors handle slowly.
 */
#define LBM_START_DENSITY (1.0F / 1024)

/* In the order of a 3 x 3 square, row by row. They also name a block's neighbours. */
enum lbm_direction {
    LBM_SOUTH_WEST,
    LBM_SOUTH,
    LBM_SOUTH_EAST,
    LBM_WEST,
    LBM_REST,
    LBM_EAST,
    LBM_NORTH_WEST,
    LBM_NORTH,
    LBM_NORTH_EAST,
    LBM_DIRECTIONS
};

struct lbm_cell {
    float f[LBM_DIRECTIONS];
};

struct lbm_moments {
    float density; /* less 1 */
    float ux, uy;
};

LBM_INLINE int lbm_dx(int direction)
{
    return direction % 3 - 1;
}

LBM_INLINE int lbm_dy(int direction)
{
    return direction / 3 - 1;
}

LBM_INLINE int lbm_opposite(int direction)
{
    return LBM_DIRECTIONS - 1 - direction;
}

LBM_INLINE float lbm_weight(int direction)
{
    return direction == LBM_REST ? 4.0F / 9 : direction % 2 ? 1.0F / 9 : 1.0F / 36;
}

LBM_INLINE float lbm_at_rest(int direction)
{
    return lbm_weight(direction) * LBM_START_DENSITY;
}

LBM_INLINE void lbm_swap(float *a, float *b)
{
    const float kept = *a;
    *a = *b;
    *b = kept;
}

/* A cell's slots lie in nine planes, `stride` floats apart. */
LBM_INLINE struct lbm_cell lbm_load(const float *slots, ptrdiff_t stride)
{
    struct lbm_cell cell;
    LBM_UNROLL
    for (int direction = 0; direction < LBM_DIRECTIONS; direction++)
        cell.f[direction] = slots[direction * stride];
    return cell;
}

/* Puts each population in the slot of its opposite. */
LBM_INLINE void lbm_store_reversed(float *slots, ptrdiff_t stride, const struct lbm_cell *cell)
{
    LBM_UNROLL
    for (int direction = 0; direction < LBM_DIRECTIONS; direction++)
        slots[lbm_opposite(direction) * stride] = cell->f[direction];
}

LBM_INLINE struct lbm_moments lbm_moments_of(const struct lbm_cell *cell)
{
    const float *f = cell->f;
    const float rising = f[LBM_NORTH_EAST] - f[LBM_SOUTH_WEST];
    const float falling = f[LBM_SOUTH_EAST] - f[LBM_NORTH_WEST];
    const struct lbm_moments moments = {
        ((f[0] + f[1]) + (f[2] + f[3])) + f[4] + ((f[5] + f[6]) + (f[7] + f[8])),
        (f[LBM_EAST] - f[LBM_WEST]) + (rising + falling),
        (f[LBM_NORTH] - f[LBM_SOUTH]) + (rising - falling),
    };
    return moments;
}

/* Relaxes a population and its opposite. `along` is the velocity in its direction. */
LBM_INLINE void lbm_relax_pair(struct lbm_cell *cell, int direction, float along, float shared,
                               float omega)
{
    const float rate = omega * lbm_weight(direction);
    const float even = rate * shared + (4.5F * rate) * (along * along);
    const float odd = (3 * rate) * along;
    float *forth = &cell->f[direction], *back = &cell->f[lbm_opposite(direction)];
    *forth = (1 - omega) * *forth + (even + odd);
    *back = (1 - omega) * *back + (even - odd);
}

LBM_INLINE void lbm_collide(struct lbm_cell *cell, float omega)
{
    const struct lbm_moments m = lbm_moments_of(cell);
    const float shared = m.density - 1.5F * (m.ux * m.ux + m.uy * m.uy);
    cell->f[LBM_REST] = (1 - omega) * cell->f[LBM_REST] + (omega * lbm_weight(LBM_REST)) * shared;
    lbm_relax_pair(cell, LBM_EAST, m.ux, shared, omega);
    lbm_relax_pair(cell, LBM_NORTH, m.uy, shared, omega);
    lbm_relax_pair(cell, LBM_NORTH_EAST, m.ux + m.uy, shared, omega);
    lbm_relax_pair(cell, LBM_SOUTH_EAST, m.ux - m.uy, shared, omega);
}

#endif
