/* What the MPI layer means by each of its metrics. */
#ifndef LW_ANALYSIS_MPI_MEANING_H
#define LW_ANALYSIS_MPI_MEANING_H

#include "table/table.h"

#define LW_MPI_ELAPSED_METRIC "mpi:elapsed"

enum {
    LW_MPI_SENT,
    LW_MPI_RECEIVED,
    LW_MPI_DIRECTIONS
};

struct lw_mpi_meaning {
    enum {
        LW_MPI_OTHER,
        LW_MPI_TIME,
        LW_MPI_BYTES,
        LW_MPI_ELAPSED,
        LW_MPI_COST,
        LW_MPI_LINK,
        LW_MPI_PEER
    } kind;
    uint32_t subject; /* a link's name, or a rank */
    int direction;
};

/* Gives an array by metric, for the caller to free. */
struct lw_mpi_meaning *lw_mpi_meanings(struct lw_table *table);
/*
 * The link that a metric such as net:eth0:tx_bytes or derived:eth0:tx_bandwidth is of, and its
 * direction. Empty for any other.
 */
struct lw_span lw_mpi_link_of(struct lw_span metric, int *direction);
/* The layer's readings are a process's. Those of --counters are a thread's, or the supervisor's. */
bool lw_mpi_is_layers_reading(const struct lw_table *table, const struct lw_sample *sample);

#endif
