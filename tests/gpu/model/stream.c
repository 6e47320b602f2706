/* Streams, with their events and graphs. */
#include "stream.h"

#include "grid.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

struct CUgraph_st {
    struct work *items;
    size_t count;
};

struct CUstream_st {
    struct CUgraph_st waiting, *captured;
    bool is_blocking; /* then it and the default stream wait for each other */
    cudaStream_t next;
};

static struct CUstream_st default_stream;
uint64_t stream_cycles;

static cudaStream_t or_default(cudaStream_t stream)
{
    return stream ? stream : &default_stream;
}

/* The clock counts instructions while there is work, and keeps up with the host's in between. */
static void catch_up(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    static uint64_t first_us;
    const uint64_t now_us = now.tv_sec * UINT64_C(1000000) + now.tv_nsec / 1000;
    first_us = first_us ? first_us : now_us;
    const uint64_t cycles = (now_us - first_us) * MODEL_MEGAHERTZ;
    stream_cycles = cycles > stream_cycles ? cycles : stream_cycles;
}

static void drain(cudaStream_t stream)
{
    catch_up();
    for (size_t i = 0; i < stream->waiting.count; i++)
        stream->waiting.items[i].run(&stream->waiting.items[i]);
    stream->waiting.count = 0;
}

static void drain_those_before(cudaStream_t stream)
{
    if (stream->is_blocking)
        drain(&default_stream);
    for (cudaStream_t other = stream->next; stream == &default_stream && other; other = other->next)
        if (other->is_blocking)
            drain(other);
}

void stream_add(cudaStream_t stream, struct work work)
{
    stream = or_default(stream);
    drain_those_before(stream);
    struct CUgraph_st *list = stream->captured ? stream->captured : &stream->waiting;
    *APPEND(list->items, list->count) = work;
    if (memory_has_mapped())
        drain(stream);
}

static void run_launch(struct work *work)
{
    stream_cycles = grid_run(&work->launch, stream_cycles);
}

cudaError_t stream_launch(cudaStream_t stream, struct launch launch, size_t allowed_bytes,
                          void **arguments)
{
    const struct kernel *kernel = launch.kernel;
    const uint64_t threads = volume_of(launch.block), blocks = volume_of(launch.grid);
    if (threads == 0 || blocks == 0 || launch.grid[0] > INT32_MAX || launch.grid[1] > UINT16_MAX ||
        threads > kernel->most_threads || launch.dynamic_bytes > allowed_bytes)
        return cudaErrorInvalidValue;
    if (launch.is_cooperative && blocks > MODEL_MULTIPROCESSORS)
        return cudaErrorCooperativeLaunchTooLarge;
    launch.parameters = model_resize(NULL, kernel->parameter_bytes, 1); /* a graph may reuse them */
    for (size_t i = 0; i < kernel->parameter_count; i++)
        memcpy(launch.parameters + kernel->parameters[i].offset_bytes, arguments[i],
               kernel->parameters[i].size_bytes);
    stream_add(stream, (struct work){run_launch, .launch = launch});
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags)
{
    *pStream = model_resize(NULL, 1, sizeof **pStream);
    (*pStream)->is_blocking = !(flags & cudaStreamNonBlocking);
    (*pStream)->next = default_stream.next;
    default_stream.next = *pStream;
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    stream = or_default(stream);
    if (stream->captured)
        return cudaErrorStreamCaptureUnsupported;
    drain_those_before(stream);
    drain(stream);
    model_log("wait");
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaDeviceSynchronize(void)
{
    for (cudaStream_t stream = &default_stream; stream; stream = stream->next)
        drain(stream);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    *event = model_resize(NULL, 1, sizeof **event);
    return cudaSuccess;
}

static void reach_event(struct work *work)
{
    work->event->reached++;
    work->event->cycles = stream_cycles;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    event->stream = or_default(stream);
    event->records++;
    stream_add(stream, (struct work){reach_event, .event = event});
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return event->reached < event->records ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    if (cudaEventQuery(event) == cudaErrorNotReady)
        drain(event->stream);
    return cudaEventQuery(event);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    if (start->records == 0 || end->records == 0)
        return cudaErrorInvalidResourceHandle;
    if (cudaEventQuery(start) || cudaEventQuery(end))
        return cudaErrorNotReady;
    *ms = (float)((double)(int64_t)(end->cycles - start->cycles) / (MODEL_MEGAHERTZ * 1e3));
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    if (cudaEventSynchronize(event) == cudaSuccess)
        free(event);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
                                   __attribute__((unused)) enum cudaStreamCaptureMode mode)
{
    stream->captured = model_resize(NULL, 1, sizeof *stream->captured);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    *pGraph = stream->captured;
    stream->captured = NULL;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    *pCaptureStatus =
        or_default(stream)->captured ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    static enum cudaStreamCaptureMode current;
    const enum cudaStreamCaptureMode wanted = *mode;
    *mode = current;
    current = wanted;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          __attribute__((unused)) unsigned long long flags)
{
    *pGraphExec = (cudaGraphExec_t)graph;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    const struct CUgraph_st *graph = (const struct CUgraph_st *)graphExec;
    for (size_t i = 0; i < graph->count; i++)
        stream_add(stream, graph->items[i]);
    return cudaSuccess;
}
