# NAME

lw_cuda_laps_open, lw_cuda_laps_collect, lw_cuda_laps_close, lw_cuda_laps_start,
lw_cuda_laps_finish, LW_LAPS_PER_WARP - time laps inside a CUDA kernel

# SYNOPSIS

```
#define LW_LAPS(LAP, WAIT) LAP(load) WAIT(barrier) LAP(store)
#include <lapwing/ports/cuda.h>

cudaError_t lw_cuda_laps_open(struct lw_cuda_laps *gathered);
cudaError_t lw_cuda_laps_collect(const struct lw_cuda_laps *gathered,
                                 cudaStream_t stream);
void lw_cuda_laps_close(struct lw_cuda_laps *gathered);

/* In the kernel: */
void lw_cuda_laps_start(struct lw_laps *laps);
void lw_cuda_laps_finish(struct lw_laps *laps,
                         struct lw_cuda_laps gathered);
```

# DESCRIPTION

*lw_cuda_laps_open*() makes room on the current GPU, and *lw_cuda_laps_close*()
frees it. Pass _gathered_ to the kernel by value. After a failure, kernels still
run and keep no laps.

The kernel calls *lw_cuda_laps_start*(), *LW_LAP*(3) and
*lw_cuda_laps_finish*(). The first thread of each block reports its laps, or with
*LW_LAPS_PER_WARP* the first of each warp. They add up for each multiprocessor.
Loads do not block, so the wait for one is charged to the lap that first uses its
value. *LW_LAPS_EVENTS* is not available.

*lw_cuda_laps_collect*() waits for _stream_, and records the laps since the last
call inside the thread's innermost phase. No kernel of another stream may be
using _gathered_. Laps that come after the last call are in no figure, and
*lw_cuda_laps_close*(), which waits for the GPU, gives the warning
*laps-uncollected* for them.

# RETURN VALUE

cudaSuccess, or the CUDA runtime's error.

# SEE ALSO

*lapwing*(3), *lw_cuda_open*(3), *lw_laps_start*(3)
