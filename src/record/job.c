#include "record/job.h"

#include "base/file.h"
#include "base/kin.h"
#include "base/number.h"
#include "record/chunk.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_ANCESTORS = 8,
    LONGEST_COMMAND_BYTES = 4096
};

static bool number_in(const char *variable, uint64_t *number)
{
    return lw_parse_unsigned(lw_span(getenv(variable)), number) && *number < LW_NO_PLACE;
}

uint32_t lw_mpi_rank(void)
{
    static const char *const variables[] = {
        "OMPI_COMM_WORLD_RANK", "PMIX_RANK",   "PMI_RANK",
        "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "FLUX_TASK_RANK"};
    uint64_t rank, tasks;
    for (size_t i = 0; i < LW_COUNT_OF(variables); i++)
        if (number_in(variables[i], &rank))
            return (uint32_t)rank;
    /* A batch script has SLURM_PROCID too, without being a rank. */
    if (number_in("SLURM_STEP_NUM_TASKS", &tasks) && tasks > 1 && number_in("SLURM_PROCID", &rank))
        return (uint32_t)rank;
    return LW_NO_PLACE;
}

static void add_variable(struct lw_buffer *key, const char *name)
{
    lw_buffer_printf(key, "%s\n", lw_span(getenv(name)).data);
}

/* Adds the values of the options that every proxy of one job has in common. */
static bool add_proxy_options(struct lw_buffer *key, struct lw_span words)
{
    bool has_port = false;
    while (words.size > 0) {
        const struct lw_span word = lw_span_split(&words, '\0');
        has_port |= lw_span_is(word, "--control-port");
        if (has_port && (lw_span_is(word, "--control-port") || lw_span_is(word, "--pgid")))
            lw_buffer_add(key, lw_span_split(&words, '\0'));
    }
    return has_port;
}

/* Hydra names its job in no variable. But each node's proxy is told where mpiexec listens. */
static bool add_hydra(struct lw_buffer *key)
{
    struct lw_buffer content = {0};
    pid_t pid = getppid();
    bool found = false;
    for (int i = 0; i < MOST_ANCESTORS && pid > 1 && !found; i++) {
        found = lw_file_read_proc(pid, "cmdline", LONGEST_COMMAND_BYTES, &content) &&
                add_proxy_options(key, lw_buffer_span(&content));
        pid = found ? pid : lw_kin_parent(pid);
    }
    /* A port may come again in a later job. On one node, the proxy itself tells them apart. */
    if (found && lw_span_equal(lw_span(getenv("MPI_LOCALNRANKS")), lw_span(getenv("PMI_SIZE"))))
        lw_buffer_printf(key, "\n%d\n", (int)pid);
    lw_buffer_free(&content);
    return found;
}

/*
 * A launcher is known by the first of its variables. The innermost comes first: mpirun in a Slurm
 * job starts its daemons with srun, and only the ranks on other nodes inherit that step.
 */
static const struct {
    const char *variables[4];
    bool (*add_more)(struct lw_buffer *key);
} launchers[] = {
    {{LW_JOB_VARIABLE}, NULL},
    {{"OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}, NULL},
    {{"MPI_LOCALRANKID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}, add_hydra},
    {{"PALS_APID"}, NULL},
    {{"FLUX_JOB_ID"}, NULL},
    {{"SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_SRUN_COMM_PORT"}, NULL},
    {{"PMIX_NAMESPACE"}, NULL},
    {{"PMI_KVSNAME"}, NULL}};

static bool add_launcher(struct lw_buffer *key)
{
    for (size_t i = 0; i < LW_COUNT_OF(launchers); i++) {
        const char *const *variables = launchers[i].variables;
        if (lw_span(getenv(variables[0])).size == 0 ||
            (launchers[i].add_more && !launchers[i].add_more(key)))
            continue;
        /* Hydra's first variable differs from rank to rank. */
        for (size_t j = launchers[i].add_more ? 1 : 0; j < LW_COUNT_OF(launchers->variables); j++)
            if (variables[j])
                add_variable(key, variables[j]);
        return true;
    }
    return false;
}

/* FNV-1a, since nodes of any byte order and any release must agree. */
static uint64_t digest(struct lw_span text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < text.size; i++)
        hash = (hash ^ (uint8_t)text.data[i]) * UINT64_C(0x100000001b3);
    return hash ^ (uint64_t)lw_crc32c(text) << 32; /* messages show the first digits */
}

uint64_t lw_job_id(void)
{
    if (lw_mpi_rank() == LW_NO_PLACE || lw_job_size() == 1)
        return 0;
    struct lw_buffer key = {0};
    const uint64_t id = add_launcher(&key) && !key.failed ? digest(lw_buffer_span(&key)) : 0;
    lw_buffer_free(&key);
    return id;
}

uint32_t lw_job_size(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                            "MV2_COMM_WORLD_SIZE", "FLUX_JOB_SIZE",
                                            "SLURM_STEP_NUM_TASKS"};
    uint64_t size;
    for (size_t i = 0; i < LW_COUNT_OF(variables); i++)
        if (number_in(variables[i], &size))
            return (uint32_t)size;
    return 0;
}
