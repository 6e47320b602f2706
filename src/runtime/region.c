#include "runtime/region.h"

#include "runtime/dictionary.h"
#include "runtime/harvest.h"
#include "runtime/phase.h"
#include "runtime/unmeasured.h"
#include "runtime/warning.h"

const struct lw_nest lw_unknown_nest;

/* The innermost of the thread's nodes for which `wanted` holds, or NULL. */
static struct lw_node *find_innermost(struct lw_node *node, bool (*wanted)(const struct lw_node *))
{
    while (!lw_node_is_anchor(node) && !wanted(node))
        node = node->parent;
    return lw_node_is_anchor(node) ? NULL : node;
}

static uint32_t phase_outside_regions(const struct lw_node *node)
{
    uint32_t phase = node->phase;
    for (; !lw_node_is_anchor(node); node = node->parent)
        phase = lw_node_is_region(node) ? node->parent->phase : phase;
    return phase;
}

static bool path_has(uint32_t phase, const struct lw_name *name)
{
    while (phase != 0 && lw_dictionary_phase(phase)->name != name)
        phase = lw_dictionary_phase(phase)->parent;
    return phase != 0;
}

/*
 * The node that puts the thread into a region, or with no name into none. With `is_beside`, its
 * path leaves out the regions on the stack, and what lies inside them.
 */
static struct lw_node *find_node(struct lw_thread *thread, struct lw_node *top,
                                 struct lw_name *name, bool is_beside)
{
    const uint64_t key = lw_key(top->id, (name ? name->id : 0) | LW_KEY_GENERAL | LW_KEY_REGION |
                                             (is_beside ? LW_KEY_BESIDE : 0));
    struct lw_node *node = lw_thread_find(thread, key);
    if (node || !lw_lock())
        return node;
    uint32_t phase = is_beside ? phase_outside_regions(top) : top->phase;
    /* A thread may have adopted a parent inside this very region. */
    const bool is_inside =
        (is_beside || lw_node_is_ended_region(top)) && path_has(phase_outside_regions(top), name);
    if (name && !is_inside)
        phase = lw_dictionary_add_phase(phase, name);
    if (phase != LW_NO_ID)
        node = lw_thread_add(thread, key, top, phase, LW_METRIC_TIME,
                             LW_KNOWN_EXTREMES | LW_KNOWN_SELF);
    lw_unlock();
    return node;
}

static void announce(const struct lw_thread *thread)
{
    const size_t count = thread->regions.count;
    LW_PUBLISH(lw_now.regions, count > 0 ? thread->regions.items[count - 1].nest : NULL);
    lw_here.regions = &lw_unknown_nest;
}

/* Needs the lock. In a nest that is full, the name takes the place of the innermost. */
static const struct lw_nest *nest_with(const struct lw_nest *outer, struct lw_name *name)
{
    static struct lw_intern nests;
    struct lw_nest nest = {.count = outer ? LW_MIN(outer->count, LW_DEEPEST_NEST - 1) : 0};
    for (size_t i = 0; i < nest.count; i++)
        nest.names[i] = outer->names[i];
    nest.names[nest.count++] = name;
    const uint32_t id = lw_intern(&nests, LW_SPAN_OF(nest));
    return id == LW_NO_ID ? NULL : lw_intern_object(&nests, id);
}

static bool push(struct lw_thread *thread, struct lw_name *name, struct lw_node *node)
{
    if (!lw_lock())
        return false;
    const size_t count = thread->regions.count;
    const struct lw_open_region region = {
        nest_with(count > 0 ? thread->regions.items[count - 1].nest : NULL, name), node};
    const bool pushed = region.nest && lw_array_push(&thread->regions, region);
    if (!pushed)
        lw_warn_of_memory();
    lw_unlock();
    return pushed;
}

uint32_t lw_region_begin(const char *text)
{
    struct lw_thread *thread = lw_thread();
    struct lw_name *name = thread ? lw_name_add(text, "a region") : NULL;
    if (!name)
        return LW_NO_ID;
    struct lw_node *node =
        thread->unmeasured.depth > 0
            ? NULL
            : find_node(thread, lw_here.current, name,
                        find_innermost(lw_here.current, lw_node_is_ended_region));
    const bool is_timed = node && node->open_context == LW_NO_CONTEXT;
    if (!push(thread, name, is_timed ? node : NULL))
        return LW_NO_ID;
    announce(thread);
    if (is_timed)
        lw_phase_start(thread, node);
    return node ? node->phase : LW_NO_ID;
}

static void close_node(struct lw_thread *thread, struct lw_node *node)
{
    struct lw_node *const top = lw_here.current, *inside = NULL;
    struct lw_node *at = lw_innermost_measured(thread);
    for (; at != node && !lw_node_is_anchor(at); at = at->parent)
        inside = at;
    const uint64_t parent_inner_ticks = node->parent->inner_ticks;
    lw_here.current = node;
    lw_phase_close_innermost(thread);
    if (top != node)
        lw_here.current = top;
    if (at != node)
        node->parent->inner_ticks = parent_inner_ticks; /* the parent is in another call by now */
    else if (inside)
        LW_STORE(inside->quick_context, LW_NO_CONTEXT); /* its end has this node to drop */
}

void lw_region_end(void)
{
    struct lw_thread *thread = lw_thread();
    if (!thread)
        return;
    struct lw_node *node =
        thread->regions.count > 0 ? thread->regions.items[--thread->regions.count].node : NULL;
    announce(thread);
    if (!node || node->open_context == LW_NO_CONTEXT)
        return;
    close_node(thread, node);
    lw_harvest_if_idle(thread, node);
}

void lw_regions_end_all(struct lw_thread *thread)
{
    while (thread->regions.count > 0) {
        struct lw_node *node = thread->regions.items[--thread->regions.count].node;
        if (node && node->open_context != LW_NO_CONTEXT)
            close_node(thread, node);
    }
}

static bool is_phase(const struct lw_node *node)
{
    return !lw_node_is_region(node);
}

void lw_regions_uncover_phase(void)
{
    const struct lw_node *phase = find_innermost(lw_here.current, is_phase);
    while (phase && lw_here.current != phase)
        lw_region_step_out();
}

void lw_region_follow(void)
{
    struct lw_thread *thread = lw_thread();
    if (!thread || thread->unmeasured.depth > 0)
        return;
    const struct lw_nest *nest = LW_ACQUIRE(lw_now.regions);
    const struct lw_name *wanted = nest ? nest->names[nest->count - 1] : NULL;
    const struct lw_node *own = find_innermost(lw_here.current, lw_node_is_region);
    const uint32_t own_name = own ? lw_node_name(own) & ~(LW_KEY_REGION | LW_KEY_BESIDE) : 0;
    if (own ? wanted && own_name == wanted->id && !lw_node_is_ended_region(own) : !wanted) {
        lw_here.regions = nest;
        return;
    }
    struct lw_node *node = find_node(thread, lw_here.current, nest ? nest->names[0] : NULL, true);
    for (size_t i = 1; node && nest && i < nest->count; i++)
        node = find_node(thread, node, nest->names[i], false);
    if (!node)
        return;
    lw_here.lender = lw_here.current;
    lw_here.current = node;
}
