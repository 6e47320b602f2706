/*
 * Extra-P models a parameter along a line of points in which only that one changes. If another
 * moves with it there is no such line, and Extra-P fits a constant.
 */
#include "output/exports/coordinates.h"

struct candidate {
    bool is_coordinate, is_kept, is_on_trial;
    bool is_swept;
    bool follows, leads; /* in some dataset */
    uint32_t levels;     /* the most in any dataset */
};

struct thinning {
    struct lw_experiment *experiment;
    const struct lw_table *table;
    struct candidate *by_name;
    size_t undecided; /* on trial, and not yet found to be needed */
};

/* Gives back the parameters on trial that `one` has, and `other` lacks or has another value of. */
static void keep_differences(struct thinning *thinning, uint32_t one, uint32_t other)
{
    size_t count, other_count;
    const struct lw_parameter *mine = lw_table_case_parameters(thinning->table, one, &count);
    const struct lw_parameter *theirs =
        lw_table_case_parameters(thinning->table, other, &other_count);
    for (size_t i = 0; i < count; i++) {
        struct candidate *candidate = &thinning->by_name[mine[i].name];
        if (!candidate->is_on_trial || candidate->is_kept)
            continue;
        const struct lw_parameter *match = lw_parameter_among(theirs, other_count, mine[i].name);
        candidate->is_kept = !match || memcmp(match, &mine[i], sizeof *match) != 0;
        thinning->undecided -= candidate->is_kept;
    }
}

static void make_key(struct lw_buffer *key, const struct thinning *thinning,
                     const struct lw_dataset *dataset, uint32_t case_id)
{
    const uint32_t ids[] = {dataset->benchmark, dataset->phase, dataset->metric};
    lw_buffer_clear(key);
    lw_buffer_add(key, LW_SPAN_OF(ids));
    size_t count;
    const struct lw_parameter *parameters =
        lw_table_case_parameters(thinning->table, case_id, &count);
    for (size_t i = 0; i < count; i++) {
        const struct candidate *candidate = &thinning->by_name[parameters[i].name];
        if (parameters[i].type == LW_VALUE_TEXT || !candidate->is_coordinate ||
            (candidate->is_kept && !candidate->is_on_trial))
            lw_buffer_add(key, LW_SPAN_OF(parameters[i]));
    }
}

static void put_on_trial(struct thinning *thinning, uint32_t name)
{
    thinning->by_name[name].is_on_trial = true;
    thinning->by_name[name].is_kept = false;
    thinning->undecided++;
}

/* Of the parameters on trial, only those stay that tell two points apart where no other does. */
static void hold_trial(struct thinning *thinning)
{
    struct lw_intern keys = {0};
    struct lw_buffer key = {0};
    LW_ARRAY(uint32_t) firsts = {0}; /* by key: a case */
    LW_EACH(dataset, &thinning->experiment->datasets.all)
        for (size_t i = 0; i < dataset->points.count && thinning->undecided > 0; i++) {
            const uint32_t case_id = dataset->points.items[i].case_id;
            make_key(&key, thinning, dataset, case_id);
            const uint32_t id = lw_intern(&keys, lw_buffer_span(&key));
            if (id == firsts.count) {
                (void)lw_array_push(&firsts, case_id);
            } else if (id < firsts.count) {
                keep_differences(thinning, case_id, firsts.items[id]);
                keep_differences(thinning, firsts.items[id], case_id);
            }
        }
    LW_EACH(name, &thinning->experiment->parameters)
        thinning->by_name[*name].is_on_trial = false;
    thinning->undecided = 0;
    lw_array_free(&firsts);
    lw_buffer_free(&key);
    lw_intern_free(&keys);
}

/* What a program sets in a sweep is often the swept value again, or comes from it. */
static void drop_the_programs_own(struct thinning *thinning)
{
    const struct lw_table *table = thinning->table;
    bool has_swept = false;
    LW_EACH(launch, &table->launches) {
        size_t count;
        const struct lw_parameter *given = lw_table_parameters(table, launch->parameters, &count);
        for (size_t i = 0; i < count; i++) {
            thinning->by_name[given[i].name].is_swept = true;
            has_swept |= thinning->by_name[given[i].name].is_kept;
        }
    }
    LW_EACH(name, &thinning->experiment->parameters)
        if (has_swept && !thinning->by_name[*name].is_swept)
            put_on_trial(thinning, *name);
    hold_trial(thinning);
}

/* Those in step with an earlier coordinate wherever they vary, as bytes are with a count. */
static void drop_followers(struct thinning *thinning)
{
    LW_EACH(dataset, &thinning->experiment->datasets.all)
        LW_EACH(variable, &dataset->variables) {
            struct candidate *candidate = &thinning->by_name[variable->name];
            const bool is_led =
                variable->leader != LW_NO_ID &&
                thinning->by_name[dataset->variables.items[variable->leader].name].is_kept;
            candidate->follows |= is_led;
            candidate->leads |= !is_led && variable->levels > 1;
            candidate->levels = LW_MAX(candidate->levels, variable->levels);
        }
    LW_EACH(name, &thinning->experiment->parameters) {
        const struct candidate *candidate = &thinning->by_name[*name];
        if (candidate->is_kept && candidate->follows && !candidate->leads)
            put_on_trial(thinning, *name);
    }
    hold_trial(thinning);
}

/* A parameter that comes from two others has more values than either, so it is tried first. */
static int compare_suspects(const void *a, const void *b, void *by_name)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    const struct candidate *all = by_name;
    return all[x].levels != all[y].levels ? LW_COMPARE(all[y].levels, all[x].levels)
                                          : LW_COMPARE(y, x);
}

/*
 * Those that follow from several others, as the size of a share does. Among scattered points any
 * one parameter seems to decide the rest, so none goes if that would leave only one.
 */
static void drop_derived(struct thinning *thinning)
{
    LW_ARRAY(uint32_t) suspects = {0};
    size_t left = 0;
    LW_EACH(name, &thinning->experiment->parameters) {
        const struct candidate *candidate = &thinning->by_name[*name];
        left += candidate->is_kept && candidate->levels > 1;
        if (candidate->is_kept && candidate->levels > 1 && !candidate->is_swept)
            (void)lw_array_push(&suspects, *name);
    }
    if (suspects.count > 1)
        qsort_r(suspects.items, suspects.count, sizeof *suspects.items, compare_suspects,
                thinning->by_name);
    LW_EACH(name, &suspects) {
        put_on_trial(thinning, *name);
        hold_trial(thinning);
        left -= !thinning->by_name[*name].is_kept;
    }
    LW_EACH(name, &suspects)
        thinning->by_name[*name].is_kept |= left < 2;
    lw_array_free(&suspects);
}

void lw_coordinates_thin(struct lw_experiment *experiment)
{
    struct lw_table *table = experiment->table;
    struct thinning thinning = {
        experiment, table,
        .by_name = lw_allocate(lw_intern_count(&table->parameter_names), sizeof *thinning.by_name)};
    LW_EACH(name, &experiment->parameters)
        thinning.by_name[*name] = (struct candidate){.is_coordinate = true, .is_kept = true};
    drop_the_programs_own(&thinning);
    drop_followers(&thinning);
    drop_derived(&thinning);
    size_t kept = 0;
    LW_EACH(name, &experiment->parameters) {
        if (thinning.by_name[*name].is_kept)
            experiment->parameters.items[kept++] = *name;
        else
            lw_table_warn(table, "parameter-left-out",
                          "%s follows from the other parameters and is left out, since Extra-P "
                          "cannot model parameters that move together",
                          lw_table_parameter_name(table, *name));
    }
    experiment->parameters.count = kept;
    free(thinning.by_name);
}
