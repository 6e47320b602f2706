#include "support/test.h"

TEST(the_command_keeps_its_streams_and_its_status)
{
    const struct outcome outcome =
        shell("echo in | lapwing run -- sh -c 'cat; echo err >&2; exit 7'");
    assert_int_equal(outcome.status, 7);
    assert_string_equal(outcome.out, "in\n");
    assert_contains(outcome.err, "err\n");
    assert_contains(outcome.err, "memory:peak_rss");
    assert_contains(outcome.err, "exited with status 7");
}

TEST(the_command_gets_no_descriptor_or_signal_mask_of_ours)
{
    need_plain_build("a sanitizer starts threads and sets signals of its own");
    const char *probe = "sh -c 'ls /proc/$$/fd; exec grep -E \"Sig(Blk|Ign)\" /proc/self/status'";
    assert_string_equal(shell_ok("lapwing run %s", probe).out, shell_ok("%s", probe).out);
}

TEST(any_command_gets_its_time_and_memory)
{
    json_t *report = measure("scene touches_memory 64");
    const double processor = figure_of(report, "", "cpu:user_time", "total") +
                             figure_of(report, "", "cpu:system_time", "total");
    assert_between(processor, 0.099, figure_of(report, "", "time", "total") + 0.02);
    assert_true(json_is_null(json_object_get(row_of(report, "", "time"), "benchmark")));
    assert_between(figure_of(report, "", "memory:peak_rss", "max") / (1 << 20), 64,
                   strlen(TEST_SANITIZE) > 0 ? 1000 : 70);
}

TEST(each_run_without_a_folder_gets_a_new_one_and_says_where)
{
    const char *err = shell_ok("lapwing run true && lapwing run true").err;
    assert_int_equal(count_in(err, "the records are in lapwing-results/"), 2);
    assert_string_equal(shell_ok("ls lapwing-results | wc -l").out, "2\n");
    assert_real(figure_of(report_of("lapwing-results"), "", "time", "samples"), 2);
}

TEST(a_run_reports_its_own_launch_and_not_the_study)
{
    shell_ok("lapwing run -o r act begin earlier pop");
    assert_lacks(shell_ok("lapwing run -o r sh -c 'cd / && act begin later pop'").err, "earlier");
    assert_real(figure_of(report_of("r"), "later", "time", "calls"), 1);
}

TEST(a_command_that_cannot_run_is_named_and_leaves_nothing)
{
    struct outcome outcome = shell("lapwing run no-such-program");
    assert_int_equal(outcome.status, 127);
    assert_contains(outcome.err, "no-such-program: it is not on the PATH");
    outcome = shell("touch plain; lapwing run ./plain");
    assert_int_equal(outcome.status, 126);
    assert_contains(shell("chmod +x plain; lapwing run plain").err, "write ./plain");
    assert_string_equal(shell_ok("ls").out, "plain\n");
}

TEST(under_mpi_only_rank_0_prints)
{
    assert_contains(shell_ok("PMI_RANK=0 lapwing run -o r true").err, "(launch)");
    assert_string_equal(shell_ok("PMI_RANK=1 lapwing run -o r true").err, "");
}

static const char *const alone_or_rank[] = {"", "LAPWING_JOB=$PWD PMI_SIZE=2 PMI_RANK=1"};

/* Runs a script in bash on a terminal, and types Ctrl-C there once it has written to `up`. */
static void interrupt(const char *script)
{
    need_program("script");
    need_program("bash");
    write_file("keyboard", script);
    shell("rm -f up; mkfifo up; (read -r line <up; printf '\\003') | SHELL=/bin/sh "
          "timeout 60 env --default-signal=INT script -qec 'exec bash keyboard' /dev/null");
}

TEST(ctrl_c_reaches_a_command_that_has_left_the_process_group)
{
    write_file("program", "trap 'touch heard; exit' INT; echo >up\n"
                          "for i in $(seq 300); do sleep 0.1; done");
    for (size_t i = 0; i < 2; i++) {
        interrupt(text_of("%s lapwing run -q -o r setsid sh program; true", alone_or_rank[i]));
        shell_ok("rm heard");
    }
}

/*
 * Two signals that come close together count as one, so the supervisor is stopped until the
 * command has heard the keyboard. SIGUSR1 then comes behind whatever is passed on.
 */
TEST(ctrl_c_reaches_a_command_only_once)
{
    write_file("program", "trap 'echo INT >>heard' INT; trap 'echo USR1 >>heard; exit' USR1\n"
                          "nap() { sleep 0.05; [ $((naps += 1)) -lt 600 ] || exit; }\n"
                          "naps=0; kill -STOP $PPID; echo >up\n"
                          "until [ -s heard ]; do nap; done\n"
                          "kill -CONT $PPID; sh -c 'kill -USR1 $FRONT'\n"
                          "while :; do nap; done");
    for (size_t i = 0; i < 2; i++) {
        interrupt(text_of("%s sh -c 'FRONT=$$ exec lapwing run -q -o r sh program'; true",
                          alone_or_rank[i]));
        assert_string_equal(shell_ok("cat heard && rm heard").out, "INT\nUSR1\n");
    }
}

TEST(ctrl_c_ends_a_loop_of_runs_after_the_report)
{
    for (size_t i = 0; i < 2; i++) {
        interrupt(text_of("%s lapwing run -o r%zu sh -c 'echo >up; exec sleep 30' 2>>report; "
                          "touch went-on",
                          alone_or_rank[i], i));
        shell_ok("[ ! -e went-on ]");
    }
    assert_contains(read_file("report", NULL), "SIGINT");
}
