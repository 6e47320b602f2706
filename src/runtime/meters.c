#include "runtime/meters.h"

#include "counters/keep.h"
#include "runtime/dictionary.h"
#include "runtime/journal.h"
#include "runtime/process.h"
#include "runtime/repetition.h"
#include "runtime/settings.h"
#include "runtime/warning.h"

#include <unistd.h>

static struct lw_guard guard; /* taken before the runtime's lock */

static struct process {
    struct lw_meter *shared, *all_events, *main_events;
    LW_ARRAY(struct lw_sharing *) phases;
    struct process *parent; /* before a fork */
} * process;
static bool is_resolved, is_inherited;
static uint64_t last_point_ns; /* under the lock */

static void take_point(const struct lw_counter *counter, uint64_t time_ns, uint64_t value)
{
    if (!lw_lock())
        return;
    const uint64_t window_start_ns = lw_monotonic_ns() - (time_ns - LW_MIN(last_point_ns, time_ns));
    last_point_ns = time_ns;
    const struct lw_metric_entry metric = lw_counter_metric(counter);
    const uint32_t id = lw_dictionary_add_metric(&metric);
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_numbers(entry, LW_ENTRY_POINT, (const uint64_t[]){id, time_ns, value, window_start_ns},
                   lw_settings.timeline ? 4 : 3);
    if (id != LW_NO_ID)
        lw_journal_add(entry);
    lw_unlock();
}

static size_t count_of(enum lw_part part)
{
    return lw_choice.starts[part + 1] - lw_choice.starts[part];
}

static struct lw_meter *open_once(struct lw_meter **meter, enum lw_part part, enum lw_target target)
{
    if (*meter || count_of(part) == 0)
        return *meter;
    *meter = lw_meter_open(lw_choice.counters.items + lw_choice.starts[part], count_of(part),
                           (struct lw_meter_options){target, true, take_point});
    if (!*meter)
        lw_warn_of_memory();
    else if (lw_meter_caveat(*meter))
        LW_WARN("counter-caveat", "%s", lw_meter_caveat(*meter));
    return *meter;
}

bool lw_meters_prepare(void)
{
    lw_guard_take(&guard);
    if (!is_resolved) {
        is_resolved = true;
        lw_choice_resolve();
    }
    struct process *fresh = !process || is_inherited ? lw_allocate(1, sizeof *fresh) : NULL;
    if (fresh) {
        fresh->parent = process;
        process = fresh;
        is_inherited = false;
        /* First, so that its background threads inherit no events. */
        open_once(&process->shared, LW_PART_SHARED, LW_TARGET_PROCESS);
    }
    const bool is_ready = process && !is_inherited && lw_choice.counters.count > 0;
    lw_guard_release(&guard);
    return is_ready;
}

/* Those calls cannot be counted again, and the other thread's are about to be added to them. */
static void warn_if_late(const struct lw_sharing *sharing, uint32_t phase)
{
    const uint64_t context = LW_LOAD(sharing->counted_context);
    if (context != LW_LOAD(lw_now.context) || !lw_lock())
        return;
    struct lw_buffer path = {0};
    lw_dictionary_add_path(phase, &path);
    if (!lw_repetition_is_warmup())
        LW_WARN("late-threads",
                "the main thread ended calls of phase \"%.200s\" before another thread began it, "
                "so those include the perf events of any thread that ran meanwhile; use "
                "--counter-threads own, or give the repetitions a warm-up pass",
                lw_buffer_text(&path));
    lw_buffer_free(&path);
    lw_unlock();
}

static void share(struct lw_sharing *sharing, uint32_t phase)
{
    warn_if_late(sharing, phase);
    const size_t count = count_of(LW_PART_EVENTS);
    if (sharing->main_has_met && count > 0 && !lw_choice.own_threads &&
        open_once(&process->all_events, LW_PART_EVENTS, LW_TARGET_PROCESS) &&
        open_once(&process->main_events, LW_PART_EVENTS, LW_TARGET_MAIN_THREAD) &&
        (sharing->of_all = lw_allocate(2 * count, sizeof *sharing->of_all))) {
        sharing->of_main = sharing->of_all + count;
        lw_meter_begin(process->all_events, sharing->of_all);
        lw_meter_begin(process->main_events, sharing->of_main);
    }
    __atomic_store_n(&sharing->is_shared, true, __ATOMIC_RELEASE);
}

static void identify(struct lw_thread_meters *own)
{
    if (!own->is_known)
        own->is_main = gettid() == getpid();
    own->is_known = true;
}

static bool is_inside_shared(uint32_t phase)
{
    bool found = false;
    if (!lw_lock())
        return false;
    while (!found && (phase = lw_dictionary_phase(phase)->parent) != 0)
        found = process->phases.items[phase] && process->phases.items[phase]->is_shared;
    lw_unlock();
    return found;
}

struct lw_sharing *lw_meters_meet(struct lw_thread_meters *own, uint32_t phase)
{
    identify(own);
    lw_guard_take(&guard);
    struct lw_sharing *sharing = NULL;
    if (lw_array_extend(&process->phases, (size_t)phase + 1)) {
        if (!process->phases.items[phase])
            process->phases.items[phase] = lw_allocate(1, sizeof *sharing);
        sharing = process->phases.items[phase];
    }
    if (sharing && phase != 0 && !sharing->is_shared && (!own->is_main || is_inside_shared(phase)))
        share(sharing, phase);
    if (sharing)
        sharing->main_has_met |= own->is_main;
    lw_guard_release(&guard);
    return sharing;
}

bool lw_meters_choose(struct lw_thread_meters *own, const struct lw_sharing *sharing,
                      struct lw_meter *meters[LW_PARTS])
{
    identify(own);
    lw_guard_take(&guard);
    const bool of_all = !sharing->is_shared && !lw_choice.own_threads;
    meters[LW_PART_SHARED] = process->shared;
    if (of_all)
        meters[LW_PART_EVENTS] = open_once(&process->all_events, LW_PART_EVENTS, LW_TARGET_PROCESS);
    else if (own->is_main)
        meters[LW_PART_EVENTS] =
            open_once(&process->main_events, LW_PART_EVENTS, LW_TARGET_MAIN_THREAD);
    lw_guard_release(&guard);
    if (!of_all && !own->is_main)
        meters[LW_PART_EVENTS] = open_once(&own->events, LW_PART_EVENTS, LW_TARGET_THREAD);
    meters[LW_PART_BOUND] = open_once(&own->bound, LW_PART_BOUND, LW_TARGET_THREAD);
    return of_all && meters[LW_PART_EVENTS];
}

void lw_meters_measure_split(const struct lw_sharing *sharing, const struct lw_reading *marks,
                             struct lw_reading *now, struct lw_amount *amounts)
{
    const size_t count = count_of(LW_PART_EVENTS);
    struct lw_amount *before = sharing->of_all ? lw_allocate(count, sizeof *before) : NULL;
    if (before) {
        lw_meter_measure(process->main_events, sharing->of_main, now, amounts);
        lw_meter_compare(process->all_events, marks, sharing->of_all, before);
    }
    for (size_t i = 0; i < count; i++) {
        if (!before) {
            amounts[i] = (struct lw_amount){.missing = LW_NO_MEMORY};
            continue;
        }
        /* The other thread may have come between this one's choice of a meter and its read. */
        if (before[i].missing || amounts[i].missing)
            continue;
        const struct lw_counter *counter =
            &lw_choice.counters.items[lw_choice.starts[LW_PART_EVENTS] + i];
        struct lw_sum sum = {0};
        lw_sum_add(&sum, counter, &before[i]);
        lw_sum_add(&sum, counter, &amounts[i]);
        amounts[i] = sum.amount;
    }
    free(before);
}

void lw_meters_close_own(struct lw_thread_meters *own)
{
    lw_meter_close(own->bound, NULL);
    lw_meter_close(own->events, NULL);
    *own = (struct lw_thread_meters){0};
}

void lw_meters_halt(void)
{
    lw_guard_take(&guard);
    if (process)
        lw_meter_halt(process->shared);
    lw_guard_release(&guard);
}

void lw_meters_after_fork(void)
{
    is_inherited = process != NULL;
    last_point_ns = 0;
}
