/*
 * Laps on the tasklets of an UPMEM DPU. See lapwing/device.h, and lapwing/upmem.h for the host.
 *
 *     struct lw_laps laps;
 *     lw_upmem_start(&laps);
 *     mram_read(...);  LW_LAP(&laps, load);
 *     lw_laps_finish(&laps);
 *
 * The port sets the DPU's one counter to count cycles. Do not reset it while a lap is open. It has
 * 36 bits, so a lap must be shorter than 196 s at 350 MHz. Each tasklet has a table in WRAM.
 */
#ifndef LAPWING_PORTS_UPMEM_H
#define LAPWING_PORTS_UPMEM_H

/* The SDK's headers are for C alone. */
#ifdef __cplusplus
extern "C" {
#endif
#include <defs.h>
#include <perfcounter.h>
#ifdef __cplusplus
}
#endif

#define LW_PORT_CLOCK "perfcounter"
#define LW_PORT_BITS 36
#define LW_PORT_READ() perfcounter_get()
#define LW_PORT_ARM() (perfcounter_config(COUNT_CYCLES, false), perfcounter_get())
#ifndef LW_LAPS_HZ
#define LW_LAPS_HZ CLOCKS_PER_SEC
#endif

#include "../device.h"

#ifdef NR_TASKLETS
#define LW_UPMEM_TASKLETS_ NR_TASKLETS
#else
#define LW_UPMEM_TASKLETS_ 1
#endif

/* Weak, so that any number of files may include this. The host finds the two by name. */
#ifdef LAPWING_DISABLE
__attribute__((weak)) __host uint32_t lw_upmem_shape[2];
#define lw_upmem_start(laps) lw_laps_start(laps, NULL, 0)
#else
__attribute__((weak)) __host uint32_t lw_upmem_shape[2] = {LW_UPMEM_TASKLETS_, LW_LAPS_TABLE_BYTES};
__attribute__((weak)) __host uint32_t lw_upmem_tables[LW_UPMEM_TASKLETS_][LW_LAPS_TABLE_BYTES / 4];

/* lw_laps_start with this tasklet's table. */
LW_LAPS_INLINE_ void lw_upmem_start(struct lw_laps *laps)
{
    lw_laps_start(laps, me() < LW_UPMEM_TASKLETS_ ? lw_upmem_tables[me()] : NULL,
                  LW_LAPS_TABLE_BYTES);
}
#endif

#endif
