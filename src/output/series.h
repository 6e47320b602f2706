/* Series over time in a report, such as the working set. */
#ifndef LW_OUTPUT_SERIES_H
#define LW_OUTPUT_SERIES_H

#include "output/json.h"
#include "table/table.h"

struct lw_series_figures {
    double mean, peak;
};

/* Of at least one point. */
struct lw_series_figures lw_series_figures(const struct lw_point *points, size_t count);
/* The member "series", if there are any. */
void lw_series_put(struct lw_json *json, const struct lw_table *table);
/* A small chart of each of the first few, with mean and peak. */
void lw_series_add_text(struct lw_buffer *out, const struct lw_table *table);

#endif
