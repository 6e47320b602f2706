/* All but the first of these need a GPU. */
#include "cavity.h"

static void need_gpu(void)
{
    const struct outcome run = shell(ONCE "--device cuda --size 8 --steps 1");
    if (strstr(run.err, "there is no GPU"))
        test_skip("there is no GPU");
    if (strstr(run.err, "has no CUDA code"))
        test_skip("this build has no CUDA code");
}

TEST(a_missing_gpu_or_cuda_compiler_says_what_to_install)
{
    const struct outcome run = shell("CUDA_VISIBLE_DEVICES= " ONCE "--device cuda");
    assert_contains(run.err, "; install ");
    assert_contains(run.err, "--device cpu");
    assert_int_equal(run.status, 2);
}

TEST(the_gpu_agrees_with_the_host_to_the_bit)
{
    need_gpu();
    assert_schedules_agree("--size 5 --steps 40 --omega 1", "--device cuda");
    assert_schedules_agree("--size 37 --steps 45", "--device cuda --threads 48");
}

TEST(the_gpu_agrees_with_the_host_on_large_boxes)
{
    need_gpu();
    assert_schedules_agree("--size 103 --steps 301", "--device cuda --threads 48");
    assert_schedules_agree("--size 640 --steps 700", "--device cuda");
}

TEST(the_gpu_matches_ghia_and_keeps_its_mass)
{
    need_gpu();
    assert_matches_ghia("--device cuda");
}

static void assert_laps_of_each_multiprocessor(const char *options, int steps)
{
    static const char *const laps[] = {PLAIN_LAPS, OVERLAP_LAPS};
    for (int i = 0; i < 2; i++) {
        const json_t *by_core = report_on(
            text_of("--device cuda %s --steps %d --schedule %s", options, steps, schedules[i]),
            "--by core");
        const size_t cores = json_array_size(rows_of(by_core, "solve/sync", "cycles"));
        assert_true(cores > 0);
        assert_laps(report_of("study"), laps[i], (double)cores * steps);
    }
}

TEST(each_multiprocessor_reports_every_lap_of_every_step)
{
    need_gpu();
    assert_laps_of_each_multiprocessor("--size 64", 20);
}

/* A batch has at most 20,000 steps. */
TEST(laps_are_collected_in_batches)
{
    need_gpu();
    assert_laps_of_each_multiprocessor("--size 512", 20001);
}

TEST(each_block_of_the_fused_kernel_reports_its_laps)
{
    need_gpu();
    const json_t *report = report_on("--device cuda --size 64 --steps 30 --threads 64", "");
    assert_laps(report, "load collide store ", 64 * 30);
    assert_real(number_in(row_of(report, "solve/kernels", "bytes"), "total"), 64 * 64 * 30 * 72);
}

TEST(a_flow_that_diverges_on_the_gpu_fails_its_check)
{
    need_gpu();
    const struct outcome run =
        shell(ONCE "--device cuda --threads 8 --size 16 --steps 3000 --reynolds 1e6");
    assert_contains(run.err, "the flow diverged");
    assert_int_equal(run.status, 1);
}
