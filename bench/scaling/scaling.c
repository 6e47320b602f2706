/*
 * What ten times the input costs each command, in processor time and peak memory. Both are net of
 * a run on the smallest input, since the command's start would hide their growth.
 * An argument keeps the shapes whose name has it.
 */
#include "bench.h"
#include "shapes.h"

#include "base/memory.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROUNDS = 3,
    SIZES = 3 /* the smallest, the usual, and ten times that */
};

/* Sorting alone takes 13 times as long for 10 times 10,000 things, and caches add to that. */
#define MOST_RATIO 20

static const struct command {
    const char *name, *verb, *options[4];
    bool reads_database;
} commands[] = {
    {"read", "export", {"--metric=no such"}, false}, /* refused, once all is read */
    {"report", "report", {NULL}, false},
    {"json", "report", {"--format=json", "--by=thread"}, false},
    {"html", "report", {"--format=html"}, false},
    {"csv", "export", {NULL}, false},
    {"dfatool", "export", {"--format=dfatool"}, false},
    {"extrap", "export", {"--format=extrap-json"}, false},
    {"sqlite", "export", {"--format=sqlite"}, false},
    {"read db", "export", {"--metric=no such"}, true},
    {"query", "query", {"SELECT phase, median(value) FROM samples GROUP BY 1"}, false},
    {"compare", "compare", {"--across=side"}, false},
};

struct cost {
    double seconds, kib, output_bytes;
};

/* The output stays in the file `output`. */
static struct cost run(const struct command *command, const char *input, const char *output)
{
    /* The shell only redirects, and its own cost is the same at each size. */
    const char *arguments[11] = {
        "sh", "-c", "exec \"$0\" \"$@\" 2>errors", LAPWING_COMMAND, command->verb, input};
    memcpy(arguments + 6, command->options, sizeof command->options);
    const int fd = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const struct bench_cost taken = bench_run_program(arguments, fd);
    const bool only_reads = strncmp(command->name, "read", 4) == 0;
    if (only_reads ? system("grep -q 'no such' errors") != 0 : taken.status == 2)
        bench_fail("the command refuses its input");
    const struct cost cost = {taken.processor_seconds, taken.peak_mib * 1024,
                              (double)lseek(fd, 0, SEEK_END)};
    close(fd);
    return cost;
}

/* The floor keeps a cost that is lost in the noise from making a ratio. */
static double ratio(double least, double usual, double tenfold, double floor)
{
    return LW_MAX(tenfold - least, floor) / LW_MAX(usual - least, floor);
}

static const char *const inputs[SIZES] = {"0", "1", "2"};
static const char *const databases[SIZES] = {"0.db", "1.db", "2.db"};

/* Prints the ratios, and gives the worse, over that of the output where that grows faster. */
static double measure(const struct command *command)
{
    struct cost best[SIZES];
    const bool writes_database = strcmp(command->name, "sqlite") == 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int size = 0; size < SIZES; size++) {
            const struct cost cost =
                run(command, (command->reads_database ? databases : inputs)[size],
                    writes_database ? databases[size] : "output");
            if (round == 0 || cost.seconds < best[size].seconds)
                best[size] = cost;
        }
    }
    const double time = ratio(best[0].seconds, best[1].seconds, best[2].seconds, 0.002);
    const double memory = ratio(best[0].kib, best[1].kib, best[2].kib, 512);
    /* A query builds the same database. */
    static double database_growth;
    double growth = ratio(0, best[1].output_bytes, best[2].output_bytes, 1);
    if (writes_database)
        database_growth = growth;
    else if (command->reads_database || strcmp(command->name, "query") == 0)
        growth = database_growth;
    printf(" %4.0f/%-3.0f%c", time, memory, growth > MOST_RATIO ? '*' : ' ');
    fflush(stdout);
    return LW_MAX(time, memory) * (growth > MOST_RATIO ? 10 / growth : 1);
}

/* In a process of its own, since a child's peak memory starts from its parent's. */
static void write_inputs(const struct shape *shape)
{
    const unsigned sizes[SIZES] = {4, shape->usual_size, 10 * shape->usual_size};
    const pid_t child = fork();
    for (int size = 0; child == 0 && size < SIZES; size++) {
        FILE *out = fopen(inputs[size], "we");
        if (out)
            shape->write(out, sizes[size]);
        if (!out || fclose(out) != 0)
            _exit(EXIT_FAILURE);
    }
    if (child == 0)
        _exit(EXIT_SUCCESS);
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        bench_fail("cannot write an input");
}

int main(int argc, char **argv)
{
    const char *folder = bench_make_folder();
    if (chdir(folder) != 0)
        bench_fail("cannot enter the temporary folder");
    printf("Ten times the input takes so many times the time/memory; * if what is written grows as "
           "the square\n%-33s",
           "input, axis and usual size");
    for (size_t i = 0; i < LW_COUNT_OF(commands); i++)
        printf(" %8s ", commands[i].name);
    double worst = 0;
    for (const struct shape *shape = shapes; shape->name; shape++) {
        if (argc > 1 && !strstr(shape->name, argv[1]))
            continue;
        write_inputs(shape);
        printf("\n%-26s %6u", shape->name, shape->usual_size);
        for (size_t i = 0; i < (shape->is_of_a_reader ? 1 : LW_COUNT_OF(commands)); i++)
            worst = fmax(worst, measure(&commands[i]));
    }
    putchar('\n');
    bench_figure("Ten times the input, the worst ratio", worst, "x", BENCH_AT_MOST, MOST_RATIO);
    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
