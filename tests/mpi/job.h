/* Running MPI jobs in tests. */
#ifndef TEST_MPI_JOB_H
#define TEST_MPI_JOB_H

#include "support/test.h"

struct mpi {
    const char *family, *launcher, *fortran;
};

/* The MPIs that can run here, up to one with no family. Skips the test if there is none. */
const struct mpi *all_mpis(void);
/* Skips the test unless this one is among them. */
const struct mpi *need_mpi(const char *family);
/* Skips the test unless on-nodes can make its namespaces. */
void need_nodes(void);

/* Runs the body for each MPI, with no study in its way. */
#define FOR_EACH_MPI(name) for (const struct mpi *(name) = all_mpis(); begin_turn(name); (name)++)
bool begin_turn(const struct mpi *mpi);

#define RUN "lapwing run --mpi -o study "

/* Runs `lapwing run --mpi -q -o study ARGUMENTS` on such nodes, which must succeed. */
void run_on_nodes(const struct mpi *mpi, int nodes, int ranks_per_node, const char *arguments);
/* The launcher with a time limit, to be followed by -n. */
const char *launcher_of(const struct mpi *mpi);
/* Runs programs/play.c under `lapwing run --mpi -o study OPTIONS`. */
struct outcome play(const struct mpi *mpi, int ranks, const char *options, const char *steps);
/* The same, which must succeed, and then the report. */
json_t *report_of_play(const struct mpi *mpi, int ranks, const char *options, const char *steps);

double calls_of(const json_t *report, const char *phase);
/* The only MPI profile's member `list`. */
json_t *profile_list(const json_t *report, const char *list);
/* The item of that list in which `key` is `name`, or null for NULL. It must exist. */
json_t *profile_item(const json_t *report, const char *list, const char *key, const char *name);
/* "sent_bytes" or "received_bytes" on one link. */
double link_bytes(const json_t *report, const char *region, const char *node, const char *link,
                  const char *direction);

#endif
