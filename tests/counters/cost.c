/* The time that reading counters takes. Each read of user:slow takes 100 ms; the phases are empty.
 */
#include "help.h"

#define READ_SECONDS 0.099

TEST(the_cost_of_reading_is_in_no_phase_and_is_warned_of)
{
    const json_t *report = count_with(
        "user:slow --counter-phases b,c toil slow pass:r begin:a begin:b next:c end end passed");
    assert_true(total_of(report, "a/b", "counters:read_time") >= 2 * READ_SECONDS);
    assert_between(total_of(report, "a/b", "time"), 0, READ_SECONDS);
    assert_between(total_of(report, "a/c", "time"), 0, READ_SECONDS);
    assert_between(total_of(report, "a", "time"), 0, READ_SECONDS);
    const json_t *roots = rows_of(report, "", "time");
    assert_string_equal(string_in(json_array_get(roots, 0), "benchmark"), "r");
    assert_between(number_in(json_array_get(roots, 0), "total"), 0, READ_SECONDS);
    assert_contains(warning_of(report, "counter-cost"), "phase \"a/");
    assert_contains(
        shell_ok(
            "LAPWING_COUNTERS=user:slow LAPWING_COUNTER_PHASES=b toil slow begin:a begin:b end end")
            .err,
        "as long as phase \"a/b\"");
}

TEST(a_marker_leaves_out_the_reads_of_the_phases_and_repetitions_inside_it)
{
    const json_t *report = count_with("user:slow toil slow push:r pass:B begin:a push:s sleep:20 "
                                      "pop end passed pop");
    assert_between(total_of(report, "r", "time"), 0.02, 0.02 + READ_SECONDS);
    assert_between(total_of(report, "a", "time"), 0.02, 0.02 + READ_SECONDS);
    assert_true(total_of(report, "r", "counters:read_time") >= 2 * READ_SECONDS);
}

TEST(a_marker_that_begins_in_a_phase_and_outlasts_it_loses_only_the_read_at_its_end)
{
    const json_t *report =
        count_with("user:slow --counter-phases a toil slow begin:a push:r sleep:20 end pop");
    assert_between(total_of(report, "a/r", "time"), 0.02, 0.02 + READ_SECONDS);
}

TEST(watts_are_withheld_for_inner_reads_in_another_case_or_on_another_path)
{
    const char *const steps[] = {
        "begin:outer pass:B calls:5000:cell passed put:energy:9000000 end",
        "begin:outer pass:B:warmup calls:5000:cell passed put:energy:9000000 end",
        "push:outer calls:5000:cell put:energy:9000000 pop"};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        shell_ok("rm -rf s energy");
        plant_rapl("1000000", "262143328850");
        shell_ok("lapwing run --counters energy -o s toil %s", steps[i]);
        const json_t *report = parse_json(shell_ok("lapwing report -f json s").out);
        assert_real(total_of(report, "outer", "energy:package-0"), 8);
        assert_contains(missing_in(report, "outer", "derived:package-0:watts"), "inner phases");
        assert_lacks(shell_ok("lapwing report s").out, "read_time");
    }
}

TEST(compare_leaves_out_the_cost_of_reading_unless_it_is_asked_for)
{
    shell_ok("lapwing run --counters cpu:time -o s toil begin:a end");
    assert_lacks(shell("lapwing compare -f json s s").out, "read_time");
    assert_contains(shell("lapwing compare -f json s s --metric 'counters:*'").out, "read_time");
}

TEST(cheap_counters_on_a_long_phase_bring_no_warning)
{
    assert_int_equal(count_warnings(count_with("cpu:time toil begin:a sleep:700 end"), NULL), 0);
    assert_lacks(shell_ok("LAPWING_COUNTERS=cpu:time toil begin:a sleep:700 end").err,
                 "Reading counters");
}
