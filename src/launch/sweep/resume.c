/* Sets a study's earlier launches against the plan. */
#include "base/quantity.h"
#include "launch/sweep/history.h"
#include "launch/sweep/step.h"
#include "record/wire.h"

#include <malloc.h>

struct review {
    struct lw_sweep *sweep;
    struct lw_history history;
    struct lw_error *error;
    bool *is_ours; /* like is_missing, before anything was found */
    struct lw_span changed;
    uint64_t failed, outdated, redone, left_outdated;
};

typedef bool visitor(struct review *review, struct lw_job *job, struct lw_past *first,
                     struct lw_past *end);

static const char *launches(uint64_t count)
{
    return count == 1 ? "launch" : "launches";
}

/* Points that share a build come together, since the first round of one shard has them so. */
static bool visit_points(struct review *review, visitor *visit)
{
    struct lw_sweep *sweep = review->sweep;
    struct lw_plan whole = *sweep->plan;
    whole.shard = 0;
    whole.shards = 1;
    const uint32_t count =
        review->history.trials.count > 0 ? lw_plan_order(&whole, 0, sweep->order) : 0;
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && !lw_interruption && i < count; i++) {
        struct lw_job job;
        struct lw_past *first;
        lw_job_init(&job, sweep->plan, sweep->order[i]);
        const size_t trials = lw_history_find(&review->history, lw_buffer_span(&job.key), &first);
        goes_on = trials == 0 || visit(review, &job, first, first + trials);
        lw_job_free(&job);
    }
    return goes_on;
}

static bool refuse_recipe(struct review *review, const struct lw_job *job, struct lw_span earlier)
{
    struct lw_span now = lw_buffer_span(&job->recipe), was, is;
    do {
        was = lw_span_split(&earlier, '\n');
        is = lw_span_split(&now, '\n');
    } while (lw_span_equal(was, is) && earlier.size + now.size > 0);
    return lw_fail(
        review->error,
        "%s holds launches%s%.100s that ran with `%.*s`, and these would run with `%.*s`; "
        "give -o another folder, add a parameter that tells them apart, or set the old "
        "ones aside with --redo",
        review->history.folder, job->label.size > 0 ? " at " : "", lw_buffer_text(&job->label),
        (int)LW_MIN(was.size, 250), was.data, (int)LW_MIN(is.size, 250), is.data);
}

static bool check_recipes(struct review *review, struct lw_job *job, struct lw_past *first,
                          struct lw_past *end)
{
    for (; first < end; first++) {
        const struct lw_span recipe = lw_intern_key(&review->history.texts, first->recipe);
        first->is_claimed = true;
        if (first->succeeded && !review->sweep->plan->redoes &&
            !lw_span_equal(recipe, lw_buffer_span(&job->recipe)))
            return refuse_recipe(review, job, recipe);
    }
    return true;
}

static bool is_outdated(struct review *review, const struct lw_past *trial)
{
    struct lw_cursor cursor = {lw_intern_key(&review->history.texts, trial->files), false}, fields;
    uint32_t type;
    while (!review->sweep->plan->ignores_changes && lw_get_entry(&cursor, &type, &fields)) {
        const struct lw_span name = lw_get_text(&fields), identity = lw_get_text(&fields);
        if (lw_watchlist_differs(&review->sweep->watchlist, name, identity)) {
            review->changed = name;
            return true;
        }
    }
    return false;
}

/* Before any build. */
static void note_recipes_in_place(struct review *review)
{
    struct lw_sweep *sweep = review->sweep;
    if (!sweep->plan->build || sweep->plan->ignores_changes)
        return;
    LW_EACH(trial, &review->history.trials)
        if (trial->succeeded && !is_outdated(review, trial))
            lw_intern(&sweep->builds.recipes, lw_intern_key(&review->history.texts, trial->recipe));
}

static bool set_aside(struct review *review, const struct lw_past *trial, uint64_t *count)
{
    ++*count;
    return review->sweep->is_dry || lw_history_set_aside(&review->history, trial, review->error);
}

/* A launch that another shard owns may be running, and is left to that shard. */
static bool judge(struct review *review, struct lw_job *job, const struct lw_past *trial)
{
    struct lw_sweep *sweep = review->sweep;
    const struct lw_plan *plan = sweep->plan;
    const bool is_planned = trial->round < plan->rounds;
    bool *slot = is_planned ? lw_sweep_slot(sweep, trial->round, job->point) : NULL;
    if (slot && !review->is_ours[slot - sweep->is_missing]) {
        review->left_outdated += trial->succeeded && !plan->build && is_outdated(review, trial);
        return true;
    }
    if (plan->redoes)
        return set_aside(review, trial, &review->redone);
    if (!trial->succeeded) {
        /* One that cannot be moved stays, and is left out of the figures as before. */
        if (slot)
            set_aside(review, trial, &review->failed);
        return true;
    }
    const bool can_tell =
        plan->ignores_changes || (sweep->is_dry ? !plan->build : lw_build_ensure(sweep, job));
    lw_job_enter(job);
    const bool has_changed = can_tell && is_outdated(review, trial);
    lw_job_leave(job);
    if (has_changed)
        return set_aside(review, trial, &review->outdated);
    if (slot) {
        sweep->recap.has_failed_check |=
            lw_intern_find(&review->history.failed_checks, LW_SPAN_OF(trial->launch)) != LW_NO_ID;
        sweep->found += *slot;
        *slot = false;
    }
    return true;
}

static bool judge_all(struct review *review, struct lw_job *job, struct lw_past *first,
                      struct lw_past *end)
{
    while (first < end && judge(review, job, first))
        first++;
    return first == end;
}

static void tell(struct review *review)
{
    const struct lw_sweep *sweep = review->sweep;
    const char *moved = sweep->is_dry ? "would be set aside" : "set aside in ";
    const char *archive = lw_buffer_text(&review->history.archive);
    if (review->outdated > 0)
        sweep->say("%.*s has changed: %s earlier %s %s%s", LW_SPAN_ARGS(review->changed),
                   lw_format_count(review->outdated).text, launches(review->outdated), moved,
                   archive);
    if (review->redone > 0)
        sweep->say("%s earlier %s %s%s", lw_format_count(review->redone).text,
                   launches(review->redone), moved, archive);
    if (review->failed > 0)
        sweep->say("trying %s failed or interrupted %s again", lw_format_count(review->failed).text,
                   launches(review->failed));
    LW_EACH(trial, &review->history.trials)
        review->left_outdated += !trial->is_claimed && trial->succeeded && !sweep->plan->build &&
                                 is_outdated(review, trial);
    if (review->left_outdated > 0)
        sweep->say("warning: %s keeps %s %s of an earlier %.*s, at other points or in other shards",
                   review->history.folder, lw_format_count(review->left_outdated).text,
                   launches(review->left_outdated), LW_SPAN_ARGS(review->changed));
}

bool lw_sweep_resume(struct lw_sweep *sweep, struct lw_error *error)
{
    const struct lw_plan *plan = sweep->plan;
    const size_t slots = (size_t)plan->rounds * plan->space.points;
    struct review review = {sweep, .error = error, .is_ours = lw_allocate(slots, sizeof(bool))};
    for (uint32_t round = 0; round < plan->rounds; round++)
        for (uint32_t i = lw_plan_order(plan, round, sweep->order); i-- > 0;)
            *lw_sweep_slot(sweep, round, sweep->order[i]) = true;
    memcpy(review.is_ours, sweep->is_missing, slots * sizeof(bool));
    bool is_fine = lw_history_read(&review.history, plan->folder, error) &&
                   visit_points(&review, check_recipes);
    if (is_fine) {
        note_recipes_in_place(&review);
        is_fine = visit_points(&review, judge_all);
    }
    if (is_fine)
        tell(&review);
    for (size_t slot = 0; slot < slots; slot++)
        if (sweep->is_missing[slot])
            lw_progress_expect(&sweep->progress, (uint32_t)(slot % plan->space.points));
    lw_history_free(&review.history);
    free(review.is_ours);
    /* A command's peak memory starts from ours. */
    malloc_trim(0);
    return is_fine;
}
