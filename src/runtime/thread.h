/* What the runtime keeps for a thread: its nodes, and where among them it is. */
#ifndef LW_RUNTIME_THREAD_H
#define LW_RUNTIME_THREAD_H

#include "base/array.h"
#include "base/hash.h"
#include "runtime/process.h"
#include "runtime/tally.h"

/* The lower half of a node's key is a name's id, with these beside it, or LW_KEY_ANCHOR. */
#define LW_KEY_GENERAL (UINT32_C(1) << 31) /* matches no site, so it keeps off the quick path */
#define LW_KEY_AMOUNT (UINT32_C(1) << 30)  /* the id is a metric's */
#define LW_KEY_REGION (UINT32_C(1) << 29)  /* see runtime/region.h */
#define LW_KEY_BESIDE (UINT32_C(1) << 28)  /* a region whose path leaves out those below it */
#define LW_KEY_ANCHOR UINT32_MAX           /* the root, or an adopted parent: never open itself */
/* No other node has both bits, so no site of the program's finds a marker's. */
#define LW_KEY_MARKER (LW_KEY_AMOUNT | LW_KEY_BESIDE)

enum {
    LW_UNMEASURED_NAMES = 8
};

struct lw_open_region {
    const struct lw_nest *nest;
    struct lw_node *node; /* NULL if it goes untimed */
};

/* It passes to a later thread, with its nodes, when its own has ended. */
struct lw_thread {
    struct lw_thread *next;
    bool is_taken;
    uint32_t number, location;
    uint32_t first_number, first_location; /* of the first thread that had it */
    struct lw_tape *tape;                  /* NULL without a timeline */
    struct lw_queue queue;
    struct lw_node *root;
    struct lw_node **slots; /* a hash table; a free slot holds &lw_no_node */
    uint32_t slot_mask, node_count;

    /* Open phases that have no node, for depth or for memory. They lie inside `measured`. */
    struct {
        uint64_t depth, context;
        struct lw_node *measured;
        uint32_t names[LW_UNMEASURED_NAMES];
    } unmeasured;

    LW_ARRAY(uint64_t) nested_passes; /* the scopes of repetitions that are measured as phases */
    LW_ARRAY(struct lw_open_region) regions;
    struct lw_thread_counting *counting;
    struct lw_marker_stack *markers;
};

/* All that the quick path needs. Until a thread first measures, nothing can be found in it. */
struct lw_here {
    struct lw_node *current; /* the innermost open phase, or an anchor, or &lw_no_node */
    struct lw_node *const *slots;
    uint32_t slot_mask;
    struct lw_thread *thread;

    /* For wrapped calls. */
    const struct lw_nest *regions; /* those that `current` is known to lie in */
    struct lw_node *lender;        /* what is current again when the open call ends, or NULL */
    struct lw_node *last_call;
    bool has_markers;
};

extern __attribute__((visibility("hidden"))) struct lw_node lw_no_node;
extern __attribute__((visibility("hidden"))) struct lw_node *const lw_no_slots[1];
#define LW_NOWHERE                                                                                 \
    {                                                                                              \
        .current = &lw_no_node, .slots = lw_no_slots                                               \
    }

#ifdef LW_AMALGAMATION
LW_THREAD_LOCAL struct lw_here lw_here = LW_NOWHERE;
#else
extern LW_THREAD_LOCAL struct lw_here lw_here;
#endif
extern struct lw_thread *lw_threads; /* under the lock */

struct lw_thread *lw_thread_join(void);

/* The calling thread, for a public call. NULL if it cannot measure, or is inside the library. */
static inline struct lw_thread *lw_thread(void)
{
    return lw_here.thread && lw_holding.depth == 0 ? lw_here.thread : lw_thread_join();
}

static inline uint64_t lw_key(uint32_t upper, uint32_t lower)
{
    return (uint64_t)upper << 32 | lower;
}

static inline uint32_t lw_key_hash(uint64_t key)
{
    return (uint32_t)(key * LW_HASH_MULTIPLIER >> 36);
}

static inline uint32_t lw_node_name(const struct lw_node *node)
{
    return (uint32_t)node->key & ~LW_KEY_GENERAL;
}

static inline bool lw_node_is_anchor(const struct lw_node *node)
{
    return (uint32_t)node->key == LW_KEY_ANCHOR;
}

static inline bool lw_node_is_marker(const struct lw_node *node)
{
    return (node->key & LW_KEY_MARKER) == LW_KEY_MARKER && !lw_node_is_anchor(node);
}

static inline void lw_thread_prefetch(const struct lw_thread *thread, uint64_t key)
{
    __builtin_prefetch(&thread->slots[lw_key_hash(key) & thread->slot_mask]);
}

/* Finds a node by its key, whether or not that has LW_KEY_GENERAL. NULL if there is none. */
struct lw_node *lw_thread_find(const struct lw_thread *thread, uint64_t key);
/* The node that the thread's phases under `phase` hang from. NULL after a warning. */
struct lw_node *lw_thread_anchor(struct lw_thread *thread, uint32_t phase);
/* These two need the lock. The first gives NULL after a warning. */
struct lw_node *lw_thread_add(struct lw_thread *thread, uint64_t key, struct lw_node *parent,
                              uint32_t phase, uint32_t metric, uint32_t known);

void lw_threads_after_fork(void);

#endif
