/*
 * A node of the live segment: the running tally of one phase and metric on one thread.
 *
 * One thread writes a node, without a lock. Others read it at any moment, also from another
 * process, and also after the writer was killed in the middle of an update. `sequence` makes that
 * safe. It grows by LW_STEP with each call, and its low bits say what is under way:
 *   LW_ADDING    the redo fields hold the call that is being added, so a reader can finish the job
 *   LW_STARTING  the node is being emptied or stated anew, and cannot be read
 */
#ifndef LW_RECORD_NODE_H
#define LW_RECORD_NODE_H

#include "record/entry.h"

/* For a field that another thread may touch at the same time. These cost a plain move. */
#define LW_LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define LW_STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)
#define LW_ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define LW_PUBLISH(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

enum {
    LW_ADDING = 1,
    LW_STARTING = 2,
    LW_STEP = 4,
    LW_CALLS_WITHOUT_HISTOGRAM = 2 /* the minimum and maximum say everything about that many */
};

/* What a phase's end has to do beside its tally. The quick path tests them all at once. */
enum {
    LW_EXTRA_AMOUNTS = 1,  /* it has had bytes or items */
    LW_EXTRA_SPANS = 2,    /* its calls go on the timeline, */
    LW_EXTRA_REGION = 4,   /* as a region's */
    LW_EXTRA_MARKER = 8,   /* or a marker's, */
    LW_EXTRA_EXCLUDED = 16 /* and the open one's start has been moved */
};

/*
 * A window on the buckets. A wider one takes its place when a call falls outside.
 *
 * It lags by one call, whose amount is in redo_amount. With speculative store bypass disabled, as
 * on many hosts, the next clock read waits for every earlier store's address. A bucket that is
 * chosen by the read just before would put a third on the cost of a pair.
 */
struct lw_histogram {
    uint32_t first, count;
    uint64_t calls[];
};

struct lw_node {
    /* The call that is open. */
    uint64_t key; /* the parent's id, and below it the name's */
    struct lw_node *parent;
    union {
        uint64_t start_ticks;
        uint64_t thread_location; /* of an anchor, which is never open */
    };
    union {
        uint64_t inner_ticks;    /* of a phase: the time of the phases nested in it */
        uint64_t pending_amount; /* of bytes or items: what the call has so far */
        uint64_t stated_calls;   /* of a tally that is stated whole, not added to */
    };
    uint64_t open_context;  /* where the call began; LW_NO_CONTEXT while there is none */
    uint64_t quick_context; /* a call that begins and ends in this context needs no checks */
    struct lw_histogram *histogram;
    uint32_t id;
    bool queued;       /* for the next harvest */
    bool is_pending;   /* an amount is still to be added, or a device's time to come in */
    uint8_t is_stated; /* no bool, since another process reads it and may find any byte */
    uint8_t extras;    /* LW_EXTRA_ bits */

    /* The tally. */
    uint64_t sequence;
    uint64_t total, self, min, max;
    uint64_t redo_total, redo_self, redo_amount;
    uint64_t epoch; /* `sequence` when the tally was empty */
    uint64_t context;
    uint32_t phase, metric, location, flags, missing;
    uint16_t known;
    uint16_t owed_bucket; /* 1 + the last call's place in the window; 0 if it has none */
    union {
        uint64_t coverage_bits;
        uint64_t excluded_ticks; /* with LW_EXTRA_EXCLUDED: how far start_ticks has been moved */
    };

    uint64_t unclosed_calls;
    struct lw_node *next;    /* in the segment's list of all nodes */
    struct lw_node *amounts; /* of a phase, its first bytes, items or counter; of those, the next */
    struct lw_node *next_queued;

    /* What the journal has of it. Written under the process's lock. */
    uint64_t harvested_sequence, harvested_epoch, harvested_calls, harvested_total;
    uint64_t earlier_calls, earlier_total; /* of the epochs before that one, for a live view */
};

static inline uint64_t lw_node_excluded_ticks(const struct lw_node *node)
{
    return LW_LOAD(node->extras) & LW_EXTRA_EXCLUDED ? LW_LOAD(node->excluded_ticks) : 0;
}

/* Any thread may end a marker's span, and then takes it from this count. */
static inline void lw_node_count_unclosed(struct lw_node *node)
{
    __atomic_add_fetch(&node->unclosed_calls, 1, __ATOMIC_RELAXED);
}

/* A consistent copy of a node's tally. */
struct lw_node_copy {
    struct lw_tally tally;
    uint64_t sequence;
    uint64_t last_amount; /* of the call that the histogram lacks */
};

/* False if the node is empty, or changed during each of many attempts. */
bool lw_node_read(const struct lw_node *node, struct lw_node_copy *copy);

/*
 * Adds the copy as an entry, with the node's histogram, which may be NULL. Adds nothing if the node
 * has started afresh since the copy was made.
 */
void lw_node_put(struct lw_buffer *out, const struct lw_node *node, const struct lw_node_copy *copy,
                 const struct lw_histogram *histogram);
/* Adds an entry for the calls that were discarded or are still open, if there are any. */
void lw_node_put_unclosed(struct lw_buffer *out, const struct lw_node *node);

/* For the writer, before lw_node_add: counts the previous call, which must have a bucket. */
static inline void lw_node_pay_bucket(const struct lw_node *node)
{
    uint64_t *calls = &node->histogram->calls[node->owed_bucket - 1];
    LW_STORE(*calls, *calls + 1);
}

/* For the writer: adds one call, but not to the histogram. */
static inline void lw_node_add(struct lw_node *node, uint64_t amount, uint64_t total, uint64_t self)
{
    const uint64_t sequence = node->sequence;
    LW_STORE(node->redo_total, total);
    LW_STORE(node->redo_self, self);
    LW_STORE(node->redo_amount, amount);
    LW_PUBLISH(node->sequence, sequence + LW_ADDING);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    LW_STORE(node->total, total);
    LW_STORE(node->self, self);
    if (__builtin_expect(amount < node->min, 0))
        LW_STORE(node->min, amount);
    if (__builtin_expect(amount > node->max, 0))
        LW_STORE(node->max, amount);
    LW_PUBLISH(node->sequence, sequence + LW_STEP);
    __atomic_thread_fence(__ATOMIC_RELEASE); /* the next call's redo fields come after this */
}

#endif
