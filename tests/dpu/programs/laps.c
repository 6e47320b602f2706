/* Laps on each tasklet. With SCRIPTED_COUNTER, tasklet t works for (t + 1) * `step` cycles. */
#include <defs.h>
#include <perfcounter.h>

__host uint32_t step, is_idle;
__host volatile uint32_t is_held;

#ifdef SCRIPTED_COUNTER
static uint64_t script_cycles = (UINT64_C(1) << 36) - 48;
#define perfcounter_get() (script_cycles & ((UINT64_C(1) << 36) - 1))
#define SPEND(cycles) (script_cycles += (cycles))
#else
#define SPEND(cycles) ((void)0)
#endif

#define LW_LAPS(LAP, WAIT) LAP(work) WAIT(rest)
#include <lapwing/ports/upmem.h>

int main(void)
{
    if (is_idle)
        return 0;
    while (is_held)
        continue;
    struct lw_laps laps;
    lw_upmem_start(&laps);
    for (int i = 0; i < 2; i++) {
        SPEND((me() + 1) * step / 2);
        LW_LAP(&laps, work);
    }
    SPEND(16);
    LW_LAP(&laps, rest);
    lw_laps_finish(&laps);
    return 0;
}
