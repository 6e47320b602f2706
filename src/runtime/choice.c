#include "runtime/choice.h"

#include "base/text.h"
#include "counters/catalog.h"
#include "counters/keep.h"
#include "runtime/dictionary.h"
#include "runtime/process.h"
#include "runtime/settings.h"
#include "runtime/warning.h"

struct lw_choice lw_choice;

/* The program may change its environment later. */
static const char *copy_setting(const char *name)
{
    return lw_setting(name) ? strdup(lw_setting(name)) : NULL;
}

void lw_choice_read(void)
{
    static bool is_read; /* a forked child goes on with its parent's choice */
    if (is_read)
        return;
    is_read = true;
    lw_choice.names = copy_setting(LW_COUNTERS_VARIABLE);
    lw_choice.phases = copy_setting(LW_COUNTER_PHASES_VARIABLE);
    const struct lw_span threads = lw_span(lw_setting(LW_COUNTER_THREADS_VARIABLE));
    lw_choice.own_threads = lw_span_is(threads, "own");
    if (threads.size > 0 && !lw_choice.own_threads && !lw_span_is(threads, "all"))
        lw_setting_refuse(LW_COUNTER_THREADS_VARIABLE, "give all or own");
}

bool lw_choice_has_phase(uint32_t phase)
{
    bool has_wishes = false, is_wished = false, is_barred = false;
    struct lw_buffer path = {0}, name = {0};
    if (lw_choice.phases && phase != 0) {
        lw_dictionary_add_path(phase, &path);
        lw_text_add_path_name(&name, lw_name_span(lw_dictionary_phase(phase)->name));
    }
    for (struct lw_span rest = lw_span(lw_choice.phases); rest.size > 0;) {
        struct lw_span pattern = lw_span_trim(lw_span_split(&rest, ','));
        const bool bars = lw_span_starts_with(pattern, "!");
        pattern = lw_span_after(pattern, bars);
        has_wishes |= !bars;
        if (phase != 0 && (lw_text_matches(pattern, lw_buffer_span(&path)) ||
                           lw_text_matches(pattern, lw_buffer_span(&name))))
            *(bars ? &is_barred : &is_wished) = true;
    }
    const bool found = (is_wished || !has_wishes) && !is_barred;
    lw_buffer_free(&path);
    lw_buffer_free(&name);
    lw_choice.has_matched |= found;
    return found;
}

static void select_names(struct lw_counter_list *list)
{
    for (struct lw_span rest = lw_span(lw_choice.names); rest.size > 0;) {
        struct lw_error error;
        if (lw_catalog_select(lw_span_trim(lw_span_split(&rest, ',')), list, &error) || !lw_lock())
            continue;
        lw_warn_each("bad-counter", lw_keep(LW_COUNTERS_VARIABLE ": %.400s", error.message));
        lw_unlock();
    }
}

static enum lw_part part_of(const struct lw_counter *counter)
{
    if (counter->absent)
        return LW_PART_SHARED;
    if (counter->source->thread_bound)
        return LW_PART_BOUND;
    const bool is_event = strcmp(counter->source->prefix, "perf") == 0;
    return is_event && counter->extent == LW_EXTENT_THREAD ? LW_PART_EVENTS : LW_PART_SHARED;
}

static uint32_t add_metric(const struct lw_counter *counter)
{
    const struct lw_metric_entry metric = lw_counter_metric(counter);
    return lw_dictionary_add_metric(&metric);
}

static uint32_t add_cost_metric(const char *name)
{
    return lw_dictionary_add_metric(&(struct lw_metric_entry){
        lw_span(name), lw_span("s"), LW_KIND_DURATION, LW_EXTENT_THREAD, LW_ENCODING_TICKS, 0});
}

static void arrange(const struct lw_counter_list *list)
{
    /* Reports show metrics in the order of their definition, which should be the user's. */
    LW_EACH(counter, list)
        add_metric(counter);
    struct lw_counter_list *sorted = &lw_choice.counters;
    for (enum lw_part part = 0; part < LW_PARTS; part++) {
        LW_EACH(counter, list) {
            if (part_of(counter) != part)
                continue;
            lw_choice.metrics[sorted->count] = add_metric(counter);
            sorted->items[sorted->count++] = *counter;
        }
        lw_choice.starts[part + 1] = sorted->count;
    }
    bool has_energy = false;
    LW_EACH(counter, list)
        has_energy |= !counter->absent && strcmp(counter->unit, "J") == 0;
    lw_choice.cost_metric = add_cost_metric(LW_COST_METRIC);
    lw_choice.inner_cost_metric = has_energy ? add_cost_metric(LW_INNER_COST_METRIC) : LW_NO_ID;
}

void lw_choice_resolve(void)
{
    struct lw_counter_list list = {0};
    select_names(&list);
    lw_choice.metrics = lw_allocate(list.count, sizeof *lw_choice.metrics);
    if (!lw_choice.metrics || !lw_array_reserve(&lw_choice.counters, list.count)) {
        lw_warn_of_memory();
    } else if (list.count > 0 && lw_lock()) {
        arrange(&list);
        lw_unlock();
    }
    lw_array_free(&list);
}
