/* One thread of a kernel, which runs alone until it has to wait. */
#ifndef GPU_MODEL_THREAD_H
#define GPU_MODEL_THREAD_H

#include "program.h"

enum thread_state {
    THREAD_READY,
    THREAD_AT_WARP, /* at a shuffle, or the warp's barrier */
    THREAD_AT_BLOCK,
    THREAD_ENDED
};

struct launch {
    const struct kernel *kernel;
    uint32_t grid[3], block[3];
    size_t dynamic_bytes; /* of shared memory */
    bool is_cooperative;
    char *parameters;
    uint64_t loads, loaded_bytes; /* from global memory */
};

struct thread {
    struct launch *launch;
    char *shared; /* the kernel's own variables, and then the dynamic part */
    char *local;
    uint64_t *registers;
    const struct instruction *next;
    uint64_t cycles;
    enum thread_state state;
};

/* It stays ready if it stops at a load that may be waiting for another block. */
void thread_run(struct thread *thread);

static inline uint64_t thread_value(const struct thread *thread, struct operand operand)
{
    return thread->registers[operand.place] + operand.constant;
}

#endif
