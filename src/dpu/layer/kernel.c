#include "kernel.h"

#include "../clock.h"
#include "energy.h"
#include "library.h"

#include <dpu_emulation.h>
#include <pthread.h>
#include <unistd.h>

/* A real DPU does not say when it ended. The end must be known to this much, or to 1 part in 20. */
enum {
    TOLERANCE_NS = 100 * 1000,
    TOLERANCE_PARTS = 20
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct lw_dpu_totals recorded;
static bool is_under_way; /* also read without the lock */
static struct {
    struct lw_pending *phase;
    struct energy_span energy;
    pid_t process; /* that launched it, and not a child of that */
    uint64_t start_ns, seen_running_ns;
    const char *missing;
    struct dpu_set_t *sets;
    size_t set_count;
} kernel;

static struct lw_dpu_totals read_totals(void)
{
    struct lw_dpu_totals totals = {.size = sizeof totals};
    REAL(lw_dpu_get_totals)(&totals);
    return totals;
}

/* Needs the lock, as all below do. */
static void add_dma(struct lw_pending *phase)
{
    if (!lw_library_is_emulated())
        return;
    const struct lw_dpu_totals now = read_totals();
    lw_pending_count_(phase, "dpu:dma_transfers", "", 1,
                      now.dma_reads + now.dma_writes - recorded.dma_reads - recorded.dma_writes,
                      NULL);
    lw_pending_count_(phase, "dpu:dma_bytes", "B", 1,
                      now.dma_read_bytes + now.dma_write_bytes - recorded.dma_read_bytes -
                          recorded.dma_write_bytes,
                      NULL);
    recorded = now;
}

static void end(uint64_t end_ns, const char *missing)
{
    missing = kernel.missing ? kernel.missing : missing;
    lw_energy_stop(kernel.energy, kernel.phase, missing);
    add_dma(kernel.phase);
    if (missing)
        lw_pending_fail(kernel.phase, missing);
    else
        lw_pending_end(kernel.phase, end_ns - kernel.start_ns);
    free(kernel.sets);
    memset(&kernel, 0, sizeof kernel);
    __atomic_store_n(&is_under_way, false, __ATOMIC_RELAXED);
}

static void watch_emulated(void)
{
    const struct lw_dpu_totals totals = read_totals();
    if (totals.running_dpus == 0)
        end(totals.last_end_ns, NULL);
}

static bool is_done(struct dpu_set_t set)
{
    bool done = false, fault = false;
    if (CALL(dpu_status, set, &done, &fault) == DPU_OK)
        return done;
    kernel.missing = "dpu_status failed, so the end of an asynchronous kernel is not known";
    return true;
}

static void watch_real(bool has_waited)
{
    const uint64_t now_ns = lw_dpu_now_ns();
    while (kernel.set_count > 0 && is_done(kernel.sets[kernel.set_count - 1]))
        kernel.set_count--;
    const uint64_t doubt_ns = has_waited ? 0 : now_ns - kernel.seen_running_ns;
    if (kernel.set_count > 0)
        kernel.seen_running_ns = now_ns;
    else if (doubt_ns <= TOLERANCE_NS || doubt_ns <= (now_ns - kernel.start_ns) / TOLERANCE_PARTS)
        end(now_ns, NULL);
    else
        end(now_ns, "an asynchronous kernel ended while the host was not waiting for it");
}

static bool watch(bool has_waited)
{
    if (is_under_way && lw_library_is_emulated())
        watch_emulated();
    else if (is_under_way)
        watch_real(has_waited);
    return is_under_way;
}

static bool lock_and_watch(bool has_waited)
{
    if (!__atomic_load_n(&is_under_way, __ATOMIC_RELAXED))
        return false;
    pthread_mutex_lock(&lock);
    const bool still_runs = watch(has_waited);
    pthread_mutex_unlock(&lock);
    return still_runs;
}

bool lw_kernel_watch(void)
{
    return lock_and_watch(false);
}

void lw_kernel_watch_after_wait(void)
{
    lock_and_watch(true);
}

void lw_kernel_abandon(void)
{
    pthread_mutex_lock(&lock);
    if (watch(false))
        end(0, "a set was freed while an asynchronous kernel ran");
    pthread_mutex_unlock(&lock);
}

/* A program need not make another call after its launch. One that is in a call keeps the lock. */
static void end_at_exit(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    if (kernel.process == getpid() && watch(false))
        end(0, "the program ended while an asynchronous kernel ran");
    pthread_mutex_unlock(&lock);
}

static void watch_exit(void)
{
    atexit(end_at_exit);
}

static void remember(struct dpu_set_t set)
{
    struct dpu_set_t *sets = realloc(kernel.sets, (kernel.set_count + 1) * sizeof *sets);
    if (!sets) {
        kernel.missing = "memory ran out";
        return;
    }
    kernel.sets = sets;
    kernel.sets[kernel.set_count++] = set;
    kernel.seen_running_ns = lw_dpu_now_ns();
}

/* The lock is held over the call, or another thread could see the kernel end before it began. */
static dpu_error_t launch_asynchronously(struct dpu_set_t set)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
    pthread_mutex_lock(&lock);
    const bool is_first = !watch(false);
    if (is_first) {
        kernel.process = getpid();
        kernel.energy = lw_energy_start();
        kernel.phase = lw_pending_on_thread_(lw_parent(), "kernel");
        kernel.start_ns = lw_dpu_now_ns();
        __atomic_store_n(&is_under_way, true, __ATOMIC_RELAXED);
    }
    const dpu_error_t status = CALL(dpu_launch, set, DPU_ASYNCHRONOUS);
    if (status == DPU_OK)
        remember(set);
    else if (is_first)
        end(0, "the launch failed");
    pthread_mutex_unlock(&lock);
    return status;
}

static dpu_error_t launch_synchronously(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    struct lw_pending *amounts = lw_pending_on_thread_(lw_parent(), "kernel");
    const struct energy_span energy = lw_energy_start();
    LW_BEGIN("kernel");
    const dpu_error_t status = CALL(dpu_launch, set, policy);
    LW_END("kernel");
    lw_energy_stop(energy, amounts, NULL);
    pthread_mutex_lock(&lock);
    add_dma(amounts);
    pthread_mutex_unlock(&lock);
    lw_pending_drop_(amounts);
    return status;
}

dpu_error_t lw_kernel_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    if (policy == DPU_ASYNCHRONOUS)
        return launch_asynchronously(set);
    if (!lw_kernel_watch())
        return launch_synchronously(set, policy);
    const dpu_error_t status = CALL(dpu_launch, set, policy);
    lw_kernel_watch_after_wait();
    return status;
}
