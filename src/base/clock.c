#include "base/clock.h"

#include "base/file.h"

#include <math.h>
#include <time.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

uint64_t lw_monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * LW_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static uint64_t read_monotonic(void *context)
{
    (void)context;
    return lw_monotonic_ns();
}

#if defined(__x86_64__)
#define COUNTER_NAME "tsc"
#define KERNEL_SOURCE "tsc"
static bool counter_is_constant(void)
{
    unsigned int eax, ebx, ecx, edx;
    return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & (1U << 8));
}
#elif defined(__aarch64__)
#define COUNTER_NAME "cntvct"
#define KERNEL_SOURCE "arch_sys_counter"
static bool counter_is_constant(void)
{
    return true;
}
#endif

#ifdef COUNTER_NAME
/* The kernel watches the counter across cores and sleep states, and leaves it if it strays. */
static bool counter_is_trusted(void)
{
    struct lw_buffer path = {0}, source = {0};
    lw_buffer_printf(&path, "%s/sys/devices/system/clocksource/clocksource0/current_clocksource",
                     lw_sysroot());
    const bool trusted = lw_file_read_line(lw_buffer_text(&path), &source) &&
                         lw_span_is(lw_buffer_span(&source), KERNEL_SOURCE);
    lw_buffer_free(&path);
    lw_buffer_free(&source);
    return trusted && counter_is_constant();
}
#endif

bool lw_clock_choose(struct lw_clock *clock, const char *name, struct lw_error *error)
{
    const struct lw_span wanted = lw_span(name);
    const char *others = "";
    *clock = (struct lw_clock){"monotonic", read_monotonic, NULL, LW_NS_PER_SECOND};
    if (lw_span_is(wanted, clock->name))
        return true;
#ifdef COUNTER_NAME
    others = COUNTER_NAME " or ";
    if (lw_span_is(wanted, COUNTER_NAME) || counter_is_trusted())
        *clock = (struct lw_clock){.name = COUNTER_NAME};
#endif
    if (wanted.size == 0 || lw_span_is(wanted, clock->name))
        return true;
    return lw_fail(error, "this processor has no clock \"%s\"; choose %smonotonic", name, others);
}

struct lw_clock_pair lw_clock_pair(const struct lw_clock *clock)
{
    /* The narrowest of a few brackets was not interrupted. */
    struct lw_clock_pair best = {0};
    uint64_t narrowest_ticks = UINT64_MAX;
    for (int attempt = 0; attempt < 5; attempt++) {
        const uint64_t before = lw_clock_read(clock);
        const uint64_t ns = lw_monotonic_ns();
        const uint64_t width_ticks = lw_clock_read(clock) - before;
        if (width_ticks <= narrowest_ticks) {
            narrowest_ticks = width_ticks;
            best = (struct lw_clock_pair){before + width_ticks / 2, ns};
        }
    }
    return best;
}

double lw_clock_cost_ns(const struct lw_clock *clock)
{
    enum {
        READS = 128
    };
    uint64_t least_ns = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        const uint64_t start_ns = lw_monotonic_ns();
        for (int i = 0; i < READS; i++)
            lw_clock_read(clock);
        const uint64_t elapsed_ns = lw_monotonic_ns() - start_ns;
        least_ns = LW_MIN(least_ns, elapsed_ns);
    }
    return (double)least_ns / (double)READS;
}

struct lw_clock_rate lw_clock_calibrate(struct lw_clock_pair first, struct lw_clock_pair last)
{
    if (last.ticks <= first.ticks || last.ns <= first.ns)
        return (struct lw_clock_rate){0};
    return (struct lw_clock_rate){
        (double)(last.ticks - first.ticks) * 1e9 / (double)(last.ns - first.ns), true};
}

double lw_whole_picoseconds(double seconds)
{
    const double picoseconds = seconds * 1e12 + 0.5;
    return picoseconds >= 0 && picoseconds < 1e15 ? (double)(uint64_t)picoseconds / 1e12 : seconds;
}

double lw_clock_seconds(struct lw_clock_rate rate, uint64_t ticks)
{
    if (!(rate.ticks_per_second > 0))
        return NAN;
    const double seconds = (double)ticks / rate.ticks_per_second;
    return rate.calibrated ? lw_whole_picoseconds(seconds) : seconds;
}
