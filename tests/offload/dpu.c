/* On the SDK's DPUs if the build found it, and else on the CPU back end. */
#include "runs.h"

#include <stdlib.h>
#include <unistd.h>

#define LOGGED "LAPWING_LOG=dfatool " BENCH

static void need_dpus(void)
{
    need_plain_build("each run compiles a DPU's program");
}

/* Without a DPU, the SDK uses its simulator. */
static bool is_emulated(void)
{
    return OFFLOAD_IS_EMULATED || access("/dev/dpu_rank0", F_OK) != 0;
}

/* The line number `index` of those with this name. */
static const char *line_of(const char *log, const char *name, size_t index)
{
    const char *start = text_of("[::] %s |", name), *line = strstr(log, start);
    for (; line && index > 0; index--)
        line = strstr(line + 1, start);
    if (!line)
        test_fail("too few lines \"%s\" in:\n%s", name, log);
    return text_of("%.*s ", (int)strcspn(line, "\n"), line);
}

static double value_in(const char *line, const char *key)
{
    const char *start = text_of(" %s=", key);
    assert_contains(line, start);
    return strtod(strstr(line, start) + strlen(start), NULL);
}

TEST(dpus_count_any_size_and_type)
{
    need_dpus();
    assert_counts_any_size_and_type("dpu");
}

TEST(count_on_dpus_has_every_phase_and_says_if_it_is_emulated)
{
    const json_t *report = bench_report("", "count --device dpu --dpus 65 --tasklets 24");
    assert_real(figure_of(report, "", "count", "min"), 1966080);
    static const char *const phases[] = {"alloc", "load", "cpu", "write", "kernel", "read", "free"};
    for (int i = 0; i < 7; i++) {
        assert_real(figure_of(report, phases[i], "time", "samples"), 2);
        assert_int_equal(has_flag(row_of(report, phases[i], "time"), "emulated"), is_emulated());
    }
    assert_real(number_in(parameters_of(report, "kernel"), "n_dpus"), 65);
    assert_true(number_in(parameters_of(report, "kernel"), "n_ranks") >= 2);
    if (OFFLOAD_IS_EMULATED)
        assert_string_equal(string_in(row_of(report, "kernel", "energy:dpu"), "missing"),
                            "emulated DPUs have no energy probe");
}

TEST(a_missing_probe_is_told_once)
{
    need_dpus();
    const struct outcome run = shell_ok(BENCH "count --device dpu --elements 9 -q");
    assert_true(count_in(run.err, "no energy probe") <= 1);
    assert_lacks(shell_ok(BENCH "count --device dpu --elements 9 --energy off").out, "energy:");
}

TEST(the_host_is_not_labelled_emulated)
{
    const json_t *report = bench_report("", "count --elements 8");
    assert_false(has_flag(row_of(report, "kernel", "time"), "emulated"));
}

TEST(the_dpus_steps_go_inside_or_outside_the_repetition)
{
    need_dpus();
    assert_steps_go_inside_or_outside("dpu", true);
}

TEST(dpus_transfer_in_every_mode)
{
    need_dpus();
    assert_transfers_in_every_mode("dpu", "dram_mram", "mram_dram");
}

TEST(dpus_copy_in_every_way)
{
    need_dpus();
    assert_copies_in_every_way("dpu");
}

TEST(each_tasklet_of_a_dpu_times_its_blocks)
{
    need_dpus();
    assert_each_tasklet_times_its_blocks("dpu");
}

TEST(transfer_prints_the_lines_that_scripts_read)
{
    const char *log = shell_ok(LOGGED "transfer --device dpu --dpus 3 --tasklets 2 --type int32 "
                                      "--elements 6000 --mode serial --nops 7 --reps 2 -q")
                          .out;
    assert_int_equal(count_in(log, "[::] "), 4);
    assert_int_equal(count_in(log, " flags=emulated "), is_emulated() ? 4 : 0);
    const char *lines[] = {line_of(log, "NMC reconfiguration", 1),
                           line_of(log, "transfer UPMEM", 1)};
    static const char *const words[] = {" n_dpus=3 ",        " n_ranks=1 ",    " n_tasklets=2 ",
                                        " n_nops=7 ",        " n_instr=",      " e_type=int32_t ",
                                        " n_elements=6000 ", " e_mode=SERIAL "};
    for (int i = 0; i < 16; i++)
        assert_contains(lines[i / 8], words[i % 8]);
    assert_true(value_in(lines[0], "latency_dpu_alloc_ns") > 0);
    assert_true(value_in(lines[0], "latency_dpu_load_ns") > 0);
    assert_true(value_in(lines[0], "latency_dpu_get_ns") >= 0);
    assert_near(value_in(lines[1], "throughput_dram_mram_Bps"),
                24000e9 / value_in(lines[1], "latency_dram_mram_ns"), 1e-3);
    assert_near(value_in(lines[1], "throughput_mram_dram_Bps"),
                24000e9 / value_in(lines[1], "latency_mram_dram_ns"), 1e-3);
}

TEST(each_no_op_adds_an_instruction_to_the_dpus_program)
{
    need_dpus();
    double instructions[2];
    for (int i = 0; i < 2; i++) {
        const json_t *report =
            bench_report("", "transfer --device dpu --elements 1 --nops %d", i * 2048);
        instructions[i] = number_in(parameters_of(report, "dpu_load"), "n_instr");
    }
    assert_real(instructions[1] - instructions[0], 2048);
}

TEST(copy_prints_a_line_for_each_tasklet_of_each_measured_pass)
{
    /* Each of two DPUs has 10 blocks of 2,048 bytes, so its three tasklets have 4, 3 and 3. */
    const char *log = shell_ok(LOGGED "copy --device dpu --dpus 2 --tasklets 3 --type int16 "
                                      "--elements 20480 --block 2048 --mode random --warmup 2 "
                                      "--reps 1 -q")
                          .out;
    assert_int_equal(count_in(log, "[::] COPY UPMEM |"), 6);
    for (size_t i = 0; i < 6; i++) {
        const char *line = line_of(log, "COPY UPMEM", i);
        assert_contains(line, "| n_dpus=2 n_ranks=1 n_tasklets=3 e_type=int16_t n_elements=20480 ");
        assert_contains(line, " e_mode=random block_size_B=2048 ");
        assert_int_equal(count_in(line, " flags=emulated "), is_emulated());
        const double time_us = value_in(line, "latency_block_copy_us") * (i % 3 == 0 ? 4 : 3);
        assert_near(value_in(line, "throughput_dpu_copy_MBps"), 20480 / time_us, 1e-6);
        assert_near(value_in(line, "throughput_tasklet_copy_MBps"), 20480 / time_us / 3, 1e-6);
    }
}

TEST(a_tasklet_without_a_block_has_no_line)
{
    const struct outcome run =
        shell_ok(LOGGED "copy --device dpu --tasklets 4 --type int8 --elements 1025" ONCE);
    assert_int_equal(count_in(run.out, "[::] COPY UPMEM |"), 2);
    assert_contains(run.err, "fewer blocks than tasklets");
}

TEST(what_does_not_fit_the_dpus_is_refused)
{
    assert_refused("count --device dpu --dpus 1000000", "cannot allocate that many --dpus");
    assert_refused("transfer --device dpu --ranks 16000", "cannot allocate that many --ranks");
    assert_refused("transfer --device dpu --elements 8388609", "or raise --dpus");
    assert_refused("copy --device dpu --tasklets 24 --block 2048", "lower --tasklets or --block");
}

/* Among other things, it refuses a way of loading that the vendor's library does not take. */
TEST(every_benchmark_passes_on_the_back_end_in_strict_mode)
{
    need_dpus();
    static const char *const workloads[] = {"count", "transfer", "copy"};
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        const struct outcome run = shell_ok(
            "LAPWING_DPU_STRICT=1 " BENCH "%s --device dpu --elements 1001" ONCE, workloads[i]);
        assert_lacks(run.err, "warning");
    }
}

TEST(a_run_on_dpus_leaves_no_files_and_says_if_it_cannot_compile)
{
    need_dpus();
    shell_ok("mkdir t && TMPDIR=$PWD/t " BENCH "count --device dpu --elements 9" ONCE "&& rmdir t");
    if (!OFFLOAD_IS_EMULATED)
        return;
    const struct outcome run = shell("LAPWING_DPU_CC=false " BENCH "count --device dpu");
    assert_contains(run.err, "it needs a C compiler");
    assert_int_equal(run.status, 2);
}

TEST(a_run_on_dpus_that_is_killed_leaves_no_files)
{
    need_dpus();
    /* A line shows that it is measuring. The full pipe then holds it until it is killed. */
    const struct outcome run =
        shell_ok("mkdir t && mkfifo lines && { TMPDIR=$PWD/t LAPWING_LOG=dfatool "
                 "lapwing bench count --device dpu --elements 9 --reps 1000 -q > lines & } && "
                 "exec 3< lines && read -r line <&3 && echo \"$line\" && kill $! && exec 3<&- && "
                 "{ wait $!; rmdir t; }");
    assert_contains(run.out, "[::] COUNT");
}

/* A compiler that spoils the program stands for a device that goes wrong. */
TEST(a_wrong_result_fails_the_check_and_prints_no_line)
{
    need_dpus();
    if (!OFFLOAD_IS_EMULATED)
        test_skip("only the back end's compiler can be replaced");
    write_file("spoil", "for word; do case $word in */tasklet.c)\n"
                        "sed -i 's/result = count/& + 1/; s/= pad->b.index./& ^ 1/' \"$word\"\n"
                        "esac; done; exec cc \"$@\"\n");
    static const char *const cases[][2] = {{"count", "the count is 4112, not 4096"},
                                           {"copy", "element 0 of DPU 0 is wrong"}};
    for (int i = 0; i < 2; i++) {
        const struct outcome run =
            shell("LAPWING_DPU_CC='sh spoil' " LOGGED "%s --device dpu --elements 8192" ONCE,
                  cases[i][0]);
        assert_contains(run.err, cases[i][1]);
        assert_lacks(run.out, "[::]");
        assert_int_equal(run.status, 1);
    }
}
