/*
 * The sample table: what every reader fills and every command reads. Things refer to each other
 * by id, and equal things have equal ids. Allocation does not fail here (see base/memory.h).
 */
#ifndef LW_TABLE_TABLE_H
#define LW_TABLE_TABLE_H

#include "base/histogram.h"
#include "base/intern.h"
#include "base/value.h"
#include "record/vocabulary.h"

/* Id 0 is the empty text, the phase [], no parameters, nowhere in particular, and no detail. */
enum {
    LW_ROOT = 0,
    LW_NOWHERE = 0,
    LW_MAX_PHASE_DEPTH = 4096 /* readers refuse more, so a phase tree can be walked by recursion */
};

struct lw_phase {
    uint32_t parent;
    uint32_t name; /* text */
};

struct lw_metric {
    uint32_t name, unit; /* text */
    uint32_t kind;       /* enum lw_kind */
    uint32_t extent;     /* enum lw_extent */
};

struct lw_parameter {
    uint32_t name; /* in parameter_names */
    uint32_t type; /* enum lw_value_type */
    int64_t bits;  /* the integer, the real's bits, or a text id */
};

struct lw_case {
    uint32_t benchmark; /* text; LW_NO_ID outside any repetition */
    uint32_t parameters;
};

enum lw_axis {
    LW_AXIS_NODE, /* text */
    LW_AXIS_RANK,
    LW_AXIS_PROCESS,
    LW_AXIS_THREAD,
    LW_AXIS_DEVICE, /* text */
    LW_AXIS_CORE,
    LW_AXIS_LANE,
    LW_AXES
};
extern const char *const lw_axis_names[LW_AXES];

struct lw_location {
    uint32_t on[LW_AXES]; /* a number or a text id; LW_NO_ID where it does not apply */
    /* The first of those that ran one after another, if that is not this one; else LW_NO_ID. */
    uint32_t first_process, first_thread;
};

struct lw_fact {
    uint32_t key, value; /* text */
};

struct lw_launch {
    uint32_t name; /* text */
    bool complete;
    uint32_t parameters; /* a sweep's, which each of the launch's cases has */
    LW_ARRAY(struct lw_fact) provenance;
};

/* A case without a benchmark has one of these in a launch: it holds that launch's totals. */
struct lw_repetition {
    uint32_t launch;
    uint32_t case_id;
    uint32_t number; /* from 0 within the launch and case, warm-up included */
    uint32_t flags;  /* LW_REPETITION_FLAGS, and LW_FLAG_PARTIAL for all its samples */
};

/* What only some samples have. Reals are in the metric's unit, and NaN where unknown. */
struct lw_detail {
    uint64_t calls;
    double self;                    /* the value without nested phases */
    double call_min, call_max;      /* of single calls */
    double coverage;                /* the fraction of the time that a scaled counter ran */
    double tick;                    /* the size of the histogram's tick */
    uint32_t first_bucket, buckets; /* in table->buckets */
    uint32_t missing;               /* text: why the value is NaN */
    int32_t excess;                 /* what a double loses of a 64-bit integer value */
};

/* No two samples share repetition, phase, metric and location. */
struct lw_sample {
    double value; /* NaN if missing */
    uint32_t repetition, phase, metric, location;
    uint32_t flags;
    uint32_t detail;
};

struct lw_warning {
    uint32_t code, message; /* text */
};

/* Calls of a phase that began and never ended. They are in no sample. */
struct lw_unclosed {
    uint32_t launch, phase;
    uint64_t calls;
};

/* One metric of one process over time, in seconds since its sampling began. */
struct lw_series {
    uint32_t launch, metric;
    uint32_t process;                  /* LW_NO_ID for the whole launch */
    uint32_t first_point, point_count; /* in table->points; at least one */
};

struct lw_point {
    double seconds, value;
};

/* The locations that one sample stands for. See table/fold.h. */
struct lw_fold {
    long double total;
    double low, high;
    uint32_t detail; /* the sample's */
    uint32_t locations;
};

/* One location's time in folded calls: those under a parent, or those with a name. */
struct lw_margin {
    uint32_t launch, location;
    uint32_t parent, name; /* one is LW_NO_ID */
    double seconds;
};

struct lw_table {
    struct lw_intern texts, parameter_names, parameter_sets;
    struct lw_intern phases, metrics, cases, locations, warnings;
    LW_ARRAY(struct lw_launch) launches;
    LW_ARRAY(struct lw_repetition) repetitions;
    LW_ARRAY(struct lw_sample) samples;
    LW_ARRAY(struct lw_detail) details;
    LW_ARRAY(struct lw_bucket) buckets;
    LW_ARRAY(struct lw_unclosed) unclosed;
    LW_ARRAY(struct lw_series) series;
    LW_ARRAY(struct lw_point) points;
    LW_ARRAY(struct lw_fold) folds;
    LW_ARRAY(struct lw_margin) margins;
    struct lw_timeline *timeline; /* borrowed; set before reading, by a command that wants spans */
    struct lw_spool *spool;       /* or NULL; see table/spool.h */
    struct lw_intern fact_keys;   /* each launch with each of its keys */
    struct lw_intern spelt_reals, spellings; /* for lw_input_note_spelling */
    /* A command sets these before reading, if it can do without a large job's every sample. */
    bool may_fold;
    uint32_t fold_by; /* a bit for each enum lw_axis that a fold keeps apart */
    bool may_spool;   /* in place of a fold */
    bool lost_data;   /* part of an input was damaged or set aside */
};

void lw_table_init(struct lw_table *table);
void lw_table_free(struct lw_table *table);

/* Each of these gives the id of its argument, and adds it if it is new. */
uint32_t lw_table_add_text(struct lw_table *table, struct lw_span text);
uint32_t lw_table_add_phase(struct lw_table *table, uint32_t parent, struct lw_span name);
uint32_t lw_table_add_metric(struct lw_table *table, struct lw_span name, struct lw_span unit,
                             enum lw_kind kind, enum lw_extent extent);
uint32_t lw_table_add_location(struct lw_table *table, struct lw_location location);
/* The location with only the `axes` that have a bit, and no predecessors. */
struct lw_location lw_location_on(struct lw_location location, uint32_t axes);
uint32_t lw_table_add_place(struct lw_table *table, uint32_t location, uint32_t axes);
uint32_t lw_table_add_case(struct lw_table *table, uint32_t benchmark, uint32_t parameters);
struct lw_parameter lw_table_add_parameter(struct lw_table *table, struct lw_span name,
                                           struct lw_value value);
/* The same for a name that is in parameter_names already. */
struct lw_parameter lw_table_add_value(struct lw_table *table, uint32_t name,
                                       struct lw_value value);
/* Sorts `parameters`, whose names must differ, into the order in which the names first came. */
uint32_t lw_table_add_parameters(struct lw_table *table, struct lw_parameter *parameters,
                                 size_t count);
/* Makes it quicker to add a new case with these in a moment. It sorts them too. */
void lw_table_expect_case(const struct lw_table *table, uint32_t benchmark,
                          struct lw_parameter *parameters, size_t count);

/* A program's own set with its launch's. Its value of a name that both have is program_NAME. */
uint32_t lw_table_join_parameters(struct lw_table *table, uint32_t launch, uint32_t own);

/* Each of these adds a new thing. A launch starts out complete. */
uint32_t lw_table_add_launch(struct lw_table *table, struct lw_span name);
uint32_t lw_table_add_repetition(struct lw_table *table, struct lw_repetition repetition);
/* Sets the sample's value and detail. `detail` may be NULL, for one call and nothing else known. */
void lw_table_add_sample(struct lw_table *table, struct lw_sample sample, long double value,
                         const struct lw_detail *detail);
/* Keeps the first value of a key. */
void lw_table_add_fact(struct lw_table *table, uint32_t launch, struct lw_span key,
                       struct lw_span value);
/* `code` is lower-case words joined by "-". A repeated warning is kept once. */
LW_PRINTF(3) void lw_table_warn(struct lw_table *table, const char *code, const char *format, ...);

/* No input lost anything, and every launch ran to its end. */
bool lw_table_is_complete(const struct lw_table *table);
/* A fact's value, or NULL. */
const char *lw_table_fact(const struct lw_table *table, uint32_t launch, const char *key);
const struct lw_parameter *lw_table_parameters(const struct lw_table *table, uint32_t set,
                                               size_t *count);
/* Whether a case has each parameter of the other, with the same value. */
bool lw_table_case_includes(const struct lw_table *table, uint32_t id, uint32_t other);
/* Whether two cases have parameters of the same names. */
bool lw_table_cases_are_alike(const struct lw_table *table, uint32_t a, uint32_t b);
struct lw_value lw_table_parameter_value(const struct lw_table *table,
                                         const struct lw_parameter *parameter);
/* A location's place on one axis: unset, an integer or text. */
struct lw_value lw_table_place(const struct lw_table *table, uint32_t location, enum lw_axis axis);
/* Adds the phase's names, joined by "/" and escaped. */
void lw_table_add_path(const struct lw_table *table, uint32_t phase, struct lw_buffer *out);
/* Whether a sample counts in figures: it is of no warm-up, failed or unfinished repetition. */
bool lw_table_is_measured(const struct lw_table *table, uint32_t repetition, bool with_warmup);

/* The parameter with this name, or NULL. */
static inline const struct lw_parameter *lw_parameter_among(const struct lw_parameter *parameters,
                                                            size_t count, uint32_t name)
{
    for (size_t i = 0; i < count; i++)
        if (parameters[i].name == name)
            return &parameters[i];
    return NULL;
}

static inline bool lw_location_is_successor(const struct lw_location *location)
{
    return location->first_process != LW_NO_ID || location->first_thread != LW_NO_ID;
}

/* Moves a location's process or thread to the first of its line. */
static inline void lw_location_go_to_first(struct lw_location *location, enum lw_axis axis)
{
    uint32_t *first = axis == LW_AXIS_PROCESS ? &location->first_process : &location->first_thread;
    location->on[axis] = *first != LW_NO_ID ? *first : location->on[axis];
    *first = LW_NO_ID;
}

static inline bool lw_axis_is_text(enum lw_axis axis)
{
    return axis == LW_AXIS_NODE || axis == LW_AXIS_DEVICE;
}

/* Text, like everything below that is interned, stays where it is as the table grows. */
static inline const char *lw_table_text(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->texts, id);
}

static inline const char *lw_table_parameter_name(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->parameter_names, id);
}

static inline const struct lw_phase *lw_table_phase(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->phases, id);
}

static inline const struct lw_metric *lw_table_metric(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->metrics, id);
}

static inline const struct lw_case *lw_table_case(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->cases, id);
}

static inline const struct lw_parameter *lw_table_case_parameters(const struct lw_table *table,
                                                                  uint32_t id, size_t *count)
{
    return lw_table_parameters(table, lw_table_case(table, id)->parameters, count);
}

/* Whether the phase stands for the whole launch: it is the root, outside all repetitions. */
static inline bool lw_table_is_launch_total(const struct lw_table *table, uint32_t case_id,
                                            uint32_t phase)
{
    return phase == LW_ROOT && lw_table_case(table, case_id)->benchmark == LW_NO_ID;
}

static inline const struct lw_location *lw_table_location(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->locations, id);
}

static inline const struct lw_warning *lw_table_warning(const struct lw_table *table, uint32_t id)
{
    return lw_intern_object(&table->warnings, id);
}

/* Never NULL. A copy of detail 0 is the start for a new one. */
static inline const struct lw_detail *lw_table_detail(const struct lw_table *table, uint32_t id)
{
    return &table->details.items[id];
}

static inline long double lw_table_exact_value(const struct lw_table *table,
                                               const struct lw_sample *sample)
{
    return (long double)sample->value + lw_table_detail(table, sample->detail)->excess;
}

#endif
