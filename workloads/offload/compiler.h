/*
 * A DPU's program is compiled for each run, since its number of tasklets is fixed when it is built,
 * and sizes that the compiler knows make a great difference to so small a core.
 */
#ifndef OFFLOAD_COMPILER_H
#define OFFLOAD_COMPILER_H

#include "task.h"

#include <stddef.h>

enum {
    COMPILER_STACK_BYTES = 512 /* of each tasklet */
};

struct compiled {
    uint8_t *image; /* for dpu_load_from_memory: the vendor's dpu_load needs a file with a name */
    size_t size_bytes;
    uint64_t text_bytes;
};

/* Ends the program with a message if it cannot. Each call replaces the image of the one before. */
struct compiled compile_for_dpu(const char *source, const struct offload_task *task);

#endif
