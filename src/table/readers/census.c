#include "table/readers/census.h"

static const struct lw_fault lacks_parameter = {"missing-parameter", "kept as cases apart"};

struct lw_census_case {
    uint32_t id, lines;
    uint64_t first_line;
};

static uint32_t *find_place(struct lw_census *census, uint32_t case_id)
{
    if (case_id >= census->first_case) {
        const size_t index = case_id - census->first_case;
        (void)lw_array_extend(&census->later_places, index + 1);
        return &census->later_places.items[index];
    }
    const size_t index = lw_intern(&census->earlier, LW_SPAN_OF(case_id));
    (void)lw_array_extend(&census->earlier_places, index + 1);
    return &census->earlier_places.items[index];
}

uint32_t lw_census_add(struct lw_census *census, struct lw_input *input, uint32_t case_id)
{
    if (census->cases.count == 0) {
        if (!census->has_launch)
            census->launch = lw_table_add_launch(input->table, lw_span(input->name));
        census->first_case = lw_intern_count(&input->table->cases) - 1;
    }
    uint32_t *place = find_place(census, case_id);
    if (*place == 0) {
        (void)lw_array_push(&census->cases, (struct lw_census_case){case_id, 0, input->line});
        *place = (uint32_t)census->cases.count;
    }
    const uint32_t number = census->cases.items[*place - 1].lines++;
    return lw_table_add_repetition(input->table,
                                   (struct lw_repetition){census->launch, case_id, number, 0});
}

/* The first of `names` that the case lacks, or LW_NO_ID. */
static uint32_t find_lacking(const struct lw_table *table, const struct lw_case *lacking,
                             const struct lw_intern *names)
{
    size_t count;
    const struct lw_parameter *parameters = lw_table_parameters(table, lacking->parameters, &count);
    for (uint32_t i = 0; count < lw_intern_count(names); i++) {
        const uint32_t name = *(const uint32_t *)lw_intern_object(names, i);
        if (!lw_parameter_among(parameters, count, name))
            return name;
    }
    return LW_NO_ID;
}

/* As in nearly every file, which then needs no closer look. */
static bool have_one_shape(const struct lw_census *census, const struct lw_table *table)
{
    for (size_t i = 1; i < census->cases.count; i++)
        if (!lw_table_cases_are_alike(table, census->cases.items[0].id, census->cases.items[i].id))
            return false;
    return true;
}

void lw_census_check_parameters(const struct lw_census *census, struct lw_input *input)
{
    const struct lw_table *table = input->table;
    if (have_one_shape(census, table))
        return;
    struct lw_intern benchmarks = {0};
    struct lw_intern *names = lw_allocate(census->cases.count, sizeof *names); /* by benchmark */
    LW_EACH(counted, &census->cases) {
        const struct lw_case *key = lw_table_case(table, counted->id);
        struct lw_intern *known = &names[lw_intern(&benchmarks, LW_SPAN_OF(key->benchmark))];
        size_t count;
        const struct lw_parameter *parameters = lw_table_parameters(table, key->parameters, &count);
        for (size_t i = 0; i < count; i++)
            lw_intern(known, LW_SPAN_OF(parameters[i].name));
    }
    LW_EACH(counted, &census->cases) {
        const struct lw_case *key = lw_table_case(table, counted->id);
        const uint32_t name =
            find_lacking(table, key, &names[lw_intern(&benchmarks, LW_SPAN_OF(key->benchmark))]);
        if (name == LW_NO_ID)
            continue;
        input->line = counted->first_line;
        lw_input_fault(input, &lacks_parameter,
                       "the parameter \"%.80s\" is missing, which other lines of \"%.80s\" have",
                       lw_table_parameter_name(table, name), lw_table_text(table, key->benchmark));
        lw_input_repeat_fault(input, &lacks_parameter, counted->lines - 1);
    }
    for (uint32_t i = 0; i < lw_intern_count(&benchmarks); i++)
        lw_intern_free(&names[i]);
    free(names);
    lw_intern_free(&benchmarks);
}

void lw_census_free(struct lw_census *census)
{
    lw_array_free(&census->cases);
    lw_array_free(&census->later_places);
    lw_intern_free(&census->earlier);
    lw_array_free(&census->earlier_places);
}
