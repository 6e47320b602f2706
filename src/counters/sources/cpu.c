/* Processor time and context switches, which need no permission. */
#include "base/clock.h"
#include "counters/poller.h"
#include "counters/source.h"

#include <sys/resource.h>
#include <time.h>

enum field {
    TIME,
    THREAD_TIME,
    USER_TIME,
    SYSTEM_TIME,
    SWITCHES,
    VOLUNTARY_SWITCHES,
    INVOLUNTARY_SWITCHES,
    MINOR_FAULTS,
    MAJOR_FAULTS,
    FIELDS
};

#define SECONDS(field, name, extent, traits, description)                                          \
    {                                                                                              \
        name, "s", description, LW_KIND_COUNT, extent, traits, 1e9, .key = { field }               \
    }
#define COUNT(field, name, traits, description)                                                    \
    {                                                                                              \
        name, "", description, LW_KIND_COUNT, LW_EXTENT_PROCESS, traits, .key = { field }          \
    }

static const struct lw_counter events[] = {
    SECONDS(TIME, "time", LW_EXTENT_PROCESS, LW_TRAIT_USUAL, "processor time of all threads"),
    SECONDS(THREAD_TIME, "thread_time", LW_EXTENT_THREAD, 0, "processor time of this thread"),
    SECONDS(USER_TIME, "user_time", LW_EXTENT_PROCESS, 0, "the share outside the kernel"),
    SECONDS(SYSTEM_TIME, "system_time", LW_EXTENT_PROCESS, 0, "the share inside the kernel"),
    COUNT(SWITCHES, "context_switches", LW_TRAIT_USUAL, "times that a thread left its core"),
    COUNT(VOLUNTARY_SWITCHES, "voluntary_switches", 0, "those in which it waited"),
    COUNT(INVOLUNTARY_SWITCHES, "involuntary_switches", 0, "those in which it was displaced"),
    COUNT(MINOR_FAULTS, "minor_faults", 0, "page faults served from memory"),
    COUNT(MAJOR_FAULTS, "major_faults", 0, "page faults that waited for storage")};

static uint64_t clock_ns(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * LW_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static struct lw_reading read_thread_time(void)
{
    clockid_t clock = 0; /* it has the thread's id in it, and needs no system call */
    pthread_getcpuclockid(pthread_self(), &clock);
    return (struct lw_reading){.value = clock_ns(CLOCK_THREAD_CPUTIME_ID), .thread = clock};
}

static uint64_t timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * LW_NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

static void read_usage(int who, uint64_t values[FIELDS])
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    values[USER_TIME] = timeval_ns(usage.ru_utime);
    values[SYSTEM_TIME] = timeval_ns(usage.ru_stime);
    values[TIME] = values[THREAD_TIME] = values[USER_TIME] + values[SYSTEM_TIME];
    values[VOLUNTARY_SWITCHES] = (uint64_t)usage.ru_nvcsw;
    values[INVOLUNTARY_SWITCHES] = (uint64_t)usage.ru_nivcsw;
    values[SWITCHES] = values[VOLUNTARY_SWITCHES] + values[INVOLUNTARY_SWITCHES];
    values[MINOR_FAULTS] = (uint64_t)usage.ru_minflt;
    values[MAJOR_FAULTS] = (uint64_t)usage.ru_majflt;
}

static uint64_t used_by_pollers(enum field field)
{
    const uint64_t voluntary =
        __atomic_load_n(&lw_poller_usage.voluntary_switches, __ATOMIC_RELAXED);
    const uint64_t involuntary =
        __atomic_load_n(&lw_poller_usage.involuntary_switches, __ATOMIC_RELAXED);
    const uint64_t used[FIELDS] = {[TIME] =
                                       __atomic_load_n(&lw_poller_usage.time_ns, __ATOMIC_RELAXED),
                                   [SWITCHES] = voluntary + involuntary,
                                   [VOLUNTARY_SWITCHES] = voluntary,
                                   [INVOLUNTARY_SWITCHES] = involuntary};
    return used[field];
}

static void read_cpu(struct lw_probe *probe, const struct lw_reading *since, struct lw_reading *now)
{
    /* A forked child's usage starts at zero, and its pollers' does not. */
    const uint64_t headroom = UINT64_C(1) << 62;
    const bool of_children = probe->target == LW_TARGET_CHILDREN;
    uint64_t values[FIELDS];
    bool has_usage = false;
    for (size_t i = 0; i < probe->count; i++) {
        const enum field field = (enum field)probe->counters[i].key[0];
        if (!of_children && field == THREAD_TIME) {
            now[i] = read_thread_time();
            continue;
        }
        if (!of_children && field == TIME) {
            now[i].value = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
        } else {
            if (!has_usage)
                read_usage(of_children ? RUSAGE_CHILDREN : RUSAGE_SELF, values);
            has_usage = true;
            now[i].value = values[field];
        }
        if (!of_children)
            now[i].value += headroom - used_by_pollers(field);
        /* A poll that began before the span is taken out whole. */
        if (since)
            now[i].value = LW_MAX(now[i].value, since[i].value);
    }
}

const struct lw_source lw_source_cpu = {.prefix = "cpu",
                                        .title = "Processor time",
                                        LW_EVENTS(events),
                                        .direct = true,
                                        .read = read_cpu};
