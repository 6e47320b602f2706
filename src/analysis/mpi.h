/*
 * The profile of each MPI launch: ranks, regions, calls, links, and bytes between ranks. It covers
 * a launch from MPI_Init to MPI_Finalize, whatever repetitions lie between. Names are text ids.
 */
#ifndef LW_ANALYSIS_MPI_H
#define LW_ANALYSIS_MPI_H

#include "analysis/mpi_meaning.h"
#include "base/ranges.h"
#include "table/filter.h"

#define LW_MPI_OUTSIDE "outside regions"

enum {
    LW_MPI_WHOLE_RUN = 0, /* the first region, which holds all the others */
    LW_MPI_SIZE_CLASSES = 65
};

struct lw_mpi_rank {
    uint32_t rank, node;
    uint32_t threads; /* that made calls, in one process */
    bool is_finished;
    double elapsed, in_mpi; /* in seconds; `in_mpi` is summed over the threads */
};

struct lw_mpi_node {
    uint32_t name;
    uint32_t reader; /* the rank whose readings of the links are used, or LW_NO_ID */
};

struct lw_mpi_region {
    uint32_t name;
    uint32_t ranks, nodes;
    double min, mean, max;       /* seconds, over the nodes; a node's is that of its slowest rank */
    double rank_seconds, in_mpi; /* summed over the ranks */
    double imbalance;        /* of the time outside MPI: the most of a rank over the mean, less 1 */
    struct lw_ranges absent; /* profiled ranks that never entered it */
};

struct lw_mpi_tally {
    uint32_t name;
    uint64_t calls;
    double seconds; /* summed over ranks and threads */
    double slowest; /* the most of one rank */
    bool has_bytes;
    long double bytes;
    uint64_t sizes[LW_MPI_SIZE_CLASSES]; /* calls of 0 bytes, of 1, of 2 or 3, of 4 to 7, ... */
};

struct lw_mpi_traffic {
    uint32_t region, node; /* places in the profile's arrays */
    uint32_t link;
    double bytes[LW_MPI_DIRECTIONS]; /* NaN if missing */
    double seconds;                  /* that the reader spent in the region */
    uint32_t flags, missing;
};

struct lw_mpi_pair {
    uint32_t from, to;
    uint64_t messages;
    long double bytes;
};

struct lw_mpi_profile {
    uint32_t launch;
    uint32_t size; /* of MPI_COMM_WORLD */
    bool has_regions, has_warmup;
    bool has_several_jobs;  /* a rank's calls come from more than one process */
    bool is_reading_costly; /* every rank finished, but much of their time went to counters */
    uint32_t most_threads;
    double init_seconds, finalize_seconds; /* of the slowest rank */
    struct lw_ranges absent, unfinished;   /* ranks */

    LW_ARRAY(struct lw_mpi_rank) ranks;      /* by rank */
    LW_ARRAY(struct lw_mpi_node) nodes;      /* by their lowest rank */
    LW_ARRAY(struct lw_mpi_region) regions;  /* the whole run, the regions by name, the outside */
    LW_ARRAY(struct lw_mpi_tally) functions; /* the longest first */
    LW_ARRAY(struct lw_mpi_traffic) traffic; /* by region, node and link */
    LW_ARRAY(struct lw_mpi_pair) pairs;      /* by sender and receiver */
};

struct lw_mpi_profiles {
    LW_ARRAY(struct lw_mpi_profile) all; /* by launch, but those that a sweep left out come last */
    bool *is_region; /* by phase; the root and the outside are too. NULL without profiles */
    struct lw_intern other_readings; /* each struct lw_mpi_link_row that no profile holds whole */
};

/* One direction of a link, in one phase of one case. */
struct lw_mpi_link_row {
    uint32_t case_id, phase, link, direction;
};

/* Takes the launches with a selected case, and warns of ranks that are missing or disagree. */
void lw_mpi_profiles_find(struct lw_mpi_profiles *profiles, struct lw_table *table,
                          const struct lw_selection *selection);
void lw_mpi_profiles_free(struct lw_mpi_profiles *profiles);

/*
 * The one definition of a share: `in_mpi` over the ranks' time in a region. NaN if a rank did not
 * finish, since its calls are then known and its time is not, or if reading counters took much of
 * it.
 */
double lw_mpi_share(const struct lw_mpi_profile *profile, uint32_t region, double in_mpi);
/* Fills `order`, which has room for `most`, with places in `traffic`. Gives their number. */
size_t lw_mpi_hottest(const struct lw_mpi_profile *profile, const struct lw_table *table,
                      size_t *order, size_t most);

#endif
