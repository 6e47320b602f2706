#include "support/test.h"

#define SOLVER                                                                                     \
    "act clock 0 int n 64 repeat SOLVE 1 3 { begin step begin halo tick 250000 bytes 1000000 "     \
    "next update ramp 500000 pop pop value residual 0.5 }"

static const char *squeezed(const char *command)
{
    return shell_ok("%s 2>&1 | tr -s ' '", command).out;
}

TEST(the_report_is_a_tree_in_units_that_a_person_would_choose)
{
    shell_ok("lapwing run -q -o r " SOLVER);
    const char *text = squeezed("lapwing report r");
    assert_contains(text, "SOLVE n=64 (3 repetitions, 1 warm-up)\n");
    assert_contains(text, " halo 3 250 µs ±0.0% 14.3% 4.00 GB/s\n");
    assert_contains(text, " update 3 1.50 ms ±16.7% 85.7%\n");
    assert_contains(text, " residual 0.5 ±0.0%\n");
    assert_contains(shell_ok("lapwing report r").out, "\n    step  ");
    assert_contains(shell_ok("lapwing report r").out, "\n      halo  ");
}

TEST(a_plain_run_prints_the_same_figures_and_writes_nothing)
{
    const struct outcome outcome = shell_ok(SOLVER);
    assert_string_equal(outcome.out, "");
    assert_string_equal(shell_ok("ls -A").out, "");
    assert_contains(squeezed(SOLVER), " halo 3 250 µs ±0.0% 14.3% 4.00 GB/s\n");
    assert_contains(squeezed(SOLVER), " update 3 1.50 ms ±16.7% 85.7%\n");
    assert_string_equal(shell_ok("LAPWING_SUMMARY=0 " SOLVER).err, "");
    assert_string_equal(shell_ok("LAPWING_OUTPUT=r " SOLVER).err, "");
}

TEST(a_filter_changes_no_share_and_no_throughput)
{
    shell_ok("lapwing run -q -o r " SOLVER);
    const char *text = squeezed("lapwing report r --phase step/halo --metric time");
    assert_contains(text, " halo 3 250 µs ±0.0% 14.3% 4.00 GB/s\n");
    assert_lacks(text, " update 3");
    assert_lacks(text, "Outside");
}

TEST(colour_is_for_terminals_that_want_it)
{
    need_program("script");
    shell_ok("lapwing run -q -o r " SOLVER);
    assert_contains(shell_ok("TERM=xterm script -qc 'lapwing report r' /dev/null").out, "\033[");
    assert_lacks(shell_ok("NO_COLOR=1 TERM=xterm script -qc 'lapwing report r' /dev/null").out,
                 "\033[");
    assert_lacks(shell_ok("TERM=xterm lapwing report r").out, "\033[");
}

TEST(names_cannot_steer_a_terminal_or_break_json)
{
    const struct outcome outcome = shell_ok(
        "n=$(printf 'x\\033[2J\"\\377'); lapwing run -o r act text \"$n\" \"$n\" rep \"$n\" "
        "begin \"$n\" pop begin a/b pop end \"$n\" value \"$n\" 1 endrep");
    assert_lacks(outcome.err, "\033");
    assert_lacks(outcome.err, "\377");
    assert_contains(outcome.err, "  a\\/b ");
    assert_contains(json_text(report_of("r")), "\"phase\":[\"a/b\"]");
    assert_int_equal(json_array_size(json_object_get(report_of("r --phase 'a\\/b'"), "rows")), 1);
}

TEST(one_sample_no_time_and_a_nan_give_strict_json)
{
    json_t *report =
        measure("act clock 0 rep B begin a bytes 8 pop value v nan value w inf endrep");
    assert_real(figure_of(report, "a", "time", "median"), 0);
    assert_null(json_object_get(row_of(report, "a", "bytes"), "throughput"));
    assert_true(json_is_null(json_object_get(row_of(report, "", "v"), "median")));
    assert_true(json_is_null(json_object_get(row_of(report, "", "w"), "total")));
    assert_contains(string_in(row_of(report, "", "v"), "missing"), "not a finite number");
    const char *text = shell_ok("lapwing report launch-1 | sed 1d").out;
    assert_contains(text, "missing: ");
    assert_lacks(text, "nan");
}

TEST(cases_are_in_the_order_of_their_numbers)
{
    write_file("log", "[::] B | n=10 | t=1\n[::] B | n=9 | t=2\n[::] B | n=100 | t=3\n");
    assert_string_equal(shell_ok("lapwing report log -f json | jq -c '[.rows[].parameters.n]'").out,
                        "[9,10,100]\n");
}

TEST(many_cases_without_phases_make_one_table)
{
    write_file("log", "[::] ADD | n=1 type=int | cycles=1000 ms=2.5\n"
                      "[::] ADD | n=2 type=int | cycles=600 ms=1.5\n"
                      "[::] ADD | n=2 type=int | cycles=400 ms=1.5\n"
                      "[::] ADD | n=3 type=long | cycles=300\n");
    assert_string_equal(squeezed("lapwing report log"), "ADD (3 cases, medians)\n"
                                                        " n type samples cycles spread ms spread\n"
                                                        " 1 int 1 1,000 2.5\n"
                                                        " 2 int 2 500 ±10.0% 1.5 ±0.0%\n"
                                                        " 3 long 1 300 -\n");
}

/*
 * Each of four lanes is busy for 1,000 cycles in each of two passes: 2,000 of the 8,000 are work.
 */
TEST(a_lap_that_only_some_lanes_or_passes_run_has_its_true_share)
{
    write_file("in.csv", "benchmark,phase,metric,value,repetition,core,lane,flags\n"
                         "K,load,cycles,1000,0,0,0,\nK,store,cycles,1000,1,0,0,\n");
    shell_ok("for pass in 0 1; do for lane in 1 2 3; do "
             "echo K,wait,cycles,1000,$pass,0,$lane,waiting; done; done >> in.csv");
    assert_contains(squeezed("lapwing report in.csv --by core"), " 0 75.0% 250 125 125 750\n");
}

TEST(work_and_time_of_different_passes_give_no_throughput)
{
    static const char *const gaps[] = {"K,k,time,s,,1\nK,k,bytes,B,8,1\n", "K,k,bytes,B,8,1\n",
                                       "K,k,time,s,1,1\nK,k,bytes,B,,1\n"};
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++) {
        write_file("in.csv", text_of("benchmark,phase,metric,unit,value,repetition\n"
                                     "K,k,time,s,1,0\nK,k,bytes,B,8,0\n%s",
                                     gaps[i]));
        assert_lacks(squeezed("lapwing report in.csv"), "B/s");
        assert_contains(squeezed("lapwing report in.csv"), " bytes 8 B");
        assert_null(json_object_get(row_of(report_of("in.csv"), "k", "bytes"), "throughput"));
    }
}

TEST(watts_need_seconds_and_say_when_passes_are_missing)
{
    write_file("in.csv", "benchmark,phase,metric,unit,value\n"
                         "K,a,time,ms,1000\nK,a,energy:cpu,J,10\n"
                         "K,b,time,s,2\nK,b,energy:cpu,J,10\nK,b,time,s,2\nK,b,energy:cpu,J,\n");
    const json_t *report = report_of("in.csv");
    assert_int_equal(json_array_size(rows_of(report, "a", "derived:cpu:watts")), 0);
    assert_real(figure_of(report, "b", "derived:cpu:watts", "median"), 5);
    assert_contains(string_in(row_of(report, "b", "derived:cpu:watts"), "missing"), "no number");
}

TEST(benchmarks_are_in_the_order_in_which_they_came)
{
    write_file("log", "[::] A | next=C | t=1\n[::] B | | t=2\n[::] C | | t=3\n");
    assert_string_equal(shell_ok("lapwing report log -f json | jq -j '.rows[].benchmark'").out,
                        "ABC");
}
