/*
 * What the process itself knows of its figures, in bounded memory: enough for the summary, the log
 * line and telling when figures are stable. Locations merge as in a report. Needs the lock.
 */
#ifndef LW_RUNTIME_DIGEST_H
#define LW_RUNTIME_DIGEST_H

#include "base/intern.h"
#include "record/entry.h"
#include "runtime/names.h"

enum {
    LW_OPEN_CASE = 0, /* holds the open repetition, whose parameters are not settled yet */
    LW_KEPT_SAMPLES = 4096
};

struct lw_digest_case {
    const struct lw_name *benchmark; /* NULL outside repetitions */
    struct lw_span parameters;       /* entries */
    uint64_t measured, warmup, failed, unfinished;
};

/* One metric of one phase in one case. Amounts are ticks for time, else in the metric's unit. */
struct lw_digest_row {
    uint32_t case_id, phase, metric;
    uint32_t flags, missing;
    uint64_t calls;
    uint64_t sample_count;
    long double sample_sum;
    LW_ARRAY(double) samples; /* a random choice, once there are too many */

    /* The latest sample, and the locations that it is merged from. */
    uint64_t context;
    uint32_t sample_index, locations; /* threads that ran in turn are one */
    uint32_t first_line;              /* 1 + the id of a part, or 0 */
    long double merged, sum, largest;
};

struct lw_digest {
    LW_ARRAY(struct lw_digest_case) cases;
    LW_ARRAY(struct lw_digest_row) rows;
    LW_ARRAY(uint32_t) open_rows; /* those of the open repetition */
    bool has_repetitions;
    bool is_partial; /* there were too many cases or rows, or too little memory */
};

extern struct lw_digest lw_digest;

/* Adds what is new in a tally, of which the digest has seen the given part. */
void lw_digest_add(const struct lw_tally *tally, uint64_t seen_calls, uint64_t seen_total);
/* From now on, times and counts at `location` add to those at `first`. */
void lw_digest_add_successor(uint32_t location, uint32_t first);
void lw_digest_end_repetition(uint64_t context, const struct lw_name *benchmark, uint32_t flags);
void lw_digest_fail_outside(void);
/* The widest confidence interval, over the median, among the last repetition's larger phases. */
double lw_digest_uncertainty(void);
/* An amount of a row, in its metric's unit. */
long double lw_digest_convert(const struct lw_digest_row *row, long double amount);
/* The latest sample of a row in the open repetition, or outside any, in that unit. */
long double lw_digest_latest(const struct lw_digest_row *row);
/* Sorts the rows for the last time. The digest takes nothing more after this. */
void lw_digest_close(int (*compare)(const void *, const void *));

void lw_digest_after_fork(void);

#endif
