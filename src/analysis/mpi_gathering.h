/* The first half of an MPI profile: one pass over a launch's samples. */
#ifndef LW_ANALYSIS_MPI_GATHERING_H
#define LW_ANALYSIS_MPI_GATHERING_H

#include "analysis/mpi.h"
#include "table/counts.h"

/* One rank in one region. */
struct lw_mpi_stay {
    uint32_t region, rank; /* places in the profile's arrays */
    bool is_entered;
    double elapsed, in_mpi;
};

struct lw_mpi_gathering {
    struct lw_table *table;
    const struct lw_mpi_meaning *meanings; /* by metric */
    const bool *is_region;
    struct lw_mpi_profile *profile;

    LW_ARRAY(struct lw_mpi_stay) stays;
    LW_ARRAY(double) function_seconds; /* of each rank */
    LW_ARRAY(double) cost_seconds;     /* of each line of threads, and the most in each process */
    double reading_seconds;            /* of counters, summed over the ranks */
    struct lw_intern rank_keys, node_keys, region_keys, function_keys, callers;
    struct lw_intern stay_keys, function_rank_keys, traffic_keys, pair_keys, cost_keys;
    struct lw_count_map threads; /* that made calls, by rank, node and process */
};

/* Fills the stays, and the profile's arrays in their final order, but for functions and traffic. */
void lw_mpi_gather(struct lw_mpi_gathering *gathering, const uint32_t *samples, size_t count);
void lw_mpi_gathering_free(struct lw_mpi_gathering *gathering);

#endif
