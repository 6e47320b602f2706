#include "counters/poller.h"

#include "base/clock.h"
#include "counters/sysfs.h"

#include <errno.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define NAME "lapwing-poller"
#define LONGEST_WAIT_NS (500 * LW_NS_PER_MS) /* between looks at whether the program still runs */

struct lw_poller_usage lw_poller_usage;

static void add_growth(uint64_t *total, /* NOLINT(readability-non-const-parameter) */
                       uint64_t *last, uint64_t now)
{
    __atomic_fetch_add(total, now - *last, __ATOMIC_RELAXED);
    *last = now;
}

static void account(struct lw_poller_usage *last)
{
    struct rusage usage = {0};
    struct timespec time = {0};
    getrusage(RUSAGE_THREAD, &usage);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    add_growth(&lw_poller_usage.time_ns, &last->time_ns,
               (uint64_t)time.tv_sec * LW_NS_PER_SECOND + (uint64_t)time.tv_nsec);
    /* With the wait that follows. */
    add_growth(&lw_poller_usage.voluntary_switches, &last->voluntary_switches,
               (uint64_t)usage.ru_nvcsw + 1);
    add_growth(&lw_poller_usage.involuntary_switches, &last->involuntary_switches,
               (uint64_t)usage.ru_nivcsw);
}

static void take_name(struct lw_span line, void *is_poller)
{
    *(bool *)is_poller = lw_span_is(line, NAME);
}

bool lw_is_poller(pid_t thread)
{
    bool is_poller = false;
    lw_sysfs_lines(lw_sysfs_thread_path(0, thread, "comm").text, take_name, &is_poller);
    return is_poller;
}

/* A process whose main thread has called pthread_exit lasts as long as any thread, even ours. */
static bool only_pollers_remain(void)
{
    char target[1];
    if (readlink("/proc/self/exe", target, sizeof target) >= 0 || errno != ENOENT)
        return false; /* the link goes with the main thread */
    struct lw_thread_ids threads = lw_sysfs_threads(0);
    bool only_pollers = threads.count > 0 && threads.items[0] == getpid();
    for (size_t i = 1; only_pollers && i < threads.count; i++)
        only_pollers = lw_is_poller(threads.items[i]);
    lw_array_free(&threads);
    return only_pollers;
}

/* False if the poller is to stop. */
static bool wait_until(struct lw_poller *poller, uint64_t due_ns)
{
    const struct timespec due = {(time_t)(due_ns / LW_NS_PER_SECOND),
                                 (long)(due_ns % LW_NS_PER_SECOND)};
    pthread_mutex_lock(&poller->mutex);
    poller->has_polled = true;
    pthread_cond_broadcast(&poller->changed);
    while (!poller->stopping && pthread_cond_timedwait(&poller->changed, &poller->mutex, &due) == 0)
        ;
    const bool stopping = poller->stopping;
    pthread_mutex_unlock(&poller->mutex);
    return !stopping;
}

static void *run(void *argument)
{
    struct lw_poller *poller = argument;
    pthread_setname_np(pthread_self(), NAME);
    struct lw_poller_usage usage = {0};
    uint64_t poll_due_ns = 0, look_due_ns = lw_monotonic_ns() + LONGEST_WAIT_NS;
    do {
        const uint64_t now_ns = lw_monotonic_ns();
        if (now_ns >= poll_due_ns)
            poll_due_ns = poller->poll(poller->context);
        if (now_ns >= look_due_ns) {
            if (only_pollers_remain()) {
                /* The last thread to end runs the program's exit handlers. */
                lw_restore_signals(&poller->program_mask);
                break;
            }
            look_due_ns = now_ns + LONGEST_WAIT_NS;
        }
        account(&usage);
    } while (wait_until(poller, LW_MIN(poll_due_ns, look_due_ns)));
    return NULL;
}

sigset_t lw_block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

void lw_restore_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

int lw_poller_start(struct lw_poller *poller, uint64_t (*poll)(void *context), void *context)
{
    *poller =
        (struct lw_poller){.poll = poll, .context = context, .mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&poller->changed, &attributes);
    pthread_condattr_destroy(&attributes);

    poller->program_mask = lw_block_signals();
    const int error = pthread_create(&poller->thread, NULL, run, poller);
    lw_restore_signals(&poller->program_mask);
    if (error != 0)
        return error;

    poller->running = true;
    pthread_mutex_lock(&poller->mutex);
    while (!poller->has_polled)
        pthread_cond_wait(&poller->changed, &poller->mutex);
    pthread_mutex_unlock(&poller->mutex);
    return 0;
}

void lw_poller_stop(struct lw_poller *poller)
{
    if (!poller->running)
        return;
    pthread_mutex_lock(&poller->mutex);
    poller->stopping = true;
    pthread_cond_broadcast(&poller->changed);
    pthread_mutex_unlock(&poller->mutex);
    if (!pthread_equal(poller->thread, pthread_self()))
        pthread_join(poller->thread, NULL);
    pthread_cond_destroy(&poller->changed);
    poller->running = false;
}
