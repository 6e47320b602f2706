/* A row for each thing, with its label on the left and its figure on the right. */
#ifndef LW_OUTPUT_HTML_BARS_H
#define LW_OUTPUT_HTML_BARS_H

#include "output/html/chart.h"

struct lw_bar {
    const char *label, *figure, *tip;
    double value;     /* not finite if it is missing */
    double pale;      /* how much of a bar's end is pale */
    double low, high; /* the interval of a dot, if they differ */
    enum lw_ink ink;
    enum lw_symbol symbol; /* of a dot */
    uint32_t marks;
};

/*
 * Give the first group of the scale. A logarithmic one has dots, since a bar would have no start.
 */
struct lw_bars {
    struct lw_scale scale;
    bool has_dots;
    double band; /* shaded on both sides of zero */
    LW_ARRAY(struct lw_bar) all;
};

uint32_t lw_bars_marks(const struct lw_bars *bars);
/* Draws them, and frees them. */
void lw_bars_draw(struct lw_bars *bars, struct lw_chart *chart);

#endif
