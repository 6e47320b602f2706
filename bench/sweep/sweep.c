/* What a sweep costs for each launch, and how often `compare` is right about real launches. */
#include "bench.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAPWING "'" LAPWING_COMMAND "'"
#define SWEEP LAPWING " sweep -q "
#define PROGRAM " -- '" SUBJECT "' {side} "
#define TIMED_LAUNCHES 300
#define TEXT(number) #number
#define TEXT_OF(number) TEXT(number)

enum {
    ROUNDS = 7,
    /* The statuses of compare. */
    SLOWER = 1,
    INCONCLUSIVE = 3
};

/* Each trial launches the sides a and b, which are one program, and slow; 20 times each. */
struct experiment {
    const char *name;
    int trials;
    const char *sweep, *with_itself, *with_slow;
    bool has_targets;
};

static int shell(const char *command)
{
    const int status = system(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Whole commands are timed, with their start, their checks and their files. */
static void measure_cost(void)
{
    const char *work = "A sweep's cost per launch, above hyperfine's";
    if (shell("command -v hyperfine >/dev/null") != 0) {
        bench_skip(work, "hyperfine is not installed");
        return;
    }
    struct bench_side sides[] = {
        {.run = bench_run_command,
         .context = SWEEP "-o cost-$$ -n " TEXT_OF(TIMED_LAUNCHES) " /bin/true"},
        {.run = bench_run_command,
         .context =
             "hyperfine -N --style none --runs " TEXT_OF(TIMED_LAUNCHES) " /bin/true 2>/dev/null"}};
    bench_compare(sides, 2, ROUNDS);
    const double ours_ms = sides[0].best_seconds * 1e3 / TIMED_LAUNCHES;
    const double theirs_ms = sides[1].best_seconds * 1e3 / TIMED_LAUNCHES;
    bench_figure(work, ours_ms - theirs_ms, "ms", BENCH_AT_MOST, 2);
    bench_note("  a launch of /bin/true in a sweep", ours_ms, "ms");
    bench_note("  and in hyperfine, without a shell", theirs_ms, "ms");
}

static int compare(const char *arguments)
{
    char command[1024];
    snprintf(command, sizeof command, LAPWING " compare %s -f json -o verdict 2>/dev/null",
             arguments);
    const int status = shell(command);
    if (status != 0 && status != SLOWER && status != INCONCLUSIVE)
        bench_fail(command);
    return status;
}

static void report(const struct experiment *experiment, const char *what, int count,
                   enum bench_bound bound, double target)
{
    char work[96], unit[32];
    snprintf(work, sizeof work, "%s: %s", experiment->name, what);
    snprintf(unit, sizeof unit, "%% of %d", experiment->trials);
    if (experiment->has_targets)
        bench_figure(work, 100.0 * count / experiment->trials, unit, bound, target);
    else
        bench_note(work, 100.0 * count / experiment->trials, unit);
}

/* One row that is faster or slower is a false alarm, and "same" takes every row. */
static void measure_verdicts(const struct experiment *experiment)
{
    int alarms = 0, same = 0, caught = 0;
    for (int trial = 0; trial < experiment->trials; trial++) {
        bench_run_command("rm -rf study a b slow");
        bench_run_command((void *)experiment->sweep);
        const int status = compare(experiment->with_itself);
        const bool is_alarm = shell("grep -Eq '\"(faster|slower)\"' verdict") == 0;
        alarms += is_alarm;
        same += status == 0 && !is_alarm;
        caught += compare(experiment->with_slow) == SLOWER;
    }
    report(experiment, "false alarms", alarms, BENCH_AT_MOST, 5);
    report(experiment, "\"same\" as itself", same, BENCH_AT_LEAST, 50);
    report(experiment, "20% slowdown caught", caught, BENCH_AT_LEAST, 95);
}

int main(void)
{
    static const struct experiment experiments[] = {
        {"Four phases", 100, SWEEP "-o study -n 20 -p side=a,b,slow" PROGRAM,
         "--across side study --where side!=slow", "--across side study --where side!=b", true},
        {"A whole command", 40, SWEEP "-o study -n 20 -p side=a,b,slow" PROGRAM "whole",
         "--across side study --where side!=slow", "--across side study --where side!=b", true},
        {"Four phases, not interleaved", 40,
         "for side in a b slow; do " SWEEP "-o $side -n 20 -- '" SUBJECT "' $side || exit; done",
         "a b", "a slow", false}};
    const char *folder = bench_make_folder();
    if (chdir(folder) != 0)
        bench_fail("cannot enter the temporary folder");
    measure_cost();
    for (size_t i = 0; i < sizeof experiments / sizeof *experiments; i++)
        measure_verdicts(&experiments[i]);
    bench_remove_folder(folder);
    return 0;
}
