/* Clocks: the processor's counter where it can be trusted, else the kernel's. */
#ifndef LW_BASE_CLOCK_H
#define LW_BASE_CLOCK_H

#include "base/error.h"

#include <stdint.h>
#include <string.h>

#define LW_NS_PER_SECOND UINT64_C(1000000000)

struct lw_clock {
    const char *name;                /* "tsc", "cntvct", "monotonic" or "replaced" */
    uint64_t (*read)(void *context); /* NULL for the processor's counter */
    void *context;
    uint64_t ticks_per_second; /* 0 where it has to be calibrated */
};

/* One moment on a clock and on CLOCK_MONOTONIC. Two of them give the clock's rate. */
struct lw_clock_pair {
    uint64_t ticks, ns;
};

/* Ticks to seconds. */
struct lw_clock_rate {
    double ticks_per_second; /* 0: unknown */
    bool calibrated;
};

uint64_t lw_monotonic_ns(void);

/* The processor's counter, unordered: a fence would cost more than the read. */
static inline uint64_t lw_clock_counter(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return lw_monotonic_ns();
#endif
}

#define LW_REPLACED_CLOCK "replaced"

/* A test's clock may count its reads, so it is read only for a begin or an end. */
static inline bool lw_clock_is_replaced(const struct lw_clock *clock)
{
    return clock->read && strcmp(clock->name, LW_REPLACED_CLOCK) == 0;
}

static inline uint64_t lw_clock_read(const struct lw_clock *clock)
{
    return clock->read ? clock->read(clock->context) : lw_clock_counter();
}

/*
 * Chooses the clock called `name`, or the best one for NULL or "". An unknown name is an error,
 * and chooses the best one too.
 */
bool lw_clock_choose(struct lw_clock *clock, const char *name, struct lw_error *error);
struct lw_clock_pair lw_clock_pair(const struct lw_clock *clock);
/* What one read costs. Takes a few microseconds. */
double lw_clock_cost_ns(const struct lw_clock *clock);

struct lw_clock_rate lw_clock_calibrate(struct lw_clock_pair first, struct lw_clock_pair last);
/* NaN if the rate is unknown. At a calibrated rate, the result is in whole picoseconds. */
double lw_clock_seconds(struct lw_clock_rate rate, uint64_t ticks);
/* Rounds as a calibrated time is rounded. A sum of those is then the same in any order. */
double lw_whole_picoseconds(double seconds);

#endif
