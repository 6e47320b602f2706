/* What only the model can show: that it notices mistakes, and what the workloads ask of a GPU. */
#include "support/test.h"

#define BENCH "GPU_MODEL_LOG=log lapwing bench %s --device cuda --warmup 0 --reps 1 -q -o study"

static void use_model(void)
{
#ifdef MODEL_BIN_DIR
    test_put_first_in_path(MODEL_BIN_DIR);
#else
    test_skip("the model of a GPU needs nvcc, and a build with PTX");
#endif
}

static const char *log_of(const char *arguments)
{
    shell_ok("rm -rf log study && " BENCH, arguments);
    return read_file("log", NULL);
}

TEST(the_model_stops_at_a_bad_address)
{
    use_model();
    static const char *const cases[][2] = {{"overrun", "thread 63 is out of bounds"},
                                           {"freed", "is out of bounds"},
                                           {"misaligned", "is misaligned"}};
    for (int i = 0; i < 3; i++) {
        const struct outcome run = shell("gpu_mistakes %s", cases[i][0]);
        assert_contains(run.err, cases[i][1]);
        assert_int_not_equal(run.status, 0);
    }
}

TEST(a_missing_barrier_or_wait_gives_wrong_results_on_the_model)
{
    use_model();
    assert_string_equal(shell_ok("gpu_mistakes none").out, "0\n");
    assert_string_equal(shell_ok("gpu_mistakes no-barrier").out, "32\n");
    assert_string_equal(shell_ok("gpu_mistakes no-wait").out, "63\n");
}

/* The model has 6 multiprocessors of 2,048 threads. The data ends at each of a turn's four loads.
 */
TEST(count_fills_the_gpu_and_reads_each_byte_once_in_the_widest_loads)
{
    use_model();
    for (int loads = 4 * 12288 + 100; loads < 8 * 12288; loads += 12288)
        assert_contains(
            log_of(text_of("count --elements %d", 2 * loads)),
            text_of("kernel: 12288 threads load %d bytes in %d loads\n", 16 * loads, loads));
}

#define TO_DEVICE "pinned to device: 800 bytes\n"

TEST(each_mode_of_transfer_makes_the_copies_and_waits_that_the_manual_gives)
{
    use_model();
    const char *log = log_of("transfer --dpus 2 --elements 200 --mode push");
    assert_contains(log, "pinned to device: 1600 bytes\nwait\nkernel");
    assert_contains(log, "device to pinned: 1600 bytes\nwait\n");
    assert_int_equal(count_in(log, " to "), 2);
    assert_contains(log_of("transfer --dpus 2 --elements 200 --mode serial"),
                    TO_DEVICE "wait\n" TO_DEVICE "wait\nkernel");
    assert_contains(log_of("transfer --dpus 2 --elements 200 --mode broadcast"),
                    TO_DEVICE TO_DEVICE "wait\nkernel");
}

TEST(copy_turns_cycles_into_seconds_at_the_rate_of_the_gpus_clock)
{
    use_model();
    log_of("copy --dpus 1 --tasklets 1 --elements 1000");
    const json_t *report = report_of("study");
    assert_near(figure_of(report, "kernel/copy", "cycles", "total") /
                    figure_of(report, "kernel/copy", "time", "total"),
                1.25e9, 1e-6);
}
