/* The lw_pending_ functions of lapwing/collector.h: phases whose time comes in later. */
#include "runtime/intake.h"

#include <errno.h>
#include <lapwing/collector.h>

struct lw_pending {
    uint64_t context;
    uint32_t parent, phase, location;
    uint64_t bytes, items;
    uint64_t start_ticks, start_ns; /* if the location is a thread, whose time is in ticks */
    uint64_t enqueued_ns;
    uint64_t queue, queue_start_ns; /* where on its queue's clock it began, if that is known */
    bool is_awaited;
};

static bool is_on_thread(const struct lw_pending *pending)
{
    return pending->start_ns != 0;
}

struct lw_pending *lw_pending_await_(struct lw_pending *pending)
{
    if (pending && !pending->is_awaited) {
        pending->is_awaited = true;
        lw_intake_await(pending->phase, !is_on_thread(pending), true);
    }
    return pending;
}

static struct lw_pending *create(uint32_t parent, const char *name, uint32_t location)
{
    const int saved_errno = errno;
    struct lw_pending *pending = lw_allocate(1, sizeof *pending);
    errno = saved_errno;
    if (!pending) {
        lw_intake_warn("out-of-memory", "memory ran out, so some measurements are left out");
        return NULL;
    }
    pending->context = lw_intake_context();
    pending->parent = parent;
    pending->phase = lw_intake_phase(parent, name);
    pending->location = location;
    pending->enqueued_ns = lw_monotonic_ns();
    return pending;
}

struct lw_pending *lw_pending_begin(const char *device, const struct lw_pending *outer,
                                    const char *name)
{
    const struct lw_location_entry location = {LW_NO_PLACE, LW_NO_PLACE, LW_NO_PLACE,
                                               lw_span(device && *device ? device : "device")};
    return lw_pending_await_(
        create(outer ? outer->phase : (uint32_t)lw_parent(), name, lw_intake_location(&location)));
}

static struct lw_pending *create_on_thread(uint32_t parent, const char *name, uint32_t location)
{
    struct lw_pending *pending = location == LW_NO_ID ? NULL : create(parent, name, location);
    if (pending) {
        pending->start_ns = lw_monotonic_ns();
        pending->start_ticks = lw_intake_ticks();
    }
    return pending;
}

struct lw_pending *lw_pending_on_thread_(lw_parent_t parent, const char *name)
{
    return create_on_thread((uint32_t)parent, name, lw_intake_own_location());
}

struct lw_pending *lw_pending_beside_(const struct lw_pending *other, const char *name)
{
    struct lw_pending *pending = create_on_thread(other->parent, name, other->location);
    if (pending)
        pending->context = other->context;
    return pending;
}

bool lw_pending_is_here_(const struct lw_pending *pending)
{
    return !pending ||
           (pending->context == lw_intake_context() && pending->parent == (uint32_t)lw_parent());
}

static void add_up_to_most(uint64_t *sum, uint64_t count)
{
    if (__builtin_add_overflow(*sum, count, sum))
        *sum = UINT64_MAX;
}

void lw_pending_work(struct lw_pending *pending, uint64_t bytes, uint64_t items)
{
    if (pending) {
        add_up_to_most(&pending->bytes, bytes);
        add_up_to_most(&pending->items, items);
    }
}

static void add_call(const struct lw_pending *pending, uint32_t metric, uint64_t amount,
                     uint32_t missing)
{
    lw_intake_add(&(struct lw_tally){.context = pending->context,
                                     .phase = pending->phase,
                                     .metric = metric,
                                     .location = pending->location,
                                     .total = amount,
                                     .flags = amount == UINT64_MAX ? LW_FLAG_SATURATED : 0U,
                                     .missing = missing});
}

void lw_pending_count_(struct lw_pending *pending, const char *metric, const char *unit,
                       double per_unit, uint64_t steps, const char *missing)
{
    const struct lw_metric_entry entry = {lw_span(metric),  lw_span(unit),       LW_KIND_COUNT,
                                          LW_EXTENT_THREAD, LW_ENCODING_INTEGER, per_unit};
    if (pending)
        add_call(pending, lw_intake_metric(&entry), missing ? 0 : steps,
                 missing ? lw_intake_reason(missing) : 0);
}

void lw_pending_drop_(struct lw_pending *pending)
{
    const int saved_errno = errno;
    if (pending && pending->is_awaited)
        lw_intake_await(pending->phase, !is_on_thread(pending), false);
    free(pending);
    errno = saved_errno;
}

/* At the rate of the clock since the phase began, which is no shorter a time than it lasted. */
static uint64_t ticks_of(const struct lw_pending *pending, uint64_t elapsed_ns)
{
    const uint64_t open_ns = lw_monotonic_ns() - pending->start_ns;
    const uint64_t open_ticks = lw_intake_ticks() - pending->start_ticks;
    return elapsed_ns >= open_ns ? open_ticks
                                 : (uint64_t)((long double)open_ticks * (long double)elapsed_ns /
                                              (long double)open_ns);
}

uint64_t lw_pending_queue_(void)
{
    return lw_intake_run();
}

void lw_pending_place_(struct lw_pending *pending, uint64_t queue, uint64_t start_ns)
{
    if (pending) {
        pending->queue = queue;
        pending->queue_start_ns = start_ns;
    }
}

/* Work neither begins before it is enqueued, nor is seen to end before it has. */
static struct lw_tape_run run_of(const struct lw_pending *pending, uint64_t end_ns)
{
    const uint64_t now_ns = lw_monotonic_ns();
    return (struct lw_tape_run){pending->queue, LW_RUN_QUEUE, LW_NS_PER_SECOND,
                                pending->enqueued_ns -
                                    LW_MIN(pending->queue_start_ns, pending->enqueued_ns),
                                now_ns - LW_MIN(end_ns, now_ns)};
}

/* `length` is in ticks on a thread, and in nanoseconds on a device. */
static void add_span(const struct lw_pending *pending, uint64_t length, uint32_t missing)
{
    struct lw_intake_span given = {
        .setting = {.context = pending->context, .location = pending->location},
        .span = {pending->phase, .length_ticks = length},
        .bytes = pending->bytes,
        .items = pending->items,
        .missing = missing};
    if (is_on_thread(pending)) {
        given.span.role = LW_ROLE_LOOSE;
        given.span.end_ticks = pending->start_ticks + length;
    } else if (pending->queue >= LW_FIRST_RUN && !missing) {
        given.setting.clock = pending->queue;
        given.span.end_ticks = pending->queue_start_ns + length;
        given.run = run_of(pending, given.span.end_ticks);
    } else {
        given.setting.clock = LW_ON_MONOTONIC;
        given.span.role = LW_ROLE_QUEUED;
        given.span.end_ticks = pending->enqueued_ns + length;
    }
    if (missing)
        given.span.role = LW_ROLE_UNTIMED;
    lw_intake_span(&given);
}

static void finish(struct lw_pending *pending, uint64_t elapsed_ns, uint32_t missing)
{
    const int saved_errno = errno;
    const struct lw_metric_entry time = {lw_span("time"),  lw_span("s"),        LW_KIND_DURATION,
                                         LW_EXTENT_THREAD, LW_ENCODING_INTEGER, LW_NS_PER_SECOND};
    const uint64_t length = is_on_thread(pending) ? ticks_of(pending, elapsed_ns) : elapsed_ns;
    add_call(pending, is_on_thread(pending) ? LW_METRIC_TIME : lw_intake_metric(&time), length,
             missing);
    add_span(pending, length, missing);
    if (pending->bytes > 0)
        add_call(pending, LW_METRIC_BYTES, pending->bytes, 0);
    if (pending->items > 0)
        add_call(pending, LW_METRIC_ITEMS, pending->items, 0);
    lw_pending_drop_(pending);
    errno = saved_errno;
}

void lw_pending_end(struct lw_pending *pending, uint64_t elapsed_ns)
{
    if (pending)
        finish(pending, elapsed_ns, 0);
}

void lw_pending_fail(struct lw_pending *pending, const char *reason)
{
    if (pending)
        finish(pending, 0,
               lw_intake_reason(reason && *reason ? reason : "the device gave no time"));
}
