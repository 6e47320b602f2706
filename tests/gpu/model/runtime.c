/* The CUDA runtime's calls for the device and its memory. */
#include "memory.h"
#include "stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COPY_BYTES_PER_CYCLE = 32
};

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    static const int values[cudaDevAttrMax] = {
        [cudaDevAttrMultiProcessorCount] = MODEL_MULTIPROCESSORS,
        [cudaDevAttrMaxThreadsPerMultiProcessor] = MULTIPROCESSOR_THREADS,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = MOST_SHARED_BYTES,
        [cudaDevAttrComputeCapabilityMajor] = 9,
        [cudaDevAttrCooperativeLaunch] = 1};
    *value = values[attr];
    return device != 0 ? cudaErrorInvalidDevice : *value ? cudaSuccess : cudaErrorNotSupported;
}

const char *cudaGetErrorString(cudaError_t error)
{
    static char text[40];
    snprintf(text, sizeof text, "error %d of the GPU model", (int)error);
    return text;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = memory_free_bytes();
    *total = MODEL_MEMORY_BYTES;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    const uint64_t address = memory_allocate(size);
    memcpy(devPtr, &address, sizeof address);
    return address ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t release(void *block, enum memory_kind kind)
{
    cudaDeviceSynchronize();
    if (block && !memory_release((uintptr_t)block, kind))
        model_fail("%p is freed, but is no such block", block);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    return release(devPtr, MEMORY_DEVICE);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, __attribute__((unused)) unsigned int flags)
{
    if (size == 0)
        return cudaErrorInvalidValue;
    return memory_pin(ptr, size, MEMORY_PINNED) ? cudaSuccess
                                                : cudaErrorHostMemoryAlreadyRegistered;
}

cudaError_t cudaHostUnregister(void *ptr)
{
    return release(ptr, MEMORY_PINNED);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, __attribute__((unused)) unsigned int flags)
{
    *pHost = memset(model_resize(NULL, size, 1), POISON, size);
    memory_pin(*pHost, size, MEMORY_MAPPED);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return cudaHostAlloc(ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *ptr)
{
    release(ptr, MEMORY_MAPPED);
    free(ptr);
    return cudaSuccess;
}

static void *bytes_at(uint64_t address, size_t size_bytes, enum memory_kind *kind)
{
    void *bytes = memory_find(address, size_bytes, kind);
    if (!bytes)
        model_fail("a transfer of %zu bytes is out of bounds", size_bytes);
    return bytes;
}

static void run_copy(struct work *work)
{
    static const char *const kinds[] = {[MEMORY_PAGEABLE] = "pageable",
                                        [MEMORY_DEVICE] = "device",
                                        [MEMORY_PINNED] = "pinned",
                                        [MEMORY_MAPPED] = "pinned"};
    const size_t size_bytes = work->transfer.size_bytes;
    enum memory_kind to, from;
    memcpy(bytes_at(work->transfer.to, size_bytes, &to),
           bytes_at(work->transfer.from, size_bytes, &from), size_bytes);
    stream_cycles += size_bytes / COPY_BYTES_PER_CYCLE;
    model_log("%s to %s: %zu bytes", kinds[from], kinds[to], size_bytes);
}

/* A copy of pageable memory is done when the call returns. */
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    enum memory_kind to, from;
    bytes_at((uintptr_t)dst, count, &to);
    bytes_at((uintptr_t)src, count, &from);
    /* The four explicit kinds are two bits: from the device, and to it. */
    if (kind != cudaMemcpyDefault &&
        (int)kind != 2 * (from == MEMORY_DEVICE) + (to == MEMORY_DEVICE))
        return cudaErrorInvalidMemcpyDirection;
    stream_add(stream,
               (struct work){run_copy, .transfer = {(uintptr_t)dst, (uintptr_t)src, count}});
    return to == MEMORY_PAGEABLE || from == MEMORY_PAGEABLE ? cudaStreamSynchronize(stream)
                                                            : cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    const cudaError_t error = cudaMemcpyAsync(dst, src, count, kind, NULL);
    return error ? error : cudaStreamSynchronize(NULL);
}

static void run_set(struct work *work)
{
    const size_t size_bytes = work->transfer.size_bytes;
    memset(bytes_at(work->transfer.to, size_bytes, &(enum memory_kind){0}),
           (int)work->transfer.from, size_bytes);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    stream_add(stream, (struct work){run_set, .transfer = {(uintptr_t)devPtr, value, count}});
    return cudaSuccess;
}

/* It does not wait on a real GPU either. */
cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return cudaMemsetAsync(devPtr, value, count, NULL);
}
