/* The entries of a stream, as docs/format.md describes them. Each lw_put_ adds one whole entry. */
#ifndef LW_RECORD_ENTRY_H
#define LW_RECORD_ENTRY_H

#include "base/clock.h"
#include "base/histogram.h"
#include "base/value.h"
#include "record/vocabulary.h"
#include "record/wire.h"

enum lw_entry_type {
    LW_ENTRY_PROCESS = 1,
    LW_ENTRY_FACT = 2,
    LW_ENTRY_CLOCK = 3,
    LW_ENTRY_PHASE = 4,
    LW_ENTRY_METRIC = 5,
    LW_ENTRY_LOCATION = 6,
    LW_ENTRY_REASON = 7,
    LW_ENTRY_PARAMETER = 8,
    LW_ENTRY_REPETITION_BEGIN = 9,
    LW_ENTRY_REPETITION_END = 10,
    LW_ENTRY_TALLY = 11,
    LW_ENTRY_WARNING = 12,
    LW_ENTRY_UNCLOSED = 13,
    LW_ENTRY_CHECK_FAILED = 14,
    LW_ENTRY_EXIT = 15,
    LW_ENTRY_SALVAGED = 16,
    LW_ENTRY_LAUNCH_END = 17,
    LW_ENTRY_POINT = 18,
    /* In a stream with a timeline: see record/timeline.h. */
    LW_ENTRY_SYNC = 19,
    LW_ENTRY_OPEN_SPAN = 20,
    /* What ran one after another. Neither is written on a program's own clock. */
    LW_ENTRY_ALIVE = 21,
    LW_ENTRY_SUCCESSOR = 22,
    /* In a supervisor's stream: see record/trial.h. */
    LW_ENTRY_TRIAL = 24,
    LW_ENTRY_LAUNCH_PARAMETER = 25,
    LW_ENTRY_OUTPUT_LINE = 26,
    LW_ENTRY_WATCHED_FILE = 27,
    LW_ENTRY_TRIAL_END = 28,
    LW_ENTRY_TYPES
};

/* A launch has this fact if any of its processes held an emulator. */
#define LW_EMULATED_FACT "emulated"

/* A rank, thread, core, lane or process that does not apply. */
#define LW_NO_PLACE UINT32_MAX

/*
 * A context says what a tally belongs to. An odd one is a repetition. An even one is the time
 * outside repetitions, under the parameters that held when it was given out.
 */
enum {
    LW_NO_CONTEXT = 0,
    LW_FIRST_CONTEXT = 2 /* outside, with no parameters */
};

static inline bool lw_context_is_repetition(uint64_t context)
{
    return context & 1;
}

struct lw_process_entry {
    uint32_t pid; /* LW_NO_PLACE in a supervisor's stream, which speaks for the whole launch */
    uint32_t rank;
    struct lw_span host;
};

enum lw_encoding {
    LW_ENCODING_TICKS = 0,   /* of the stream's clock */
    LW_ENCODING_INTEGER = 1, /* to be divided by per_unit */
    LW_ENCODING_REAL = 2     /* the bits of a double; not a sum, but the latest value */
};

struct lw_metric_entry {
    struct lw_span name, unit;
    enum lw_kind kind;
    enum lw_extent extent;
    enum lw_encoding encoding;
    double per_unit; /* such as 1e6 for microjoules of "J", or a core's frequency for "s" */
};

struct lw_location_entry {
    uint32_t thread, core, lane;
    struct lw_span device; /* empty on the host */
};

enum {
    LW_KNOWN_EXTREMES = 1,
    LW_KNOWN_SELF = 2
};

/*
 * The calls of one phase, in one metric, location and context. Amounts are in its encoding.
 * The sample is `total`; but for an integer peak it is `max`, and for a gauge `total` over `calls`.
 */
struct lw_tally {
    uint32_t slot;  /* with `epoch`, names a tally that later entries bring up to date; or 0 */
    uint64_t epoch; /* grows each time that the slot starts afresh */
    uint64_t context;
    uint32_t phase, metric, location;
    uint64_t calls, total;
    uint32_t known; /* LW_KNOWN_ bits */
    uint64_t min, max, self;
    uint32_t flags;
    uint32_t missing; /* the id of the reason why there is no value, or 0 */
    double coverage;  /* the fraction of the time that was counted; 0 if it does not apply */
};

void lw_put_process(struct lw_buffer *out, const struct lw_process_entry *process);
void lw_put_fact(struct lw_buffer *out, const char *key, struct lw_span value);
void lw_put_clock(struct lw_buffer *out, uint64_t ticks_per_second, struct lw_clock_pair pair);
void lw_put_phase(struct lw_buffer *out, uint32_t id, uint32_t parent, struct lw_span name);
void lw_put_metric(struct lw_buffer *out, uint32_t id, const struct lw_metric_entry *metric);
void lw_put_location(struct lw_buffer *out, uint32_t id, const struct lw_location_entry *location);
void lw_put_reason(struct lw_buffer *out, uint32_t id, struct lw_span text);
void lw_put_parameter(struct lw_buffer *out, uint64_t context, struct lw_span name,
                      struct lw_value value);
void lw_put_repetition_begin(struct lw_buffer *out, uint64_t context, struct lw_span benchmark,
                             uint32_t flags);
void lw_put_tally(struct lw_buffer *out, const struct lw_tally *tally,
                  const struct lw_bucket *buckets, size_t bucket_count);
void lw_put_warning(struct lw_buffer *out, const char *code, const char *message, uint64_t times);
/* An entry whose fields are all integers. */
void lw_put_numbers(struct lw_buffer *out, enum lw_entry_type type, const uint64_t *numbers,
                    size_t count);

/* These read an entry's fields, after the id where there is one. */
struct lw_process_entry lw_get_process(struct lw_cursor *fields);
struct lw_metric_entry lw_get_metric(struct lw_cursor *fields);
struct lw_location_entry lw_get_location(struct lw_cursor *fields);
struct lw_value lw_get_value(struct lw_cursor *fields);
void lw_get_tally(struct lw_cursor *fields, struct lw_tally *tally);
/* They follow the tally. `buckets` has room for LW_BUCKETS. Gives their number, or 0 if broken. */
size_t lw_get_buckets(struct lw_cursor *fields, struct lw_bucket *buckets);

/* An encoded amount in the metric's unit. NaN if the rate or per_unit that it needs is unknown. */
long double lw_metric_amount(const struct lw_metric_entry *metric, struct lw_clock_rate rate,
                             uint64_t encoded);

#endif
