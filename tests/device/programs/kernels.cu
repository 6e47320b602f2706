/* Usage: kernels SCENE. Exits with 77 if there is no GPU. Also built lean, with laps per warp. */
#define LW_LAPS(LAP, WAIT) LAP(spin) WAIT(barrier) LAP(load) LAP(use)
#define LW_LAPS_VALUES(VALUE) VALUE(answer)
#include <lapwing/ports/cuda.h>

#include <lapwing/cuda_phases.h>

#define MUST(call)                                                                                 \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        if (error != cudaSuccess) {                                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error));                 \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static struct lw_cuda_laps gathered;
static cudaStream_t stream;

static __device__ void spin_cycles(long long cycles)
{
    for (const long long start = clock64(); clock64() - start < cycles;)
        continue;
}

/* The first warp spins for 20,000 cycles and the second for 100,000, so the first waits. */
static __device__ __forceinline__ void spin_and_meet(struct lw_laps *laps)
{
    spin_cycles(threadIdx.x < 32 ? 20000 : 100000);
    LW_LAP(laps, spin);
    __syncthreads();
}

static __global__ void take_steps(int steps, struct lw_cuda_laps sums)
{
    struct lw_laps laps;
    lw_cuda_laps_start(&laps);
    for (int step = 0; step < steps; step++) {
        spin_and_meet(&laps);
        LW_LAP(&laps, barrier);
    }
    LW_LAP_VALUE(&laps, answer, 42);
    lw_cuda_laps_finish(&laps, sums);
}

static void play_laps(void)
{
    LW_REPEAT("LAPS", 1, 2) {
        for (int launch = 0; launch < 2; launch++) {
            take_steps<<<500, 64, 0, stream>>>(5, gathered);
            MUST(lw_cuda_laps_collect(&gathered, stream));
        }
    }
}

/* As in take_steps, but one barrier has an ordinary lap, and only three lanes take the other's. */
static __global__ void meet(int steps, struct lw_cuda_laps sums)
{
    struct lw_laps laps;
    lw_cuda_laps_start(&laps);
    for (int step = 0; step < steps; step++) {
        spin_and_meet(&laps);
        LW_LAP(&laps, use);
        spin_and_meet(&laps);
        if (threadIdx.x < 3)
            LW_LAP(&laps, barrier);
    }
    lw_cuda_laps_finish(&laps, sums);
}

static void play_meetings(void)
{
    meet<<<10, 64, 0, stream>>>(5, gathered);
    MUST(lw_cuda_laps_collect(&gathered, stream));
}

static void play_uncollected(void)
{
    take_steps<<<10, 64, 0, stream>>>(1, gathered);
    MUST(lw_cuda_laps_collect(&gathered, stream));
    take_steps<<<10, 64, 0, stream>>>(50, gathered);
}

/* Each load misses the first-level cache. */
static __global__ void chase(int turns, volatile int *words, struct lw_cuda_laps sums)
{
    struct lw_laps laps;
    lw_cuda_laps_start(&laps);
#pragma unroll 1
    for (int turn = 0; turn < turns; turn++) {
        const int word = words[turn * 1024];
        LW_LAP(&laps, load);
        words[1] = word;
        LW_LAP(&laps, use);
    }
    lw_cuda_laps_finish(&laps, sums);
}

static void play_load(void)
{
    int *words;
    MUST(cudaMalloc(&words, 1000 * 1024 * sizeof *words));
    chase<<<1, 1, 0, stream>>>(1000, words, gathered);
    MUST(lw_cuda_laps_collect(&gathered, stream));
    MUST(cudaFree(words));
}

static __global__ void publish_own(uint32_t *tables)
{
    struct lw_laps laps;
    lw_laps_start(&laps, tables + blockIdx.x * (LW_LAPS_TABLE_BYTES / 4), LW_LAPS_TABLE_BYTES);
    for (int step = 0; step < 200; step++) {
        spin_cycles(20000);
        LW_LAP(&laps, spin);
        lw_laps_publish(&laps);
        lw_lap_skip(&laps);
    }
    lw_laps_finish(&laps);
}

static void play_tables(void)
{
    uint32_t *tables;
    MUST(cudaHostAlloc(&tables, 3 * LW_LAPS_TABLE_BYTES, cudaHostAllocMapped));
    memset(tables, 0, 3 * LW_LAPS_TABLE_BYTES);
    struct lw_device_options options = {};
    options.size = sizeof options;
    options.name = "blocks";
    options.cores = 3;
    options.tables = tables;
    options.table_bytes = LW_LAPS_TABLE_BYTES;
    struct lw_device *device = lw_device_open(&options);
    publish_own<<<3, 1, 0, stream>>>(tables);
    lw_device_wait(device, 60);
    lw_device_close(device);
    MUST(cudaFreeHost(tables));
}

static __global__ void pause_ns(unsigned long long ns)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < ns);
}

/* Nothing waits, so the repetitions end before their kernels do. */
static void play_events(void)
{
    struct lw_cuda_timer *timer = lw_cuda_open(stream);
    for (int ms = 10; ms <= 20; ms += 10) {
        lw_param_int("ms", ms);
        LW_REPEAT("EVENTS", 1, 3) {
            lw_cuda_begin(timer, "both");
            lw_cuda_begin(timer, "kernel");
            pause_ns<<<1, 1, 0, stream>>>(ms * 1000000ULL);
            lw_cuda_items(timer, 7);
            lw_cuda_next(timer, "nothing");
            lw_cuda_end(timer);
            lw_cuda_end(timer);
            MUST(cudaGetLastError());
        }
    }
    lw_cuda_close(timer);
}

static void play_misuse(void)
{
    struct lw_cuda_timer *timer = lw_cuda_open(stream);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    lw_cuda_end(timer);
    lw_cuda_begin(timer, "before");
    pause_ns<<<1, 1, 0, stream>>>(1000000);
    lw_cuda_end(timer);
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    lw_cuda_begin(timer, "captured");
    pause_ns<<<1, 1, 0, stream>>>(1000000);
    lw_cuda_end(timer);
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    lw_cuda_begin(timer, "graph");
    MUST(cudaGraphLaunch(executable, stream));
    lw_cuda_next(timer, "forgotten");
    lw_cuda_close(timer);
}

static struct lw_cuda_timer *volatile forgotten;

static void play_unclosed(void)
{
    forgotten = lw_cuda_open(stream);
    for (int i = 0; i < 3; i++) {
        lw_cuda_wait(forgotten);
        lw_cuda_begin(forgotten, "kernel");
        pause_ns<<<1, 1, 0, stream>>>(i < 2 ? 1000000 : 500000000);
        lw_cuda_end(forgotten);
    }
}

/* The driver's means reach a second back, so the GPU is as busy before the phase as in it. */
static void play_busy(void)
{
    LW_REPEAT("BUSY", 1, 1) {
        LW_SCOPE("busy");
        pause_ns<<<1, 1, 0, stream>>>(2000000000);
        MUST(cudaStreamSynchronize(stream));
    }
}

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {{"laps", play_laps},         {"load", play_load},
              {"tables", play_tables},     {"events", play_events},
              {"misuse", play_misuse},     {"busy", play_busy},
              {"unclosed", play_unclosed}, {"uncollected", play_uncollected},
              {"meetings", play_meetings}};

int main(int argc, char **argv)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0)
        return 77;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    MUST(lw_cuda_laps_open(&gathered));
    for (const auto &scene : scenes)
        if (argc > 1 && strcmp(argv[1], scene.name) == 0)
            scene.play();
    lw_cuda_laps_close(&gathered);
    MUST(cudaDeviceSynchronize());
    MUST(cudaGetLastError());
}
