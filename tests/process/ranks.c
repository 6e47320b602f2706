/* Ranks that disagree on their repetitions. They run here one after the other, without MPI. */
#include "support/test.h"

static json_t *report_of_ranks(const char *first, const char *second)
{
    shell("rm -rf r; lapwing run -q -o r sh -c 'PMI_RANK=0 act clock 0 %s; PMI_RANK=1 act clock 0 "
          "%s'",
          first, second);
    return report_of("r");
}

TEST(repetitions_that_a_rank_lacks_are_partial_and_stay_in_the_figures)
{
    const json_t *report = report_of_ranks("repeat B 0 1 { begin a tick 900 end a }",
                                           "repeat B 0 3 { begin a tick 100 end a }");
    assert_contains(warning_of(report, "ranks-differ"), "fewer passes of \"B\"");
    assert_true(has_flag(row_of(report, "a", "time"), "partial"));
    assert_real(figure_of(report, "a", "time", "samples"), 3);
    assert_string_equal(shell_ok("lapwing export r --format csv --phase a | grep -c partial").out,
                        "2\n");
    shell_ok("lapwing export r -o r.csv");
    assert_true(has_flag(row_of(report_of("r.csv"), "a", "time"), "partial"));
}

TEST(ranks_that_differ_in_a_parameter_or_in_their_warm_up_are_warned_of)
{
    assert_contains(warning_of(report_of_ranks("int rows 334 repeat B 0 2 { }",
                                               "int rows 333 repeat B 0 2 { }"),
                               "ranks-differ"),
                    "different parameters");
    assert_contains(
        warning_of(report_of_ranks("int n 5 repeat B 0 2 { }", "repeat B 0 2 { }"), "ranks-differ"),
        "different parameters");
    assert_contains(
        warning_of(report_of_ranks("repeat B 1 2 { }", "repeat B 0 3 { }"), "ranks-differ"),
        "warm-up on some ranks only");
}

TEST(a_rank_may_sit_out_a_case_or_run_a_benchmark_of_its_own)
{
    const char *const one = "int k 2 repeat B 1 2 { begin a end a }",
                      *both = text_of("int k 1 repeat B 1 5 { } %s", one);
    assert_int_equal(count_warnings(report_of_ranks(both, one), NULL), 0);
    assert_int_equal(count_warnings(report_of_ranks(one, both), NULL), 0);
    const json_t *report = report_of_ranks(one, "repeat C 0 7 { }");
    assert_int_equal(count_warnings(report, NULL), 0);
    assert_false(has_flag(row_of(report, "a", "time"), "partial"));
}
