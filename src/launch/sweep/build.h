/* Which of a sweep's builds is in place, and whether they overwrite each other. */
#ifndef LW_LAUNCH_SWEEP_BUILD_H
#define LW_LAUNCH_SWEEP_BUILD_H

#include "launch/sweep/job.h"

struct lw_sweep;

enum lw_build_state {
    LW_BUILD_NEEDED,
    LW_BUILD_KEPT, /* its program has a name of its own, so other builds leave it alone */
    LW_BUILD_FAILED
};

struct lw_builds {
    uint8_t *states; /* enum lw_build_state, by lw_plan_build_of */
    uint32_t last;
    struct lw_intern paths;   /* that the launches of a build name or watch */
    LW_ARRAY(uint32_t) users; /* by path: that build, or LW_NO_ID for several */
    struct lw_intern recipes; /* of earlier sweeps' launches whose files are still in place */
    bool overlap;             /* one changed a file of another, so none is kept */
    bool has_idle_one;
};

/* Runs the job's build, unless that is in place or has failed before. */
bool lw_build_ensure(struct lw_sweep *sweep, const struct lw_job *job);
void lw_builds_free(struct lw_builds *builds);

#endif
