#include "support/test.h"

#include <sched.h>

static const char *parameters_of(const json_t *row)
{
    return json_text(json_object_get(row, "parameters"));
}

/* Such as a zombie that the system has yet to reap. */
static void assert_ends(const char *pid_file)
{
    shell_ok("pid=$(cat %s); for i in $(seq 1000); do "
             "grep -qs '^State:.[^Z]' /proc/$pid/status || exit 0; sleep 0.02; done; exit 1",
             pid_file);
}

TEST(a_launchs_parameters_are_on_all_its_samples)
{
    shell_ok("lapwing sweep -o s -n 2 -p n=30,10 -- act clock 0 begin load tick {n} pop "
             "int m 7 int n {n} repeat K 1 3 { begin step tick {n} pop }");
    json_t *report = report_of("s");
    assert_int_equal(count_warnings(report, NULL), 0);
    json_t *step = json_array_get(rows_of(report, "step", "time"), 1);
    assert_string_equal(parameters_of(step), "{\"n\":30,\"m\":7}");
    assert_real(number_in(step, "samples"), 6);
    assert_real(number_in(step, "median"), 30e-9);
    assert_string_equal(parameters_of(json_array_get(rows_of(report, "load", "time"), 0)),
                        "{\"n\":10}");
    assert_string_equal(parameters_of(json_array_get(rows_of(report, "", "memory:peak_rss"), 0)),
                        "{\"n\":10}");
}

TEST(a_program_that_gives_a_parameter_another_value_keeps_both)
{
    shell_ok("lapwing sweep -o s -n 1 -p n=1000 -- act int n 1024 begin step pop");
    json_t *report = report_of("s");
    assert_string_equal(parameters_of(row_of(report, "step", "time")),
                        "{\"n\":1000,\"program_n\":1024}");
    assert_contains(warning_of(report, "parameter-renamed"), "program_n");
}

TEST(printed_lines_become_samples_of_their_launch)
{
    write_file("program", "echo noise; echo listening on [::]:80\n"
                          "printf '[::] K | type=int | ms=%s' $1; sleep 0.01; echo 0\n"
                          "head -c 3000000 /dev/zero; echo\n"
                          "echo \"[::] K | type=int | ms=${1}2\" >&2\n"
                          "printf '[::] K | type=int | ms=9'");
    assert_lacks(shell_ok("lapwing sweep -o s -n 3 -p n=4 -- sh program {n}").out, "noise");
    json_t *report = report_of("s"), *row = row_of(report, "", "ms");
    assert_string_equal(parameters_of(row), "{\"n\":4,\"type\":\"int\"}");
    assert_real(number_in(row, "samples"), 6);
    assert_real(number_in(row, "min"), 40);
    assert_real(number_in(row, "max"), 42);
    assert_int_equal(json_array_size(json_object_get(report, "launches")), 3);
    assert_int_equal(count_warnings(report, NULL), 1);
    assert_contains(warning_of(report, "cut-line"), "3 lines set aside");
}

TEST(lapwings_own_lines_do_not_count_twice)
{
    shell_ok("LAPWING_LOG=dfatool lapwing sweep -o s -n 1 -- act repeat K 0 3 { begin x pop }");
    assert_contains(shell_ok("lapwing report s").out, "(3 repetitions)");
}

TEST(a_lapwing_command_joins_the_sweeps_launch)
{
    shell_ok("lapwing sweep -o s -n 2 -p r=3 -- lapwing run --reps {r} act repeat K 0 1 { begin x "
             "pop }");
    assert_real(figure_of(report_of("s"), "x", "time", "samples"), 6);
    assert_string_equal(shell_ok("ls").out, "s\n");
}

TEST(of_ten_launches_one_fails_and_one_hangs_and_eight_count)
{
    write_file("program",
               "echo '[::] L | | v='$LAPWING_ROUND\n"
               "act clock 0 repeat K 0 2 { begin x tick 5 pop }\n"
               "case $LAPWING_ROUND in 3) echo out of luck >&2; exit 1;; 6) exec sleep 600;; esac");
    const struct outcome outcome =
        shell("lapwing sweep -o s -q -n 10 --timeout 4 -p n=1 -- sh program");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "launch 3 at n=1 exited with status 1\n    out of luck\n");
    assert_contains(outcome.err, "launch 6 at n=1 timed out after 4 s");
    json_t *report = report_of("s");
    assert_real(figure_of(report, "x", "time", "samples"), 16);
    assert_real(figure_of(report, "", "memory:peak_rss", "samples"), 8);
    assert_real(figure_of(report, "", "v", "total"), 55 - 3 - 6);
    assert_int_equal(count_warnings(report, "launch-left-out"), 2);
    assert_int_equal(count_warnings(report, NULL), 2);
    assert_false(is_complete(report));
    assert_string_equal(shell_ok("lapwing export s --metric memory:peak_rss | wc -l").out, "9\n");
    assert_contains(shell("lapwing compare s s --metric v").out, "8, 8");
    shell_ok("lapwing export s --with-failed -o all.csv");
    assert_real(figure_of(report_of("all.csv"), "", "memory:peak_rss", "samples"), 8);
}

TEST(a_crash_is_listed_with_its_open_phase)
{
    assert_int_equal(shell("lapwing sweep -o s -n 1 -- act begin solve raise 9").status, 1);
    const char *warning = warning_of(report_of("s"), "launch-left-out");
    assert_contains(warning, "signal 9");
    assert_contains(warning, "in phase \"solve\"");
}

TEST(a_failed_check_gives_status_1)
{
    const struct outcome outcome =
        shell("lapwing sweep -o s -q -n 1 -- act repeat K 0 1 { check 0 }");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "a check failed");
    assert_int_equal(shell("lapwing sweep -o t -q -n 1 -- act check 0").status, 1);
}

TEST(a_failed_check_outlasts_running_the_sweep_again)
{
    static const char sweep[] =
        "lapwing sweep -o s -q -n 1 -p ok=%s -- act repeat K 0 1 { check {ok} }";
    assert_int_equal(shell(sweep, "0,1").status, 1);
    const struct outcome again = shell(sweep, "0,1");
    assert_int_equal(again.status, 1);
    assert_contains(again.err, "a check failed");
    assert_int_equal(shell(sweep, "1").status, 0);
}

TEST(a_time_out_ends_all_that_the_launch_started)
{
    write_file("program",
               "trap '' TERM; sleep 600 & echo $! > near; setsid sleep 600 & echo $! > far; wait");
    assert_int_equal(shell("lapwing sweep -o s -n 1 --timeout 2 -- sh program").status, 1);
    assert_ends("near");
    assert_ends("far");
}

/* Read from its first ")", this name would say that the process is a child of process 1. */
TEST(a_time_out_finds_a_process_whatever_its_name)
{
    shell_ok("cp \"$(command -v sh)\" ') S 1 1 ('");
    write_file("program", "setsid './) S 1 1 (' -c 'sleep 600 & echo $! > far; wait' & wait");
    assert_int_equal(shell("lapwing sweep -o s -n 1 --timeout 2 -- sh program").status, 1);
    assert_ends("far");
}

TEST(an_interrupted_sweep_cleans_up_and_loses_no_finished_launch)
{
    write_file("program", "echo $1 >> ran; [ $1 != 3 ] || [ -e pid ] || { echo $$ > pid; kill "
                          "-$SIGNAL $PPID; exec sleep 600; }");
    static const char *const signals[] = {"TERM", "KILL"};
    for (int i = 0; i < 2; i++) {
        const char *sweep = text_of(
            "SIGNAL=%s lapwing sweep -o s -q -n 1 -p n=1..4 --cleanup 'echo {n} >> cleaned' "
            "-- sh program {n}",
            signals[i]);
        assert_int_equal(shell("rm -rf s pid ran cleaned; %s", sweep).status, i == 0 ? 143 : 137);
        assert_ends("pid");
        assert_string_equal(read_file("cleaned", NULL), i == 0 ? "1\n2\n3\n" : "1\n2\n");
        assert_int_equal(json_array_size(rows_of(report_of("s"), "", "time")), 2);
        shell_ok("%s", sweep);
        assert_string_equal(read_file("ran", NULL), "1\n2\n3\n3\n4\n");
        assert_true(is_complete(report_of("s")));
    }
}

TEST(a_hang_up_does_not_end_a_sweep_under_nohup)
{
    shell_ok("nohup lapwing sweep -o s -n 2 -- sh -c 'kill -HUP $PPID'");
    assert_real(figure_of(report_of("s"), "", "time", "samples"), 2);
}

TEST(a_launch_is_left_out_if_the_sweep_was_suspended_during_it)
{
    assert_int_equal(
        shell("lapwing sweep -o s -n 1 -- sh -c 'kill -STOP $PPID; kill -CONT $PPID'").status, 1);
    assert_contains(warning_of(report_of("s"), "launch-left-out"), "suspended");
}

TEST(every_launch_starts_from_the_same_state)
{
    const char *probe = "sh -c 'ulimit -n; cat; ls /proc/$$/fd; exec grep -E "
                        "\"Sig(Blk|Ign)|Cpus_allowed:\" /proc/self/status'";
    /* The C library keeps signal 33 for its threads, of which a sanitizer starts one. */
    const char *low_signals = "sed -E 's/^(Sig...:).{9}/\\1/'";
    const char *plain = shell_ok("ulimit -Sn 300; %s | %s", probe, low_signals).out;
    const char *sweep = "echo input | lapwing sweep -o s -q -n 2 --show-output";
    assert_contains(plain, "SigIgn");
    assert_string_equal(shell_ok("ulimit -Sn 300; %s %s | %s", sweep, probe, low_signals).out,
                        text_of("%s%s", plain, plain));
}

TEST(pinning_holds_the_command_and_not_the_steps)
{
    const int cpu = sched_getcpu();
    const char *probe = "grep Cpus_allowed_list /proc/self/status";
    const struct outcome outcome =
        shell_ok("lapwing sweep -o s -q -n 2 --show-output -p c=%d --pin {c} --cleanup '%s' %s",
                 cpu, probe, probe);
    assert_int_equal(count_in(outcome.out, text_of(":\t%d\n", cpu)), 2);
    assert_int_equal(count_in(outcome.err, shell_ok("%s", probe).out), 2);
    assert_contains(shell_ok("lapwing report s -f json").out, text_of("\"affinity\": \"%d\"", cpu));
}

TEST(a_terminal_gets_a_bar_with_the_time_left)
{
    need_program("script");
    const char *screen = shell_ok("TERM=xterm script -qec 'lapwing sweep -o s -n 1 -p n=1,2 -e "
                                  "N={n} sleep 0.25' /dev/null")
                             .out;
    assert_contains(screen, "[##########..........] 1 of 2 launches, ");
    assert_contains(screen, " s left  n=2");
    assert_lacks(shell_ok("lapwing sweep -o t -n 2 true").err, "\r");
}

TEST(the_same_output_of_failures_is_shown_once)
{
    const struct outcome sweep =
        shell("lapwing sweep -q -o s -n 3 -p n=1,2 -- sh -c 'echo broken at {n} >&2; exit 1'");
    assert_int_equal(count_in(sweep.err, "exited with status 1"), 6);
    assert_int_equal(count_in(sweep.err, "    broken at 1\n"), 1);
    assert_int_equal(count_in(sweep.err, "    broken at 2\n"), 1);
}

TEST(a_commands_peak_memory_does_not_grow_with_the_length_of_the_sweep)
{
    need_plain_build("a sanitizer keeps what is freed");
    /* The supervisor's own pages are what a small command's peak starts from. */
    const char *probe = "sh -c 'case $LAPWING_ROUND in 20|400) "
                        "grep RssAnon /proc/$PPID/status >> kib; esac'";
    shell_ok("lapwing sweep -q -n 400 -o \"$(printf '%%0200d/%%0200d' 0 0)\" %s", probe);
    assert_string_equal(shell_ok("awk 'NR == 2 { print $2 - first < 64 } { first = $2 }' kib").out,
                        "1\n");
}
