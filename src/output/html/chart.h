/*
 * The frame of an SVG chart, drawn from the top down: title, legend, drawing, notes. Its colours
 * are attributes, for paper, which page.css overrides in the dark. So the SVG stands on its own.
 */
#ifndef LW_OUTPUT_HTML_CHART_H
#define LW_OUTPUT_HTML_CHART_H

#include "output/html/page.h"
#include "output/html/scale.h"

#define LW_CHART_MARGIN 14.0
#define LW_CHART_WIDTH 560.0
#define LW_WIDE_CHART_WIDTH 860.0

/* The first LW_SERIES_INKS are for data, and each has a shape of its own too. */
enum lw_ink {
    LW_INK_BLUE,
    LW_INK_VERMILION,
    LW_INK_GREEN,
    LW_INK_ORANGE,
    LW_INK_PURPLE,
    LW_INK_SKY,
    LW_SERIES_INKS,
    LW_INK_TEXT = LW_SERIES_INKS,
    LW_INK_MUTED,
    LW_INK_GRID,
    LW_INK_CAVEAT,
    LW_INKS
};

enum lw_symbol {
    LW_SYMBOL_NONE,
    LW_SYMBOL_SOLID,
    LW_SYMBOL_HOLLOW,
    LW_SYMBOL_CROSS,
    LW_SYMBOL_BOX,
    LW_SYMBOL_PALE_BOX,
    LW_SYMBOL_LINE,
    LW_SYMBOL_DASHES
};

struct lw_chart_note {
    enum lw_ink ink;
    enum lw_symbol symbol;
    const char *text;
};

struct lw_chart {
    struct lw_page *page;
    const char *title;
    struct lw_buffer svg;
    double width, y;         /* `y` is the foot of what has been drawn */
    double key_x;            /* where the legend goes on; 0 at the start of a line */
    uint32_t marks, starred; /* of any figure, and those that only some figures have */
    LW_ARRAY(struct lw_chart_note) notes;
};

/* The chart shows the caveats among `marks` beside its title, and explains them below. */
struct lw_chart lw_chart_begin(struct lw_page *page, double width, const char *title,
                               const char *subtitle, uint32_t marks);
void lw_chart_key(struct lw_chart *chart, enum lw_ink ink, enum lw_symbol symbol, const char *text);
/* A line under the drawing. */
void lw_chart_note(struct lw_chart *chart, const char *text);
void lw_chart_keyed_note(struct lw_chart *chart, struct lw_chart_note note);
/* Adds the chart to the page, and frees it. */
void lw_chart_end(struct lw_chart *chart);

/* Opens a group in an ink, whose members are filled with it. Close it with lw_chart_close. */
void lw_chart_open(struct lw_chart *chart, enum lw_ink ink);
void lw_chart_close(struct lw_chart *chart);
/* `tip`, if it is not NULL, is shown on hover. */
void lw_chart_symbol(struct lw_chart *chart, enum lw_ink ink, enum lw_symbol symbol, double x,
                     double y, const char *tip);
/* Stars a figure whose marks are not every figure's. */
void lw_chart_star(struct lw_chart *chart, uint32_t marks, double x, double y);
/* The axis at the foot of a drawing that starts at `top` and ends at chart->y, which moves on. */
void lw_chart_x_axis(struct lw_chart *chart, const struct lw_scale *scale, double top);
void lw_chart_y_axis(struct lw_chart *chart, const struct lw_scale *scale, double left,
                     double right);

/*
 * No font is at hand, so this is an estimate. It is for 12 pixels of DejaVu Sans, the wider font
 * that a Linux without Helvetica takes.
 */
double lw_label_width(const char *text);
/* The text, with its middle left out if it is wider. */
const char *lw_label_fit(struct lw_page *page, const char *text, double width);

#endif
