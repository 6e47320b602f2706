#include "runtime/marker_stack.h"

#include "runtime/amount.h"
#include "runtime/counting.h"
#include "runtime/dictionary.h"
#include "runtime/spans.h"
#include "runtime/warning.h"

#define OTHERS "(other markers)"

enum {
    MOST_NAMES = 50000,
    MOST_MARKS = 2 * LW_DEEPEST_PHASE /* a program may push for ever, and never pop */
};

struct lw_marker_stack *lw_marker_stacks;

struct lw_marker_stack *lw_marker_stack_of(struct lw_thread *thread)
{
    if (!thread || thread->markers || !lw_lock())
        return thread ? thread->markers : NULL;
    struct lw_marker_stack *stack = thread->markers = lw_allocate(1, sizeof *stack);
    if (stack) {
        *stack = (struct lw_marker_stack){.thread = thread, .next = lw_marker_stacks};
        LW_PUBLISH(lw_marker_stacks, stack);
    } else {
        lw_warn_of_memory();
    }
    lw_unlock();
    return stack;
}

/* Whether the program's innermost phase was open already when the mark began. */
static bool is_innermost(const struct lw_mark *mark)
{
    const struct lw_node *own = mark->base;
    while (own != lw_here.current && !lw_node_is_anchor(own))
        own = own->parent;
    return own == lw_here.current || lw_node_is_anchor(lw_here.current);
}

static const struct lw_mark *find_outer(const struct lw_marker_stack *stack, const void *track)
{
    for (size_t i = stack->marks.count; i-- > 0;) {
        const struct lw_mark *mark = &stack->marks.items[i];
        if (!mark->is_orphan || mark->track == track)
            return mark;
    }
    return NULL;
}

struct lw_node *lw_marks_parent(const struct lw_marker_stack *stack, const void *track)
{
    if (stack->thread->unmeasured.depth > 0 || stack->beyond > 0)
        return NULL;
    const struct lw_mark *outer = find_outer(stack, track);
    return outer && (!outer->node || is_innermost(outer)) ? outer->node : lw_here.current;
}

bool lw_marks_make_room_for_use(struct lw_marker_stack *stack, uint32_t phase)
{
    return phase < stack->uses.count || lw_array_extend(&stack->uses, 2 * ((size_t)phase + 1));
}

static struct lw_node *add_node(struct lw_marker_stack *stack, struct lw_node *parent,
                                struct lw_name *name)
{
    if (!name || !lw_lock())
        return NULL;
    struct lw_node *node = NULL;
    const uint32_t phase = lw_dictionary_add_phase(parent->phase, name);
    if (phase != LW_NO_ID && lw_marks_make_room_for_use(stack, phase)) {
        const uint32_t bits = LW_KEY_MARKER | (lw_counting_wants(phase) ? LW_KEY_GENERAL : 0);
        node = lw_thread_add(stack->thread, lw_key(parent->id, name->id | bits), parent, phase,
                             LW_METRIC_TIME, LW_KNOWN_EXTREMES | LW_KNOWN_SELF);
    }
    if (node && node->extras)
        LW_STORE(node->extras, LW_EXTRA_SPANS | LW_EXTRA_MARKER);
    lw_unlock();
    return node;
}

/*
 * Markers are on unasked, and some programs put a step's number into each. Such names would take
 * about 800 bytes apiece for ever.
 */
static struct lw_name *add_name_within_limit(const char *text)
{
    static uint32_t count, newest_id;
    if (LW_LOAD(count) >= MOST_NAMES) {
        LW_WARN("too-many-markers",
                "markers have more than %d names, so those with a new one are recorded as \"%s\"; "
                "keep step numbers out of them, or choose other tools with --markers",
                MOST_NAMES, OTHERS);
        return lw_name_add(OTHERS, "a marker");
    }
    struct lw_name *name = lw_name_add(text, "a marker");
    /* One that was shortened comes here at each use. */
    if (name && name->id > LW_LOAD(newest_id)) {
        LW_STORE(newest_id, name->id);
        __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
    }
    return name;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
struct lw_node *lw_marks_node(struct lw_marker_stack *stack, struct lw_node *parent, uint32_t *site,
                              const char *text)
{
    if (!parent)
        return NULL;
    uint32_t id = site ? LW_LOAD(*site) : 0;
    if (id == 0) {
        const struct lw_name *name = site ? lw_name_add(text, "a marker") : lw_name_find(text);
        if (!name && (site || !(name = add_name_within_limit(text))))
            return NULL;
        text = name->text;
        id = name->id;
        if (site)
            LW_STORE(*site, id);
    }
    struct lw_node *node = lw_thread_find(stack->thread, lw_key(parent->id, id | LW_KEY_MARKER));
    return node ? node : add_node(stack, parent, lw_name_add(text, "a marker"));
}

static bool make_room(struct lw_marker_stack *stack)
{
    if (stack->marks.count < stack->marks.capacity)
        return true;
    if (stack->marks.count >= MOST_MARKS || !lw_lock())
        return false;
    const bool has_room = lw_array_reserve(&stack->marks, stack->marks.count + 1);
    if (!has_room)
        lw_warn_of_memory();
    lw_unlock();
    return has_room;
}

void lw_marks_open(struct lw_marker_stack *stack, const void *track, struct lw_node *node,
                   uint32_t flags, bool wants_counters)
{
    if (stack->beyond > 0 || !make_room(stack)) {
        stack->beyond++;
        return;
    }
    const struct lw_mark *outer = find_outer(stack, track);
    const struct lw_mark *same = lw_marks_find(stack, track);
    struct lw_mark *mark = &stack->marks.items[stack->marks.count++];
    *mark = (struct lw_mark){.track = track,
                             .node = node,
                             .base = lw_here.current,
                             .flags = flags,
                             .depth = same ? same->depth + 1 : 1,
                             .is_orphan = outer && outer->is_orphan,
                             .overlaps = outer && outer->is_orphan};
    lw_here.has_markers = true;
    if (!node || lw_marks_are_barred(stack, node->phase))
        return;
    if (node->open_context != LW_NO_CONTEXT) {
        LW_WARN("overlapping-marker", "a marker began while another with the same path was open in "
                                      "its thread; only the first is timed");
        return;
    }
    mark->is_timed = true;
    mark->is_counted = wants_counters && ((uint32_t)node->key & LW_KEY_GENERAL);
    mark->parent_sequence = node->parent->sequence;
    mark->parent_inner_ticks = node->parent->inner_ticks;
    node->inner_ticks = 0;
    LW_STORE(node->open_context, LW_LOAD(lw_now.context));
    if (mark->is_counted)
        lw_counting_begin(stack->thread, node);
    mark->begun_ticks = lw_clock_read(&lw_now.clock);
    LW_STORE(node->start_ticks, mark->begun_ticks);
}

struct lw_mark *lw_marks_find(const struct lw_marker_stack *stack, const void *track)
{
    for (size_t i = stack->marks.count; i-- > 0;)
        if (stack->marks.items[i].track == track)
            return &stack->marks.items[i];
    return NULL;
}

/* The program's phases inside a marker are its siblings, and the parent has counted those. */
static void charge_parent(const struct lw_mark *mark, uint64_t ticks)
{
    struct lw_node *parent = mark->node->parent;
    if (parent->sequence == mark->parent_sequence && !lw_node_is_anchor(parent))
        parent->inner_ticks = LW_MAX(parent->inner_ticks, mark->parent_inner_ticks + ticks);
}

/* A wait is no work of the markers round it, also where a phase of the program's lies between. */
static void charge_across_phases(const struct lw_marker_stack *stack, const struct lw_mark *wait,
                                 uint64_t ticks)
{
    for (const struct lw_mark *mark = wait;
         mark > stack->marks.items && mark->node && !mark->overlaps; mark--)
        if (mark[-1].is_timed && mark->node->parent != mark[-1].node)
            mark[-1].node->inner_ticks += ticks;
}

static void record(struct lw_marker_stack *stack, const struct lw_mark *mark, struct lw_moment end)
{
    struct lw_thread *thread = stack->thread;
    struct lw_node *node = mark->node;
    const struct lw_call call =
        lw_node_call(node, thread->location, end.outside, end.ticks, mark->flags);
    if (mark->is_counted)
        lw_counting_end(thread, node, &call, end.ticks);
    LW_STORE(node->open_context, LW_NO_CONTEXT);
    lw_span_add_marker(thread, node, &call, end.ticks, mark->overlaps);
    lw_tally_add(&thread->queue, node, &call);
    if (node->amounts)
        lw_amounts_commit(thread, node, call.context);
    LW_STORE(stack->uses.items[node->phase].has_marker_call, true);
    charge_parent(mark, call.amount);
    if (mark->flags & LW_FLAG_WAITING)
        charge_across_phases(stack, mark, call.amount);
}

void lw_marks_close(struct lw_marker_stack *stack, struct lw_mark *mark, struct lw_moment end)
{
    if (mark->is_timed)
        record(stack, mark, end);
    const struct lw_mark *last = &stack->marks.items[--stack->marks.count];
    for (const struct lw_node *gone = mark->node; mark < last; mark++) {
        mark[0] = mark[1];
        mark->overlaps = true;
        if (!mark->node || mark->node->parent == gone) {
            mark->is_orphan = true;
            gone = mark->node;
        }
    }
}

void lw_marks_drop(struct lw_marker_stack *stack, struct lw_mark *mark)
{
    if (!mark->is_timed)
        return;
    if (mark->is_counted)
        lw_counting_discard(stack->thread, mark->node);
    lw_amounts_discard(mark->node);
    LW_STORE(mark->node->extras, (uint8_t)(mark->node->extras & ~LW_EXTRA_EXCLUDED));
    LW_STORE(mark->node->open_context, LW_NO_CONTEXT);
    mark->is_timed = mark->is_counted = false;
}
