/* The kinds, scopes and flags of samples. Their numbers are stored, and their names are shown. */
#ifndef LW_RECORD_VOCABULARY_H
#define LW_RECORD_VOCABULARY_H

#include "base/buffer.h"

#include <stdint.h>

/* The time that reading a phase's counters took, which is left out of the phase's own. */
#define LW_COST_METRIC "counters:read_time"
/* Beside energy: the same for the phases inside one. That is in its joules, and not in its time. */
#define LW_INNER_COST_METRIC "counters:inner_read_time"
#define LW_COSTLY_SHARE 0.05 /* of a phase's time; more than this brings a warning */

/* How the samples of one repetition merge across locations. */
enum lw_kind {
    LW_KIND_DURATION = 0, /* the slowest */
    LW_KIND_COUNT = 1,    /* the sum */
    LW_KIND_PEAK = 2,     /* the largest */
    LW_KIND_GAUGE = 3,    /* the mean */
    LW_KINDS
};

/* Who shares a count, which users know as its scope. Locations that share one are not summed. */
enum lw_extent {
    LW_EXTENT_THREAD = 0,
    LW_EXTENT_PROCESS = 1,
    LW_EXTENT_NODE = 2,
    LW_EXTENT_DEVICE = 3,
    LW_EXTENTS
};

enum {
    /* Of a repetition. */
    LW_FLAG_WARMUP = 1 << 0,
    LW_FLAG_FAILED = 1 << 1,     /* a check failed */
    LW_FLAG_UNFINISHED = 1 << 2, /* left by break or return, or cut short */
    /* Of a sample. */
    LW_FLAG_EMULATED = 1 << 3,
    LW_FLAG_SCALED = 1 << 4,           /* counted part of the time, and scaled up */
    LW_FLAG_SATURATED = 1 << 5,        /* reached its largest value, or ran out */
    LW_FLAG_DROPPED = 1 << 6,          /* some calls or events are not in it */
    LW_FLAG_BELOW_RESOLUTION = 1 << 7, /* shorter than its counter's update period */
    LW_FLAG_CLOCK_STEP = 1 << 8,       /* the clock went back in a call, which counts as no time */
    LW_FLAG_WAITING = 1 << 9,          /* time spent waiting for another core */
    LW_FLAG_STUCK = 1 << 10,           /* a counter that should move did not */
    LW_FLAG_PARTIAL = 1 << 11,         /* covers only part of its span or its locations */
    LW_FLAG_BITS = 12,

    LW_REPETITION_FLAGS = LW_FLAG_WARMUP | LW_FLAG_FAILED | LW_FLAG_UNFINISHED
};

extern const char *const lw_kind_names[LW_KINDS];
extern const char *const lw_extent_names[LW_EXTENTS];
extern const char *const lw_flag_names[LW_FLAG_BITS]; /* by bit number */

/* Whether a metric tells of Lapwing's own time, and not of the program's. */
bool lw_names_a_cost(struct lw_span metric);
/* The position of `name` in one of the lists above, or -1. */
int lw_vocabulary_find(const char *const *names, int count, struct lw_span name);
/* Adds the names of `flags`, with a space between them. */
void lw_flags_add(struct lw_buffer *out, uint32_t flags);

#endif
