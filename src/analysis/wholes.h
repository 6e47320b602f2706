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
    struct lw_whole {
        uint32_t pass; /* the one whose time this is */
        double seconds;
    } * of_pass; /* by repetition id */
};

void lw_wholes_find(struct lw_wholes *wholes, const struct lw_table *table);
/* What a sum over cases has of a launch more than once. `cases` has a flag for each case id. */
double lw_wholes_recounted_seconds(const struct lw_wholes *wholes, const struct lw_table *table,
                                   const bool *cases);
void lw_wholes_free(struct lw_wholes *wholes);

#endif
