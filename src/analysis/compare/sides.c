#include "analysis/compare/sides.h"

#include "record/wire.h"

#include <math.h>

/* The value that a parameter has in each of some groups of cases. */
struct agreement {
    struct lw_intern groups;
    LW_ARRAY(struct lw_parameter) values;
    struct lw_intern disputed; /* a benchmark and a name, where a group had two values */
};

struct finder {
    struct lw_sides *sides;
    struct lw_table *table;
    uint32_t across;
    uint32_t case_count;
    uint32_t *swept; /* by case: the parameters that its launch was given */
    struct lw_intern values;
    struct agreement by_point, by_rest; /* the rest is a point without `across` */
};

/* 2.0 is 2, whichever a file wrote. */
static struct lw_parameter plain(struct lw_parameter parameter)
{
    const double real = lw_bits_real((uint64_t)parameter.bits);
    if (parameter.type == LW_VALUE_REAL && real == floor(real) && fabs(real) < 0x1p63)
        return (struct lw_parameter){parameter.name, LW_VALUE_INTEGER, (int64_t)real};
    return parameter;
}

static struct lw_parameter parameter_in(const struct lw_table *table, uint32_t set, uint32_t name)
{
    size_t count;
    const struct lw_parameter *all = lw_table_parameters(table, set, &count);
    const struct lw_parameter *found = lw_parameter_among(all, count, name);
    return found ? plain(*found) : (struct lw_parameter){name, LW_VALUE_UNSET, 0};
}

static bool is_disputed(const struct agreement *agreement, uint32_t benchmark, uint32_t name)
{
    const uint32_t key[] = {benchmark, name};
    return lw_intern_find(&agreement->disputed, LW_SPAN_OF(key)) != LW_NO_ID;
}

/*
 * A program may log what a sweep's parameter decides, such as the threads that it was told to use.
 */
static bool follows(const struct finder *finder, uint32_t benchmark, uint32_t name)
{
    return is_disputed(&finder->by_rest, benchmark, name) &&
           !is_disputed(&finder->by_point, benchmark, name);
}

static uint32_t reduce(const struct finder *finder, uint32_t set, const uint32_t *benchmark)
{
    size_t count, kept = 0;
    const struct lw_parameter *all = lw_table_parameters(finder->table, set, &count);
    struct lw_parameter *rest = lw_allocate(count, sizeof *rest);
    for (size_t i = 0; i < count; i++)
        if (all[i].name != finder->across &&
            !(benchmark && follows(finder, *benchmark, all[i].name)))
            rest[kept++] = plain(all[i]);
    const uint32_t reduced = lw_table_add_parameters(finder->table, rest, kept);
    free(rest);
    return reduced;
}

static void hear(struct agreement *agreement, uint32_t benchmark, uint32_t group,
                 struct lw_parameter value)
{
    const uint32_t key[] = {benchmark, value.name, group};
    const uint32_t id = lw_intern(&agreement->groups, LW_SPAN_OF(key));
    if (id == agreement->values.count)
        (void)lw_array_push(&agreement->values, value);
    else if (id < agreement->values.count &&
             memcmp(&agreement->values.items[id], &value, sizeof value) != 0)
        lw_intern(&agreement->disputed, (struct lw_span){(const char *)key, 2 * sizeof *key});
}

static void find_followers(struct finder *finder)
{
    const struct lw_table *table = finder->table;
    for (uint32_t id = 0; id < finder->case_count; id++) {
        const struct lw_case *known = lw_table_case(table, id);
        const uint32_t swept = finder->swept[id];
        if (parameter_in(table, swept, finder->across).type == LW_VALUE_UNSET)
            continue;
        const uint32_t rest = reduce(finder, swept, NULL);
        for (uint32_t name = 0; name < lw_intern_count(&table->parameter_names); name++) {
            const struct lw_parameter value = parameter_in(table, known->parameters, name);
            /* A launch's totals have none of its program's parameters. */
            if (value.type == LW_VALUE_UNSET && known->benchmark == LW_NO_ID)
                continue;
            hear(&finder->by_point, known->benchmark, swept, value);
            hear(&finder->by_rest, known->benchmark, rest, value);
        }
    }
}

static uint32_t add_side(struct finder *finder, struct lw_parameter value)
{
    const uint32_t side = lw_intern(&finder->values, LW_SPAN_OF(value));
    if (side == finder->sides->values.count)
        (void)lw_array_push(&finder->sides->values,
                            lw_table_parameter_value(finder->table, &value));
    return side;
}

static struct lw_parameter value_of(const struct finder *finder, uint32_t case_id)
{
    return parameter_in(finder->table, lw_table_case(finder->table, case_id)->parameters,
                        finder->across);
}

/*
 * A launch that fails may leave nothing but its totals, so a filter that hides those must not hide
 * the failure. A value whose launches work without a selected case is still no side.
 */
static void find_witnesses(struct finder *finder, const struct lw_selection *selection)
{
    const struct lw_table *table = finder->table;
    struct lw_intern selected = {0}, working = {0};
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        const uint32_t case_id = table->repetitions.items[id].case_id;
        const struct lw_parameter value = value_of(finder, case_id);
        if (selection->cases[case_id])
            lw_intern(&selected, LW_SPAN_OF(value));
        else if (!selection->is_ruled_out[case_id] && lw_table_is_measured(table, id, true))
            lw_intern(&working, LW_SPAN_OF(value));
    }
    for (uint32_t id = 0; id < finder->case_count; id++) {
        const struct lw_parameter value = value_of(finder, id);
        finder->sides->is_witness[id] = lw_table_case(table, id)->benchmark == LW_NO_ID &&
                                        !selection->cases[id] && !selection->is_ruled_out[id] &&
                                        (lw_intern_find(&selected, LW_SPAN_OF(value)) != LW_NO_ID ||
                                         lw_intern_find(&working, LW_SPAN_OF(value)) == LW_NO_ID);
    }
    lw_intern_free(&selected);
    lw_intern_free(&working);
}

/* Sides are numbered as their values first come. Gives whether any case is on the base's. */
static bool divide(struct finder *finder, const struct lw_selection *selection)
{
    struct lw_table *table = finder->table;
    const bool *is_witness = finder->sides->is_witness;
    find_witnesses(finder, selection);
    bool has_base = false;
    LW_EACH(pass, &table->repetitions) {
        const struct lw_case *known = lw_table_case(table, pass->case_id);
        uint32_t *side = &finder->sides->of_case[pass->case_id];
        if (!(selection->cases[pass->case_id] || is_witness[pass->case_id]) || *side != LW_NO_ID)
            continue;
        const struct lw_parameter value = value_of(finder, pass->case_id);
        finder->swept[pass->case_id] = table->launches.items[pass->launch].parameters;
        if (finder->across == LW_NO_ID)
            *side = LW_BASE_SIDE;
        else if (value.type != LW_VALUE_UNSET)
            *side = add_side(finder, value);
        else if (known->benchmark != LW_NO_ID)
            lw_table_warn(table, "no-side", "cases of \"%s\" have no %s, and are not compared",
                          lw_table_text(table, known->benchmark), finder->sides->division.across);
        has_base |= *side == LW_BASE_SIDE;
    }
    return has_base;
}

static bool divide_across(struct finder *finder, const struct lw_selection *selection,
                          struct lw_error *error)
{
    struct lw_sides *sides = finder->sides;
    const char *name = sides->division.across, *base = sides->division.base;
    finder->across = lw_intern_find(&finder->table->parameter_names, lw_span(name));
    if (finder->across == LW_NO_ID)
        return lw_filter_fail_unknown(finder->table, LW_NAMES_OF_PARAMETERS, lw_span(name), error);
    if (base)
        add_side(finder, plain(lw_table_add_parameter(finder->table, lw_span(name),
                                                      lw_value_parse(lw_span(base)))));
    if (!divide(finder, selection) && base)
        return lw_fail(error, "--base %s: no case has %s=%s", base, name, base);
    sides->count = (uint32_t)sides->values.count;
    find_followers(finder);
    return sides->count > 1 ||
           lw_fail(error, "--across %s needs two values of it, and the selected cases have %s",
                   name, sides->count > 0 ? "one" : "none");
}

static void free_agreement(struct agreement *agreement)
{
    lw_intern_free(&agreement->groups);
    lw_intern_free(&agreement->disputed);
    lw_array_free(&agreement->values);
}

bool lw_sides_find(struct lw_sides *sides, struct lw_table *table,
                   const struct lw_selection *selection, struct lw_division division,
                   struct lw_error *error)
{
    const uint32_t count = lw_intern_count(&table->cases);
    *sides = (struct lw_sides){division, 2, .of_case = lw_allocate(count, sizeof(uint32_t)),
                               .subjects = lw_allocate(count, sizeof(uint32_t)),
                               .is_witness = lw_allocate(count, sizeof(bool))};
    memset(sides->of_case, 0xff, count * sizeof *sides->of_case);
    struct finder finder = {sides, table, LW_NO_ID, count,
                            .swept = lw_allocate(count, sizeof(uint32_t))};
    bool is_divided = true;
    if (division.across)
        is_divided = divide_across(&finder, selection, error);
    else
        divide(&finder, selection);
    for (uint32_t id = 0; is_divided && id < count; id++) {
        const struct lw_case *known = lw_table_case(table, id);
        if (sides->of_case[id] != LW_NO_ID)
            sides->subjects[id] = lw_table_add_case(
                table, known->benchmark, reduce(&finder, known->parameters, &known->benchmark));
    }
    free_agreement(&finder.by_point);
    free_agreement(&finder.by_rest);
    lw_intern_free(&finder.values);
    free(finder.swept);
    return is_divided;
}

void lw_sides_free(struct lw_sides *sides)
{
    lw_array_free(&sides->values);
    free(sides->of_case);
    free(sides->subjects);
    free(sides->is_witness);
}
