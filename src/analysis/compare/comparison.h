/* The changes from a base to one or more other sides, and the verdict on each. */
#ifndef LW_ANALYSIS_COMPARE_COMPARISON_H
#define LW_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/evidence.h"

#define LW_CONFIDENCE 0.95
#define LW_USUAL_THRESHOLD 0.05

/* The later outweighs the earlier in the verdict on the whole. */
enum lw_verdict {
    LW_SAME,
    LW_FASTER,
    LW_INCONCLUSIVE,
    LW_SLOWER,
    LW_VERDICTS,
    LW_UNMATCHED = LW_VERDICTS /* only one side has it */
};
extern const char *const lw_verdict_names[LW_VERDICTS];

struct lw_compare_options {
    struct lw_division division;
    struct lw_evidence_rules rules;
    double threshold;                     /* a fraction */
    LW_ARRAY(const char *) higher, lower; /* metrics of which more, or less, is better */
};

struct lw_finding {
    struct lw_topic topic;
    uint32_t side;
    uint64_t base_launches, next_launches;
    uint32_t flags;
    bool is_rate;
    struct lw_change change;
    double low, high; /* the interval; NaN without one */
    enum lw_verdict verdict;
    const char *reason; /* why it is inconclusive; else NULL */
    bool is_in_base;    /* if it is unmatched */
};

/* The geometric mean of a side's changes in one metric, over the outermost phases of its cases. */
struct lw_mean_change {
    uint32_t side, metric;
    uint64_t count;
    double fraction;
    uint32_t flags; /* of all its rows */
};

struct lw_comparison {
    double threshold;
    struct lw_sides sides;
    LW_ARRAY(struct lw_finding) findings; /* by side, then as in a report */
    LW_ARRAY(struct lw_mean_change) means;
    uint64_t counts[LW_VERDICTS + 1];
    enum lw_verdict verdict;
    bool has_failed_check;
    bool goes_beyond_speed; /* something changed that is no time or rate, such as joules */
};

/* Adds doubts to the table's warnings. Free the comparison even after a failure. */
bool lw_compare(struct lw_comparison *comparison, struct lw_table *table,
                const struct lw_selection *selection, const struct lw_compare_options *question,
                struct lw_error *error);
void lw_comparison_free(struct lw_comparison *comparison);

#endif
