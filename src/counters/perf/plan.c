#include "counters/perf/plan.h"

#include "counters/keep.h"
#include "counters/perf/event.h"
#include "counters/poller.h"
#include "counters/sysfs.h"

enum {
    CORE_TYPE_SHIFT = 32, /* in the configuration of a generic event */
    ATTEMPTS = 4
};

struct plan {
    struct lw_probe *probe;
    struct lw_perf_groups *groups;
    struct lw_core_types cores;
    bool has_watchdog;
};

struct place {
    pid_t thread;
    int processor;
    size_t first_group; /* no earlier group is this place's */
};

static bool is_generic(uint32_t type)
{
    return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
}

static bool is_forbidden(int error)
{
    return error == EACCES || error == EPERM;
}

static const char *explain(const struct lw_counter *counter, int error)
{
    const char *level = lw_sysfs_text(lw_sysfs_path("/proc/sys/kernel"), "perf_event_paranoid");
    const bool in_kernel = counter->key[LW_PERF_MODE] & (LW_PERF_IN_KERNEL | LW_PERF_NOT_USER);
    if (is_forbidden(error))
        return lw_keep(
            "perf_event_open is forbidden: kernel.perf_event_paranoid is %s, and this needs "
            "%d or less and no container filter; see `lapwing doctor`",
            level ? level : "unknown",
            counter->path ? 0
            : in_kernel   ? 1
                          : 2);
    if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP)
        return "the processor lacks this event, or a virtual machine hides it";
    return lw_keep("perf_event_open failed: %s%s", lw_errno_text(error),
                   error == EMFILE ? "; each event of each thread is a file: raise `ulimit -n`"
                                   : "");
}

/* The watchdog holds one counter, and a group that needs them all would never run. */
static bool leaves_room(struct lw_perf_group *group, struct perf_event_attr attr)
{
    attr.config = is_generic(attr.type) ? attr.config >> CORE_TYPE_SHIFT << CORE_TYPE_SHIFT : 0;
    attr.type = PERF_TYPE_HARDWARE;
    attr.config1 = attr.config2 = 0;
    const bool fits = lw_perf_group_add(group, attr) == 0;
    if (fits)
        lw_perf_group_drop_last(group);
    return fits;
}

static struct lw_perf_group *join_group(const struct plan *plan, struct place place, uint32_t unit,
                                        struct perf_event_attr attr)
{
    for (size_t i = place.first_group; i < plan->groups->count; i++) {
        struct lw_perf_group *group = &plan->groups->items[i];
        if (group->processor != place.processor || group->unit != unit ||
            lw_perf_group_add(group, attr) != 0)
            continue;
        if (!plan->has_watchdog || unit != PERF_TYPE_RAW || leaves_room(group, attr))
            return group;
        lw_perf_group_drop_last(group);
    }
    return NULL;
}

static int add_event(const struct plan *plan, struct place place, uint32_t unit,
                     struct perf_event_attr attr, struct lw_perf_group_member member)
{
    struct lw_perf_groups *groups = plan->groups;
    struct lw_perf_group *group = join_group(plan, place, unit, attr);
    if (!group) {
        if (!lw_array_reserve(groups, groups->count + 1))
            return ENOMEM;
        group = &groups->items[groups->count];
        *group = (struct lw_perf_group){place.thread, place.processor, .unit = unit};
        const int error = lw_perf_group_add(group, attr);
        if (error == EINVAL && attr.inherit_thread) { /* before Linux 5.13 */
            attr.inherit_thread = 0;
            return add_event(plan, place, unit, attr, member);
        }
        if (error != 0)
            return error;
        groups->count++;
    }
    group->members[group->count - 1].counter = member.counter;
    group->members[group->count - 1].adds_enabled = member.adds_enabled;
    return 0;
}

static struct perf_event_attr describe(const struct lw_counter *counter, enum lw_target target)
{
    const bool follows = !counter->path;
    return (struct perf_event_attr){
        .type = (uint32_t)counter->key[LW_PERF_TYPE],
        .config = counter->key[LW_PERF_CONFIG],
        .config1 = counter->key[LW_PERF_CONFIG1],
        .config2 = counter->key[LW_PERF_CONFIG2],
        .exclude_user = (counter->key[LW_PERF_MODE] & LW_PERF_NOT_USER) != 0,
        .exclude_kernel = (counter->key[LW_PERF_MODE] & LW_PERF_NOT_KERNEL) != 0,
        .exclude_hv = (counter->key[LW_PERF_MODE] & (LW_PERF_NOT_USER | LW_PERF_NOT_KERNEL)) != 0,
        .inherit = follows && (target == LW_TARGET_PROCESS || target == LW_TARGET_CHILDREN),
        .inherit_thread = follows && target == LW_TARGET_PROCESS,
        .enable_on_exec = follows && target == LW_TARGET_CHILDREN};
}

/* A generic event is one event for each core type; one of a core type's own sees only that type. */
static int add_counter(const struct plan *plan, struct place place, uint32_t index)
{
    struct lw_counter *counter = &plan->probe->counters[index];
    const struct perf_event_attr attr = describe(counter, plan->probe->target);
    struct lw_perf_group_member member = {.counter = index, .adds_enabled = true};
    const size_t type_count = plan->cores.count > 1 ? plan->cores.count : 0;
    if (type_count == 0 || !is_generic(attr.type)) {
        for (size_t i = 0; i < type_count; i++)
            if (plan->cores.types[i] == attr.type)
                counter->traits |= LW_TRAIT_UNSCALABLE;
        return add_event(plan, place, is_generic(attr.type) ? PERF_TYPE_RAW : attr.type, attr,
                         member);
    }
    int error = 0;
    for (size_t i = 0; i < type_count; i++) {
        struct perf_event_attr typed = attr;
        typed.config |= (uint64_t)plan->cores.types[i] << CORE_TYPE_SHIFT;
        const int result = add_event(plan, place, plan->cores.types[i], typed, member);
        member.adds_enabled &= result != 0;
        error = result != 0 ? result : error;
    }
    if (member.adds_enabled || error == EMFILE)
        return error;
    counter->traits |= LW_TRAIT_SUMMED | (error != 0 ? LW_TRAIT_UNSCALABLE : 0);
    return 0;
}

static void open_counter(const struct plan *plan, struct place place, uint32_t index)
{
    struct lw_counter *counter = &plan->probe->counters[index];
    uint64_t *mode = &counter->key[LW_PERF_MODE];
    if (*mode == (LW_PERF_IN_KERNEL | LW_PERF_NOT_KERNEL))
        counter->absent = "this event happens only in the kernel; leave out \":u\"";
    if (counter->absent)
        return;
    int error = add_counter(plan, place, index);
    if (is_forbidden(error) && *mode == 0 && !counter->path) {
        *mode = LW_PERF_NOT_KERNEL;
        error = add_counter(plan, place, index);
        if (error == 0)
            plan->probe->caveat = "perf events leave out what happens in the kernel, which needs "
                                  "kernel.perf_event_paranoid 1 or less; see `lapwing doctor`";
    }
    if (error != 0 && error != ESRCH) /* a thread that has just ended */
        counter->absent = explain(counter, error);
}

static void open_on_thread(const struct plan *plan, pid_t thread)
{
    const struct place place = {thread, -1, plan->groups->count};
    for (uint32_t i = 0; i < plan->probe->count; i++)
        if (!plan->probe->counters[i].path)
            open_counter(plan, place, i);
}

static void open_on_processors(const struct plan *plan)
{
    const size_t first_group = plan->groups->count;
    for (uint32_t i = 0; i < plan->probe->count; i++) {
        struct lw_counter *counter = &plan->probe->counters[i];
        struct lw_span rest = lw_span(counter->path);
        if (counter->path && rest.size == 0)
            counter->absent = "no processor of its unit is online";
        for (uint64_t processor, last; lw_next_range(&rest, &processor, &last);)
            for (; processor <= last && !counter->absent; processor++)
                open_counter(plan, (struct place){-1, (int)processor, first_group}, i);
    }
}

static struct lw_thread_ids list_threads(void)
{
    struct lw_thread_ids threads = lw_sysfs_threads(0);
    size_t count = 0;
    LW_EACH(thread, &threads)
        if (!lw_is_poller(*thread))
            threads.items[count++] = *thread;
    threads.count = count;
    return threads;
}

static bool has_new_thread(const struct lw_thread_ids *known)
{
    struct lw_thread_ids now = list_threads();
    size_t found = 0;
    LW_EACH(thread, &now)
        LW_EACH(old, known)
            found += *thread == *old;
    const bool has_new = found < now.count;
    lw_array_free(&now);
    return has_new;
}

/* Later threads inherit the events. One that starts meanwhile may or may not, so start again. */
static void open_on_process(const struct plan *plan)
{
    for (int attempt = 1;; attempt++) {
        struct lw_thread_ids threads = list_threads();
        if (threads.count == 0)
            open_on_thread(plan, 0);
        LW_EACH(thread, &threads)
            open_on_thread(plan, *thread);
        const bool is_whole = threads.count > 0 && !has_new_thread(&threads);
        lw_array_free(&threads);
        if (!is_whole && attempt == ATTEMPTS)
            plan->probe->caveat =
                "perf events may miss threads: those in /proc/self/task could not "
                "be listed, or kept changing";
        if (is_whole || attempt == ATTEMPTS)
            return;
        lw_perf_close(plan->groups, false);
    }
}

static void start_group(struct lw_probe *probe, struct lw_perf_group *group)
{
    if (probe->target == LW_TARGET_CHILDREN && group->processor < 0)
        return;
    const int error = lw_perf_group_enable(group);
    for (uint32_t i = 0; error != 0 && i < group->count; i++)
        probe->counters[group->members[i].counter].absent =
            lw_keep("perf: PERF_EVENT_IOC_ENABLE failed: %s", lw_errno_text(error));
    if (probe->target != LW_TARGET_PROCESS && group->processor < 0 &&
        group->unit != PERF_TYPE_SOFTWARE)
        lw_perf_group_map(group);
}

void lw_perf_open(struct lw_probe *probe, struct lw_perf_groups *groups)
{
    const struct plan plan = {
        probe, groups, lw_perf_core_types(),
        lw_sysfs_number(lw_sysfs_path("/proc/sys/kernel/nmi_watchdog")).value != 0};
    if (probe->target == LW_TARGET_PROCESS)
        open_on_process(&plan);
    else
        open_on_thread(&plan, probe->target == LW_TARGET_MAIN_THREAD ? getpid() : gettid());
    open_on_processors(&plan);
    LW_EACH(group, groups)
        start_group(probe, group);
}

void lw_perf_close(struct lw_perf_groups *groups, bool forked)
{
    LW_EACH(group, groups)
        lw_perf_group_close(group, forked);
    lw_array_free(groups);
}
