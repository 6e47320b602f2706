/* Writes the records that a job under `lapwing run --mpi` would leave, without running one. */
#ifndef BENCH_MPI_SIMULATION_H
#define BENCH_MPI_SIMULATION_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SIMULATED_CALLS = 1000,  /* of each function in each region */
    SIMULATED_FUNCTIONS = 30 /* the most; 20 of them have bytes */
};

struct simulation {
    uint32_t ranks, ranks_per_node, regions, functions;
    uint32_t rank_step_s; /* rank 0 stays in a region for 10 s, and each next this much longer */
};

/*
 * Each rank calls each function in each region, and sends to six others. Lengths of calls fill 12
 * buckets of their histogram, and sizes 3. A node has two links.
 */
bool simulate_job(const char *folder, struct simulation job);

#endif
