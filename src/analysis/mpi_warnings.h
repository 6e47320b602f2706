/* What makes the figures of MPI launches doubtful. Each adds to the table's warnings. */
#ifndef LW_ANALYSIS_MPI_WARNINGS_H
#define LW_ANALYSIS_MPI_WARNINGS_H

#include "analysis/mpi.h"

/* A launch that lacks ranks also becomes incomplete. */
void lw_mpi_warn_of_profile(struct lw_table *table, const struct lw_mpi_profile *profile);
/* Of a case that jobs of different sizes share. `places` has each launch's profile, or LW_NO_ID. */
void lw_mpi_warn_of_sizes(struct lw_table *table, const struct lw_mpi_profiles *profiles,
                          const uint32_t *places);

#endif
