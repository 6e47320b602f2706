#include "runtime/harvest.h"

#include "runtime/arena.h"
#include "runtime/digest.h"
#include "runtime/journal.h"
#include "runtime/phase.h"
#include "runtime/stream.h"

void lw_harvest_node(struct lw_node *node)
{
    struct lw_node_copy copy;
    if (!lw_node_read(node, &copy) || copy.sequence == node->harvested_sequence)
        return;
    if (lw_journal_is_recording()) {
        struct lw_buffer *entry = lw_journal_draft();
        lw_node_put(entry, node, &copy, LW_ACQUIRE(node->histogram));
        lw_journal_add(entry);
    }
    if (copy.tally.epoch != node->harvested_epoch) {
        LW_STORE(node->earlier_calls, node->earlier_calls + node->harvested_calls);
        LW_STORE(node->earlier_total, node->earlier_total + node->harvested_total);
        LW_STORE(node->harvested_calls, 0);
        LW_STORE(node->harvested_total, 0);
        LW_STORE(node->harvested_epoch, copy.tally.epoch);
    }
    lw_digest_add(&copy.tally, node->harvested_calls, node->harvested_total);
    LW_STORE(node->harvested_calls, copy.tally.calls);
    LW_STORE(node->harvested_total, copy.tally.total);
    /* Last, since it lets the node's thread start afresh. */
    LW_PUBLISH(node->harvested_sequence, copy.sequence);
}

bool lw_harvest_queue(struct lw_queue *queue)
{
    if (!LW_LOAD(queue->first))
        return false;
    struct lw_node *node = __atomic_exchange_n(&queue->first, NULL, __ATOMIC_ACQUIRE);
    while (node) {
        struct lw_node *next = node->next_queued;
        LW_PUBLISH(node->queued, false);
        /* The node's next call then takes the general path, which queues it again. */
        LW_STORE(node->quick_context, LW_NO_CONTEXT);
        lw_harvest_node(node);
        node = next;
    }
    return true;
}

bool lw_harvest(void)
{
    bool any = lw_harvest_queue(&lw_shared_queue);
    for (struct lw_thread *thread = lw_threads; thread; thread = thread->next)
        any |= lw_harvest_queue(&thread->queue);
    return any;
}

void lw_harvest_all(void)
{
    lw_harvest();
    for (struct lw_node *node = lw_segment->nodes; node; node = node->next)
        lw_harvest_node(node);
}

#define LACKS_TIME                                                                                 \
    "still lacked its device's time at exit, which lw_cuda_close or lw_pending_end gives"

void lw_harvest_unclosed(void)
{
    for (const struct lw_node *node = lw_segment->nodes; node; node = node->next) {
        if (LW_LOAD(node->open_context) != LW_NO_CONTEXT)
            lw_phase_warn_unclosed(node, node->is_pending ? LACKS_TIME : "was still open at exit");
        struct lw_buffer *entry = lw_journal_draft();
        lw_node_put_unclosed(entry, node);
        lw_journal_add(entry);
    }
}

static void gather_totals(void)
{
    lw_harvest();
    lw_stream_calibrate();
}

void lw_harvest_if_idle(const struct lw_thread *thread, const struct lw_node *ended)
{
    if (!lw_journal_needs_help() || lw_here.current != thread->root ||
        lw_context_is_repetition(LW_LOAD(lw_now.context)) ||
        (ended->sequence - ended->epoch > LW_STEP && ended->redo_amount < LW_LONG_CALL_TICKS) ||
        !lw_journal_is_cheap() || !lw_try_lock())
        return;
    lw_journal_write_if_cheap(gather_totals);
    lw_unlock();
}
