/* The whole command on a million log lines, beside gzip -1. The log is in memory. */
#include "bench.h"
#include "parts.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LINES = 1000000,
    ROUNDS = 3,
    TYPES = 4,
    TASKLETS = 24
};

struct command {
    const char *arguments[4];
    int output;
    double peak_bytes, processor_seconds; /* the most, and the least */
};

struct cost {
    double elapsed_ratio, processor_ratio, peak_mb;
};

static double wobble(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return 0.97 + 0.06 * *state / 0x1p32;
}

/* Four metrics in three numeric parameters and one of text. */
static int write_log(uint32_t cases)
{
    static const char *const types[TYPES] = {"INT32", "INT64", "FLOAT", "DOUBLE"};
    const int fd = memfd_create("log", 0);
    FILE *out = fd < 0 ? NULL : fdopen(dup(fd), "w");
    if (!out)
        bench_fail("cannot make a file in memory");
    for (uint32_t line = 0, state = 1; line < LINES; line++) {
        const uint32_t setting = line % cases, type = setting % TYPES;
        const uint32_t tasklets = 1 + setting / TYPES % TASKLETS, rest = setting / TYPES / TASKLETS;
        const uint32_t dpus = 1U << 2 * (rest % 5), elements = (1 + rest / 5) * 65536;
        const double cycles = 9e3 + (20 << type) * (double)elements / dpus / fmin(tasklets, 11);
        const double kernel_us = (40 + cycles / 350) * wobble(&state);
        const double write_us = (60 + elements * 1e-3 * (1 + type % 2)) * wobble(&state);
        fprintf(out,
                "[::] COUNT UPMEM | n_dpus=%u n_tasklets=%u n_elements=%u e_type=%s | cycles=%.0f "
                "latency_write_us=%.3f latency_kernel_us=%.3f throughput_kernel_MOpps=%.3f\n",
                dpus, tasklets, elements, types[type], cycles * wobble(&state), write_us, kernel_us,
                elements / kernel_us);
    }
    if (fclose(out) != 0)
        bench_fail("cannot write a file in memory");
    return fd;
}

static void run(void *context)
{
    struct command *command = context;
    const struct bench_cost cost = bench_run_program(command->arguments, command->output);
    if (cost.status != 0)
        bench_fail("gzip or lapwing model failed");
    command->processor_seconds = fmin(command->processor_seconds, cost.processor_seconds);
    command->peak_bytes = fmax(command->peak_bytes, cost.peak_mib * 0x1p20);
}

static struct cost measure(uint32_t cases, int rounds)
{
    const int log = write_log(cases);
    char path[32], result[4096] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", log);
    struct command gzip = {{"gzip", "-1cf", path}, open("/dev/null", O_WRONLY), 0, INFINITY};
    struct command model = {
        {LAPWING_COMMAND, "model", path}, memfd_create("result", 0), 0, INFINITY};
    struct bench_side sides[] = {{.run = run, .context = &gzip}, {.run = run, .context = &model}};
    bench_compare(sides, 2, rounds);
    if (pread(model.output, result, sizeof result - 1, 0) < 0 ||
        !strstr(result, "min(n_tasklets, 11)"))
        bench_fail("the model lacks the knee that the log has");
    close(log);
    close(gzip.output);
    close(model.output);
    return (struct cost){sides[1].best_seconds / sides[0].best_seconds,
                         model.processor_seconds / gzip.processor_seconds, model.peak_bytes / 1e6};
}

void measure_scale(void)
{
    const char *unit = "x gzip -1";
    const struct cost usual = measure(2400, ROUNDS);
    bench_figure("Modelling a million log lines, 2,400 configurations", usual.elapsed_ratio, unit,
                 BENCH_AT_MOST, 3);
    bench_note("  in processor time", usual.processor_ratio, unit);
    bench_figure("  peak memory", usual.peak_mb, "MB", BENCH_AT_MOST, 300);
    const struct cost wide = measure(96000, 1);
    bench_note("The same, 96,000 configurations", wide.elapsed_ratio, unit);
    bench_note("  in processor time", wide.processor_ratio, unit);
    bench_note("  peak memory", wide.peak_mb, "MB");
}
