#include "worker.h"

#include "../clock.h"
#include "message.h"
#include "signals.h"

#include <dpu_emulation.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

enum {
    STACKS_BYTES = MOST_TASKLETS * STACK_BYTES + SCHEDULER_BYTES,
    /* DPUs that have begun and not ended. The stacks of each take 49 of the kernel's mappings. */
    MOST_BEGUN = 256,
    TOLD_FAULTS = 3,
    IDLE_NS = 250 * 1000 * 1000
};

struct worker {
    pthread_cond_t has_work;
    struct dpu_t *first, *last;
    uint8_t *spare_stacks;
    uint32_t begun;
    bool is_started;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_ended = PTHREAD_COND_INITIALIZER;
static struct worker workers[MOST_WORKERS];
static struct lw_dpu_totals totals;
static uint32_t known_lapses;

static void enqueue(struct worker *worker, struct dpu_t *dpu)
{
    dpu->next_queued = NULL;
    *(worker->first ? &worker->last->next_queued : &worker->first) = dpu;
    worker->last = dpu;
}

static uint8_t *map_stacks(void)
{
    uint8_t *stacks = mmap(NULL, STACKS_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stacks == MAP_FAILED)
        return NULL;
    for (size_t i = 0; i < MOST_TASKLETS; i++)
        mprotect(stacks + i * STACK_BYTES, GUARD_BYTES, PROT_NONE);
    return stacks;
}

static bool move_in(struct worker *worker, struct dpu_t *dpu)
{
    struct core *core = &dpu->core;
    if (!core->stacks) {
        core->stacks = worker->spare_stacks ? worker->spare_stacks : map_stacks();
        worker->spare_stacks = NULL;
        worker->begun += core->stacks != NULL;
    }
    /* With an old size of 0, mremap maps the same pages a second time. */
    if (!core->stacks ||
        (dpu->mram_variables &&
         mremap(dpu->mram_variables, 0, core->mram_variables.size_bytes,
                MREMAP_MAYMOVE | MREMAP_FIXED, core->mram_variables.start) == MAP_FAILED)) {
        snprintf(core->launch.message, MESSAGE_BYTES, ": cannot map its memory: %s",
                 strerror(errno));
        return false;
    }
    memcpy(core->variables.start, dpu->memory->variables, core->variables.size_bytes);
    dpu->is_resident = true;
    return true;
}

static void tell_lapse(const struct dpu_t *dpu)
{
    const uint32_t bit = 1U << dpu->core.launch.lapse;
    if (!(known_lapses & bit))
        lw_tell("warning: DPU %u%s", dpu->number, dpu->core.launch.message);
    known_lapses |= bit;
}

/* Lets go of the lock while the DPU runs. */
static enum outcome take_turn(struct worker *worker, struct dpu_t *dpu)
{
    if (!move_in(worker, dpu))
        return OUTCOME_FAULT;
    enum outcome outcome;
    do {
        dpu->core.known_lapses = known_lapses;
        pthread_mutex_unlock(&lock);
        outcome = lw_signals_run(dpu->program->instances[dpu->worker].runtime, &dpu->core);
        pthread_mutex_lock(&lock);
        if (outcome == OUTCOME_LAPSE)
            tell_lapse(dpu);
    } while (outcome == OUTCOME_LAPSE);
    memcpy(dpu->memory->variables, dpu->core.variables.start, dpu->core.variables.size_bytes);
    dpu->is_resident = false;
    return outcome;
}

static void add_counts(struct dma_counts added, struct dma_counts *own, uint64_t *transfers,
                       uint64_t *bytes)
{
    own->transfers += added.transfers;
    own->bytes += added.bytes;
    *transfers += added.transfers;
    *bytes += added.bytes;
}

static void finish(struct worker *worker, struct dpu_t *dpu, enum outcome outcome)
{
    struct core *core = &dpu->core;
    if (core->stacks) {
        if (worker->spare_stacks)
            munmap(worker->spare_stacks, STACKS_BYTES);
        worker->spare_stacks = core->stacks;
        worker->begun--;
        core->stacks = NULL;
    }
    add_counts(core->launch.reads, &dpu->reads, &totals.dma_reads, &totals.dma_read_bytes);
    add_counts(core->launch.writes, &dpu->writes, &totals.dma_writes, &totals.dma_write_bytes);
    totals.running_dpus--;
    totals.last_end_ns = lw_dpu_now_ns();
    dpu->has_fault = outcome == OUTCOME_FAULT;
    dpu->is_running = false;
    pthread_cond_broadcast(&has_ended);
}

static void serve(struct worker *worker, struct dpu_t *dpu)
{
    enum outcome outcome = OUTCOME_PAUSED;
    if (dpu->is_cancelled)
        outcome = OUTCOME_ENDED;
    else if (dpu->core.stacks || worker->begun < MOST_BEGUN / lw_dpu_settings()->workers)
        outcome = take_turn(worker, dpu);
    if (outcome == OUTCOME_PAUSED)
        enqueue(worker, dpu);
    else
        finish(worker, dpu, outcome);
}

/* False if none comes for a while. */
static bool await_work(struct worker *worker)
{
    const uint64_t end_ns = lw_dpu_now_ns() + IDLE_NS;
    const struct timespec end = {(time_t)(end_ns / 1000000000), (long)(end_ns % 1000000000)};
    while (!worker->first && pthread_cond_timedwait(&worker->has_work, &lock, &end) == 0)
        continue;
    return worker->first != NULL;
}

/* An idle worker ends, since a process whose main thread has left lasts as long as any other. */
static void *work(void *argument)
{
    struct worker *worker = argument;
    lw_signals_attach();
    pthread_mutex_lock(&lock);
    while (await_work(worker)) {
        struct dpu_t *dpu = worker->first;
        worker->first = dpu->next_queued;
        serve(worker, dpu);
    }
    worker->is_started = false;
    pthread_mutex_unlock(&lock);
    lw_signals_detach();
    return NULL;
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&lock);
}

/* The child has no workers until it launches something. */
static void after_fork_in_child(void)
{
    memset(workers, 0, sizeof workers);
    pthread_cond_init(&has_ended, NULL);
    pthread_mutex_unlock(&lock);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static dpu_error_t start_worker(struct worker *worker)
{
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&worker->has_work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_t thread;
    const int cause = pthread_create(&thread, NULL, work, worker);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (cause != 0)
        return REFUSE(DPU_ERR_SYSTEM,
                      "dpu_launch: cannot start a thread: %s; lower "
                      "LAPWING_DPU_THREADS",
                      strerror(cause));
    pthread_setname_np(thread, "lapwing-dpu");
    pthread_detach(thread);
    worker->is_started = true;
    return DPU_OK;
}

static dpu_error_t start(struct dpu_set_t set)
{
    EACH_DPU(dpu, set)
        if (!workers[dpu->worker].is_started)
            TRY(start_worker(&workers[dpu->worker]));
    EACH_DPU(dpu, set) {
        memset(&dpu->core.launch, 0, sizeof dpu->core.launch);
        dpu->core.random =
            lw_dpu_settings()->seed + ((uint64_t)dpu->number << 48) + (dpu->launches++ << 24);
        dpu->is_running = true;
        dpu->has_fault = dpu->fault_is_told = false;
        totals.running_dpus++;
        enqueue(&workers[dpu->worker], dpu);
        pthread_cond_signal(&workers[dpu->worker].has_work);
    }
    return DPU_OK;
}

static bool is_running(const struct dpu_t *dpu)
{
    return dpu->is_running;
}

static bool has_new_fault(const struct dpu_t *dpu)
{
    return dpu->has_fault && !dpu->fault_is_told;
}

/* Needs the lock. */
static bool any_of(struct dpu_set_t set, bool (*condition)(const struct dpu_t *))
{
    bool holds = false;
    EACH_DPU(dpu, set)
        holds |= condition(dpu);
    return holds;
}

dpu_error_t lw_workers_start(struct dpu_set_t set)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    /* Another thread may have launched these DPUs since the caller waited for them. */
    while (any_of(set, is_running))
        pthread_cond_wait(&has_ended, &lock);
    const dpu_error_t status = any_of(set, has_new_fault) ? DPU_ERR_DPU_FAULT : start(set);
    pthread_mutex_unlock(&lock);
    return status;
}

void lw_workers_wait(struct dpu_set_t set)
{
    pthread_mutex_lock(&lock);
    EACH_DPU(dpu, set)
        while (dpu->is_running)
            pthread_cond_wait(&has_ended, &lock);
    pthread_mutex_unlock(&lock);
}

void lw_workers_cancel(struct dpu_set_t set)
{
    pthread_mutex_lock(&lock);
    EACH_DPU(dpu, set)
        dpu->is_cancelled = true;
    pthread_mutex_unlock(&lock);
    lw_workers_wait(set);
}

static bool holds_for_any(struct dpu_set_t set, bool (*condition)(const struct dpu_t *))
{
    pthread_mutex_lock(&lock);
    const bool holds = any_of(set, condition);
    pthread_mutex_unlock(&lock);
    return holds;
}

static bool is_in_fault(const struct dpu_t *dpu)
{
    return dpu->has_fault;
}

bool lw_workers_are_done(struct dpu_set_t set)
{
    return !holds_for_any(set, is_running);
}

bool lw_workers_have_fault(struct dpu_set_t set)
{
    return holds_for_any(set, is_in_fault);
}

bool lw_workers_report(struct dpu_set_t set)
{
    bool has_fault = false;
    uint32_t new_faults = 0;
    pthread_mutex_lock(&lock);
    EACH_DPU(dpu, set) {
        has_fault |= dpu->has_fault;
        if (has_new_fault(dpu) && new_faults++ < TOLD_FAULTS)
            lw_tell_error(DPU_ERR_DPU_FAULT, "DPU %u%s", dpu->number, dpu->core.launch.message);
        dpu->fault_is_told = dpu->has_fault;
    }
    pthread_mutex_unlock(&lock);
    if (new_faults > TOLD_FAULTS)
        lw_tell("%u DPUs in all are in fault", new_faults);
    return has_fault;
}

bool lw_workers_await_fault(struct dpu_set_t set)
{
    lw_workers_wait(set);
    return holds_for_any(set, has_new_fault) && lw_workers_report(set);
}

void lw_workers_copy_wram(struct dpu_t *dpu, dpu_xfer_t direction, uint32_t offset, void *buffer,
                          size_t size_bytes)
{
    pthread_mutex_lock(&lock);
    uint8_t *wram =
        (dpu->is_resident ? dpu->core.variables.start : dpu->memory->variables) + offset;
    if (direction == DPU_XFER_TO_DPU)
        memcpy(wram, buffer, size_bytes);
    else
        memcpy(buffer, wram, size_bytes);
    pthread_mutex_unlock(&lock);
}

void lw_dpu_get_totals(struct lw_dpu_totals *copy)
{
    pthread_mutex_lock(&lock);
    totals.size = copy->size < sizeof totals ? copy->size : sizeof totals;
    memcpy(copy, &totals, totals.size);
    pthread_mutex_unlock(&lock);
}

void lw_dpu_get_dma_(struct dpu_set_t set, uint64_t *transfers, uint64_t *bytes)
{
    *transfers = *bytes = 0;
    if (!lw_set_is_live(set))
        return;
    pthread_mutex_lock(&lock);
    EACH_DPU(dpu, set) {
        *transfers += dpu->reads.transfers + dpu->writes.transfers;
        *bytes += dpu->reads.bytes + dpu->writes.bytes;
    }
    pthread_mutex_unlock(&lock);
}
