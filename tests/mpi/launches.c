/* Profiles beside counters, and of several jobs in one launch or one study. */
#include "job.h"

#include <sqlite3.h>

static const char *job_of(const struct mpi *mpi, const char *ranks, const char *steps)
{
    return text_of("%s -n %s lapwing run --mpi -- " TEST_PROGRAM_DIR "/play_%s %s",
                   launcher_of(mpi), ranks, mpi->family, steps);
}

static const json_t *share_in(const json_t *report)
{
    return json_object_get(profile_item(report, "regions", "region", NULL), "share");
}

TEST(shares_are_withheld_where_reading_counters_took_much_of_the_time)
{
    FOR_EACH_MPI(mpi) {
        const json_t *report = report_of_play(mpi, 1, "--counters cpu,net", "p1 a20000");
        assert_contains(warning_of(report, "mpi-counter-cost"), "'!MPI_*'");
        assert_true(json_is_null(share_in(report)));
        shell_ok("rm -r study");
        report =
            report_of_play(mpi, 1, "--counters cpu --counter-phases '!MPI_*'", "p1 a20000 w500");
        assert_true(json_is_number(share_in(report)));
        assert_real(figure_of(report, "region 1", "cpu:time", "calls"), 1);
        assert_int_equal(json_array_size(rows_of(report, "region 1/MPI_Allreduce", "cpu:time")), 0);
    }
}

/*
 * The study's rank, made to last 10 s with a quarter in MPI. Each of two threads read for so long.
 * `first` is the second one's first_thread, in SQL.
 */
static const json_t *report_with_reading(double seconds, const char *first)
{
    shell_ok("rm -f job.db && lapwing export study -f sqlite -o job.db");
    sqlite3 *database;
    assert_int_equal(sqlite3_open("job.db", &database), SQLITE_OK);
    const char *edit = text_of("UPDATE samples SET value = 10 WHERE metric = 'mpi:elapsed';"
                               "UPDATE samples SET value = 2.5 WHERE phase = 'MPI_Barrier';"
                               "INSERT INTO samples (phase, metric, unit, value, launch, node, "
                               "rank, process, thread, first_thread, calls, complete, kind, scope) "
                               "SELECT 'tile', 'counters:read_time', 's', %g, launch, node, rank, "
                               "process, column1, column2, 1, 1, kind, scope "
                               "FROM samples, (VALUES (1, NULL), (2, %s)) "
                               "WHERE phase = 'MPI_Barrier'",
                               seconds, first);
    assert_int_equal(sqlite3_exec(database, edit, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    return report_of("job.db");
}

TEST(threads_read_their_counters_side_by_side)
{
    play(all_mpis(), 1, "-q", "b");
    assert_real(json_number_value(share_in(report_with_reading(0.4, "NULL"))), 0.25);
    assert_true(json_is_null(share_in(report_with_reading(0.6, "NULL"))));
}

TEST(the_reading_of_threads_that_ran_in_turn_adds_up)
{
    play(all_mpis(), 1, "-q", "b");
    assert_real(json_number_value(share_in(report_with_reading(0.2, "1"))), 0.25);
    assert_true(json_is_null(share_in(report_with_reading(0.3, "1"))));
}

TEST(two_jobs_in_a_launch_are_warned_of_and_are_no_threads)
{
    FOR_EACH_MPI(mpi) {
        write_file("jobs", text_of("%s\n%s\n", job_of(mpi, "1", "b"), job_of(mpi, "2", "b")));
        shell_ok("lapwing sweep -n 1 -o study -- sh jobs");
        const json_t *report = report_of("study");
        assert_contains(warning_of(report, "mpi-several-jobs"), "rank by rank");
        assert_true(json_is_false(profile_list(report, "summed_over_threads")));
    }
}

TEST(jobs_of_different_sizes_need_a_parameter_that_tells_them_apart)
{
    const struct mpi *mpi = all_mpis();
    play(mpi, 1, "-q", "b");
    assert_contains(warning_of(report_of_play(mpi, 2, "-q", "b"), "mpi-sizes-differ"),
                    "ranks have the same");
    shell_ok("lapwing sweep -o swept -n 1 -p ranks=1,2 -- %s", job_of(mpi, "{ranks}", "b"));
    assert_int_equal(count_warnings(report_of("swept"), NULL), 0);
}

TEST(calls_before_a_program_names_its_size_bring_no_warning)
{
    const struct mpi *mpi = all_mpis();
    play(mpi, 1, "-q", "vn=5 b vranks=1 b");
    const json_t *report = report_of_play(mpi, 2, "-q", "vn=5 b vranks=2 b");
    assert_int_equal(count_warnings(report, "mpi-sizes-differ"), 0);
}

TEST(a_sweeps_profiles_name_their_point_and_those_that_failed_come_last)
{
    const struct mpi *mpi = all_mpis();
    shell("lapwing sweep -o study -n 1 -p step=k9,b -- %s", job_of(mpi, "1", "b {step}"));
    const char *text = shell("lapwing report study").out;
    assert_contains(strstr(text, "\nMPI "), " step=b\n");
    assert_contains(strstr(strstr(text, "\nMPI "), " step=b\n"), "step=k9 (left out");
    const json_t *first = json_array_get(json_object_get(report_of("study"), "mpi"), 0);
    assert_string_equal(string_in(json_object_get(first, "parameters"), "step"), "b");
}
