#include "job.h"

/* Rank 1 ends only after rank 0 has sent its last message, and rank 0 then waits for ever. */
#define UNTIL_THE_END "p1 a3 p2 a2 s0,1,8 1:w100 "

static void check_survivors(const struct outcome *outcome, const json_t *report)
{
    assert_true(outcome->status != 0 && outcome->status != 124);
    assert_false(is_complete(report));
    assert_real(figure_of(report, "region 1/MPI_Allreduce", "time", "calls"), 6);
    assert_real(figure_of(report, "region 2/MPI_Allreduce", "time", "calls"), 4);
    assert_real(figure_of(report, "region 1", "time", "calls"), 2);
    assert_contains(warning_of(report, "mpi-unfinished-ranks"), "ranks 0-1 of 2");
    assert_true(
        json_is_null(json_object_get(profile_item(report, "regions", "region", NULL), "share")));
}

TEST(a_rank_that_dies_is_named_and_costs_no_data)
{
    FOR_EACH_MPI(mpi) {
        const struct outcome outcome = play(mpi, 2, "", UNTIL_THE_END "1:k9 hang");
        const json_t *report = report_of("study");
        check_survivors(&outcome, report);
        assert_contains(outcome.err, "lapwing: rank 1 on ");
        assert_contains(warning_of(report, "signal"), "1: signal 9 (SIGKILL)");
    }
}

TEST(an_abort_costs_no_data)
{
    FOR_EACH_MPI(mpi) {
        const struct outcome outcome = play(mpi, 2, "-q", UNTIL_THE_END "1:x hang");
        check_survivors(&outcome, report_of("study"));
    }
}

TEST(a_layer_for_another_mpi_says_so_and_stands_aside)
{
    need_mpi("openmpi");
    need_mpi("mpich");
    FOR_EACH_MPI(mpi) {
        const char *other = strcmp(mpi->family, "mpich") == 0 ? "openmpi" : "mpich";
        const json_t *report =
            report_of_play(mpi, 2, text_of("--mpi=%s", other), "+own calls p1 -own");
        assert_contains(warning_of(report, "mpi-mismatch"),
                        text_of("use liblapwing-mpi-%s", mpi->family));
        assert_real(figure_of(report, "own", "time", "calls"), 2);
        assert_int_equal(count_warnings(report, NULL), 1);
    }
}

TEST(the_layer_stands_aside_from_the_standard_abi_alone)
{
    write_file("abi.c", "int PMPI_Abi_get_version(int *major, int *minor)\n"
                        "{ *major = VERSION; *minor = VERSION; return 0; }\n");
    FOR_EACH_MPI(mpi) {
        for (int version = -1; version <= 1; version += 2) {
            shell_ok("rm -rf study; " TEST_CC " -shared -fPIC -DVERSION=%d abi.c -o abi.so && "
                     "%s -n 2 env LD_PRELOAD=./abi.so " RUN "-q -- play_%s a3",
                     version, launcher_of(mpi), mpi->family);
            if (version > 0)
                assert_contains(warning_of(report_of("study"), "mpi-mismatch"), "standard ABI");
            else
                assert_real(calls_of(report_of("study"), "MPI_Allreduce"), 6);
        }
    }
}

TEST(the_launcher_of_another_mpi_is_pointed_out)
{
    need_mpi("openmpi");
    /* A lone rank of Open MPI that ends removes the folder in TMPDIR that another is entering. */
    shell_ok("%s -n 2 sh -c 'TMPDIR=$(mktemp -d) exec " RUN "-q -- play_openmpi p1'",
             launcher_of(need_mpi("mpich")));
    assert_contains(warning_of(report_of("study"), "mpi-lone-ranks"), "use the launcher of");
}

TEST(only_rank_0_prints_a_summary_even_if_the_environment_names_no_rank)
{
    need_plain_build("the layer is preloaded by hand");
    const char *err = shell_ok("%s -pmi-port -n 2 env LD_PRELOAD=" TEST_BUILD_DIR
                               "/lib/liblapwing-mpi-mpich.so play_mpich p1",
                               launcher_of(need_mpi("mpich")))
                          .err;
    assert_int_equal(count_in(err, "Lapwing summary"), 1);
}

TEST(bad_options_are_refused_before_anything_runs)
{
    static const char *const cases[][2] = {{"--pcontrol ipm", "numbered, standard or named"},
                                           {"--mpi=lam", "openmpi or mpich"},
                                           {"--links ent", "--links: "}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome outcome = shell("lapwing run %s -- touch ran", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_string_equal(shell_ok("ls").out, "");
}

TEST(a_command_without_mpi_is_told_so)
{
    need_plain_build("a sanitized layer cannot be preloaded");
    all_mpis();
    assert_contains(shell_ok(RUN "-q -- true").err, "made no MPI call");
    const struct outcome outcome = shell("lapwing export study --format bgqncl");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "need an MPI launch");
}

static size_t count_launches(void)
{
    return json_array_size(json_object_get(report_of("study"), "launches"));
}

static void run_slurm_rank(int step, int rank)
{
    shell_ok("SLURM_JOB_ID=77 SLURM_STEP_ID=%d SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=%d "
             "lapwing run -q -o study -- true",
             step, rank);
}

TEST(the_ranks_of_a_slurm_step_share_a_launch_and_the_next_step_has_its_own)
{
    run_slurm_rank(0, 1);
    run_slurm_rank(0, 0);
    assert_int_equal(count_launches(), 1);
    run_slurm_rank(1, 0);
    assert_int_equal(count_launches(), 2);
    assert_string_equal(shell_ok("ls study | wc -l").out, "2\n");
}

TEST(a_rank_passes_on_its_status_and_its_signals)
{
    const char *rank = "LAPWING_JOB=j PMI_SIZE=2 PMI_RANK=1 lapwing run -o study -- sh -c";
    assert_int_equal(shell("%s 'exit 7'", rank).status, 7);
    assert_int_equal(
        shell("mkfifo up; %s 'trap \"exit 5\" USR1; echo >up; while :; do sleep 0.05; done' & "
              "read -r line <up; kill -USR1 $!; wait $!",
              rank)
            .status,
        5);
    assert_contains(warning_of(report_of("study"), "exit-status"),
                    "[rank 1: status 5; rank 1: status 7]");
}

TEST(a_ranks_high_status_is_not_taken_for_a_signal)
{
    const char *rank = "LAPWING_JOB=$PWD PMI_SIZE=2 PMI_RANK=1 lapwing run -o study -- sh -c";
    assert_string_equal(shell("%s 'exit 139'", rank).err, "");
    assert_contains(shell("%s 'kill -9 $$'", rank).err, "was ended by signal 9");
}

TEST(a_run_inside_a_ranks_run_joins_it_or_is_a_launch_of_its_own)
{
    const char *rank = "LAPWING_JOB=$PWD PMI_SIZE=2 PMI_RANK=1 lapwing run";
    const char *program = "act repeat B 0 3 { begin a pop } raise 9";
    shell("%s -o joined lapwing run %s", rank, program);
    shell("%s -o outer lapwing run -o inner lapwing run %s", rank, program);
    assert_string_equal(shell_ok("ls").out, "inner\njoined\nouter\n");
    assert_real(figure_of(report_of("joined"), "a", "time", "samples"), 3);
    assert_real(figure_of(report_of("inner"), "a", "time", "samples"), 3);
    assert_int_equal(json_array_size(json_object_get(report_of("inner outer"), "launches")), 2);
}

TEST(the_loader_is_not_asked_about_a_static_program)
{
    all_mpis();
    need_program("strace");
    write_file("static.c", "int main(void) { return 0; }\n");
    if (shell("cc -static static.c -o static && strace -o calls true").status != 0)
        test_skip("no static program can be linked and traced here");
    shell_ok("strace -f -e trace=execve -o calls " RUN "-q env ./static");
    assert_contains(read_file("calls", NULL), "\"--list\"");
    assert_lacks(read_file("calls", NULL), "\"--list\", \"./static\"");
}
