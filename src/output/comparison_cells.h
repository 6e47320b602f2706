/* The words of a comparison, which text, Markdown and HTML lay out each in its own way. */
#ifndef LW_OUTPUT_COMPARISON_CELLS_H
#define LW_OUTPUT_COMPARISON_CELLS_H

#include "output/comparison.h"

enum lw_finding_cell {
    LW_CELL_CASE,
    LW_CELL_PHASE,
    LW_CELL_METRIC,
    LW_CELL_BASE,
    LW_CELL_NEXT,
    LW_CELL_CHANGE,
    LW_CELL_INTERVAL,
    LW_CELL_LAUNCHES,
    LW_CELL_VERDICT,
    LW_CELL_NOTE,
    LW_FINDING_CELLS
};

/* For people. JSON keeps to `lw_verdict_names`, whatever the metric. */
const char *lw_verdict_word(const struct lw_comparison *comparison, enum lw_verdict verdict);
/* `cells` are LW_FINDING_CELLS empty buffers. */
void lw_finding_fill(struct lw_buffer *cells, const struct lw_compared *compared,
                     const struct lw_finding *finding);
/* Adds "NEW against BASE". */
void lw_comparison_add_heading(struct lw_buffer *out, const struct lw_compared *compared,
                               uint32_t side);
/* Adds the geometric means of a side to an empty buffer, if it has any. */
void lw_comparison_add_means(struct lw_buffer *out, const struct lw_compared *compared,
                             uint32_t side);
/* Adds a sentence with the threshold and the number of each verdict. */
void lw_comparison_add_tally(struct lw_buffer *out, const struct lw_comparison *comparison);

#endif
