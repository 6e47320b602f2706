/* Laps on clocks that the test moves by hand. */
#include "helpers.h"

TEST(a_slot_keeps_calls_total_minimum_maximum_and_last)
{
    static const char script[] = "open start a=30 b=7 a=10 skip=999 a=50 a=20 finish collect show";
    static const char *const full[] = {"64", "64_down", "36", "32_down", "brief", "epiphany"};
    for (size_t i = 0; i < sizeof full / sizeof *full; i++)
        assert_string_equal(shell_ok("laps_%s %s", full[i], script).out,
                            "calls 4 total 110 min 10 max 50 last 20\n");
    assert_string_equal(shell_ok("laps_lean %s", script).out,
                        "calls 4 total 110 min -1 max -1 last -1\n");
}

TEST(a_lap_across_a_power_of_two_is_exact)
{
    static const char *const clocks[] = {"64", "64_down", "36", "32_down", "lean", "brief"};
    static const int powers[] = {32, 36, 47, 53, 63, 64};
    const char *script = "open";
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++)
        script = text_of("%s clock=%llu start a=1000 finish collect", script,
                         (2ULL << (powers[i] - 1)) - 400);
    for (size_t i = 0; i < sizeof clocks / sizeof *clocks; i++) {
        const json_t *report = report_on(text_of("laps_%s %s", clocks[i], script), "");
        assert_real(number_in(row_of(report, "a", "cycles"), "total"), 6000);
        assert_real(number_in(row_of(report, "a", "cycles"), "calls"), 6);
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(a_total_outgrows_a_narrow_clock)
{
    const json_t *report =
        report_on("laps_lean open start a=4000000000 a=4000000000 a=4000000000 finish", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 12e9);
    assert_false(has_flag(row_of(report, "a", "cycles"), "saturated"));
}

TEST(a_lap_that_outlasts_a_narrow_clock_is_flagged)
{
    const json_t *report = report_on("laps_lean open start a=4294967300 finish", "");
    assert_true(has_flag(row_of(report, "a", "cycles"), "saturated"));
    assert_contains(warning_of(report, "lap-outlasted-clock"), "core 0");
}

TEST(narrow_extremes_are_withheld_once_they_could_be_wrong)
{
    assert_string_equal(shell_ok("laps_brief open start a=9 a=4294967297 finish collect show").out,
                        "calls 2 total 4294967306 min -1 max -1 last -1\n");
}

TEST(a_wait_that_was_put_off_is_settled_by_a_waiting_lap_or_a_skip)
{
    static const char *const settlers[] = {"b", "skip"};
    for (int i = 0; i < 2; i++) {
        const struct outcome run = shell_ok(
            "laps_events open start put_off=900 %s=1 a=5 finish collect events", settlers[i]);
        assert_contains(run.out, "a:901+5 ");
    }
}

TEST(calls_go_on_past_32_bits)
{
    assert_contains(
        shell_ok("laps_64 open start a_calls=4294967295 a=1 a=1 finish collect show").out,
        "calls 4294967297 ");
    assert_contains(
        shell_ok(
            "laps_lean open start a_calls=4294967295 publish collect a=1 a=1 finish collect show")
            .out,
        "calls 4294967297 ");
}

TEST(a_clock_that_steps_back_counts_as_no_time_and_is_flagged)
{
    const json_t *report =
        report_on("laps_64 open clock=1000 start a=10 a=-500 a=5 c=3 finish", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 15);
    assert_real(number_in(row_of(report, "a", "cycles"), "calls"), 3);
    assert_true(has_flag(row_of(report, "a", "cycles"), "clock-step"));
    assert_false(has_flag(row_of(report, "c", "cycles"), "clock-step"));
    assert_int_equal(count_warnings(report, "lap-clock-step"), 1);
}

TEST(the_epiphany_timer_is_armed_again_before_it_runs_out)
{
    /* A minute at 600 MHz, where the timer holds 7.2 s. */
    const char *laps = "a=3600000000 a=3600000000 a=3600000000 a=3600000000 a=3600000000";
    const json_t *report = report_on(
        text_of("laps_epiphany hz=600000000 open start c=1000 %s %s finish", laps, laps), "");
    assert_real(number_in(row_of(report, "a", "time"), "total"), 60);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(an_epiphany_timer_that_ran_out_flags_its_lap_alone)
{
    const json_t *report = report_on("laps_epiphany open start a=5000000000 c=123 finish", "");
    assert_true(has_flag(row_of(report, "a", "cycles"), "saturated"));
    assert_false(has_flag(row_of(report, "c", "cycles"), "saturated"));
    assert_real(number_in(row_of(report, "c", "cycles"), "total"), 123);
    assert_int_equal(count_warnings(report, "timer-ran-out"), 1);
}

TEST(without_a_frequency_there_are_cycles_and_a_reason_for_no_time)
{
    const json_t *report = report_on("laps_36 hz=0 open start a=700 finish", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 700);
    assert_true(json_is_null(json_object_get(row_of(report, "a", "time"), "total")));
    assert_contains(string_in(row_of(report, "a", "time"), "missing"), "frequency is unknown");
}

TEST(each_core_has_its_own_frequency_unless_the_host_gives_one)
{
    const char *script = "cores=2 open hz=1000 start a=500 finish at=1 hz=250 start a=500 finish";
    const json_t *report = report_on(text_of("laps_64 %s", script), "--by core");
    assert_real(core_total(report, "a", "time", 0), 0.5);
    assert_real(core_total(report, "a", "time", 1), 2);
    report = report_on(text_of("laps_64 host_hz=100 %s", script), "--by core");
    assert_real(core_total(report, "a", "time", 1), 5);
}

TEST(a_full_event_buffer_drops_and_counts_and_spares_its_neighbour)
{
    /* The buffer holds 4. Core 4 writes first, and core 3 then overflows beside it. */
    const char *three = "a=1 a=1 a=1";
    const json_t *report =
        report_on(text_of("laps_events cores=5 open at=4 start c=77 finish at=0 start %s finish "
                          "at=1 start %s a=1 finish at=2 start %s a=1 a=1 finish "
                          "at=3 start %s %s publish collect %s %s finish",
                          three, three, three, three, three, three, three),
                  "--by core");
    static const double dropped[] = {0, 0, 1, 8}, laps[] = {3, 4, 5, 12};
    for (int core = 0; core < 4; core++) {
        assert_real(core_total(report, "", "events_dropped", core), dropped[core]);
        assert_real(core_total(report, "a", "cycles", core), laps[core]);
    }
    assert_real(core_total(report, "c", "cycles", 4), 77);
    assert_contains(warning_of(report, "events-dropped"), "\"model\", core 2, core 3:");
    assert_int_equal(count_warnings(report, NULL), 1);
}

TEST(events_start_from_their_own_core_whatever_its_origin)
{
    const char *laps = "start a=10 skip=5 b=20 c=1 a=2 a=3 finish collect events";
    assert_string_equal(
        shell_ok("laps_events cores=2 open clock=7 %s at=1 clock=4294967290 %s", laps, laps).out,
        "a:0+10 b:15+20 c:35+1 a:36+2 \na:0+10 b:15+20 c:35+1 a:36+2 \n");
}

TEST(host_threads_lose_no_lap_while_the_host_reads)
{
    const json_t *report = report_on("laps_threads", "");
    assert_real(number_in(row_of(report, "quick", "cycles"), "calls"), 60000);
    assert_true(has_flag(row_of(report, "sleep", "time"), "waiting"));
    assert_between(number_in(row_of(report, "sleep", "time"), "max"), 0.0199,
                   number_in(row_of(report, "all", "time"), "total") * 1.001);
    assert_int_equal(count_warnings(report, NULL), 0);
}
