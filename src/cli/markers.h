/* Points NVTX, Kokkos and OpenMP at the layers that turn their markers into phases. */
#ifndef LW_CLI_MARKERS_H
#define LW_CLI_MARKERS_H

#include "launch/checkup.h"

/* Takes the value of --markers into the environment, or exits. */
void lw_markers_option(const char *list);
/*
 * Sets the tools' variables for a command, and says which markers will be missing. `program` is its
 * path, or NULL if that is not known yet. It exits if LAPWING_MARKERS makes no sense.
 */
void lw_markers_prepare(const char *program, char *const *arguments);
/* Adds a finding for each tool. */
void lw_markers_check(struct lw_diagnoses *diagnoses);

#endif
