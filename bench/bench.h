/* What the benchmarks share: a stopwatch, fair comparison, and one way to print a figure. */
#ifndef BENCH_H
#define BENCH_H

#include <stddef.h>
#include <stdint.h>

/* One side of a comparison. `run` does one batch of work. */
struct bench_side {
    void (*run)(void *context);
    void *context;
    double best_seconds;
};

struct bench_cost {
    int status;
    double elapsed_seconds, processor_seconds, peak_mib;
};

enum bench_bound {
    BENCH_AT_MOST,
    BENCH_AT_LEAST
};

double bench_seconds(void);
/* Runs the sides in turn, `rounds` times, so that noise meets all alike. Keeps each one's best. */
void bench_compare(struct bench_side *sides, size_t count, int rounds);
/* The yardstick for a call: reads the counter twice, as many times as the int at `count` says. */
void bench_read_twice(void *count);
/* A side that runs a shell command, which must succeed. */
void bench_run_command(void *command);
/* Runs a program to its end, with its standard output in `output_fd`. It must not crash. */
struct bench_cost bench_run_program(const char *const *arguments, int output_fd);
/* A new folder in /tmp. A program has one. */
const char *bench_make_folder(void);
void bench_remove_folder(const char *folder);
/* Prints a figure beside its target, and whether it is met. A short figure is no failure. */
void bench_figure(const char *work, double value, const char *unit, enum bench_bound bound,
                  double target);
/* Prints a figure that has no target. */
void bench_note(const char *work, double value, const char *unit);
void bench_skip(const char *work, const char *reason);
/* For a benchmark that cannot do its work, or whose result is wrong. */
__attribute__((noreturn)) void bench_fail(const char *reason);

#endif
