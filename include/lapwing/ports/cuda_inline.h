/* The workings of lapwing/ports/cuda.h, which includes this. Programs use none of it. */
#if defined(LAPWING_PORTS_CUDA_H) && !defined(LAPWING_PORTS_CUDA_INLINE_H)
#define LAPWING_PORTS_CUDA_INLINE_H

struct lw_cuda_slot_ {
    unsigned long long total_ticks, calls, stepped;
    unsigned long long inverted_min_ticks, max_ticks;
};

/* One multiprocessor's. The gap keeps the atomics of two off one cache line. */
struct lw_cuda_sums_ {
    struct lw_cuda_slot_ slots[LW_SLOT_COUNT_];
#ifdef LW_LAPS_VALUES
    struct lw_table_value_ values[LW_VALUE_COUNT_];
#endif
    uint32_t flags;
    char gap[128];
};

static __device__ __forceinline__ uint32_t lw_cuda_core_(void)
{
    uint32_t core;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(core));
    return core;
}

static __device__ __forceinline__ bool lw_cuda_reports_(void)
{
#ifdef LW_LAPS_PER_WARP
    uint32_t lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane == 0;
#else
    return (threadIdx.x | threadIdx.y | threadIdx.z) == 0;
#endif
}

static __device__ __forceinline__ void lw_cuda_add_slot_(const struct lw_laps_slot_ *slot,
                                                         struct lw_cuda_slot_ *sum)
{
    atomicAdd(&sum->calls, (unsigned long long)slot->sum.calls);
    /* A pre-empted block may go on under another multiprocessor's clock. */
    if (slot->sum.total_ticks >> 63) {
        sum->stepped = 1;
        return;
    }
    atomicAdd(&sum->total_ticks, (unsigned long long)slot->sum.total_ticks);
#ifndef LW_LAPS_LEAN
    atomicMax(&sum->inverted_min_ticks, (unsigned long long)slot->range.inverted_min_ticks);
    atomicMax(&sum->max_ticks, (unsigned long long)slot->range.max_ticks);
#endif
}

static __device__ __forceinline__ void lw_cuda_add_(struct lw_laps *laps,
                                                    struct lw_cuda_sums_ *sums)
{
    lw_laps_widen_(laps);
#pragma unroll
    for (int i = 0; i < LW_SLOT_COUNT_; i++)
        if (laps->data.slots[i].sum.calls > 0)
            lw_cuda_add_slot_(&laps->data.slots[i], &sums->slots[i]);
#ifdef LW_LAPS_VALUES
#pragma unroll
    for (int i = 0; i < LW_VALUE_COUNT_; i++)
        if (laps->data.values[i].is_set)
            sums->values[i] = laps->data.values[i];
#endif
    if (laps->data.state.flags)
        atomicOr(&sums->flags, laps->data.state.flags);
}

/* Multiprocessors' numbers may have gaps, and only a kernel can ask how far they go. */
template <typename word> static __global__ void lw_cuda_count_cores_(word *count)
{
    asm("mov.u32 %0, %%nsmid;" : "=r"(*count));
}

static inline cudaError_t lw_cuda_allocate_(struct lw_cuda_laps *gathered)
{
    uint32_t *count = NULL;
    void *arguments[] = {&count};
    cudaError_t error = cudaGetDevice(&gathered->ordinal_);
    if (error || (error = cudaMalloc(&count, sizeof *count)))
        return error;
    error = cudaLaunchKernel(lw_cuda_count_cores_<uint32_t>, 1, 1, arguments);
    if (!error)
        error = cudaMemcpy(&gathered->cores_, count, sizeof *count, cudaMemcpyDeviceToHost);
    cudaFree(count);
    const size_t size_bytes = gathered->cores_ * sizeof(struct lw_cuda_sums_);
    if (error || (error = cudaMalloc(&gathered->sums_, size_bytes)) ||
        (error = cudaMemset(gathered->sums_, 0, size_bytes)))
        return error;
    return cudaStreamSynchronize(0);
}

static inline void lw_cuda_free_(struct lw_cuda_laps *gathered)
{
    if (gathered->sums_)
        cudaFree(gathered->sums_);
    *gathered = lw_cuda_laps();
}

/* Collecting leaves all zeroes. Another GPU, which may be the current one, is not waited for. */
static inline bool lw_cuda_has_laps_(const struct lw_cuda_laps *gathered)
{
    int ordinal = 0;
    if (cudaGetDevice(&ordinal) || (ordinal == gathered->ordinal_ && cudaDeviceSynchronize()))
        return false;
    const size_t size_bytes = gathered->cores_ * sizeof(struct lw_cuda_sums_);
    char *bytes = (char *)malloc(size_bytes);
    bool has_laps = false;
    if (bytes && !cudaMemcpy(bytes, gathered->sums_, size_bytes, cudaMemcpyDeviceToHost))
        for (size_t i = 0; i < size_bytes; i++)
            has_laps |= bytes[i] != 0;
    free(bytes);
    return has_laps;
}

static inline cudaError_t lw_cuda_fetch_(const struct lw_cuda_laps *gathered, cudaStream_t stream,
                                         void *sums)
{
    const size_t size_bytes = gathered->cores_ * sizeof(struct lw_cuda_sums_);
    cudaError_t error = cudaStreamSynchronize(stream);
    if (error || !gathered->sums_)
        return error;
    if (!sums)
        return cudaErrorMemoryAllocation;
    if ((error = cudaMemcpyAsync(sums, gathered->sums_, size_bytes, cudaMemcpyDefault, stream)) ||
        (error = cudaMemsetAsync(gathered->sums_, 0, size_bytes, stream)))
        return error;
    return cudaStreamSynchronize(stream);
}

/* Publishes a multiprocessor's sums as the table that a core of any other device would. */
static inline bool lw_cuda_read_(void *context, uint32_t core, uint32_t, void *table,
                                 size_t table_bytes)
{
    if (!context)
        return false;
    const struct lw_cuda_sums_ &sums = ((const struct lw_cuda_sums_ *)context)[core];
    struct lw_laps laps = lw_laps();
    for (int i = 0; i < LW_SLOT_COUNT_; i++) {
        const struct lw_cuda_slot_ *sum = &sums.slots[i];
        struct lw_laps_slot_ *slot = &laps.data.slots[i];
        slot->sum.total_ticks = sum->total_ticks;
        slot->sum.calls = (uint32_t)sum->calls;
        slot->sum.marks = (uint32_t)(sum->calls >> 32) * LW_MARK_CARRY_ +
                          (sum->stepped ? (uint32_t)LW_MARK_CLOCK_STEP_ : 0);
#ifndef LW_LAPS_LEAN
        slot->range.inverted_min_ticks = sum->inverted_min_ticks;
        slot->range.max_ticks = sum->max_ticks;
#endif
    }
#ifdef LW_LAPS_VALUES
    memcpy(laps.data.values, sums.values, sizeof sums.values);
#endif
    struct lw_laps_description_ description = *lw_laps_describe_();
    description.fixed.traits = LW_TRAIT_SUMMED_;
    laps.data.state.flags = sums.flags | LW_STATE_FINISHED_;
    lw_laps_attach_(&laps, table, table_bytes);
    lw_laps_stamp_(&laps);
    laps.data.state.run = 1;
    lw_laps_write_(&laps, &description);
    return true;
}

static inline void lw_cuda_record_(const struct lw_cuda_laps *gathered, void *sums)
{
    char name[24];
    snprintf(name, sizeof name, "cuda%d", gathered->ordinal_);
    struct lw_device_options options = lw_device_options();
    options.size = sizeof options;
    options.name = name;
    options.cores = gathered->cores_;
    options.table_bytes = LW_LAPS_TABLE_BYTES_;
    options.read = lw_cuda_read_;
    options.context = sums;
    options.parent = lw_parent();
    if (gathered->sums_)
        lw_device_close(lw_device_open(&options));
}

#endif
