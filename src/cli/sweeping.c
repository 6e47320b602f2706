#include "cli/sweeping.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "cli/aftermath.h"
#include "cli/reporting.h"
#include "launch/child.h"
#include "launch/sweep/step.h"

enum {
    MOST_REPORTED_POINTS = 64, /* a longer report would push all else off the screen */
    MOST_USUAL_TASKS = 1000    /* Slurm's usual MaxArraySize is 1001 */
};

static void warn_of_plan(const struct lw_plan *plan)
{
    for (size_t i = 0; i < plan->space.dimensions.count; i++)
        if (plan->unused_mask >> i & 1)
            lw_say("warning: {%.*s} stands nowhere, so all its values run the same command",
                   LW_SPAN_ARGS(plan->space.dimensions.items[i].name));
    if (plan->shards > 1 && plan->build && !plan->skips_build &&
        !lw_span_is(lw_span(getenv("SLURM_JOB_NAME")), LW_SLURM_JOB_NAME))
        lw_say("warning: shards that run at once in one folder overwrite each other's builds; "
               "give each its own copy, or build first and add --skip-build");
}

static void say_outcome(const struct lw_sweep *sweep, uint64_t elapsed_ns)
{
    const struct lw_progress *progress = &sweep->progress;
    struct lw_buffer line = {0};
    if (progress->total == 0)
        lw_buffer_add_text(&line, "nothing is missing");
    else
        lw_buffer_printf(&line, "%s launch%s in %s", lw_format_count(progress->done).text,
                         progress->done == 1 ? "" : "es",
                         lw_format_period((double)elapsed_ns / 1e9).text);
    if (progress->failed > 0)
        lw_buffer_printf(&line, ", of which %s failed", lw_format_count(progress->failed).text);
    if (sweep->found > 0)
        lw_buffer_printf(&line, "; %s done before", lw_format_count(sweep->found).text);
    lw_say("%s%s; the records are in %s", lw_interruption ? "interrupted after " : "", line.data,
           sweep->plan->folder);
    if (lw_interruption)
        lw_say("the same command goes on from here");
    lw_buffer_free(&line);
}

static int run_here(struct lw_sweep *sweep, struct lw_error *error)
{
    const struct lw_plan *plan = sweep->plan;
    const uint64_t start_ns = lw_monotonic_ns();
    if (!lw_sweep_run(sweep, error))
        return LW_EXIT_USAGE;
    bool has_failed = sweep->progress.failed > 0 || sweep->has_failed_step;
    const uint64_t elapsed_ns = lw_monotonic_ns() - start_ns;
    if (!sweep->is_quiet && !lw_interruption && plan->shards == 1 &&
        plan->space.points <= MOST_REPORTED_POINTS &&
        sweep->progress.done > sweep->progress.failed) {
        has_failed |=
            lw_reporting_run(&(struct lw_reporting){.write = lw_report_write_text},
                             (char *const[]){(char *)plan->folder}, 1, stdout) == LW_EXIT_FAILED;
    } else if (!lw_interruption && sweep->recap.has_failed_check) {
        lw_say("a check failed; `lapwing report %s` shows where", plan->folder);
        has_failed = true;
    }
    if (plan->measures_dpus && !has_failed && !lw_interruption)
        lw_aftermath_check_dpus(&sweep->recap);
    if (!sweep->is_quiet || has_failed || lw_interruption)
        say_outcome(sweep, elapsed_ns);
    return has_failed ? LW_EXIT_FAILED : LW_EXIT_FINE;
}

static int submit(struct lw_sweep *sweep, struct lw_array_job *array, struct lw_error *error)
{
    const struct lw_plan *plan = sweep->plan;
    array->folder = plan->folder;
    array->words = plan->words;
    if (array->tasks == 0)
        array->tasks = LW_MIN(plan->rounds, MOST_USUAL_TASKS);
    array->tasks = LW_MIN(array->tasks, plan->rounds * plan->space.points);
    array->is_serial = !sweep->is_dry && !lw_sweep_build_all(sweep);
    if (sweep->has_failed_step || lw_interruption) {
        lw_say("nothing is submitted");
        return LW_EXIT_FAILED;
    }
    if (array->is_serial)
        lw_say("the builds overwrite each other, so the tasks run one at a time; to run them at "
               "once, put the build's parameters in the program's name");
    else if (plan->build)
        lw_buffer_add_text(&array->options, " --skip-build");
    if (!sweep->is_dry)
        return lw_array_job_submit(array, error) ? LW_EXIT_FINE : LW_EXIT_USAGE;
    struct lw_buffer command = {0};
    lw_array_job_add_command(array, &command);
    puts(command.data);
    lw_buffer_free(&command);
    return LW_EXIT_FINE;
}

static bool find_sbatch(struct lw_error *error)
{
    struct lw_buffer path = {0};
    const bool exists = lw_child_find("sbatch", &path, error) == 0;
    lw_buffer_free(&path);
    return exists || lw_fail(error, "--slurm needs sbatch on the PATH; under another batch system, "
                                    "give each job a --shard");
}

static int dispatch(struct lw_sweeping *sweeping, struct lw_sweep *sweep, struct lw_error *error)
{
    if ((sweeping->uses_slurm && !sweep->is_dry && !find_sbatch(error)) ||
        !lw_sweep_start(sweep, !sweeping->uses_slurm, error))
        return LW_EXIT_USAGE;
    warn_of_plan(sweep->plan);
    if (!lw_sweep_resume(sweep, error))
        return LW_EXIT_USAGE;
    if (sweeping->uses_slurm && sweep->progress.total > 0)
        return submit(sweep, &sweeping->array, error);
    if (!sweep->is_dry)
        return run_here(sweep, error);
    lw_sweep_list(sweep, stdout);
    return LW_EXIT_FINE;
}

int lw_sweeping_run(struct lw_sweeping *sweeping)
{
    struct lw_sweep sweep = {&sweeping->plan, lw_say, sweeping->is_quiet,
                             .is_dry = sweeping->is_dry};
    struct lw_error error;
    const int status = dispatch(sweeping, &sweep, &error);
    lw_sweep_free(&sweep);
    if (status == LW_EXIT_USAGE)
        lw_say("%s", error.message);
    if (!lw_interruption)
        return status;
    if (lw_interruption == SIGINT)
        lw_die_of_interrupt();
    return LW_STATUS_SIGNAL + lw_interruption;
}
