#include "runtime/awaited.h"

#include "runtime/intake.h"
#include "runtime/process.h"
#include "runtime/tally.h"
#include "runtime/thread.h"
#include "runtime/warning.h"

/* By phase: one for threads, then one for devices. None of them ever has a tally. */
static LW_ARRAY(struct lw_node *) nodes;

static void add(size_t index, uint32_t phase, bool is_on_device)
{
    if (!lw_array_extend(&nodes, index + 1)) {
        lw_warn_of_memory();
        return;
    }
    if (!nodes.items[index])
        nodes.items[index] = lw_node_create(phase, LW_METRIC_TIME, 0);
    struct lw_node *node = nodes.items[index];
    if (!node)
        return;
    node->is_pending = is_on_device;
    if (node->open_context == LW_NO_CONTEXT)
        LW_STORE(node->open_context, lw_now.context);
    else
        lw_node_count_unclosed(node);
}

/* A forked child may end a call that only its parent has counted. */
static void take(size_t index)
{
    struct lw_node *node = index < nodes.count ? nodes.items[index] : NULL;
    if (node && node->unclosed_calls > 0)
        LW_STORE(node->unclosed_calls, node->unclosed_calls - 1);
    else if (node)
        LW_STORE(node->open_context, LW_NO_CONTEXT);
}

void lw_awaited_count(uint32_t phase, bool is_on_device, bool begins)
{
    if (phase == LW_NO_ID || !lw_lock())
        return;
    const size_t index = 2 * (size_t)phase + is_on_device;
    if (begins)
        add(index, phase, is_on_device);
    else
        take(index);
    lw_unlock();
}

void lw_awaited_after_fork(void)
{
    nodes.count = 0;
}
