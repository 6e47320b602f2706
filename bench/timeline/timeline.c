/* What the timeline costs: a recorded pair with its writes, its bytes, and memory at scale. */
#include "bench.h"

#include <fcntl.h>
#include <glob.h>
#include <lapwing.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CALLS = 65536, /* over four tapes, so that every batch has its share of the writes */
    ROUNDS = 301
};

static void begin_and_end(void *count)
{
    for (int i = 0; i < *(const int *)count; i++) {
        LW_BEGIN("pair");
        LW_END("pair");
    }
}

static struct bench_cost run(const char *const *arguments)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    const struct bench_cost cost = bench_run_program(arguments, nowhere);
    if (cost.status != 0)
        bench_fail("a step failed");
    close(nowhere);
    return cost;
}

static double bytes_in(const char *study)
{
    char pattern[512];
    snprintf(pattern, sizeof pattern, "%s/*", study);
    glob_t found;
    struct stat file;
    double bytes = 0;
    if (glob(pattern, 0, NULL, &found) != 0)
        bench_fail("nothing was recorded");
    for (size_t i = 0; i < found.gl_pathc; i++)
        bytes += stat(found.gl_pathv[i], &file) == 0 ? (double)file.st_size : 0;
    globfree(&found);
    return bytes;
}

struct study {
    const char *spans;
    double bytes;
    struct bench_cost recording, export, report;
};

static void measure(struct study *study, const char *folder)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, study->spans);
    setenv("LAPWING_OUTPUT", path, 1);
    study->recording = run((const char *[]){"/proc/self/exe", study->spans, NULL});
    study->bytes = bytes_in(path);
    study->export =
        run((const char *[]){LAPWING_COMMAND, "export", path, "--format", "trace", NULL});
    study->report = run((const char *[]){LAPWING_COMMAND, "report", path, NULL});
}

static void compare_studies(const char *folder)
{
    struct study small = {.spans = "1000000"}, large = {.spans = "10000000"};
    measure(&small, folder);
    measure(&large, folder);
    bench_figure("A span on disk", large.bytes / 1e7, "bytes", BENCH_AT_MOST, 12);
    bench_figure("Recording 10 million spans, memory",
                 large.recording.peak_mib / small.recording.peak_mib, "x a million's",
                 BENCH_AT_MOST, 1.1);
    bench_figure("Exporting them, memory", large.export.peak_mib / small.export.peak_mib,
                 "x a million's", BENCH_AT_MOST, 1.1);
    bench_note("Exporting them, peak", large.export.peak_mib, "MiB");
    bench_note("Exporting them, time", large.export.elapsed_seconds, "s");
    bench_note("A report on that study, peak", large.report.peak_mib, "MiB");
    bench_note("A report on that study, time", large.report.elapsed_seconds * 1e3, "ms");
}

static void compare_calls(const char *folder)
{
    int calls = CALLS;
    struct bench_side sides[] = {{bench_read_twice, &calls, 0}, {begin_and_end, &calls, 0}};
    setenv("LAPWING_OUTPUT", folder, 1);
    bench_compare(sides, 2, ROUNDS);
    lw_flush(); /* what the exit adds then goes to the open files */
    if (bytes_in(folder) < (double)CALLS * ROUNDS)
        bench_fail("the spans were not written");
    bench_figure("LW_BEGIN and LW_END on the timeline, with writes",
                 sides[1].best_seconds / sides[0].best_seconds, "x two reads", BENCH_AT_MOST, 1.5);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        begin_and_end(&(int){(int)strtol(argv[1], NULL, 10)});
        return EXIT_SUCCESS;
    }
    const char *folder = bench_make_folder();
    setenv("LAPWING_TIMELINE", "1", 1);
    compare_studies(folder);
    compare_calls(folder);
    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
