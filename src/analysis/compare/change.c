#include "analysis/compare/change.h"

#include "base/intern.h"
#include "base/order.h"

#include <math.h>

enum {
    TRIMMED_ONE_IN = 5,
    /* Pairing halves the degrees of freedom, which fewer launches cannot spare. */
    FEWEST_PAIRS = 10
};

struct centre {
    double mean, variance; /* of that mean */
    double freedom;
};

/*
 * `cut` values at each end of the sorted ones are left out of the mean, and drawn in for the rest.
 */
static struct centre trim(const double *sorted, size_t count, size_t cut)
{
    const double low = sorted[cut], high = sorted[count - 1 - cut],
                 kept = (double)(count - 2 * cut);
    double sum = 0, squares = 0;
    for (size_t i = cut; i < count - cut; i++)
        sum += sorted[i] - low;
    const double winsorised = low + (sum + (double)cut * (high - low)) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(fmax(sorted[i], low), high) - winsorised, 2);
    return (struct centre){low + sum / kept, kept > 1 ? squares / (kept * (kept - 1)) : NAN,
                           kept - 1};
}

static struct centre find_centre(double *values, size_t count)
{
    lw_sort_reals(values, count);
    struct centre centre = trim(values, count, count / TRIMMED_ONE_IN);
    /* With a coarse clock the middle may be all alike, which does not make it certain. */
    if (centre.variance == 0)
        centre.variance = trim(values, count, 0).variance;
    return centre;
}

static double scaled(const struct lw_change *change, double value)
{
    return change->is_linear ? value : log(value);
}

static struct centre measure(const struct lw_change *change, struct lw_observations side,
                             double *room, double *typical)
{
    if (side.count == 0)
        return (struct centre){*typical = NAN, NAN, 0};
    for (size_t i = 0; i < side.count; i++)
        room[i] = scaled(change, side.items[i].value);
    const struct centre centre = find_centre(room, side.count);
    *typical = change->is_linear ? centre.mean : exp(centre.mean);
    /* So that equal values come back with every digit. */
    for (size_t i = 0; i < side.count; i++)
        if (scaled(change, side.items[i].value) == centre.mean)
            *typical = side.items[i].value;
    return centre;
}

static int compare_blocks(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_observation *)a)->block,
                      ((const struct lw_observation *)b)->block);
}

static bool sort_blocks(struct lw_observations side)
{
    qsort(side.items, side.count, sizeof *side.items, compare_blocks);
    for (size_t i = 0; i < side.count; i++)
        if (side.items[i].block == LW_NO_ID ||
            (i > 0 && side.items[i].block == side.items[i - 1].block))
            return false;
    return true;
}

/* Gives the number of differences, or 0 unless nearly every launch has one partner. */
static size_t pair(const struct lw_change *change, struct lw_observations base,
                   struct lw_observations next, double *differences)
{
    if (!sort_blocks(base) || !sort_blocks(next))
        return 0;
    size_t count = 0;
    for (size_t i = 0, j = 0; i < base.count && j < next.count;) {
        const int order = compare_blocks(&base.items[i], &next.items[j]);
        if (order == 0)
            differences[count++] =
                scaled(change, next.items[j].value) - scaled(change, base.items[i].value);
        i += order <= 0;
        j += order >= 0;
    }
    return count >= FEWEST_PAIRS && count * 4 >= LW_MAX(base.count, next.count) * 3 ? count : 0;
}

static struct centre subtract(struct centre base, struct centre next)
{
    const double variance = base.variance + next.variance;
    const double base_share = variance > 0 ? base.variance / variance : 0.5;
    /* Welch and Satterthwaite. */
    return (struct centre){
        next.mean - base.mean, variance,
        1 / (pow(base_share, 2) / base.freedom + pow(1 - base_share, 2) / next.freedom)};
}

static bool lacks_logarithm(struct lw_observations side)
{
    for (size_t i = 0; i < side.count; i++)
        if (side.items[i].value <= 0)
            return true;
    return false;
}

struct lw_change lw_change_between(struct lw_observations base, struct lw_observations next)
{
    struct lw_change change = {.is_linear = lacks_logarithm(base) || lacks_logarithm(next)};
    double *room = lw_allocate(LW_MAX(base.count, next.count), sizeof *room);
    const struct centre from = measure(&change, base, room, &change.base);
    const struct centre to = measure(&change, next, room, &change.next);
    struct centre difference = {to.mean - from.mean, NAN, 0};
    if (LW_MIN(base.count, next.count) >= LW_FEWEST_LAUNCHES) {
        const size_t pairs = pair(&change, base, next, room);
        change.is_paired = pairs > 0;
        difference = change.is_paired ? find_centre(room, pairs) : subtract(from, to);
    }
    free(room);
    change.difference = difference.mean;
    change.error = sqrt(difference.variance);
    change.freedom = isfinite(change.error) ? (uint32_t)(difference.freedom + 1e-9) : 0;
    change.fraction = lw_change_at(&change, 0);
    return change;
}

double lw_change_at(const struct lw_change *change, double errors)
{
    const double difference = change->difference + (errors != 0 ? errors * change->error : 0);
    if (!change->is_linear)
        return expm1(difference);
    return difference == 0 ? 0 : difference / fabs(change->base);
}
