/* `lapwing export`: its options, its output file, and what it makes of a measured program. */
#include "base/memory.h"
#include "support/test.h"

#include <inttypes.h>

#define LOG "[::] A | n=1 | t=1.5\n"

static void record_from(uint64_t first_tick)
{
    shell("rm -rf study; LAPWING_OUTPUT=study export_subject %" PRIu64, first_tick);
}

TEST(a_clock_that_crosses_a_power_of_two_is_exact_in_every_export)
{
    static const int powers[] = {32, 47, 53};
    for (size_t i = 0; i < LW_COUNT_OF(powers); i++) {
        record_from((UINT64_C(1) << powers[i]) - 499);
        assert_int_equal(
            count_in(shell_ok("lapwing export study").out, "copy,kernel,time,s,0.001,"), 2);
        assert_int_equal(
            count_in(shell_ok("lapwing export study -f dfatool").out, " latency_kernel_us=1000 "),
            2);
        assert_string_equal(
            shell_ok("lapwing export study -f sqlite | lapwing query - -f csv --phase kernel "
                     "--metric time 'SELECT value FROM samples'")
                .out,
            "value\n0.001\n0.001\n");
    }
}

TEST(nan_and_the_rate_of_no_time_are_left_undefined)
{
    record_from(0);
    const json_t *rows = parse_json(
        shell_ok(
            "lapwing query study -f json \"SELECT (SELECT value FROM samples WHERE metric = "
            "'residual') AS residual, 8 / value AS rate, 1e999 AS huge FROM samples WHERE phase = "
            "'instant' AND metric = 'time' LIMIT 1\"")
            .out);
    assert_true(
        json_equal(rows, parse_json("[{\"residual\": null, \"rate\": null, \"huge\": null}]")));
    assert_contains(shell_ok("lapwing export study").out, "copy,,residual,,,");
    const char *lines = shell_ok("lapwing export study -f dfatool").out;
    assert_contains(lines, "latency_instant_us=0");
    assert_lacks(lines, "throughput_instant");
    assert_lacks(lines, "nan");
}

TEST(warmup_and_failed_repetitions_come_only_on_request_and_flagged)
{
    record_from(0);
    const char *query = "lapwing query study -f csv --phase kernel --metric time 'SELECT "
                        "repetition, flags FROM samples'";
    const struct outcome plain = shell_ok("%s", query);
    assert_string_equal(plain.out, "repetition,flags\n1,\n2,\n");
    assert_contains(plain.err, "1 failed or unfinished repetition is left out; --with-failed");
    assert_string_equal(shell_ok("%s --with-warmup --with-failed", query).out,
                        "repetition,flags\n0,warmup\n1,\n2,\n3,failed\n");
}

TEST(a_study_gives_the_same_report_from_its_sqlite_export)
{
    record_from(0);
    shell_ok("lapwing export study --with-warmup --with-failed -o out.db");
    assert_true(json_equal(json_object_get(report_of("study"), "rows"),
                           json_object_get(report_of("out.db"), "rows")));
    const json_t *calls = json_array_get(
        parse_json(shell_ok("lapwing query out.db -f json --phase step 'SELECT sum(calls) AS n, "
                            "sum(calls * length) AS seconds FROM call_lengths'")
                       .out),
        0);
    assert_real(number_in(calls, "n"), 200);
    assert_near(number_in(calls, "seconds"), 2 * 5050e-6, 0.032);
    const char *sql = "SELECT * FROM provenance";
    const char *facts = shell_ok("lapwing query study '%s'", sql).out;
    assert_contains(facts, "export_subject");
    assert_string_equal(shell_ok("lapwing query out.db '%s'", sql).out, facts);
}

TEST(an_export_inside_its_study_does_not_count_twice)
{
    record_from(0);
    shell_ok("lapwing export study -o study/samples.csv");
    const struct outcome again = shell_ok("lapwing export study");
    assert_string_equal(again.out, read_file("study/samples.csv", NULL));
    assert_contains(again.err, "study holds records, so study/samples.csv is not read");
}

TEST(dfatool_lines_take_units_and_locations)
{
    write_file("in", "benchmark,phase,metric,unit,value,repetition,rank,parameter_n\n"
                     "b,copy,time,s,0.002,0,0,4\nb,copy,bytes,B,4000000,0,0,4\n"
                     "b,copy,time,s,0.004,0,1,4\nb,copy,bytes,B,4000000,0,1,4\n");
    const char *merged = shell_ok("lapwing export in -f dfatool").out;
    assert_int_equal(count_in(merged, "[::] b | n=4 | "), 1);
    assert_contains(merged, "latency_copy_us=4000 throughput_copy_MBps=2000");
    const char *apart = shell_ok("lapwing export in -f dfatool --units ms,GBps --by rank").out;
    assert_contains(apart, "rank=0 | latency_copy_ms=2 throughput_copy_GBps=2");
    assert_contains(apart, "rank=1 | latency_copy_ms=4 throughput_copy_GBps=1");
}

TEST(dfatool_lines_keep_a_metric_in_two_units_apart)
{
    write_file("in", "benchmark,metric,unit,value,parameter_n\nb,size,B,4096,1\nb,size,KiB,4,2\n");
    const char *lines = shell_ok("lapwing export in -f dfatool").out;
    assert_contains(lines, "n=1 | size=4096\n");
    assert_contains(lines, "n=2 | size_2=4\n");
}

TEST(numbers_have_a_point_in_a_locale_with_decimal_commas)
{
    need_program("localedef");
    write_file(
        "comma",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    const char *in_locale = "LOCPATH=$PWD LC_ALL= LANG=C LC_NUMERIC=xx_XX";
    if (strcmp(shell("localedef -c -i comma ./xx_XX; %s locale decimal_point", in_locale).out,
               ",\n") != 0)
        test_skip("localedef cannot make a locale here");
    write_file("in", "[::] A | n=0.5 | t=1234.5\n");
    assert_contains(shell_ok("%s lapwing export in", in_locale).out, ",1234.5,in,0,,,,,,,,0.5,");
    assert_string_equal(shell_ok("%s lapwing export in -f dfatool", in_locale).out,
                        "[::] A | n=0.5 | t=1234.5\n");
}

TEST(the_ending_of_the_output_chooses_the_format)
{
    write_file("in", LOG);
    shell_ok("for name in a.db b.log c.csv d; do lapwing export in -o $name; done");
    assert_string_equal(read_file("a.db", NULL), "SQLite format 3");
    assert_string_equal(read_file("b.log", NULL), LOG);
    assert_contains(read_file("c.csv", NULL), "\nA,,t,,1.5,in,0,");
    assert_string_equal(read_file("d", NULL), read_file("c.csv", NULL));
}

TEST(a_failed_export_harms_no_file)
{
    write_file("in", LOG);
    write_file("old", "precious");
    static const char *const failures[][2] = {
        {"in -o ./in", "is an input, and would be overwritten"},
        {"in -o old -f dfatool --units furlongs", "\"furlongs\" is no unit"},
        {"in -o old -f xml", "--format takes csv, sqlite, dfatool"},
        {"in -o old --by rank", "--units and --by are for --format dfatool"},
        {"absent -o old", "cannot read absent"},
        {"in -o absent/out", "cannot write absent/out"},
        {"in > /dev/full", "No space left"},
        {"-o old", "export needs an INPUT"}};
    for (size_t i = 0; i < LW_COUNT_OF(failures); i++) {
        const struct outcome outcome = shell("lapwing export %s", failures[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, failures[i][1]);
    }
    assert_string_equal(shell_ok("ls -A; cat in old").out, "in\nold\n" LOG "precious");
}

TEST(neither_records_nor_a_log_in_an_input_folder_are_overwritten)
{
    write_file("logs/a.log", LOG);
    shell_ok("lapwing run -q -o study act begin a pop && cp study/*.lwr kept");
    static const char *const lines[] = {"report study -o study/*.lwr", "export logs -o study/*.lwr",
                                        "report logs -o logs/a.log", "export logs -o logs/a.log"};
    for (size_t i = 0; i < LW_COUNT_OF(lines); i++) {
        const struct outcome outcome = shell("lapwing %s", lines[i]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, "would be overwritten");
    }
    assert_string_equal(shell_ok("cmp study/*.lwr kept && ls -A logs && cat logs/*").out,
                        "a.log\n" LOG);
    shell_ok("lapwing export study -o study/a.csv && lapwing export study -o study/a.csv");
}
