# NAME

lw_upmem_record, lw_upmem_record_as, lw_upmem_open, lw_upmem_open_as,
lw_upmem_collect, lw_upmem_close,
lw_upmem_is_emulated, lw_upmem_start - time laps on the tasklets of UPMEM DPUs

# SYNOPSIS

```
#include <lapwing/upmem.h>

void lw_upmem_record(struct dpu_set_t set, lw_parent_t parent);
bool lw_upmem_open(struct lw_upmem *laps, struct dpu_set_t set,
                   lw_parent_t parent);
void lw_upmem_record_as(const char *name, struct dpu_set_t set,
                        lw_parent_t parent);
bool lw_upmem_open_as(struct lw_upmem *laps, const char *name,
                      struct dpu_set_t set, lw_parent_t parent);
bool lw_upmem_collect(struct lw_upmem *laps);
void lw_upmem_close(struct lw_upmem *laps);
bool lw_upmem_is_emulated(struct dpu_set_t set);

/* On the DPU: */
#define LW_LAPS(LAP, WAIT) LAP(load) LAP(count)
#include <lapwing/ports/upmem.h>

void lw_upmem_start(struct lw_laps *laps);
```

# DESCRIPTION

Every tasklet calls *lw_upmem_start*(), *LW_LAP*(3) and *lw_laps_finish*(3). The
port sets the DPU's one counter to count cycles; do not reset it while a lap is
open. A lap must be shorter than 2^36 cycles.

*lw_upmem_record*() records the laps of the launch that has just ended, inside
the phase _parent_, or at the root for 0. They are located on the device "dpu",
with the DPU as the core and the tasklet as the lane. The DPUs must hold one
program.

Each set numbers its DPUs from 0, and laps with one device, core and lane add
up. So give sets that run side by side a device _name_ each, with
*lw_upmem_record_as*() or *lw_upmem_open_as*().

To look during a launch, call *lw_upmem_open*() for each one, *lw_upmem_collect*()
as often as you like, and *lw_upmem_close*() after it. In between, the field
_device_ serves *lw_device_lap*(3).

*lw_upmem_is_emulated*() says whether the DPUs are those of the CPU back end or
of one of the SDK's simulators. If so, *lw_upmem_open*() and *lw_upmem_record*()
call *lw_set_emulated*(3).

# RETURN VALUE

*lw_upmem_open*() says whether it worked. If not, it warns and the other calls do
nothing. *lw_upmem_collect*() says whether all tasklets have finished.

# EXAMPLES

```
LW_BEGIN("kernel");
const lw_parent_t kernel = lw_parent();
DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
LW_END("kernel");
lw_upmem_record(set, kernel);
```

# SEE ALSO

*lapwing*(3), *lw_laps_start*(3), *lapwing-dpu*(1)
