#include "runtime/adoption.h"

#include "runtime/dictionary.h"
#include "runtime/marker.h"
#include "runtime/unmeasured.h"
#include "runtime/warning.h"

lw_parent_t lw_phase_parent(void)
{
    return lw_here.thread ? lw_innermost_measured(lw_here.thread)->phase : 0;
}

/* It takes no lock for a parent that the thread has had before. */
static bool is_phase(const struct lw_thread *thread, lw_parent_t parent)
{
    if (parent < UINT32_MAX && lw_thread_find(thread, lw_key((uint32_t)parent, LW_KEY_ANCHOR)))
        return true;
    if (!lw_lock())
        return false;
    const bool is_known = parent < lw_dictionary_count(LW_WORD_PHASE);
    lw_unlock();
    return is_known;
}

void lw_phase_adopt(lw_parent_t parent)
{
    struct lw_thread *thread = lw_thread();
    lw_markers_keep_parent();
    /* In a parallel region, the thread that gave out the parent comes here too. */
    if (!thread || parent == lw_phase_parent())
        return;
    if (!lw_node_is_anchor(lw_innermost_measured(thread)) || thread->unmeasured.depth > 0) {
        LW_WARN("late-adopt", "lw_adopt is ignored in a thread that has a phase open; call it "
                              "before the thread's phases begin");
        return;
    }
    if (!is_phase(thread, parent)) {
        LW_WARN("bad-parent", "lw_adopt is ignored: its argument did not come from lw_parent");
        return;
    }
    struct lw_node *anchor = lw_thread_anchor(thread, (uint32_t)parent);
    if (anchor)
        lw_here.current = anchor;
}
