/*
 * Files that releases wrote. They are never made again: every later release must read them to
 * the same figures. Each has its own command in its provenance, and the values follow from that.
 */
#include "support/test.h"

static json_t *fixture(const char *name)
{
    return report_of(text_of(TEST_SOURCE_DIR "/tests/fixtures/format-1/%s", name));
}

TEST(format_1_of_a_finished_launch_opens_whole)
{
    json_t *report = fixture("finished.lwr");
    assert_true(is_complete(report));
    const json_t *halo = row_of(report, "step/halo", "time");
    assert_string_equal(json_text(json_object_get(halo, "parameters")),
                        "{\"n\":-3,\"x\":0.5,\"mode\":\"a b\"}");
    assert_real(number_in(halo, "calls"), 30);
    assert_real(number_in(halo, "min"), 550e-9);
    assert_real(number_in(halo, "max"), 2550e-9);
    assert_near(number_in(halo, "call_p90"), 270e-9, 0.04);
    assert_near(figure_of(report, "step", "time", "self"), 450e-9, 1e-15);
    assert_real(figure_of(report, "step/halo", "bytes", "median"), 640);
    assert_real(figure_of(report, "step", "items", "total"), 6);
    assert_real(figure_of(report, "", "residual", "median"), 0.25);
    assert_true(has_flag(row_of(report, "outside", "time"), "failed"));
    assert_true(figure_of(report, "", "memory:peak_rss", "max") > 1 << 20);
    assert_contains(warning_of(report, "stray-end"), "(2 of this kind)");
    const char *text = json_text(report);
    assert_contains(text, "\"repetition\":4,\"flags\":[\"failed\"]");
    assert_contains(text, "\"phase\":[\"open\"],\"calls\":1");
    assert_contains(text, "\"host\":\"node1\"");

    report = fixture("finished.lwr --with-warmup --by thread");
    assert_real(figure_of(report, "step", "time", "max"), 9000e-9);
    assert_int_equal(json_array_size(rows_of(report, "side", "time")), 3);
}

TEST(format_1_of_a_salvaged_launch_opens_whole)
{
    json_t *report = fixture("killed.lwr");
    assert_false(is_complete(report));
    assert_real(figure_of(report, "step", "time", "total"), 2e-6);
    assert_real(figure_of(report, "idle", "time", "total"), 50e-9);
    assert_contains(warning_of(report, "signal"), "(SIGKILL) in phase \"step\"");
}

TEST(format_1_on_a_calibrated_clock_gives_the_times_that_the_program_printed)
{
    json_t *report = fixture("calibrated.lwr");
    assert_real(figure_of(report, "spin", "time", "max"), 1000.964577e-6);
    assert_real(figure_of(report, "spin", "time", "min"), 1000.904874e-6);
}

TEST(format_1_of_a_sweep_keeps_parameters_lines_and_the_failed_launch)
{
    json_t *report = fixture("sweep.lwr --where n=2");
    assert_real(figure_of(report, "a", "time", "median"), 200e-9);
    assert_real(figure_of(report, "", "v", "median"), 2);
    report = fixture("sweep.lwr");
    assert_int_equal(json_array_size(json_object_get(report, "launches")), 3);
    assert_int_equal(json_array_size(rows_of(report, "a", "time")), 2);
    assert_contains(json_text(json_object_get(report, "left_out")), "{\"n\":3}");
}

TEST(format_1_of_counters_keeps_amounts_reasons_and_series)
{
    json_t *report = fixture("counters.lwr");
    assert_real(figure_of(report, "a", "io:wchar", "total"), 4096);
    assert_near(figure_of(report, "a", "memory:working_set", "max"), 8 << 20, 0.03);
    assert_contains(string_in(row_of(report, "a", "perf:cycles"), "missing"), "lacks this event");
    const json_t *series = json_array_get(json_object_get(fixture("series.lwr"), "series"), 0);
    assert_int_equal(json_array_size(json_object_get(series, "points")), 4);
    assert_real(number_in(series, "peak"), 331776);
}

TEST(format_1_of_a_device_keeps_cores_and_flags)
{
    const json_t *rows = rows_of(fixture("device.lwr --by core"), "solve/collide", "cycles");
    assert_int_equal(json_array_size(rows), 4);
    assert_real(number_in(json_array_get(rows, 1), "calls"), 3);
    assert_real(number_in(json_array_get(rows, 1), "total"), 10369821);
    const json_t *barrier = row_of(fixture("device.lwr"), "solve/barrier", "cycles");
    assert_true(has_flag(barrier, "waiting") && has_flag(barrier, "emulated"));
}

TEST(format_1_adds_up_what_ran_in_turn)
{
    assert_real(figure_of(fixture("turns.lwr"), "a", "time", "median"), 60446946e-9);
    const json_t *rows = rows_of(fixture("turns.lwr --by process"), "a", "time");
    assert_real(number_in(json_array_get(rows, 1), "median"), 30234535e-9);
}
