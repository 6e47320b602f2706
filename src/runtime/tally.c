#include "runtime/tally.h"

#include "runtime/arena.h"
#include "runtime/dictionary.h"
#include "runtime/harvest.h"
#include "runtime/process.h"

#define LARGEST_IN_HISTOGRAM ((UINT64_C(1) << 62) - 1)

enum {
    FIRST_WINDOW_BUCKETS = 2 * LW_OCTAVE_BUCKETS - 1 /* with the header, four cache lines */
};

struct lw_queue lw_shared_queue;

struct lw_node *lw_node_create(uint32_t phase, uint32_t metric, uint32_t known)
{
    static uint32_t last_id; /* goes on after a fork, so a scope from before it matches no node */
    if (!lw_dictionary_use(LW_WORD_PHASE, phase) || !lw_dictionary_use(LW_WORD_METRIC, metric))
        return NULL;
    struct lw_node *node = lw_arena_allocate(sizeof *node, LW_CACHE_LINE_BYTES);
    if (!node)
        return NULL;
    node->id = ++last_id;
    node->phase = phase;
    node->metric = metric;
    node->known = (uint16_t)known;
    node->next = lw_segment->nodes;
    LW_PUBLISH(lw_segment->nodes, node);
    return node;
}

static void enqueue(struct lw_queue *queue, struct lw_node *node)
{
    if (LW_ACQUIRE(node->queued))
        return;
    LW_STORE(node->queued, true);
    node->next_queued = LW_LOAD(queue->first);
    while (!__atomic_compare_exchange_n(&queue->first, &node->next_queued, node, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        ;
}

static uint64_t begin_rewrite(struct lw_node *node)
{
    const uint64_t sequence = node->sequence;
    LW_STORE(node->sequence, sequence + LW_STARTING);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    return sequence + LW_STEP;
}

/* Empties the node if it holds another context or location. */
static void turn_to(struct lw_node *node, uint64_t context, uint32_t location)
{
    if (node->context == context && node->location == location)
        return;
    if (node->sequence != node->epoch && node->sequence != LW_ACQUIRE(node->harvested_sequence) &&
        lw_lock()) {
        lw_harvest_node(node);
        lw_unlock();
    }
    const uint64_t sequence = begin_rewrite(node);
    LW_STORE(node->quick_context, LW_NO_CONTEXT);
    LW_STORE(node->epoch, sequence);
    LW_STORE(node->context, context);
    LW_STORE(node->location, location);
    LW_STORE(node->total, 0);
    LW_STORE(node->self, 0);
    LW_STORE(node->min, UINT64_MAX);
    LW_STORE(node->max, 0);
    LW_STORE(node->flags, 0);
    LW_STORE(node->missing, 0);
    LW_STORE(node->coverage_bits, 0);
    node->owed_bucket = 0;
    LW_PUBLISH(node->sequence, sequence);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

/* At least doubles the window, so those that a node outgrows sum to less than its last. */
static bool widen(struct lw_node *node, uint32_t bucket)
{
    const struct lw_histogram *old = node->histogram;
    const uint32_t low = old ? LW_MIN(old->first, bucket) : bucket;
    const uint32_t high = old ? LW_MAX(old->first + old->count - 1, bucket) : bucket;
    uint32_t count = old ? old->count * 2 + 1 : FIRST_WINDOW_BUCKETS;
    while (count <= high - low)
        count = count * 2 + 1;
    /* Calls stray far upward and little downward, so that is where most of the room goes. */
    const uint32_t first = low - LW_MIN(low, (count - (high - low + 1)) / 3);
    count = LW_MIN(count, lw_bucket_of(LARGEST_IN_HISTOGRAM) + 1 - first);

    if (!lw_lock())
        return false;
    struct lw_histogram *wider =
        lw_arena_allocate(sizeof *wider + count * sizeof *wider->calls, LW_CACHE_LINE_BYTES);
    if (wider) {
        *wider = (struct lw_histogram){first, count};
        if (old)
            memcpy(wider->calls + (old->first - first), old->calls,
                   old->count * sizeof *old->calls);
        LW_PUBLISH(node->histogram, wider);
    }
    lw_unlock();
    return wider != NULL;
}

/* Counts the call that was owed, and owes this one. */
static void owe_bucket(struct lw_node *node, uint64_t amount)
{
    if (node->histogram && node->owed_bucket != 0)
        lw_node_pay_bucket(node);
    node->owed_bucket = 0;
    if (amount == 0 || amount > LARGEST_IN_HISTOGRAM)
        return;
    const uint32_t bucket = lw_bucket_of(amount);
    if ((node->histogram && bucket - node->histogram->first < node->histogram->count) ||
        widen(node, bucket))
        node->owed_bucket = (uint16_t)(bucket - node->histogram->first + 1);
}

/* Until now the extremes were the only two calls. */
static void start_histogram(struct lw_node *node)
{
    for (uint32_t i = 0; node->histogram && i < node->histogram->count; i++)
        LW_STORE(node->histogram->calls[i], 0);
    owe_bucket(node, node->min);
    owe_bucket(node, node->max);
}

static void set_missing(struct lw_node *node, uint32_t reason)
{
    if (reason == node->missing || !lw_lock())
        return;
    if (!lw_dictionary_use(LW_WORD_REASON, reason))
        LW_STORE(node->flags, node->flags | LW_FLAG_DROPPED);
    else
        LW_STORE(node->missing, reason);
    lw_unlock();
}

bool lw_tally_add(struct lw_queue *queue, struct lw_node *node, const struct lw_call *call)
{
    turn_to(node, call->context, call->location);
    const uint64_t earlier_calls = (node->sequence - node->epoch) / LW_STEP;
    if (call->with_histogram && earlier_calls >= LW_CALLS_WITHOUT_HISTOGRAM) {
        if (earlier_calls == LW_CALLS_WITHOUT_HISTOGRAM)
            start_histogram(node);
        owe_bucket(node, call->amount);
    }
    uint64_t total = call->amount;
    uint32_t flags = LW_LOAD(node->flags) | call->flags | LW_LOAD(lw_now.flags);
    if (!call->replaces && __builtin_add_overflow(node->total, call->amount, &total)) {
        total = UINT64_MAX;
        flags |= LW_FLAG_SATURATED;
    }
    LW_STORE(node->flags, flags);
    if (call->missing)
        set_missing(node, call->missing);
    if (call->coverage > 0)
        LW_STORE(node->coverage_bits, lw_real_bits(call->coverage));
    lw_node_add(node, call->amount, total, node->self + call->self);
    enqueue(queue, node);
    return node->owed_bucket != 0;
}

void lw_tally_state(struct lw_queue *queue, struct lw_node *node, const struct lw_tally *tally)
{
    turn_to(node, tally->context, tally->location);
    const uint64_t sequence = begin_rewrite(node);
    LW_STORE(node->is_stated, true);
    LW_STORE(node->stated_calls, tally->calls);
    LW_STORE(node->total, tally->total);
    LW_STORE(node->known, (uint16_t)tally->known);
    LW_STORE(node->min, tally->min);
    LW_STORE(node->max, tally->max);
    LW_STORE(node->self, tally->self);
    LW_STORE(node->flags, tally->flags | lw_now.flags);
    LW_STORE(node->coverage_bits, lw_real_bits(tally->coverage));
    set_missing(node, tally->missing);
    LW_PUBLISH(node->sequence, sequence);
    enqueue(queue, node);
}
