/*
 * What the phases outside repetitions are shares of. A program that sets a parameter has them in
 * another case than its launch's time, and in several cases if it changes the value.
 */
#ifndef LW_ANALYSIS_WHOLES_H
#define LW_ANALYSIS_WHOLES_H

#include "table/table.h"

/*
 * A case has the time of its launches, or 0 if none of them has a time. Where only some have, the
 * case's top-level phases stand in for the others.
 */
struct lw_wholes {
    double *case_seconds; /* by case id */
    double seconds;       /* of all the cases, with each launch counted once */
};

/* `cases` has a flag for each case id. */
void lw_wholes_find(struct lw_wholes *wholes, const struct lw_table *table, const bool *cases);
void lw_wholes_free(struct lw_wholes *wholes);

#endif
