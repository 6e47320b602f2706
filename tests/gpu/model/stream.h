/*
 * A stream puts its work off until the host waits for it, so a missing wait gives wrong results.
 * While the host has mapped memory, through which it could watch, work is done at once.
 */
#ifndef GPU_MODEL_STREAM_H
#define GPU_MODEL_STREAM_H

#include "thread.h"

#include <cuda_runtime_api.h>

struct CUevent_st {
    cudaStream_t stream;
    uint64_t records, reached; /* it is done when the stream has reached its last record */
    uint64_t cycles;
};

struct work {
    void (*run)(struct work *work);
    union {
        struct launch launch;
        cudaEvent_t event;
        struct {
            uint64_t to, from; /* or the value to set */
            size_t size_bytes;
        } transfer;
    };
};

/* The GPU's clock. */
extern uint64_t stream_cycles;

/* NULL is the default stream. */
void stream_add(cudaStream_t stream, struct work work);
/* `arguments` are copied. The kernel may have `allowed_bytes` of dynamic shared memory. */
cudaError_t stream_launch(cudaStream_t stream, struct launch launch, size_t allowed_bytes,
                          void **arguments);

#endif
