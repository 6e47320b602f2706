/* A plan's templates, filled in for one point. */
#ifndef LW_LAUNCH_SWEEP_JOB_H
#define LW_LAUNCH_SWEEP_JOB_H

#include "base/buffer.h"
#include "launch/sweep/plan.h"

/* Owned texts, followed by NULL. */
struct lw_words {
    char **items;
    size_t count, capacity;
};

/* What the plan lacks is empty. */
struct lw_job {
    uint32_t point;
    struct lw_words words, variables, watched;
    struct lw_buffer build, setup, cleanup, pin;
    struct lw_buffer label;       /* such as "n=4 type=int" */
    struct lw_buffer key, recipe; /* as in struct lw_trial_entry */
    struct lw_words displaced;    /* while entered: the variables as they were */
};

void lw_job_init(struct lw_job *job, const struct lw_plan *plan, uint32_t point);
void lw_job_free(struct lw_job *job);
/* Whether an earlier launch's recipe has this job's build. */
bool lw_job_shares_build(const struct lw_job *job, struct lw_span recipe);
/* Sets the job's variables in this process, and puts back what was there. */
void lw_job_enter(struct lw_job *job);
void lw_job_leave(struct lw_job *job);
/* Adds the variables and the command as a shell would take them. */
void lw_job_add_command(const struct lw_job *job, struct lw_buffer *out);
/* Adds the entries that start the record of one of its launches. */
void lw_job_put_opening(const struct lw_job *job, const struct lw_plan *plan, uint32_t round,
                        struct lw_buffer *out);

#endif
