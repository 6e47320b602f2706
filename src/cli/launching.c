#include "cli/launching.h"

#include "base/hash.h"
#include "cli/aftermath.h"
#include "cli/markers.h"
#include "cli/reporting.h"
#include "cli/results.h"
#include "launch/child.h"
#include "launch/launch_counters.h"
#include "launch/shelter.h"
#include "record/job.h"
#include "record/launch.h"
#include "record/trial.h"

#include <sys/stat.h>

static bool is_worth_keeping(char *path)
{
    struct lw_table table;
    struct lw_error error;
    lw_table_init(&table);
    lw_input_read(&path, 1, NULL, &table, &error);
    bool has_result = false;
    for (uint32_t id = 0; id < table.repetitions.count; id++)
        has_result |=
            lw_table_is_measured(&table, id, true) &&
            lw_table_case(&table, table.repetitions.items[id].case_id)->benchmark != LW_NO_ID;
    lw_table_free(&table);
    return has_result;
}

/* Gives the status of the report. */
static int conclude(const struct lw_launching *launching, struct lw_supervision *launch,
                    const struct lw_recap *recap)
{
    const bool speaks = lw_ranks_speaks();
    struct stat file;
    int status = LW_EXIT_FINE;
    lw_ranks_tell_end(&launching->mpi, launch);
    if (speaks && !launching->is_quiet && launch->job && launch->write_error == 0) {
        status =
            lw_ranks_report(launch->folder, launch->job, launch->status != 0, launching->report);
    } else if (speaks && !launching->is_quiet && stat(launch->path.data, &file) == 0 &&
               file.st_size > 0) {
        if (launching->report == stderr)
            fputc('\n', stderr);
        status = lw_reporting_run(&(struct lw_reporting){.write = lw_report_write_text},
                                  &launch->path.data, 1, launching->report);
    }
    if (launching->measures_dpus && !launch->job && launch->status == 0)
        lw_aftermath_check_dpus(recap);
    lw_results_say_where(launch, speaks && !launching->folder);
    return status;
}

/* This may be the command of another launch, which must know what was emulated inside it. */
static bool supervise(const struct lw_launching *launching, struct lw_supervision *launch,
                      struct lw_recap *recap, struct lw_error *error)
{
    const char *inherited = getenv(LW_LAUNCH_VARIABLE);
    char *outer = inherited ? strdup(inherited) : NULL;
    const bool started = lw_supervise(launch, error);
    if (started && (outer || (launching->measures_dpus && !launch->job)))
        lw_recap_add(recap, launch->path.data);
    lw_aftermath_label_outer(recap, outer);
    free(outer);
    return started;
}

/*
 * The launch that this rank's own job has under way, as in `mpirun lapwing run lapwing bench`, or
 * 0. A launch inside a job's has the id that follows from that one's.
 */
static uint64_t find_outer_launch(uint64_t job)
{
    enum {
        DEEPEST = 8
    };
    struct lw_record_file outer = {0};
    bool is_ours = false;
    if (job && lw_record_file_join(&outer, lw_span(getenv(LW_LAUNCH_VARIABLE)).data))
        for (int depth = 0; depth < DEEPEST; depth++, job = lw_hash_mix(job, 0))
            is_ours |= outer.launch == job;
    lw_record_file_free(&outer);
    return is_ours ? outer.launch : 0;
}

/* Sets the environment up for the command. Gives 0, or after a message the exit status. */
static int prepare(const struct lw_launching *launching, const char *program,
                   char *const *arguments, struct lw_buffer *path)
{
    struct lw_error error;
    const int status = lw_launch_counters_check(&error)
                           ? lw_child_find(program ? program : arguments[0], path, &error)
                           : LW_EXIT_USAGE;
    if (status != 0) {
        lw_say("%s", error.message);
        return status;
    }
    if (!lw_ranks_prepare(&launching->mpi, path->data, arguments))
        return LW_EXIT_USAGE;
    lw_markers_prepare(path->data, arguments);
    return 0;
}

static int launch_and_report(const struct lw_launching *launching, struct lw_supervision *launch)
{
    struct lw_recap recap = {0};
    struct lw_error error;
    const bool started = supervise(launching, launch, &recap, &error);
    /* Whoever read our output may have gone, and the command's status must still come through. */
    signal(SIGPIPE, SIG_IGN);
    int status = launch->status;
    if (!started)
        lw_say("%s", error.message);
    if (!started ||
        (launching->is_workload && status == LW_EXIT_USAGE && !is_worth_keeping(launch->path.data)))
        lw_results_discard(launch, !launching->folder);
    else if (conclude(launching, launch, &recap) == LW_EXIT_FAILED && launching->is_workload &&
             !status)
        status = LW_EXIT_FAILED;
    if (launch->had_ctrl_c && launch->signal == SIGINT)
        lw_die_of_interrupt();
    return status;
}

int lw_launching_run(const struct lw_launching *launching, const char *program,
                     char *const *arguments)
{
    struct lw_buffer path = {0}, folder = {0};
    int status = prepare(launching, program, arguments, &path);
    if (status != 0) {
        lw_buffer_free(&path);
        return status;
    }
    uint64_t job = lw_job_id();
    const uint64_t outer = find_outer_launch(job);
    /* As a sweep's or a rank's command, the program joins the launch that is under way. */
    if (!launching->folder && (outer || (getenv(LW_ROUND_VARIABLE) && getenv(LW_LAUNCH_VARIABLE))))
        lw_child_become(path.data, arguments);
    /* With a study of its own it is another launch, on which all ranks still agree. */
    if (outer)
        job = lw_hash_mix(outer, 0);
    if (job)
        lw_shelter_enter();
    if (!launching->folder)
        lw_results_add_new_folder(&folder, path.data, job);
    struct lw_supervision launch = {.program = path.data,
                                    .arguments = arguments,
                                    .job = job,
                                    .folder = launching->folder ? launching->folder : folder.data};
    status = launch_and_report(launching, &launch);
    lw_buffer_free(&launch.path);
    lw_buffer_free(&folder);
    lw_buffer_free(&path);
    return status;
}
