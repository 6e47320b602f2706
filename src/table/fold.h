/*
 * A job of thousands of ranks has millions of samples of MPI calls, and a report that merges all
 * locations has no use for them one by one. A folder merges them as they are read: into one sample
 * for each repetition, phase and metric, and into each location's time by parent and by function.
 * Places on the axes of the table's `fold_by` stay apart; with `may_spool`, it spools instead.
 */
#ifndef LW_TABLE_FOLD_H
#define LW_TABLE_FOLD_H

#include "table/table.h"

enum {
    LW_FEWEST_FOLDED_STREAMS = 1024
};

struct lw_folder;

/* Whether a fold saves anything with these axes apart. Each rank numbers its processes from 0. */
static inline bool lw_fold_suits(uint32_t by)
{
    return !(by & 1U << LW_AXIS_RANK);
}

/* Whether a phase is named like an MPI function. */
bool lw_phase_is_mpi_call(const struct lw_table *table, uint32_t phase);
/* Whether it is MPI_Init, MPI_Init_thread or MPI_Finalize, which lie outside a rank's run. */
bool lw_phase_is_mpi_bracket(const struct lw_table *table, uint32_t phase);

struct lw_folder *lw_folder_create(struct lw_table *table, uint32_t launch);
/* False if the sample is to be added as it is. If true, its buckets have been taken too. */
bool lw_folder_take(struct lw_folder *folder, const struct lw_sample *sample, long double value,
                    const struct lw_detail *detail);
void lw_folder_end_stream(struct lw_folder *folder);
/* Adds the folded samples to the table, and frees the folder. */
void lw_folder_finish(struct lw_folder *folder);

/* What a folded sample stands for, or NULL for any other. */
const struct lw_fold *lw_table_fold(const struct lw_table *table, const struct lw_sample *sample);

#endif
