/* COUNT on a GPU. Each block leaves one count after the values. */
#include "low_bits.h"
#include "task.h"

enum {
    WARP_THREADS = 32,
    LOADS_IN_FLIGHT = 4
};

static __device__ uint32_t odd_in(ulonglong2 words, uint64_t mask)
{
    return __popcll((words.x & mask) | (words.y & mask) << 1);
}

static __device__ uint64_t count_own(const ulonglong2 *pairs, uint64_t length, uint64_t mask)
{
    const uint64_t step = (uint64_t)gridDim.x * blockDim.x;
    uint64_t i = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x, count = 0;
    for (; i + (LOADS_IN_FLIGHT - 1) * step < length; i += LOADS_IN_FLIGHT * step) {
        ulonglong2 loaded[LOADS_IN_FLIGHT];
#pragma unroll
        for (int load = 0; load < LOADS_IN_FLIGHT; load++)
            loaded[load] = __ldg(pairs + i + load * step);
#pragma unroll
        for (int load = 0; load < LOADS_IN_FLIGHT; load++)
            count += odd_in(loaded[load], mask);
    }
    for (; i < length; i += step)
        count += odd_in(__ldg(pairs + i), mask);
    return count;
}

/* The host sizes the grid to fill each multiprocessor, so 2,048 threads must find registers. */
extern "C" __global__ void __launch_bounds__(1024, 2) kernel(char *memory, struct offload_task task)
{
    __shared__ unsigned long long total;
    const uint64_t size_bytes = task.share_elements * task.shares * task.element_bytes;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    unsigned long long count =
        count_own((const ulonglong2 *)memory, size_bytes / sizeof(ulonglong2),
                  count_low_bits(task.element_bytes));
    for (int distance = WARP_THREADS / 2; distance > 0; distance /= 2)
        count += __shfl_down_sync(~0U, count, distance);
    if (threadIdx.x % WARP_THREADS == 0)
        atomicAdd(&total, count);
    __syncthreads();
    if (threadIdx.x == 0)
        ((uint64_t *)(memory + size_bytes))[blockIdx.x] = total;
}
