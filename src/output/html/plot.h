/* Points and lines between two axes. */
#ifndef LW_OUTPUT_HTML_PLOT_H
#define LW_OUTPUT_HTML_PLOT_H

#include "output/html/chart.h"

/* A point whose `y` is not finite is drawn as missing, and breaks a line. */
struct lw_dot {
    double x, y;
    double low, high; /* a whisker, if they differ */
    uint32_t marks;
    const char *tip;
};

struct lw_dots {
    struct lw_dot *items;
    size_t count, capacity;
};

struct lw_plot_line {
    enum lw_ink ink;
    enum lw_symbol symbol;
    enum lw_symbol line; /* LW_SYMBOL_LINE, LW_SYMBOL_DASHES or none */
    bool is_filled;      /* under the line */
    bool is_guide;       /* it has no say in the range of an axis, and is cut off there */
    struct lw_dots dots;
};

/* Give the first group of each scale, and add traces. */
struct lw_plot {
    struct lw_scale x, y;
    LW_ARRAY(struct lw_plot_line) traces;
    double band_low, band_high; /* a pale band, if they differ */
    double height;
};

/* The marks of any dot. */
uint32_t lw_plot_marks(const struct lw_plot *plot);
/* Settles the scales. Guides may be added after this. */
void lw_plot_settle(struct lw_plot *plot);
/* Draws a settled plot, and frees it. */
void lw_plot_draw(struct lw_plot *plot, struct lw_chart *chart);

/*
 * Replaces the dots by at most `most`, each for a run of neighbours: their median, with a whisker
 * over their range. Gives the length of a run, which is 1 if nothing changed. Dots without a tip
 * get one, in which `name_x` says where they are.
 */
size_t lw_dots_condense(struct lw_page *page, struct lw_dots *dots, size_t most, const char *unit,
                        const char *(*name_x)(struct lw_page *page, double first, double last));

#endif
