#include "../clock.h"
#include "message.h"

#include <dpu_probe.h>
#include <math.h>

dpu_error_t dpu_probe_init(const char *name, struct dpu_probe_t *probe)
{
    (void)name;
    *probe = (struct dpu_probe_t){0};
    lw_tell("warning: emulated DPUs have no energy probe, so the energy is NaN");
    return DPU_OK;
}

dpu_error_t dpu_probe_start(struct dpu_probe_t *probe)
{
    probe->start_ns = lw_dpu_now_ns();
    return DPU_OK;
}

dpu_error_t dpu_probe_stop(struct dpu_probe_t *probe)
{
    if (probe->start_ns != 0) {
        probe->total_ns += lw_dpu_now_ns() - probe->start_ns;
        probe->intervals++;
    }
    probe->start_ns = 0;
    return DPU_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): as the SDK has it */
dpu_error_t dpu_probe_get(struct dpu_probe_t *probe, dpu_probe_quantity_t quantity,
                          dpu_probe_summary_t summary, double *value)
{
    *value = NAN;
    if (quantity == DPU_TIME && probe->intervals > 0)
        *value =
            (double)probe->total_ns / 1e9 / (summary == DPU_AVERAGE ? (double)probe->intervals : 1);
    return DPU_OK;
}

dpu_error_t dpu_probe_deinit(struct dpu_probe_t *probe)
{
    *probe = (struct dpu_probe_t){0};
    return DPU_OK;
}
