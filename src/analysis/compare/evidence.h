/* One figure for each launch: the median of its repetitions, which are no evidence on their own. */
#ifndef LW_ANALYSIS_COMPARE_EVIDENCE_H
#define LW_ANALYSIS_COMPARE_EVIDENCE_H

#include "analysis/compare/change.h"
#include "analysis/compare/sides.h"
#include "analysis/groups.h"

/* What is compared. */
struct lw_topic {
    uint32_t subject, phase, metric;
};

/* The launches of one side that bear on a topic. */
struct lw_testimony {
    uint32_t topic, side;
    uint32_t flags;
    uint32_t missing; /* text: why some have no value; or 0 */
    struct lw_observations observations;
};

struct lw_evidence {
    struct lw_intern topics;
    /* By subject and topic as a report has them; then by side. */
    LW_ARRAY(struct lw_testimony) testimonies;
    struct lw_observation *observations;
    bool *ended_badly; /* by launch */
};

struct lw_evidence_rules {
    bool has_chosen_metrics; /* else it takes those of each case that tell most of speed */
    bool with_launch;        /* a launch's totals, even where there is something finer */
};

void lw_evidence_gather(struct lw_evidence *evidence, struct lw_table *table,
                        const struct lw_selection *selection, const struct lw_groups *groups,
                        const struct lw_sides *sides, struct lw_evidence_rules rules);
void lw_evidence_free(struct lw_evidence *evidence);
/* Whether these are the totals of a launch that stopped early, and so would look fast. */
bool lw_evidence_is_cut_short(const struct lw_evidence *evidence, const struct lw_table *table,
                              const struct lw_repetition *pass);

#endif
