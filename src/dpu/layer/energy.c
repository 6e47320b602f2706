/*
 * The probe's header is not public, and only its callers are known. So nothing here depends on the
 * size of its struct, or on which of two constants is 0 and which is 1.
 */
#include "energy.h"

#include "../clock.h"
#include "library.h"

#include <dpu_probe.h>
#include <math.h>
#include <pthread.h>

#define NANOJOULES_PER_JOULE 1e9

static union {
    struct dpu_probe_t probe;
    max_align_t room[4096];
} own;
static bool is_ready, is_busy;
static double earlier[2]; /* the sums of both quantities */

static void initialise(void)
{
    is_ready = CALL(dpu_probe_init, "energy_probe", &own.probe) == DPU_OK;
}

struct energy_span lw_energy_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lw_library_is_emulated() || !REAL(dpu_probe_init))
        return (struct energy_span){0};
    pthread_once(&once, initialise);
    if (!is_ready)
        return (struct energy_span){true, "dpu_probe_init failed", 0};
    if (__atomic_exchange_n(&is_busy, true, __ATOMIC_ACQUIRE))
        return (struct energy_span){true, "kernels ran side by side, and there is one probe", 0};
    if (CALL(dpu_probe_start, &own.probe) == DPU_OK)
        return (struct energy_span){true, NULL, lw_dpu_now_ns()};
    __atomic_store_n(&is_busy, false, __ATOMIC_RELEASE);
    return (struct energy_span){true, "dpu_probe_start failed", 0};
}

/* Of a sum and a mean, the sum is the larger. NaN after a failure. */
static double growth_of(dpu_probe_quantity_t quantity)
{
    double first, second;
    const bool is_read =
        CALL(dpu_probe_get, &own.probe, quantity, DPU_ACCUMULATE, &first) == DPU_OK &&
        CALL(dpu_probe_get, &own.probe, quantity, DPU_AVERAGE, &second) == DPU_OK;
    const double sum = !is_read ? NAN : first > second ? first : second;
    const double growth = sum - earlier[quantity];
    earlier[quantity] = sum;
    return growth;
}

/* Of the two quantities, the energy is the one that is not the time. */
static double stop_probe(uint64_t start_ns)
{
    const double elapsed_s = (double)(lw_dpu_now_ns() - start_ns) / 1e9;
    const bool is_stopped = CALL(dpu_probe_stop, &own.probe) == DPU_OK;
    const double first = growth_of(DPU_ENERGY), second = growth_of(DPU_TIME);
    __atomic_store_n(&is_busy, false, __ATOMIC_RELEASE);
    if (!is_stopped || isnan(first) || isnan(second))
        return NAN;
    return fabs(first - elapsed_s) >= fabs(second - elapsed_s) ? first : second;
}

void lw_energy_stop(struct energy_span span, struct lw_pending *kernel, const char *missing)
{
    if (!span.has_probe)
        return;
    const double nanojoules = span.missing ? NAN : stop_probe(span.start_ns) * NANOJOULES_PER_JOULE;
    if (!missing && !(nanojoules > 0 && nanojoules < (double)INT64_MAX))
        missing = span.missing ? span.missing : "the probe gave no reading";
    lw_pending_count_(kernel, "energy:dpu", "J", NANOJOULES_PER_JOULE,
                      missing ? 0 : (uint64_t)(nanojoules + 0.5), missing);
}
