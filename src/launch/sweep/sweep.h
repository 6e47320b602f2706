/* A sweep under way. Call start, resume, then run or list or build_all, then free. */
#ifndef LW_LAUNCH_SWEEP_SWEEP_H
#define LW_LAUNCH_SWEEP_SWEEP_H

#include "launch/recap.h"
#include "launch/sweep/build.h"
#include "launch/sweep/progress.h"
#include "launch/sweep/watchlist.h"

#include <stdio.h>

struct lw_sweep {
    const struct lw_plan *plan;
    LW_PRINTF(1) void (*say)(const char *format, ...);
    bool is_quiet;
    bool is_dry; /* nothing is built, moved or written */

    bool *is_missing; /* by round, then point */
    uint32_t *order;  /* room for lw_plan_order */
    uint64_t found;   /* launches of this shard that were there already */
    struct lw_progress progress;
    struct lw_watchlist watchlist;
    struct lw_builds builds;
    bool has_failed_step;
    struct lw_intern shown_outputs; /* of failures */
    struct lw_recap recap;          /* of this run's launches, and of earlier failed checks */
};

/* Finds the faults that show before anything runs. `runs_here` is false on a login node. */
bool lw_sweep_start(struct lw_sweep *sweep, bool runs_here, struct lw_error *error);
/* Works out what is missing, and sets aside what has failed or is out of date. */
bool lw_sweep_resume(struct lw_sweep *sweep, struct lw_error *error);
/* Launches what is missing. A failed launch is said, and is no error. */
bool lw_sweep_run(struct lw_sweep *sweep, struct lw_error *error);
/* Prints what lw_sweep_run would do. */
void lw_sweep_list(struct lw_sweep *sweep, FILE *out);
/* Runs the builds that missing launches need. False as soon as one could overwrite another. */
bool lw_sweep_build_all(struct lw_sweep *sweep);
void lw_sweep_free(struct lw_sweep *sweep);

static inline bool *lw_sweep_slot(const struct lw_sweep *sweep, uint64_t round, uint32_t point)
{
    return &sweep->is_missing[round * sweep->plan->space.points + point];
}

#endif
