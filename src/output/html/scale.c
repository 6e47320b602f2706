#include "output/html/scale.h"

#include "base/quantity.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define LOG_RATIO_WITH_ZERO 1e4
#define NARROWEST_RANGE 1e-6 /* of the values' size; within that they are drawn as equal */
#define SMALLEST 1e-300

enum {
    MOST_LEVELS = 12
};

/* A multiple of a unit, such as 0.001 and "ms". */
struct multiple {
    double factor;
    struct lw_number_text name;
};

static struct multiple multiple_for(double magnitude, const char *unit)
{
    static const char *const decimal[] = {"p", "n", "µ", "m", "", "k", "M", "G", "T"};
    static const char *const binary[] = {"", "", "", "", "", "Ki", "Mi", "Gi", "Ti"};
    static const struct {
        const char *unit;
        double base;
        int least, most;
    } units[] = {{"s", 1e3, -4, 0}, {"B", 1024, 0, 4}, {"B/s", 1e3, 0, 4}, {"J", 1e3, -3, 3},
                 {"W", 1e3, -3, 3}, {"Hz", 1e3, 0, 4}, {"/s", 1e3, 0, 4}};
    struct multiple multiple = {1, {""}};
    for (size_t i = 0; i < LW_COUNT_OF(units); i++) {
        if (strcmp(unit, units[i].unit) != 0)
            continue;
        const double exact = magnitude > 0 ? log(magnitude) / log(units[i].base) + 1e-9 : 0;
        const int power = (int)fmin(fmax(floor(exact), units[i].least), units[i].most);
        multiple.factor = pow(units[i].base, power);
        snprintf(multiple.name.text, sizeof multiple.name.text, "%s%s",
                 (units[i].base == 1024 ? binary : decimal)[power + 4], unit);
    }
    return multiple;
}

/* With `may_shorten`, a large number ends in k, M, G or T. */
static struct lw_number_text label_of(double number, const char *unit, bool may_shorten)
{
    static const char *const endings[] = {"", "k", "M", "G", "T"};
    const double magnitude = fabs(number);
    const int power = may_shorten && magnitude >= 1e4 && magnitude < 1e15
                          ? (int)(log10(magnitude) / 3 + 1e-9)
                          : 0;
    struct lw_number_text label;
    snprintf(label.text, sizeof label.text, "%.24s%s%s%.8s",
             lw_format_rounded(number / pow(1e3, power), 9).text, endings[power],
             unit[0] && unit[0] != '%' ? " " : "", unit);
    return label;
}

static void add_tick(struct lw_scale *scale, double value, struct lw_number_text label)
{
    const double fraction = lw_scale_fraction(scale, value);
    if (scale->tick_count < LW_MOST_TICKS && isfinite(value) && fraction > -1e-6 &&
        fraction < 1 + 1e-6)
        scale->ticks[scale->tick_count++] = (struct lw_tick){value, label};
}

void lw_scale_include(struct lw_scale *scale, double value)
{
    if (!isfinite(value))
        return;
    scale->low = scale->count > 0 ? fmin(scale->low, value) : value;
    scale->high = scale->count > 0 ? fmax(scale->high, value) : value;
    if (value > SMALLEST && (scale->least_positive == 0 || value < scale->least_positive))
        scale->least_positive = value;
    scale->count++;
}

static void add_log_tick(struct lw_scale *scale, double value)
{
    const struct multiple multiple = multiple_for(value, scale->unit);
    const bool has_prefix = multiple.name.text[0] != '\0';
    add_tick(scale, value, label_of(value / multiple.factor, multiple.name.text, !has_prefix));
}

static void settle_log(struct lw_scale *scale, int ticks)
{
    const double base = strcmp(scale->unit, "B") == 0 ? 2 : 10;
    scale->has_pinned_zero = scale->low < scale->least_positive;
    scale->low = scale->least_positive;
    const double margin = pow(scale->high, 0.05) / pow(scale->low, 0.05);
    if (scale->has_pinned_zero)
        scale->low = fmax(scale->low / margin / margin, DBL_MIN);
    if (!scale->is_tight) {
        scale->low = fmax(scale->low / margin, DBL_MIN);
        scale->high = fmin(scale->high * margin, DBL_MAX);
    }
    const double first = log(scale->low) / log(base), last = log(scale->high) / log(base);
    const int stride = (int)ceil((last - first) / (ticks + 1));
    for (int power = (int)floor(first / stride) * stride; power <= last + 1e-9; power += stride) {
        add_log_tick(scale, pow(base, power));
        if (base == 10 && last - first < ticks / 2.0) {
            add_log_tick(scale, 2 * pow(base, power));
            add_log_tick(scale, 5 * pow(base, power));
        }
    }
    if (multiple_for(1, scale->unit).name.text[0] == '\0')
        snprintf(scale->shown_unit.text, sizeof scale->shown_unit.text, "%s", scale->unit);
}

static double round_step(double least)
{
    const double power = pow(10, floor(log10(least))), digits = least / power;
    return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

static void widen(struct lw_scale *scale)
{
    if (scale->from_zero) {
        scale->low = fmin(scale->low, 0);
        scale->high = fmax(scale->high, 0);
    }
    const double size = fmax(fabs(scale->low), fabs(scale->high));
    if (size < SMALLEST) {
        scale->low = 0;
        scale->high = 1;
    } else if (scale->high - scale->low < size * NARROWEST_RANGE) {
        scale->low = fmax(scale->low - size / 10, -DBL_MAX);
        scale->high = fmin(scale->high + size / 10, DBL_MAX);
    }
}

static void settle_linear(struct lw_scale *scale, int ticks)
{
    widen(scale);
    const struct multiple multiple =
        scale->is_fraction ? (struct multiple){0.01, {""}}
                           : multiple_for(fmax(fabs(scale->low), fabs(scale->high)), scale->unit);
    double step = round_step((scale->high / ticks - scale->low / ticks) / multiple.factor);
    step = scale->is_whole ? fmax(step, 1) : step;
    const double first = floor(scale->low / multiple.factor / step + 1e-9),
                 last = ceil(scale->high / multiple.factor / step - 1e-9);
    if (!scale->is_tight) {
        scale->low = fmax(first * step * multiple.factor, -DBL_MAX);
        scale->high = fmin(last * step * multiple.factor, DBL_MAX);
    }
    for (int i = 0; i < LW_MOST_TICKS && first + i <= last; i++)
        add_tick(scale, (first + i) * step * multiple.factor,
                 label_of((first + i) * step, scale->is_fraction ? "%" : "", step >= 5e3));
    snprintf(scale->shown_unit.text, sizeof scale->shown_unit.text, "%s",
             multiple.name.text[0] ? multiple.name.text : scale->unit);
}

void lw_scale_settle(struct lw_scale *scale, int ticks)
{
    const double ratio = scale->low > 0 ? scale->log_ratio : LOG_RATIO_WITH_ZERO;
    scale->is_log = scale->log_ratio > 0 && scale->low >= 0 && scale->least_positive > 0 &&
                    scale->high / scale->least_positive >= ratio;
    (scale->is_log ? settle_log : settle_linear)(scale, ticks);
}

static bool is_power_of_two(double value)
{
    return value >= 1 && frexp(value, &(int){0}) == 0.5;
}

static struct lw_number_text power_label(double value)
{
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const int power = ilogb(value);
    struct lw_number_text label;
    snprintf(label.text, sizeof label.text, "2%s%s", power >= 10 ? digits[power / 10 % 10] : "",
             digits[power % 10]);
    return label;
}

void lw_scale_tick_at(struct lw_scale *scale, const double *values, size_t count)
{
    size_t powers = 0;
    for (size_t i = 0; i < count; i++)
        powers += is_power_of_two(values[i]);
    const bool is_binary = scale->is_log && 2 * powers > count && values[count - 1] < 0x1p99;
    if (count > MOST_LEVELS && !is_binary)
        return;
    const bool in_powers = is_binary && values[count - 1] > 1e4;
    const size_t stride = powers / (MOST_LEVELS + 1) + 1;
    scale->tick_count = 0;
    for (size_t i = 0, passed = 0; i < count; i++) {
        if (in_powers && is_power_of_two(values[i]) && passed++ % stride == 0)
            add_tick(scale, values[i], power_label(values[i]));
        else if (!in_powers && (count <= MOST_LEVELS || is_power_of_two(values[i])))
            add_tick(scale, values[i], lw_format_quantity(values[i], ""));
    }
}

double lw_scale_fraction(const struct lw_scale *scale, double value)
{
    if (!scale->is_log) /* in halves, so that no difference overflows */
        return (value / 2 - scale->low / 2) / (scale->high / 2 - scale->low / 2);
    if (value <= 0)
        return -INFINITY;
    return (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low));
}

double lw_scale_place(const struct lw_scale *scale, double value)
{
    return scale->from +
           fmin(fmax(lw_scale_fraction(scale, value), 0), 1) * (scale->to - scale->from);
}
