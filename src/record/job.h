/* The parallel job that this process is a rank of, as its launcher's environment describes it. */
#ifndef LW_RECORD_JOB_H
#define LW_RECORD_JOB_H

#include "record/entry.h"

/* Any text that all ranks of one job are given, for a launcher that is not known here. */
#define LW_JOB_VARIABLE "LAPWING_JOB"

/* This process's rank, or LW_NO_PLACE. */
uint32_t lw_mpi_rank(void);
/* The same on every rank, without a message between them. 0 for no job, or a job of one rank. */
uint64_t lw_job_id(void);
/* The number of ranks, or 0 if the launcher does not say. */
uint32_t lw_job_size(void);

#endif
