/* The report of a large job, from simulated records. Given a folder, it only writes them there. */
#include "bench.h"
#include "simulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define WORK "Report of 10,000 ranks x 20 regions x 30 calls"

int main(int argc, char **argv)
{
    const struct simulation job = {
        .ranks = 10000, .ranks_per_node = 64, .regions = 20, .functions = 30};
    if (argc > 1)
        return simulate_job(argv[1], job) ? EXIT_SUCCESS : EXIT_FAILURE;
    const char *folder = bench_make_folder();
    char command[4096];
    const bool is_written = simulate_job(folder, job);
    snprintf(command, sizeof command,
             LAPWING_COMMAND " report %s | grep -c 'profile of 10,000 ranks' >/dev/null", folder);
    struct bench_side side = {bench_run_command, command, 0};
    struct rusage usage;
    if (is_written) {
        bench_compare(&side, 1, 3);
        getrusage(RUSAGE_CHILDREN, &usage);
        bench_figure(WORK, side.best_seconds, "s", BENCH_AT_MOST, 5);
        bench_figure(WORK, (double)usage.ru_maxrss / 1024, "MiB", BENCH_AT_MOST, 1024);
    } else {
        bench_skip(WORK, "its 600 MB of records do not fit in /tmp");
    }
    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
