/*
 * A model of a GPU, which takes the place of the CUDA runtime and driver in tests. It interprets
 * the PTX that the product ships, and ends the program at what a real GPU may or may not forgive.
 * It checks function only: its cycles are instructions, and it has no caches or weak ordering.
 */
#ifndef GPU_MODEL_H
#define GPU_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef MODEL_MULTIPROCESSORS
#define MODEL_MULTIPROCESSORS 6
#endif

/* But for their number, the multiprocessors have the limits of compute capability 9.0. */
enum {
    WARP_THREADS = 32,
    MOST_BLOCK_THREADS = 1024,
    MULTIPROCESSOR_THREADS = 2048,
    PLAIN_SHARED_BYTES = 48 << 10,
    MOST_SHARED_BYTES = 227 << 10,
    MODEL_MEGAHERTZ = 1250,
    /* What memory and registers hold before they are written. */
    POISON = 0xa5
};

#define MODEL_MEMORY_BYTES (UINT64_C(8) << 30)

__attribute__((noreturn, format(printf, 1, 2))) void model_fail(const char *format, ...);
/* Adds a line to the file that GPU_MODEL_LOG names, if any. */
__attribute__((format(printf, 1, 2))) void model_log(const char *format, ...);
/* Like realloc, with zeroes if `block` is NULL. It does not fail. */
void *model_resize(void *block, size_t count, size_t item_bytes);

/* Gives a pointer to a new, zeroed item at the end of `array`. */
#define APPEND(array, count)                                                                       \
    ((array) = model_resize(array, (count) + 1, sizeof *(array)),                                  \
     (__typeof__(array))__builtin_memset(&(array)[(count)++], 0, sizeof *(array)))

#endif
