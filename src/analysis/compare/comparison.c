#include "analysis/compare/comparison.h"

#include "analysis/compare/doubts.h"
#include "analysis/compare/sense.h"
#include "analysis/student.h"

#include <fnmatch.h>
#include <math.h>

const char *const lw_verdict_names[LW_VERDICTS] = {"same", "faster", "inconclusive", "slower"};

/* So that the rounding of logarithms does not judge a change of just the threshold. */
#define THRESHOLD_SLACK 1e-12

/* In standard errors. */
struct bounds {
    double single, family;
};

struct court {
    struct lw_comparison *comparison;
    struct lw_table *table;
    struct lw_evidence evidence;
    bool *is_rate;                  /* by metric */
    struct lw_intern lost;          /* each side and subject of which nothing is left to count */
    LW_ARRAY(struct bounds) bounds; /* by degrees of freedom; 0 until needed */
};

static bool apply_sense(struct court *court, const char *pattern, bool is_rate,
                        struct lw_error *error)
{
    bool is_found = false;
    for (uint32_t id = 0; id < lw_intern_count(&court->table->metrics); id++) {
        const char *name = lw_table_text(court->table, lw_table_metric(court->table, id)->name);
        if (strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0) {
            court->is_rate[id] = is_rate;
            is_found = true;
        }
    }
    return is_found ||
           lw_filter_fail_unknown(court->table, LW_NAMES_OF_METRICS, lw_span(pattern), error);
}

static bool find_rates(struct court *court, const struct lw_compare_options *question,
                       struct lw_error *error)
{
    bool is_fine = true;
    for (uint32_t id = 0; id < lw_intern_count(&court->table->metrics); id++)
        court->is_rate[id] = lw_metric_is_rate(court->table, id);
    LW_EACH(pattern, &question->higher)
        is_fine = is_fine && apply_sense(court, *pattern, true, error);
    LW_EACH(pattern, &question->lower)
        is_fine = is_fine && apply_sense(court, *pattern, false, error);
    return is_fine;
}

/* A launch that fails may not come to its cases, so its whole point is noted too. */
static void find_losses(struct court *court, bool with_warmup)
{
    const struct lw_table *table = court->table;
    const struct lw_sides *sides = &court->comparison->sides;
    struct lw_intern kept = {0}, failed = {0};
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        const struct lw_repetition *pass = &table->repetitions.items[id];
        const uint32_t key[] = {lw_side_of(sides, pass), sides->subjects[pass->case_id]};
        if (key[0] == LW_NO_ID)
            continue;
        court->comparison->has_failed_check |=
            (pass->flags & LW_FLAG_FAILED) && !sides->is_witness[pass->case_id];
        if (!lw_table_is_measured(table, id, true) ||
            lw_evidence_is_cut_short(&court->evidence, table, pass))
            lw_intern(&failed, LW_SPAN_OF(key));
        else if (lw_table_is_measured(table, id, with_warmup))
            lw_intern(&kept, LW_SPAN_OF(key));
    }
    for (uint32_t id = 0; id < lw_intern_count(&failed); id++)
        if (lw_intern_find(&kept, lw_intern_key(&failed, id)) == LW_NO_ID)
            lw_intern(&court->lost, lw_intern_key(&failed, id));
    lw_intern_free(&kept);
    lw_intern_free(&failed);
}

/* An export may lack the totals by which find_losses would know. */
static bool is_failed_input(const struct court *court, uint32_t side)
{
    const struct lw_division *division = &court->comparison->sides.division;
    if (division->across)
        return false;
    const size_t first = side == LW_BASE_SIDE ? 0 : division->first_new_launch;
    const size_t end =
        side == LW_BASE_SIDE ? division->first_new_launch : court->table->launches.count;
    return !memchr(court->evidence.ended_badly + first, false, end - first);
}

static bool is_lost(const struct court *court, uint32_t side, uint32_t subject)
{
    for (uint32_t id = 0; id < lw_intern_count(&court->lost); id++) {
        const uint32_t *key = lw_intern_object(&court->lost, id);
        const bool is_launch = lw_table_case(court->table, key[1])->benchmark == LW_NO_ID;
        if (key[0] == side &&
            (key[1] == subject ||
             (is_launch && lw_table_case_includes(court->table, subject, key[1]))))
            return true;
    }
    return is_failed_input(court, side);
}

/* Either may be NULL. */
static void add_finding(struct court *court, uint32_t side, const struct lw_testimony *base,
                        const struct lw_testimony *next)
{
    static const struct lw_testimony silence = {0};
    const struct lw_testimony *from = base ? base : &silence, *to = next ? next : &silence;
    const struct lw_topic *topic =
        lw_intern_object(&court->evidence.topics, base ? from->topic : to->topic);
    struct lw_finding finding = {*topic,
                                 side,
                                 from->observations.count,
                                 to->observations.count,
                                 from->flags | to->flags,
                                 court->is_rate[topic->metric],
                                 lw_change_between(from->observations, to->observations),
                                 NAN,
                                 NAN,
                                 LW_INCONCLUSIVE,
                                 .is_in_base = base != NULL};
    const uint32_t missing = from->observations.count == 0 ? from->missing
                             : to->observations.count == 0 ? to->missing
                                                           : 0;
    if ((!base || !next) && !is_lost(court, base ? side : LW_BASE_SIDE, topic->subject))
        finding.verdict = LW_UNMATCHED;
    else if (!base || !next)
        finding.reason = "one side has only failures";
    else if (missing)
        finding.reason = lw_table_text(court->table, missing);
    else if (finding.change.freedom == 0)
        finding.reason = "too few launches";
    (void)lw_array_push(&court->comparison->findings, finding);
}

static void find_changes(struct court *court, uint32_t side)
{
    const struct lw_testimony *all = court->evidence.testimonies.items;
    const size_t count = court->evidence.testimonies.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const struct lw_testimony *base = all[first].side == LW_BASE_SIDE ? &all[first] : NULL,
                                  *next = NULL;
        for (; end < count && all[end].topic == all[first].topic; end++)
            next = all[end].side == side ? &all[end] : next;
        if (base || next)
            add_finding(court, side, base, next);
    }
}

static struct bounds find_bounds(struct court *court, uint32_t freedom, size_t tests)
{
    (void)lw_array_extend(&court->bounds, (size_t)freedom + 1);
    struct bounds *bounds = &court->bounds.items[freedom];
    if (bounds->single == 0)
        *bounds = (struct bounds){lw_student_bound(1 - LW_CONFIDENCE, freedom),
                                  lw_student_bound((1 - LW_CONFIDENCE) / (double)tests, freedom)};
    return *bounds;
}

/*
 * Any one of the tests could raise an alarm, so they share its chance (Bonferroni). To be the same
 * throughout, all must be, so that needs no such care.
 */
static void judge(struct lw_finding *finding, struct bounds bounds, double threshold)
{
    const struct lw_change *change = &finding->change;
    finding->low = lw_change_at(change, -bounds.single);
    finding->high = lw_change_at(change, bounds.single);
    if (lw_change_at(change, -bounds.family) > threshold)
        finding->verdict = finding->is_rate ? LW_FASTER : LW_SLOWER;
    else if (lw_change_at(change, bounds.family) < -threshold)
        finding->verdict = finding->is_rate ? LW_SLOWER : LW_FASTER;
    else if (finding->low >= -threshold && finding->high <= threshold)
        finding->verdict = LW_SAME;
    else if (finding->low > threshold || finding->high < -threshold)
        finding->reason = "may be chance among so many rows";
    else
        finding->reason = "the interval crosses the threshold";
}

static void judge_all(struct court *court)
{
    struct lw_comparison *comparison = court->comparison;
    size_t tests = 0;
    LW_EACH(finding, &comparison->findings)
        tests += finding->change.freedom > 0;
    LW_EACH(finding, &comparison->findings) {
        if (finding->change.freedom > 0)
            judge(finding, find_bounds(court, finding->change.freedom, tests),
                  comparison->threshold + THRESHOLD_SLACK);
        comparison->counts[finding->verdict]++;
        comparison->goes_beyond_speed |=
            (finding->verdict == LW_SLOWER || finding->verdict == LW_FASTER) &&
            lw_metric_relevance(court->table, finding->topic.metric) == LW_TELLS_NOTHING;
        if (finding->verdict != LW_UNMATCHED)
            comparison->verdict = LW_MAX(comparison->verdict, finding->verdict);
    }
}

/* An inner phase's time is in the outer one's already. The outer ones come first. */
static bool is_outermost(const struct lw_table *table, struct lw_intern *seen,
                         const struct lw_finding *finding)
{
    uint32_t key[] = {finding->topic.phase, finding->topic.subject, finding->topic.metric,
                      finding->side};
    lw_intern(seen, LW_SPAN_OF(key));
    while (key[0] != LW_ROOT) {
        key[0] = lw_table_phase(table, key[0])->parent;
        if (lw_intern_find(seen, LW_SPAN_OF(key)) != LW_NO_ID)
            return false;
    }
    return true;
}

static void find_means(struct lw_comparison *comparison, const struct lw_table *table)
{
    struct lw_intern seen = {0}, keys = {0};
    LW_EACH(finding, &comparison->findings) {
        const double logarithm = log1p(finding->change.fraction);
        if (!isfinite(logarithm) || !is_outermost(table, &seen, finding))
            continue;
        const uint32_t key[] = {finding->side, finding->topic.metric};
        const uint32_t id = lw_intern(&keys, LW_SPAN_OF(key));
        (void)lw_array_extend(&comparison->means, (size_t)id + 1);
        struct lw_mean_change *mean = &comparison->means.items[id];
        *mean = (struct lw_mean_change){key[0], key[1], mean->count + 1, mean->fraction + logarithm,
                                        mean->flags | finding->flags};
    }
    LW_EACH(mean, &comparison->means)
        mean->fraction = expm1(mean->fraction / (double)mean->count);
    lw_intern_free(&seen);
    lw_intern_free(&keys);
}

static bool refuse_unmatched(const struct lw_comparison *comparison, struct lw_error *error)
{
    if (comparison->findings.count == 0)
        return lw_fail(
            error, "there is nothing to compare: no selected repetition was measured to its end");
    return lw_fail(error,
                   "the sides have no case, phase and metric in common; a case is a benchmark "
                   "with its parameters, and `lapwing report` lists them");
}

bool lw_compare(struct lw_comparison *comparison, struct lw_table *table,
                const struct lw_selection *selection, const struct lw_compare_options *question,
                struct lw_error *error)
{
    *comparison = (struct lw_comparison){.threshold = question->threshold};
    struct court court = {comparison, table,
                          .is_rate = lw_allocate(lw_intern_count(&table->metrics), sizeof(bool))};
    /* The sides add cases, of which the selection knows nothing, so the groups come first. */
    struct lw_groups groups;
    lw_groups_find(&groups, table, selection, 0);
    bool is_fine = lw_sides_find(&comparison->sides, table, selection, question->division, error) &&
                   find_rates(&court, question, error);
    if (is_fine) {
        lw_evidence_gather(&court.evidence, table, selection, &groups, &comparison->sides,
                           question->rules);
        find_losses(&court, selection->with_warmup);
        for (uint32_t side = 1; side < comparison->sides.count; side++)
            find_changes(&court, side);
        judge_all(&court);
        find_means(comparison, table);
        lw_doubts_add(table, comparison);
        is_fine = comparison->findings.count > comparison->counts[LW_UNMATCHED] ||
                  refuse_unmatched(comparison, error);
    }
    lw_groups_free(&groups);
    lw_evidence_free(&court.evidence);
    lw_intern_free(&court.lost);
    lw_array_free(&court.bounds);
    free(court.is_rate);
    return is_fine;
}

void lw_comparison_free(struct lw_comparison *comparison)
{
    lw_sides_free(&comparison->sides);
    lw_array_free(&comparison->findings);
    lw_array_free(&comparison->means);
}
