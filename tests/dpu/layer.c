/* `lapwing run --dpu`, laps, and the label `emulated`. */
#include "layered.h"

static void assert_flagged(const json_t *report, bool is_emulated)
{
    size_t i;
    const json_t *row;
    assert_true(json_array_size(json_object_get(report, "rows")) > 4);
    json_array_foreach(json_object_get(report, "rows"), i, row)
        assert_int_equal(has_flag(row, "emulated"), is_emulated);
}

static json_t *check_phases(const char *host)
{
    json_t *report = layered(text_of("%s order push launch launch copy sync", host));
    static const struct {
        const char *phase;
        double calls;
    } phases[] = {{"alloc", 1}, {"load", 1}, {"write", 4}, {"kernel", 2},
                  {"read", 70}, {"sync", 1}, {"free", 1}};
    for (size_t i = 0; i < sizeof phases / sizeof *phases; i++) {
        assert_real(calls_of(report, phases[i].phase), phases[i].calls);
        assert_string_equal(
            json_text(json_object_get(row_of(report, phases[i].phase, "time"), "parameters")),
            "{\"n_dpus\":70,\"n_ranks\":2}");
    }
    assert_real(total_of(report, "write", "bytes"), 70 * 16 + 2 * 3 * 256);
    assert_real(total_of(report, "read", "bytes"), 70 * 32);
    assert_int_equal(count_warnings(report, NULL), 0);
    return report;
}

TEST(an_unchanged_program_gets_phases_bytes_parameters_and_dma_counts)
{
    const json_t *report = check_phases(ACTS);
    assert_real(total_of(report, "kernel", "dpu:dma_transfers"), 2 * 70 * 8);
    assert_real(total_of(report, "kernel", "dpu:dma_bytes"), 2 * 70 * 8 * 64);
    assert_int_equal(json_array_size(rows_of(report, "kernel", "energy:dpu")), 0);
    assert_flagged(report, true);
}

TEST(over_a_vendors_library_inner_calls_count_once_and_nothing_is_emulated)
{
    const json_t *report = check_phases(VENDOR);
    assert_real(total_of(report, "kernel", "energy:dpu"), 6000);
    assert_int_equal(json_array_size(rows_of(report, "kernel/sync", "time")), 0);
    assert_flagged(report, false);
}

/* Targets 3 and 4 are hardware, and the others simulators. */
TEST(the_figures_of_the_vendors_simulators_are_emulated)
{
    for (int target = 0; target <= 5; target++)
        assert_flagged(check_phases(text_of("TARGET=%d " VENDOR, target)),
                       target != 3 && target != 4);
}

TEST(recording_laps_finds_out_about_a_simulator_without_the_layer)
{
    assert_flagged(measure("env TARGET=0 " VENDOR " laps repeat"), true);
    assert_flagged(measure(VENDOR " laps repeat"), false);
}

TEST(a_scatter_has_the_bytes_of_the_dpus_that_it_reaches)
{
    static const char *const commands[] = {ACTS " scatter", ACTS " scatter-queued",
                                           VENDOR " scatter"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const json_t *report = layered(commands[i]);
        assert_real(calls_of(report, "write") + calls_of(report, "read"), 2);
        assert_real(total_of(report, "write", "bytes"), 70 * 256);
        assert_real(total_of(report, "read", "bytes"), 7 * 256);
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(a_scatter_that_the_vendors_library_queues_says_what_is_not_known)
{
    const json_t *report = layered(VENDOR " scatter-queued");
    assert_real(total_of(report, "write", "bytes"), 70 * 256);
    assert_contains(string_in(row_of(report, "write", "time"), "missing"), "DPU_XFER_ASYNC");
    assert_int_equal(json_array_size(rows_of(report, "read", "bytes")), 0);
    assert_contains(warning_of(report, "dpu-bytes-unknown"), "its bytes are left out");
}

TEST(energy_is_right_whatever_the_probes_constants_or_else_missing)
{
    const json_t *report = layered("PROBE=swapped " VENDOR " launch launch launch");
    assert_real(total_of(report, "kernel", "energy:dpu"), 9000);
    report = layered("PROBE=broken " VENDOR " launch");
    assert_string_equal(string_in(row_of(report, "kernel", "energy:dpu"), "missing"),
                        "dpu_probe_init failed");
}

TEST(a_failed_call_moves_no_bytes_and_warns)
{
    const json_t *report = layered(ACTS " order fail");
    assert_real(total_of(report, "write", "bytes"), 70 * 16);
    assert_contains(warning_of(report, "dpu-error"), "dpu_copy_to failed with status 27");
}

TEST(each_allocation_has_its_own_parameters)
{
    layered(VENDOR " again");
    const json_t *report = report_of("r --where n_dpus=64");
    assert_real(calls_of(report, "alloc"), 1);
    assert_real(calls_of(report, "free"), 1);
}

TEST(a_parameter_that_the_program_sets_stays)
{
    layered(VENDOR " count again");
    const json_t *alloc = row_of(report_of("r --where n_ranks=1"), "alloc", "time");
    assert_string_equal(json_text(json_object_get(alloc, "parameters")),
                        "{\"n_dpus\":7,\"n_ranks\":1}");
}

TEST(the_layers_phases_lie_inside_the_programs_own)
{
    assert_real(figure_of(layered(ACTS " repeat"), "own/kernel", "time", "samples"), 2);
}

TEST(the_layer_leaves_other_programs_alone)
{
    need_plain_build("the shell has no sanitizer");
    const struct outcome outcome = shell("lapwing run -q -o r --dpu -- sh -c 'echo out; exit 3'");
    assert_int_equal(outcome.status, 3);
    assert_string_equal(outcome.out, "out\n");
    assert_string_equal(outcome.err, "");
}

TEST(every_output_says_emulated_also_without_the_layer)
{
    const struct outcome plain = shell_ok("LAPWING_LOG=dfatool " ACTS " repeat");
    assert_contains(plain.err, "DPUs are emulated on the CPU");
    assert_contains(strstr(plain.err, "own"), "emulated");
    assert_int_equal(count_in(plain.out, "flags=emulated"), 2);
    shell_ok("EARLY=1 lapwing run -o r " ACTS " repeat");
    assert_flagged(report_of("r"), true);
    static const char *const commands[] = {"report r", "export r --format csv",
                                           "export r --format dfatool",
                                           "query r 'select * from samples'"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        assert_contains(shell_ok("lapwing %s", commands[i]).out, "emulated");
}

TEST(a_program_that_records_nothing_has_its_totals_and_lines_labelled)
{
    shell_ok("lapwing sweep -o s -q -n 1 -- dpu_unaware");
    assert_flagged(report_of("s"), true);
    assert_true(is_complete(report_of("s")));
    shell_ok("lapwing run -o r dpu_unaware");
    assert_true(has_flag(row_of(report_of("r"), "", "time"), "emulated"));
}

TEST(a_dpus_time_is_its_slowest_tasklets_across_the_counters_wrap)
{
    const json_t *report = layered("dpu_offload " PROGRAM("laps_scripted") " laps");
    assert_real(figure_of(report, "launch/work", "cycles", "median"), 3 * 3500);
    assert_near(figure_of(report, "launch/work", "time", "median"), 30e-6, 1e-9);
    assert_real(calls_of(report, "launch/work"), 70 * 3 * 2);
    assert_true(has_flag(row_of(report, "launch/rest", "time"), "waiting"));
    assert_flagged(report, true);
    assert_int_equal(json_array_size(rows_of(report, "read", "time")), 0);
    const json_t *cores = rows_of(report_of("r --by core"), "launch/work", "cycles");
    assert_int_equal(json_array_size(cores), 70);
    assert_real(number_in(json_array_get(cores, 69), "median"), 3 * 3500);
}

TEST(sets_that_ran_side_by_side_stay_apart_by_name_or_are_warned_of)
{
    const json_t *report = measure("dpu_offload " PROGRAM("laps_scripted") " ranks-apart");
    assert_real(figure_of(report, "work", "cycles", "median"), 3 * 3500);
    assert_int_equal(count_warnings(report, "same-device"), 0);
    report = measure("dpu_offload " PROGRAM("laps_scripted") " ranks-alike");
    assert_real(figure_of(report, "work", "cycles", "median"), 2 * 3 * 3500);
    assert_contains(warning_of(report, "same-device"), "lw_upmem_record_as");
    report = measure("dpu_offload " PROGRAM("laps_scripted") " laps laps");
    assert_int_equal(count_warnings(report, "same-device"), 0);
}

TEST(laps_count_once_for_each_launch_that_took_them)
{
    const json_t *report = measure("dpu_offload " PROGRAM("laps") " laps laps idle");
    assert_real(calls_of(report, "launch/work"), 2 * 70 * 3 * 2);
    assert_true(total_of(report, "launch/work", "cycles") >= 2 * 70 * 3 * 2 * 16);
    assert_contains(warning_of(measure(ACTS " launch record"), "bad-device"), "ports/upmem.h");
}
