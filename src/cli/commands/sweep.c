#include "base/number.h"
#include "cli/launching.h"
#include "cli/markers.h"
#include "cli/sweeping.h"
#include "launch/launch_counters.h"
#include "launch/sweep/template.h"

enum {
    USUAL_LAUNCHES = 5,
    LONGEST_TIMEOUT_S = 1000000000,
    MOST_OPTIONS = 48
};

enum {
    OPTION_TIMEOUT = 0x100,
    OPTION_BUILD,
    OPTION_SETUP,
    OPTION_CLEANUP,
    OPTION_PIN,
    OPTION_WATCH,
    OPTION_IGNORE_CHANGES,
    OPTION_SKIP_BUILD,
    OPTION_SHOW_OUTPUT,
    OPTION_SHARD,
    /* The tasks of a job array do not get these. */
    OPTION_REDO,
    OPTION_DRY_RUN,
    OPTION_SLURM,
    OPTION_SLURM_TASKS,
    OPTION_SLURM_OPTION
};

static const struct option own_options[] = {
    {"parameter", required_argument, NULL, 'p'},
    {"launches", required_argument, NULL, 'n'},
    {"env", required_argument, NULL, 'e'},
    {"timeout", required_argument, NULL, OPTION_TIMEOUT},
    {"build", required_argument, NULL, OPTION_BUILD},
    {"setup", required_argument, NULL, OPTION_SETUP},
    {"cleanup", required_argument, NULL, OPTION_CLEANUP},
    {"pin", required_argument, NULL, OPTION_PIN},
    {"watch", required_argument, NULL, OPTION_WATCH},
    {"ignore-changes", no_argument, NULL, OPTION_IGNORE_CHANGES},
    {"skip-build", no_argument, NULL, OPTION_SKIP_BUILD},
    {"show-output", no_argument, NULL, OPTION_SHOW_OUTPUT},
    {"shard", required_argument, NULL, OPTION_SHARD},
    {"redo", no_argument, NULL, OPTION_REDO},
    {"dry-run", no_argument, NULL, OPTION_DRY_RUN},
    {"slurm", no_argument, NULL, OPTION_SLURM},
    {"slurm-tasks", required_argument, NULL, OPTION_SLURM_TASKS},
    {"slurm-option", required_argument, NULL, OPTION_SLURM_OPTION}};

static void shard_option(struct lw_plan *plan, const char *text)
{
    struct lw_span rest = lw_span(text);
    uint64_t shard, shards;
    if (!lw_parse_unsigned(lw_span_split(&rest, '/'), &shard) ||
        !lw_parse_unsigned(rest, &shards) || shard < 1 || shard > shards ||
        shards > LW_MOST_LAUNCHES)
        lw_usage_error("--shard takes I/N with I from 1 to N, such as 1/4, not \"%s\"", text);
    plan->shard = (uint32_t)shard - 1;
    plan->shards = (uint32_t)shards;
}

static void set_once(const char **text, const char *name, const char *value)
{
    if (*text)
        lw_usage_error("give %s once", name);
    *text = value;
}

static void plan_option(struct lw_plan *plan, int option, const char *value)
{
    struct lw_error error;
    if (option == 'p' && !lw_space_add(&plan->space, value, &error))
        lw_usage_error("%s", error.message);
    else if (option == 'n')
        plan->rounds = (uint32_t)lw_option_number("--launches", value, 1, LW_MOST_LAUNCHES);
    else if (option == 'e')
        (void)lw_array_push(&plan->variables, value);
    else if (option == OPTION_WATCH)
        (void)lw_array_push(&plan->watched, value);
    else if (option == OPTION_TIMEOUT)
        plan->timeout_ns = lw_option_ns("--timeout", value, 0.001, LONGEST_TIMEOUT_S);
    else if (option == OPTION_SHARD)
        shard_option(plan, value);
    else if (option == OPTION_BUILD)
        set_once(&plan->build, "--build", value);
    else if (option == OPTION_SETUP)
        set_once(&plan->setup, "--setup", value);
    else if (option == OPTION_CLEANUP)
        set_once(&plan->cleanup, "--cleanup", value);
    else if (option == OPTION_PIN)
        set_once(&plan->pin, "--pin", value);
}

static void take_option(struct lw_sweeping *sweeping, int option, const char *value)
{
    struct lw_plan *plan = &sweeping->plan;
    plan_option(plan, option, value);
    plan->ignores_changes |= option == OPTION_IGNORE_CHANGES;
    plan->skips_build |= option == OPTION_SKIP_BUILD;
    plan->shows_output |= option == OPTION_SHOW_OUTPUT;
    plan->measures_dpus |= option == LW_OPTION_DPU;
    plan->redoes |= option == OPTION_REDO;
    sweeping->is_dry |= option == OPTION_DRY_RUN;
    sweeping->uses_slurm |= option == OPTION_SLURM;
    if (option == OPTION_SLURM_TASKS)
        sweeping->array.tasks =
            (uint32_t)lw_option_number("--slurm-tasks", value, 1, LW_MOST_LAUNCHES);
    if (option == OPTION_SLURM_OPTION)
        (void)lw_array_push(&sweeping->array.sbatch_options, value);
}

static void pass_on(struct lw_buffer *out, const struct option *options, int option,
                    const char *value)
{
    if (option >= OPTION_REDO && option <= OPTION_SLURM_OPTION)
        return;
    while (options->val != option)
        options++;
    const bool has_value = options->has_arg != no_argument && value;
    lw_buffer_printf(out, " --%s%s", options->name, has_value ? "=" : "");
    if (has_value)
        lw_add_shell_word(out, value);
}

static void check(struct lw_sweeping *sweeping)
{
    struct lw_error error;
    if (!sweeping->plan.words[0])
        lw_usage_error("sweep needs a command: lapwing sweep -o DIR -p n=1..4 -- ./program {n}");
    if (!sweeping->plan.folder)
        lw_usage_error("sweep needs -o DIR, the study that takes its launches");
    if (sweeping->uses_slurm && sweeping->plan.shards > 1)
        lw_usage_error("--slurm makes the shards itself; give their number with --slurm-tasks");
    if (!sweeping->uses_slurm &&
        (sweeping->array.tasks > 0 || sweeping->array.sbatch_options.count > 0))
        lw_usage_error("--slurm-tasks and --slurm-option go with --slurm");
    if (!lw_plan_check(&sweeping->plan, &error) || !lw_launch_counters_check(&error))
        lw_usage_error("%s", error.message);
}

static int run(int argc, char **argv)
{
    struct option options[MOST_OPTIONS] = {0};
    memcpy(options, own_options, sizeof own_options);
    for (size_t i = 0; lw_launch_options[i].name; i++)
        options[LW_COUNT_OF(own_options) + i] = lw_launch_options[i];
    static struct lw_sweeping sweeping = {
        .plan = {.space.points = 1, .rounds = USUAL_LAUNCHES, .shards = 1}};
    struct lw_launching launching = {0};
    for (int option;
         (option = lw_next_option(argc, argv, "+p:n:e:" LW_LAUNCH_LETTERS, options)) != -1;) {
        take_option(&sweeping, option, optarg);
        lw_launching_option(&launching, option, optarg);
        pass_on(&sweeping.array.options, options, option, optarg);
    }
    if (launching.mpi.is_wanted)
        lw_usage_error("the MPI options go to each rank: lapwing sweep -o DIR -- mpirun lapwing "
                       "run --mpi -- ./program");
    sweeping.plan.folder = launching.folder;
    sweeping.plan.words = argv + optind;
    sweeping.is_quiet = launching.is_quiet;
    check(&sweeping);
    lw_markers_prepare(NULL, sweeping.plan.words);
    const int status = lw_sweeping_run(&sweeping);
    lw_plan_free(&sweeping.plan);
    lw_array_free(&sweeping.array.sbatch_options);
    lw_buffer_free(&sweeping.array.options);
    return status;
}

const struct lw_command lw_command_sweep = {
    "sweep", "Launch a command over a grid of parameters",
    "Usage: lapwing sweep -o DIR [-p NAME=VALUES]... [OPTION]... [--] COMMAND [ARGUMENT]...\n\n"
    "Launches the command at every combination of the values, in interleaved rounds. It records\n"
    "each launch's time and memory, its phases, and the [::] lines that it prints. Run again, it\n"
    "does only what is missing, failed, or was measured with a program that has since changed.\n\n"
    "  lapwing sweep -o study -p n=1024..65536:x4 -p type=int,float -- ./program {n} {type}\n\n"
    "{NAME} stands for the value in the command, the steps, --env, --pin and --watch; {{ for {.\n\n"
    "  -o, --output DIR      the study\n"
    "  -p, --parameter NAME=VALUES  such as a,b or 1..8 or 0..100:25 or 1..1024:x2\n"
    "  -n, --launches N      launches of each combination (default 5)\n"
    "  -e, --env NAME=VALUE  a variable for the command, its set-up and its clean-up\n"
    "  --timeout S           end a launch, set-up or clean-up after S seconds, and go on\n"
    "  --pin CPUS            run the command on these processors, such as 2 or 0-3,8\n"
    "  --build SCRIPT        a shell command that builds, for parameters fixed at compile time\n"
    "  --setup SCRIPT        a shell command before each launch, not timed\n"
    "  --cleanup SCRIPT      a shell command after each launch, not timed\n"
    "  --skip-build          do not run --build: the programs are built already\n"
    "  --watch FILE          measure again when this file changes too\n"
    "  --ignore-changes      keep the launches of a program that has changed\n"
    "  --redo                set the grid's earlier launches aside, and start afresh\n"
    "  --shard I/N           do only the Ith of N parts\n"
    "  --slurm               submit the shards as a job array\n"
    "  --slurm-tasks N       the size of that array (default one task for each round)\n"
    "  --slurm-option OPT    for sbatch, such as --slurm-option=--exclusive\n"
    "  --dry-run             print the commands that would run\n"
    "  --show-output         let the command's and the steps' output through\n"
    "  -q, --quiet           print no progress and no report\n\n"
    "As for `lapwing run`:\n" LW_MEASURING_HELP "\n"
    "The status is 1 if a launch, a step or a check failed. A launch that failed is left out of\n"
    "every figure.\n",
    run};
