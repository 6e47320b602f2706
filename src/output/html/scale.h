/* One axis of a chart: where a value lies on it, and its ticks. */
#ifndef LW_OUTPUT_HTML_SCALE_H
#define LW_OUTPUT_HTML_SCALE_H

#include "base/array.h"
#include "base/number.h"

enum {
    LW_MOST_TICKS = 32
};

struct lw_tick {
    double value;
    struct lw_number_text label;
};

/* Give the first group, include the values, and then settle it. */
struct lw_scale {
    const char *name, *unit;
    bool is_fraction; /* the values are shown in percent; it is linear, and its unit is "" */
    double log_ratio; /* values this far apart make it logarithmic; 0 for never */
    bool from_zero;   /* if it is linear */
    bool is_whole;    /* no tick lies between integers */
    bool is_tight;    /* it ends at the values, and not at round numbers */
    double from, to;  /* in pixels; these may be given until it is drawn */

    size_t count;
    double low, high, least_positive;

    bool is_log, has_pinned_zero;     /* a zero is drawn at the low end of a logarithmic scale */
    struct lw_number_text shown_unit; /* of the labels, unless each has its own */
    struct lw_tick ticks[LW_MOST_TICKS];
    size_t tick_count;
};

/* Passes over a value that is not finite. */
void lw_scale_include(struct lw_scale *scale, double value);
/* Chooses the range, and about `ticks` ticks. */
void lw_scale_settle(struct lw_scale *scale, int ticks);
/* Puts the ticks at these ascending values, if they are few or are powers of two. */
void lw_scale_tick_at(struct lw_scale *scale, const double *values, size_t count);
/* From 0 at the low end to 1 at the high one, and beyond for a value outside. */
double lw_scale_fraction(const struct lw_scale *scale, double value);
/* In pixels, and never outside the axis. */
double lw_scale_place(const struct lw_scale *scale, double value);

#endif
