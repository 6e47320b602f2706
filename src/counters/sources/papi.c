/* Any event of an installed PAPI. A thread has one event set for each component that it uses. */
#include "counters/sources/papi.h"

#include "base/span.h"
#include "counters/keep.h"
#include "counters/library.h"
#include "counters/source.h"

#define STEPS_OF_A_REAL 1e6

static struct {
    int (*PAPI_library_init)(int version);
    int (*PAPI_thread_init)(unsigned long (*id)(void));
    char *(*PAPI_strerror)(int result);
    int (*PAPI_num_components)(void);
    const struct lw_papi_component *(*PAPI_get_component_info)(int component);
    int (*PAPI_enum_cmp_event)(int *code, int modifier, int component);
    int (*PAPI_event_name_to_code)(const char *name, int *code);
    int (*PAPI_get_event_info)(int code, struct lw_papi_event *event);
    int (*PAPI_create_eventset)(int *set);
    int (*PAPI_assign_eventset_component)(int set, int component);
    int (*PAPI_set_opt)(int option, void *value);
    int (*PAPI_add_named_event)(int set, const char *name);
    int (*PAPI_start)(int set);
    int (*PAPI_read)(int set, long long *values);
    int (*PAPI_stop)(int set, long long *values);
    int (*PAPI_cleanup_eventset)(int set);
    int (*PAPI_destroy_eventset)(int *set);
} papi;

enum {
    KEY_COMPONENT,
    KEY_IS_REAL,
    KEY_SET,  /* in the probe's state */
    KEY_PLACE /* in that set */
};

static struct lw_guard lock; /* held around all but PAPI_read */
static bool tried;
static const char *unusable;

static const char *failure(const char *call, int result)
{
    return result == 0 ? NULL : lw_keep("PAPI: %s failed: %s", call, papi.PAPI_strerror(result));
}

#define CALL(function, ...) failure(#function, papi.function(__VA_ARGS__))

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

/* The library wants to be told its own version, and has no call that gives it. */
static const char *initialize(void)
{
    for (int major = 7; major >= 5; major--) {
        for (int minor = 0; minor < 16; minor++) {
            const int result = papi.PAPI_library_init(major << 24 | minor << 16);
            if (result > 0)
                return CALL(PAPI_thread_init, thread_id);
            if (result != LW_PAPI_EINVAL)
                return failure("PAPI_library_init", result);
        }
    }
    return "this PAPI is not of version 5, 6 or 7; name another in LAPWING_PAPI";
}

static const char *load(void)
{
    static const struct lw_symbol symbols[] = {LW_SYMBOL(papi, PAPI_library_init),
                                               LW_SYMBOL(papi, PAPI_thread_init),
                                               LW_SYMBOL(papi, PAPI_strerror),
                                               LW_SYMBOL(papi, PAPI_num_components),
                                               LW_SYMBOL(papi, PAPI_get_component_info),
                                               LW_SYMBOL(papi, PAPI_enum_cmp_event),
                                               LW_SYMBOL(papi, PAPI_event_name_to_code),
                                               LW_SYMBOL(papi, PAPI_get_event_info),
                                               LW_SYMBOL(papi, PAPI_create_eventset),
                                               LW_SYMBOL(papi, PAPI_assign_eventset_component),
                                               LW_SYMBOL(papi, PAPI_set_opt),
                                               LW_SYMBOL(papi, PAPI_add_named_event),
                                               LW_SYMBOL(papi, PAPI_start),
                                               LW_SYMBOL(papi, PAPI_read),
                                               LW_SYMBOL(papi, PAPI_stop),
                                               LW_SYMBOL(papi, PAPI_cleanup_eventset),
                                               LW_SYMBOL(papi, PAPI_destroy_eventset)};
    static const char *const files[] = {
        "libpapi.so",     "libpapi.so.7.2", "libpapi.so.7.1", "libpapi.so.7.0",
        "libpapi.so.6.0", "libpapi.so.5.7", "libpapi.so.5",   NULL};
    const char *reason = lw_load_library("LAPWING_PAPI", files, symbols, LW_COUNT_OF(symbols));
    return reason ? reason : initialize();
}

/* Takes the lock, and gives the reason if PAPI cannot be used. */
static const char *enter(void)
{
    if (lw_guard_take(&lock) && tried && !unusable)
        unusable = "PAPI was in use before this process was forked, and does not survive that";
    if (!tried)
        unusable = load();
    tried = true;
    return unusable;
}

static const char *component_name(uint64_t component)
{
    const struct lw_papi_component *info = papi.PAPI_get_component_info((int)component);
    return info ? info->name : "";
}

static enum lw_extent extent_of(const char *component)
{
    static const char *const of_node[] = {
        "perf_event_uncore", "rapl",   "powercap", "net",      "infiniband", "coretemp",
        "lmsensors",         "lustre", "nvml",     "rocm_smi", "stealtime",  "pcp"};
    if (lw_vocabulary_find(of_node, LW_COUNT_OF(of_node), lw_span(component)) >= 0)
        return LW_EXTENT_NODE;
    return strcmp(component, "perf_event") == 0 ? LW_EXTENT_THREAD : LW_EXTENT_PROCESS;
}

static void describe(const struct lw_papi_event *event, struct lw_counter *counter)
{
    const bool is_level = event->value_type == LW_PAPI_VALUETYPE_ABSOLUTE ||
                          event->timescope == LW_PAPI_TIMESCOPE_POINT;
    counter->unit = lw_keep("%.63s", event->unit);
    counter->description = lw_keep("%.200s", event->description);
    counter->kind = is_level ? LW_KIND_GAUGE : LW_KIND_COUNT;
    counter->extent = extent_of(component_name((uint64_t)event->component));
    counter->traits |= LW_TRAIT_EXCLUSIVE;
    counter->key[KEY_COMPONENT] = (uint64_t)event->component;
    counter->key[KEY_IS_REAL] = event->data_type == LW_PAPI_DATATYPE_FP64;
    counter->per_unit = counter->key[KEY_IS_REAL] ? STEPS_OF_A_REAL : 1;
}

/* A component that is off, or not built, cannot say whether a name is one of its own. */
static const char *why_unknowable(const char *name)
{
    const char *end = strstr(name, ":::");
    const struct lw_span wanted =
        end ? (struct lw_span){name, (size_t)(end - name)} : lw_span("perf_event");
    for (int i = 0; i < papi.PAPI_num_components(); i++) {
        const struct lw_papi_component *component = papi.PAPI_get_component_info(i);
        if (!component || !lw_span_is(wanted, component->name))
            continue;
        if (component->disabled)
            return lw_keep("PAPI's component %s is off: %.300s", component->name,
                           component->disabled_reason);
        return lw_span_is(wanted, "sde") ? "the program has defined no such event" : NULL;
    }
    return lw_keep("this PAPI has no component %.*s", LW_SPAN_ARGS(wanted));
}

static bool find_event(const char *name, struct lw_counter *counter)
{
    static struct lw_papi_event event;
    int code = 0;
    counter->absent = enter();
    const bool found = !counter->absent && papi.PAPI_event_name_to_code(name, &code) == 0;
    if (found && papi.PAPI_get_event_info(code, &event) == 0)
        describe(&event, counter);
    if (!found && !counter->absent && !lw_span_starts_with(lw_span(name), "PAPI_"))
        counter->absent = why_unknowable(name);
    lw_guard_release(&lock);
    return found || counter->absent;
}

static void list_from(const struct lw_source *source, struct lw_counter_list *list, int code,
                      int component)
{
    static struct lw_papi_event event;
    for (int step = LW_PAPI_ENUM_FIRST; papi.PAPI_enum_cmp_event(&code, step, component) == 0;
         step = LW_PAPI_ENUM_EVENTS) {
        if (papi.PAPI_get_event_info(code, &event) != 0)
            continue;
        struct lw_counter counter = {.name = event.symbol, .traits = LW_TRAIT_OBSCURE};
        describe(&event, &counter);
        if (code < 0 && event.term_count == 0)
            counter.absent = "PAPI has no such preset for this processor";
        lw_counter_list_add(list, source, NULL, &counter);
    }
}

static const char *list_events(const struct lw_source *source, struct lw_counter_list *list)
{
    const char *reason = enter();
    if (!reason)
        list_from(source, list, LW_PAPI_PRESET_MASK, 0);
    for (int i = 0; !reason && i < papi.PAPI_num_components(); i++)
        list_from(source, list, LW_PAPI_NATIVE_MASK, i);
    lw_guard_release(&lock);
    return reason;
}

struct event_set {
    int id;
    uint64_t component, count;
    const char *failure;
};

struct state {
    pthread_t thread;
    long long *values;
    size_t set_count;
    struct event_set sets[];
};

static struct event_set *set_for(struct state *state, uint64_t component, bool inherits)
{
    for (size_t i = 0; i < state->set_count; i++)
        if (state->sets[i].component == component)
            return &state->sets[i];
    struct event_set *set = &state->sets[state->set_count++];
    *set = (struct event_set){.id = LW_PAPI_NULL, .component = component};
    set->failure = CALL(PAPI_create_eventset, &set->id);
    if (!set->failure && inherits)
        set->failure = CALL(PAPI_assign_eventset_component, set->id, (int)component);
    if (!set->failure && inherits)
        set->failure = CALL(PAPI_set_opt, LW_PAPI_INHERIT, &((struct lw_papi_inherit){set->id, 1}));
    return set;
}

static void add_event(struct state *state, struct lw_counter *counter, enum lw_target target)
{
    const bool of_children = target == LW_TARGET_CHILDREN;
    if (of_children && counter->extent == LW_EXTENT_PROCESS) {
        counter->absent = "only the program itself can read this event; give it phases";
        return;
    }
    struct event_set *set = set_for(state, counter->key[KEY_COMPONENT],
                                    of_children && counter->extent == LW_EXTENT_THREAD);
    counter->absent = set->failure
                          ? set->failure
                          : CALL(PAPI_add_named_event, set->id, counter->name + strlen("papi:"));
    counter->key[KEY_SET] = (uint64_t)(set - state->sets);
    counter->key[KEY_PLACE] = set->count;
    set->count += !counter->absent;
}

static void open_sets(struct lw_probe *probe)
{
    struct state *state = probe->state =
        lw_allocate(1, sizeof *state + probe->count * sizeof *state->sets);
    if (!state || !(state->values = lw_allocate(probe->count, sizeof *state->values))) {
        lw_probe_refuse(probe, LW_NO_MEMORY);
        return;
    }
    state->thread = pthread_self();
    if (enter())
        lw_probe_refuse(probe, unusable);
    for (size_t i = 0; !unusable && i < probe->count; i++)
        add_event(state, &probe->counters[i], probe->target);
    for (struct event_set *set = state->sets; set < state->sets + state->set_count; set++)
        if (set->count > 0)
            set->failure = CALL(PAPI_start, set->id);
    lw_guard_release(&lock);
}

static void close_sets(struct lw_probe *probe)
{
    struct state *state = probe->state;
    if (!state)
        return;
    const bool usable = !probe->forked && !enter();
    for (struct event_set *set = state->sets; usable && set < state->sets + state->set_count;
         set++) {
        if (set->count > 0 && !set->failure)
            papi.PAPI_stop(set->id, state->values);
        papi.PAPI_cleanup_eventset(set->id);
        papi.PAPI_destroy_eventset(&set->id);
    }
    if (!probe->forked)
        lw_guard_release(&lock);
    free(state->values);
    free(state);
}

static struct lw_reading reading_of(const struct lw_counter *counter, long long value)
{
    double real;
    memcpy(&real, &value, sizeof real);
    real *= STEPS_OF_A_REAL;
    if (counter->key[KEY_IS_REAL])
        value = real >= 0 && real < 0x1p63 ? (long long)(real + 0.5) : -1;
    return value < 0 ? (struct lw_reading){.missing = "PAPI gave a value below 0, or out of range"}
                     : (struct lw_reading){.value = (uint64_t)value};
}

static void read_sets(struct lw_probe *probe, const struct lw_reading *since,
                      struct lw_reading *now)
{
    (void)since;
    const struct state *state = probe->state;
    for (size_t s = 0; state && s < state->set_count; s++) {
        const char *reason = state->sets[s].failure;
        if (!pthread_equal(state->thread, pthread_self()))
            reason = "only the thread that started a PAPI event can read it";
        if (!reason && state->sets[s].count > 0)
            reason = CALL(PAPI_read, state->sets[s].id, state->values);
        for (size_t i = 0; i < probe->count; i++) {
            const struct lw_counter *counter = &probe->counters[i];
            if (!counter->absent && counter->key[KEY_SET] == s)
                now[i] = reason ? (struct lw_reading){.missing = reason}
                                : reading_of(counter, state->values[counter->key[KEY_PLACE]]);
        }
    }
}

const struct lw_source lw_source_papi = {.prefix = "papi",
                                         .title = "PAPI",
                                         .thread_bound = true,
                                         .list_more = list_events,
                                         .find = find_event,
                                         .open = open_sets,
                                         .close = close_sets,
                                         .read = read_sets};
