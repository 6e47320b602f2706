/* Every launch must meet the program of its own build. */
#include "support/test.h"

static const char *sorted(const char *file)
{
    return shell_ok("sort %s | xargs", file).out;
}

#define BUILD(name)                                                                                \
    "--build 'echo {t} >> built; echo \"echo {t}-\\$1\\$2 >> ran\" > " name "; chmod +x " name "'"

TEST(builds_into_one_file_are_repeated_so_that_each_launch_has_its_own)
{
    const char *sweep = "lapwing sweep -o s -n 3 -p n=1,2 -p t=true,false " BUILD(
        "program") " -- ./program {t} {n}";
    shell_ok("%s", sweep);
    assert_string_equal(shell_ok("sort ran | uniq -c | xargs").out,
                        "3 false-false1 3 false-false2 3 true-true1 3 true-true2\n");
    assert_between((double)count_in(read_file("built", NULL), "\n"), 4, 6);
    assert_contains(shell_ok("%s", sweep).err, "nothing is missing");
}

TEST(builds_into_files_of_their_own_run_once)
{
    shell_ok("lapwing sweep -o s -n 3 -p n=1,2 -p t=a,b " BUILD(
        "program-{t}") " -- ./program-{t} {t} {n}");
    assert_string_equal(sorted("built"), "a b\n");
    assert_string_equal(shell_ok("sort ran | uniq -c | xargs").out,
                        "3 a-a1 3 a-a2 3 b-b1 3 b-b2\n");
}

TEST(a_changed_source_is_noticed_through_its_build)
{
    const char *sweep =
        "lapwing sweep -o s -n 1 -p t=a,b --build 'cp source-{t} program' -- sh program";
    shell_ok("echo 'echo a >> ran' > source-a; echo 'echo b >> ran' > source-b; %s", sweep);
    shell_ok("echo 'echo c >> ran' > source-b; %s", sweep);
    assert_string_equal(sorted("ran"), "a b c\n");
}

TEST(builds_that_share_a_watched_file_are_repeated)
{
    write_file("host", "#!/bin/sh\necho $1=$(cat library) >> ran\n");
    shell_ok("chmod +x host; lapwing sweep -o s -n 3 -p t=1..3 --watch library "
             "--build 'echo {t} > library; cp host host-{t}' -- ./host-{t} {t}");
    assert_string_equal(sorted("ran"), "1=1 1=1 1=1 2=2 2=2 2=2 3=3 3=3 3=3\n");
}

TEST(builds_that_change_only_the_end_of_a_program_or_a_large_file_are_repeated)
{
    static const char *const starts[] = {"cp /bin/true data", "truncate -s 17M data"};
    write_file("host", "#!/bin/sh\necho $1=$(tail -c 2 data) >> ran\n");
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        shell_ok("rm -rf s ran data; chmod +x host; lapwing sweep -o s -n 3 -p t=1..3 --watch data "
                 "--build '%s; echo {t} >> data; cp host host-{t}' -- ./host-{t} {t}",
                 starts[i]);
        assert_string_equal(sorted("ran"), "1=1 1=1 1=1 2=2 2=2 2=2 3=3 3=3 3=3\n");
    }
}

TEST(builds_whose_programs_get_one_name_are_repeated)
{
    write_file("build", "echo \"echo \\$1=$1-$2 >> ran\" > k$1$2; chmod +x k$1$2\n");
    shell_ok("lapwing sweep -o s -n 3 -p a=1,11 -p b=1,11 --build 'sh build {a} {b}' "
             "-- sh ./k{a}{b} {a}-{b}");
    assert_string_equal(shell_ok("sort -u ran | wc -l").out, "4\n");
    assert_string_equal(shell_ok("grep -c '^\\(.*\\)=\\1$' ran").out, "12\n");
}

TEST(builds_that_leave_a_shared_files_content_alone_run_once)
{
    write_file("run", "#!/bin/sh\n$1\n");
    shell_ok("lapwing sweep -o s -n 3 -p t=1..3 --build 'echo {t} >> built; chmod +x run; "
             "cp /bin/true p-{t}' -- ./run ./p-{t}");
    assert_string_equal(sorted("built"), "1 2 3\n");
}

#define LAZY_BUILD "--build 'echo {t} > data; [ -e program ] || cp source program'"
#define IDLE "did not write ./program"

static const char *errors_of(const char *arguments)
{
    write_file("source", "#!/bin/sh\n");
    return shell_ok("chmod +x source; lapwing sweep -q -n 1 %s", arguments).err;
}

TEST(a_build_that_leaves_the_program_as_it_was_is_warned_of)
{
    static const char *const commands[] = {"./program", "sh -c './program 2>&1'",
                                           "sh -c '$0 > $1' ./program output"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        shell_ok("rm -rf s program");
        const char *arguments = text_of("-o s -p t=1..3 " LAZY_BUILD " -- %s", commands[i]);
        const char *errors = errors_of(arguments);
        assert_contains(errors, "the build at t=2 " IDLE);
        assert_int_equal(count_in(errors, IDLE), 1);
    }
}

TEST(a_build_that_writes_is_not_warned_of_however_quick)
{
    assert_lacks(errors_of("-o a -p t=1..20 --watch data " LAZY_BUILD " ./program"), IDLE);
    assert_lacks(errors_of("-o b -p t=1..20 --build 'cp source program # {t}' ./program"), IDLE);
}

TEST(an_idle_build_is_noticed_when_a_study_grows_by_one_value)
{
    assert_lacks(errors_of("-o s -p t=10 -p n=1 " LAZY_BUILD " ./program"), IDLE);
    assert_lacks(errors_of("-o s -p t=10 -p n=2 " LAZY_BUILD " ./program"), IDLE);
    assert_contains(errors_of("-o s -p t=1 -p n=1 " LAZY_BUILD " ./program"), IDLE);
}

TEST(a_program_after_a_cd_or_with_a_name_of_its_own_is_not_called_idle)
{
    assert_lacks(errors_of("-o a -p t=1,2 --build 'mkdir -p b; cp source b/p # {t}' "
                           "-- sh -c 'cd b && /usr/bin/env ./p'"),
                 "did not write");
    shell_ok("cp source p-1; cp source p-2");
    for (int t = 1; t <= 2; t++)
        assert_lacks(errors_of(text_of("-o c -p t=%d -p j=4 --build ': {j} p-{t}' ./p-{t}", t)),
                     "did not write");
}
