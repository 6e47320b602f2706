/*
 * What the phases outside repetitions are shares of. A program that sets a parameter has them in
 * another case than its launch's time, and in several cases if it changes the value.
 */
#ifndef LW_ANALYSIS_WHOLES_H
#define LW_ANALYSIS_WHOLES_H

#include "table/filter.h"

/* Where a launch's time is unknown, the sum of the case's top-level phases stands in for it. */
struct lw_wholes {
    double *case_seconds; /* by case id: of its launches; 0 for a benchmark's case */
    double seconds;       /* of the selected cases, with each launch counted once */
};

void lw_wholes_find(struct lw_wholes *wholes, const struct lw_table *table,
                    const struct lw_selection *selection);
void lw_wholes_free(struct lw_wholes *wholes);

#endif
