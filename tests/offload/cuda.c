/* All but the first of these need a GPU. */
#include "runs.h"
#include "timeline/trace.h"

static void need_gpu(void)
{
    const struct outcome run = shell(BENCH "count --device cuda --elements 1" ONCE);
    if (strstr(run.err, "there is no GPU"))
        test_skip("there is no GPU");
    if (strstr(run.err, "has no CUDA code"))
        test_skip("this build has no CUDA code");
}

TEST(a_missing_gpu_or_cuda_compiler_says_what_to_install)
{
    static const char *const workloads[] = {"count", "transfer", "copy"};
    for (int i = 0; i < 3; i++) {
        const struct outcome run =
            shell("CUDA_VISIBLE_DEVICES= " BENCH "%s --device cuda", workloads[i]);
        assert_contains(run.err, "; install ");
        assert_int_equal(run.status, 2);
    }
}

TEST(the_gpu_counts_any_size_and_type)
{
    need_gpu();
    assert_counts_any_size_and_type("cuda");
}

TEST(count_on_the_gpu_has_every_phase_and_the_gpus_own_time)
{
    need_gpu();
    const json_t *report = bench_report("", "count --device cuda");
    assert_real(figure_of(report, "", "count", "min"), 1966080);
    static const char *const phases[] = {"alloc",  "load",       "cpu",  "write",
                                         "kernel", "kernel/gpu", "read", "free"};
    for (int i = 0; i < 8; i++)
        assert_real(figure_of(report, phases[i], "time", "samples"), 2);
}

TEST(the_gpus_own_time_lies_inside_the_hosts_kernel_on_the_timeline)
{
    need_gpu();
    shell_ok(BENCH "count --device cuda --elements 100000 --warmup 0 --reps 5 --timeline -o study");
    const json_t *trace = trace_of("study");
    const json_t *kernels = events_named(trace, "kernel"), *spans = events_named(trace, "gpu");
    assert_int_equal(json_array_size(kernels), 5);
    assert_int_equal(json_array_size(spans), 5);
    /* The two clocks may drift apart a little. */
    const int64_t slack_ns = 100000;
    for (size_t i = 0; i < 5; i++) {
        const json_t *kernel = json_array_get(kernels, i), *span = json_array_get(spans, i);
        assert_string_equal(track_of(trace, span), "cuda0");
        assert_between(start_ns(span), start_ns(kernel) - slack_ns,
                       end_ns(kernel) - length_ns(span) + slack_ns);
    }
}

TEST(the_gpus_steps_go_inside_or_outside_the_repetition)
{
    need_gpu();
    assert_steps_go_inside_or_outside("cuda", true);
}

TEST(the_gpu_transfers_in_every_mode)
{
    need_gpu();
    assert_transfers_in_every_mode("cuda", "write", "read");
}

TEST(no_ops_lengthen_the_gpus_program)
{
    need_gpu();
    const json_t *report = bench_report("", "transfer --device cuda --elements 8 --nops 4096");
    /* The compiler adds a few, and rounds the code up to whole cache lines. */
    assert_between(number_in(parameters_of(report, "load"), "n_instr"), 4096, 4096 * 1.4);
}

TEST(the_gpu_copies_in_every_way)
{
    need_gpu();
    assert_copies_in_every_way("cuda");
}

TEST(each_warp_times_its_blocks)
{
    need_gpu();
    assert_each_tasklet_times_its_blocks("cuda");
}

TEST(nvidias_sanitizer_finds_no_fault_in_the_kernels)
{
    need_gpu();
    if (shell("command -v compute-sanitizer").status != 0)
        test_skip("compute-sanitizer is not installed");
    static const char *const tools[] = {"memcheck", "racecheck", "synccheck", "initcheck"};
    static const char *const runs[] = {"count", "transfer --mode broadcast", "copy --mode random",
                                       "copy --dma with --type int8 --block 48"};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            shell_ok("compute-sanitizer --tool %s --target-processes all --error-exitcode 9 " BENCH
                     "%s --device cuda --elements 20011 --dpus 3" ONCE ">&2",
                     tools[i], runs[j]);
}

TEST(what_does_not_fit_the_gpu_is_refused)
{
    need_gpu();
    assert_refused("count --device cuda --elements 9007199254740992", "the GPU has");
    assert_refused("copy --device cuda --tasklets 32 --block 2048 --type int8",
                   "lower --tasklets or --block");
}
