/* The runtime's launches, with the calls that nvcc writes for a program's kernels and for <<<>>>.
 */
#include "stream.h"

#include <string.h>

/* What nvcc leaves in an object: a header with the size of the rest, which has PTX as text. */
struct wrapper {
    int32_t magic, version;
    const struct fat_binary {
        uint32_t magic;
        uint16_t version, header_bytes;
        uint64_t size_bytes;
    } * binary;
};

static struct entry {
    const void *stub; /* the host's function of the same name */
    const struct kernel *kernel;
} * entries;
static size_t entry_count;

static struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} pushed;

static cudaError_t last_error;

void **__cudaRegisterFatBinary(const struct wrapper *wrapper)
{
    static const char start[] = ".version ";
    const struct fat_binary *binary = wrapper->binary;
    const char *ptx =
        memmem(binary, binary->header_bytes + binary->size_bytes, start, sizeof start - 1);
    if (!ptx)
        model_fail("the program has no PTX");
    struct program *program = model_resize(NULL, 1, sizeof *program);
    *program = program_parse(ptx);
    return (void **)program;
}

/* More arguments follow, which nvcc leaves empty. */
void __cudaRegisterFunction(void **handle, const void *stub,
                            __attribute__((unused)) const char *device_function, const char *name)
{
    *APPEND(entries, entry_count) =
        (struct entry){stub, program_kernel(*(struct program *)handle, name)};
}

/* CUDA 13.2 registers the empty objects of its own headers, which the host never asks for. */
void __cudaRegisterVar(__attribute__((unused)) void **handle)
{
}

void __cudaRegisterFatBinaryEnd(__attribute__((unused)) void **handle)
{
}

void __cudaUnregisterFatBinary(__attribute__((unused)) void **handle)
{
}

char __cudaInitModule(__attribute__((unused)) void **handle)
{
    return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    pushed = (struct configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream)
{
    *grid = pushed.grid;
    *block = pushed.block;
    *shared_bytes = pushed.shared_bytes;
    *stream = pushed.stream;
    return cudaSuccess;
}

static cudaError_t start(const void *stub, struct configuration asked, void **arguments,
                         bool is_cooperative)
{
    struct launch launch = {.grid = {asked.grid.x, asked.grid.y, asked.grid.z},
                            .block = {asked.block.x, asked.block.y, asked.block.z},
                            .dynamic_bytes = asked.shared_bytes,
                            .is_cooperative = is_cooperative};
    for (size_t i = 0; i < entry_count; i++)
        if (entries[i].stub == stub)
            launch.kernel = entries[i].kernel;
    const cudaError_t error =
        launch.kernel ? stream_launch(asked.stream, launch, PLAIN_SHARED_BYTES, arguments)
                      : cudaErrorInvalidDeviceFunction;
    if (error)
        last_error = error;
    return error;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    return start(func, (struct configuration){gridDim, blockDim, sharedMem, stream}, args, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream)
{
    return start(func, (struct configuration){gridDim, blockDim, sharedMem, stream}, args, true);
}

/* Since CUDA 13, <<<>>> goes through a handle. The stub serves as that. */
cudaError_t __cudaGetKernel(const void **handle, const void *stub)
{
    *handle = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}
