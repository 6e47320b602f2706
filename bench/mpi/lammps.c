/* Debian's LAMMPS on two ranks, bare and under `lapwing run --mpi`: the whole job, start to end. */
#include "bench.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define WORK "LAMMPS, 2 ranks, 2,500 steps"
#define MPIRUN                                                                                     \
    "mpirun.openmpi --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "       \
    "--mca oob_tcp_if_include lo -n 2 "
#define LAMMPS "lmp -screen none -log none -var steps 2500 -in " MELT

enum {
    ROUNDS = 9
};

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
    bench_figure(WORK, 100 * (sides[1].best_seconds / sides[0].best_seconds - 1), "% slower",
                 BENCH_AT_MOST, 1);
    bench_note(WORK ", bare again: the noise",
               100 * (sides[2].best_seconds / sides[0].best_seconds - 1), "% slower");
    bench_note(WORK ", bare", sides[0].best_seconds, "s");

    glob_t files;
    snprintf(text, sizeof text, "%s/*", folder);
    if (glob(text, 0, NULL, &files) != 0)
        bench_fail("the jobs left no records");
    bench_figure("Files written by a job", (double)files.gl_pathc / ROUNDS, "for its node",
                 BENCH_AT_MOST, 1);
    globfree(&files);
    bench_remove_folder(folder);
    return EXIT_SUCCESS;
}
