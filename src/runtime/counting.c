#include "runtime/counting.h"

#include "counters/keep.h"
#include "counters/memory/watch.h"
#include "counters/perf/shortcut.h"
#include "counters/public.h"
#include "runtime/callgrind.h"
#include "runtime/counts.h"
#include "runtime/journal.h"
#include "runtime/marker.h"
#include "runtime/meters.h"
#include "runtime/site.h"
#include "runtime/spans.h"
#include "runtime/warning.h"

static bool is_active, under_callgrind, keeps_cost;

void lw_counting_start(void)
{
    lw_choice_read();
    under_callgrind = lw_callgrind_start(lw_choice.phases != NULL);
    is_active = lw_choice.names || under_callgrind;
    keeps_cost = !lw_clock_is_replaced(&lw_now.clock);
    if (is_active)
        lw_watch_forks();
}

bool lw_counting_wants(uint32_t phase)
{
    return is_active && lw_choice_has_phase(phase);
}

static inline struct lw_site *find_site(const struct lw_thread *thread, uint32_t phase)
{
    const struct lw_thread_counting *counting = thread->counting;
    return counting && phase < counting->sites.count ? counting->sites.items[phase] : NULL;
}

bool lw_counting_is_on(const struct lw_node *node)
{
    if (!is_active || !((uint32_t)node->key & LW_KEY_GENERAL))
        return false;
    const struct lw_site *site = find_site(lw_here.thread, node->phase);
    return !site || site->counts || site->callgrind.path;
}

static inline uint64_t cost_clock(void)
{
    return keeps_cost ? lw_clock_read(&lw_now.clock) : 0;
}

/* Takes our own time out of the open phases and markers round `node`, and out of the repetition. */
static inline void exclude(struct lw_thread *thread, const struct lw_node *node,
                           uint64_t first_ticks, uint64_t ticks, uint64_t after_ticks)
{
    thread->counting->excluded_ticks += ticks;
    for (struct lw_node *outer = node->parent ? node->parent : lw_here.current;
         !lw_node_is_anchor(outer); outer = outer->parent)
        if (!lw_node_is_marker(outer))
            lw_span_exclude(outer, ticks);
    if (lw_here.has_markers && thread->markers)
        lw_markers_exclude(thread->markers, node,
                           (struct lw_own_time){first_ticks, ticks, LW_MIN(after_ticks, ticks)});
}

static inline bool is_split(const struct lw_site *site)
{
    return site->of_all_threads && LW_ACQUIRE(site->sharing->is_shared);
}

__attribute__((noinline)) static struct lw_site *set_up(struct lw_thread *thread,
                                                        struct lw_node *node)
{
    LW_PUBLIC_CALL;
    const uint64_t before_ticks = cost_clock();
    struct lw_site *site = find_site(thread, node->phase);
    site = site ? site : lw_site_create(thread, node->phase, under_callgrind);
    if (!site)
        return NULL;
    if (site->counts)
        site->of_all_threads =
            lw_meters_choose(&thread->counting->meters, site->sharing, site->meters);
    site->group = lw_choice.starts[LW_PART_EVENTS] == 0
                      ? lw_perf_only_group(site->meters[LW_PART_EVENTS])
                      : NULL;
    site->has_meters = true;
    exclude(thread, node, before_ticks, cost_clock() - before_ticks, 0);
    return site;
}

__attribute__((noinline)) static void read_marks(struct lw_site *site)
{
    LW_PUBLIC_CALL;
    for (enum lw_part part = 0; part < LW_PARTS; part++)
        if (site->meters[part])
            lw_meter_begin(site->meters[part], site->marks + lw_choice.starts[part]);
}

void lw_counting_begin(struct lw_thread *thread, struct lw_node *node)
{
    if (!is_active)
        return;
    struct lw_site *site = find_site(thread, node->phase);
    if ((!site || !site->has_meters || is_split(site)) && !(site = set_up(thread, node)))
        return;
    site->excluded_ticks = thread->counting->excluded_ticks;
    site->open_context = LW_LOAD(lw_now.context);
    if (site->counts) {
        site->entered_ticks = cost_clock();
        if (!site->group || !lw_perf_begin(site->group, site->marks))
            read_marks(site);
    }
    if (site->callgrind.path)
        lw_callgrind_begin(&thread->counting->innermost, &site->callgrind);
}

static void forget_marks(const struct lw_site *site)
{
    if (site->meters[LW_PART_SHARED])
        lw_meter_forget(site->meters[LW_PART_SHARED], site->marks);
}

__attribute__((noinline)) static void read_amounts(struct lw_thread_counting *counting,
                                                   const struct lw_site *site)
{
    LW_PUBLIC_CALL;
    for (enum lw_part part = LW_PARTS; part-- > 0;) {
        const size_t first = lw_choice.starts[part], end = lw_choice.starts[part + 1];
        if (part == LW_PART_EVENTS && is_split(site))
            lw_meters_measure_split(site->sharing, site->marks + first, counting->now,
                                    counting->amounts + first);
        else if (site->meters[part])
            lw_meter_measure(site->meters[part], site->marks + first, counting->now,
                             counting->amounts + first);
        else
            for (size_t i = first; i < end; i++)
                counting->amounts[i] = (struct lw_amount){.missing = LW_NO_MEMORY};
    }
    forget_marks(site);
}

/* Gives the site if a call of it was open, and is to be counted. */
static inline struct lw_site *close_site(const struct lw_thread *thread, uint32_t phase)
{
    struct lw_site *site = find_site(thread, phase);
    if (!site || site->open_context == LW_NO_CONTEXT)
        return NULL;
    site->open_context = LW_NO_CONTEXT;
    if (site->callgrind.path)
        lw_callgrind_end(&thread->counting->innermost, &site->callgrind);
    return site->counts ? site : NULL;
}

void lw_counting_end(struct lw_thread *thread, struct lw_node *node, const struct lw_call *call,
                     uint64_t end_ticks)
{
    struct lw_site *site = close_site(thread, node->phase);
    if (!site)
        return;
    struct lw_thread_counting *counting = thread->counting;
    if (!site->group || is_split(site) ||
        !lw_perf_measure(site->group, site->marks, counting->amounts))
        read_amounts(counting, site);
    lw_counts_add(site->counts, &thread->queue, call, counting->amounts);
    counting->measured = site;
    if (site->of_all_threads && !is_split(site))
        LW_STORE(site->sharing->counted_context, call->context);
    if (!keeps_cost)
        return;
    /* Of all the time since the begin, ours is what is neither the call's nor excluded already. */
    const uint64_t now_ticks = cost_clock();
    const uint64_t inner_ticks = counting->excluded_ticks - site->excluded_ticks;
    const uint64_t cost_ticks = now_ticks - site->entered_ticks - call->amount - inner_ticks;
    const bool is_sound = cost_ticks <= INT64_MAX && call->flags == 0;
    counting->cost_ticks = is_sound ? cost_ticks : 0;
    lw_counts_add_cost(site->counts, &thread->queue, call, counting->cost_ticks);
    if (inner_ticks > 0)
        lw_counts_add_inner_cost(site->counts, &thread->queue, call, inner_ticks);
    exclude(thread, node, site->entered_ticks, counting->cost_ticks, now_ticks - end_ticks);
}

size_t lw_counting_count(const struct lw_thread *thread)
{
    return thread->counting && thread->counting->measured ? lw_choice.counters.count : 0;
}

void lw_counting_add_to_span(struct lw_thread *thread, const struct lw_node *node)
{
    struct lw_thread_counting *counting = thread->counting;
    if (!counting || !counting->measured || counting->measured != find_site(thread, node->phase))
        return;
    lw_counts_add_to_span(counting->measured->counts, thread, counting->amounts);
    if (keeps_cost)
        lw_span_add_amount(thread, &(struct lw_tape_amount){lw_choice.cost_metric,
                                                            .amount = counting->cost_ticks});
    counting->measured = NULL;
}

void lw_counting_discard(struct lw_thread *thread, struct lw_node *node)
{
    const struct lw_site *site = close_site(thread, node->phase);
    if (!site)
        return;
    LW_PUBLIC_CALL;
    forget_marks(site);
}

void lw_counting_repetition_begin(struct lw_thread *thread)
{
    lw_counting_discard(thread, thread->root); /* in case another thread ended the last one */
    lw_counting_begin(thread, thread->root);
}

void lw_counting_repetition_end(struct lw_thread *thread, struct lw_call *call, uint64_t end_ticks)
{
    const struct lw_site *site = find_site(thread, 0);
    if (site && site->open_context == call->context) {
        call->amount -=
            LW_MIN(thread->counting->excluded_ticks - site->excluded_ticks, call->amount);
        lw_counting_end(thread, thread->root, call, end_ticks);
    } else if (lw_choice.names && !lw_choice.phases) {
        LW_WARN("uncounted-repetition", "a repetition that ends on another thread than it began on "
                                        "has no counters of its own; its phases have theirs");
    }
}

void lw_counting_thread_end(struct lw_thread *thread)
{
    if (!thread->counting)
        return;
    LW_PUBLIC_CALL;
    lw_counting_discard(thread, thread->root);
    lw_meters_close_own(&thread->counting->meters);
    LW_EACH(site, &thread->counting->sites)
        if (*site)
            (*site)->has_meters = false;
}

/* Memory counters reset the kernel's peak, which is where a launch's peak comes from. */
static void restore_peak(void)
{
    const uint64_t peak_bytes = lw_watch_lost_peak();
    if (peak_bytes == 0)
        return;
    const struct lw_tally peak = {.context = LW_FIRST_CONTEXT,
                                  .metric = lw_intake_metric(&(struct lw_metric_entry){
                                      lw_span("memory:peak_rss"), lw_span("B"), LW_KIND_PEAK,
                                      LW_EXTENT_PROCESS, LW_ENCODING_INTEGER, 1}),
                                  .location = lw_intake_location(&(struct lw_location_entry){
                                      LW_NO_PLACE, LW_NO_PLACE, LW_NO_PLACE, lw_span("")}),
                                  .total = peak_bytes};
    lw_intake_add(&peak);
}

void lw_counting_finish(void)
{
    if (!lw_choice.names || !lw_threads)
        return;
    LW_PUBLIC_CALL;
    lw_meters_halt();
    if (lw_journal_is_supervised())
        restore_peak();
    if (!lw_choice.has_matched && !lw_choice.phases)
        LW_WARN("uncounted", "a process uses Lapwing and has no phase, so its hardware events and "
                             "working set are not counted; put a phase round its work");
    if (!lw_choice.has_matched && lw_choice.phases)
        LW_WARN("uncounted", "no phase has counters, since none matches \"%.200s\"",
                lw_choice.phases);
}

void lw_counting_after_fork(void)
{
    lw_meters_after_fork();
}
