/* What the host makes of tables: sound ones, and the others. */
#include "helpers.h"

TEST(laps_go_to_the_repetition_in_which_they_are_collected)
{
    const json_t *report = report_on("laps_64 open start warmup a=9000 publish collect done "
                                     "rep a=1 a=2 publish collect collect a=4 publish collect done "
                                     "rep a=30 finish collect done",
                                     "");
    const json_t *row = row_of(report, "a", "cycles");
    assert_real(number_in(row, "samples"), 2);
    assert_real(number_in(row, "calls"), 4);
    assert_real(number_in(row, "min"), 7);
    assert_real(number_in(row, "max"), 30);
}

TEST(several_runs_in_one_repetition_add_up)
{
    const json_t *report = report_on("laps_64 rep open start a=1 finish close "
                                     "fill open start a=20 finish collect "
                                     "start a=300 finish collect "
                                     "fill start a=4000 finish collect fill close done",
                                     "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 4321);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(laps_are_located_by_device_core_and_lane_inside_their_phase)
{
    const json_t *report =
        report_on("laps_64 cores=2 lanes=2 copy emulated begin open start finish at=1 start finish "
                  "at=2 start b=5 finish at=3 start finish close end",
                  "--by device,core,lane");
    const json_t *row = row_of(report, "host/b", "cycles");
    const json_t *location = json_object_get(row, "location");
    assert_string_equal(string_in(location, "device"), "model");
    assert_real(number_in(location, "core"), 1);
    assert_real(number_in(location, "lane"), 0);
    assert_true(has_flag(row, "emulated") && has_flag(row, "waiting"));
    assert_int_equal(json_array_size(rows_of(report, "host/a", "cycles")), 0);
}

TEST(a_core_reports_its_latest_values_and_no_unset_one)
{
    const json_t *report = report_on("laps_64 cores=2 open start misses=1 publish collect misses=8 "
                                     "finish at=1 start misses=-3 finish",
                                     "--by core");
    assert_real(core_total(report, "", "misses", 0), 8);
    assert_real(core_total(report, "", "misses", 1), -3);
    assert_int_equal(json_array_size(rows_of(report, "", "unset")), 0);
}

TEST(a_bad_table_is_set_aside_with_its_reason_and_the_rest_are_kept)
{
    static const char *const accidents[][2] = {
        {"start a=5 finish flip=24", "table-torn"},
        {"start=100 a=5 finish", "table-torn"},
        {"start a=5 finish fill=0xa5", "table-garbage"},
        {"start a=5 finish flip=6", "table-version"},
        {"start a_total=5 finish", "table-contradictory"},
        {"start a=5 finish unreadable=1", "table-unreadable"},
        {"", "core-never-started"}};
    for (size_t i = 0; i < sizeof accidents / sizeof *accidents; i++) {
        const json_t *report = report_on(
            text_of("laps_64 cores=2 copy open start a=11 finish at=1 %s", accidents[i][0]), "");
        assert_real(number_in(row_of(report, "a", "cycles"), "total"), 11);
        assert_contains(warning_of(report, accidents[i][1]), "device \"model\", core 1:");
        assert_int_equal(count_warnings(report, NULL), 1);
    }
}

TEST(a_table_without_enough_room_is_cut_and_writes_no_further)
{
    for (int room = 4; room <= 128; room *= 2) {
        const json_t *report =
            report_on(text_of("laps_64 room=%d open start=%d a=5 finish", room, room), "");
        assert_contains(warning_of(report, "table-cut"), "LW_LAPS_TABLE_BYTES");
    }
    /* The second table lies where the first would have gone on. */
    const json_t *report = report_on("laps_64 cores=2 room=64 open start=64 a=5 finish", "");
    assert_contains(warning_of(report, "core-never-started"), "core 1:");
}

TEST(a_table_that_goes_bad_keeps_what_it_had_published)
{
    const json_t *report =
        report_on("laps_64 open start a=50 publish collect a=1 a_total=3 finish", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 50);
    assert_true(has_flag(row_of(report, "a", "cycles"), "partial"));
    assert_int_equal(count_warnings(report, "table-contradictory"), 1);
}

TEST(a_torn_look_costs_nothing_if_a_later_one_is_sound)
{
    const json_t *report =
        report_on("laps_64 open start a=5 publish flip=24 collect a=6 finish", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 11);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(a_hung_core_is_named_after_the_time_out_and_its_laps_are_partial)
{
    const char *command =
        "laps_64 cores=2 open start a=1 finish at=1 start a=2 publish a=9 wait_ms=20";
    assert_string_equal(shell_ok("%s finish wait_ms=0", command).out, "timed out\nfinished\n");
    const json_t *report = report_on(command, "--by core");
    assert_contains(warning_of(report, "core-unfinished"), "device \"model\", core 1:");
    assert_real(core_total(report, "a", "cycles", 1), 2);
    assert_true(has_flag(core_row(report, "a", "cycles", 1), "partial"));
    assert_false(has_flag(core_row(report, "a", "cycles", 0), "partial"));
}

TEST(laps_are_marked_partial_also_after_their_repetition_has_ended)
{
    const json_t *report = report_on("laps_64 open start rep a=2 publish collect done close", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 2);
    assert_true(has_flag(row_of(report, "a", "cycles"), "partial"));
}

TEST(a_warning_counts_the_cores_that_it_has_no_room_to_name)
{
    assert_contains(shell_ok("laps_64 cores=16 lanes=4 open").err, "core 2 lane 3 and 52 more:");
}

TEST(a_lap_in_a_slot_that_does_not_exist_is_in_no_figure)
{
    const json_t *report = report_on("laps_64 open start stray=500 c=2 finish", "");
    assert_real(number_in(row_of(report, "c", "cycles"), "total"), 2);
    assert_int_equal(count_warnings(report, "stray-lap"), 1);
}

TEST(senseless_options_warn_and_the_program_goes_on)
{
    static const char *const options[][2] = {{"cores=0", "`cores` is 0"},
                                             {"room=6", "multiple of 4"},
                                             {"cores=-1 lanes=-1", "more than any memory"}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const struct outcome run = shell_ok("laps_64 %s open collect show wait_ms", options[i][0]);
        assert_contains(run.err, options[i][1]);
        assert_string_equal(run.out, "finished\n");
    }
}

TEST(collecting_leaves_errno_alone)
{
    assert_contains(
        shell_ok("laps_64 copy set_errno=33 open start a=1 publish collect close errno").out,
        "errno 33\n");
}

TEST(a_phase_timed_by_a_device_belongs_to_the_repetition_that_began_it)
{
    const json_t *report = report_on("laps_pending", "--by device");
    const json_t *times = rows_of(report, "host/outer/inner", "time");
    assert_int_equal(json_array_size(times), 2);
    for (size_t late = 0; late < 2; late++) {
        const json_t *row = json_array_get(times, late);
        assert_real(number_in(json_object_get(row, "parameters"), "late"), (double)late);
        assert_real(number_in(row, "total"), late ? 3e-6 : 2e-6);
        assert_string_equal(string_in(json_object_get(row, "location"), "device"), "queue");
    }
    assert_real(number_in(json_array_get(rows_of(report, "host/outer/inner", "bytes"), 0), "total"),
                4096);
    assert_string_equal(
        string_in(json_array_get(rows_of(report, "host/outer", "time"), 0), "missing"),
        "the queue broke");
    assert_string_equal(unclosed_in(report), "");
}

TEST(a_phase_that_never_gets_its_time_is_listed_as_unclosed)
{
    const json_t *report = measure("laps_pending exit");
    assert_real(figure_of(report, "kernel", "time", "calls"), 2);
    assert_string_equal(unclosed_in(report), "kernel:3");
    assert_contains(warning_of(report, "unclosed"), "\"kernel\" still lacked its device's time");
    assert_contains(shell_ok("laps_pending exit").err, "Begun and never ended: kernel\n");
}

TEST(a_crash_names_the_phases_that_awaited_their_time)
{
    const json_t *report = measure("laps_pending kill");
    assert_real(figure_of(report, "kernel", "time", "calls"), 2);
    assert_string_equal(unclosed_in(report), "kernel:3");
    assert_contains(warning_of(report, "signal"), "in phase \"kernel\"");
}

TEST(a_child_does_not_count_what_its_parent_awaits_or_has_open)
{
    assert_string_equal(unclosed_in(measure("laps_pending fork")), "kernel:3");
    assert_int_equal(count_warnings(report_on("laps_64 open start a=1 finish fork", ""), NULL), 0);
}

TEST(a_device_that_is_never_closed_is_warned_of)
{
    const json_t *report = report_on("laps_64 open start a=1 publish collect exit", "");
    assert_real(figure_of(report, "a", "cycles", "total"), 1);
    assert_contains(warning_of(report, "device-unclosed"), "lw_device_close");
    assert_int_equal(count_warnings(report_on("laps_64 open exit", ""), "device-unclosed"), 1);
}

TEST(runs_that_nobody_collected_are_named)
{
    const json_t *report = report_on("laps_64 cores=2 open start a=1 finish at=1 start a=1 finish "
                                     "collect start a=20 finish start a=300 finish close",
                                     "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 302);
    assert_contains(warning_of(report, "runs-missed"), "core 1:");
    report = report_on("laps_64 open start a=1 finish collect fill=0xa5 start a=20 finish", "");
    assert_real(number_in(row_of(report, "a", "cycles"), "total"), 21);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(cores_of_unlike_frequencies_have_one_time)
{
    const json_t *report = report_on(
        "laps_64 cores=2 open hz=1000 start a=600 finish at=1 hz=4000 start a=800 finish", "");
    assert_int_equal(json_array_size(rows_of(report, "a", "time")), 1);
    assert_near(number_in(row_of(report, "a", "time"), "median"), 0.6, 1e-12);
}

TEST(runs_at_unlike_frequencies_add_up_in_seconds)
{
    const json_t *report = report_on("laps_64 rep open hz=1000 start a=600 finish collect "
                                     "hz=4000 start a=800 finish close done",
                                     "");
    assert_int_equal(json_array_size(rows_of(report, "a", "time")), 1);
    assert_near(number_in(row_of(report, "a", "time"), "total"), 0.6 + 0.2, 1e-12);
}

TEST(a_time_that_one_core_lacks_has_no_percentiles_of_the_others)
{
    const json_t *row = row_of(
        report_on("laps_64 cores=2 open hz=1000 start a=6 a=8 finish at=1 hz=0 start a=9 finish",
                  ""),
        "a", "time");
    assert_true(json_is_null(json_object_get(row, "median")));
    assert_null(json_object_get(row, "call_p50"));
}

TEST(laps_without_a_frequency_are_compared_by_their_cycles)
{
    for (int i = 0; i < 6; i++)
        shell_ok("lapwing run -o old -- laps_64 open start a=%d finish && "
                 "lapwing run -o new -- laps_64 open start a=%d finish",
                 1000 + i, 2000 + i);
    const struct outcome outcome = shell("lapwing compare old new --phase a");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "slower");
    assert_lacks(outcome.out, "time");
}
