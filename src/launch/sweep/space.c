#include "launch/sweep/space.h"

#include "base/number.h"
#include "base/value.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#define RANGE_FORMS "write a range as 1..8, 0..100:25 or 1..1024:x2"

enum {
    REAL_DIGITS = 12 /* so that 0.1..0.5:0.1 has 0.3 */
};

struct list {
    struct lw_dimension *dimension;
    struct lw_intern meanings; /* the values as a reader will take them */
    struct lw_error *error;
};

struct range {
    long double first, last, step;
    bool is_geometric, is_whole;
};

size_t lw_identifier_length(const char *text)
{
    size_t length = 0;
    while (text[length] == '_' || isalpha((unsigned char)text[length]) ||
           (length > 0 && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

/* A repeated value counts once. Two spellings of one number would merge in every figure. */
static bool add_value(struct list *list, struct lw_span text)
{
    struct lw_intern *values = &list->dimension->values;
    const uint32_t known = lw_intern_count(values);
    if (lw_intern(values, text) < known)
        return true;
    long double number;
    const uint32_t id =
        lw_intern(&list->meanings,
                  lw_parse_amount(text, &number) ? lw_span(lw_format_amount(number).text) : text);
    if (id < known)
        return lw_fail(
            list->error,
            "\"%s\" and \"%.*s\" are the same number; drop one, or make them text, as in "
            "v%.*s",
            lw_intern_key(values, id).data, LW_SPAN_ARGS(text), LW_SPAN_ARGS(text));
    return known < LW_MOST_POINTS ||
           lw_fail(list->error, "it has over %d values; take larger steps", LW_MOST_POINTS);
}

static bool parse_bound(struct lw_span text, long double *number)
{
    return lw_parse_amount(text, number) && isfinite((double)*number);
}

static bool is_whole(long double number)
{
    return number == floorl(number) && fabsl(number) <= (long double)INT64_MAX;
}

/* `rest` follows the two dots. */
static bool parse_range(struct range *range, struct lw_span rest)
{
    const bool has_step = memchr(rest.data, ':', rest.size) != NULL;
    if (!parse_bound(lw_span_split(&rest, ':'), &range->last))
        return false;
    range->is_geometric = lw_span_starts_with(rest, "x") || lw_span_starts_with(rest, "*");
    range->step = 1;
    if (has_step && !parse_bound(lw_span_after(rest, range->is_geometric), &range->step))
        return false;
    range->is_whole = is_whole(range->first) && is_whole(range->last) &&
                      (range->is_geometric || is_whole(range->step));
    return true;
}

/* The ends give the direction. */
static bool direct_range(struct range *range, struct lw_error *error)
{
    const bool ascends = range->last >= range->first;
    if (!range->is_geometric) {
        range->step = ascends ? fabsl(range->step) : -fabsl(range->step);
        return range->step != 0 || lw_fail(error, "a step of 0 never ends");
    }
    if (range->first <= 0 || range->last <= 0 || range->step <= 0 || range->step == 1)
        return lw_fail(error,
                       "geometric steps need ends above 0, and a factor above 0 that is not 1");
    range->step = (range->step > 1) == ascends ? range->step : 1 / range->step;
    return true;
}

static long double span_in_steps(const struct range *range)
{
    return range->is_geometric ? logl(range->last / range->first) / logl(range->step)
                               : (range->last - range->first) / range->step;
}

static bool add_range(struct list *list, const struct range *range)
{
    const long double span = span_in_steps(range);
    const bool is_exact = range->is_whole && !range->is_geometric;
    if (span >= LW_MOST_POINTS)
        return lw_fail(list->error, "it has over %d values; take larger steps", LW_MOST_POINTS);
    const int steps = (int)(span + (is_exact ? 0 : 1e-9L));
    for (int i = 0; i <= steps; i++) {
        long double value = range->is_geometric ? range->first * powl(range->step, i)
                                                : range->first + range->step * i;
        if (!range->is_geometric && fabsl(value) < fabsl(range->step) * 1e-9L && !is_exact)
            value = 0;
        const struct lw_number_text text =
            range->is_whole ? lw_format_amount(roundl(value))
                            : lw_format_real(lw_round_to_digits((double)value, REAL_DIGITS));
        if (!add_value(list, lw_span(text.text)))
            return false;
    }
    return true;
}

static bool add_item(struct list *list, struct lw_span item, bool is_escaped)
{
    const char *dots = is_escaped ? NULL : memmem(item.data, item.size, "..", 2);
    struct range range;
    if (!dots ||
        !parse_bound((struct lw_span){item.data, (size_t)(dots - item.data)}, &range.first))
        return add_value(list, item);
    const struct lw_span rest = lw_span_after(item, (size_t)(dots + 2 - item.data));
    if (!parse_range(&range, rest))
        return lw_fail(list->error, "\"%.*s\" is no range; " RANGE_FORMS, LW_SPAN_ARGS(item));
    if (!direct_range(&range, list->error))
        return false;
    /* 1...5 would run from 1 to 0.5 and hold one value, but 0...5:0.1 is a range. */
    if (lw_span_starts_with(rest, ".") && span_in_steps(&range) < 1 - 1e-9L)
        return lw_fail(list->error, "\"%.*s\" has a dot too many; " RANGE_FORMS,
                       LW_SPAN_ARGS(item));
    return add_range(list, &range);
}

static bool add_items(struct list *list, const char *text)
{
    struct lw_buffer item = {0};
    bool added = true;
    for (bool is_escaped = false; added; text++) {
        if (*text == '\\' && text[1] != '\0' && strchr(",.\\", text[1])) {
            is_escaped = true;
            text++;
        } else if (*text == ',' || *text == '\0') {
            added = add_item(list, lw_buffer_span(&item), is_escaped);
            lw_buffer_clear(&item);
            is_escaped = false;
            if (*text == '\0')
                break;
            continue;
        }
        lw_buffer_add_char(&item, *text);
    }
    lw_buffer_free(&item);
    return added;
}

static bool add_dimension(struct lw_space *space, const char *text, struct lw_error *error)
{
    const struct lw_span name = {text, lw_identifier_length(text)};
    if (name.size == 0 || text[name.size] != '=')
        return lw_fail(error, "write NAME=V1,V2..., with letters, digits and _ in the name");
    if (text[name.size + 1] == '\0')
        return lw_fail(error, "it has no values");
    if (lw_space_find(space, name) >= 0)
        return lw_fail(error, "the name is given twice; list its values with commas");
    if (space->dimensions.count == LW_MOST_DIMENSIONS)
        return lw_fail(error, "a sweep has at most %d parameters", LW_MOST_DIMENSIONS);
    (void)lw_array_push(&space->dimensions, (struct lw_dimension){.name = name, .stride = 1});
    struct list list = {&space->dimensions.items[space->dimensions.count - 1], .error = error};
    const bool added = add_items(&list, text + name.size + 1);
    lw_intern_free(&list.meanings);
    const uint32_t count = lw_intern_count(&list.dimension->values);
    if (added && (uint64_t)space->points * count > LW_MOST_POINTS)
        return lw_fail(error, "the grid would have %" PRIu64 " points, and the limit is %d",
                       (uint64_t)space->points * count, LW_MOST_POINTS);
    space->points *= count;
    for (struct lw_dimension *earlier = space->dimensions.items; earlier < list.dimension;
         earlier++)
        earlier->stride *= count;
    return added;
}

bool lw_space_add(struct lw_space *space, const char *text, struct lw_error *error)
{
    struct lw_error cause;
    return add_dimension(space, text, &cause) ||
           lw_fail(error, "-p %.100s: %s", text, cause.message);
}

void lw_space_free(struct lw_space *space)
{
    LW_EACH(dimension, &space->dimensions)
        lw_intern_free(&dimension->values);
    lw_array_free(&space->dimensions);
}

int lw_space_find(const struct lw_space *space, struct lw_span name)
{
    for (size_t i = 0; i < space->dimensions.count; i++)
        if (lw_span_equal(space->dimensions.items[i].name, name))
            return (int)i;
    return -1;
}

static uint32_t index_in(const struct lw_dimension *dimension, uint32_t point)
{
    return point / dimension->stride % lw_intern_count(&dimension->values);
}

struct lw_span lw_space_value(const struct lw_space *space, uint32_t point, size_t dimension)
{
    const struct lw_dimension *chosen = &space->dimensions.items[dimension];
    return lw_intern_key(&chosen->values, index_in(chosen, point));
}

uint32_t lw_space_project(const struct lw_space *space, uint32_t point, uint64_t mask)
{
    uint32_t first = 0;
    for (size_t i = 0; i < space->dimensions.count; i++)
        if (mask >> i & 1)
            first +=
                index_in(&space->dimensions.items[i], point) * space->dimensions.items[i].stride;
    return first;
}
