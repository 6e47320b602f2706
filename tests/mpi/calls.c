#include "job.h"

static double bytes_of(const json_t *report, const char *phase)
{
    return figure_of(report, phase, "bytes", "total");
}

TEST(each_kind_of_call_has_its_bytes)
{
    /* For both ranks together, in ints. */
    static const struct {
        const char *function;
        int calls, ints;
    } expected[] = {
        {"MPI_Isend", 2, 12},    {"MPI_Irecv", 2, 12},         {"MPI_Sendrecv", 2, 10},
        {"MPI_Ssend", 2, 0},     {"MPI_Startall", 6, 84},      {"MPI_Bcast", 2, 18},
        {"MPI_Gather", 2, 6},    {"MPI_Scatterv", 2, 8},       {"MPI_Allgatherv", 2, 8},
        {"MPI_Alltoall", 2, 20}, {"MPI_Alltoallv", 2, 16},     {"MPI_Neighbor_alltoall", 2, 12},
        {"MPI_Put", 2, 22},      {"MPI_File_write_at", 2, 26}, {"MPI_Neighbor_alltoallv", 2, 4}};
    FOR_EACH_MPI(mpi) {
        const json_t *report = report_of_play(mpi, 2, "", "calls");
        for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
            assert_real(calls_of(report, expected[i].function), expected[i].calls);
            assert_real(bytes_of(report, expected[i].function), 4 * expected[i].ints);
        }
        assert_real(calls_of(report, "MPI_Comm_rank"), 2); /* none of MPI-IO's, none of ours */
        assert_int_equal(json_array_size(rows_of(report, "MPI_Barrier", "time")), 0);
        if (json_array_size(rows_of(report, "MPI_Bcast_c", "time")) > 0)
            assert_real(bytes_of(report, "MPI_Bcast_c"), 80);
        /* 6 + 5 + 3 * 7 + 11 ints, and none to itself, whatever the communicator. */
        assert_string_equal(json_text(profile_list(report, "pairs")),
                            "[{\"from\":0,\"to\":1,\"messages\":6,\"bytes\":172},"
                            "{\"from\":1,\"to\":0,\"messages\":6,\"bytes\":172}]");
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(sizes_have_a_histogram_and_a_receive_counts_what_came)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report =
            report_of_play(mpi, 2, "", "s0,1,0 s0,1,8 s0,1,15 s0,1,16 s0,1,70000 s1,0,3");
        const char *sizes = "[[0,1],[2,1],[8,2],[16,1],[65536,1]]";
        for (int i = 0; i < 2; i++) {
            const json_t *function =
                profile_item(report, "functions", "function", i ? "MPI_Recv" : "MPI_Send");
            assert_string_equal(json_text(json_object_get(function, "sizes")), sizes);
            assert_real(number_in(function, "bytes"), 70042);
        }
        shell_ok("lapwing export study -o study.db");
        assert_string_equal(json_text(json_object_get(report_of("study.db"), "mpi")),
                            json_text(json_object_get(report, "mpi")));
    }
}

TEST(rank_0_reports_for_all_and_every_table_agrees_on_the_share)
{
    FOR_EACH_MPI(mpi) {
        const struct outcome outcome = play(mpi, 2, "", "1:w100 a3");
        assert_string_equal(outcome.out, "done\n");
        assert_int_equal(count_in(outcome.err, "of the ranks' time is in MPI"), 1);
        assert_contains(outcome.err, "profile of 2 ranks on 1 node");
        assert_lacks(outcome.err, "warning");
        assert_string_equal(shell_ok("ls -A study | wc -l").out, "1\n");

        const json_t *report = report_of("study"),
                     *whole = profile_item(report, "regions", "region", NULL);
        assert_int_equal(json_array_size(json_object_get(report, "launches")), 1);
        const double share = number_in(whole, "share");
        assert_near(
            number_in(profile_item(report, "functions", "function", "MPI_Allreduce"), "share"),
            share, 1e-9);
        assert_near(figure_of(report, "MPI_Allreduce", "time", "total") /
                        figure_of(report, "", "mpi:elapsed", "total"),
                    share, 1e-9);
        /* In the summary, the regions and the calls; and the tree offers no other. */
        assert_true(count_in(outcome.err, text_of(" %.1f%%", 100 * share)) >= 3);
        assert_string_equal(shell_ok("lapwing report study | grep -m1 ' MPI_Allreduce' | sed "
                                     "'s/slowest.*//' | tr -dc %%")
                                .out,
                            "");
        assert_true(number_in(whole, "imbalance") > 0);
    }
}

TEST(threads_add_up_in_mpi_but_not_in_elapsed_time)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report = report_of_play(mpi, 2, "", "p1 t300");
        const double elapsed = figure_of(report, "", "mpi:elapsed", "max");
        const json_t *row = row_of(report, "region 1/MPI_Recv", "time");
        assert_real(number_in(row, "calls"), 4);
        assert_between(number_in(row, "max"), 0, elapsed);
        assert_between(elapsed, 0.3, figure_of(report, "", "time", "max"));
        const json_t *ranks = profile_list(report, "ranks");
        assert_near(number_in(json_array_get(ranks, 0), "in_mpi") +
                        number_in(json_array_get(ranks, 1), "in_mpi"),
                    number_in(row, "total"), 1e-9);
        assert_true(json_is_true(profile_list(report, "summed_over_threads")));
        assert_contains(shell_ok("lapwing report study").out,
                        "summed over threads, up to 2 a rank");
    }
}

static void check_fortran(const json_t *report)
{
    static const char *const once_a_rank[] = {"before",
                                              "after",
                                              "before/MPI_Init",
                                              "MPI_Finalize",
                                              "before/MPI_Comm_rank",
                                              "before/region 3",
                                              "before/region 3/MPI_Allreduce",
                                              "before/region 3/MPI_Barrier",
                                              "before/region 3/MPI_Comm_set_name"};
    for (size_t i = 0; i < sizeof once_a_rank / sizeof *once_a_rank; i++)
        assert_real(calls_of(report, once_a_rank[i]), 2);
    assert_real(calls_of(report, "before/region 3/MPI_Send"), 1);
    assert_real(bytes_of(report, "before/region 3/MPI_Send"), 100);
    assert_real(bytes_of(report, "before/region 3/MPI_Recv"), 100);
    assert_real(bytes_of(report, "before/region 3/MPI_Allreduce"), 80);
    assert_int_equal(json_array_size(profile_list(report, "functions")), 7);
    assert_int_equal(count_warnings(report, NULL), 0);
}

static void compile_fortran(const struct mpi *mpi, const char *binding, const char *libraries)
{
    need_plain_build("the Fortran compiler does not link sanitizers");
    need_program("gfortran");
    need_program(mpi->fortran);
    shell_ok("rm -rf study && %s -w -fallow-argument-mismatch -ffree-line-length-none "
             "-D%s " TEST_SOURCE_DIR "/tests/mpi/programs/bindings.F90 -L" TEST_BUILD_DIR
             "/lib -Wl,-rpath," TEST_BUILD_DIR "/lib %s -llapwing",
             mpi->fortran, binding, libraries);
}

/* MPICH's own MPI_Pcontrol for mpif.h writes to a second argument, and so crashes this program. */
TEST(each_fortran_binding_counts_each_call_once)
{
    static const char *const bindings[] = {"HEADER", "MODULE", "F08"};
    FOR_EACH_MPI(mpi) {
        for (size_t i = 0; i < 3; i++) {
            compile_fortran(mpi, bindings[i], "");
            assert_string_equal(shell_ok("%s -n 2 " RUN "-q -- ./a.out", launcher_of(mpi)).out,
                                "3 all of us\n");
            check_fortran(report_of("study"));
        }
    }
}

TEST(the_layer_can_be_linked_in_even_if_the_linker_then_drops_mpi)
{
    FOR_EACH_MPI(mpi) {
        compile_fortran(mpi, "HEADER", text_of("-Wl,--as-needed -llapwing-mpi-%s", mpi->family));
        assert_string_equal(shell_ok("LAPWING_OUTPUT=study %s -n 2 ./a.out", launcher_of(mpi)).out,
                            "3 all of us\n");
        check_fortran(report_of("study"));
        assert_string_equal(shell_ok("ls -A study | wc -l").out, "1\n");
    }
}

TEST(a_script_or_a_launcher_may_stand_between)
{
    FOR_EACH_MPI(mpi) {
        write_file("script", text_of("#!/bin/sh\nplay_%s a2\n", mpi->family));
        shell_ok("chmod +x script && %s -n 2 " RUN "-q -- ./script", launcher_of(mpi));
        assert_real(calls_of(report_of("study"), "MPI_Allreduce"), 4);
        shell_ok("rm -r study && " RUN "-q -- %s -n 2 play_%s a3", launcher_of(mpi), mpi->family);
        assert_real(calls_of(report_of("study"), "MPI_Allreduce"), 6);
    }
}
