#include "runtime/counts.h"

#include "base/quantity.h"
#include "runtime/choice.h"
#include "runtime/dictionary.h"
#include "runtime/process.h"
#include "runtime/repetition.h"
#include "runtime/spans.h"
#include "runtime/warning.h"

struct slot {
    struct lw_node *node;
    struct lw_sum sum;
    const char *reason; /* the last one, and its id */
    uint32_t reason_id;
    bool is_plain; /* a count with nothing to remark on so far */
};

struct lw_counts {
    uint64_t context, calls;
    uint32_t location;
    struct lw_node *cost, *inner_cost; /* the latter may be NULL */
    struct slot slots[];
};

struct lw_counts *lw_counts_create(uint32_t phase)
{
    const size_t count = lw_choice.counters.count;
    struct lw_counts *counts = lw_allocate(1, sizeof *counts + count * sizeof *counts->slots);
    bool is_whole = counts && lw_lock();
    if (is_whole) {
        for (size_t i = 0; is_whole && i < count; i++) {
            const bool is_peak = lw_choice.counters.items[i].kind == LW_KIND_PEAK;
            counts->slots[i].node =
                lw_node_create(phase, lw_choice.metrics[i], is_peak ? LW_KNOWN_EXTREMES : 0);
            is_whole = counts->slots[i].node;
        }
        counts->cost = lw_node_create(phase, lw_choice.cost_metric, 0);
        if (lw_choice.inner_cost_metric != LW_NO_ID)
            is_whole = is_whole &&
                       (counts->inner_cost = lw_node_create(phase, lw_choice.inner_cost_metric, 0));
        lw_unlock();
    }
    if (is_whole && counts->cost)
        return counts;
    lw_warn_of_memory();
    free(counts);
    return NULL;
}

static uint32_t reason_id(struct slot *slot, const char *reason)
{
    if (reason != slot->reason && lw_lock()) {
        slot->reason = reason;
        slot->reason_id = lw_dictionary_add_reason(reason);
        lw_dictionary_use(LW_WORD_REASON, slot->reason_id);
        lw_unlock();
    }
    return slot->reason_id;
}

/* A reading may be a whole period old. A call that is shorter still has a flag. */
static void warn_if_coarse(const struct lw_node *node, const struct lw_counter *counter,
                           const struct lw_amount *amount)
{
    static struct lw_cause cause;
    if (amount->missing || amount->length_ns < counter->update_ns ||
        amount->length_ns / LW_ENOUGH_UPDATES >= counter->update_ns || lw_cause_recurs(&cause) ||
        !lw_lock())
        return;
    struct lw_buffer path = {0};
    lw_dictionary_add_path(node->phase, &path);
    if (!lw_repetition_is_warmup())
        lw_warn(
            &cause, "coarse-counter",
            "%.100s changes only every %s, and %s%.200s%s lasted under %d times that, so a good "
            "part of its figure may be that of what ran before it; count a longer phase",
            counter->name, lw_format_quantity((double)counter->update_ns / 1e9, "s").text,
            node->phase ? "a call of phase \"" : "a repetition", lw_buffer_text(&path),
            node->phase ? "\"" : "", LW_ENOUGH_UPDATES);
    lw_buffer_free(&path);
    lw_unlock();
}

/* The node is given the sum anew, since a later call can change the scale of earlier ones. */
__attribute__((noinline)) static void restate(struct slot *slot, const struct lw_counter *counter,
                                              const struct lw_counts *counts,
                                              struct lw_queue *queue,
                                              const struct lw_amount *amount)
{
    warn_if_coarse(slot->node, counter, amount);
    lw_sum_add(&slot->sum, counter, amount);
    const struct lw_amount *sum = &slot->sum.amount;
    struct lw_call call = {.context = counts->context,
                           .location = counts->location,
                           .amount = sum->value,
                           .flags = sum->flags,
                           .missing = sum->missing ? reason_id(slot, sum->missing) : 0,
                           .coverage =
                               sum->running_ns < sum->enabled_ns ? lw_amount_coverage(sum) : 0,
                           .replaces = counter->kind != LW_KIND_PEAK};
    if (counter->kind == LW_KIND_PEAK && !amount->missing)
        call.amount = amount->value;
    if (counter->kind == LW_KIND_GAUGE &&
        __builtin_mul_overflow(sum->value, counts->calls, &call.amount)) {
        call.amount = UINT64_MAX;
        call.flags |= LW_FLAG_SATURATED;
    }
    lw_tally_add(queue, slot->node, &call);
    if (!sum->missing)
        LW_STORE(slot->node->missing, 0);
    slot->is_plain = counter->kind == LW_KIND_COUNT && !sum->missing && sum->flags == 0 &&
                     counter->update_ns == 0;
}

/* A node that is queued for the harvest already needs nothing but its total. */
static inline bool add_plainly(struct lw_node *node, uint64_t amount)
{
    uint64_t total;
    if (!LW_ACQUIRE(node->queued) || __builtin_add_overflow(node->total, amount, &total))
        return false;
    lw_node_add(node, amount, total, 0);
    return true;
}

void lw_counts_add(struct lw_counts *counts, struct lw_queue *queue, const struct lw_call *call,
                   const struct lw_amount *amounts)
{
    const size_t count = lw_choice.counters.count;
    if (counts->context != call->context || counts->location != call->location) {
        counts->context = call->context;
        counts->location = call->location;
        counts->calls = 0;
        for (size_t i = 0; i < count; i++) {
            counts->slots[i].sum = (struct lw_sum){0};
            counts->slots[i].is_plain = false;
        }
    }
    counts->calls++;
    for (size_t i = 0; i < count; i++) {
        struct slot *slot = &counts->slots[i];
        const struct lw_amount *amount = &amounts[i];
        if (slot->is_plain && !amount->missing && amount->flags == 0 &&
            add_plainly(slot->node, amount->value)) {
            slot->sum.amount.counted += amount->counted;
            slot->sum.amount.enabled_ns += amount->enabled_ns;
            slot->sum.amount.running_ns += amount->running_ns;
        } else {
            restate(slot, &lw_choice.counters.items[i], counts, queue, amount);
        }
    }
}

void lw_counts_add_to_span(struct lw_counts *counts, const struct lw_thread *thread,
                           const struct lw_amount *amounts)
{
    for (size_t i = 0; thread->tape && i < lw_choice.counters.count; i++) {
        const struct lw_amount *amount = &amounts[i];
        lw_span_add_amount(thread,
                           &(struct lw_tape_amount){
                               lw_choice.metrics[i], amount->flags,
                               amount->missing ? reason_id(&counts->slots[i], amount->missing) : 0,
                               amount->value});
    }
}

__attribute__((noinline)) static void add_ticks(struct lw_node *node, struct lw_queue *queue,
                                                const struct lw_call *call, uint64_t ticks)
{
    lw_tally_add(queue, node, &(struct lw_call){call->context, call->location, .amount = ticks});
}

void lw_counts_add_cost(struct lw_counts *counts, struct lw_queue *queue,
                        const struct lw_call *call, uint64_t cost_ticks)
{
    if (counts->calls == 1 || !add_plainly(counts->cost, cost_ticks))
        add_ticks(counts->cost, queue, call, cost_ticks);
}

void lw_counts_add_inner_cost(struct lw_counts *counts, struct lw_queue *queue,
                              const struct lw_call *call, uint64_t inner_ticks)
{
    if (counts->inner_cost)
        add_ticks(counts->inner_cost, queue, call, inner_ticks);
}
