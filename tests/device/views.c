/* Cores against laps, in the report and in `lapwing top`. */
#include "helpers.h"

/* Core 0 works for 100 ticks and waits for 300. Core 1 works for 400. */
#define TWO_CORES                                                                                  \
    "cores=2 open start a=60 b=300 c=40 finish at=1 start a=180 b=0 c=220 finish close"

static const char *text_report(const char *script, const char *options)
{
    shell_ok("rm -rf out && lapwing run -o out -- laps_64 %s", script);
    return squeezed(shell_ok("lapwing report out %s", options).out);
}

TEST(the_report_sets_cores_against_laps_with_imbalance_and_waiting)
{
    const char *text = text_report("emulated " TWO_CORES, "--by core");
    assert_contains(text, " model: cycles per launch emulated\n"
                          " time is missing: the core's frequency is unknown");
    assert_contains(text, " core waiting* working a b* c\n"
                          " 0 75.0% 100 60 300 40\n"
                          " 1 0.0% 400 180 0 220\n"
                          " mean 37.5% 250 120 150 130\n"
                          " imbalance 60.0% 50.0% 100.0% 69.2%\n"
                          " share 62.5% 30.0% 37.5% 32.5%\n");
}

TEST(the_table_is_in_seconds_where_it_can_be_unless_cycles_are_asked_for)
{
    const char *script = "hz=1000 rep begin " TWO_CORES " end done";
    const char *text = text_report(script, "--by core");
    assert_contains(text, " model, inside host: time per repetition\n");
    assert_contains(text, " 0 75.0% 100 ms 60.0 ms 300 ms 40.0 ms\n");
    assert_contains(text_report(script, "--by core --metric cycles"), " 0 75.0% 100 60 300 40\n");
}

TEST(long_laps_are_in_millions_and_short_ones_beside_them_keep_their_digits)
{
    const char *text = text_report("open start a=1234000000 b=5670000 c=89 finish", "--by core");
    assert_contains(text, " model: millions of cycles per launch\n");
    assert_contains(text, " 0 0.5% 1,234 1,234 5.67 0.000089\n");
}

TEST(a_summary_puts_the_time_of_a_device_first_and_gives_a_reason_once)
{
    assert_contains(squeezed(shell_ok("laps_pending").err), " 2.05 GB/s"); /* 4,096 B in 2 us */
    const char *text = shell_ok("laps_64 " TWO_CORES).err;
    assert_int_equal(count_in(text, "frequency is unknown"), 1);
    assert_int_equal(count_in(text, "missing: as above"), 2);
}

TEST(a_lap_that_outlasts_its_repetition_has_no_share_of_it)
{
    assert_contains(text_report("hz=1 rep open start a=30000 finish close done", ""),
                    " a 1 8.33 h\n");
}

TEST(a_hidden_lap_still_counts_in_the_waiting_share)
{
    assert_contains(text_report(TWO_CORES, "--by core --phase a"),
                    " core waiting* working a\n 0 75.0% 100 60\n");
}

TEST(a_core_shows_its_own_flags_and_no_figure_for_a_lap_that_it_lacks)
{
    const char *text =
        text_report("cores=2 open start a=1 c=2 finish at=1 start c=4 publish", "--by core");
    assert_contains(text, " 0 3 1 2\n 1 4 - 4 partial\n");
}

TEST(a_lap_that_one_core_takes_for_all_is_an_imbalance)
{
    const char *text =
        text_report("cores=2 open start a=60 c=20 finish at=1 start c=20 finish", "--by core");
    assert_contains(text, " mean 50 30 20\n imbalance 60.0% 100.0% 0.0%\n");
    text = text_report("cores=2 open start a=60 c=20 finish at=1 start a=60 publish", "--by core");
    assert_contains(text, " mean 70 60 20\n imbalance 14.3% 0.0% -\n");
}

TEST(lanes_are_kept_apart_or_averaged)
{
    const char *script = "lanes=2 open start a=10 b=30 finish at=1 start a=30 b=10 finish";
    assert_contains(text_report(script, "--by core,lane"),
                    " 0.0 75.0% 10 10 30\n 0.1 25.0% 30 30 10\n");
    assert_contains(text_report(script, "--by lane"),
                    " lane waiting* working a b*\n 0 75.0% 10 10 30\n");
    assert_contains(text_report(script, "--by core"), " 0 50.0% 20 20 20\n");
}

/* Runs `commands` while the process $! waits at the `hold` in its script. "echo >&3" lets it go. */
static struct outcome while_held(const char *program, const char *commands)
{
    return shell_ok("mkfifo gate; %s <gate >/dev/null 2>&1 & exec 3>gate; "
                    "until [ -e holding ]; do sleep 0.01; done; %s\n"
                    "status=$?; exec 3>&-; wait; exit $status",
                    program, commands);
}

TEST(top_prints_plain_tables_of_a_program_that_was_given_no_setting)
{
    const char *text = squeezed(
        while_held("laps_64 value=7 " TWO_CORES " odd hold end", "lapwing top -n 1 $!").out);
    assert_contains(text, "laps_64 process ");
    assert_contains(text, " x\\x1b[2Jy 0 open");
    assert_contains(text, " score 7\n");
    assert_contains(text, " 0 75.0% 100 60 300 40\n");
    assert_contains(text, " imbalance 60.0% 50.0% 100.0% 69.2%\n");
    assert_lacks(text, "\033");
}

TEST(top_adds_up_all_repetitions_and_shows_a_supervised_program_once)
{
    const char *pass = "rep begin a=5 publish collect end done";
    const char *text = squeezed(
        while_held(text_of("lapwing run -o out -- laps_64 open start %s %s %s rep hold done", pass,
                           pass, pass),
                   "lapwing top -n 1 $!")
            .out);
    assert_int_equal(count_in(text, " process "), 1);
    assert_contains(text, " (repetition) 3 ");
    assert_contains(text, " host 3 ");
    assert_contains(text, " 0 15 15\n");
}

TEST(top_follows_a_program_to_its_last_figures_and_ends_with_it)
{
    const char *text = squeezed(
        while_held("laps_64 open start a=1 publish collect hold a=41 finish",
                   "lapwing top -d 0.01 $! >pages 3>&- & until [ -s pages ]; do sleep 0.01; done; "
                   "echo >&3; wait $! && cat pages")
            .out);
    assert_contains(text, " 0 1 1\n");
    assert_int_equal(count_in(text, " ended\n"), 1);
    assert_contains(strstr(text, " ended\n"), " 0 42 42\n");
}

TEST(top_finds_programs_by_itself_or_says_that_there_is_none)
{
    const char *alone = "unshare --user --map-root-user --pid --fork --mount-proc";
    if (shell("%s true", alone).status != 0)
        test_skip("the kernel gives no process namespace, so other programs would be found too");
    const struct outcome none = shell("%s lapwing top", alone);
    assert_int_equal(none.status, 2);
    assert_contains(none.err, "no measured program");
    write_file("inside", "mkfifo gate; laps_64 begin hold end <gate & exec 3>gate\n"
                         "until [ -e holding ]; do sleep 0.01; done; lapwing top -n 1\n");
    assert_contains(squeezed(shell_ok("%s sh inside", alone).out), " host 0 open");
}

TEST(top_refuses_senseless_arguments)
{
    static const char *const cases[][2] = {{"-d 0", "--interval takes seconds"},
                                           {"-n 0", "--count"},
                                           {"solver", "PID"},
                                           {"2147483647", "no process 2147483647"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome run = shell("lapwing top %s", cases[i][0]);
        assert_int_equal(run.status, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

TEST(top_fills_a_terminal_and_quits_on_q)
{
    need_program("tmux");
    write_file("watch",
               "t='tmux -S socket -f /dev/null'\n"
               "await() { n=0; until $t capture-pane -p >seen; grep -q \"$1\" seen; do\n"
               "    n=$((n + 1)); [ $n -lt 1200 ] || exit 1; sleep 0.05; done; cat seen; }\n"
               "trap '$t kill-server' EXIT\n"
               "$t new-session -d -x 90 -y 20 \"lapwing top $1; echo status \\$?; cat\"\n"
               "await '75.0%'; $t send-keys q; await 'status 0'\n");
    const char *text = squeezed(while_held("laps_64 " TWO_CORES " hold", "sh watch $! 3>&-").out);
    assert_contains(text, "lapwing top 1 running every 1 s q quits");
    assert_contains(text, " 0 75.0% 100 60 300 40\n");
}
