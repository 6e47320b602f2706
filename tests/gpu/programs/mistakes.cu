/* Usage: mistakes NAME. Turns 64 numbers round, with that mistake, and prints how many are wrong.
 */
#include <stdio.h>
#include <string.h>

enum {
    COUNT = 64
};

static __global__ void reverse(int *numbers, bool has_barrier)
{
    __shared__ int copies[COUNT];
    numbers[threadIdx.x] = copies[threadIdx.x] = threadIdx.x;
    if (has_barrier)
        __syncthreads();
    numbers[threadIdx.x] = copies[COUNT - 1 - threadIdx.x];
}

int main(int argc, char **argv)
{
    const auto makes = [&](const char *name) { return argc > 1 && strcmp(argv[1], name) == 0; };
    static int numbers[COUNT];
    char *memory;
    cudaHostRegister(numbers, sizeof numbers, cudaHostRegisterDefault);
    cudaMalloc(&memory, sizeof numbers);
    if (makes("freed"))
        cudaFree(memory);
    const int offset_bytes = makes("overrun") ? 4 : makes("misaligned") ? 2 : 0;
    reverse<<<1, COUNT>>>((int *)(memory + offset_bytes), !makes("no-barrier"));
    cudaDeviceSynchronize();
    cudaMemcpyAsync(numbers, memory, sizeof numbers, cudaMemcpyDeviceToHost);
    if (!makes("no-wait"))
        cudaStreamSynchronize(0);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++)
        wrong += numbers[i] != COUNT - 1 - i;
    printf("%d\n", wrong);
}
