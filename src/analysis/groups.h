/* The measured samples of the selected cases, grouped by case, phase, place and metric. */
#ifndef LW_ANALYSIS_GROUPS_H
#define LW_ANALYSIS_GROUPS_H

#include "analysis/cases.h"
#include "analysis/merge.h"

struct lw_group {
    uint32_t case_id, phase;
    uint32_t place; /* a location with only the axes asked for */
    uint32_t metric;
    const uint32_t *samples; /* ids, by repetition */
    size_t count;
    struct lw_ratio *ratio; /* of a derived metric, whose `samples` are what it divides; or NULL */
};

/* In each repetition, the samples are merged first, and then divided by the merged `under`. */
struct lw_ratio {
    struct lw_group under;
    uint32_t *own_samples; /* what `under` points to, if that is not a whole group's; or NULL */
    double factor;
    uint32_t over_metric;
    /* Texts: why a repetition has no value. If `withheld` is not 0, none has. */
    uint32_t no_divisor, too_short, withheld;
};

/* Groups come by case, then in the order of the phase tree, then by place, with time first. */
struct lw_groups {
    struct lw_cases cases;
    LW_ARRAY(struct lw_group) all;
    uint32_t *samples;
};

/*
 * `by` has a bit for each enum lw_axis that is kept apart. Phases and metrics are not filtered,
 * since one that is shown may need one that is not. Places are added to the table's locations,
 * and derived metrics to its metrics if the selection asks for them.
 */
void lw_groups_find(struct lw_groups *groups, struct lw_table *table,
                    const struct lw_selection *selection, uint32_t by);
void lw_groups_free(struct lw_groups *groups);

/* Merges the repetition whose samples start at `*next`, and moves that past them. */
struct lw_merged lw_group_merge_next(const struct lw_group *group, const struct lw_table *table,
                                     size_t *next);
/* The order in which places are shown: axis by axis, and node9 before node10. */
int lw_places_compare(const struct lw_table *table, uint32_t a, uint32_t b);
bool lw_metric_is(const struct lw_table *table, uint32_t metric, const char *name,
                  const char *unit);
/* Whether it tells of Lapwing's own time, and not of the program's. */
bool lw_metric_is_cost(const struct lw_table *table, uint32_t metric);

#endif
