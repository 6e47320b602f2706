/*
 * Laps inside CUDA kernels, on clock64, added up per multiprocessor. See lapwing/device.h.
 *
 *     #define LW_LAPS(LAP, WAIT) LAP(load) WAIT(barrier) LAP(store)
 *     #include <lapwing/ports/cuda.h>
 *
 *     __global__ void kernel(float *data, struct lw_cuda_laps gathered)
 *     {
 *         struct lw_laps laps;
 *         lw_cuda_laps_start(&laps);
 *         ...;  LW_LAP(&laps, load);
 *         lw_cuda_laps_finish(&laps, gathered);
 *     }
 *
 *     struct lw_cuda_laps gathered;
 *     lw_cuda_laps_open(&gathered);
 *     kernel<<<blocks, threads, 0, stream>>>(data, gathered);
 *     lw_cuda_laps_collect(&gathered, stream);
 *     lw_cuda_laps_close(&gathered);
 *
 * The first thread of each block reports its laps; with LW_LAPS_PER_WARP, the first of each warp.
 * Laps stay in registers, and a slot that a kernel does not use costs it nothing. Loads do not
 * block, so the wait for one is charged to the lap that first uses its value.
 */
#ifndef LAPWING_PORTS_CUDA_H
#define LAPWING_PORTS_CUDA_H

#include "../collector.h"

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef LW_LAPS_EVENTS
#error "The CUDA port adds laps up, and keeps no events: leave LW_LAPS_EVENTS out"
#endif

static inline __host__ __device__ uint64_t lw_cuda_clock_(void)
{
    uint64_t cycles = 0;
#ifdef __CUDA_ARCH__
    /*
     * A block's barrier takes a few cycles to stop a warp, and the assembler lets a clock read slip
     * into them, but not a warp's barrier. With only the active lanes, that has nobody to wait for.
     */
    __syncwarp(__activemask());
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
#endif
    return cycles;
}

#define LW_PORT_CLOCK "clock64"
#define LW_PORT_BITS 64
#define LW_PORT_READ() lw_cuda_clock_()
#define LW_PORT_BRIEF
#ifdef __CUDA_ARCH__
#define LW_PORT_FENCE() __threadfence_system()
#endif

#include "../device.h"

/* Where the kernels of one GPU leave their laps. Pass it by value. All zeroes keeps none. */
struct lw_cuda_laps {
    void *sums_;
    uint32_t cores_;
    int ordinal_;
};

#ifndef LAPWING_DISABLE
#include "cuda_inline.h"

LW_LAPS_INLINE_ void lw_cuda_laps_start(struct lw_laps *laps)
{
    lw_laps_clear_(laps);
    lw_laps_arm_(laps);
}

/* A block or warp whose first thread returns without calling this is in no figure. */
static __device__ __forceinline__ void lw_cuda_laps_finish(struct lw_laps *laps,
                                                           struct lw_cuda_laps gathered)
{
    if (lw_cuda_reports_() && gathered.sums_)
        lw_cuda_add_(laps, (struct lw_cuda_sums_ *)gathered.sums_ + lw_cuda_core_());
}

/* Waits for the GPU, as cudaFree does, and warns of laps that were never collected. */
static inline void lw_cuda_laps_close(struct lw_cuda_laps *gathered)
{
    if (gathered->sums_ && lw_cuda_has_laps_(gathered))
        lw_device_warn_("laps-uncollected",
                        "the laps of a GPU's last kernels are in no figure; call "
                        "lw_cuda_laps_collect after them, and before lw_cuda_laps_close");
    lw_cuda_free_(gathered);
}

/* For the current GPU. After a failure, kernels still run and keep no laps. */
static inline cudaError_t lw_cuda_laps_open(struct lw_cuda_laps *gathered)
{
    *gathered = lw_cuda_laps();
    const cudaError_t error = lw_cuda_allocate_(gathered);
    if (error != cudaSuccess)
        lw_cuda_free_(gathered);
    return error;
}

/*
 * Waits for `stream`, and records the laps since the last call in the open repetition, inside this
 * thread's innermost phase. No kernel of another stream may be using `gathered`.
 */
static inline cudaError_t lw_cuda_laps_collect(const struct lw_cuda_laps *gathered,
                                               cudaStream_t stream)
{
    struct lw_cuda_sums_ *sums = (struct lw_cuda_sums_ *)calloc(gathered->cores_, sizeof *sums);
    const cudaError_t error = lw_cuda_fetch_(gathered, stream, sums);
    lw_cuda_record_(gathered, error == cudaSuccess ? sums : NULL);
    free(sums);
    return error;
}

#else

/* clang-format off */
LW_LAPS_INLINE_ void lw_cuda_laps_start(struct lw_laps *) {}
LW_LAPS_INLINE_ void lw_cuda_laps_finish(struct lw_laps *, struct lw_cuda_laps) {}
static inline void lw_cuda_laps_close(struct lw_cuda_laps *) {}
static inline cudaError_t lw_cuda_laps_open(struct lw_cuda_laps *gathered)
{
    *gathered = lw_cuda_laps();
    return cudaSuccess;
}
/* It still waits, since the program may count on that. */
static inline cudaError_t lw_cuda_laps_collect(const struct lw_cuda_laps *, cudaStream_t stream)
{
    return cudaStreamSynchronize(stream);
}
/* clang-format on */

#endif
#endif
