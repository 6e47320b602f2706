/* Debian's LAMMPS on two ranks, bare and under `lapwing run --mpi`: the whole job, start to end. */
#include "bench.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define WORK "LAMMPS, 2 ranks, 2,500 steps"
#define MPIRUN                                                                                     \
    "mpirun.openmpi --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "       \
    "--mca oob_tcp_if_include lo -n 2 "
#define STEPS(count) "lmp -screen none -log none -var steps " #count " -in " MELT
#define LAMMPS STEPS(2500)

enum {
    TARGET_PERCENT = 1,
    ROUNDS = 9,
    EMPTY_ROUNDS = 31
};

/* A job of no steps is short enough to show what is lost in the long one's noise. */
static void show_fixed_cost(const char *folder, double job_seconds)
{
    char text[4096];
    snprintf(text, sizeof text, MPIRUN LAPWING_COMMAND " run --mpi -q -o %s -- " STEPS(0), folder);
    struct bench_side sides[] = {{bench_run_command, MPIRUN STEPS(0), 0},
                                 {bench_run_command, text, 0}};
    bench_compare(sides, 2, EMPTY_ROUNDS);
    const double added_seconds = sides[1].best_seconds - sides[0].best_seconds;
    bench_note("LAMMPS, 2 ranks, no steps", added_seconds * 1e3, "ms added");
    bench_note("  which is, of the bare 2,500 steps", 100 * added_seconds / job_seconds, "%");
}

int main(void)
{
    if (system("command -v lmp >/dev/null && command -v mpirun.openmpi >/dev/null") != 0) {
        bench_skip(WORK, "it needs Debian's lammps and openmpi-bin");
        return EXIT_SUCCESS;
    }
    const char *folder = bench_make_folder();
    char text[4096];
    snprintf(text, sizeof text, MPIRUN LAPWING_COMMAND " run --mpi -q -o %s -- " LAMMPS, folder);
    struct bench_side sides[] = {{bench_run_command, MPIRUN LAMMPS, 0},
                                 {bench_run_command, text, 0},
                                 {bench_run_command, MPIRUN LAMMPS, 0}};
    bench_compare(sides, 3, ROUNDS);
    const double slower = 100 * (sides[1].best_seconds / sides[0].best_seconds - 1);
    const double noise = 100 * (sides[2].best_seconds / sides[0].best_seconds - 1);
    if (noise > -TARGET_PERCENT && noise < TARGET_PERCENT)
        bench_figure(WORK, slower, "% slower", BENCH_AT_MOST, TARGET_PERCENT);
    else
        bench_note(WORK, slower, "% slower; UNDECIDED, since the noise is above the target");
    bench_note(WORK ", bare again: the noise", noise, "% slower");
    bench_note(WORK ", bare", sides[0].best_seconds, "s");

    glob_t files;
    snprintf(text, sizeof text, "%s/*", folder);
    if (glob(text, 0, NULL, &files) != 0)
        bench_fail("the jobs left no records");
    bench_figure("Files written by a job", (double)files.gl_pathc / ROUNDS, "for its node",
                 BENCH_AT_MOST, 1);
    globfree(&files);
    show_fixed_cost(folder, sides[0].best_seconds);
    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
