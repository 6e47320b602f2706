#include "counters/count.h"

#include <math.h>

_Static_assert(LW_COUNT_SCALED == +LW_FLAG_SCALED && LW_COUNT_SATURATED == +LW_FLAG_SATURATED &&
                   LW_COUNT_BELOW_RESOLUTION == +LW_FLAG_BELOW_RESOLUTION &&
                   LW_COUNT_STUCK == +LW_FLAG_STUCK && LW_COUNT_PARTIAL == +LW_FLAG_PARTIAL,
               "a count's flags are a sample's");

/* What accumulating keeps in a count's reserved words. */
enum {
    KNOWN_NS,     /* of a gauge: the length of its spans */
    AWAITS_UPDATE /* of a count: it is missing only because no span has seen it change */
};

/* A gauge accumulates to its mean over all the spans, whose length the count keeps. */
static void add_level(struct lw_count *count, const struct lw_counter *counter, uint64_t level,
                      uint64_t span_ns)
{
    uint64_t *known_ns = &count->reserved[KNOWN_NS];
    if (span_ns == 0)
        return;
    const double kept = (double)*known_ns / (double)(*known_ns + span_ns);
    const double value = (double)level / counter->per_unit;
    count->value = *known_ns ? value + (count->value - value) * kept : value;
    count->raw = *known_ns && count->value >= 0
                     ? (uint64_t)LW_MIN(count->value * counter->per_unit + 0.5, 0x1p63)
                     : level;
    *known_ns += span_ns;
}

/* What a span was too short to see falls into a later one. Says whether to leave this one out. */
static bool defers(struct lw_count *count, const struct lw_amount *amount)
{
    if (count->reserved[AWAITS_UPDATE])
        *count = (struct lw_count){.flags = count->flags};
    if (!amount->too_short || !(amount->flags & LW_FLAG_BELOW_RESOLUTION) || count->missing)
        return false;
    count->flags |= amount->flags;
    count->reserved[AWAITS_UPDATE] = count->coverage == 0 && count->value == 0;
    return !count->reserved[AWAITS_UPDATE];
}

void lw_count_add(struct lw_count *count, const struct lw_counter *counter,
                  const struct lw_amount *amount, uint64_t span_ns)
{
    const double value = (double)amount->value / counter->per_unit;
    if (counter->kind == LW_KIND_COUNT) {
        if (defers(count, amount))
            return;
        /* From the raw sum if the caller's value is that, so that no rounding error builds up. */
        const bool from_raw = count->value == (double)count->raw / counter->per_unit;
        count->raw += amount->value;
        count->value = from_raw ? (double)count->raw / counter->per_unit : count->value + value;
    } else if (counter->kind == LW_KIND_GAUGE) {
        add_level(count, counter, amount->value, span_ns);
    } else if (amount->value > count->raw) {
        count->raw = amount->value;
        count->value = value;
    }
    if (count->coverage == 0 || lw_amount_coverage(amount) < count->coverage)
        count->coverage = lw_amount_coverage(amount);
    count->flags |= amount->flags;
    if (!count->missing)
        count->missing = amount->missing;
    if (count->missing)
        count->value = NAN;
}
