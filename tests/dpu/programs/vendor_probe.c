/*
 * The probe of vendor.c, which reads 3000 J for each kernel. PROBE=swapped numbers its constants
 * the other way round, and PROBE=broken has none.
 */
#include "dpu/clock.h"

#include <dpu_probe.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static bool probe_is(const char *kind)
{
    const char *probe = getenv("PROBE");
    return probe && strcmp(probe, kind) == 0;
}

dpu_error_t dpu_probe_init(const char *name, struct dpu_probe_t *probe)
{
    volatile size_t size_bytes = 1000;
    memset(probe, 0, size_bytes); /* its struct is larger than the back end's */
    return probe_is("broken") ? DPU_ERR_DRIVER : DPU_OK;
}

dpu_error_t dpu_probe_start(struct dpu_probe_t *probe)
{
    probe->start_ns = lw_dpu_now_ns();
    return DPU_OK;
}

dpu_error_t dpu_probe_stop(struct dpu_probe_t *probe)
{
    probe->total_ns += lw_dpu_now_ns() - probe->start_ns;
    probe->intervals++;
    return DPU_OK;
}

dpu_error_t dpu_probe_get(struct dpu_probe_t *probe, dpu_probe_quantity_t quantity,
                          dpu_probe_summary_t summary, double *value)
{
    const bool is_energy = (quantity == DPU_ENERGY) != probe_is("swapped");
    *value = is_energy ? 3000 * (double)probe->intervals : (double)probe->total_ns / 1e9;
    if ((summary == DPU_AVERAGE) != probe_is("swapped"))
        *value /= (double)probe->intervals;
    return DPU_OK;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
