#include "record/provenance.h"

#include "base/file.h"
#include "base/number.h"
#include "record/identity.h"

#include <lapwing.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum {
    LONGEST_FACT_BYTES = 8192,
    MOST_CPUS = 8192
};

/* Variables that change what is measured. The environment as a whole may hold secrets. */
static const char chosen_variables[] =
    "OMP_NUM_THREADS,OMP_PROC_BIND,OMP_PLACES,OMP_SCHEDULE,OMP_WAIT_POLICY,GOMP_CPU_AFFINITY,"
    "KMP_AFFINITY,MKL_NUM_THREADS,OPENBLAS_NUM_THREADS,CUDA_VISIBLE_DEVICES,ROCR_VISIBLE_DEVICES,"
    "LD_PRELOAD,GLIBC_TUNABLES,SLURM_JOB_ID,SLURM_STEP_ID,SLURM_ARRAY_TASK_ID,SLURM_JOB_NODELIST,"
    "PBS_JOBID,LSB_JOBID,LAPWING_WARMUP,LAPWING_REPS,LAPWING_PRECISION,LAPWING_MAX_SECONDS,"
    "LAPWING_CLOCK,LAPWING_COUNTERS,LAPWING_MARKERS,LAPWING_KOKKOS_FENCE,LAPWING_SYSROOT";

struct lw_host lw_host(void)
{
    struct lw_host host = {"unknown"};
    struct utsname system;
    if (uname(&system) == 0)
        snprintf(host.name, sizeof host.name, "%s", system.nodename);
    return host;
}

void lw_add_time_now(struct lw_buffer *out, bool compact)
{
    /* By hand: gmtime_r would fix the time zone before the program has chosen it. */
    const int64_t now = time(NULL);
    int day = (int)(now / 86400), year = 1970, month = 1;
    for (;;) {
        const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        const int days = month == 2 ? 28 + leap : 30 + (month + month / 8) % 2;
        if (day < days)
            break;
        day -= days;
        year += month / 12;
        month = month % 12 + 1;
    }
    const int second = (int)(now % 86400);
    const char *dash = compact ? "" : "-", *colon = compact ? "" : ":";
    lw_buffer_printf(out, "%d%s%02d%s%02dT%02d%s%02d%s%02dZ", year, dash, month, dash, day + 1,
                     second / 3600, colon, second / 60 % 60, colon, second % 60);
}

static void put_text(struct lw_buffer *out, const char *key, struct lw_span value)
{
    value.size = LW_MIN(value.size, LONGEST_FACT_BYTES);
    if (value.size > 0)
        lw_put_fact(out, key, value);
}

/* Adds the fact that `value` holds, and frees it. */
static void put_gathered(struct lw_buffer *out, const char *key, struct lw_buffer *value)
{
    if (!value->failed)
        put_text(out, key, lw_buffer_span(value));
    lw_buffer_free(value);
}

/* Quoted so that a shell reads it back as the same words. */
static void add_command(struct lw_buffer *out, struct lw_span arguments)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    while (arguments.size > 0) {
        const struct lw_span word = lw_span_split(&arguments, '\0');
        const char *quote = word.size > 0 && strspn(word.data, plain) >= word.size ? "" : "'";
        lw_buffer_printf(out, "%s%s", out->size > 0 ? " " : "", quote);
        for (size_t i = 0; i < word.size; i++)
            if (word.data[i] == '\'')
                lw_buffer_add_text(out, "'\\''");
            else
                lw_buffer_add_char(out, word.data[i]);
        lw_buffer_add_text(out, quote);
    }
}

static void add_processor(struct lw_buffer *out)
{
    /* x86, POWER, RISC-V and Arm, in that order. Arm gives only numbers. */
    static const char *const keys[] = {"model name", "cpu", "uarch", "CPU implementer", "CPU part"};
    struct lw_buffer path = {0}, content = {0};
    lw_buffer_printf(&path, "%s/proc/cpuinfo", lw_sysroot());
    lw_file_read(lw_buffer_text(&path), 1024, &content);
    for (struct lw_span rest = lw_buffer_span(&content); rest.size > 0;) {
        struct lw_span value = lw_span_split(&rest, '\n');
        if (value.size == 0)
            break;
        const struct lw_span key = lw_span_trim(lw_span_split(&value, ':'));
        value = lw_span_trim(value);
        for (size_t i = 0; i < LW_COUNT_OF(keys); i++)
            if (lw_span_is(key, keys[i]))
                lw_buffer_printf(out, "%s%s%s%.*s", out->size > 0 ? ", " : "", i > 2 ? keys[i] : "",
                                 i > 2 ? " " : "", LW_SPAN_ARGS(value));
    }
    lw_buffer_free(&path);
    lw_buffer_free(&content);
}

/* As a list such as "0-3,8". Gives the first processor. */
static size_t add_affinity(struct lw_buffer *out)
{
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
    size_t lowest = 0;
    if (sched_getaffinity(0, sizeof sets, sets) != 0)
        return lowest;
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof sets, sets))
            continue;
        const size_t first = cpu;
        while (CPU_ISSET_S(cpu + 1, sizeof sets, sets))
            cpu++;
        lowest = out->size > 0 ? lowest : first;
        lw_buffer_printf(out, "%s%zu", out->size > 0 ? "," : "", first);
        if (cpu > first)
            lw_buffer_printf(out, "-%zu", cpu);
    }
    return lowest;
}

static void add_governor(struct lw_buffer *out, size_t cpu)
{
    struct lw_buffer path = {0};
    lw_buffer_printf(&path, "%s/sys/devices/system/cpu/cpu%zu/cpufreq/scaling_governor",
                     lw_sysroot(), cpu);
    if (!lw_file_read_line(lw_buffer_text(&path), out))
        lw_buffer_add_text(out, "unavailable");
    lw_buffer_free(&path);
}

static void put_variables(struct lw_buffer *out, struct lw_span names)
{
    while (names.size > 0) {
        const struct lw_span name = lw_span_trim(lw_span_split(&names, ','));
        char key[256];
        snprintf(key, sizeof key, "env:%.*s", LW_SPAN_ARGS(name));
        put_text(out, key, lw_span(getenv(key + strlen("env:"))));
    }
}

static void put_environment(struct lw_buffer *out)
{
    put_variables(out, lw_span(chosen_variables));
    put_variables(out, lw_span(getenv("LAPWING_KEEP_ENV")));
}

static void put_binary(struct lw_buffer *out, const char *key, const char *id_key, const char *path)
{
    char *resolved = path ? realpath(path, NULL) : NULL;
    if (!resolved)
        return;
    put_text(out, key, lw_span(resolved));
    free(resolved);
    struct lw_buffer value = {0};
    lw_add_binary_identity(&value, path);
    put_gathered(out, id_key, &value);
}

void lw_put_launch_facts(struct lw_buffer *out, struct lw_span arguments, const char *binary)
{
    struct lw_buffer value = {0};
    add_command(&value, arguments);
    put_gathered(out, "command", &value);
    lw_add_time_now(&value, false);
    put_gathered(out, "started", &value);
    put_text(out, "host", lw_span(lw_host().name));
    struct utsname system;
    if (uname(&system) == 0)
        lw_buffer_printf(&value, "%s %s %s", system.sysname, system.release, system.machine);
    put_gathered(out, "system", &value);
    add_processor(&value);
    put_gathered(out, "processor", &value);
    const size_t cpu = add_affinity(&value);
    put_gathered(out, "affinity", &value);
    add_governor(&value, cpu);
    put_gathered(out, "governor", &value);
    put_binary(out, "binary", "binary_id", binary);
    char *folder = getcwd(NULL, 0);
    if (folder) {
        put_text(out, "directory", lw_span(folder));
        lw_add_git_commit(&value, folder);
        put_gathered(out, "git_commit", &value);
        free(folder);
    }
    put_text(out, "lapwing", lw_span(LAPWING_VERSION));
    put_environment(out);
}

void lw_put_program_facts(struct lw_buffer *out, const char *binary)
{
    struct lw_buffer value = {0};
    put_binary(out, "program", "program_id", binary);
    add_affinity(&value);
    put_gathered(out, "program_affinity", &value);
    put_environment(out);
}

void lw_put_clock_facts(struct lw_buffer *out, const struct lw_clock *clock)
{
    put_text(out, "clock", lw_span(clock->name));
    if (!lw_clock_is_replaced(clock))
        put_text(out, "clock_cost_ns", lw_span(lw_format_fixed(lw_clock_cost_ns(clock), 1).text));
}
