/*
 * Regions: phases that need not nest with the others. See lapwing/layer.h.
 *
 * A region's node is timed from its begin to its end, whatever happens to the thread's stack. If an
 * outer phase ends first, the node only leaves the stack. If the region ends first, its node stays
 * there, closed, until the phases inside it have ended.
 */
#ifndef LW_RUNTIME_REGION_H
#define LW_RUNTIME_REGION_H

#include "runtime/thread.h"

enum {
    LW_DEEPEST_NEST = 32
};

/* Regions that are open one inside the other. Equal nests are one object, which is never freed. */
struct lw_nest {
    size_t count;
    struct lw_name *names[LW_DEEPEST_NEST]; /* from the outermost */
};

/* As lw_here.regions: it matches no nest, so the next wrapped call looks at the stack. */
extern const struct lw_nest lw_unknown_nest;

static inline bool lw_node_is_region(const struct lw_node *node)
{
    return ((uint32_t)node->key & LW_KEY_REGION) && !lw_node_is_anchor(node);
}

static inline bool lw_node_is_ended_region(const struct lw_node *node)
{
    return lw_node_is_region(node) && node->open_context == LW_NO_CONTEXT;
}

/* Takes the innermost node, which is a region's, off the stack. */
static inline void lw_region_step_out(void)
{
    lw_here.current = lw_here.current->parent;
    lw_here.regions = &lw_unknown_nest;
}

static inline void lw_regions_drop_ended(void)
{
    while (lw_node_is_ended_region(lw_here.current))
        lw_region_step_out();
}

uint32_t lw_region_begin(const char *text);
void lw_region_end(void);
void lw_regions_end_all(struct lw_thread *thread);
/* Steps out of the regions that hide the innermost phase, if there is such a phase. */
void lw_regions_uncover_phase(void);
/* Puts the thread into the process's regions. Sets lw_here.lender if that is for one call only. */
void lw_region_follow(void);

#endif
