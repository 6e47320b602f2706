#include "job.h"

TEST(visits_add_up_and_finalize_closes_the_last)
{
    FOR_EACH_MPI(mpi) {
        const struct outcome outcome =
            play(mpi, 2, "-q --mpi-verbose", "a1 w20 p1 w20 a2 p500 a3 p1 w20 a4 p0 a5 p2 a6");
        assert_int_equal(count_in(outcome.err, "entering region 1\n"), 2);
        assert_int_equal(count_in(outcome.err, "\n"), 8);
        const json_t *report = report_of("study");
        assert_real(calls_of(report, "region 1"), 4);
        assert_real(calls_of(report, "region 2"), 2);
        assert_real(calls_of(report, "MPI_Allreduce"), 2 * (1 + 5));
        assert_real(calls_of(report, "region 1/MPI_Allreduce"), 2 * (2 + 4));
        assert_real(calls_of(report, "region 500/MPI_Allreduce"), 2 * 3);
        assert_real(calls_of(report, "region 2/MPI_Allreduce"), 2 * 6);
        assert_real(calls_of(report, "MPI_Finalize"), 2);
        assert_true(figure_of(report, "region 1", "time", "total") >= 0.08);
        assert_true(figure_of(report, "outside regions", "time", "total") >= 0.04);
        double parts = figure_of(report, "outside regions", "mpi:elapsed", "total");
        for (int i = 0; i < 3; i++)
            parts += figure_of(report, text_of("region %d", (int[]){1, 2, 500}[i]), "mpi:elapsed",
                               "total");
        assert_near(parts, figure_of(report, "", "mpi:elapsed", "total"), 1e-9);
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(regions_and_phases_nest_or_overlap)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report = report_of_play(
            mpi, 1, "", "+outer p1 +inner a1 -inner p0 -outer p2 +across a2 p3 a3 -across a4");
        assert_real(calls_of(report, "outer/region 1/inner/MPI_Allreduce"), 1);
        assert_real(calls_of(report, "region 2/across"), 1);
        assert_real(calls_of(report, "region 2/across/MPI_Allreduce"), 2);
        assert_real(calls_of(report, "region 3/MPI_Allreduce"), 3 + 4);
        assert_real(calls_of(report, "region 3"), 1);
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(the_standard_dialect_turns_profiling_off_and_on)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report =
            report_of_play(mpi, 1, "--pcontrol standard", "a1 p0 a2 w200 p1 a4 p2 p7 p0 a8");
        assert_real(calls_of(report, "MPI_Allreduce"), 1 + 4);
        assert_real(figure_of(report, "MPI_Allreduce", "bytes", "total"), 5 * 8);
        assert_true(figure_of(report, "", "mpi:elapsed", "max") <=
                    figure_of(report, "", "time", "max") - 0.2);
        assert_contains(warning_of(report, "mpi-level"), "MPI_Pcontrol(7) is ignored");
        assert_int_equal(count_warnings(report, NULL), 1);
    }
}

TEST(the_named_dialect_nests_and_survives_a_missing_name)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report =
            report_of_play(mpi, 1, "--pcontrol named",
                           "p1=solve a1 p1=halo a2 p-1=halo p1 p-1=nothing a4 p-1=solve a8");
        assert_real(calls_of(report, "solve/MPI_Allreduce"), 1 + 4);
        assert_real(calls_of(report, "solve/halo/MPI_Allreduce"), 2);
        assert_real(calls_of(report, "MPI_Allreduce"), 8);
        assert_real(calls_of(report, "solve"), 1);
        assert_contains(warning_of(report, "mpi-nameless"), "must be the region's name");
        assert_contains(warning_of(report, "mpi-stray-leave"), "\"nothing\"");
        assert_contains(shell_ok("lapwing export study --format bgqncl").err,
                        "region 1 is \"halo\"");
    }
}

TEST(a_negative_level_is_ignored_and_a_huge_one_is_questioned)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report = report_of_play(mpi, 1, "", "p1 p-1 a1 p2147483647 a2");
        assert_real(calls_of(report, "region 1/MPI_Allreduce"), 1);
        assert_real(calls_of(report, "region 2147483647/MPI_Allreduce"), 2);
        assert_contains(warning_of(report, "mpi-level"), "MPI_Pcontrol(-1) is ignored");
        assert_contains(warning_of(report, "mpi-huge-level"), "MPI_Pcontrol(2147483647)");
    }
}

TEST(ranks_that_disagree_give_the_union_with_the_missing_named)
{
    FOR_EACH_MPI(mpi) {
        /* Two programs, and a third rank that is not profiled. */
        const char *program = text_of("play_%s", mpi->family);
        shell_ok("%s -n 1 " RUN "-q -- %s p1 a1 p2 a1 : -n 1 " RUN
                 "-q -- env %s p1 a1 p9 a1 : -n 1 %s p4 a2",
                 launcher_of(mpi), program, program, program);
        const json_t *report = report_of("study");
        assert_real(calls_of(report, "region 1/MPI_Allreduce"), 2);
        assert_real(calls_of(report, "region 2/MPI_Allreduce"), 1);
        assert_real(calls_of(report, "region 9/MPI_Allreduce"), 1);
        assert_contains(warning_of(report, "mpi-regions-differ"),
                        "rank 1 never entered \"region 2\"; rank 0 never entered \"region 9\"");
        assert_contains(warning_of(report, "mpi-missing-ranks"), "rank 2 of 3");
        assert_string_equal(json_text(profile_list(report, "missing_ranks")), "[[2,2]]");
    }
}
