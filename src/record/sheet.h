/* One case as a tree of phases, for a terminal. A program's summary and the report share it. */
#ifndef LW_RECORD_SHEET_H
#define LW_RECORD_SHEET_H

#include "base/grid.h"
#include "base/value.h"

struct lw_sheet_title {
    const char *benchmark; /* NULL outside repetitions */
    struct lw_buffer parameters;
    uint64_t measured, warmup, failed, unfinished; /* passes */
    uint64_t launches;                             /* shown if there are several */
    uint64_t cases; /* for a table of several, in place of the passes */
};

/* Reals are NaN where unknown. Text is borrowed until the sheet is flushed. */
struct lw_sheet_row {
    uint32_t phase;
    const char *place; /* a location, or NULL for all of them merged */
    struct lw_span metric, unit;
    uint64_t calls;
    double median, spread, sum; /* of the merged samples */
    double self_share;          /* of the phase's own time, the part outside nested phases */
    double imbalance;           /* the slowest location over the mean, less 1 */
    double low, high;           /* the range over locations of a value */
    double call_median, call_p99;
    double coverage; /* of a counter that ran only part of the time */
    uint32_t locations;
    uint32_t flags;
    const char *missing;
    bool is_sampled;  /* the median is of a random part of the samples */
    bool is_mpi_call; /* its share is given elsewhere, and its bytes move outside its time */
    bool is_hidden;   /* it only serves another row's share or throughput */
};

struct lw_sheet_phase {
    const char *name;
    uint32_t parent;
};

struct lw_sheet {
    /* Is never asked about the root, phase 0. */
    struct lw_sheet_phase (*describe)(const void *context, uint32_t phase);
    const void *context;
    LW_ARRAY(struct lw_sheet_row) rows;
    double launch_seconds; /* what shares are shares of; 0 to find that in the rows */
    bool failed;
};

void lw_sheet_add_parameter(struct lw_buffer *out, struct lw_span name, struct lw_value value);
void lw_sheet_add_title(struct lw_buffer *out, const struct lw_sheet_title *title, bool colour);

struct lw_sheet_row lw_sheet_empty_row(void);
/* Rows come in the tree's order, then by place, with time first. */
void lw_sheet_add_row(struct lw_sheet *sheet, const struct lw_sheet_row *row);
/* Adds the rows to `out` and forgets them. Shares need `is_whole`: no row was held back. */
void lw_sheet_flush(struct lw_sheet *sheet, bool in_repetitions, bool is_whole, bool colour,
                    struct lw_buffer *out);
void lw_sheet_free(struct lw_sheet *sheet);

#endif
