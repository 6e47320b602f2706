/*
 * The phase `kernel`. An asynchronous one lasts until its DPUs end, and launches that overlap it
 * become part of it, so no time counts twice. The back end says when that is. With the vendor's
 * library only the program's own waits tell, since the layer neither waits nor queues anything.
 */
#ifndef LW_DPU_KERNEL_H
#define LW_DPU_KERNEL_H

#include <dpu.h>

dpu_error_t lw_kernel_launch(struct dpu_set_t set, dpu_launch_policy_t policy);
/* Ends the kernel if it is known to be over. */
void lw_kernel_watch(void);
/* Before a transfer or a callback is queued. Says whether earlier jobs may be in its way. */
bool lw_kernel_note_job(struct dpu_set_t set);
/* Before the set is freed. */
void lw_kernel_abandon(struct dpu_set_t set);

/* A call that comes after all that its set was given. */
struct wait {
    struct dpu_set_t set;
    uint64_t ticket;
    bool is_for_kernel;
    bool ends_with_kernel; /* since it has nothing else to do or to wait for */
};

struct wait lw_kernel_before_wait(struct dpu_set_t set, bool only_waits);
/* A call that was refused has not waited. */
void lw_kernel_after_wait(const struct wait *wait, bool has_waited);

#endif
