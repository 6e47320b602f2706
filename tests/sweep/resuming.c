#include "support/test.h"

static void write_program(const char *version)
{
    write_file("program", text_of("#!/bin/sh\necho %s$1 >> ran\n", version));
    shell_ok("chmod +x program");
}

/* The lines since the last call, sorted. */
static const char *take(const char *file)
{
    return shell_ok("touch %s; sort %s | xargs; rm %s", file, file, file).out;
}

static size_t count_launches(const char *input)
{
    return json_array_size(json_object_get(report_of(input), "launches"));
}

TEST(run_again_it_does_only_what_is_missing)
{
    write_program("a");
    shell_ok("lapwing sweep -o s -n 2 -p n=1,2 -p m=0 ./program {n}");
    assert_string_equal(take("ran"), "a1 a1 a2 a2\n");
    shell_ok("touch program; lapwing sweep -o s -n 2 -p m=0 -p n=2,1 ./program {n}");
    assert_string_equal(take("ran"), "\n");
    shell_ok("lapwing sweep -o s -n 3 -p n=1..3 -p m=0 ./program {n}");
    assert_string_equal(take("ran"), "a1 a2 a3 a3 a3\n");
    assert_int_equal(count_launches("s"), 9);
}

TEST(a_changed_program_is_measured_again_and_its_old_launches_are_kept_apart)
{
    static const char *const commands[] = {"./program {n}", "sh program {n}",
                                           "env A=1 ./program {n}", "sh -c 'true && ./program {n}'",
                                           "--watch program sh -c '. ./prog?am' sh {n}"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *sweep = text_of("lapwing sweep -o s%zu -q -n 1 -p n=1,2 %s", i, commands[i]);
        write_program("a");
        shell_ok("%s", sweep);
        write_program("b");
        assert_contains(shell_ok("%s", sweep).err,
                        "program has changed: 2 earlier launches set aside");
        assert_string_equal(take("ran"), "a1 a2 b1 b2\n");
        assert_int_equal(count_launches(text_of("s%zu", i)), 2);
        assert_int_equal(count_launches(text_of("s%zu/.superseded", i)), 2);
    }
}

TEST(an_interpreters_script_is_found_behind_options_with_values)
{
    static const char *const commands[] = {"bash -euo pipefail",
                                           "bash +o posix -O extglob",
                                           "bash --rcfile /dev/null",
                                           "sh -o errexit -u",
                                           "./perl -MDBI",
                                           "./perl -wI lib"};
    write_file("perl", "#!/bin/sh\n");
    shell_ok("chmod +x perl");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *sweep = text_of("lapwing sweep -o s%zu -q -n 1 -- %s script", i, commands[i]);
        shell_ok("echo true > script; %s", sweep);
        assert_contains(shell_ok("echo : > script; %s", sweep).err, "script has changed");
    }
}

TEST(a_rebuilt_binary_is_noticed_unless_changes_are_ignored)
{
    shell_ok("cp /bin/true program; lapwing sweep -o s -n 1 ./program; cp /bin/echo program");
    assert_contains(shell_ok("lapwing sweep -o s -n 1 --ignore-changes ./program").err,
                    "nothing is missing");
    assert_contains(shell_ok("lapwing sweep -o s -n 1 --dry-run ./program").err,
                    "would be set aside");
    assert_contains(shell_ok("lapwing sweep -o s -n 1 ./program").err, "./program has changed");
}

TEST(a_launch_made_while_changes_were_ignored_still_knows_its_program)
{
    write_file("program", "[ $LAPWING_ROUND != 2 ] || echo '# more' >> program\n");
    shell_ok("lapwing sweep -o s -q -n 3 --ignore-changes sh program");
    assert_contains(shell_ok("lapwing sweep -o s -n 3 --dry-run sh program").err,
                    "2 earlier launches would be set aside");
}

TEST(versions_at_different_points_stay_side_by_side)
{
    write_program("a");
    shell_ok("lapwing sweep -o s -n 1 -p version=old ./program");
    write_program("b");
    assert_contains(shell_ok("lapwing sweep -o s -n 1 -p version=new ./program").err,
                    "keeps 1 launch of an earlier ./program");
    assert_contains(shell("lapwing compare --across version s").out,
                    "version=new against version=old");
}

TEST(a_program_that_changes_under_way_stops_the_sweep)
{
    write_file("program", "[ $LAPWING_ROUND != 2 ] || echo '# more' >> program\n");
    const struct outcome outcome = shell("lapwing sweep -o s -n 4 sh program");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "./program changed while the sweep ran");
    assert_int_equal(count_launches("s"), 2);
}

TEST(a_commands_own_output_is_no_change)
{
    const char *sweep = "lapwing sweep -o s -n 2 -p p=true,echo -- cp /bin/{p} copy";
    shell_ok("%s", sweep);
    assert_contains(shell_ok("%s", sweep).err, "nothing is missing");
}

TEST(another_command_at_the_same_point_is_refused_until_it_is_redone)
{
    assert_int_equal(shell("lapwing sweep -o s -n 1 -p n=1 false {n}").status, 1);
    shell_ok("lapwing sweep -o s -n 1 -p n=1 echo {n}");
    const struct outcome outcome = shell("lapwing sweep -o s -n 1 -p n=1 -e A=2 echo {n}");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "ran with `echo 1`, and these would run with `A=2 echo 1`");
    assert_int_equal(shell("lapwing sweep -o s -n 1 -p n=1 --reps 3 echo {n}").status, 2);
    assert_contains(shell("lapwing sweep -o s -n 2 -p n=1 --dpu echo {n}").err, "run with `--dpu`");
    shell_ok("lapwing sweep -o s -n 1 -p n=1 -e A=2 --redo echo {n}");
    assert_int_equal(count_launches("s"), 1);
}

TEST(a_record_that_was_cut_short_is_measured_again)
{
    shell_ok("lapwing sweep -o s -n 2 true; truncate -s -20 $(ls s/* | head -n 1)");
    assert_real(figure_of(report_of("s"), "", "time", "samples"), 1);
    shell_ok("lapwing sweep -o s -n 2 true");
    assert_real(figure_of(report_of("s"), "", "time", "samples"), 2);
    assert_true(is_complete(report_of("s")));
}

TEST(a_failed_step_costs_only_its_own_launches)
{
    const struct outcome outcome = shell("lapwing sweep -o s -q -n 2 -p t=1..4 --build 'echo {t} "
                                         ">> built; [ {t} != 1 ] || ! echo no compiler' "
                                         "--setup '[ {t} != 2 ]' --cleanup 'echo {t} >> cleaned; [ "
                                         "{t} != 3 ]' -- sh -c 'echo {t} >> ran'");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the build at t=1 exited with status 1\n    no compiler\n");
    assert_contains(outcome.err, "the clean-up at t=3 exited");
    assert_int_equal(count_in(take("built"), "1"), 1);
    assert_string_equal(take("ran"), "3 3 4 4\n");
    assert_string_equal(take("cleaned"), "2 2 3 3 4 4\n");
    json_t *report = report_of("s");
    assert_int_equal(json_array_size(rows_of(report, "", "time")), 2);
    assert_int_equal(count_warnings(report, "launch-left-out"), 4);
    assert_contains(json_text(report), "at t=2 did not run, since the set-up exited with status 1");
}
