/* Chooses the MPI layer that fits a command. */
#ifndef LW_LAUNCH_MPI_LAYER_H
#define LW_LAUNCH_MPI_LAYER_H

#include "base/buffer.h"

#include <stdint.h>

/* "openmpi" or "mpich", from that word or the name of a library; or NULL. */
const char *lw_mpi_family_named(const char *name);
/* That of the launcher whose rank this process is, or NULL. */
const char *lw_mpi_family_of_launcher(void);
/*
 * That of the program's libraries; else of a program among its arguments, as after mpirun, env or
 * numactl; else of the launcher. NULL if nothing tells.
 */
const char *lw_mpi_family_of_command(const char *program, char *const *arguments);

/* Adds the path of a family's layer, or with NULL of any. False if none is installed. */
bool lw_mpi_layer_find(const char *family, struct lw_buffer *path);
/* Removes the file that a rank leaves if it dies in MPI_Init, while its node elects a reader. */
void lw_mpi_layer_clean_up(uint64_t job);

#endif
