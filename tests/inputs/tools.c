/* The results of other tools. The samples are written after their documentation and sources. */
#include "reading.h"

static struct outcome rows_in(const char *content, const char *columns)
{
    write_file("in", content);
    return rows_from("in", text_of("SELECT %s FROM samples", columns));
}

#define EXTRAP_COLUMNS "parameter_p, parameter_n, phase, metric, value"
#define EXTRAP_ROWS "2,10,main/solve,time,1.5\n2,10,main/solve,time,2.5\n4,10,main/solve,time,3\n"
#define EXTRAP_HEAD "PARAMETER p\nPARAMETER n\nPOINTS (2 10) ( 4 10 )\nMETRIC time\n"
#define EXTRAP_BLOCK "REGION main->solve\nDATA 1.5 2.5\nDATA 3\n"

TEST(every_form_of_extra_p_gives_the_same_samples)
{
    static const char *const files[] = {
        EXTRAP_HEAD EXTRAP_BLOCK,
        "# a\r\nPARAMETER p n\r\nPOINTS ((2) (10))\r\nPOINTS ((4) (10))\r\nREGION main->solve\r\n"
        "METRIC time\r\nDATA\t1.5  2.5\r\n\r\nDATA 3\r\n",
        "{\"parameters\": [\"p\", \"n\"], \"measurements\": {\"main->solve\": {\"time\": ["
        "{\"point\": [2, 10], \"values\": [1.5, 2.5]}, {\"point\": [4.0, 10], \"values\": [3]}]}}}",
        "{\"params\":{\"p\":2,\"n\":10},\"callpath\":\"main->solve\",\"metric\":\"time\",\"value\":"
        "[1.5,2.5]}\n"
        "{\"params\":{\"p\":4,\"n\":10},\"callpath\":\"main->solve\",\"metric\":\"time\",\"value\":"
        "3}\n"};
    for (size_t i = 0; i < LW_COUNT_OF(files); i++) {
        const struct outcome read = rows_in(files[i], EXTRAP_COLUMNS);
        assert_string_equal(read.out, EXTRAP_ROWS);
        assert_string_equal(read.err, "");
    }
}

TEST(extra_p_ids_are_looked_up)
{
    assert_string_equal(
        rows_in(
            "{\"callpaths\": [{\"id\": 9, \"name\": \"a\"}, {\"id\": 1, \"name\": \"b\"}], "
            "\"coordinates\": [{\"id\": 1, \"parameter_value_pairs\": [{\"parameter_id\": 3, "
            "\"parameter_value\": 8}]}], \"measurements\": [{\"callpath_id\": 1, "
            "\"coordinate_id\": 1, \"metric_id\": 1, \"value\": 0.5}], \"metrics\": [{\"id\": 1, "
            "\"name\": \"t\"}], \"parameters\": [{\"id\": 3, \"name\": \"n\"}]}",
            "parameter_n, phase, metric, value")
            .out,
        "8,b,t,0.5\n");
}

TEST(an_extra_p_region_that_lacks_a_line_is_set_aside)
{
    const struct outcome read =
        rows_in(EXTRAP_HEAD "REGION io\nDATA 9\n" EXTRAP_BLOCK, EXTRAP_COLUMNS);
    assert_string_equal(read.out, EXTRAP_ROWS);
    assert_contains(read.err, "in:6: there are 1 DATA lines for 2 POINTS");
    write_file("in", "PARAMETER p n\nPOINTS (2 10) (4)\nDATA 1\nDATA 2\n");
    assert_contains(refusal_of("in"), "in:2:");
}

TEST(the_extra_p_exports_read_back)
{
    write_file("in", EXTRAP_HEAD EXTRAP_BLOCK);
    assert_string_equal(shell_ok("lapwing export in -f extrap").out,
                        "PARAMETER p\n\nPOINTS 2 4\n\nREGION main->solve\nMETRIC time\n"
                        "DATA 1.5 2.5\nDATA 3\n");
    write_file("in", "[::] A | n=1 k=x | t=1\n[::] A | n=2 k=x | t=2\n[::] A | n=2 k=y | t=5\n");
    assert_contains(shell_ok("lapwing export in -f extrap").err, "extrap-json keeps them");
    shell_ok("lapwing export in -f extrap-json -o out");
    assert_string_equal(rows_from("out", "SELECT phase, parameter_n, value FROM samples").out,
                        "k=x,1,1\nk=x,2,2\nk=y,2,5\n");
}

#define GOOGLE_START                                                                               \
    "{\"context\": {}, \"benchmarks\": [\n"                                                        \
    "{\"name\": \"Copy<a::b>/fast/8/n:3/repeats:2/threads:2\", \"real_time\": 1.5, "               \
    "\"time_unit\": \"ms\", \"iterations\": 7, \"hits\": NaN},\n"
#define GOOGLE_COLUMNS "benchmark, parameter_arg0, parameter_n, parameter_threads, metric, value"
#define GOOGLE_ROWS "Copy<a::b>/fast,8,3,2,time,0.0015\nCopy<a::b>/fast,8,3,2,hits,\n"

TEST(google_benchmark_aggregates_and_errors_are_no_samples)
{
    const struct outcome read =
        rows_in(GOOGLE_START
                "{\"name\": \"Copy<a::b>/fast/8/n:3/repeats:2/threads:2_mean\", \"real_time\": 9},"
                "{\"name\": \"E\", \"error_occurred\": true, \"error_message\": \"no GPU\", "
                "\"real_time\": 0}]}",
                GOOGLE_COLUMNS);
    assert_string_equal(read.out, GOOGLE_ROWS);
    assert_contains(read.err, "no GPU");
}

TEST(a_killed_google_benchmark_keeps_its_whole_entries)
{
    const struct outcome read =
        rows_in(GOOGLE_START "{\"name\": \"B\", \"real_time\": 1", GOOGLE_COLUMNS);
    assert_string_equal(read.out, GOOGLE_ROWS);
    assert_contains(read.err, "in:3: the file ends in the middle of an entry");
}

TEST(lines_before_json_are_set_aside)
{
    const struct outcome read = rows_in("Running ./copy\n" GOOGLE_START "{}]}", GOOGLE_COLUMNS);
    assert_string_equal(read.out, GOOGLE_ROWS);
    assert_contains(read.err, "in:1: this is not whole, valid JSON");
}

TEST(hyperfine_runs_are_launches_of_the_command_as_typed)
{
    const struct outcome read = rows_in(
        "{\"results\": [{\"command\": \"sort -k 1 f1\", \"times\": [0.5, 0.25], \"exit_codes\": "
        "[0, 1], \"parameters\": {\"n\": \"1\"}}, {\"command\": \"sort -k 1 f20\", \"times\": [2], "
        "\"parameters\": {\"n\": \"20\"}}]}",
        "benchmark, launch, parameter_n, value");
    assert_string_equal(read.out, "sort -k 1 f{n},in#1,1,0.5\nsort -k 1 f{n},in#3,20,2\n");
    assert_contains(read.err, "failed");
}

static const char *result(const char *command, int n, const char *time)
{
    return text_of("{\"command\": \"%s\", \"times\": [%s], \"parameters\": {\"n\": \"%d\"}}",
                   command, time, n);
}

TEST(a_hyperfine_parameter_may_begin_a_longer_number)
{
    const char *file = text_of("{\"results\": [%s, %s]}", result("seq 1000", 1, "0.5"),
                               result("seq 20000", 20, "2"));
    assert_string_equal(rows_in(file, "benchmark, parameter_n, value").out,
                        "seq {n}000,1,0.5\nseq {n}000,20,2\n");
}

TEST(a_hyperfine_parameter_may_end_a_longer_number)
{
    const char *file = text_of("{\"results\": [%s, %s]}", result("nice -n 1 sleep 0.01", 1, "0.5"),
                               result("nice -n 1 sleep 0.02", 2, "2"));
    assert_string_equal(rows_in(file, "benchmark, parameter_n, value").out,
                        "nice -n 1 sleep 0.0{n},1,0.5\nnice -n 1 sleep 0.0{n},2,2\n");
}

TEST(a_fixed_baseline_keeps_the_point_at_which_it_equals_the_swept_command)
{
    const char *file = text_of("{\"results\": [%s, %s, %s, %s]}", result("make -j 1", 1, "8"),
                               result("make -j 1", 1, "9"), result("make -j 2", 2, "4"),
                               result("make -j 1", 2, "7"));
    const struct outcome read = rows_in(file, "benchmark, parameter_n, value");
    assert_string_equal(read.out,
                        "make -j {n},1,8\nmake -j 1,1,9\nmake -j {n},2,4\nmake -j 1,2,7\n");
    assert_string_equal(read.err, "");
}

TEST(hyperfine_results_that_look_alike_stay_apart)
{
    const char *first = result("seq 7", 7, "0.5"), *second = result("seq 7", 7, "2");
    const struct outcome read =
        rows_in(text_of("{\"results\": [%s, %s]}", first, second), "benchmark, value");
    assert_string_equal(read.out, "seq {n},0.5\nseq {n} #2,2\n");
    assert_contains(read.err, "--command-name");
    const struct outcome twice = rows_in(
        text_of("{\"results\": [%s]}\n{\"results\": [%s]}\n", first, second), "benchmark, value");
    assert_string_equal(twice.out, "seq {n},0.5\nseq {n},2\n");
    assert_string_equal(twice.err, "");
}

#define PRIM_RUN(tasklets, verdict)                                                                \
    "Allocated 64 DPU(s)\nnr_elements\t100\tNR_TASKLETS\t" tasklets "\tBL\t10\nLoad input data\n"  \
    "CPU-DPU Time (ms): 1.500000\tDPU Kernel Time (ms): 20.000000\t[\033[32m" verdict              \
    "\033[0m] Outputs\n"

TEST(prim_steps_are_phases_and_a_wrong_result_is_left_out)
{
    const struct outcome read =
        rows_in(PRIM_RUN("4", "OK") PRIM_RUN("8", "ERROR") "CPU Time (ms): 1.2",
                "parameter_NR_DPUS, parameter_NR_TASKLETS, phase, unit, value");
    assert_string_equal(read.out, "64,4,CPU-DPU,s,0.0015\n64,4,DPU Kernel,s,0.02\n");
    assert_contains(read.err, "in:9: the file ends at \"1.2\"");
}

TEST(prim_output_with_no_break_spaces_keeps_its_times)
{
    assert_string_equal(
        rows_in("CPU Time (ms): 2.0\nDPU\u00a0Kernel\u00a0Time\u00a0(ms):\u00a08.0\n",
                "phase, value")
            .out,
        "CPU,0.002\nDPU Kernel,0.008\n");
}

TEST(prim_runs_of_other_sizes_stay_apart_and_emulated_ones_say_so)
{
    const struct outcome read = rows_in(
        "lapwing dpu: DPUs are emulated on the CPU; times and cycles are not a DPU's\n"
        "Max size 2048\nDPU Kernel Time (ms): 2.0\nMax size 4096\nDPU Kernel Time (ms): 8.0\n",
        "parameter_size, value, flags");
    assert_string_equal(read.out, "2048,0.002,emulated\n4096,0.008,emulated\n");
}

TEST(a_prim_run_that_fell_back_on_the_sdks_simulator_is_emulated)
{
    const struct outcome read =
        rows_in("api:W:2026-12-31|15:14:55: determine_default_backend_type: Fallback to SIMULATOR "
                "backend as no hardware device was found\nDPU Kernel Time (ms): 2.0\n",
                "value, flags");
    assert_string_equal(read.out, "0.002,emulated\n");
}

TEST(prim_settings_come_from_the_name_if_they_are_not_printed)
{
    write_file("BFS/profile/out_tl16_dpus4",
               "CPU-DPU Time(ms): 2.0    DPU Kernel Time (ms): 4.0\n");
    assert_string_equal(rows_from("BFS", "SELECT benchmark, parameter_NR_TASKLETS, "
                                         "parameter_NR_DPUS, phase, value FROM samples")
                            .out,
                        "BFS_out,16,4,CPU-DPU,0.002\nBFS_out,16,4,DPU Kernel,0.004\n");
}

TEST(a_trace_gives_its_calls_and_the_sums_of_each_finished_run)
{
    write_file("in", "[>>] VA | d=2\n[::] push @ a.c:1 | b=8 | latency_us=3 throughput_MBps=9\n"
                     "[::] push @ a.c:1 | b=8 | latency_us=4 throughput_MBps=9\n[--] VA | d=2\n"
                     "[::] free @ a.c:2 | | latency_us=1\n[<<] VA | d=2 n=5\n"
                     "[>>] VA | d=2 n=6\n[::] push @ a.c:1 | b=8 | latency_us=5\n");
    const struct outcome read = rows_from(
        "in",
        "SELECT parameter_n, phase, metric, value, calls FROM samples WHERE benchmark = 'VA'");
    assert_string_equal(read.out, "5,,latency_us,8,1\n5,push @ a.c:1,latency_us,7,2\n"
                                  "5,free @ a.c:2,latency_us,1,1\n5,,kernels,1,1\n");
    assert_contains(read.err, "in:7: this run has no [<<] line");
    assert_string_equal(rows_from("in", "SELECT value FROM samples WHERE benchmark = 'push' AND "
                                        "metric = 'latency_us'")
                            .out,
                        "3\n4\n5\n");
}

TEST(json_lines_may_follow_comments_and_other_output)
{
    static const char line[] = "{\"params\": {\"p\": 2}, \"value\": 1.5}\n";
    struct outcome read =
        rows_in(text_of("# %5000s\n\n%s  # {\"value\": 9}\n%s", "March", line, line), "value");
    assert_string_equal(read.out, "1.5\n1.5\n");
    assert_string_equal(read.err, "");
    read = rows_in(text_of("Running\n%s", line), "value");
    assert_string_equal(read.out, "1.5\n");
    assert_contains(read.err, "in:1: this is not whole, valid JSON");
}

TEST(a_log_may_print_json_among_its_lines)
{
    const struct outcome read = samples_in("Settings:\n{\"params\": {}, \"value\": 2}\n"
                                           "{\"command\": \"a\", \"results\": \"b\"}\n"
                                           "[::] A | n=1 | t=1.5\n");
    assert_string_equal(read.out, "1,t,1.5\n");
    assert_string_equal(read.err, "");
}

TEST(a_google_benchmark_counter_may_be_named_like_a_field)
{
    assert_string_equal(rows_in("{\"benchmarks\": [{\"name\": \"A\", \"real_time\": 2, "
                                "\"iterations\": 7, \"Iterations\": 30}]}",
                                "metric, value")
                            .out,
                        "time,0.000000002\nIterations,30\n");
}

TEST(a_skipped_google_benchmark_is_named)
{
    const struct outcome read =
        rows_in(GOOGLE_START "{\"name\": \"S\", \"skipped\": true, \"skip_message\": \"no AVX\"}]}",
                GOOGLE_COLUMNS);
    assert_string_equal(read.out, GOOGLE_ROWS);
    assert_contains(read.err, "S was skipped: no AVX");
}

#define RUNS "SELECT value, flags FROM samples WHERE benchmark = 'VA' AND phase IS NULL"

TEST(any_bad_line_leaves_its_run_out_of_the_figures)
{
    const char *const lines[] = {"[::] push | | time=4,5", "[--] VA | d",
                                 text_of("[::] push | | time=4%2000000s", "")};
    for (size_t i = 0; i < LW_COUNT_OF(lines); i++) {
        write_file("in", text_of("[>>] VA |\n[::] push | | time=3\n%s\n[<<] VA |\n", lines[i]));
        assert_string_equal(rows_from("in --with-failed", RUNS).out, "3,unfinished\n");
    }
}

TEST(a_run_has_the_flags_of_its_lines)
{
    write_file("in", "[>>] VA | flags=scaled\n[::] push | flags=emulated | time=3\n[<<] VA |\n"
                     "[>>] VA |\n[::] push | | time=4\n[<<] VA | flags=failed\n"
                     "[>>] VA |\n[::] push | | time=5\n[<<] VA |\n");
    assert_string_equal(rows_from("in --with-failed", RUNS).out,
                        "3,emulated scaled\n4,failed\n5,\n");
}

TEST(data_after_a_misspelt_line_is_not_the_previous_metrics_or_regions)
{
    const struct outcome read =
        rows_in("PARAMETER n\nPOINTS 1\nREGION a\nMETRIC t\nDATA 1\nMETIRC e\nREGION b\nDATA 2\n"
                "METRIC t\nDATA 3\nREGOIN c\nMETRIC e\nDATA 4\nREGION d\nDATA 5\n",
                "value");
    assert_string_equal(read.out, "1\n3\n5\n");
    assert_contains(read.err, "in:6: \"METIRC\" is not");
}
