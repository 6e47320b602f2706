#include "counters/amount.h"

#include "base/quantity.h"
#include "counters/keep.h"

enum {
    STUCK_UPDATES = 5, /* a restless counter is stuck once it has missed this many */
    LEAST_STUCK_NS = 20000000,
    SUMMED_SLACK_NS = 5000 /* between the reads of two core types */
};

static bool has_wrapped(const struct lw_counter *counter, uint64_t before, uint64_t after)
{
    return counter->wrap >= before &&
           (!(counter->traits & LW_TRAIT_RESETS) || before - after > counter->wrap / 2);
}

void lw_counter_track_add(struct lw_counter_track *track, const struct lw_counter *counter,
                          const struct lw_reading *raw)
{
    struct lw_reading *total = &track->total;
    total->missing = raw->missing;
    total->flags = raw->flags;
    if (raw->missing)
        return;
    if (counter->ceiling != 0 && raw->value == counter->ceiling)
        total->flags |= LW_FLAG_SATURATED;
    if (counter->kind != LW_KIND_COUNT || (counter->traits & LW_TRAIT_SPAN) || !track->started) {
        total->value = raw->value;
        total->sum += (double)raw->value;
        total->samples++;
    } else if (raw->value >= track->last_raw) {
        total->value += raw->value - track->last_raw;
    } else if (has_wrapped(counter, track->last_raw, raw->value)) {
        total->value += counter->wrap - track->last_raw + raw->value;
    } else {
        total->restarts++;
    }
    track->last_raw = raw->value;
    track->started = true;
}

static void miss(struct lw_amount *amount, uint32_t flags, const char *reason)
{
    amount->value = 0;
    amount->flags = flags;
    amount->missing = reason;
}

double lw_amount_coverage(const struct lw_amount *amount)
{
    if (amount->missing)
        return 0;
    return amount->running_ns < amount->enabled_ns
               ? (double)amount->running_ns / (double)amount->enabled_ns
               : 1;
}

static void scale(const struct lw_counter *counter, struct lw_amount *amount)
{
    if (amount->running_ns == 0) {
        miss(amount, 0,
             "the event never got a hardware counter; ask for fewer events, or see "
             "`lapwing doctor`");
        amount->too_short = true;
    } else if ((counter->traits & LW_TRAIT_UNSCALABLE) || (amount->flags & LW_FLAG_PARTIAL)) {
        amount->flags |= LW_FLAG_PARTIAL;
    } else {
        const long double estimate =
            (long double)amount->counted * amount->enabled_ns / amount->running_ns + 0.5L;
        amount->value = estimate < 0x1p64L ? (uint64_t)estimate : UINT64_MAX;
        amount->flags |= LW_FLAG_SCALED;
    }
}

static void judge_stillness(const struct lw_counter *counter, struct lw_amount *amount)
{
    const uint64_t elapsed_ns = amount->length_ns;
    const bool restless = counter->traits & LW_TRAIT_RESTLESS;
    const uint64_t period_ns =
        LW_MAX(counter->update_ns, counter->traits & LW_TRAIT_SLOW ? counter->poll_ns : 0);
    if (restless && elapsed_ns >= LW_MAX(STUCK_UPDATES * period_ns, LEAST_STUCK_NS)) {
        miss(amount, LW_FLAG_STUCK, "the counter is stuck: it should have moved, and did not");
    } else if (restless || elapsed_ns < counter->update_ns) {
        miss(amount, LW_FLAG_BELOW_RESOLUTION,
             lw_keep("below the resolution of a counter that changes every %s",
                     lw_format_quantity((double)counter->update_ns / 1e9, "s").text));
        amount->too_short = true;
    }
}

static void count_between(const struct lw_counter *counter, const struct lw_reading *begin,
                          const struct lw_reading *end, struct lw_amount *amount)
{
    amount->value = amount->counted = end->value - begin->value;
    amount->enabled_ns = end->enabled_ns - begin->enabled_ns;
    amount->running_ns = end->running_ns - begin->running_ns;
    if ((counter->traits & LW_TRAIT_SUMMED) && amount->running_ns > 0 &&
        amount->running_ns + SUMMED_SLACK_NS >= amount->enabled_ns)
        amount->running_ns = amount->enabled_ns;

    if (begin->thread != end->thread)
        miss(amount, 0, "it counts one thread, and the span began on another");
    else if (begin->restarts != end->restarts || end->value < begin->value)
        miss(amount, 0, "the counter went back: it was reset, or its device was replaced");
    else if ((begin->flags & LW_FLAG_SATURATED) && amount->value == 0)
        miss(amount, LW_FLAG_SATURATED, "the counter stands at its largest value; reset it");
    else if (amount->running_ns < amount->enabled_ns)
        scale(counter, amount);
    else if (amount->value == 0 && counter->update_ns > 0)
        judge_stillness(counter, amount);
}

void lw_amount_between(const struct lw_counter *counter, const struct lw_reading *begin,
                       const struct lw_reading *end, struct lw_amount *amount)
{
    *amount = (struct lw_amount){.value = end->value, .counted = end->value, .flags = end->flags};
    if (counter->absent) {
        miss(amount, 0, counter->absent);
        return;
    }
    if (begin->missing || end->missing) {
        miss(amount, end->flags, begin->missing ? begin->missing : end->missing);
        amount->too_short = end->flags & LW_FLAG_BELOW_RESOLUTION;
        return;
    }
    amount->length_ns = end->time_ns - begin->time_ns;
    if (amount->length_ns < counter->update_ns)
        amount->flags |= LW_FLAG_BELOW_RESOLUTION;
    const uint64_t samples = end->samples - begin->samples;
    if (counter->kind == LW_KIND_COUNT && !(counter->traits & LW_TRAIT_SPAN))
        count_between(counter, begin, end, amount);
    else if (counter->kind == LW_KIND_GAUGE && samples > 1)
        amount->value = amount->counted =
            (uint64_t)LW_MIN((end->sum - begin->sum) / (double)samples + 0.5, 0x1p63);
}

/* A long span weighs more than a short one, so that mean watts times seconds are joules. */
static uint64_t add_to_mean(struct lw_sum *sum, const struct lw_amount *more)
{
    const uint64_t weight_ns = LW_MAX(more->length_ns, 1);
    sum->length_ns += weight_ns;
    sum->mean += ((double)more->counted - sum->mean) * ((double)weight_ns / (double)sum->length_ns);
    return sum->spans_with_value == 1 ? more->counted : (uint64_t)LW_MIN(sum->mean + 0.5, 0x1p63);
}

void lw_sum_add(struct lw_sum *sum, const struct lw_counter *counter, const struct lw_amount *more)
{
    struct lw_amount *total = &sum->amount;
    if (total->missing && !total->too_short)
        return;
    total->flags |= more->flags;
    total->enabled_ns += more->enabled_ns;
    total->running_ns += more->running_ns;
    if (more->missing && (!more->too_short || sum->spans_with_value == 0)) {
        miss(total, total->flags, more->missing);
        total->too_short = more->too_short;
        return;
    }
    if (!more->missing) {
        sum->spans_with_value++;
        if (counter->kind == LW_KIND_PEAK) {
            total->counted = LW_MAX(total->counted, more->counted);
        } else if (counter->kind == LW_KIND_GAUGE) {
            total->counted = add_to_mean(sum, more);
        } else if (__builtin_add_overflow(total->counted, more->counted, &total->counted)) {
            total->counted = UINT64_MAX;
            total->flags |= LW_FLAG_SATURATED;
        }
    }
    total->missing = NULL;
    total->value = total->counted;
    if (total->running_ns < total->enabled_ns)
        scale(counter, total);
}
