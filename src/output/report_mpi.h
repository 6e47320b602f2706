/* The MPI parts of the report. They add nothing where no launch has a profile. */
#ifndef LW_OUTPUT_REPORT_MPI_H
#define LW_OUTPUT_REPORT_MPI_H

#include "output/json.h"
#include "output/report.h"

#define LW_MPI_LINKS_NOTE "Links count all of a node's traffic, other jobs' included."

enum {
    LW_MPI_HOTTEST = 5,
    LW_MPI_SIZE_COLUMNS = 8
};

extern const char *const lw_mpi_size_headings[LW_MPI_SIZE_COLUMNS];
uint64_t lw_mpi_calls_of_size(const struct lw_mpi_tally *function, size_t column);
/* Whether the function's bytes are the room that it posted, and not what arrived. */
bool lw_mpi_counts_posted_room(const char *function);
const char *lw_mpi_region_name(const struct lw_table *table, const struct lw_mpi_profile *profile,
                               uint32_t region);
/* Adds to an empty buffer what tells the profile's launch from the others, if anything. */
void lw_mpi_add_launch(struct lw_buffer *out, const struct lw_table *table,
                       const struct lw_mpi_profile *profile);
bool lw_mpi_is_idle(const struct lw_mpi_traffic *traffic);

/* Whether the MPI tables show this figure, so that the tree need not. */
bool lw_report_mpi_has(const struct lw_report *report, const struct lw_figure *figure);
/* Whether it is of an MPI call. The tree gives those no share, so that there is only one. */
bool lw_report_is_mpi_call(const struct lw_report *report, const struct lw_figure *figure);
void lw_report_add_mpi(const struct lw_report *report, struct lw_buffer *out);
/* Adds the member "mpi". */
void lw_report_put_mpi(const struct lw_report *report, struct lw_json *json);

#endif
