/* The public counter set: one span of a meter that is open while the set runs. */
#include "base/clock.h"
#include "counters/catalog.h"
#include "counters/count.h"
#include "counters/keep.h"
#include "counters/meter.h"
#include "counters/public.h"

struct lw_counters {
    enum lw_target target;
    struct lw_counter_list counters;
    LW_ARRAY(const char *) link_names; /* looked up again at each start */
    /* One of each for every counter. */
    LW_ARRAY(struct lw_counter_info) infos;
    LW_ARRAY(struct lw_reading) marks, now;
    LW_ARRAY(struct lw_amount) amounts;
    struct lw_meter *meter;     /* while the set runs */
    uint64_t begin_ns, span_ns; /* of the amounts; no span once they are zeroed */
    bool has_run;
    struct lw_error error;
};

#define FAIL(set, code, ...) (lw_error_set(&(set)->error, __VA_ARGS__), -(code))

struct lw_counters *lw_counters_create(const struct lw_counters_options *options)
{
    LW_PUBLIC_CALL;
    struct lw_counters_options known = {0};
    if (options && !lw_public_copy(&known, sizeof known, options))
        return NULL;
    if (known.flags & ~(uint64_t)LW_COUNTERS_THIS_THREAD)
        return NULL;
    struct lw_counters *set = lw_allocate(1, sizeof *set);
    if (set)
        set->target = known.flags ? LW_TARGET_THREAD : LW_TARGET_PROCESS;
    return set;
}

static int close_meter(struct lw_counters *set, struct lw_error *error)
{
    if (set->meter)
        lw_meter_forget(set->meter, set->marks.items);
    const int failure = lw_meter_close(set->meter, error);
    set->meter = NULL;
    return -failure;
}

void lw_counters_destroy(struct lw_counters *set)
{
    LW_PUBLIC_CALL;
    if (!set)
        return;
    close_meter(set, NULL);
    lw_array_free(&set->counters);
    lw_array_free(&set->link_names);
    lw_array_free(&set->infos);
    lw_array_free(&set->marks);
    lw_array_free(&set->now);
    lw_array_free(&set->amounts);
    free(set);
}

/* The child of a fork gets a set that has never run: the counts so far are the parent's. */
static bool is_running(struct lw_counters *set)
{
    if (set->meter && lw_meter_is_inherited(set->meter)) {
        close_meter(set, NULL);
        set->has_run = false;
    }
    return set->meter != NULL;
}

static bool make_room(struct lw_counters *set)
{
    const size_t count = set->counters.count;
    if (set->counters.failed || !lw_array_extend(&set->infos, count) ||
        !lw_array_extend(&set->marks, count) || !lw_array_extend(&set->now, count) ||
        !lw_array_extend(&set->amounts, count))
        return false;
    for (size_t i = 0; i < count; i++)
        set->infos.items[i] = lw_public_info(&set->counters.items[i]);
    return true;
}

static int select_names(struct lw_counters *set, struct lw_span rest)
{
    do {
        const struct lw_span name = lw_span_trim(lw_span_split(&rest, ','));
        if (!lw_catalog_select(name, &set->counters, &set->error))
            return set->counters.failed ? -ENOMEM : -ENOENT;
        if (lw_span_starts_with(name, "net") &&
            !lw_array_push(&set->link_names, lw_keep("%.*s", LW_SPAN_ARGS(name))))
            return FAIL(set, ENOMEM, LW_NO_MEMORY);
    } while (rest.size > 0);
    return make_room(set) ? 0 : FAIL(set, ENOMEM, LW_NO_MEMORY);
}

int lw_counters_add(struct lw_counters *set, const char *names)
{
    LW_PUBLIC_CALL;
    if (!set)
        return -EINVAL;
    if (is_running(set))
        return FAIL(set, EBUSY, "lw_counters_add: the set is running; stop it first");
    const size_t count = set->counters.count, link_count = set->link_names.count;
    const int result = select_names(set, lw_span(names));
    if (result != 0) {
        set->counters.count = count;
        set->counters.failed = false;
        set->link_names.count = link_count;
    }
    for (size_t i = count; i < set->counters.count; i++)
        set->amounts.items[i] = (struct lw_amount){.missing = "it was added after the set ran"};
    return result;
}

size_t lw_counters_size(const struct lw_counters *set)
{
    return set ? set->counters.count : 0;
}

const struct lw_counter_info *lw_counters_info(const struct lw_counters *set, size_t index)
{
    return index < lw_counters_size(set) ? &set->infos.items[index] : NULL;
}

static bool attach_links(struct lw_counters *set)
{
    struct lw_counter_list links = {0};
    struct lw_error vanished; /* a link that is gone keeps its place, and reads as missing */
    LW_EACH(name, &set->link_names)
        lw_catalog_select(lw_span(*name), &links, &vanished);
    const size_t count = set->counters.count;
    bool attached = !links.failed;
    LW_EACH(link, &links) {
        struct lw_counter *known = lw_counter_list_find(&set->counters, link->name);
        if (known)
            *known = *link;
        else if (!link->absent)
            attached &= lw_array_push(&set->counters, *link);
    }
    lw_array_free(&links);
    if (attached && make_room(set))
        return true;
    set->counters.count = count;
    return false;
}

int lw_counters_start(struct lw_counters *set)
{
    LW_PUBLIC_CALL;
    if (!set)
        return -EINVAL;
    if (is_running(set))
        return FAIL(set, EALREADY, "lw_counters_start: the set is running already");
    if (attach_links(set))
        set->meter = lw_meter_open(set->counters.items, set->counters.count,
                                   (struct lw_meter_options){.target = set->target});
    if (!set->meter)
        return FAIL(set, ENOMEM, LW_NO_MEMORY);
    set->begin_ns = lw_monotonic_ns();
    lw_meter_begin(set->meter, set->marks.items);
    const int failure = lw_meter_error(set->meter, &set->error);
    if (failure != 0)
        close_meter(set, NULL);
    set->has_run = failure == 0;
    return -failure;
}

static int check_readable(struct lw_counters *set, const char *call, const struct lw_count *counts,
                          size_t capacity)
{
    if (!set)
        return -EINVAL;
    if (!is_running(set) && !set->has_run)
        return FAIL(set, ENODATA, "%s: the set has not been started in this process", call);
    if ((counts ? capacity : 0) < set->counters.count)
        return FAIL(set, ERANGE, "%s: there is room for %zu counts, and the set has %zu", call,
                    counts ? capacity : 0, set->counters.count);
    return 0;
}

static int measure(struct lw_counters *set)
{
    if (!set->meter)
        return 0;
    lw_meter_measure(set->meter, set->marks.items, set->now.items, set->amounts.items);
    set->span_ns = lw_monotonic_ns() - set->begin_ns + 1;
    return -lw_meter_error(set->meter, &set->error);
}

static void give_counts(const struct lw_counters *set, struct lw_count *counts, bool adding)
{
    for (size_t i = 0; counts && i < set->counters.count; i++) {
        if (!adding)
            counts[i] = (struct lw_count){0};
        lw_count_add(&counts[i], &set->counters.items[i], &set->amounts.items[i], set->span_ns);
    }
}

int lw_counters_read(struct lw_counters *set, struct lw_count *counts, size_t capacity)
{
    LW_PUBLIC_CALL;
    int result = check_readable(set, __func__, counts, capacity);
    if (result != 0)
        return result;
    result = measure(set);
    give_counts(set, counts, false);
    return result;
}

static void zero_amounts(struct lw_counters *set)
{
    set->begin_ns = lw_monotonic_ns();
    set->span_ns = 0;
    LW_EACH(amount, &set->amounts)
        if (!amount->missing)
            *amount = (struct lw_amount){0};
}

int lw_counters_accumulate(struct lw_counters *set, struct lw_count *counts, size_t capacity)
{
    LW_PUBLIC_CALL;
    int result = check_readable(set, __func__, counts, capacity);
    if (result != 0)
        return result;
    result = measure(set);
    give_counts(set, counts, true);
    zero_amounts(set);
    if (set->meter)
        lw_meter_continue(set->meter, set->marks.items, set->now.items);
    return result != 0 || !set->meter ? result : -lw_meter_error(set->meter, &set->error);
}

int lw_counters_reset(struct lw_counters *set)
{
    LW_PUBLIC_CALL;
    if (!set)
        return -EINVAL;
    zero_amounts(set);
    if (!is_running(set))
        return 0;
    lw_meter_continue(set->meter, set->marks.items, NULL);
    return -lw_meter_error(set->meter, &set->error);
}

int lw_counters_stop(struct lw_counters *set, struct lw_count *counts, size_t capacity)
{
    LW_PUBLIC_CALL;
    if (set && !is_running(set))
        return FAIL(set, ESRCH, "lw_counters_stop: the set is not running");
    int result = counts || !set ? check_readable(set, __func__, counts, capacity) : 0;
    if (result != 0)
        return result;
    result = measure(set);
    give_counts(set, counts, false);
    const int closed = close_meter(set, result == 0 ? &set->error : NULL);
    return result != 0 ? result : closed;
}

const char *lw_counters_error(const struct lw_counters *set)
{
    return set ? set->error.message : "there is no set: lw_counters_create gave NULL";
}
