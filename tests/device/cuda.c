/* These need a GPU. See programs/kernels.cu. */
#include "helpers.h"

static void need_gpu(void)
{
    if (shell("command -v laps_kernels").status != 0)
        test_skip("this build has no CUDA: it needs nvcc, and no sanitizer");
    if (shell("laps_kernels").status == 77)
        test_skip("there is no GPU with a driver");
}

static double mean_cycles(const json_t *report, const char *lap)
{
    const json_t *row = row_of(report, lap, "cycles");
    return number_in(row, "total") / number_in(row, "calls");
}

/* 2 repetitions of 2 launches of 500 blocks of 5 steps. */
TEST(each_block_reports_its_first_thread_to_its_multiprocessor)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels laps", "");
    assert_real(number_in(row_of(report, "spin", "cycles"), "calls"), 10000);
    assert_true(mean_cycles(report, "spin") >= 20000);
    assert_true(has_flag(row_of(report, "barrier", "cycles"), "waiting"));
    assert_contains(string_in(row_of(report, "spin", "time"), "missing"), "side by side");
    assert_real(number_in(row_of(report, "", "answer"), "median"), 42);
    assert_int_equal(json_array_size(rows_of(report, "load", "cycles")), 0);
    assert_int_equal(count_warnings(report, NULL), 0);
    const json_t *row = core_row(report_of("out --by device,core"), "spin", "cycles", 0);
    assert_string_equal(string_in(json_object_get(row, "location"), "device"), "cuda0");
}

/* The first warp waits 80,000 cycles a step. A GPU would let it read the clock before it blocks. */
TEST(the_wait_at_a_barrier_is_charged_to_its_waiting_lap)
{
    need_gpu();
    assert_true(mean_cycles(report_on("laps_kernels laps", ""), "barrier") >= 60000);
}

TEST(an_ordinary_lap_or_one_of_a_few_lanes_has_its_barriers_wait_too)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels meetings", "");
    assert_between(mean_cycles(report, "use"), 60000, 100000);
    assert_between(mean_cycles(report, "barrier"), 60000, 100000);
    assert_between(mean_cycles(report, "spin"), 20000, 30000);
}

TEST(laps_that_are_closed_before_they_are_collected_give_a_warning)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels uncollected", "");
    assert_real(figure_of(report, "spin", "cycles", "calls"), 10);
    assert_int_equal(count_warnings(report, "laps-uncollected"), 1);
}

TEST(each_warp_can_report)
{
    need_gpu();
    const json_t *report = report_on("laps_warps laps", "");
    assert_real(number_in(row_of(report, "spin", "cycles"), "calls"), 20000);
    assert_true(mean_cycles(report, "spin") >= 60000);
}

TEST(the_wait_for_a_load_is_charged_to_the_lap_that_uses_it)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels load", "");
    assert_true(mean_cycles(report, "use") > mean_cycles(report, "load"));
}

TEST(a_kernel_can_publish_tables_while_it_runs)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels tables", "");
    assert_real(number_in(row_of(report, "spin", "cycles"), "calls"), 600);
    assert_true(mean_cycles(report, "spin") >= 20000);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(events_time_an_asynchronous_launch_and_not_its_enqueue)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels events", "");
    const json_t *rows = rows_of(report, "both/kernel", "time");
    assert_int_equal(json_array_size(rows), 2);
    for (size_t i = 0; i < 2; i++) {
        const json_t *row = json_array_get(rows, i);
        assert_real(number_in(row, "samples"), 3);
        assert_true(number_in(row, "min") >=
                    0.00099 * number_in(json_object_get(row, "parameters"), "ms"));
        assert_real(number_in(json_array_get(rows_of(report, "both/kernel", "items"), i), "total"),
                    21);
    }
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(a_kernel_whose_timer_is_never_closed_is_listed)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels unclosed", "");
    assert_real(figure_of(report, "kernel", "time", "calls"), 2);
    assert_string_equal(unclosed_in(report), "kernel:1");
}

TEST(a_captured_or_unended_phase_is_missing_with_its_reason)
{
    need_gpu();
    const json_t *report = report_on("laps_kernels misuse", "");
    assert_contains(string_in(row_of(report, "captured", "time"), "missing"), "being captured");
    assert_contains(string_in(row_of(report, "forgotten", "time"), "missing"), "never ended");
    assert_true(number_in(row_of(report, "before", "time"), "total") >= 0.00099);
    assert_true(number_in(row_of(report, "graph", "time"), "total") >= 0.00099);
    assert_int_equal(count_warnings(report, "stray-cuda-end"), 1);
}

TEST(a_busy_gpus_energy_agrees_with_its_power)
{
    need_gpu();
    if (shell("test \"$(nvidia-smi -L | wc -l)\" = 1").status != 0)
        test_skip("NVML and CUDA may number several GPUs differently");
    shell_ok("lapwing run -q -o study --counters energy:gpu0,gpu:0 laps_kernels busy");
    const json_t *report = report_of("study");
    const double watts = figure_of(report, "busy", "gpu:0:power", "total");
    assert_between(watts, 5, 2000);
    assert_near(figure_of(report, "busy", "derived:gpu0:watts", "total"), watts, 0.15);
    assert_between(figure_of(report, "busy", "gpu:0:utilization", "total"), 95, 100);
    assert_true(figure_of(report, "busy", "gpu:0:memory_used", "total") > 1 << 20);
}
