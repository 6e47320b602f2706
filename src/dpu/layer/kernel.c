#include "kernel.h"

#include "../clock.h"
#include "backlog.h"
#include "callback.h"
#include "dma.h"
#include "energy.h"
#include "library.h"
#include "span.h"

#include <pthread.h>
#include <unistd.h>

/* A real kernel may go unseen for this long, or for 1 part in 20. */
enum {
    TOLERANCE_NS = 100 * 1000,
    TOLERANCE_PARTS = 20
};

#define SHARED_QUEUE "the kernel shared a queue with transfers or callbacks; their time is in sync"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The synchronous launches that are calls of their own. Another thread may begin `kernel` beside
 * them. */
static struct {
    uint32_t under_way;
    uint64_t last_end_ns;
} alone;
/* The launches that overlap one another. */
static struct {
    bool is_under_way;
    uint32_t launching; /* calls that have not returned */
    struct lw_pending *phase;
    struct energy_span energy;
    pid_t process; /* that launched it, and not a child of that */
    uint64_t start_ns;
    uint64_t seen_ns, unseen_ns; /* of the time until seen_ns, this much may have been idle */
    const char *missing;
} kernel;

/* Needs the lock, as all do that do not take it. */
static void give_up(const char *reason)
{
    if (kernel.is_under_way && !kernel.missing)
        kernel.missing = reason;
}

static void end(uint64_t end_ns)
{
    lw_energy_stop(kernel.energy, kernel.phase, kernel.missing);
    lw_dma_add_rest(kernel.phase);
    if (kernel.missing)
        lw_pending_fail(kernel.phase, kernel.missing);
    else
        lw_pending_end(kernel.phase, end_ns - kernel.start_ns);
    memset(&kernel, 0, sizeof kernel);
}

static void settle(void)
{
    if (!kernel.is_under_way || kernel.launching > 0)
        return;
    if (lw_library_is_emulated()) {
        const struct lw_dpu_totals totals = lw_library_totals();
        if (totals.running_dpus > 0 || alone.under_way > 0)
            return;
        if (alone.last_end_ns >= totals.last_end_ns)
            give_up("an asynchronous kernel ended while another thread's launch was under way");
        end(totals.last_end_ns);
    } else if (!lw_backlog_has_launches()) {
        if (kernel.unseen_ns > TOLERANCE_NS &&
            kernel.unseen_ns > (kernel.seen_ns - kernel.start_ns) / TOLERANCE_PARTS)
            give_up("an asynchronous kernel ended while the host was not waiting for it");
        end(kernel.seen_ns);
    }
}

/* Every launch begins with a look, so a rank that runs now has been busy since the last one. */
static void look(void)
{
    if (!kernel.is_under_way || kernel.missing || lw_library_is_emulated())
        return;
    const uint64_t now_ns = lw_dpu_now_ns();
    if (!lw_backlog_is_running())
        kernel.unseen_ns += now_ns - kernel.seen_ns;
    kernel.seen_ns = now_ns;
}

static void add_job(struct dpu_set_t set, enum job job)
{
    if (lw_library_is_emulated())
        return;
    lw_backlog_add(set, job);
    if (lw_backlog_is_mixed())
        give_up(SHARED_QUEUE);
}

void lw_kernel_watch(void)
{
    pthread_mutex_lock(&lock);
    settle();
    pthread_mutex_unlock(&lock);
}

bool lw_kernel_note_job(struct dpu_set_t set)
{
    pthread_mutex_lock(&lock);
    const bool had_backlog = lw_backlog_has(set, JOB_LAUNCH) || lw_backlog_has(set, JOB_OTHER);
    add_job(set, JOB_OTHER);
    pthread_mutex_unlock(&lock);
    return had_backlog;
}

/* A callback's synchronous calls pass the queue by, which they leave as it is. */
static bool passes_queue(void)
{
    return lw_callback_holds_rank() && !lw_library_is_emulated();
}

struct wait lw_kernel_before_wait(struct dpu_set_t set, bool only_waits)
{
    struct wait wait = {.set = set};
    if (passes_queue())
        return wait;
    pthread_mutex_lock(&lock);
    settle();
    /* Without queues, a transfer goes ahead while the DPUs run. */
    if (only_waits || lw_library_has_queues()) {
        wait.ticket = lw_backlog_ticket();
        wait.is_for_kernel = lw_backlog_has(set, JOB_LAUNCH);
    }
    wait.ends_with_kernel = wait.is_for_kernel && only_waits && !lw_backlog_has(set, JOB_OTHER);
    if (wait.ends_with_kernel)
        look();
    pthread_mutex_unlock(&lock);
    return wait;
}

void lw_kernel_after_wait(const struct wait *wait, bool has_waited)
{
    if (passes_queue())
        return;
    pthread_mutex_lock(&lock);
    if (has_waited) {
        lw_backlog_remove(wait->set, wait->ticket);
        if (wait->ends_with_kernel)
            kernel.seen_ns = lw_dpu_now_ns();
        else if (wait->is_for_kernel)
            look();
    }
    settle();
    pthread_mutex_unlock(&lock);
}

void lw_kernel_abandon(struct dpu_set_t set)
{
    pthread_mutex_lock(&lock);
    settle();
    if (lw_library_is_emulated() || lw_backlog_has(set, JOB_LAUNCH))
        give_up("a set was freed before an asynchronous kernel was seen to end");
    lw_backlog_remove(set, lw_backlog_ticket());
    pthread_mutex_unlock(&lock);
}

/* A program need not make another call after its launch. A fork may have left the lock taken. */
static void end_at_exit(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    if (kernel.process == getpid()) {
        settle();
        give_up("the program ended before an asynchronous kernel was seen to end");
        if (kernel.is_under_way && kernel.launching == 0)
            end(0);
    }
    pthread_mutex_unlock(&lock);
}

static void watch_exit(void)
{
    atexit(end_at_exit);
}

static void begin(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
    kernel.is_under_way = true;
    kernel.process = getpid();
    kernel.energy = lw_energy_start();
    kernel.phase = lw_pending_await_(lw_span_pending(PHASE_KERNEL));
    kernel.start_ns = kernel.seen_ns = lw_dpu_now_ns();
}

static void join(void)
{
    if (!lw_callback_origin() && !lw_pending_is_here_(kernel.phase))
        lw_device_warn_(
            "dpu-launches-overlap",
            "a launch overlapped one of another phase, repetition or parameters, so both are one "
            "call of `kernel` there; laps time each on its DPUs");
    look();
}

/* Lets go of the lock for the call, which may wait for a callback that needs it. */
static dpu_error_t launch_overlapping(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    const bool is_first = !kernel.is_under_way, waits = policy == DPU_SYNCHRONOUS;
    const bool waits_for_jobs = waits && lw_backlog_has(set, JOB_OTHER);
    const uint64_t ticket = lw_backlog_ticket();
    if (is_first)
        begin();
    else
        join();
    if (waits_for_jobs)
        give_up(SHARED_QUEUE);
    kernel.launching++;
    pthread_mutex_unlock(&lock);
    if (waits_for_jobs)
        lw_span_begin(PHASE_SYNC);
    const dpu_error_t status = CALL(dpu_launch, set, policy);
    if (waits_for_jobs)
        lw_span_end(PHASE_SYNC, 0);
    pthread_mutex_lock(&lock);
    kernel.launching--;
    if (waits) {
        lw_backlog_remove(set, ticket);
        kernel.seen_ns = lw_dpu_now_ns();
    } else if (status == DPU_OK) {
        add_job(set, JOB_LAUNCH);
    } else if (is_first) {
        give_up("the launch failed");
    }
    settle();
    return status;
}

/* This lets go of the lock too. */
static dpu_error_t launch_alone(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    const struct dma before = lw_dma_of(set);
    alone.under_way++;
    pthread_mutex_unlock(&lock);
    struct lw_pending *amounts = lw_span_pending(PHASE_KERNEL);
    const struct energy_span energy = lw_energy_start();
    lw_span_begin(PHASE_KERNEL);
    const dpu_error_t status = CALL(dpu_launch, set, policy);
    lw_span_end(PHASE_KERNEL, 0);
    lw_energy_stop(energy, amounts, NULL);
    pthread_mutex_lock(&lock);
    lw_dma_add_since(amounts, set, before);
    lw_pending_drop_(amounts);
    alone.under_way--;
    alone.last_end_ns = lw_dpu_now_ns();
    if (lw_library_is_emulated())
        settle();
    return status;
}

dpu_error_t lw_kernel_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    lw_library_await_emulated(set);
    pthread_mutex_lock(&lock);
    settle();
    const bool has_company = kernel.is_under_way || lw_backlog_has(set, JOB_OTHER);
    const bool overlaps = policy == DPU_ASYNCHRONOUS || (has_company && !passes_queue());
    const dpu_error_t status = (overlaps ? launch_overlapping : launch_alone)(set, policy);
    pthread_mutex_unlock(&lock);
    return status;
}
