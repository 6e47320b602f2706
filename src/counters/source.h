/*
 * What a source of counters is. A source lists and reads raw values; wraps, ceilings, scaling and
 * polling are the meter's. A new source is a file in sources/ and a row in catalog.c.
 */
#ifndef LW_COUNTERS_SOURCE_H
#define LW_COUNTERS_SOURCE_H

#include "base/array.h"
#include "record/entry.h"

#define LW_NS_PER_MS UINT64_C(1000000)
#define LW_NO_MEMORY "there is no memory for counters"

enum {
    LW_TRAIT_USUAL = 1 << 0,      /* meant by the name of its source or instance alone */
    LW_TRAIT_RESTLESS = 1 << 1,   /* never stands still, unless it is stuck */
    LW_TRAIT_SLOW = 1 << 2,       /* too slow to read at a phase's begin or end */
    LW_TRAIT_SPAN = 1 << 3,       /* the source gives the span's value, not a running total */
    LW_TRAIT_UNSCALABLE = 1 << 4, /* what it did not count is unlike what it did */
    LW_TRAIT_OBSCURE = 1 << 5,    /* one of hundreds, listed only on request */
    LW_TRAIT_SUMMED = 1 << 6,     /* over core types, whose times are read one after the other */
    LW_TRAIT_EXCLUSIVE = 1 << 7,  /* two that measure the same work spoil each other's values */
    LW_TRAIT_RESETS = 1 << 8      /* it wraps so rarely that half a turn at once is a reset */
};

/* Its texts are literals or come from lw_keep, so a counter may be copied freely. */
struct lw_counter {
    const char *name, *unit, *description;
    enum lw_kind kind;
    enum lw_extent extent; /* the scope, to users. LW_SCOPE is taken by phases. */
    uint32_t traits;
    double per_unit;                            /* raw steps in one unit */
    uint64_t wrap, ceiling, update_ns, poll_ns; /* as in struct lw_counter_info */
    const char *absent;                         /* why it cannot be read here, if that is known */
    const struct lw_source *source;
    /* For the source to find it again. */
    const char *instance, *path;
    uint64_t key[5];
};

struct lw_counter_list {
    struct lw_counter *items;
    size_t count, capacity;
    bool failed; /* memory ran out */
};

/* Whose work the counters of threads and processes see. */
enum lw_target {
    LW_TARGET_THREAD, /* the thread that opens them */
    LW_TARGET_MAIN_THREAD,
    LW_TARGET_PROCESS, /* with every thread, where the source can */
    LW_TARGET_CHILDREN /* the programs that this process starts and waits for */
};

/* One counter at one moment. A source gets it zeroed. */
struct lw_reading {
    uint64_t value;
    uint64_t enabled_ns, running_ns; /* of a counter that shares its hardware */
    const char *missing;
    uint32_t flags;
    int32_t thread; /* tells threads apart, for a counter of whichever one reads it */
    /* The meter's. */
    uint32_t restarts; /* how often the counter went back */
    uint64_t time_ns;
    uint64_t samples; /* of a gauge, with their sum */
    double sum;
};

/* Takes one point of a counter's series, on a background thread. Time starts at the open. */
typedef void lw_series_sink(const struct lw_counter *counter, uint64_t time_ns, uint64_t value);

/* Some counters of one source, open for reading. */
struct lw_probe {
    struct lw_counter *counters; /* `open` sets `absent` in those that it cannot open */
    size_t count;
    enum lw_target target;
    lw_series_sink *sink; /* may be NULL */
    bool forked;          /* at `close`: this process is a child of the one that opened it */
    void *state;
    const char *caveat; /* what the user should know about all of its values */
    /* A call that should have worked and did not: the errno value, and what to tell the user. */
    int error;
    const char *failure;
};

struct lw_source {
    const char *prefix; /* of its counters' names; several sources may share one */
    const char *title;
    /*
     * The names that are rightly spelt on any machine: PREFIX:INSTANCE:EVENT, or PREFIX:EVENT with
     * no instance. "#" stands for a number and "*" for anything.
     */
    const char *instance;
    const struct lw_counter *events;
    size_t event_count;
    /* If listing loads a library: how the names begin that are worth it. */
    const char *costly_stem;
    /* Its values only grow, and any thread may read them at any time: they need no tracking. */
    bool direct;
    /* Only the thread that opened it may read it. */
    bool thread_bound;

    /* Adds what this machine has, or gives the reason for nothing. NULL: just `events`. */
    const char *(*list)(const struct lw_source *source, struct lw_counter_list *list);
    /* Optional. Adds the names that a library knows, which is too slow for every look-up. */
    const char *(*list_more)(const struct lw_source *source, struct lw_counter_list *list);
    /* Optional. Describes a name beyond the list, or gives false if it is no such name. */
    bool (*find)(const char *event, struct lw_counter *counter);

    void (*open)(struct lw_probe *probe); /* optional, as is `close` */
    void (*close)(struct lw_probe *probe);
    /* Optional. Ends the source's own background work, and leaves it readable. */
    void (*halt)(struct lw_probe *probe);
    /* `since` is what the span's first read gave, or NULL in that read and when polling. */
    void (*read)(struct lw_probe *probe, const struct lw_reading *since, struct lw_reading *now);
    /* Optional. Frees what the first read of a span made. */
    void (*forget)(struct lw_probe *probe, const struct lw_reading *since);
    /* Optional. Zeroes the hardware, to make room under its ceiling, and says whether it did. */
    bool (*reset)(struct lw_probe *probe);
};

#define LW_EVENTS(table) .events = (table), .event_count = LW_COUNT_OF(table)

/*
 * Adds a copy of `event`, named for its source and `instance`, which may be NULL. The result is
 * valid until the next addition, and is a dummy if memory ran out.
 */
struct lw_counter *lw_counter_list_add(struct lw_counter_list *list, const struct lw_source *source,
                                       const char *instance, const struct lw_counter *event);
/* Adds all the source's events for one instance. */
void lw_counter_list_add_events(struct lw_counter_list *list, const struct lw_source *source,
                                const char *instance);
struct lw_counter *lw_counter_list_find(const struct lw_counter_list *list, const char *name);

/* How a record describes the counter. */
static inline struct lw_metric_entry lw_counter_metric(const struct lw_counter *counter)
{
    return (struct lw_metric_entry){lw_span(counter->name), lw_span(counter->unit),
                                    counter->kind,          counter->extent,
                                    LW_ENCODING_INTEGER,    counter->per_unit};
}

/* Marks all of a probe's counters as absent, or all of its readings as missing. */
void lw_probe_refuse(struct lw_probe *probe, const char *reason);
void lw_probe_miss(const struct lw_probe *probe, struct lw_reading *now, const char *reason);

#endif
