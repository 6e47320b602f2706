/* One stream of a record, decoded as far as it can be trusted. See docs/format.md. */
#ifndef LW_TABLE_REPLAY_H
#define LW_TABLE_REPLAY_H

#include "record/chunk.h"
#include "record/tape.h"
#include "record/timeline.h"
#include "table/glossary.h"
#include "table/table.h"

/* A repetition, or all the time outside repetitions under one set of parameters. */
struct lw_replay_pass {
    uint32_t benchmark, parameters; /* as in a case */
    uint32_t flags;
    struct lw_clock_rate rate; /* at the repetition's end */
    bool is_used;
};

struct lw_replay_metric {
    struct lw_metric_entry entry;
    uint32_t id; /* in the table; LW_NO_ID for one that only a later release understands */
};

/* The latest state of a tally. It is decoded again when needed, since there may be millions. */
struct lw_replay_tally {
    uint32_t pass, metric, location; /* in the replay's arrays */
    uint32_t phase;                  /* in the table */
    uint32_t missing;                /* text */
    uint32_t size_bytes;
    const char *fields;
};

struct lw_replay_warning {
    struct lw_span code, message;
    uint64_t times;
};

struct lw_replay_unclosed {
    uint32_t phase;
    uint64_t discarded;
    bool is_open;
};

struct lw_replay_open_span {
    struct lw_tape_setting setting;
    struct lw_tape_span span; /* it ends where it starts */
};

struct lw_replay_point {
    uint32_t metric; /* in the table */
    uint64_t monotonic_ns;
    double value;
};

struct lw_replay {
    struct lw_glossary glossary;
    struct lw_process_entry process;
    struct lw_clock_rate rate; /* the last and best */
    struct lw_clock_pair first_pair, last_pair;
    LW_ARRAY(struct lw_replay_pass) passes;
    LW_ARRAY(struct lw_replay_metric) metrics;
    LW_ARRAY(struct lw_location_entry) locations;
    LW_ARRAY(struct lw_replay_tally) tallies;
    LW_ARRAY(struct lw_replay_warning) warnings;
    LW_ARRAY(struct lw_replay_unclosed) unclosed;

    /* In CLOCK_MONOTONIC nanoseconds; 0 if unknown. */
    uint64_t started_ns, ended_ns;

    bool has_process, has_open_repetition;
    bool exited, salvaged;
    bool has_gap;  /* the rest of the stream is there, but cannot be read */
    bool is_newer; /* something was left out that a later release would read */
    bool has_launch_end;
    uint32_t status, signal;

    bool has_timeline;
    struct lw_sync first_sync, last_sync;
    LW_ARRAY(struct lw_replay_open_span) open_spans;
    LW_ARRAY(struct lw_replay_point) points; /* only for a table that has a timeline */

    /* Of a sweep's supervisor. */
    bool is_trial, has_trial_end;
    struct lw_span failure;         /* empty if it went well */
    LW_ARRAY(struct lw_span) lines; /* of the command's output */
};

/*
 * Decodes the chunks of one stream, sorted by offset with snapshots first among equals. Names and
 * facts go straight into the table. The result borrows from the chunks.
 */
void lw_replay(struct lw_replay *replay, const struct lw_chunk *chunks, size_t count,
               struct lw_table *table, uint32_t launch);
void lw_replay_free(struct lw_replay *replay);

#endif
