#include "base/clock.h"
#include "help.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define PACKAGE "energy:package-0"

TEST(joules_are_exact_across_a_wrap)
{
    plant_rapl("262143000000", "262143328850");
    const json_t *report =
        count_with("energy toil begin:a put:energy:4671150 items:1000 sleep:2 end");
    assert_real(total_of(report, "a", PACKAGE), 5);
    assert_string_equal(string_in(row_of(report, "a", PACKAGE), "unit"), "J");
    assert_real(total_of(report, "a", "derived:package-0:joules_per_item"), 0.005);
    assert_near(total_of(report, "a", "derived:package-0:watts"), 5 / total_of(report, "a", "time"),
                1e-9);
}

/* Goes on only once the poller has read the value, so the load of the machine is no matter. */
#define AFTER_A_POLL(value) " put:energy:" #value " await:energy"

TEST(polling_sees_three_wraps_in_a_long_phase)
{
    plant_rapl("900000", "1000000");
    const char *steps =
        AFTER_A_POLL(500000) AFTER_A_POLL(100000) AFTER_A_POLL(700000) AFTER_A_POLL(300000);
    /* No supervisor, which would be a second reader. */
    shell_ok("LAPWING_COUNTERS=energy LAPWING_OUTPUT=own toil begin:a %s end", steps);
    assert_real(total_of(report_of("own"), "a", PACKAGE), 2.4);
    plant("sys/class/powercap/intel-rapl:0/energy_uj", "900000");
    assert_real(total_of(count_with(text_of("energy toil_bare %s", steps)), "", PACKAGE), 2.4);
}

TEST(a_phase_below_the_resolution_is_not_zero_joules)
{
    plant("sys/class/hwmon/hwmon0/name", "meter\n");
    plant("sys/class/hwmon/hwmon0/energy1_input", "77\n");
    plant("sys/class/hwmon/hwmon0/update_interval", "600000\n");
    const json_t *report = count_with("energy:meter:energy1 toil calls:3:a");
    assert_contains(missing_in(report, "a", "energy:meter:energy1"), "below the resolution");
    assert_true(has_flag(row_of(report, "a", "energy:meter:energy1"), "below-resolution"));
}

TEST(short_calls_that_see_no_update_do_not_spoil_those_that_do)
{
    plant("sys/cray/pm_counters/energy", "1000 J 1700000000 us\n");
    plant("sys/cray/pm_counters/raw_scan_hz", "1\n");
    assert_int_equal(symlink("root/sys/cray/pm_counters/energy", "energy"), 0);
    const json_t *report =
        count_with("energy:cray toil begin:a end begin:a 'put:energy:1030 J' end begin:a end");
    assert_real(total_of(report, "a", "energy:cray:node"), 30);
    assert_true(has_flag(row_of(report, "a", "energy:cray:node"), "below-resolution"));
    assert_contains(missing_in(report, "a", "derived:cray:node:watts"), "update period");
}

TEST(a_stuck_counter_is_marked)
{
    plant_rapl("5", "262143328850");
    const json_t *report = count_with(PACKAGE " toil begin:a sleep:120 end");
    assert_contains(missing_in(report, "a", PACKAGE), "stuck");
    assert_true(has_flag(row_of(report, "a", PACKAGE), "stuck"));
}

TEST(hwmon_gives_joules_and_watts)
{
    plant("sys/class/hwmon/hwmon3/name", "meter\n");
    plant("sys/class/hwmon/hwmon3/energy1_input", "1000000\n");
    plant("sys/class/hwmon/hwmon3/power1_average", "42500000\n");
    struct lw_counters *set = start_set("energy:meter");
    plant("sys/class/hwmon/hwmon3/energy1_input", "3500000\n");
    assert_real(count_of(set, "energy:meter:energy1").value, 2.5);
    assert_real(count_of(set, "energy:meter:power1").value, 42.5);
}

static void use_stand_in(void)
{
    setenv("LAPWING_NVML", TEST_PROGRAM_DIR "/nvml_stand_in.so", 1);
}

TEST(nvml_readings_have_their_units_and_are_read_in_the_background)
{
    use_stand_in();
    setenv("NVML_LOG", "1", 1);
    shell_ok("LAPWING_OUTPUT=study LAPWING_COUNTERS='energy:gpu*,gpu:*' toil begin:a sleep:300 end "
             "begin:a end >log");
    assert_contains(read_file("log", NULL), "background");
    assert_lacks(read_file("log", NULL), "foreground");
    const json_t *report = report_of("study");
    const double joules = total_of(report, "a", "energy:gpu0");
    assert_true(joules >= 25 && (long)joules % 25 == 0 &&
                joules <= 250 * (total_of(report, "a", "time") + 5));
    assert_contains(missing_in(report, "a", "energy:gpu1"),
                    "nvmlDeviceGetTotalEnergyConsumption failed: Not Supported");
    assert_real(total_of(report, "a", "gpu:0:power"), 250);
    assert_real(total_of(report, "a", "gpu:1:power"), 30.5);
    assert_real(total_of(report, "a", "gpu:0:utilization"), 87);
    assert_real(total_of(report, "a", "gpu:0:memory_utilization"), 12);
    assert_real(total_of(report, "a", "gpu:0:memory_used"), 5120 * MIB);
    assert_real(total_of(report, "a", "gpu:0:temperature"), 61);
    assert_real(total_of(report, "a", "gpu:0:sm_clock"), 1980e6);
    assert_real(total_of(report, "a", "gpu:0:memory_clock"), 2619e6);
}

/* How often the stand-in's energy has moved, by 25 J each time. */
static double energy_steps(void)
{
    const uint64_t steps = lw_monotonic_ns() / 100000000;
    return (double)steps;
}

/* On an H100 a call takes 3 ms, in which cudaMalloc and cudaFree wait. */
TEST(the_driver_is_rarely_asked_for_energy_and_no_reading_is_stale)
{
    use_stand_in();
    const double before_start = energy_steps();
    struct lw_counters *set = start_set("energy:gpu0");
    const double after_start = energy_steps();
    for (int i = 0; i < 200; i++) {
        usleep(5000);
        const double before = energy_steps();
        const struct lw_count count = count_of(set, "energy:gpu0");
        assert_between(count.missing ? 0 : count.value / 25, before - after_start,
                       energy_steps() - before_start);
    }
    const unsigned *calls = dlsym(dlopen(getenv("LAPWING_NVML"), RTLD_NOW), "energy_calls");
    assert_between(__atomic_load_n(calls, __ATOMIC_RELAXED), 1,
                   30 + 8 * (energy_steps() - before_start));
}

TEST(a_gpu_reading_that_is_a_mean_over_a_second_has_that_resolution)
{
    use_stand_in();
    struct lw_counters *set = start_set("gpu:0:power,gpu:0:utilization");
    assert_int_equal(lw_counters_info(set, 0)->update_ns, 1000000000);
    assert_int_equal(lw_counters_info(set, 1)->update_ns, 1000000000);
}

TEST(a_driver_without_one_call_still_gives_the_other_readings)
{
    setenv("LAPWING_NVML", TEST_PROGRAM_DIR "/nvml_old_stand_in.so", 1);
    struct lw_counters *set = start_set("gpu:0");
    assert_real(count_of(set, "gpu:0:power").value, 250);
    assert_contains(count_of(set, "gpu:0:memory_used").missing, "no nvmlDeviceGetMemoryInfo_v2");
}

TEST(a_gpu_that_is_not_there_is_missing)
{
    use_stand_in();
    assert_contains(missing_in(count_with("gpu:7:power toil_bare"), "", "gpu:7:power"),
                    "has no gpu:7:power");
    setenv("NVML_NO_DRIVER", "1", 1);
    assert_contains(missing_in(count_with("energy:gpu0 toil_bare"), "", "energy:gpu0"),
                    "nvmlInit_v2 failed: Driver Not Loaded");
}
