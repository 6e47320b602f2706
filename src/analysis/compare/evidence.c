#include "analysis/compare/evidence.h"

#include "analysis/compare/sense.h"
#include "base/number.h"
#include "record/trial.h"

#include <math.h>

/* One repetition's figure. */
struct mark {
    double value;
    uint32_t rank, topic, side, launch;
    uint32_t flags, missing;
};

struct gathering {
    struct lw_evidence *evidence;
    const struct lw_table *table;
    const struct lw_selection *selection;
    const struct lw_sides *sides;
    struct lw_evidence_rules rules;
    uint32_t cut_short;   /* text: the reason for such a launch's missing totals */
    uint8_t *relevance;   /* by metric */
    uint8_t *best;        /* by subject: the highest relevance among its metrics */
    bool *has_finer;      /* by metric: it is measured in something finer than a launch */
    bool has_finer_speed; /* so is one that tells of speed */
    /* Each subject and finer_key for which a launch has more than totals. */
    struct lw_intern finer_points;
    struct lw_intern subjects; /* in the order in which they come */
    LW_ARRAY(struct mark) marks;
};

static bool is_selected(const struct gathering *gathering, const struct lw_group *group)
{
    return gathering->selection->phases[group->phase] &&
           gathering->selection->metrics[group->metric] &&
           gathering->sides->of_case[group->case_id] != LW_NO_ID;
}

static void survey(struct gathering *gathering, const struct lw_groups *groups)
{
    for (uint32_t id = 0; id < lw_intern_count(&gathering->table->metrics); id++)
        gathering->relevance[id] = (uint8_t)lw_metric_relevance(gathering->table, id);
    LW_EACH(group, &groups->all) {
        if (!is_selected(gathering, group))
            continue;
        const uint8_t relevance = gathering->relevance[group->metric];
        uint8_t *best = &gathering->best[gathering->sides->subjects[group->case_id]];
        *best = LW_MAX(*best, relevance);
        if (lw_table_is_launch_total(gathering->table, group->case_id, group->phase))
            continue;
        gathering->has_finer[group->metric] = true;
        gathering->has_finer_speed |= relevance != LW_TELLS_NOTHING;
    }
}

/* What something finer must share with a launch's total to replace it. */
static uint32_t finer_key(const struct gathering *gathering, uint32_t metric)
{
    return gathering->rules.has_chosen_metrics ? metric : LW_NO_ID;
}

/* The filters on cases and phases play no part: they do not make a launch one without phases. */
static void find_finer_launches(const struct gathering *gathering, struct lw_intern *launches)
{
    const struct lw_table *table = gathering->table;
    uint32_t last[] = {LW_NO_ID, LW_NO_ID};
    LW_EACH(sample, &table->samples) {
        const struct lw_repetition *pass = &table->repetitions.items[sample->repetition];
        const uint32_t key[] = {pass->launch, finer_key(gathering, sample->metric)};
        const bool counts = gathering->rules.has_chosen_metrics
                                ? gathering->selection->metrics[sample->metric]
                                : gathering->relevance[sample->metric] != LW_TELLS_NOTHING;
        if (!counts || lw_table_is_launch_total(table, pass->case_id, sample->phase) ||
            memcmp(key, last, sizeof key) == 0)
            continue;
        lw_intern(launches, LW_SPAN_OF(key));
        memcpy(last, key, sizeof key);
    }
}

/* A sweep's points may run different programs, of which only some measure anything finer. */
static void find_finer_points(struct gathering *gathering, const struct lw_groups *groups)
{
    const struct lw_table *table = gathering->table;
    struct lw_intern launches = {0};
    find_finer_launches(gathering, &launches);
    LW_EACH(group, &groups->all) {
        if (!is_selected(gathering, group) ||
            !lw_table_is_launch_total(table, group->case_id, group->phase))
            continue;
        const uint32_t point[] = {gathering->sides->subjects[group->case_id],
                                  finer_key(gathering, group->metric)};
        for (size_t i = 0; i < group->count; i++) {
            const uint32_t repetition = table->samples.items[group->samples[i]].repetition;
            const uint32_t key[] = {table->repetitions.items[repetition].launch, point[1]};
            if (lw_intern_find(&launches, LW_SPAN_OF(key)) != LW_NO_ID)
                lw_intern(&gathering->finer_points, LW_SPAN_OF(point));
        }
    }
    lw_intern_free(&launches);
}

/* A launch's total holds start-up, warm-up and every case, so it would only blur what is finer. */
static bool gives_way_to_finer(const struct gathering *gathering, const struct lw_group *group)
{
    const uint32_t point[] = {gathering->sides->subjects[group->case_id],
                              finer_key(gathering, group->metric)};
    return lw_table_is_launch_total(gathering->table, group->case_id, group->phase) &&
           (gathering->rules.has_chosen_metrics ? gathering->has_finer[group->metric]
                                                : gathering->has_finer_speed) &&
           lw_intern_find(&gathering->finer_points, LW_SPAN_OF(point)) != LW_NO_ID;
}

/* Laps without a frequency have no time, and their cycles say all. Time comes first in a phase. */
static bool gives_way_to_cycles(const struct lw_table *table, const struct lw_groups *groups,
                                const struct lw_group *time)
{
    if (!lw_metric_is(table, time->metric, "time", "s"))
        return false;
    for (size_t i = 0; i < time->count; i++)
        if (!isnan(table->samples.items[time->samples[i]].value))
            return false;
    for (const struct lw_group *next = time + 1;
         next < groups->all.items + groups->all.count && next->case_id == time->case_id &&
         next->phase == time->phase;
         next++)
        if (lw_metric_is(table, next->metric, "cycles", ""))
            return true;
    return false;
}

static bool is_wanted(const struct gathering *gathering, const struct lw_groups *groups,
                      const struct lw_group *group)
{
    const bool is_chosen = gathering->rules.has_chosen_metrics;
    if (!is_selected(gathering, group))
        return false;
    if (!gathering->rules.with_launch && gives_way_to_finer(gathering, group))
        return false;
    if (!is_chosen && (lw_metric_is_cost(gathering->table, group->metric) ||
                       gives_way_to_cycles(gathering->table, groups, group)))
        return false;
    return is_chosen || gathering->relevance[group->metric] ==
                            gathering->best[gathering->sides->subjects[group->case_id]];
}

static bool was_stopped(const struct lw_table *table, uint32_t launch)
{
    return lw_table_fact(table, launch, "signal") || lw_table_fact(table, launch, "left_out");
}

/* An exit status that all the others have is just how the command ends, as grep's may be. */
static bool *find_bad_endings(const struct lw_table *table)
{
    bool *ended_badly = lw_allocate(table->launches.count, sizeof *ended_badly);
    bool statuses_differ = false;
    for (uint32_t id = 0, last = LW_NO_ID; id < table->launches.count; id++) {
        if (was_stopped(table, id))
            continue;
        statuses_differ |= last != LW_NO_ID && lw_table_fact(table, id, "exit_status") !=
                                                   lw_table_fact(table, last, "exit_status");
        last = id;
    }
    for (uint32_t id = 0; id < table->launches.count; id++)
        ended_badly[id] =
            was_stopped(table, id) || (statuses_differ && lw_table_fact(table, id, "exit_status"));
    return ended_badly;
}

static bool is_outside_repetitions(const struct lw_table *table, const struct lw_repetition *pass)
{
    return lw_table_case(table, pass->case_id)->benchmark == LW_NO_ID;
}

bool lw_evidence_is_cut_short(const struct lw_evidence *evidence, const struct lw_table *table,
                              const struct lw_repetition *pass)
{
    return evidence->ended_badly[pass->launch] && is_outside_repetitions(table, pass);
}

/* One process may die while its launch ends well, such as a server that a script kills. */
static bool is_from_lost_process(const struct lw_table *table, const struct lw_repetition *pass,
                                 uint32_t flags)
{
    return (flags & LW_FLAG_PARTIAL) && !table->launches.items[pass->launch].complete &&
           is_outside_repetitions(table, pass);
}

static void add_marks(struct gathering *gathering, const struct lw_group *group)
{
    const struct lw_table *table = gathering->table;
    const struct lw_topic topic = {gathering->sides->subjects[group->case_id], group->phase,
                                   group->metric};
    struct mark mark = {.rank = lw_intern(&gathering->subjects, LW_SPAN_OF(topic.subject)),
                        .topic = lw_intern(&gathering->evidence->topics, LW_SPAN_OF(topic))};
    for (size_t next = 0; next < group->count;) {
        const struct lw_repetition *pass =
            &table->repetitions.items[table->samples.items[group->samples[next]].repetition];
        struct lw_merged merged = lw_group_merge_next(group, table, &next);
        if (lw_evidence_is_cut_short(gathering->evidence, table, pass) ||
            is_from_lost_process(table, pass, merged.flags))
            merged = (struct lw_merged){.value = NAN, .missing = gathering->cut_short};
        mark.value = (double)merged.value;
        mark.side = lw_side_of(gathering->sides, pass);
        mark.launch = isfinite(mark.value) ? pass->launch : LW_NO_ID;
        mark.flags = merged.flags;
        mark.missing = merged.missing;
        (void)lw_array_push(&gathering->marks, mark);
    }
}

static int compare_marks(const void *a, const void *b)
{
    const struct mark *x = a, *y = b;
    if (x->rank != y->rank)
        return LW_COMPARE(x->rank, y->rank);
    if (x->topic != y->topic)
        return LW_COMPARE(x->topic, y->topic);
    if (x->side != y->side)
        return LW_COMPARE(x->side, y->side);
    return x->launch != y->launch ? LW_COMPARE(x->launch, y->launch)
                                  : LW_COMPARE(x->value, y->value);
}

/* The sides of a swept parameter meet in a round, and those of a program's own in a launch. */
static uint32_t find_block(const struct gathering *gathering, uint32_t launch)
{
    const struct lw_table *table = gathering->table;
    const char *across = gathering->sides->division.across;
    size_t count;
    const struct lw_parameter *swept =
        lw_table_parameters(table, table->launches.items[launch].parameters, &count);
    uint64_t round;
    if (!across)
        return LW_NO_ID;
    if (!lw_parameter_among(swept, count, lw_intern_find(&table->parameter_names, lw_span(across))))
        return launch;
    return lw_parse_unsigned(lw_span(lw_table_fact(table, launch, LW_ROUND_FACT)), &round)
               ? (uint32_t)round
               : LW_NO_ID;
}

static void testify(struct gathering *gathering)
{
    struct lw_evidence *evidence = gathering->evidence;
    const struct mark *marks = gathering->marks.items;
    struct lw_observation *next = evidence->observations =
        lw_allocate(gathering->marks.count, sizeof *next);
    struct lw_testimony *testimony = NULL;
    for (size_t first = 0, end = 0; first < gathering->marks.count; first = end) {
        const struct mark *mark = &marks[first];
        if (!testimony || testimony->topic != mark->topic || testimony->side != mark->side) {
            (void)lw_array_push(
                &evidence->testimonies,
                (struct lw_testimony){mark->topic, mark->side, .observations.items = next});
            testimony = &evidence->testimonies.items[evidence->testimonies.count - 1];
        }
        for (; end < gathering->marks.count && marks[end].topic == mark->topic &&
               marks[end].side == mark->side && marks[end].launch == mark->launch;
             end++) {
            testimony->flags |= marks[end].flags;
            testimony->missing = marks[end].missing ? marks[end].missing : testimony->missing;
        }
        if (mark->launch == LW_NO_ID)
            continue;
        const double median =
            marks[(first + end - 1) / 2].value / 2 + marks[(first + end) / 2].value / 2;
        *next++ = (struct lw_observation){median, find_block(gathering, mark->launch)};
        testimony->observations.count++;
    }
}

void lw_evidence_gather(struct lw_evidence *evidence, struct lw_table *table,
                        const struct lw_selection *selection, const struct lw_groups *groups,
                        const struct lw_sides *sides, struct lw_evidence_rules rules)
{
    *evidence = (struct lw_evidence){.ended_badly = find_bad_endings(table)};
    const uint32_t metrics = lw_intern_count(&table->metrics);
    struct gathering gathering = {
        evidence,
        table,
        selection,
        sides,
        rules,
        lw_table_add_text(table, lw_span("one side's launches failed or were cut short")),
        .relevance = lw_allocate(metrics, sizeof(uint8_t)),
        .best = lw_allocate(lw_intern_count(&table->cases), sizeof(uint8_t)),
        .has_finer = lw_allocate(metrics, sizeof(bool))};
    survey(&gathering, groups);
    if (!gathering.rules.with_launch)
        find_finer_points(&gathering, groups);
    LW_EACH(group, &groups->all)
        if (is_wanted(&gathering, groups, group))
            add_marks(&gathering, group);
    lw_array_sort(&gathering.marks, compare_marks);
    testify(&gathering);
    lw_array_free(&gathering.marks);
    lw_intern_free(&gathering.subjects);
    lw_intern_free(&gathering.finer_points);
    free(gathering.relevance);
    free(gathering.best);
    free(gathering.has_finer);
}

void lw_evidence_free(struct lw_evidence *evidence)
{
    lw_intern_free(&evidence->topics);
    lw_array_free(&evidence->testimonies);
    free(evidence->observations);
    free(evidence->ended_badly);
}
