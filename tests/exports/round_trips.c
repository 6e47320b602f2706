/* What Lapwing exports, it reads back unchanged. */
#include "base/memory.h"
#include "support/test.h"

#include <stdlib.h>

static const char *const formats[] = {"csv", "sqlite", "dfatool"};

#define HEADER_START                                                                               \
    "benchmark,phase,metric,unit,value,launch,repetition,node,rank,process,thread,device,core,"    \
    "lane,"
#define HEADER_END                                                                                 \
    "flags,missing,calls,self,call_min,call_max,coverage,complete,launch_ending,kind,scope,"       \
    "first_process,first_thread\n"

/* `table` is in the export's own form, so it must come back byte for byte. */
static void assert_comes_back(const char *table)
{
    write_file("in", table);
    const struct outcome direct = shell_ok("lapwing export in --with-warmup --with-failed");
    assert_string_equal(direct.out, table);
    assert_string_equal(direct.err, "");
    shell_ok("lapwing export in --with-warmup --with-failed -o out.db");
    assert_string_equal(shell_ok("lapwing export out.db --with-warmup --with-failed").out, table);
}

TEST(every_column_comes_back_through_csv_and_sqlite)
{
    assert_comes_back(
        HEADER_START "parameter_n,parameter_N," HEADER_END "b,solve/a\\/"
                     "b\\\\,time,s,0.25,one,0,alpha,3,77,1,,,,1,,warmup,,4,0.125,0.03,0.1,,1,"
                     "exit_status=3,duration,thread,70,0\n"
                     "b,solve,perf:cycles,,400,one,1,alpha,3,77,,,,,1,,failed "
                     "scaled,,1,,,,0.25,1,exit_status=3,count,process,,\n"
                     "b,,energy:gpu,J,,two,0,beta,,,,cuda:0,5,31,2.0,x,,no "
                     "permission,1,,,,,0,signal=9,count,device,,\n"
                     ",,memory:peak_rss,B,4096,two,,beta,,,,,,,,,,,1,,,,,0,signal=9,peak,node,,\n");
}

TEST(an_ending_that_no_export_writes_is_refused)
{
    write_file("in", "metric,value,launch_ending\nt,1,\nt,2,crashed\n");
    assert_contains(warning_of(report_of("in"), "bad-cell"), "the launch_ending is \"crashed\"");
}

TEST(a_header_that_was_retyped_with_spaces_keeps_its_parameters)
{
    write_file("in", "Metric,Value,Parameter N,Call Max\nt,1,4,\nt,2,8,\n");
    const struct outcome run =
        shell_ok("lapwing query in -f csv 'SELECT parameter_N FROM samples'");
    assert_string_equal(run.out, "parameter_N\n4\n8\n");
    assert_string_equal(run.err, "");
}

TEST(numbers_keep_every_digit)
{
    static const char *const numbers[] = {"0.1",
                                          "0.30000000000000004",
                                          "-2.5",
                                          "0",
                                          "9007199254740993",
                                          "-9223372036854775807",
                                          "18446744073709551615",
                                          "2.2250738585072014e-308",
                                          "1.7976931348623157e+308"};
    for (size_t i = 0; i < LW_COUNT_OF(numbers); i++) {
        write_file("in", text_of("[::] A | | x=%s\n", numbers[i]));
        for (size_t j = 0; j < LW_COUNT_OF(formats); j++) {
            const char *back =
                shell_ok(
                    "lapwing export in -f %s | lapwing query - -f csv 'SELECT value FROM samples'",
                    formats[j])
                    .out;
            assert_true(strtold(back + strlen("value\n"), NULL) == strtold(numbers[i], NULL));
        }
    }
}

TEST(no_name_becomes_a_formula_and_each_comes_back)
{
    /* A name as an SQL literal, and its cell. */
    static const char *const names[][2] = {{"'=1+1'", "'=1+1"},
                                           {"'+x'", "'+x"},
                                           {"'-O3'", "'-O3"},
                                           {"'@SUM(A1)'", "'@SUM(A1)"},
                                           {"char(9) || '=1'", "\"'\t=1\""},
                                           {"' =1'", "' =1"},
                                           {"'''quoted'", "''quoted"},
                                           {"'a,\"b\";=c'", "\"a,\"\"b\"\";=c\""},
                                           {"'a' || char(10) || '=b '", "\"a\n=b \""},
                                           {"char(27) || '[1m'", "\"\033[1m\""},
                                           {"'# [::] a | b=1 | c=2'", "# [::] a | b=1 | c=2"},
                                           {"'0: größe'", "0: größe"}};
    for (size_t i = 0; i < LW_COUNT_OF(names); i++) {
        const char *cell = names[i][1];
        assert_comes_back(text_of(HEADER_START
                                  "parameter_p," HEADER_END
                                  "%s,%s,%s,%s,-1,%s,0,%s,,,,,,,%s,,,1,,,,,1,,gauge,thread,,\n",
                                  cell, cell, cell, cell, cell, cell, cell));
        write_file("sql", text_of("SELECT count(*) AS n FROM samples WHERE %s IN (benchmark) AND "
                                  "benchmark = metric AND metric = parameter_p",
                                  names[i][0]));
        assert_string_equal(shell_ok("lapwing query in -f csv \"$(cat sql)\"").out, "n\n1\n");
    }
}

TEST(parameters_keep_their_types)
{
    assert_comes_back(HEADER_START
                      "parameter_a,parameter_b,parameter_c,parameter_d,parameter_e," HEADER_END
                      "b,,t,,1,one,0,,,,,,,,-2,2.0,'007,',\"'1,5\",,,1,,,,,1,,gauge,thread,,\n");
    assert_string_equal(
        shell_ok("lapwing query in -f json 'SELECT parameter_a AS a, parameter_b AS b, parameter_c "
                 "AS c, parameter_d AS d, parameter_e AS e FROM samples' | tr -d ' \\n'")
            .out,
        "[{\"a\":-2,\"b\":2.0,\"c\":\"007\",\"d\":\"\",\"e\":\"1,5\"}]");
}

TEST(text_that_a_spreadsheet_would_take_for_a_date_or_an_amount_is_marked)
{
    write_file("log", "[::] A | a=1/2 b=12:30 c=5% d=$4 e=(5) f=2024-01-02 g=64x64 h=NA | t=1\n");
    assert_contains(shell_ok("lapwing export log -o in && cat in").out,
                    ",'1/2,'12:30,'5%,'$4,'(5),'2024-01-02,64x64,NA,");
    assert_contains(shell_ok("lapwing export in --format dfatool").out,
                    "a=1/2 b=12:30 c=5% d=$4 e=(5) f=2024-01-02 g=64x64 h=NA |");
}

static void assert_log_comes_back(const char *log, size_t cases)
{
    const json_t *before = json_object_get(report_of(log), "rows");
    assert_int_equal(json_array_size(before), 2 * cases);
    for (size_t i = 0; i < LW_COUNT_OF(formats); i++) {
        assert_string_equal(shell_ok("lapwing export %s --format %s -o out", log, formats[i]).err,
                            "");
        assert_true(json_equal(before, json_object_get(report_of("out"), "rows")));
    }
}

TEST(a_log_comes_back_through_every_export)
{
    write_file("in", "[::] ADD PIM | n=1 type=INT32 | cycles=1213960000 latency_kernel_ms=35.262\n"
                     "[::] ADD PIM | n=1 type=INT32 | cycles=1213960016 latency_kernel_ms=35.1\n"
                     "[::] ADD PIM | n=2 type=-x | cycles=606977000 latency_kernel_ms=1e-7\n");
    assert_log_comes_back("in", 2);
}

TEST(the_144_upmem_cases_come_back_through_every_export)
{
    const char *log = need_data("upmem-add.log");
    assert_log_comes_back(log, 144);
    /* Against the file itself, whose times are padded with zeroes. */
    assert_string_equal(shell_ok("lapwing export %s -f sqlite | lapwing export - -f csv | "
                                 "lapwing export - -f dfatool",
                                 log)
                            .out,
                        shell_ok("sed -E 's/\\.?0+$//' %s", log).out);
}

TEST(the_kmeans_table_comes_back_through_csv_and_sqlite)
{
    assert_comes_back(shell_ok("lapwing export %s", need_data("kmeans-strong-scaling.csv")).out);
}

TEST(a_damaged_or_foreign_database_is_named)
{
    shell_ok("seq 3000 | sed 's/.*/[::] A | n=1 | t=&/' | lapwing export - -o whole.db");
    size_t size;
    char *bytes = read_file("whole.db", &size);
    write_bytes("cut.db", bytes, size / 2);
    assert_contains(shell("lapwing export cut.db").err, "cut.db is damaged");
    enum {
        VERSION_END = 63,
        APPLICATION_END = 71
    }; /* in SQLite's file header */
    bytes[VERSION_END] = 2;
    write_bytes("newer.db", bytes, size);
    assert_contains(shell("lapwing export newer.db").err, "newer.db has schema version 2");
    bytes[APPLICATION_END] = 0;
    write_bytes("other.db", bytes, size);
    const struct outcome other = shell("lapwing export other.db");
    assert_int_equal(other.status, 2);
    assert_contains(other.err, "no export of Lapwing's");
}
