#include "help.h"

static const json_t *power_in(const json_t *report)
{
    size_t index;
    const json_t *series;
    json_array_foreach(json_object_get(report, "series"), index, series)
        if (strcmp(string_in(series, "metric"), "power:package-0") == 0)
            return series;
    return NULL;
}

/* The program goes on only once the supervisor has read a value, so load is no matter. */
TEST(power_over_time_holds_the_joules_that_were_used)
{
    plant_rapl("1000000", "262143328850");
    const json_t *report = count_with("energy toil_bare put:energy:6000000 await:energy sleep:120 "
                                      "await:energy sleep:120 await:energy");
    const json_t *series = power_in(report),
                 *point = json_array_get(json_object_get(series, "points"), 0);
    assert_string_equal(string_in(series, "unit"), "W");
    assert_int_equal(json_array_size(json_object_get(series, "points")), 1);
    /* The 5 J fell into one window, of at least 0.1 s, that ended at this point. */
    const double seconds = json_number_value(json_array_get(point, 0));
    assert_between(json_number_value(json_array_get(point, 1)), 4.999 / seconds, 50);
    assert_real(total_of(report, "", "energy:package-0"), 5);
}

TEST(a_stuck_counter_gives_no_series_of_zero_watts)
{
    plant_rapl("5", "262143328850");
    assert_null(power_in(count_with("energy toil_bare sleep:250")));
}

static void plant_sensor(const char *update_ms)
{
    plant("sys/class/hwmon/hwmon0/name", "board\n");
    plant("sys/class/hwmon/hwmon0/update_interval", update_ms);
    plant("sys/class/hwmon/hwmon0/power1_input", "5000000\n");
    plant("sys/class/hwmon/hwmon0/energy1_input", "5\n");
}

TEST(a_slow_counter_does_not_widen_the_windows_of_a_quick_one)
{
    plant_rapl("1000000", "262143328850");
    plant_sensor("60000\n");
    assert_non_null(power_in(count_with("energy toil_bare put:energy:6000000 sleep:1000")));
}

TEST(a_call_of_a_few_update_periods_brings_a_warning)
{
    plant_sensor("400\n");
    assert_contains(
        warning_of(count_with("energy:board:power1 toil begin:a sleep:410 end"), "coarse-counter"),
        "changes only every 400 ms, and a call of phase \"a\"");
    plant_sensor("50\n");
    assert_int_equal(
        count_warnings(
            count_with("energy:board:power1 toil pass:B:warmup begin:a sleep:60 end passed "
                       "pass:B begin:a sleep:510 end passed"),
            "coarse-counter"),
        0);
}
