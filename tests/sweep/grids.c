#include "support/test.h"

static const char *values_of(const char *parameter)
{
    return shell_ok(
               "lapwing sweep -o s --dry-run -n 1 -p '%s' -- echo {n} | cut -c 6- | paste -sd ' '",
               parameter)
        .out;
}

static void assert_refused(const char *arguments, const char *message)
{
    const struct outcome outcome = shell("lapwing sweep %s", arguments);
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, message);
}

TEST(values_come_from_lists_ranges_and_geometric_steps)
{
    static const char *const cases[][2] = {
        {"n=b,a,7", "b a 7\n"},
        {"n=1..4", "1 2 3 4\n"},
        {"n=0...2:.1", "0 0.1 0.2\n"},
        {"n=3..1", "3 2 1\n"},
        {"n=-2..7:4", "-2 2 6\n"},
        {"n=-0.3..0.3:0.1", "-0.3 -0.2 -0.1 0 0.1 0.2 0.3\n"},
        {"n=1..1000:x10", "1 10 100 1000\n"},
        {"n=64..8:*2", "64 32 16 8\n"},
        {"n=1..8:x1.5", "1 2 3 5 8\n"},
        {"n=0.001..1:x10", "0.001 0.01 0.1 1\n"},
        {"n=0,1..4:x2,3,4", "0 1 2 4 3\n"},
        {"n=9007199254740993..9007199254740994", "9007199254740993 9007199254740994\n"},
        {"n=../a,a\\,b,1\\..2,007", "../a a,b 1..2 007\n"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(values_of(cases[i][0]), cases[i][1]);
    assert_string_equal(shell_ok("ls").out, "");
}

TEST(an_empty_value_or_argument_reaches_the_command)
{
    write_file("program", "echo \"$#<$1><$2>\" >> ran\n");
    const char *sweep = "lapwing sweep -o s -n 1 -p flag=,-O2 -- sh program {flag} ''";
    shell_ok("%s", sweep);
    assert_string_equal(read_file("ran", NULL), "2<><>\n2<-O2><>\n");
    assert_contains(shell_ok("%s", sweep).err, "nothing is missing");
    assert_int_equal(json_array_size(rows_of(report_of("s"), "", "time")), 2);
    assert_string_equal(shell_ok("lapwing sweep -o t -n 1 --dry-run echo ''").out, "echo ''\n");
    assert_refused("-o t --watch '' true", "--watch : there is no such file");
    assert_int_equal(shell("lapwing sweep -o t ''").status, 2);
    shell_ok("lapwing sweep -o u -n 1 --build true sh -c '(true)'");
}

TEST(bad_usage_is_refused_before_anything_runs)
{
    static const char *const cases[][2] = {
        {"-p n=1..x", "\"1..x\" is no range"},
        {"-p n=1...5", "a dot too many"},
        {"-p n=1..8:0", "a step of 0"},
        {"-p n=0..8:x2", "ends above 0"},
        {"-p n=1..8:x1", "that is not 1"},
        {"-p n=1..1e12", "over 1000000 values"},
        {"-p n=1..2000 -p m=1..2000", "4000000 points"},
        {"-p n=1..1000 -n 100000", "100000000 launches"},
        {"-p n=1.1,1.10", "the same number"},
        {"-p n=", "no values"},
        {"-p 2n=1", "write NAME=V1,V2"},
        {"-p n=1 -p n=2", "given twice"},
        {"-p n=1 --setup 'echo {m}'", "{m} in \"echo {m}\" is no parameter"},
        {"--cleanup {m}", "{m}"},
        {"--build {m}", "{m}"},
        {"-e A={m}", "{m}"},
        {"-e A", "NAME=VALUE"},
        {"--pin 1-0", "--pin takes"},
        {"-p c=0,8000 --pin {c}", "is absent"},
        {"--watch nothing", "no such file"},
        {"--timeout 0", "--timeout takes"},
        {"--shard 0/2", "from 1 to N"},
        {"--shard 1/2 --slurm", "--slurm-tasks"},
        {"--launches 0", "--launches takes"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(text_of("-o s %s -- touch ran", cases[i][0]), cases[i][1]);
    assert_refused("-o s -p n=1 -- touch {N}", "{N}");
    assert_refused("-o s -p p=touch,no-such-program -- {p} ran", "not on the PATH");
    assert_refused("-o s 'touch ran'", "separate words");
    assert_refused("-o s", "needs a command");
    assert_refused("touch ran", "needs -o");
    assert_refused("-o /dev/null/s touch ran", "cannot write records");
    assert_string_equal(shell_ok("ls").out, "");
}

TEST(the_mpi_options_are_refused_with_the_way_to_give_them)
{
    const struct outcome outcome = shell("lapwing sweep -o s --mpi -- mpirun ./program");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "-- mpirun lapwing run --mpi");
}

TEST(a_value_is_the_same_literal_text_everywhere)
{
    const char *value = "a b; echo $HOME `id` 'c' \"d\" {n} * \\";
    write_file("value", value);
    write_file("step",
               "printf '%s\\n' {n} \"{n}\" '{n}' \"$(printf %s {n})\" \"`printf %s x`\" >>");
    shell_ok(
        "lapwing sweep -o s -n 1 -p \"n=$(cat value)\" -e 'V={n}' --build \"$(cat step) built\" "
        "--setup \"$(cat step) set\" --cleanup \"$(cat step) cleaned\" "
        "-- sh -c 'printf \"%%s\\n\" \"$1\" \"$V\" > ran' sh {n}");
    const char *four = text_of("%s\n%s\n%s\n%s\nx\n", value, value, value, value);
    assert_string_equal(read_file("built", NULL), four);
    assert_string_equal(read_file("set", NULL), four);
    assert_string_equal(read_file("cleaned", NULL), four);
    assert_string_equal(read_file("ran", NULL), text_of("%s\n%s\n", value, value));
    assert_string_equal(
        string_in(json_object_get(row_of(report_of("s"), "", "time"), "parameters"), "n"), value);
}

TEST(a_value_stays_literal_in_documents_and_backquotes_and_after_comments)
{
    static const char *const steps[] = {"cat <<END\nit's {n}\nEND\necho \"it's\" {n} >/dev/null",
                                        "cat <<'END'\nit's {n}\nEND",
                                        "cat <<-A >/dev/null; cat << \\B\n\t'\n\tA\nit's {n}\nB",
                                        "cat <<END\nit's $(printf %s {n})\nEND",
                                        ": <<END\n\"\nEND\nprintf \"it's %s\\n\" {n}",
                                        "# don't {n}\nprintf \"it's %s\\n\" {n}",
                                        ": $((1 << 2)) a#b $#\nprintf \"it's %s\\n\" {n}",
                                        "v=`printf %s {n}`; printf \"it's %s\\n\" \"$v\"",
                                        "printf \"it's %s\\n\" \"`printf %s {n}`\""};
    const char *value = "a  b; $HOME `echo` 'c' \"d\" \\$ *";
    write_file("value", value);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        write_file("step", text_of("exec >set\n%s", steps[i]));
        shell_ok(
            "lapwing sweep -o s%zu -q -n 1 -p \"n=$(cat value)\" --setup \"$(cat step)\" -- true",
            i);
        assert_string_equal(read_file("set", NULL), text_of("it's %s\n", value));
    }
}

TEST(only_an_identifier_in_braces_is_a_placeholder)
{
    assert_string_equal(shell_ok("lapwing sweep -o s -q -n 1 --show-output -p n=5 -- echo "
                                 "'{} {1} { n } {a,b} {\"k\": {n}} {{n} {{n}} {{{n}} {{ {n'")
                            .out,
                        "{} {1} { n } {a,b} {\"k\": 5} {n} {n} {5} { {n\n");
}

TEST(every_round_launches_every_point_once_in_a_new_order)
{
    shell_ok(
        "lapwing sweep -o s -q -n 4 -p a=1..3 -p b=x,y -- sh -c 'printf {a}{b} >> $LAPWING_ROUND'");
    assert_string_equal(read_file("1", NULL), "1x1y2x2y3x3y");
    assert_string_equal(shell_ok("for r in 2 3 4; do fold -w 2 $r | sort | xargs; done | uniq").out,
                        "1x 1y 2x 2y 3x 3y\n");
    assert_string_equal(shell_ok("sort -u 1 2 3 4 | wc -l").out, "4\n");
    assert_string_equal(
        shell_ok("lapwing report s -f json | "
                 "grep -o '\"round\": \"[1-4]\"' | sort | uniq -c | awk '{print $1}' | uniq")
            .out,
        "6\n");
}

TEST(shards_do_every_launch_once_between_them)
{
    shell_ok("for i in 1 2 3 4 5; do lapwing sweep -o s -q -n 3 -p n=1..4 --shard $i/5 -- "
             "sh -c 'echo $LAPWING_ROUND {n} >> all' & done; wait");
    assert_string_equal(shell_ok("wc -l < all; sort -u all | wc -l").out, "12\n12\n");
    assert_contains(
        shell_ok("lapwing sweep -o s -n 3 -p n=1..4 -- sh -c 'echo $LAPWING_ROUND {n} >> all'").err,
        "nothing is missing; 12 done before");
}

TEST(a_shard_has_whole_rounds_where_it_can)
{
    assert_string_equal(
        shell_ok("lapwing sweep -o s --dry-run -n 4 -p n=1..3 --shard 2/4 echo {n} | sort").out,
        "echo 1\necho 2\necho 3\n");
}
