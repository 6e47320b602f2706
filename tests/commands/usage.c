#include "support/test.h"

TEST(every_command_has_help)
{
    char *names = (char *)shell_ok("lapwing --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'").out;
    assert_contains(names, "report\n");
    for (const char *name; (name = strsep(&names, "\n")) && *name;)
        assert_contains(shell_ok("lapwing %s --help", name).out,
                        text_of("Usage: lapwing %s", name));
}

TEST(bad_usage_names_the_cause_and_exits_2)
{
    const char *const mistakes[][2] = {
        {"repotr", "did you mean report?"},
        {"report", "needs an INPUT"},
        {"report nothing", "nothing: No such file"},
        {"report x --formt json", "did you mean --format?"},
        {"report x --format pdf", "not \"pdf\""},
        {"report x --by colour", "not \"colour\""},
        {"run", "needs a command"},
        {"run --reps 0 true", "--reps takes a whole number"},
        {"bench", "choose from copy, count"},
        {"bench cuont", "no workload \"cuont\""},
        {"bench count --threads 0", "--threads takes a whole number"},
        {"bench count --device abacus", "not \"abacus\""},
        {"bench count --elements 9000000000000000", "lower --elements"},
        {"bench count --reps", "--reps needs a value"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const struct outcome outcome = shell("lapwing %s", mistakes[i][0]);
        assert_contains(outcome.err, mistakes[i][1]);
        assert_int_equal(outcome.status, 2);
        assert_string_equal(outcome.out, "");
    }
    assert_string_equal(shell_ok("ls").out, "");
}

TEST(a_report_that_cannot_be_written_fails)
{
    const struct outcome outcome = shell("lapwing run -q -o r true; lapwing report r >/dev/full");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "cannot write");
}

TEST(many_warnings_of_one_code_are_counted_and_not_printed)
{
    const struct outcome outcome =
        shell_ok("for n in 1 2 3 4 5 6 7 8; do "
                 "printf '[::] B | n=%%d | t=1\\n[::] B | n=1 | t=1,5\\n' $n >$n.log; "
                 "done; lapwing export ?.log");
    assert_int_equal(count_in(outcome.err, "\n"), 6);
    assert_contains(outcome.err, "and 3 more with the code decimal-comma");
}

TEST(an_interrupted_command_leaves_no_temporary_file)
{
    const struct outcome outcome = shell("mkfifo in; lapwing report in -o out & exec 3>in; "
                                         "ls -A | grep -c lapwing-; kill $!; wait $!");
    assert_int_equal(outcome.status, 143);
    assert_string_equal(outcome.out, "1\n");
    assert_string_equal(shell_ok("ls -A").out, "in\n");
}

TEST(output_to_dev_stdout_keeps_what_else_is_in_that_file)
{
    write_file("in", "[::] B | n=1 | t=1\n");
    shell_ok(
        "{ echo first; lapwing query in 'SELECT 7 AS x' -f csv -o /dev/stdout; echo last; } >out");
    assert_string_equal(read_file("out", NULL), "first\nx\n7\nlast\n");
    shell_ok("lapwing query in 'SELECT 7 AS x' -f csv -o out >>out");
    assert_string_equal(read_file("out", NULL), "x\n7\n");
}

TEST(list_takes_a_star_anywhere_and_says_when_nothing_fits)
{
    assert_contains(shell_ok("lapwing list 'cp*_time'").out, "cpu:user_time");
    assert_contains(shell_ok("lapwing list 'none*'").err, "no listed counter");
}
