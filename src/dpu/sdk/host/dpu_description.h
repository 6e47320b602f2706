/* What a rank is made of: those of the SDK's fields that mean something on the back end. */
#ifndef LW_DPU_DESCRIPTION_H
#define LW_DPU_DESCRIPTION_H

#include "dpu.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct dpu_hw_description_t {
    struct {
        uint32_t fck_frequency_in_mhz; /* over the division, it is the DPUs' CLOCKS_PER_SEC */
        uint8_t clock_division;
    } timings;
    struct {
        uint8_t nr_of_control_interfaces, nr_of_dpus_per_control_interface;
    } topology;
    struct {
        mram_size_t mram_size; /* in bytes */
        wram_size_t wram_size; /* in words of 4 bytes */
    } memories;
    struct {
        uint8_t nr_of_threads;
    } dpu;
};

typedef struct lw_dpu_description_ {
    struct dpu_hw_description_t hw;
} * dpu_description_t;

/* All ranks share one description, which must not be changed. */
dpu_description_t dpu_get_description(struct dpu_rank_t *rank);
dpu_error_t dpu_get_profile_description(const char *profile, dpu_description_t *description);
/* Does nothing. */
void dpu_free_description(dpu_description_t description);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
