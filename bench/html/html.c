/* The size of large HTML reports, and the time until Chromium has drawn them. */
#include "bench.h"
#include "mpi/simulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REPETITIONS = 11, /* with one warm-up */
    ROUNDS = 3
};

static void write_case(FILE *out, long n, int threads, int type)
{
    static const char *const phases[] = {"",           "write", "kernel", "kernel/load",
                                         "kernel/sum", "read"};
    const double copy = 2e-5 + 1e-9 * (double)n * (1 + type), sum = 1e-8 * (double)n / threads;
    const double seconds[] = {2.5 * copy + sum, copy, copy / 2 + sum, copy / 2, sum, copy};
    for (int pass = 0; pass < REPETITIONS; pass++) {
        const double noise = (pass == 0 ? 2 : 1) + 0.04 * drand48();
        for (size_t i = 0; i < sizeof phases / sizeof *phases; i++)
            fprintf(out, "SUM,%s,time,s,%g,%d,%s,%ld,%d,type%d\n", phases[i], seconds[i] * noise,
                    pass, pass == 0 ? "warmup" : "", n, threads, type);
    }
}

/* 20 sizes, 10 thread counts and 5 types. */
static void write_cases(const char *path)
{
    FILE *out = fopen(path, "w");
    if (!out)
        bench_fail("cannot write the cases");
    fputs("benchmark,phase,metric,unit,value,repetition,flags,parameter_n,parameter_threads,"
          "parameter_type\n",
          out);
    for (int i = 0; i < 1000; i++)
        write_case(out, 1024L << i / 50, 1 + i / 5 % 10, i % 5);
    if (fclose(out) != 0)
        bench_fail("cannot write the cases");
}

/* From the start of the browser to a picture of the first screen, after the page's load event. */
static double time_browser(const char *page)
{
    char command[1024];
    snprintf(
        command, sizeof command,
        "HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync%s "
        "--user-data-dir=profile --window-size=1200,900 --screenshot=shot.png \"file://$PWD/%s\" "
        ">/dev/null 2>&1",
        geteuid() == 0 ? " --no-sandbox" : "", page);
    struct bench_side side = {bench_run_command, command, 0};
    bench_compare(&side, 1, ROUNDS);
    return side.best_seconds;
}

static void measure(const char *work, const char *input, const char *proof, bool has_browser)
{
    char command[1024], label[128];
    snprintf(command, sizeof command,
             LAPWING_COMMAND " report %s -o page.html && grep -q '%s' page.html", input, proof);
    struct bench_side side = {bench_run_command, command, 0};
    struct stat status;
    bench_compare(&side, 1, 1);
    if (stat("page.html", &status) != 0)
        bench_fail("there is no page");
    snprintf(label, sizeof label, "Page for %s: writing", work);
    bench_note(label, side.best_seconds, "s");
    snprintf(label, sizeof label, "Page for %s: size", work);
    bench_figure(label, (double)status.st_size / 1e6, "MB", BENCH_AT_MOST, 5);
    snprintf(label, sizeof label, "Page for %s: opening, with Chromium's start", work);
    if (has_browser)
        bench_figure(label, time_browser("page.html"), "s", BENCH_AT_MOST, 2);
    else
        bench_skip(label, "chromium is not on the PATH");
}

int main(void)
{
    const char *folder = bench_make_folder();
    if (chdir(folder) != 0 || mkdir("job", 0700) != 0)
        bench_fail("cannot work in the temporary folder");
    const bool has_browser = system("command -v chromium >/dev/null && echo >empty.html") == 0;
    if (has_browser)
        bench_note("An empty page: opening, with Chromium's start", time_browser("empty.html"),
                   "s");
    write_cases("cases.csv");
    measure("1,000 cases", "cases.csv", "<dd>1,000<", has_browser);
    if (simulate_job("job",
                     (struct simulation){
                         .ranks = 10000, .ranks_per_node = 64, .regions = 20, .functions = 30}))
        measure("10,000 ranks", "job", "10,000 ranks on 157 nodes", has_browser);
    else
        bench_skip("Page for 10,000 ranks", "its 600 MB of records do not fit in /tmp");
    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
