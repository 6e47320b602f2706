/* Metrics that follow from counters: instructions per cycle, miss rates, watts and bandwidth. */
#ifndef LW_ANALYSIS_DERIVED_H
#define LW_ANALYSIS_DERIVED_H

#include "analysis/groups.h"

/* Adds to the table's metrics those that follow from the ones it has. They get no samples. */
void lw_derived_declare(struct lw_table *table);
/* As lw_filter_select, but a pattern that starts with "derived:" may choose these metrics too. */
bool lw_derived_select(const struct lw_filter *filter, struct lw_table *table,
                       struct lw_selection *selection, struct lw_error *error);
/* For lw_groups_find: puts the ratios of each case, phase and place behind its stored groups. */
void lw_derived_add(struct lw_groups *groups, struct lw_table *table);

#endif
