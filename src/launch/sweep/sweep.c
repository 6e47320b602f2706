#include "launch/sweep/sweep.h"

#include "base/file.h"
#include "launch/supervisor.h"
#include "launch/sweep/pin.h"
#include "launch/sweep/step.h"
#include "launch/trial.h"
#include "record/trial.h"

#include <errno.h>
#include <unistd.h>

struct attempt {
    struct lw_sweep *sweep;
    struct lw_job job;
    struct lw_trial trial;
    struct lw_supervision supervision;
    struct lw_cpus earlier_cpus;
};

static bool check_job(const struct lw_plan *plan, struct lw_job *job, struct lw_error *error)
{
    struct lw_cpus earlier;
    if (plan->pin) {
        if (!lw_pin(lw_buffer_text(&job->pin), &earlier, error))
            return false;
        lw_unpin(&earlier);
    }
    if (plan->build || plan->setup)
        return true;
    LW_EACH(path, &job->watched)
        if (lw_file_stamp(*path).inode == 0)
            return lw_fail(error, "--watch %s: there is no such file", *path);
    struct lw_buffer path = {0};
    lw_job_enter(job);
    const bool exists = lw_child_find(job->words.items[0], &path, error) == 0;
    lw_job_leave(job);
    lw_buffer_free(&path);
    if (!exists && strchr(job->words.items[0], ' '))
        lw_error_set(error, "cannot run \"%s\": give the command as separate words, or after sh -c",
                     job->words.items[0]);
    return exists;
}

bool lw_sweep_start(struct lw_sweep *sweep, bool runs_here, struct lw_error *error)
{
    const struct lw_plan *plan = sweep->plan;
    const uint32_t points = plan->space.points;
    sweep->is_missing = lw_allocate((size_t)points * plan->rounds, sizeof *sweep->is_missing);
    sweep->order = lw_allocate(points, sizeof *sweep->order);
    sweep->builds.states = lw_allocate(points, sizeof *sweep->builds.states);
    sweep->builds.last = LW_NO_ID;
    lw_progress_init(&sweep->progress, points, sweep->is_quiet || plan->shows_output);
    bool is_fine = true;
    for (uint32_t point = 0; runs_here && is_fine && point < points; point++) {
        struct lw_job job;
        lw_job_init(&job, plan, point);
        is_fine = check_job(plan, &job, error);
        lw_job_free(&job);
    }
    if (!is_fine || sweep->is_dry)
        return is_fine;
    /* The records hold all that these lines would, and a captured copy would count twice. */
    unsetenv("LAPWING_LOG");
    lw_catch_interruptions();
    return (lw_file_make_folder(plan->folder) && access(plan->folder, W_OK | X_OK) == 0) ||
           lw_fail(error, "cannot write records to %s: %s", plan->folder, strerror(errno));
}

static void observe(void *context, enum lw_trial_moment moment, struct lw_buffer *entries)
{
    struct attempt *attempt = context;
    if (moment == LW_TRIAL_STARTED && attempt->sweep->plan->pin)
        lw_pin_step_aside(&attempt->earlier_cpus);
    else if (moment == LW_TRIAL_RUNNING)
        lw_progress_show(&attempt->sweep->progress);
    else if (moment == LW_TRIAL_ENDED)
        lw_watchlist_put(&attempt->sweep->watchlist, entries);
}

/* The supervisor changes this process to suit one launch, and the next must start as it did. */
static void supervise(struct attempt *attempt, struct lw_error *error)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    lw_supervise(&attempt->supervision, error);
    setrlimit(RLIMIT_NOFILE, &files);
    unsetenv(LW_LAUNCH_VARIABLE);
    if (attempt->sweep->plan->pin)
        lw_unpin(&attempt->earlier_cpus);
    if (attempt->trial.leash.interruption)
        lw_interruption = attempt->trial.leash.interruption;
}

static void run_command(struct attempt *attempt, uint32_t round)
{
    struct lw_sweep *sweep = attempt->sweep;
    struct lw_trial *trial = &attempt->trial;
    struct lw_buffer program = {0};
    struct lw_error error;
    if (lw_child_find(attempt->job.words.items[0], &program, &error) != 0 ||
        (sweep->plan->pin &&
         !lw_pin(lw_buffer_text(&attempt->job.pin), &attempt->earlier_cpus, &error))) {
        lw_buffer_printf(&trial->failure, "did not start (%s)", error.message);
    } else {
        attempt->supervision.program = program.data;
        supervise(attempt, &error);
    }
    lw_buffer_free(&program);
    char subject[32];
    snprintf(subject, sizeof subject, "launch %u", round + 1);
    const struct lw_buffer *tail = &trial->captures[trial->captures[1].tail.size > 0].tail;
    if (trial->failure.size > 0)
        lw_say_failure(sweep, &attempt->job, subject, trial->failure.data, lw_buffer_span(tail));
}

/* Files are watched in any case, so that a later sweep can tell what each launch measured. */
static bool must_stop(const struct lw_sweep *sweep)
{
    return sweep->watchlist.changed && !sweep->plan->ignores_changes;
}

/* The clean-up runs whatever became of the set-up and the command. */
static void run_with_steps(struct attempt *attempt, uint32_t round)
{
    struct lw_sweep *sweep = attempt->sweep;
    struct lw_job *job = &attempt->job;
    const uint64_t limit_ns = sweep->plan->timeout_ns;
    lw_watchlist_begin(&sweep->watchlist, job);
    if (must_stop(sweep))
        return;
    const bool is_set_up =
        lw_step_run(sweep, job, "the set-up", &job->setup, limit_ns, &attempt->trial.failure);
    if (job->setup.size > 0)
        lw_watchlist_excuse(&sweep->watchlist);
    if (is_set_up && !lw_interruption)
        run_command(attempt, round);
    lw_step_run(sweep, job, "the clean-up", &job->cleanup, limit_ns, NULL);
    if (job->cleanup.size > 0)
        lw_watchlist_excuse(&sweep->watchlist);
}

static bool conclude(struct attempt *attempt, struct lw_error *error)
{
    struct lw_sweep *sweep = attempt->sweep;
    struct lw_supervision *supervision = &attempt->supervision;
    const bool has_failed = attempt->trial.failure.size > 0;
    if (has_failed && supervision->path.size == 0 && !lw_interruption) {
        supervision->program = NULL;
        lw_supervise_nothing(supervision);
    }
    if (supervision->path.size > 0 && !(has_failed && lw_interruption)) {
        lw_progress_end(&sweep->progress, has_failed);
        lw_recap_add(&sweep->recap, supervision->path.data);
    }
    if (supervision->write_error != 0)
        return lw_fail(error,
                       "cannot write records to %s: %s%s%s; the same command goes on from here",
                       sweep->plan->folder, strerror(supervision->write_error),
                       supervision->is_rescued ? "; the last launch is in " : "",
                       supervision->is_rescued ? supervision->path.data : "");
    return !must_stop(sweep) ||
           lw_fail(
               error,
               "%s changed while the sweep ran; run the same command to measure the new one, or "
               "add --ignore-changes if that is as it should be",
               sweep->watchlist.changed);
}

static bool launch(struct lw_sweep *sweep, uint32_t round, uint32_t point, struct lw_error *error)
{
    static struct lw_buffer round_variable;
    const struct lw_plan *plan = sweep->plan;
    struct attempt attempt = {.sweep = sweep};
    lw_job_init(&attempt.job, plan, point);
    attempt.trial = (struct lw_trial){.leash.limit_ns = plan->timeout_ns,
                                      .shows_output = plan->shows_output,
                                      .observe = observe,
                                      .context = &attempt};
    attempt.supervision = (struct lw_supervision){
        .arguments = attempt.job.words.items, .folder = plan->folder, .trial = &attempt.trial};
    lw_progress_begin(&sweep->progress, point, lw_buffer_text(&attempt.job.label));
    const bool is_built = lw_build_ensure(sweep, &attempt.job);
    /* A build that is not repeated says nothing of the time left. */
    if (sweep->builds.states[lw_plan_build_of(plan, point)] != LW_BUILD_NEEDED)
        sweep->progress.began_ns = lw_monotonic_ns();
    lw_job_put_opening(&attempt.job, plan, round, &attempt.trial.opening);
    lw_job_enter(&attempt.job);
    lw_child_set_variable(&round_variable, LW_ROUND_VARIABLE, lw_format_amount(round + 1).text);
    if (!is_built)
        lw_buffer_add_text(&attempt.trial.failure, "did not run, since the build failed");
    else if (!lw_interruption)
        run_with_steps(&attempt, round);
    unsetenv(LW_ROUND_VARIABLE);
    const bool goes_on = conclude(&attempt, error);
    sweep->progress.label = NULL;
    lw_job_leave(&attempt.job);
    lw_buffer_free(&attempt.supervision.path);
    lw_trial_free(&attempt.trial);
    lw_job_free(&attempt.job);
    return goes_on;
}

bool lw_sweep_run(struct lw_sweep *sweep, struct lw_error *error)
{
    bool goes_on = true;
    for (uint32_t round = 0; goes_on && !lw_interruption && round < sweep->plan->rounds; round++) {
        const uint32_t count = lw_plan_order(sweep->plan, round, sweep->order);
        for (uint32_t i = 0; goes_on && !lw_interruption && i < count; i++)
            if (*lw_sweep_slot(sweep, round, sweep->order[i]))
                goes_on = launch(sweep, round, sweep->order[i], error);
    }
    lw_progress_hide(&sweep->progress);
    return goes_on;
}

static void list_launch(struct lw_sweep *sweep, uint32_t point, FILE *out)
{
    struct lw_job job;
    struct lw_buffer command = {0};
    lw_job_init(&job, sweep->plan, point);
    lw_job_add_command(&job, &command);
    const uint32_t build = lw_plan_build_of(sweep->plan, point);
    const bool builds = build != sweep->builds.last && !sweep->plan->skips_build;
    const char *const lines[] = {builds ? job.build.data : NULL, job.setup.data, command.data,
                                 job.cleanup.data};
    for (size_t i = 0; i < LW_COUNT_OF(lines); i++)
        if (lines[i])
            fprintf(out, "%s\n", lines[i]);
    sweep->builds.last = build;
    lw_buffer_free(&command);
    lw_job_free(&job);
}

void lw_sweep_list(struct lw_sweep *sweep, FILE *out)
{
    for (uint32_t round = 0; round < sweep->plan->rounds; round++) {
        const uint32_t count = lw_plan_order(sweep->plan, round, sweep->order);
        for (uint32_t i = 0; i < count; i++)
            if (*lw_sweep_slot(sweep, round, sweep->order[i]))
                list_launch(sweep, sweep->order[i], out);
    }
}

bool lw_sweep_build_all(struct lw_sweep *sweep)
{
    const struct lw_plan *plan = sweep->plan;
    bool are_apart = true;
    for (size_t slot = 0; plan->build && !plan->skips_build && are_apart && !lw_interruption &&
                          slot < (size_t)plan->rounds * plan->space.points;
         slot++) {
        const uint32_t point = (uint32_t)(slot % plan->space.points);
        const uint8_t *state = &sweep->builds.states[lw_plan_build_of(plan, point)];
        if (!sweep->is_missing[slot] || *state != LW_BUILD_NEEDED)
            continue;
        struct lw_job job;
        lw_job_init(&job, plan, point);
        lw_build_ensure(sweep, &job);
        lw_job_free(&job);
        are_apart = *state != LW_BUILD_NEEDED;
    }
    return are_apart;
}

void lw_sweep_free(struct lw_sweep *sweep)
{
    lw_intern_free(&sweep->shown_outputs);
    lw_watchlist_free(&sweep->watchlist);
    lw_progress_free(&sweep->progress);
    free(sweep->is_missing);
    free(sweep->order);
    lw_builds_free(&sweep->builds);
}
