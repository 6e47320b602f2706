/* Output that cannot be written. */
#include "support/test.h"

#include <stdlib.h>

#define LONG_PROGRAM "act repeat B 0 3000 { begin a pop } say finished"

/* Runs a command line in a mount namespace of its own, where `folder` is a new tmpfs. */
static struct outcome with_tmpfs(const char *folder, const char *options, const char *line)
{
    if (shell("mkdir -p small && unshare -rm mount -t tmpfs none small").status != 0)
        test_skip("this user cannot mount a tmpfs in a namespace");
    return shell_ok("unshare -rm sh -c 'mount -t tmpfs -o %s none %s && %s'", options, folder,
                    line);
}

TEST(a_full_disk_gives_one_warning_and_what_was_written_opens)
{
    const struct outcome outcome =
        with_tmpfs("small", "size=16k",
                   "LAPWING_SUMMARY=0 LAPWING_OUTPUT=small " LONG_PROGRAM " && cp -r small kept");
    assert_string_equal(outcome.out, "finished\n");
    assert_int_equal(count_in(outcome.err, "\n"), 1);
    assert_contains(outcome.err, "No space left");
    json_t *report = report_of("kept");
    assert_between(figure_of(report, "a", "time", "samples"), 50, 2999);
    assert_false(is_complete(report));
}

TEST(a_file_size_limit_does_not_end_the_program)
{
    const struct outcome outcome =
        shell_ok("ulimit -f 16; LAPWING_SUMMARY=0 LAPWING_OUTPUT=r " LONG_PROGRAM);
    assert_string_equal(outcome.out, "finished\n");
    assert_int_equal(count_in(outcome.err, "\n"), 1);
    assert_between(figure_of(report_of("r"), "a", "time", "samples"), 20, 2999);
}

TEST(a_supervisor_rescues_what_a_full_disk_refuses)
{
    const struct outcome outcome = with_tmpfs(
        "small", "size=8k", "lapwing run -q -o small act repeat B 0 300 { begin a pop }");
    assert_int_equal(count_in(outcome.err, "warning"), 1);
    assert_contains(outcome.err, "the records are in ");
    json_t *report = report_of("lapwing-*/");
    assert_real(figure_of(report, "a", "time", "samples"), 300);
    assert_true(is_complete(report));
}

TEST(a_read_only_folder_gives_one_warning_and_the_summary)
{
    const struct outcome outcome = with_tmpfs("small", "ro", "LAPWING_OUTPUT=small " LONG_PROGRAM);
    assert_string_equal(outcome.out, "finished\n");
    assert_int_equal(count_in(outcome.err, "cannot write"), 1);
    assert_contains(outcome.err, "3,000 repetitions");
}

TEST(records_cut_short_only_the_summary_that_stands_in_for_them)
{
    const char *spare = shell_ok("touch file; LAPWING_OUTPUT=file/r scene names 5000").err;
    assert_contains(spare, "There is more than this summary holds");
    assert_lacks(spare, "%");
    const char *asked = shell_ok("LAPWING_SUMMARY=1 LAPWING_OUTPUT=r scene names 5000").err;
    assert_contains(asked, "beginning 0000000 and");
    const char *line = shell_ok("LAPWING_LOG=dfatool LAPWING_OUTPUT=r scene names 5000").out;
    assert_int_equal(count_in(line, "latency_"), 5000);
}

TEST(a_supervisor_that_cannot_make_the_folder_says_where_the_records_went)
{
    const struct outcome outcome = shell_ok("touch file; lapwing run -o file/r " LONG_PROGRAM);
    assert_string_equal(outcome.out, "finished\n");
    assert_int_equal(count_in(outcome.err, "warning"), 1);
    assert_contains(outcome.err, "cannot write records to file/r: Not a directory");
    assert_real(figure_of(report_of("lapwing-*/"), "a", "time", "samples"), 3000);
}

TEST(a_full_dev_shm_changes_nothing)
{
    const struct outcome outcome = with_tmpfs(
        "/dev/shm", "size=4k",
        "! cat /dev/zero 2>/dev/null >/dev/shm/fill && lapwing run -q -o r " LONG_PROGRAM);
    assert_string_equal(outcome.err, "");
    assert_real(figure_of(report_of("r"), "a", "time", "samples"), 3000);
}

TEST(closed_standard_streams_do_not_end_the_program_or_spoil_the_record)
{
    shell_ok(
        "LAPWING_LOG=dfatool LAPWING_OUTPUT=r act end stray repeat B 0 5 { begin a pop } >&- 2>&-");
    shell_ok("lapwing run -o r act say noise repeat B 0 5 { begin a pop } <&- >&- 2>&-");
    json_t *report = report_of("r");
    assert_real(figure_of(report, "a", "time", "samples"), 10);
    assert_true(is_complete(report));
}

TEST(a_launch_outlives_a_command_that_removes_its_folder)
{
    shell_ok("lapwing run -o r sh -c 'act repeat B 0 2 { begin a pop }; rm -r r'");
    assert_real(figure_of(report_of("r"), "a", "time", "samples"), 2);
    shell_ok("lapwing run -o r sh -c 'act repeat B 0 2 { begin a pop }; rm -r r; "
             "act repeat B 0 3 { begin a pop }'");
    json_t *report = report_of("r");
    assert_real(figure_of(report, "a", "time", "samples"), 5);
    assert_true(is_complete(report));
}

TEST(a_rescue_passes_over_damage_and_does_not_hold_the_file_in_memory)
{
    need_plain_build("a sanitizer's memory would hide the supervisor's");
    shell_ok("LAPWING_OUTPUT=other act repeat B 0 20000 { begin a next b next c next d pop }");
    const struct outcome outcome =
        shell_ok("lapwing run -q -o r sh -c 'own=$(echo r/*); echo stray >>$own; "
                 "while [ $(wc -c <$own) -lt 48000000 ]; do cat other/* >>$own; done; rm -r r'; "
                 "cat r/* | wc -c");
    assert_true(strtol(outcome.out, NULL, 10) > 47000000);
    assert_between((double)outcome.peak_rss_kib, 0, 32 * 1024);
}
