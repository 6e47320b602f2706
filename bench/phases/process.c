/* What the library adds to a process: time and memory at start-up, and memory over many calls. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct subject {
    const char *path, *calls;
    double peak_mib;
};

static void run_subject(void *context)
{
    struct subject *subject = context;
    int ends[2];
    if (pipe(ends) != 0)
        bench_fail("no pipe");
    const char *const arguments[] = {subject->path, subject->calls, NULL};
    char text[64] = "";
    if (bench_run_program(arguments, ends[1]).status != 0 ||
        read(ends[0], text, sizeof text - 1) <= 0)
        bench_fail("the subject did not run");
    subject->peak_mib = strtod(text, NULL) / 1024;
    close(ends[0]);
    close(ends[1]);
}

int main(void)
{
    const char *folder = bench_make_folder();
    setenv("LAPWING_OUTPUT", folder, 1);
    struct subject bare = {BARE, "1", 0}, measured = {MEASURED, "1", 0};
    struct bench_side sides[] = {{run_subject, &bare, 0}, {run_subject, &measured, 0}};
    bench_compare(sides, 2, 200);
    bench_figure("Start-up and exit, with a record file",
                 (sides[1].best_seconds - sides[0].best_seconds) * 1e3, "ms added", BENCH_AT_MOST,
                 2);
    bench_figure("Start-up, memory", measured.peak_mib - bare.peak_mib, "MiB added", BENCH_AT_MOST,
                 4);

    struct subject million = {MEASURED, "1000000", 0}, billion = {MEASURED, "1000000000", 0};
    run_subject(&million);
    run_subject(&billion);
    bench_figure("A billion calls, memory", billion.peak_mib / million.peak_mib, "x a million's",
                 BENCH_AT_MOST, 1.1);

    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
