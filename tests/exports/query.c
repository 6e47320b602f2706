/* `lapwing query`, and the schema that it shares with the SQLite export. */
#include "base/memory.h"
#include "support/test.h"

static struct outcome query(const char *options, const char *sql)
{
    write_file("in", "[::] A | n=1 | t=1\n[::] A | n=1 | t=2\n[::] A | n=1 | t=4\n"
                     "[::] A | n=1 | t=8\n[::] =B | n=20 | t=0.5\n");
    return shell("lapwing query in %s \"%s\"", options, sql);
}

TEST(a_result_is_aligned_text_or_csv_or_json)
{
    const char *sql =
        "SELECT benchmark, max(value) AS top, NULL AS x FROM samples GROUP BY 1 ORDER BY 2";
    assert_string_equal(query("", sql).out, "benchmark  top  x\n=B         0.5\nA            8\n");
    assert_string_equal(query("-f csv", sql).out, "benchmark,top,x\n'=B,0.5,\nA,8,\n");
    assert_true(json_equal(parse_json(query("-f json", sql).out),
                           parse_json("[{\"benchmark\": \"=B\", \"top\": 0.5, \"x\": null},"
                                      " {\"benchmark\": \"A\", \"top\": 8.0, \"x\": null}]")));
    assert_int_equal(json_array_size(parse_json(query("-f json", "SELECT 1 WHERE 0").out)), 0);
}

TEST(a_result_without_flags_is_followed_by_those_of_its_inputs)
{
    write_file("in.csv", "benchmark,metric,value,flags\nREAL,t,1,\nMODEL,t,2,emulated\n");
    assert_contains(shell_ok("lapwing query in.csv 'SELECT max(value) FROM samples'").err,
                    "flagged emulated;");
    assert_string_equal(shell_ok("lapwing query in.csv 'SELECT * FROM samples'").err, "");
    assert_string_equal(
        shell_ok("lapwing query in.csv --benchmark REAL 'SELECT value FROM samples'").err, "");
}

TEST(the_added_aggregates_agree_with_their_definitions)
{
    const json_t *rows = parse_json(
        query("-f json",
              "SELECT median(value) AS m, quantile(value, 0.75) AS q, stddev(value) AS "
              "s, geomean(value) AS g FROM samples GROUP BY parameter_n ORDER BY parameter_n")
            .out);
    const json_t *four = json_array_get(rows, 0), *one = json_array_get(rows, 1);
    assert_real(number_in(four, "m"), 3);
    assert_real(number_in(four, "q"), 5);
    assert_near(number_in(four, "s"), 3.0956959368344517, 1e-14); /* sqrt(28.75 / 3) */
    assert_near(number_in(four, "g"), 2.8284271247461903, 1e-14); /* 64 ^ (1 / 4) */
    assert_true(json_is_null(json_object_get(one, "s")));
}

TEST(whole_values_do_not_divide_as_integers)
{
    assert_string_equal(query("-f csv", "SELECT value / 2 AS half FROM samples LIMIT 1").out,
                        "half\n0.5\n");
}

TEST(all_of_samples_as_csv_reads_back)
{
    query("-f csv -o out", "SELECT * FROM samples");
    const struct outcome back = shell_ok("lapwing export out");
    assert_string_equal(back.out, shell_ok("lapwing export in").out);
    assert_string_equal(back.err, "");
}

TEST(the_schema_is_the_published_one)
{
    assert_string_equal(
        query("", "SELECT t.name || ': ' || (SELECT group_concat(name, ' ') FROM "
                  "pragma_table_info(t.name)) "
                  "AS tables FROM sqlite_schema t WHERE type = 'table' ORDER BY 1")
            .out,
        "tables\n"
        "about: key value\n"
        "call_lengths: sample_id length calls bucket tick\n"
        "launches: launch complete\n"
        "parameters: name column_name\n"
        "provenance: launch key value\n"
        "samples: benchmark phase metric unit value launch repetition node rank process thread "
        "device core lane parameter_n flags missing calls self call_min call_max coverage complete "
        "launch_ending "
        "kind scope first_process first_thread sample_id\n"
        "unclosed: launch phase calls\n"
        "warnings: code message\n");
}

TEST(a_wrong_query_is_explained_and_none_can_write)
{
    static const char *const failures[][2] = {
        {"SELECT n FROM samples", "did you mean parameter_n?"},
        {"SELECT * FROM sample", "did you mean samples?"},
        {"SELECT * FROM samples WHERE metric = \\\"t\\\"", "text goes in 'single quotes'"},
        {"SELEKT 1", "syntax error"},
        {"SELECT 1; SELECT 2", "a query is one statement"},
        {"SELECT median(metric) FROM samples", "take numbers, not text"},
        {"SELECT quantile(value, 95) FROM samples", "a fraction from 0 to 1"},
        {" ", "the query is empty"},
        {"DELETE FROM samples", "a query can only read"},
        {"ATTACH 'other.db' AS other", "a query can only read"},
        {"VACUUM INTO 'copy.db'", "a query can only read"}};
    for (size_t i = 0; i < LW_COUNT_OF(failures); i++) {
        const struct outcome outcome = query("", failures[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_string_equal(outcome.out, "");
        assert_contains(outcome.err, failures[i][1]);
    }
    assert_string_equal(shell_ok("ls -A").out, "in\n");
    assert_contains(shell("lapwing query in").err, "query needs an INPUT and then the SQL");
}
