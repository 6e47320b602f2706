#include "cli/launching.h"

#include "cli/aftermath.h"
#include "cli/markers.h"
#include "cli/reporting.h"
#include "cli/results.h"
#include "launch/child.h"
#include "launch/launch_counters.h"
#include "launch/shelter.h"
#include "record/job.h"
#include "record/provenance.h"
#include "record/trial.h"

#include <sys/stat.h>
#include <unistd.h>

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
    const uint32_t rank = lw_mpi_rank();
    const bool speaks = rank == LW_NO_PLACE || rank == 0;
    struct stat file;
    int status = LW_EXIT_FINE;
    lw_ranks_tell_end(&launching->mpi, launch->status, launch->had_processes);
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

int lw_launching_run(const struct lw_launching *launching, const char *program,
                     char *const *arguments)
{
    struct lw_buffer path = {0}, folder = {0};
    struct lw_error error;
    if (!lw_launch_counters_check(&error)) {
        lw_say("%s", error.message);
        return LW_EXIT_USAGE;
    }
    int status = lw_child_find(program ? program : arguments[0], &path, &error);
    if (status != 0) {
        lw_say("%s", error.message);
        lw_buffer_free(&path);
        return status;
    }
    if (!lw_ranks_prepare(&launching->mpi, path.data, arguments)) {
        lw_buffer_free(&path);
        return LW_EXIT_USAGE;
    }
    lw_markers_prepare(path.data, arguments);
    /* As a sweep's command, the program joins the launch that is under way. */
    if (!launching->folder && getenv(LW_ROUND_VARIABLE) && getenv(LW_LAUNCH_VARIABLE))
        execvp(path.data, arguments);
    const uint64_t job = lw_job_id();
    if (job)
        lw_shelter_enter();
    if (!launching->folder)
        lw_results_add_new_folder(&folder, path.data, job);
    struct lw_supervision launch = {.program = path.data,
                                    .arguments = arguments,
                                    .job = job,
                                    .folder = launching->folder ? launching->folder : folder.data};
    struct lw_recap recap = {0};
    const bool started = supervise(launching, &launch, &recap, &error);
    /* Whoever read our output may have gone, and the command's status must still come through. */
    signal(SIGPIPE, SIG_IGN);
    status = launch.status;
    if (!started)
        lw_say("%s", error.message);
    if (!started ||
        (launching->is_workload && status == LW_EXIT_USAGE && !is_worth_keeping(launch.path.data)))
        lw_results_discard(&launch, !launching->folder);
    else if (conclude(launching, &launch, &recap) == LW_EXIT_FAILED && launching->is_workload &&
             !status)
        status = LW_EXIT_FAILED;
    lw_buffer_free(&launch.path);
    lw_buffer_free(&folder);
    lw_buffer_free(&path);
    return status;
}
