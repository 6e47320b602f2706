/* The writer's side of a node. Only one thread, or whoever holds the lock, writes a given node. */
#ifndef LW_RUNTIME_TALLY_H
#define LW_RUNTIME_TALLY_H

#include "record/node.h"

/* Nodes that have changed since the last harvest. Their writer adds, and the harvest takes all. */
struct lw_queue {
    struct lw_node *first;
};

/* For the nodes that are written under the lock. */
extern struct lw_queue lw_shared_queue;

struct lw_call {
    uint64_t context;
    uint32_t location;
    uint64_t amount, self;
    uint32_t flags;
    uint32_t missing; /* the id of a reason: the whole tally then has no value */
    double coverage;  /* replaces the tally's, unless it is 0 */
    bool with_histogram;
    bool replaces; /* the amount becomes the total, as for LW_ENCODING_REAL */
};

/* The call from one reading of the clock to another. If it went back, that is no time. */
static inline struct lw_call lw_timed_call(uint64_t context, uint32_t location,
                                           uint64_t start_ticks, uint64_t end_ticks)
{
    const uint64_t ticks = end_ticks - start_ticks;
    return (struct lw_call){context, location, .amount = ticks > INT64_MAX ? 0 : ticks,
                            .flags = ticks > INT64_MAX ? LW_FLAG_CLOCK_STEP : 0U};
}

/* A call belongs to the repetition that it began in, or else to the parameters at its end. */
static inline uint64_t lw_context_of_call(uint64_t begun_in, uint64_t outside)
{
    return lw_context_is_repetition(begun_in) ? begun_in : outside;
}

/*
 * The call that is open in a phase's or a marker's node, if it ends now. It is built in one piece:
 * changing a copy of another's result stalls on the stores, which costs a marker a third more.
 */
static inline struct lw_call lw_node_call(const struct lw_node *node, uint32_t location,
                                          uint64_t outside, uint64_t end_ticks, uint32_t flags)
{
    const bool stepped_back = end_ticks - node->start_ticks > INT64_MAX;
    const uint64_t ticks = stepped_back ? 0 : end_ticks - node->start_ticks;
    return (struct lw_call){.context = lw_context_of_call(node->open_context, outside),
                            .location = location,
                            .amount = ticks,
                            .self = ticks - LW_MIN(node->inner_ticks, ticks),
                            .flags = flags | (stepped_back ? LW_FLAG_CLOCK_STEP : 0U),
                            .with_histogram = true};
}

/* Needs the lock. NULL if an id is unknown or memory has run out. */
struct lw_node *lw_node_create(uint32_t phase, uint32_t metric, uint32_t known);

/*
 * Takes the lock only for a wider histogram, a new reason, or if the node still holds another
 * context that no harvest has seen. Gives true if more calls like it need only lw_node_add.
 */
bool lw_tally_add(struct lw_queue *queue, struct lw_node *node, const struct lw_call *call);
/* Needs the lock. See lw_intake_state. */
void lw_tally_state(struct lw_queue *queue, struct lw_node *node, const struct lw_tally *tally);

#endif
