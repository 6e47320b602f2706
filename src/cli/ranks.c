#include "cli/ranks.h"

#include "cli/helpers.h"
#include "cli/reporting.h"
#include "launch/mpi_layer.h"
#include "launch/muster.h"
#include "launch/shelter.h"
#include "record/job.h"
#include "record/provenance.h"

#include <lapwing/counters.h>
#include <signal.h>
#include <unistd.h>

enum {
    /* The job's nodes are paid for while rank 0 reads. */
    MOST_REPORTED_RANKS = 512,
    PATIENCE_MS = 2000,
    /* After a failure, the launcher ends the other ranks only once this one has gone. */
    PATIENCE_AFTER_FAILURE_MS = 300
};

static const char *const families[] = {"openmpi", "mpich"};
static const char *const dialects[] = {"numbered", "standard", "named"};

static void check_links(const char *names)
{
    if (strcmp(names, "none") == 0)
        return;
    if (names[0] == '\0')
        lw_usage_error("--links needs a list, such as net:ib0:*, or none");
    static struct lw_counters *set;
    set = lw_counters_create(NULL);
    if (set && lw_counters_add(set, names) != 0)
        lw_usage_error("--links: %s", lw_counters_error(set));
    lw_counters_destroy(set);
}

void lw_ranks_option(struct lw_mpi_options *options, int option, const char *value)
{
    switch (option) {
    case LW_OPTION_MPI:
        if (value && !(options->family = lw_mpi_family_named(value)))
            options->family = families[LW_OPTION_CHOICE("--mpi", value, families)];
        break;
    case LW_OPTION_PCONTROL:
        setenv("LAPWING_MPI_PCONTROL", dialects[LW_OPTION_CHOICE("--pcontrol", value, dialects)],
               1);
        break;
    case LW_OPTION_LINKS:
        check_links(value);
        setenv("LAPWING_MPI_LINKS", value, 1);
        break;
    case LW_OPTION_VERBOSE:
        setenv("LAPWING_MPI_VERBOSE", "1", 1);
        return;
    default:
        return;
    }
    options->is_wanted = true;
}

void lw_ranks_choose_workload(struct lw_mpi_options *options, const char *name,
                              struct lw_buffer *path)
{
    const char *wanted = options->family ? options->family : lw_mpi_family_of_launcher();
    const int folder_bytes = (int)(strrchr(path->data, '/') - path->data);
    if (!options->is_wanted && lw_job_id() == 0)
        return;
    for (size_t i = 0; i < LW_COUNT_OF(families); i++) {
        struct lw_buffer other = {0};
        lw_buffer_printf(&other, "%.*s/%s-%s", folder_bytes, path->data, families[i], name);
        if ((!wanted || strcmp(wanted, families[i]) == 0) && access(other.data, X_OK) == 0) {
            lw_buffer_free(path);
            *path = other;
            *options = (struct lw_mpi_options){true, families[i]};
            return;
        }
        lw_buffer_free(&other);
    }
    if (options->is_wanted)
        lw_usage_error("the workload %s is not built for %s; leave out --mpi, and each rank runs a "
                       "copy of its own",
                       name, wanted ? wanted : "MPI");
}

bool lw_ranks_speaks(void)
{
    return lw_mpi_rank() == 0 || lw_mpi_rank() == LW_NO_PLACE;
}

bool lw_ranks_prepare(const struct lw_mpi_options *options, const char *program,
                      char *const *arguments)
{
    if (!options->is_wanted)
        return true;
    if (lw_mpi_rank() == 0 && lw_job_size() != 1 && lw_job_id() == 0)
        lw_say("warning: this launcher does not name its job, so each rank is a launch of its own; "
               "give all ranks " LW_JOB_VARIABLE "=TEXT, with a new text for each job");
    const char *family =
        options->family ? options->family : lw_mpi_family_of_command(program, arguments);
    struct lw_buffer path = {0};
    struct lw_error error;
    const bool is_ready =
        lw_mpi_layer_find(family, &path)
            ? lw_put_first("LD_PRELOAD", path.data, &error)
            : lw_fail(&error,
                      "--mpi needs liblapwing-mpi-%s.so.0, which is not installed; build Lapwing "
                      "again with that MPI's mpicc on the PATH",
                      family ? family : "*");
    if (!is_ready)
        lw_say("%s", error.message);
    lw_buffer_free(&path);
    return is_ready;
}

void lw_ranks_tell_end(const struct lw_mpi_options *options, const struct lw_supervision *launch)
{
    const int number = launch->signal;
    if (launch->job && launch->status != 0)
        lw_mpi_layer_clean_up(lw_job_id());
    /* Those that the launcher ended would each say so too. */
    if (launch->job && number != 0 && number != SIGTERM && number != SIGINT &&
        !lw_shelter_is_orphaned())
        lw_say("rank %u on %s was ended by signal %d (%s); what it had finished is kept",
               lw_mpi_rank(), lw_host().name, number, strsignal(number));
    else if (options->is_wanted && !launch->had_processes && launch->status == 0 &&
             lw_ranks_speaks())
        lw_say("warning: the command made no MPI call that could be seen; if it is linked "
               "statically, link it with its MPI's shared library");
}

int lw_ranks_report(const char *folder, uint64_t job, bool has_failed, FILE *out)
{
    const uint32_t size = lw_job_size();
    struct lw_muster muster = {0};
    if (size <= MOST_REPORTED_RANKS)
        lw_muster_wait(&muster, folder, job, size > 0 ? size : UINT32_MAX,
                       has_failed ? PATIENCE_AFTER_FAILURE_MS : PATIENCE_MS);
    /* Open MPI gives its ranks a terminal, even when its own output goes to a file. */
    setenv("NO_COLOR", "1", 1);
    int status = LW_EXIT_FINE;
    if (muster.paths.count > 0 && (!has_failed || muster.ended >= size)) {
        if (out == stderr)
            fputc('\n', stderr);
        status = lw_reporting_run(&(struct lw_reporting){.write = lw_report_write_text},
                                  muster.paths.items, (int)muster.paths.count, out);
    }
    if (muster.ended < size || muster.paths.count == 0)
        lw_say("for all ranks, run `lapwing report %s` when the job has ended%s", folder,
               muster.paths.count > 0 && !has_failed
                   ? "; if the nodes do not share that folder, gather their files first"
                   : "");
    lw_muster_free(&muster);
    return status;
}
