/* What a lap costs on a GPU. Built twice: in full, and with LW_LAPS_LEAN. */
#define LW_LAPS(LAP, WAIT) LAP(load) LAP(mix) LAP(store) WAIT(left) WAIT(right)
#include <lapwing/ports/cuda.h>

extern "C" {
#include "bench.h"
}

#ifdef LW_LAPS_LEAN
#define LAP "a lean lap"
#else
#define LAP "a lap"
#endif

enum {
    TURNS = 1000,
    LAPS_PER_TURN = 48,
    PLANES = 9,
    CELLS = 4096 * 4096,
    BLOCK_THREADS = 256,
    LAUNCHES = 20,
    ROUNDS = 15
};

static struct lw_cuda_laps gathered;

static void must(cudaError_t error)
{
    if (error != cudaSuccess)
        bench_fail(cudaGetErrorString(error));
}

/* One warp that does nothing else, so no other work hides any of the cost. */
template <bool waiting>
static __global__ void only_laps(int turns, long long *cycles, struct lw_cuda_laps sums)
{
    struct lw_laps laps;
    lw_cuda_laps_start(&laps);
    const long long start = clock64();
#pragma unroll 1
    for (int turn = 0; turn < turns; turn++) {
#pragma unroll
        for (int i = 0; i < LAPS_PER_TURN; i++)
            lw_lap(&laps, waiting ? LW_SLOT(left) + i % 2 : LW_SLOT(load) + i % 3);
    }
    *cycles = clock64() - start;
    lw_cuda_laps_finish(&laps, sums);
}

template <bool waiting> static double cycles_per_lap(void)
{
    long long *cycles, best = INT64_MAX;
    must(cudaMalloc(&cycles, sizeof *cycles));
    for (int round = 0; round < ROUNDS; round++) {
        long long taken;
        only_laps<waiting><<<1, 32>>>(TURNS, cycles, gathered);
        must(cudaMemcpy(&taken, cycles, sizeof taken, cudaMemcpyDeviceToHost));
        best = taken < best ? taken : best;
    }
    must(cudaFree(cycles));
    return (double)best / (TURNS * LAPS_PER_TURN);
}

/* A cell for each thread, so blocks are short and gathering their laps weighs the most. */
template <bool with_laps>
static __global__ void relax(const float *__restrict__ from, float *__restrict__ to,
                             struct lw_cuda_laps sums)
{
    const unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
    struct lw_laps laps;
    float values[PLANES], mean = 0;
    if (with_laps)
        lw_cuda_laps_start(&laps);
    for (unsigned plane = 0; plane < PLANES; plane++)
        values[plane] = from[plane * CELLS + cell];
    if (with_laps)
        LW_LAP(&laps, load);
    for (unsigned plane = 0; plane < PLANES; plane++)
        mean += values[plane] * (1.0F / PLANES);
    if (with_laps)
        LW_LAP(&laps, mix);
    for (unsigned plane = 0; plane < PLANES; plane++)
        to[plane * CELLS + cell] = 0.5F * (values[plane] + mean);
    if (with_laps) {
        LW_LAP(&laps, store);
        lw_cuda_laps_finish(&laps, sums);
    }
}

template <bool with_laps> static void launch(void *context)
{
    float *planes = (float *)context;
    for (int i = 0; i < LAUNCHES; i++)
        relax<with_laps>
            <<<CELLS / BLOCK_THREADS, BLOCK_THREADS>>>(planes, planes + PLANES * CELLS, gathered);
    must(cudaDeviceSynchronize());
}

static double slowdown_percent(void)
{
    float *planes;
    const size_t size_bytes = 2 * sizeof *planes * PLANES * CELLS;
    must(cudaMalloc(&planes, size_bytes));
    must(cudaMemset(planes, 0, size_bytes));
    struct bench_side sides[] = {{launch<false>, planes, 0}, {launch<true>, planes, 0}};
    bench_compare(sides, 2, ROUNDS);
    must(cudaFree(planes));
    return 100 * (sides[1].best_seconds / sides[0].best_seconds - 1);
}

int main(void)
{
    setenv("LAPWING_SUMMARY", "0", 1);
    if (lw_cuda_laps_open(&gathered) != cudaSuccess) {
        bench_skip(LAP " on a GPU", "there is no GPU with a driver");
        return 0;
    }
    bench_figure(LAP " on a GPU", cycles_per_lap<false>(), "cycles", BENCH_AT_MOST, 20);
    bench_figure(LAP " on a GPU, in a WAIT slot", cycles_per_lap<true>(), "cycles", BENCH_AT_MOST,
                 20);
    bench_figure(LAP " after 3 parts of a memory-bound kernel", slowdown_percent(), "% slower",
                 BENCH_AT_MOST, 1);
    must(lw_cuda_laps_collect(&gathered, NULL));
    lw_cuda_laps_close(&gathered);
}
