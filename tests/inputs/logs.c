/* dfatool's log lines. */
#include "reading.h"

#define FIRST "[::] A | n=1 | t=1.5\n"
#define LAST "[::] A | n=2 | t=2.5\n"
#define BOTH "1,t,1.5\n2,t,2.5\n"

TEST(a_log_line_is_a_repetition_with_typed_parameters)
{
    write_file("in", "[::] ADD UPMEM | n=7 ratio=0.5 big=8e3 type=INT32 | cycles=8e3 ms=0.1\n"
                     "[::] ADD UPMEM | type=INT32 big=8e3 ratio=0.5 n=7 | ms=-0.25 cycles=9\n");
    const struct outcome read = rows_from(
        "in", "SELECT benchmark, repetition, phase, metric, value, parameter_n, parameter_ratio, "
              "parameter_big, parameter_type FROM samples");
    assert_string_equal(read.out, "ADD UPMEM,0,,cycles,8000,7,0.5,8000.0,INT32\n"
                                  "ADD UPMEM,0,,ms,0.1,7,0.5,8000.0,INT32\n"
                                  "ADD UPMEM,1,,ms,-0.25,7,0.5,8000.0,INT32\n"
                                  "ADD UPMEM,1,,cycles,9,7,0.5,8000.0,INT32\n");
    assert_string_equal(read.err, "");
}

TEST(a_dressed_up_log_reads_like_a_clean_one)
{
    static const char *const logs[] = {
        "\xef\xbb\xbf" FIRST LAST,
        "[::] A | n=1 | t=1.5\r\n\r\n[::] A | n=2 | t=2.5\r\n",
        "[::] A | n=1 | t=1.5\r[::] A | n=2 | t=2.5\r",
        "[::]\tA\t|\tn=1\t|\tt=1.5\t\n[::] A|n=2|t=2.5\n",
        "[1,0]<stdout>:" FIRST "12: " LAST,
        "\033[1;32m[::] A\033[0m | n=\033[31m1\033(B\033[m | t=1.5\033[K\n" LAST,
        "size,time\n4,5\nlistening on [::]:80\n" FIRST "bytes \xff\xfe\n" LAST "done",
    };
    for (size_t i = 0; i < LW_COUNT_OF(logs); i++) {
        const struct outcome read = samples_in(logs[i]);
        assert_string_equal(read.out, BOTH);
        assert_string_equal(read.err, "");
    }
}

TEST(a_log_that_ends_in_a_number_loses_only_that_line)
{
    const struct outcome read = samples_in(FIRST LAST "[::] A | n=3 | t=35");
    assert_string_equal(read.out, BOTH);
    assert_contains(read.err, "in:3: the last line has no newline");
    assert_string_equal(rows_from("in", "SELECT value FROM about WHERE key = 'lost_data'").out,
                        "1\n");
}

TEST(each_kind_of_bad_line_is_counted_with_its_first_line)
{
    static const struct {
        const char *line, *cause;
    } kinds[] = {
        {"[::] A | n=3 | t=4,5\n", "in:2: \"t=4,5\" has a decimal comma; write 4.5"},
        {"[::] A | n=3 | t=fast\n", "in:2: \"t=fast\" is no number"},
        {"[::] A | n=3 | t=1e999\n", "in:2: \"t=1e999\" is no number"},
        {"[::] A | n=\xe9 | t=1\n", "in:2: \"A | n=\\xe9\" has bytes that are no UTF-8"},
        {"[::] A | n=3 | t=1[::] A | n=4 | t=2\n", "in:2: two lines have run together"},
        {"[::] A | n=3\n", "in:2: the line does not have three parts"},
        {"[::] A | n=3 |\n", "in:2: there are no attributes"},
        {"[::] | n=3 | t=1\n", "in:2: there is no name"},
        {"[::] A | n=3 x | t=1\n", "in:2: \"x\" is not key=value"},
        {"[::] A | n=3 n=4 | t=1\n", "in:2: \"n\" is given twice"},
        {"[::] A | n=3 | t=1 t=2\n", "in:2: \"t\" is given twice"},
    };
    for (size_t i = 0; i < LW_COUNT_OF(kinds); i++) {
        const struct outcome read =
            samples_in(text_of(FIRST "%s" LAST "%s", kinds[i].line, kinds[i].line));
        assert_string_equal(read.out, BOTH);
        assert_contains(read.err, kinds[i].cause);
        assert_contains(read.err, "(2 lines set aside)");
        assert_int_equal(count_in(read.err, "\n"), 1);
    }
}

TEST(nan_is_missing_and_the_rest_of_its_line_is_used)
{
    const struct outcome read = samples_in("[::] A | n=1 | t=nan u=2\n[::] A | n=2 | t=-inf u=3\n");
    assert_string_equal(read.out, "1,t,\n1,u,2\n2,t,\n2,u,3\n");
    assert_contains(read.err, "in:1: \"t=nan\" gives no finite number (2 lines kept");
    assert_string_equal(rows_from("in", "SELECT missing FROM samples WHERE value IS NULL").out,
                        "no number in the log\nno number in the log\n");
}

TEST(lines_that_lack_a_parameter_are_a_case_apart)
{
    const struct outcome read =
        samples_in(FIRST "[::] A | | t=7\n[::] A | | t=8\n[::] B | | t=9\n");
    assert_string_equal(read.out, "1,t,1.5\n,t,7\n,t,8\n,t,9\n");
    assert_contains(read.err, "in:2: the parameter \"n\" is missing");
    assert_contains(read.err, "(2 lines kept as cases apart)");
}

TEST(the_first_log_line_may_follow_megabytes_of_other_output)
{
    write_file("lines", FIRST LAST);
    shell_ok("{ yes 'compiling something' | head -n 200000; cat lines; } > in");
    assert_string_equal(samples_from("in").out, BOTH);
}

TEST(an_overlong_line_costs_only_itself)
{
    const struct outcome read = samples_in(text_of(FIRST "%3000000s\n" LAST, "x"));
    assert_string_equal(read.out, BOTH);
    assert_contains(read.err, "in:2: the line is longer than the limit of 1 MiB");
    shell_ok("tr '\\n' '\\r' < in > returns");
    assert_string_equal(samples_from("returns").out, BOTH);
}

TEST(lines_across_window_borders_are_read_once_each)
{
    shell_ok("seq 100000 | sed 's/.*/[::] A | n=1 | t=&/' > in");
    assert_string_equal(rows_from("in", "SELECT count(*), sum(value) FROM samples").out,
                        "100000,5000050000\n");
}

TEST(a_log_that_is_read_back_keeps_its_flags)
{
    write_file("log", "[::] A | n=1 flags=emulated+scaled | latency_us=1\n"
                      "[::] A | n=1 flags=failed+emulated | latency_us=99\n"
                      "[::] A | n=1 flags=emulated | latency_us=3\n"
                      "[::] B | flags=emulated+O2 | other=1\n");
    const json_t *report = report_of("log"), *row = row_of(report, "", "latency_us");
    assert_true(has_flag(row, "emulated") && has_flag(row, "scaled"));
    assert_real(number_in(row, "mean"), 2);
    row = row_of(report, "", "other");
    assert_false(has_flag(row, "emulated"));
    assert_string_equal(string_in(json_object_get(row, "parameters"), "flags"), "emulated+O2");
    shell_ok("for n in 1 2 3 4; do echo \"[::] A | n=$n flags=emulated | t=$n\"; done > law");
    assert_contains(shell_ok("lapwing model law").out, "(emulated)");
}

/* So many that the reader stops remembering them. */
TEST(cases_that_come_again_after_many_others_are_the_same_cases)
{
    shell_ok("seq 20000 | sed 's/.*/[::] A | n=& | t=&/' > once; cat once once > in");
    assert_string_equal(rows_from("in", "SELECT count(DISTINCT parameter_n), sum(repetition), "
                                        "sum(value != parameter_n) FROM samples")
                            .out,
                        "20000,20000,0\n");
}

TEST(keys_that_change_places_keep_their_values)
{
    write_file("in", "[::] A | n=1 m=2 | t=3 u=4\n[::] A | n=1 n=2 | u=0 u=0\n"
                     "[::] A | m=5 n=6 | u=7 t=8\n");
    assert_string_equal(samples_from("in").out, "1,t,3\n1,u,4\n6,u,7\n6,t,8\n");
}
