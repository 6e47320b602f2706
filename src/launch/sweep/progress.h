/* How far a sweep has come, on standard error: a bar on a terminal, else a line now and then. */
#ifndef LW_LAUNCH_SWEEP_PROGRESS_H
#define LW_LAUNCH_SWEEP_PROGRESS_H

#include "base/number.h"

#include <stdint.h>

struct lw_progress {
    struct lw_pace *paces; /* by point */
    uint32_t points, current;
    uint64_t total, done, failed;
    uint64_t spent_ns, began_ns, shown_ns;
    const char *label;
    bool is_quiet, is_terminal, is_drawn;
};

void lw_progress_init(struct lw_progress *progress, uint32_t points, bool is_quiet);
/* Counts a launch that is to come. */
void lw_progress_expect(struct lw_progress *progress, uint32_t point);
/* `label` is borrowed until the end. */
void lw_progress_begin(struct lw_progress *progress, uint32_t point, const char *label);
void lw_progress_end(struct lw_progress *progress, bool failed);
/* Shows it, unless it was shown a moment ago. */
void lw_progress_show(struct lw_progress *progress);
/* Takes the bar away, to make room for a message. */
void lw_progress_hide(struct lw_progress *progress);
void lw_progress_free(struct lw_progress *progress);

/* Such as "42 s", "5 min 3 s" or "2 h 10 min". */
struct lw_number_text lw_format_period(double seconds);

#endif
