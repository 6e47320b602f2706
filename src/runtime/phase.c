#include "runtime/phase.h"

#include "runtime/amount.h"
#include "runtime/api.h"
#include "runtime/counting.h"
#include "runtime/dictionary.h"
#include "runtime/harvest.h"
#include "runtime/inherited.h"
#include "runtime/marker.h"
#include "runtime/region.h"
#include "runtime/spans.h"
#include "runtime/unmeasured.h"
#include "runtime/warning.h"

/* Each return after the system call that reads counters is mispredicted, so have few of them. */
#define ROUND_COUNTERS inline __attribute__((always_inline))

/* A scope is the id of its parent's node, or this plus the depth of an unmeasured phase. */
#define UNMEASURED_SCOPE (UINT64_C(1) << 32)

/* Fills an empty site, unless memory has run out. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
static struct lw_name *resolve(uint32_t *site, const char *text)
{
    struct lw_name *name = lw_name_add(text, "a phase");
    if (name)
        LW_STORE(*site, name->id);
    return name;
}

static uint32_t name_id(uint32_t *site, const char *text)
{
    if (LW_LOAD(*site) == 0)
        resolve(site, text);
    return LW_LOAD(*site);
}

/* Needs the lock. */
static struct lw_node *add_child(struct lw_thread *thread, struct lw_name *name)
{
    struct lw_node *parent = lw_here.current;
    lw_thread_prefetch(thread, lw_key(parent->id, name->id));
    const uint32_t phase = lw_dictionary_add_phase(parent->phase, name);
    if (phase == LW_NO_ID)
        return NULL;
    const bool is_general = lw_now.clock.read || lw_counting_wants(phase);
    return lw_thread_add(thread, lw_key(parent->id, name->id | (is_general ? LW_KEY_GENERAL : 0)),
                         parent, phase, LW_METRIC_TIME, LW_KNOWN_EXTREMES | LW_KNOWN_SELF);
}

static struct lw_node *find_child(struct lw_thread *thread, uint32_t *site, const char *text)
{
    const struct lw_name *old = LW_LOAD(*site) == 0 ? lw_name_find(text) : NULL;
    if (old)
        LW_STORE(*site, old->id);
    const uint32_t parent = lw_here.current->id, id = LW_LOAD(*site);
    struct lw_node *known = id != 0 ? lw_thread_find(thread, lw_key(parent, id)) : NULL;
    if (known || !lw_lock())
        return known;
    struct lw_name *name = resolve(site, text);
    /* A name with no phase has no node, and in a large table a search is a cache miss. */
    if (name && name->first_phase != 0)
        known = lw_thread_find(thread, lw_key(parent, name->id));
    struct lw_node *added = name && !known ? add_child(thread, name) : NULL;
    lw_unlock();
    if (added)
        lw_markers_give_way(thread, added->phase);
    return added ? added : known;
}

/* Opens the phase, and gives its node for the caller to stamp. NULL if it goes unmeasured. */
static struct lw_node *open_child(struct lw_thread *thread, uint32_t *site, const char *text)
{
    struct lw_node *node = thread->unmeasured.depth == 0 ? find_child(thread, site, text) : NULL;
    if (node)
        lw_phase_open(node, LW_LOAD(lw_now.context));
    else
        lw_unmeasured_begin(thread, name_id(site, text));
    return node;
}

static ROUND_COUNTERS void close_innermost(struct lw_thread *thread, uint64_t now_ticks)
{
    struct lw_node *node = lw_here.current;
    const struct lw_call call =
        lw_node_call(node, thread->location, LW_LOAD(lw_now.outside), now_ticks, 0);
    const bool is_general = (uint32_t)node->key & LW_KEY_GENERAL;
    LW_STORE(node->open_context, LW_NO_CONTEXT);
    if (is_general)
        lw_counting_end(thread, node, &call, now_ticks);
    if (node->extras & LW_EXTRA_SPANS) {
        lw_span_add(thread, node, &call, now_ticks);
        lw_counting_add_to_span(thread, node);
        LW_STORE(node->start_ticks, 0);
    }
    const bool is_ready = lw_tally_add(&thread->queue, node, &call);
    lw_amounts_commit(thread, node, call.context);
    const bool is_long_at_top = call.amount >= LW_LONG_CALL_TICKS && node->parent == thread->root;
    const bool is_quick = is_ready && !is_general && !is_long_at_top;
    LW_STORE(node->quick_context, is_quick ? call.context : LW_NO_CONTEXT);
    node->parent->inner_ticks += call.amount;
    lw_here.current = node->parent;
    lw_regions_drop_ended();
    if (call.flags & LW_FLAG_CLOCK_STEP)
        LW_WARN("clock-step", "the clock went back during a phase; such a call counts as no time, "
                              "and its figures are flagged");
}

void lw_phase_warn_unclosed(const struct lw_node *node, const char *why)
{
    static struct lw_cause cause;
    if (lw_cause_recurs(&cause) || !lw_lock())
        return;
    struct lw_buffer path = {0};
    lw_dictionary_add_path(node->phase, &path);
    lw_warn(&cause, "unclosed", "phase \"%.300s\" %s; that call is left out of the figures",
            lw_buffer_text(&path), why);
    lw_buffer_free(&path);
    lw_unlock();
}

static void discard_innermost(struct lw_thread *thread, const char *why)
{
    struct lw_node *node = lw_here.current;
    if (lw_node_is_region(node)) {
        lw_region_step_out();
        return;
    }
    if ((uint32_t)node->key & LW_KEY_GENERAL)
        lw_counting_discard(thread, node);
    if (node->extras & LW_EXTRA_SPANS)
        lw_span_add_discarded(thread, node);
    lw_amounts_discard(node);
    LW_STORE(node->open_context, LW_NO_CONTEXT);
    LW_STORE(node->start_ticks, 0);
    lw_node_count_unclosed(node);
    lw_here.current = node->parent;
    lw_phase_warn_unclosed(node, why);
}

static void discard_inside(struct lw_thread *thread, const struct lw_node *outer, const char *why)
{
    lw_unmeasured_end(thread, 0);
    while (lw_here.current != outer && !lw_node_is_anchor(lw_here.current))
        discard_innermost(thread, why);
}

static ROUND_COUNTERS void end_open_node(struct lw_thread *thread, const struct lw_node *node,
                                         uint64_t now_ticks)
{
    discard_inside(thread, node, "was still open when an outer phase ended");
    close_innermost(thread, now_ticks);
    lw_harvest_if_idle(thread, node);
}

void lw_phases_discard_all(struct lw_thread *thread, const char *why)
{
    discard_inside(thread, NULL, why);
}

void lw_phases_discard_begun_in(struct lw_thread *thread, uint64_t context, const char *why)
{
    if (thread->unmeasured.context == context)
        lw_unmeasured_end(thread, 0);
    while (lw_here.current->open_context == context || lw_node_is_ended_region(lw_here.current))
        discard_innermost(thread, why);
}

static const struct lw_node *find_scope(const struct lw_thread *thread, uint64_t scope)
{
    const struct lw_node *node = lw_innermost_measured(thread);
    while (!lw_node_is_anchor(node) && node->parent->id != scope)
        node = node->parent;
    return lw_node_is_anchor(node) ? NULL : node;
}

void lw_phases_discard_scope(struct lw_thread *thread, uint64_t scope, const char *why)
{
    const struct lw_node *node = find_scope(thread, scope);
    if (scope >= UNMEASURED_SCOPE)
        lw_unmeasured_end(thread, scope - UNMEASURED_SCOPE);
    else if (node)
        discard_inside(thread, node->parent, why);
    lw_regions_drop_ended();
}

static ROUND_COUNTERS void stamp(struct lw_thread *thread, struct lw_node *node)
{
    if ((uint32_t)node->key & LW_KEY_GENERAL)
        lw_counting_begin(thread, node);
    LW_STORE(node->start_ticks, lw_clock_read(&lw_now.clock));
}

void lw_phase_start(struct lw_thread *thread, struct lw_node *node)
{
    lw_phase_open(node, LW_LOAD(lw_now.context));
    stamp(thread, node);
}

void lw_phase_close_innermost(struct lw_thread *thread)
{
    close_innermost(thread, lw_clock_read(&lw_now.clock));
}

uint64_t lw_phase_scope_begin(uint32_t *site, const char *name)
{
    if (lw_api() != &lw_own_api)
        return lw_api()->scope_begin(site, name);
    struct lw_thread *thread = lw_thread();
    if (!thread)
        return 0;
    struct lw_node *node = open_child(thread, site, name);
    if (!node)
        return UNMEASURED_SCOPE + thread->unmeasured.depth - 1;
    stamp(thread, node);
    return node->parent->id;
}

void lw_phase_begin(uint32_t *site, const char *name)
{
    lw_phase_scope_begin(site, name);
}

void lw_phase_scope_end(const uint64_t *scope)
{
    if (lw_api() != &lw_own_api) {
        lw_api()->scope_end(scope);
        return;
    }
    struct lw_thread *thread = lw_here.thread;
    if (!thread || lw_holding.depth > 0)
        return;
    const uint64_t now_ticks = lw_clock_read(&lw_now.clock);
    const struct lw_node *node = find_scope(thread, *scope);
    if (*scope >= UNMEASURED_SCOPE)
        lw_unmeasured_end(thread, *scope - UNMEASURED_SCOPE);
    else if (node)
        end_open_node(thread, node, now_ticks);
}

void lw_phase_end_at(uint64_t now_ticks)
{
    end_open_node(lw_here.thread, lw_here.current, now_ticks);
}

static void warn_of_stray_end(const char *name)
{
    LW_WARN("stray-end", "the end of %s%.300s%s is ignored: %s open in that thread",
            name ? "\"" : "", name ? name : "the innermost phase", name ? "\"" : "",
            name ? "no phase of that name is" : "none is");
}

void lw_phase_end(uint32_t *site, const char *text)
{
    if (lw_api() != &lw_own_api) {
        lw_api()->end(site, text);
        return;
    }
    struct lw_thread *thread = !lw_here.thread && lw_inherited_has(text) ? NULL : lw_thread();
    if (!thread)
        return;
    const uint64_t now_ticks = lw_clock_read(&lw_now.clock);
    const uint32_t name = text ? name_id(site, text) : 0;
    const struct lw_node *node = lw_innermost_measured(thread);
    while (!lw_node_is_anchor(node) &&
           (text ? lw_node_name(node) != name : lw_node_is_region(node)))
        node = node->parent;

    if (thread->unmeasured.depth > 0 &&
        (!text || lw_node_is_anchor(node) || lw_unmeasured_has(thread, name)))
        lw_unmeasured_end(thread, thread->unmeasured.depth - 1);
    else if (!lw_node_is_anchor(node))
        end_open_node(thread, node, now_ticks);
    else if (!lw_inherited_has(text))
        warn_of_stray_end(text);
}

void lw_phase_next_at(uint32_t *site, const char *name, uint64_t now_ticks)
{
    struct lw_thread *thread = lw_here.thread;
    const uint32_t times_locked = lw_holding.times;
    const struct lw_node *previous = lw_here.current;
    close_innermost(thread, now_ticks);
    struct lw_node *node = open_child(thread, site, name);
    if (!node)
        return;
    /* Setting up and reading counters are part of neither phase. A test's clock is exact. */
    const bool took_long = lw_holding.times != times_locked && !lw_clock_is_replaced(&lw_now.clock);
    if (took_long || lw_counting_is_on(previous) || lw_counting_is_on(node))
        stamp(thread, node);
    else
        LW_STORE(node->start_ticks, now_ticks);
}

void lw_phase_next(uint32_t *site, const char *name)
{
    if (lw_api() != &lw_own_api) {
        lw_api()->next(site, name);
        return;
    }
    struct lw_thread *thread = lw_thread();
    if (!thread)
        return;
    lw_regions_uncover_phase();
    if (!lw_node_is_anchor(lw_here.current) && !lw_node_is_region(lw_here.current)) {
        lw_phase_next_at(site, name, lw_clock_read(&lw_now.clock));
        return;
    }
    if (thread->unmeasured.depth > 0)
        lw_unmeasured_end(thread, thread->unmeasured.depth - 1);
    lw_phase_begin(site, name);
}
