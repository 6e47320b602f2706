/* The build, set-up and clean-up steps, and what they share with launches. */
#ifndef LW_LAUNCH_SWEEP_STEP_H
#define LW_LAUNCH_SWEEP_STEP_H

#include "launch/sweep/sweep.h"

#include <signal.h>

/* The signal that has asked the sweep to end, or 0. */
extern volatile sig_atomic_t lw_interruption;
/* Makes such signals set it, so that a clean-up still runs. */
void lw_catch_interruptions(void);

/* Runs a script, if it is not empty. If that fails it says so, and adds how to `failure`. */
bool lw_step_run(struct lw_sweep *sweep, const struct lw_job *job, const char *name,
                 const struct lw_buffer *script, uint64_t limit_ns, struct lw_buffer *failure);
/* Says that `subject` failed, with the last lines of its output. */
void lw_say_failure(struct lw_sweep *sweep, const struct lw_job *job, const char *subject,
                    const char *failure, struct lw_span output);

#endif
