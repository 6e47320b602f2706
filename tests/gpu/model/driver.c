/*
 * The driver's calls for modules. The toolkit's assembler and linker make the image, so the PTX is
 * checked by them, and what a program reads from the image is a GPU's real code.
 */
#include "stream.h"

#include <cuda.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

struct CUlinkState_st {
    char *ptx, *image;
};

struct CUfunc_st {
    const struct kernel *kernel;
    size_t allowed_bytes; /* of dynamic shared memory */
};

struct CUmod_st {
    struct program program;
    struct CUfunc_st function;
};

/* An image has its index here in the last byte of ELF's padding. */
static struct program *programs;
static size_t program_count;

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = cudaGetErrorString((cudaError_t)error);
    return CUDA_SUCCESS;
}

CUresult cuLinkCreate(unsigned int numOptions, UNUSED CUjit_option *options,
                      UNUSED void **optionValues, CUlinkState *stateOut)
{
    *stateOut = model_resize(NULL, 1, sizeof **stateOut);
    return numOptions == 0 ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t size,
                       UNUSED const char *name, unsigned int numOptions,
                       UNUSED CUjit_option *options, UNUSED void **optionValues)
{
    if (type != CU_JIT_INPUT_PTX || state->ptx || numOptions > 0)
        return CUDA_ERROR_NOT_SUPPORTED;
    if (!memchr(data, '\0', size))
        return CUDA_ERROR_INVALID_PTX;
    state->ptx = strdup(data);
    return CUDA_SUCCESS;
}

/* In the working folder, which is the test's own. */
static FILE *assemble(const char *ptx)
{
    FILE *source = fopen("model.ptx", "w");
    if (!source || fputs(ptx, source) < 0 || fclose(source) != 0)
        model_fail("cannot write model.ptx");
    const bool is_made =
        system("'" MODEL_TOOL_DIR "/ptxas' -arch sm_90 -m64 -c model.ptx -o model.o.cubin && "
               "'" MODEL_TOOL_DIR "/nvlink' -arch sm_90 model.o.cubin -o model.cubin") == 0;
    return is_made ? fopen("model.cubin", "r") : NULL;
}

CUresult cuLinkComplete(CUlinkState state, void **cubinOut, size_t *sizeOut)
{
    FILE *image = assemble(state->ptx);
    if (!image)
        return CUDA_ERROR_INVALID_PTX;
    fseek(image, 0, SEEK_END);
    *sizeOut = ftell(image);
    rewind(image);
    *cubinOut = state->image = model_resize(NULL, *sizeOut, 1);
    if (fread(state->image, 1, *sizeOut, image) != *sizeOut || *sizeOut < EI_NIDENT)
        model_fail("cannot read model.cubin");
    fclose(image);
    state->image[EI_NIDENT - 1] = (char)program_count;
    const struct program program = program_parse(state->ptx);
    *APPEND(programs, program_count) = program;
    return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState state)
{
    free(state->ptx);
    free(state->image);
    free(state);
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    const size_t index = ((const uint8_t *)image)[EI_NIDENT - 1];
    if (memcmp(image, ELFMAG, SELFMAG) != 0 || index >= program_count)
        return CUDA_ERROR_INVALID_IMAGE;
    *module = model_resize(NULL, 1, sizeof **module);
    (*module)->program = programs[index];
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    hmod->function = (struct CUfunc_st){program_kernel(hmod->program, name), PLAIN_SHARED_BYTES};
    *hfunc = &hmod->function;
    return hmod->function.kernel ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

/* The module is kept, empty, so that a later use of it is refused. */
CUresult cuModuleUnload(CUmodule hmod)
{
    const bool is_loaded = hmod->program.kernels;
    *hmod = (struct CUmod_st){0};
    return is_loaded ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value)
{
    if (attrib != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        return CUDA_ERROR_NOT_SUPPORTED;
    if (value < 0 || value + hfunc->kernel->shared_bytes > MOST_SHARED_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    hfunc->allowed_bytes = value;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
                        unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
                        unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream hStream,
                        void **kernelParams, void **extra)
{
    if (!f->kernel || extra)
        return CUDA_ERROR_INVALID_HANDLE;
    const struct launch launch = {.kernel = f->kernel,
                                  .grid = {gridDimX, gridDimY, gridDimZ},
                                  .block = {blockDimX, blockDimY, blockDimZ},
                                  .dynamic_bytes = sharedMemBytes};
    return (CUresult)stream_launch(hStream, launch, f->allowed_bytes, kernelParams);
}
