/* Which side of a comparison a repetition is on, and what it is set against there. */
#ifndef LW_ANALYSIS_COMPARE_SIDES_H
#define LW_ANALYSIS_COMPARE_SIDES_H

#include "base/error.h"
#include "table/filter.h"

enum {
    LW_BASE_SIDE = 0
};

/* Give `across`, or else `first_new_launch`. */
struct lw_division {
    const char *across;
    const char *base; /* a value of `across`; NULL for its first */
    uint32_t first_new_launch;
};

struct lw_sides {
    struct lw_division division;
    uint32_t count;
    LW_ARRAY(struct lw_value) values; /* of `across`, by side */
    /* By case id. */
    uint32_t *of_case;
    uint32_t *subjects; /* the case without what differs between the sides */
    bool *is_witness;   /* it is not selected, and has a side only to tell of failed launches */
};

/* Adds the subjects to the table's cases. Free the sides even after a failure. */
bool lw_sides_find(struct lw_sides *sides, struct lw_table *table,
                   const struct lw_selection *selection, struct lw_division division,
                   struct lw_error *error);
void lw_sides_free(struct lw_sides *sides);

/* LW_NO_ID for a case that lacks the parameter, or is neither selected nor a witness. */
static inline uint32_t lw_side_of(const struct lw_sides *sides, const struct lw_repetition *pass)
{
    const uint32_t side = sides->of_case[pass->case_id];
    return sides->division.across || side == LW_NO_ID
               ? side
               : pass->launch >= sides->division.first_new_launch;
}

#endif
