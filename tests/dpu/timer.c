/* The drop-in for PrIM's timer.h. */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

TEST(named_slots_become_phases_and_keep_their_figures)
{
    const struct outcome outcome = shell_ok("lapwing run -o r dpu_timer names");
    const json_t *report = report_of("r");
    assert_real(figure_of(report, "kernel", "time", "calls"), 4);
    assert_real(figure_of(report, "timer_5", "time", "calls"), 3);
    char *rest;
    const double us = strtod(outcome.out, &rest), ns = strtod(rest, &rest);
    assert_between(us, 6000, figure_of(report, "kernel", "time", "total") * 1.01e6);
    assert_near(ns, us * 1000, 1e-6);
    assert_string_equal(rest,
                        " 0.000000 nan nan\nTime (ms): 0.500000\tTime (ms): missing\t\nzeroed 0\n");
    assert_contains(string_in(row_of(report, "free", "time"), "missing"), "never set");
    assert_int_equal(json_array_size(rows_of(report, "load", "time")), 0);
}

TEST(slots_that_overlap_are_each_measured_whole)
{
    const json_t *report = measure("dpu_timer overlap");
    assert_real(figure_of(report, "write", "time", "calls"), 1);
    assert_real(figure_of(report, "kernel", "time", "calls"), 2);
    assert_true(figure_of(report, "kernel", "time", "median") >= 0.006 * 0.99);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(an_overlapping_slot_that_is_never_stopped_is_listed_as_unclosed)
{
    const json_t *report = measure("dpu_timer forgotten");
    assert_string_equal(unclosed_in(report), "kernel:1");
    assert_contains(warning_of(report, "unclosed"), "\"kernel\" was still open at exit");
}

TEST(a_slot_out_of_range_is_reported)
{
    const json_t *report = measure("dpu_timer misuse");
    assert_true(is_complete(report));
    assert_contains(warning_of(report, "timer-slot"), "start ignores timer slot 7");
    assert_contains(warning_of(report, "timer-slot"), "(4 of this kind)");
    assert_contains(warning_of(report, "timer-stop"), "not running");
}

TEST(timers_that_share_a_name_are_warned_of_and_a_zeroed_slot_is_no_time)
{
    const char *out = shell_ok("lapwing run -o r dpu_timer struct").out;
    assert_contains(out, " timer0_us=nan timer1_us=");
    assert_int_equal(count_in(out, "nan"), 1);
    assert_lacks(warning_of(report_of("r"), "timer-name"), "of this kind");
}

TEST(the_timer_with_one_slot_takes_its_variables_name)
{
    assert_true(strtod(shell_ok("lapwing run -o r dpu_timer").out, NULL) >= 0.002);
    assert_real(figure_of(report_of("r"), "clock", "time", "calls"), 1);
}

TEST(a_timer_on_the_remains_of_an_earlier_one_measures_every_call)
{
    const double uses = strtod(shell_ok("lapwing run -o r dpu_timer reuse").out, NULL);
    const json_t *report = report_of("r");
    assert_real(figure_of(report, "free", "time", "calls"), uses);
    assert_real(figure_of(report, "timer", "time", "calls"), uses);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(the_timer_compiles_as_c99_like_the_original)
{
    write_file("host.c", "#include <stdio.h>\n#include \"timer.h\"\n");
    assert_string_equal(shell_ok(TEST_CC " -std=c99 -Wall -Wextra -fsyntax-only -I" TEST_SOURCE_DIR
                                         "/include/lapwing/prim/support host.c")
                            .err,
                        "");
}

TEST(fast_math_neither_spoils_a_slot_nor_gives_an_unset_one_a_time)
{
    need_plain_build("it is compiled without the sanitizer");
    write_file("fast.c", "#include <timer.h>\n"
                         "int main(void) { static Timer t; memset(t.time, 0xff, sizeof t.time);\n"
                         "start(&t, 0, 1); stop(&t, 0); print(&t, 1, 1); printall(&t, 1); }\n");
    shell_ok(TEST_CC " -O2 -ffast-math -Wall -Werror fast.c -I" TEST_SOURCE_DIR
                     "/include -I" TEST_SOURCE_DIR "/include/lapwing/prim/support " TEST_BUILD_DIR
                     "/lib/liblapwing.a -ldl -pthread");
    const char *out = shell_ok("./a.out").out;
    assert_contains(out, "Time (ms): missing\t timer0_us=");
    assert_contains(out, " timer1_us=nan\n");
    assert_int_equal(count_in(out, "nan"), 1);
}
