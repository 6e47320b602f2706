/* What reading the counters cost the phases that they were read for. */
#ifndef LW_ANALYSIS_COUNTER_COST_H
#define LW_ANALYSIS_COUNTER_COST_H

#include "analysis/figures.h"

/* Warns of the selected phases for which reading counters took more than 5% of their time. */
void lw_counter_cost_warn(const struct lw_figures *figures, struct lw_table *table);

#endif
