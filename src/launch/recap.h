/* The few things that a command must know of launches that have ended. It needs no sample table. */
#ifndef LW_LAUNCH_RECAP_H
#define LW_LAUNCH_RECAP_H

#include "record/chunk.h"

#define LW_DPU_FACT "dpu_library" /* from dpu/layer/calls.c */

/* All zeroes has seen nothing. */
struct lw_recap {
    uint64_t ended; /* supervisors */
    bool has_failed_check, is_emulated;
    bool has_dpu_calls; /* the layer of --dpu saw some */
};

void lw_recap_add_chunk(struct lw_recap *recap, const struct lw_chunk *chunk);
/* Adds what a record file holds, if it can be read. */
void lw_recap_add(struct lw_recap *recap, const char *path);

#endif
