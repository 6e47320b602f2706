/* Kills, full disks, damage and missing files. */
#include "trace.h"

#include <stdlib.h>

/* Each call in the figures is on the timeline or is said to be lost. Gives those that are on it. */
static double check_account(const char *study)
{
    const char *trace = trace_text_of(study);
    const double spans = count_lines(trace, SPAN("pair"));
    assert_real(spans + lost_spans_in(trace), figure_of(report_of(study), "pair", "time", "calls"));
    assert_contains(trace, "spans are lost from the timeline of process");
    return spans;
}

TEST(a_crash_keeps_every_span_and_shows_what_was_open)
{
    for (int signal = 9; signal <= 11; signal += 2) {
        const json_t *trace =
            trace_of_run(text_of("act clock 0 thread { begin t tick 1 pop } begin a tick 2 next b "
                                 "tick 3 begin c tick 4 pop raise %d",
                                 signal));
        assert_string_equal(spans_on(trace, "thread 0"), "a 0+2, b (never ended) 2+7, c 5+4");
        assert_string_equal(spans_on(trace, "thread 1"), "t 0+1");
        assert_false(is_complete(notes_of(trace)));
        assert_int_equal(count_warnings(notes_of(trace), "lost-spans"), 0);
    }
}

TEST(what_was_open_in_a_member_of_a_team_is_on_that_members_track)
{
    const json_t *trace = trace_of_run("spans team");
    assert_string_equal(track_of(trace, event_named(trace, "inner (never ended)")), "thread 1");
    assert_contains(spans_on(trace, "thread 1, markers"), "team (never ended)");
}

TEST(a_kill_at_any_moment_loses_at_most_the_call_under_way)
{
    shell("lapwing run -q --timeline -o study spans endless");
    const char *trace = trace_text_of("study");
    const double spans = count_lines(trace, SPAN("pair"));
    const double calls = figure_of(report_of("study"), "all/pair", "time", "calls");
    assert_between(spans, calls - 1, calls + 1);
    assert_true(spans + lost_spans_in(trace) >= calls);
    assert_real(count_lines(trace, SPAN("all (never ended)")), 1);
}

TEST(without_a_supervisor_a_kill_costs_the_last_second_and_says_so)
{
    shell(TIMELINE "act clock 0 begin a tick 1 next b tick 1000000000 next c tick 1 pop raise 9");
    const json_t *trace = trace_of("study");
    assert_int_equal(length_ns(event_named(trace, "a")), 1);
    assert_contains(warning_of(notes_of(trace), "timeline-cut"), "lapwing run");
    assert_false(is_complete(notes_of(trace)));
}

TEST(the_spans_of_a_thread_that_hangs_are_saved_once_while_it_does)
{
    shell_ok("lapwing run -q --timeline -o study act begin a pop await go begin b pop & "
             "for i in $(seq 600); do [ -s study/*.timeline.lwr ] && break; sleep 0.1; done; "
             "cp -r study early; touch go; wait");
    event_named(trace_of("early"), "a");
    const json_t *trace = trace_of("study");
    assert_true(end_ns(event_named(trace, "a")) < start_ns(event_named(trace, "b")));
}

TEST(a_full_disk_stops_the_timeline_and_spares_the_figures)
{
    if (shell("mkdir small && unshare -rm mount -t tmpfs none small").status != 0)
        test_skip("this user cannot mount a tmpfs in a namespace");
    const struct outcome outcome =
        shell_ok("unshare -rm sh -c 'mount -t tmpfs -o size=256k none small && LAPWING_TIMELINE=1 "
                 "LAPWING_OUTPUT=small spans pairs 100000 && cp -r small study'");
    assert_string_equal(outcome.out, "finished\n");
    assert_int_equal(count_in(outcome.err, "\n"), 1);
    assert_contains(outcome.err, "the timeline stops here");
    assert_contains(outcome.err, "No space left");
    assert_true(is_complete(report_of("study")));
    assert_between(check_account("study"), 1, 65536);
}

TEST(a_file_size_limit_stops_the_timeline_and_spares_the_figures)
{
    const struct outcome outcome =
        shell_ok("ulimit -f 600; lapwing run --timeline -o study spans pairs 100000");
    assert_string_equal(outcome.out, "finished\n");
    assert_int_equal(count_in(outcome.err, "the timeline stops here"), 1);
    assert_true(is_complete(report_of("study")));
    assert_between(check_account("study"), 1, 99999);
}

TEST(damage_costs_one_tape_and_its_spans_are_counted)
{
    shell_ok(TIMELINE "act clock 0 loop 20000 { begin pair tick 5000 pop }");
    shell_ok("printf damage | dd of=$(echo study/*.timeline.lwr) bs=1 seek=1000 conv=notrunc");
    assert_between(check_account("study"), 20000 - 8192, 20000 - 8000);
}

TEST(files_joined_twice_over_give_the_same_trace)
{
    shell_ok(TIMELINE "spans pairs 10000 && cat study/*.lwr study/*.lwr > all");
    shell_ok("lapwing export study -f trace > one && lapwing export - -f trace < all | cmp one -");
    assert_real(figure_of(report_of("all"), "pair", "time", "calls"), 10000);
}

TEST(what_has_no_timeline_is_refused_with_the_cure)
{
    shell_ok("lapwing run -q -o plain act begin a pop; " TIMELINE
             "act begin a pop; echo old > out");
    struct outcome outcome = shell("lapwing export plain -f trace -o out");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "no timeline; record one with `lapwing run --timeline`");
    assert_string_equal(read_file("out", NULL), "old\n");
    outcome = shell("lapwing export $(ls study/* | grep -v timeline) -f trace");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "whole folder");
    assert_contains(warning_of(notes_of(trace_of("plain study")), "no-timeline"), "1 of the 2");
}

TEST(a_timeline_without_a_folder_is_refused_with_the_cure)
{
    assert_contains(shell_ok("LAPWING_TIMELINE=1 act begin a pop").err, "set LAPWING_OUTPUT");
    assert_contains(shell_ok("LAPWING_OUTPUT=study LAPWING_TIMELINE=yes act begin a pop").err,
                    "give 0 or 1");
    assert_string_equal(shell_ok("ls study | grep -c .").out, "1\n");
}

TEST(memory_does_not_grow_with_the_spans_and_each_takes_under_12_bytes)
{
    need_plain_build("a sanitizer has memory of its own");
    static const char *const steps[] = {TIMELINE "spans pairs $n", "lapwing report study",
                                        "lapwing export study -f trace > /dev/null"};
    long peaks_kib[2][3];
    for (int large = 0; large < 2; large++) {
        shell_ok("rm -rf study");
        for (int step = 0; step < 3; step++)
            peaks_kib[large][step] =
                shell_ok("n=%d; %s", large ? 1500000 : 1000, steps[step]).peak_rss_kib;
    }
    assert_between(strtod(shell_ok("cat study/* | wc -c").out, NULL) / 1.5e6, 1, 12);
    for (int step = 0; step < 3; step++)
        assert_between((double)(peaks_kib[1][step] - peaks_kib[0][step]), -4096, 8192);
}

TEST(a_workload_that_refuses_its_options_leaves_no_timeline)
{
    write_file("own/libexec/lapwing/bench-picky",
               "#!/bin/sh\nact begin a pop\nls lapwing-results/*\nexit 2\n");
    const struct outcome outcome =
        shell("mkdir own/bin && cp \"$(command -v lapwing)\" own/bin && "
              "chmod +x own/libexec/lapwing/* && own/bin/lapwing bench picky --timeline");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.out, ".timeline.lwr");
    assert_lacks(shell_ok("ls").out, "lapwing-results");
}

TEST(work_that_no_span_has_is_warned_of)
{
    const json_t *trace = trace_of_run("act begin a bytes 5 adopted { begin b bytes 7 pop } pop");
    assert_int_equal(count_warnings(notes_of(trace), "work-without-span"), 0);
    trace = trace_of_run("act begin a bytes 5 adopted { bytes 7 } pop");
    assert_contains(warning_of(notes_of(trace), "work-without-span"), "lw_adopt");
    assert_contains(arguments_of(event_named(trace, "a")), "\"bytes\":5}");
}
