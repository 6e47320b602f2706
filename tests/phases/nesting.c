#include "support/test.h"

#include "table/input.h"

#include <stdlib.h>

TEST(nested_phases_have_exact_inclusive_and_self_time)
{
    json_t *report =
        measure("act clock 0 loop 3 { begin outer tick 100 begin inner ramp 10 pop tick 1 pop }");
    assert_real(figure_of(report, "outer", "time", "calls"), 3);
    assert_real(figure_of(report, "outer", "time", "total"), 363e-9);
    assert_real(figure_of(report, "outer", "time", "self"), 303e-9);
    assert_real(figure_of(report, "outer/inner", "time", "total"), 60e-9);
    assert_real(figure_of(report, "outer/inner", "time", "call_min"), 10e-9);
    assert_real(figure_of(report, "outer/inner", "time", "call_max"), 30e-9);
    assert_true(is_complete(report));
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(next_ends_one_phase_and_begins_its_sibling)
{
    json_t *report =
        measure("act clock 0 next a tick 5 next b tick 7 begin c next d tick 1 pop pop");
    assert_real(figure_of(report, "a", "time", "total"), 5e-9);
    assert_real(figure_of(report, "b", "time", "total"), 8e-9);
    assert_real(figure_of(report, "b/d", "time", "total"), 1e-9);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(percentiles_are_within_five_percent)
{
    json_t *report = measure("act clock 0 loop 10000 { begin a ramp 7 pop }");
    assert_near(figure_of(report, "a", "time", "call_p50"), 35000e-9, 0.05);
    assert_near(figure_of(report, "a", "time", "call_p90"), 63000e-9, 0.05);
    assert_near(figure_of(report, "a", "time", "call_p99"), 69300e-9, 0.05);
    assert_real(figure_of(report, "a", "time", "total"), 350035000e-9);
}

TEST(percentiles_count_calls_of_no_length_and_span_repetitions)
{
    json_t *report = measure(
        "act clock 0 repeat B 0 4 { loop 6 { begin a pop } loop 4 { begin a tick 1000 pop } }"
        " rep B begin a tick 900000 pop endrep");
    assert_real(figure_of(report, "a", "time", "call_p50"), 0);
    assert_near(figure_of(report, "a", "time", "call_p90"), 1000e-9, 0.05);
    assert_real(figure_of(report, "a", "time", "call_p99"), 900000e-9);
}

TEST(the_histogram_holds_every_call_of_the_quick_path)
{
    shell_ok("lapwing run -q -o r scene quick");
    struct lw_table table;
    struct lw_error error;
    lw_table_init(&table);
    assert_true(lw_input_read((char *[]){"r"}, 1, NULL, &table, &error));
    uint64_t calls = 0;
    LW_EACH(bucket, &table.buckets)
        calls += bucket->count;
    uint64_t instant = 0; /* samples with calls of no length, which are in no bucket */
    LW_EACH(detail, &table.details)
        instant += detail->buckets > 0 && detail->call_min == 0 ? detail->calls : 0;
    assert_between(calls, 4 * 6000 - instant, 4 * 6000);
    lw_table_free(&table);
}

TEST(a_site_under_several_parents_counts_under_each)
{
    for (int slow = 0; slow < 2; slow++) {
        json_t *report = measure(slow ? "env LAPWING_CLOCK=monotonic scene quick" : "scene quick");
        assert_real(figure_of(report, "outer", "time", "calls"), 3000);
        assert_real(figure_of(report, "outer/a/leaf", "time", "calls"), 3000);
        assert_real(figure_of(report, "outer/b/leaf", "time", "calls"), 6000);
        assert_real(figure_of(report, "outer/a", "bytes", "median"), 499500);
        assert_real(figure_of(report, "outer/b", "items", "total"), 300);
        assert_near(figure_of(report, "outer", "time", "self") +
                        figure_of(report, "outer/a", "time", "total") +
                        figure_of(report, "outer/b", "time", "total"),
                    figure_of(report, "outer", "time", "total"), 1e-6);
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(a_stray_end_loses_nothing_and_warns_once)
{
    const char *command =
        "act loop 10 { begin a end a } end ghost end ghost loop 10 { begin a end a }";
    json_t *report = measure(command);
    assert_real(figure_of(report, "a", "time", "calls"), 20);
    assert_int_equal(count_warnings(report, NULL), 1);
    assert_contains(warning_of(report, "stray-end"), "\"ghost\"");
    assert_contains(warning_of(report, "stray-end"), "(2 of this kind)");
    assert_int_equal(count_in(shell_ok("%s", command).err, "ghost"), 1);
    assert_int_equal(count_in(shell_ok("lapwing run %s", command).err, "\"ghost\""), 1);
}

TEST(a_stray_end_leaves_open_phases_open)
{
    json_t *report = measure("act clock 0 begin a tick 1 end ghost tick 2 end a");
    assert_real(figure_of(report, "a", "time", "total"), 3e-9);
}

TEST(return_and_break_leave_the_rest_intact)
{
    json_t *report = measure("scene early_exits");
    assert_real(figure_of(report, "outer", "time", "samples"), 3);
    assert_real(figure_of(report, "second", "time", "calls"), 3);
    assert_real(figure_of(report, "after", "time", "calls"), 1);
    assert_true(json_is_null(json_object_get(row_of(report, "after", "time"), "benchmark")));
    assert_int_equal(json_array_size(rows_of(report, "outer/left", "time")), 0);
    assert_contains(json_text(json_object_get(report, "unclosed")),
                    "\"phase\":[\"outer\",\"left\"],\"calls\":4");
    assert_contains(json_text(json_object_get(report, "left_out")),
                    "\"repetition\":3,\"flags\":[\"unfinished\"]");
    assert_contains(warning_of(report, "unfinished-repetition"), "break");
}

TEST(phases_open_at_exit_or_thread_end_are_listed_and_not_in_the_figures)
{
    const char *command = "act begin done pop thread { begin abandoned } begin open exit 0";
    json_t *report = measure(command);
    assert_real(figure_of(report, "done", "time", "calls"), 1);
    assert_int_equal(json_array_size(rows_of(report, "open", "time")), 0);
    assert_int_equal(json_array_size(rows_of(report, "abandoned", "time")), 0);
    assert_contains(json_text(json_object_get(report, "unclosed")), "[\"abandoned\"]");
    assert_contains(json_text(json_object_get(report, "unclosed")), "[\"open\"]");
    assert_contains(shell_ok("%s", command).err, "Begun and never ended: open, abandoned");
}

TEST(many_names_that_differ_only_in_the_middle_stay_apart)
{
    shell_ok("lapwing run -q -o r scene names 100000");
    const char *text = shell_ok("lapwing report r | grep -c 'common beginning [0-9]* and'").out;
    assert_string_equal(text, "100000\n");
}

TEST(nesting_past_the_limit_warns_and_recovers)
{
    shell_ok("lapwing run -q -o r scene deep 3000");
    json_t *report = report_of("r --phase leaf");
    assert_real(figure_of(report, "leaf", "time", "calls"), 1);
    assert_int_equal(count_warnings(report, NULL), 1);
    assert_contains(warning_of(report, "too-deep"), "1024");
}

TEST(misuse_warns_once_for_each_cause_and_keeps_errno)
{
    const struct outcome plain = shell_ok("LAPWING_SUMMARY=0 scene misuse");
    assert_string_equal(plain.out, "0\n");
    json_t *report = measure("scene misuse");
    assert_int_equal(count_in(plain.err, "\n"), count_warnings(report, NULL));
    const char *const codes[] = {"stray-end",     "no-name",    "long-name", "stray-repetition-end",
                                 "bad-parameter", "bad-parent", "late-clock"};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        assert_int_equal(count_warnings(report, codes[i]), 1);
    assert_real(figure_of(report, "leaf", "time", "calls"), 1);
    assert_string_equal(shell_ok("LAPWING_OUTPUT=/dev/null/x scene misuse").out, "0\n");
}

TEST(memory_does_not_grow_with_calls)
{
    need_plain_build("a sanitizer's memory hides the program's");
    const long few = shell_ok("exec scene calls 1000").peak_rss_kib;
    assert_between(shell_ok("exec scene calls 10000000").peak_rss_kib, 0, few + 512);
}

/* A call far longer than the others still takes one, to widen its histogram. */
TEST(calls_that_were_seen_before_take_no_lock)
{
    need_plain_build("a sanitizer stands in for pthread_mutex_lock itself");
    char *text = (char *)shell_ok("LAPWING_SUMMARY=0 locks").out;
    assert_between(strtod(text, &text), 5, 200);
    assert_between(strtod(text, NULL), 0, 50);
}

TEST(compiled_out_loops_still_run_and_arguments_are_evaluated)
{
    const struct outcome outcome = shell_ok("disabled");
    assert_string_equal(outcome.out, "5 6\n");
    assert_string_equal(outcome.err, "");
}

TEST(the_programs_floating_point_traps_flags_and_rounding_are_left_alone)
{
#if !defined(__x86_64__) && !defined(__aarch64__)
    test_skip("the library does not know this processor's floating-point registers");
#endif
    for (int i = 0; i < 2; i++) {
        const struct outcome outcome = shell_ok("LAPWING_LOG=dfatool scene traps_on %d", i);
        assert_contains(outcome.out, " tenths=0.3 ");
        assert_contains(outcome.err, "5 repetitions");
    }
}
