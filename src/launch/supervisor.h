/* Runs a command as one launch, and outlives it to save what it measured. */
#ifndef LW_LAUNCH_SUPERVISOR_H
#define LW_LAUNCH_SUPERVISOR_H

#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>

struct lw_supervision {
    const char *program; /* from lw_child_find */
    char *const *arguments;
    const char *folder;
    struct lw_trial *trial; /* in a sweep; else NULL */
    uint64_t job;           /* from lw_job_id, to share the launch with the other ranks; or 0 */

    /* The outcome. */
    int status;            /* 128 + signal after a signal */
    int signal;            /* that ended the command, or 0 */
    bool had_ctrl_c;       /* from a terminal */
    struct lw_buffer path; /* of the record file; the caller frees it */
    int write_error;       /* why `folder` could not be written, or 0 */
    bool is_rescued;       /* the records are in a temporary folder instead */
    bool is_told;          /* a process has warned of that error itself */
    bool had_processes;    /* that measured */
};

/* False if the command could not be started. Sets LW_LAUNCH_VARIABLE in this process. */
bool lw_supervise(struct lw_supervision *supervision, struct lw_error *error);
/* Records a trial whose command was not run, for the reason in its failure. */
void lw_supervise_nothing(struct lw_supervision *supervision);

#endif
