#include "help.h"

#include <stdlib.h>

static json_t *play(const char *steps)
{
    need_nvtx();
    shell_ok("rm -rf r; lapwing run -q -o r nvtx_lapwing %s >levels", steps);
    return report_of("r");
}

static void build_app(const char *source)
{
    need_nvtx();
    need_plain_build("the program is built without sanitizers");
    write_file("main.c", source);
    shell_ok(TEST_CC " main.c -o app -I" PROGRAMS " -I" TEST_NVTX_INCLUDE " -ldl" WITH_LAPWING);
}

TEST(pushed_ranges_nest_and_give_their_levels)
{
    json_t *report = play("push=a 1 push=b 2 pop push=b 4 pop pop");
    assert_string_equal(read_file("levels", NULL), "0 1 1 1 1 0 ");
    assert_real(total_of(report, "a"), 7);
    assert_real(figure_of(report, "a", "time", "self"), 1);
    assert_real(total_of(report, "a/b"), 6);
    assert_real(calls_of(report, "a/b"), 2);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(every_form_of_message_names_its_range)
{
    json_t *report = play("forms");
    const char *const names[] = {"ex-a",        "ex-w",           "narrow:ex-w", "narrow:kept-a",
                                 "wide:kept-w", "wide:(unnamed)", "(unnamed)",   "wé€🐦"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_real(calls_of(report, names[i]), 2);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(ranges_with_payloads_pair_with_each_other_and_with_plain_ones)
{
    need_nvtx();
    if (shell("grep -q 'PAYLOAD_COMPATID 0x0104' " TEST_NVTX_INCLUDE "/nvtx3/nvToolsExtPayload.h")
            .status != 0)
        test_skip("these NVTX headers lack the payload extension of CUDA 13");
    build_app("#include \"clock.h\"\n#include <nvtx3/nvToolsExtPayload.h>\n"
              "int main(void) { use_own_clock(); nvtxRangePushA(\"step\");\n"
              "nvtxRangePushA(\"io\"); pass_time(1); nvtxRangePopPayload(0, 0, 0);\n"
              "nvtxRangePushPayload(0, 0, 0); pass_time(2); nvtxRangePop();\n"
              "pass_time(4); nvtxRangePop(); nvtxDomainHandle_t d = nvtxDomainCreateA(\"d\");\n"
              "nvtxRangeId_t id = nvtxRangeStartPayload(d, 0, 0); pass_time(8);\n"
              "nvtxRangeEndPayload(d, id, 0, 0); return !nvtxDomainIsEnabled(d); }\n");
    shell_ok("lapwing run -q -o r ./app");
    const json_t *report = report_of("r");
    assert_real(total_of(report, "step"), 7);
    assert_real(total_of(report, "step/io"), 1);
    assert_real(total_of(report, "step/(payload)"), 2);
    assert_real(total_of(report, "d:(payload)"), 8);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(domains_overlap_without_growing_paths)
{
    const char *turn = "domain=x pop push=a domain=y pop 1 push=b 1 ";
    json_t *report = play(
        text_of("domain=x push=a 1 domain=y push=b 1 %s%s%s pop domain=x pop", turn, turn, turn));
    assert_real(total_of(report, "x:a"), 8);
    assert_real(total_of(report, "x:a/y:b"), 4);
    assert_real(calls_of(report, "x:a/y:b"), 4);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(a_started_range_ends_on_any_thread_and_stays_with_its_own)
{
    play("push=a start=copy 2 start=other pop 3 thread=stop=0 1 stop=1");
    json_t *report = report_of("r --by thread");
    assert_real(total_of(report, "a/copy"), 5);
    assert_real(total_of(report, "a/other"), 4);
    assert_real(number_in(json_object_get(row_of(report, "a/copy", "time"), "location"), "thread"),
                0);
}

TEST(the_programs_phases_keep_their_paths_times_and_work)
{
    json_t *report = play("push=r begin=a push=s 1 bytes next=b 2 pop 4 push=t 8 end pop pop");
    assert_real(total_of(report, "a"), 1);
    assert_real(figure_of(report, "a", "bytes", "total"), 100);
    assert_real(total_of(report, "b"), 14);
    assert_real(total_of(report, "a/s"), 3);
    assert_real(total_of(report, "b/t"), 8);
    assert_real(total_of(report, "r"), 15);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(self_time_leaves_out_a_phase_inside_a_range_once)
{
    json_t *report = play("begin=a 1 push=r 2 begin=b 4 end pop end");
    assert_real(figure_of(report, "a", "time", "self"), 1);
}

TEST(a_span_that_is_marked_both_ways_counts_once)
{
    setenv("LAPWING_COUNTERS", "cpu:time,io:wchar", 1);
    json_t *report = play("push=a push=b begin=a begin=b 1 end end pop pop "
                          "push=a begin=a 2 end push=c 4 pop pop");
    assert_real(calls_of(report, "a"), 2);
    assert_real(total_of(report, "a"), 3);
    assert_real(calls_of(report, "a/b"), 1);
    assert_real(figure_of(report, "a", "io:wchar", "calls"), 2);
    assert_real(figure_of(report, "a/c", "io:wchar", "calls"), 1);
}

TEST(a_started_range_round_a_phase_of_its_name_counts_once)
{
    json_t *report = play("start=a begin=a 1 end stop=0 start=b begin=b 2 end thread=stop=1");
    assert_real(calls_of(report, "a"), 1);
    assert_real(total_of(report, "a"), 1);
    assert_real(total_of(report, "b"), 2);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(ranges_that_came_before_a_phase_of_their_name_are_warned_of)
{
    assert_contains(warning_of(play("push=a 4 pop begin=a 1 end"), "shared-path"), "\"a\" is both");
    assert_contains(warning_of(play("start=b 4 stop=0 begin=b 1 end"), "shared-path"), "\"b\"");
}

TEST(a_range_that_outlives_its_thread_is_on_the_timeline)
{
    need_nvtx();
    shell_ok("lapwing run -q --timeline -o r nvtx_lapwing thread=push=lost");
    assert_contains(shell_ok("lapwing export r --format trace").out, "lost (never ended)");
}

TEST(ranges_that_find_no_free_track_are_counted)
{
    build_app("#include \"clock.h\"\n#include <nvtx3/nvToolsExt.h>\n"
              "int main(void) { nvtxRangeId_t ids[300]; use_own_clock();\n"
              "for (int i = 0; i < 300; i++) ids[i] = nvtxRangeStartA(\"r\");\n"
              "for (int i = 0; i < 300; i++) pass_time(1), nvtxRangeEnd(ids[i]); }\n");
    assert_contains(
        shell_ok("lapwing run -q --timeline -o r ./app && lapwing export r -f trace -o t.json").err,
        "44 spans are drawn over others");
}

TEST(ranges_belong_to_the_repetition_in_which_they_begin)
{
    play("rep=B push=a start=s 1 repend 2 pop stop=0 rep=B push=a 5 pop repend");
    json_t *report = report_of("r --benchmark B");
    assert_real(figure_of(report, "a", "time", "min"), 3);
    assert_real(figure_of(report, "a", "time", "max"), 5);
    assert_real(total_of(report, "a/s"), 3);
}

TEST(wrapped_calls_lie_inside_the_innermost_range_or_phase)
{
    json_t *report = play("push=halo call call begin=own call end pop call");
    assert_real(calls_of(report, "halo/call"), 2);
    assert_real(calls_of(report, "own/call"), 1);
    assert_real(calls_of(report, "call"), 1);
}

TEST(stray_ends_warn_and_end_nothing)
{
    json_t *report = play("begin=own pop stop=7 start=s stop=0 stop=0 thread=pop 1 end");
    assert_string_equal(read_file("levels", NULL), "-1 -1 ");
    assert_real(total_of(report, "own"), 1);
    assert_real(calls_of(report, "own/s"), 1);
    assert_contains(warning_of(report, "stray-marker"), "nvtxRangePop");
    assert_int_equal(count_warnings(report, NULL), 1);
}

TEST(ranges_that_never_end_are_listed)
{
    json_t *report = play("thread=push=lost push=a 1 pop push=open start=s");
    assert_real(total_of(report, "a"), 1);
    assert_string_equal(unclosed_in(report), "lost:1 open/s:1 open:1");
    assert_contains(warning_of(report, "unclosed-marker"), "1 of the ranges");
}

TEST(started_ranges_that_are_open_at_a_sudden_end_are_listed)
{
    json_t *report = play("start=s start=s start=s start=t 1 thread=stop=1 stop=3 vanish");
    assert_real(calls_of(report, "s"), 1);
    assert_string_equal(unclosed_in(report), "s:2");
}

TEST(endless_pushes_leave_later_ranges_right)
{
    json_t *report = play("push=a leak=deep begin=own 1 end unleak push=b 2 pop pop");
    assert_real(total_of(report, "own"), 1);
    assert_real(total_of(report, "a"), 3);
    assert_real(total_of(report, "a/b"), 2);
    assert_int_equal(count_warnings(report, "stray-marker"), 0);
}

TEST(a_forked_child_counts_no_range_of_its_parents)
{
    json_t *report = play("push=a start=s fork 1 pop stop=0 push=b pop");
    assert_real(calls_of(report, "a"), 1);
    assert_real(calls_of(report, "a/s"), 1);
    assert_real(calls_of(report, "b"), 2);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(a_static_copy_and_the_layer_share_one_runtime)
{
    need_nvtx();
    const char *const first[] = {"", "env REAL_CLOCK=1"};
    for (size_t i = 0; i < 2; i++) {
        json_t *report = measure(
            text_of("%s nvtx_lapwing_static push=a pop begin=own push=b pop end", first[i]));
        assert_real(calls_of(report, "a"), 1);
        assert_real(calls_of(report, "own/b"), 1);
    }
}

TEST(the_nvtx_declarations_match_nvidias)
{
    need_nvtx();
    write_file(
        "same.c",
        "#include <nvtx3/nvToolsExt.h>\n#include \"markers/nvtx/interface.h\"\n"
        "#define SAME(a, b) _Static_assert((long)(a) == (long)(b), #a);\n"
        "#define AT(a, b) SAME(offsetof(struct lw_nvtx_attributes, a), "
        "offsetof(nvtxEventAttributes_t, b))\n"
        "AT(size, size) AT(message_type, messageType) AT(message, message)\n"
        "SAME(sizeof(struct lw_nvtx_attributes), sizeof(nvtxEventAttributes_t))\n"
        "SAME(sizeof(struct lw_nvtx_callbacks), sizeof(NvtxExportTableCallbacks))\n"
        "SAME(LW_NVTX_CORE, NVTX_CB_MODULE_CORE) SAME(LW_NVTX_CORE2, NVTX_CB_MODULE_CORE2)\n");
    shell_ok(TEST_CC " -fsyntax-only -I" TEST_SOURCE_DIR "/src -I" TEST_NVTX_INCLUDE " same.c");
}
