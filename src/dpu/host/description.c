#include "machine.h"

#include <dpu_description.h>

static struct lw_dpu_description_ machine = {
    .hw = {.timings = {.fck_frequency_in_mhz = 700, .clock_division = 2},
           .topology = {DPUS_PER_RANK / DPUS_PER_SLICE, DPUS_PER_SLICE},
           .memories = {MRAM_BYTES, WRAM_BYTES / sizeof(dpuword_t)},
           .dpu = {MOST_TASKLETS}}};

dpu_description_t dpu_get_description(struct dpu_rank_t *rank)
{
    (void)rank;
    return &machine;
}

dpu_error_t dpu_get_profile_description(const char *profile, dpu_description_t *description)
{
    (void)profile;
    *description = &machine;
    return DPU_OK;
}

void dpu_free_description(dpu_description_t description)
{
    (void)description;
}
