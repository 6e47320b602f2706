#include "bench.h"

#include "base/clock.h"

#include <lapwing.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void bench_compare(struct bench_side *sides, size_t count, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        for (struct bench_side *side = sides; side < sides + count; side++) {
            const double start = bench_seconds();
            side->run(side->context);
            const double elapsed = bench_seconds() - start;
            if (round == 0 || elapsed < side->best_seconds)
                side->best_seconds = elapsed;
        }
    }
}

void bench_read_twice(void *count)
{
    for (int left = *(const int *)count; left > 0; left--) {
        const uint64_t start = lw_clock_counter();
        LW_KEEP(start);
        const uint64_t end = lw_clock_counter();
        LW_KEEP(end);
    }
}

void bench_run_command(void *command)
{
    if (system(command) != 0)
        bench_fail(command);
}

struct bench_cost bench_run_program(const char *const *arguments, int output_fd)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    const double start_s = bench_seconds();
    struct rusage usage;
    pid_t pid;
    int status;
    if (posix_spawnp(&pid, arguments[0], &actions, NULL, (char *const *)arguments, environ) != 0 ||
        wait4(pid, &status, 0, &usage) != pid || !WIFEXITED(status))
        bench_fail("a program cannot be run, or has crashed");
    const double elapsed_s = bench_seconds() - start_s;
    posix_spawn_file_actions_destroy(&actions);
    const struct timeval user = usage.ru_utime, kernel = usage.ru_stime;
    return (struct bench_cost){WEXITSTATUS(status), elapsed_s,
                               (double)(user.tv_sec + kernel.tv_sec) +
                                   (double)(user.tv_usec + kernel.tv_usec) / 1e6,
                               (double)usage.ru_maxrss / 1024};
}

const char *bench_make_folder(void)
{
    static char folder[] = "/tmp/lapwing-bench-XXXXXX";
    if (!mkdtemp(folder))
        bench_fail("no temporary folder");
    return folder;
}

void bench_remove_folder(const char *folder)
{
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", folder);
    bench_run_command(command);
}

void bench_figure(const char *work, double value, const char *unit, enum bench_bound bound,
                  double target)
{
    const bool met = bound == BENCH_AT_MOST ? value <= target : value >= target;
    printf("%-52s %9.3f %-22s %s %-6g %s\n", work, value, unit,
           bound == BENCH_AT_MOST ? "at most " : "at least", target, met ? "met" : "SHORT");
    fflush(stdout);
}

void bench_note(const char *work, double value, const char *unit)
{
    printf("%-52s %9.3f %s\n", work, value, unit);
    fflush(stdout);
}

void bench_skip(const char *work, const char *reason)
{
    printf("%-52s   skipped: %s\n", work, reason);
    fflush(stdout);
}

void bench_fail(const char *reason)
{
    fprintf(stderr, "benchmark failed: %s\n", reason);
    exit(EXIT_FAILURE);
}
