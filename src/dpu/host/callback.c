#include "callback.h"

#include "message.h"
#include "worker.h"

#include <dpu_management.h>
#include <pthread.h>

typedef dpu_error_t function_t(struct dpu_set_t, uint32_t, void *);

/* One call of a function, which is in the queue of each rank of its set. */
struct call {
    function_t *function;
    void *args;
    dpu_callback_flags_t flags;
    uint32_t index;
    uint64_t number;
    struct dpu_set_t set;
    struct call *next[MOST_RANKS]; /* by the rank's id */
    uint32_t arrived;              /* ranks */
    bool is_dropped;
};

struct queue {
    struct call *first, *last;
    bool has_arrived; /* at the first, and waits for the other ranks or for its end */
    bool has_thread, is_cancelled;
    uint32_t nonblocking; /* calls that have left the queue, and not yet returned */
    dpu_error_t failure;
    pthread_t thread;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_changed = PTHREAD_COND_INITIALIZER;
static struct queue queues[MOST_RANKS];
static uint64_t last_number;
static _Thread_local const struct call *current;
static bool is_in_use; /* spares other programs the lock */

static struct dpu_rank_t *rank_at(struct dpu_set_t set, uint32_t index)
{
    return set.kind == DPU_SET_DPU ? set.dpu->rank : set.list.ranks[index];
}

static struct queue *queue_at(struct dpu_set_t set, uint32_t index)
{
    return &queues[rank_at(set, index)->id];
}

bool lw_callback_is_blocking(void)
{
    return current && !(current->flags & DPU_CALLBACK_NONBLOCKING);
}

/*
 * Needs the lock, as all do that do not take it. Parallel calls after `number` do not count, since
 * one that polls a kernel queues the next.
 */
static bool is_busy(const struct dpu_rank_t *rank, uint64_t number)
{
    const struct call *call = queues[rank->id].first;
    if (call == current)
        return false;
    while (call && call->number > number && (call->flags & DPU_CALLBACK_PARALLEL))
        call = call->next[rank->id];
    return call != NULL;
}

static void dequeue(const struct call *call)
{
    for (uint32_t i = 0; i < lw_set_rank_count(call->set); i++) {
        struct queue *queue = queue_at(call->set, i);
        queue->first = call->next[rank_at(call->set, i)->id];
        queue->has_arrived = false;
    }
    pthread_cond_broadcast(&has_changed);
}

static dpu_error_t run(const struct call *call)
{
    current = call;
    const dpu_error_t status = call->function(call->set, call->index, call->args);
    current = NULL;
    if (status != DPU_OK)
        lw_tell_error(status, "dpu_callback: the function failed on rank %u",
                      rank_at(call->set, 0)->id);
    return status;
}

/* As in the vendor's library, its status reaches no call. */
static void *run_apart(void *argument)
{
    struct call *call = argument;
    run(call);
    pthread_mutex_lock(&lock);
    queue_at(call->set, 0)->nonblocking--;
    pthread_cond_broadcast(&has_changed);
    pthread_mutex_unlock(&lock);
    free(call);
    return NULL;
}

static dpu_error_t start_thread(pthread_t *thread, void *(*function)(void *), void *argument)
{
    const int cause = pthread_create(thread, NULL, function, argument);
    if (cause != 0)
        return REFUSE(DPU_ERR_SYSTEM, "dpu_callback: cannot start a thread: %s", strerror(cause));
    return DPU_OK;
}

static void discard(struct call *call, dpu_error_t status)
{
    for (uint32_t i = 0; status != DPU_OK && i < lw_set_rank_count(call->set); i++)
        queue_at(call->set, i)->failure = status;
    dequeue(call);
    free(call);
}

static void carry_out_blocking(struct call *call)
{
    pthread_mutex_unlock(&lock);
    const dpu_error_t status = run(call);
    pthread_mutex_lock(&lock);
    discard(call, status);
}

/* The thread frees the call only after it has had the lock. */
static void carry_out_nonblocking(struct call *call)
{
    pthread_t thread;
    const dpu_error_t status = start_thread(&thread, run_apart, call);
    if (status != DPU_OK) {
        discard(call, status);
        return;
    }
    pthread_detach(thread);
    queue_at(call->set, 0)->nonblocking++;
    dequeue(call);
}

/* Lets go of the lock while it waits for the rank's DPUs. */
static void arrive(struct dpu_rank_t *rank, struct queue *queue, struct call *call)
{
    if (!(call->flags & DPU_CALLBACK_PARALLEL)) {
        pthread_mutex_unlock(&lock);
        const bool has_new_fault = lw_workers_await_fault(dpu_set_from_rank(&rank->self));
        pthread_mutex_lock(&lock);
        if (has_new_fault)
            queue->failure = DPU_ERR_DPU_FAULT;
    }
    queue->has_arrived = true;
    call->is_dropped |= queue->is_cancelled || queue->failure != DPU_OK;
    if (++call->arrived < lw_set_rank_count(call->set))
        return;
    if (call->is_dropped)
        discard(call, DPU_OK);
    else if (call->flags & DPU_CALLBACK_NONBLOCKING)
        carry_out_nonblocking(call);
    else
        carry_out_blocking(call);
}

/* A rank keeps its thread until it is freed, so that what its callbacks measure adds up. */
static void *serve(void *argument)
{
    struct dpu_rank_t *rank = argument;
    struct queue *queue = &queues[rank->id];
    pthread_mutex_lock(&lock);
    while (queue->first || !queue->is_cancelled) {
        if (queue->first && !queue->has_arrived)
            arrive(rank, queue, queue->first);
        else
            pthread_cond_wait(&has_changed, &lock);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* A child has none of the threads, and leaves what was queued to its parent. */
static void reset_in_child(void)
{
    memset(queues, 0, sizeof queues);
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&has_changed, NULL);
}

static void take_into_use(void)
{
    pthread_atfork(NULL, NULL, reset_in_child);
    __atomic_store_n(&is_in_use, true, __ATOMIC_RELAXED);
}

static bool is_unused(void)
{
    return !__atomic_load_n(&is_in_use, __ATOMIC_RELAXED);
}

static dpu_error_t enqueue(const struct call *model, struct dpu_set_t set, uint32_t index)
{
    struct call *call = malloc(sizeof *call);
    if (!call)
        return REFUSE(DPU_ERR_SYSTEM, "dpu_callback: out of memory");
    *call = *model;
    call->index = index;
    call->number = ++last_number;
    call->set = set;
    uint32_t i = 0;
    do {
        const struct dpu_rank_t *rank = rank_at(set, i);
        struct queue *queue = &queues[rank->id];
        *(queue->first ? &queue->last->next[rank->id] : &queue->first) = call;
        queue->last = call;
    } while (++i < lw_set_rank_count(set));
    return DPU_OK;
}

static dpu_error_t enqueue_all(const struct call *model, struct dpu_set_t set)
{
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++) {
        struct queue *queue = queue_at(set, i);
        if (queue->is_cancelled)
            return REFUSE(DPU_ERR_INVALID_DPU_SET, "dpu_callback: the set is being freed");
        if (!queue->has_thread)
            TRY(start_thread(&queue->thread, serve, rank_at(set, i)));
        queue->has_thread = true;
    }
    pthread_cond_broadcast(&has_changed);
    /* To the vendor's library, an asynchronous single call on one rank is an ordinary one. */
    const bool is_single = (model->flags & DPU_CALLBACK_SINGLE_CALL) &&
                           (lw_set_rank_count(set) > 1 || !(model->flags & DPU_CALLBACK_ASYNC));
    if (set.kind == DPU_SET_DPU || is_single)
        return enqueue(model, set, UINT32_MAX);
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++)
        TRY(enqueue(model, dpu_set_from_rank(&rank_at(set, i)->self), i));
    return DPU_OK;
}

/* A callback sees it too, but leaves it for the program. */
static dpu_error_t take_failure(struct dpu_set_t set)
{
    dpu_error_t status = DPU_OK;
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++) {
        struct queue *queue = queue_at(set, i);
        status = status != DPU_OK ? status : queue->failure;
        if (!current)
            queue->failure = DPU_OK;
    }
    return status;
}

static bool holds_any_of(struct dpu_set_t set)
{
    for (uint32_t i = 0; current && i < lw_set_rank_count(set); i++)
        if (queue_at(set, i)->first == current)
            return true;
    return false;
}

dpu_error_t dpu_callback(struct dpu_set_t set, function_t *function, void *args,
                         dpu_callback_flags_t flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(lw_set_check(set, __func__));
    const bool waits = !(flags & DPU_CALLBACK_ASYNC);
    if (!function)
        return REFUSE(DPU_ERR_INTERNAL, "dpu_callback: the function is NULL");
    if (waits && (flags & DPU_CALLBACK_NONBLOCKING))
        return REFUSE(DPU_ERR_NONBLOCKING_SYNC_CALLBACK,
                      "dpu_callback: DPU_CALLBACK_NONBLOCKING needs DPU_CALLBACK_ASYNC");
    pthread_once(&once, take_into_use);
    pthread_mutex_lock(&lock);
    const struct call model = {.function = function, .args = args, .flags = flags};
    const dpu_error_t status =
        waits && holds_any_of(set)
            ? REFUSE(DPU_ERR_INTERNAL, "dpu_callback: a callback cannot wait for another on its "
                                       "own rank; call the function, or use DPU_CALLBACK_ASYNC")
            : enqueue_all(&model, set);
    pthread_mutex_unlock(&lock);
    return status == DPU_OK && waits ? lw_callbacks_finish(set) : status;
}

void lw_callbacks_wait(struct dpu_set_t set)
{
    if (is_unused())
        return;
    pthread_mutex_lock(&lock);
    const uint64_t number = last_number;
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++)
        while (is_busy(rank_at(set, i), number))
            pthread_cond_wait(&has_changed, &lock);
    pthread_mutex_unlock(&lock);
}

dpu_error_t lw_callbacks_finish(struct dpu_set_t set)
{
    if (is_unused())
        return DPU_OK;
    lw_callbacks_wait(set);
    pthread_mutex_lock(&lock);
    const dpu_error_t status = take_failure(set);
    pthread_mutex_unlock(&lock);
    return status;
}

bool lw_callbacks_are_done(struct dpu_set_t set)
{
    if (is_unused())
        return true;
    bool is_any_busy = false;
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++)
        is_any_busy |= is_busy(rank_at(set, i), last_number);
    pthread_mutex_unlock(&lock);
    return !is_any_busy;
}

dpu_error_t lw_callbacks_cancel(struct dpu_set_t set)
{
    if (is_unused())
        return DPU_OK;
    for (uint32_t i = 0; current && i < lw_set_rank_count(set); i++)
        if (rank_at(set, i) == rank_at(current->set, 0))
            return REFUSE(DPU_ERR_INTERNAL, "dpu_free: a callback cannot free its own set");
    lw_callbacks_wait(set);
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++)
        queue_at(set, i)->is_cancelled = true;
    pthread_cond_broadcast(&has_changed);
    pthread_mutex_unlock(&lock);
    return DPU_OK;
}

void lw_callbacks_join(struct dpu_set_t set)
{
    if (is_unused())
        return;
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++)
        while (queue_at(set, i)->first || queue_at(set, i)->nonblocking > 0)
            pthread_cond_wait(&has_changed, &lock);
    pthread_mutex_unlock(&lock);
    for (uint32_t i = 0; i < lw_set_rank_count(set); i++) {
        struct queue *queue = queue_at(set, i);
        if (queue->has_thread)
            pthread_join(queue->thread, NULL);
        *queue = (struct queue){0};
    }
}
