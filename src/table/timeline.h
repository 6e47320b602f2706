/*
 * The timelines of the inputs. Spans stay in their files, and are decoded each time that they are
 * visited. Point a table's `timeline` at one of all zeroes before reading.
 */
#ifndef LW_TABLE_TIMELINE_H
#define LW_TABLE_TIMELINE_H

#include "record/tape.h"
#include "table/record_files.h"
#include "table/replay.h"

/* A process that recorded a timeline, or its supervisor. */
struct lw_timeline_stream {
    uint32_t launch;         /* in the table */
    uint64_t number;         /* that its chunks have as their stream */
    struct lw_replay replay; /* without its tallies */
    uint32_t *repetitions;   /* the table's, by pass */
    uint64_t *calls;         /* by location: how many its tallies have, and so its spans should */
    long double *work;       /* by location: the same for their bytes and items, added up */
    uint32_t flags;          /* LW_FLAG_EMULATED, if any tally has it */
};

struct lw_timeline {
    LW_ARRAY(struct lw_timeline_stream) streams; /* by launch and rank */
    LW_ARRAY(struct lw_chunk) chunks;
    struct lw_record_files files;
};

struct lw_span_amount {
    const struct lw_replay_metric *metric;
    long double value; /* in the metric's unit; NaN if missing */
    uint32_t flags;
    uint32_t missing; /* text */
};

struct lw_recorded_span {
    uint32_t phase, repetition; /* in the table */
    uint32_t location;          /* in the replay */
    uint32_t flags;
    enum lw_span_role role;
    bool is_open; /* when its process ended; it has no length */
    uint64_t clock;
    struct lw_tape_run run; /* if the clock is one */
    uint64_t start_ticks, length_ticks, excluded_ticks;
    const struct lw_span_amount *amounts;
    size_t amount_count;
};

static inline bool lw_span_is_repetition(const struct lw_recorded_span *span)
{
    return span->phase == LW_ROOT && span->role != LW_ROLE_WRITING;
}

static inline bool lw_metric_is_work(const struct lw_replay_metric *metric)
{
    return metric->entry.kind == LW_KIND_COUNT &&
           (lw_span_is(metric->entry.name, "bytes") || lw_span_is(metric->entry.name, "items"));
}

/* Takes the replay and `repetitions` over. */
void lw_timeline_add_stream(struct lw_timeline *timeline, uint32_t launch, uint64_t number,
                            struct lw_replay *replay, uint32_t *repetitions);
/* After the last stream. `streams` gives their numbers. It takes the files over. */
void lw_timeline_settle(struct lw_timeline *timeline, struct lw_table *table,
                        const struct lw_intern *streams, struct lw_record_files *files);
void lw_timeline_free(struct lw_timeline *timeline);

typedef void lw_span_visitor(void *context, const struct lw_recorded_span *span);
/* Each thread's spans come in the order of their ends. What cannot be understood is passed over. */
void lw_timeline_each_span(struct lw_timeline *timeline, const struct lw_timeline_stream *stream,
                           lw_span_visitor *visit, void *context);

#endif
