/* What docs/limits.md promises, with the command held to 1 GiB and a minute of processor time. */
#include "support/test.h"

#include "base/buffer.h"

/* A sanitizer's shadow memory does not fit under a cap on address space. */
static struct outcome capped(const char *command)
{
    need_plain_build("a sanitizer takes memory of its own");
    return shell("ulimit -v 1048576; ulimit -t 60; lapwing %s", command);
}

static const char *refusal_of(const char *command)
{
    const struct outcome outcome = capped(command);
    assert_int_equal(outcome.status, 2);
    return outcome.err;
}

/* `format`, `count` times over. A # in it counts from 0. */
static const char *many(const char *format, int count)
{
    struct lw_buffer text = {0};
    const char *place = strchr(format, '#');
    for (int i = 0; i < count; i++)
        if (place)
            lw_buffer_printf(&text, "%.*s%d%s", (int)(place - format), format, i, place + 1);
        else
            lw_buffer_add_text(&text, format);
    return test_keep(text.data);
}

/* The file's first line is good, so the rest costs only itself. */
static void check_line(const char *good, const char *at_limit, const char *beyond,
                       const char *complaint)
{
    write_file("in", text_of("%s%s\n", good, at_limit));
    struct outcome outcome = capped("export in");
    assert_int_equal(outcome.status, 0);
    assert_lacks(outcome.err, "set aside");
    write_file("in", text_of("%s%s\n", good, beyond));
    outcome = capped("export in");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, complaint);
}

#define LOG "[::] A | | t=1\n"

TEST(a_log_line_is_read_up_to_each_limit_and_set_aside_beyond)
{
    check_line(LOG, text_of("[::] B | %s| t=1", many("p#=1 ", 1024)),
               text_of("[::] B | %s| t=1", many("p#=1 ", 1025)), "at most 1024 parameters");
    check_line(LOG, text_of("[::] B | | %s", many("t#=1 ", 4096)),
               text_of("[::] B | | %s", many("t#=1 ", 4097)), "4096 attributes");
    check_line(LOG, text_of("[::] B | | t=1%s", many(" ", (1 << 20) - 15)),
               text_of("[::] B | | t=1%s", many(" ", 1 << 20)), "limit of 1 MiB");
}

TEST(a_json_entry_is_read_up_to_the_limit_of_parameters_and_set_aside_beyond)
{
    static const struct {
        const char *good, *before, *each, *after;
    } formats[] = {{"{\"benchmarks\": [{\"name\": \"A\", \"real_time\": 1},", "{\"name\": \"B",
                    "/#", "/1\", \"real_time\": 1}]}"},
                   {"{\"results\": [{\"command\": \"a\", \"times\": [1]},",
                    "{\"command\": \"b\", \"times\": [1], \"parameters\": {", "\"p#\": \"1\",",
                    "\"q\": \"1\"}}]}"},
                   {"{\"params\": {\"n\": 1}, \"value\": 1}\n", "{\"value\": 1, \"params\": {",
                    "\"p#\": 1,", "\"q\": 1}}"}};
    for (size_t i = 0; i < LW_COUNT_OF(formats); i++) {
        const char *before = formats[i].before, *each = formats[i].each, *after = formats[i].after;
        check_line(formats[i].good, text_of("%s%s%s", before, many(each, 1023), after),
                   text_of("%s%s%s", before, many(each, 1024), after), "1,024");
    }
}

TEST(more_parameters_than_sql_has_columns_are_refused)
{
    write_file("in", text_of("[::] A | %s| t=1\n[::] B | %s| t=1\n", many("p#=1 ", 1000),
                             many("q#=1 ", 976)));
    assert_contains(refusal_of("export in -f sqlite"), "too many columns");
    assert_int_equal(capped("export in").status, 0);
}

TEST(a_phase_is_read_up_to_the_limit_of_depth_and_set_aside_beyond)
{
    check_line("phase,metric,value\na,t,1\n", text_of("%sa,t,1", many("a/", 4095)),
               text_of("%sa,t,1", many("a/", 4096)), "at most 4,096 names");
    check_line("PARAMETER n\nPOINTS 1\nREGION a\nDATA 1\n",
               text_of("REGION %sa\nDATA 1", many("a->", 4095)),
               text_of("REGION %sa\nDATA 1", many("a->", 4096)), "over 4096 deep");
}

TEST(the_deepest_phase_goes_through_every_output)
{
    write_file("in", text_of("phase,metric,value,n\n%sa,t,1,1\n%sa,t,1,2\n", many("a/", 4095),
                             many("a/", 4095)));
    static const char *const commands[] = {"report in", "report in -f json", "export in -f extrap",
                                           "export in -f dfatool", "export in -f sqlite"};
    for (size_t i = 0; i < LW_COUNT_OF(commands); i++)
        assert_int_equal(capped(text_of("%s > /dev/null", commands[i])).status, 0);
}

TEST(a_table_is_read_up_to_the_limit_of_columns_and_refused_beyond)
{
    write_file("in", text_of("%st\n%s1.5\n", many("t#,", 4095), many("1.5,", 4095)));
    assert_int_equal(count_in(capped("export in").out, "\n"), 1 + 4096);
    write_file("in", text_of("%st\n%s1.5\n", many("t#,", 4096), many("1.5,", 4096)));
    assert_contains(refusal_of("export in"), "limit of 4,096 columns");
    write_file("in", text_of("%st\n%s1.5\n", many("parameter_p#,", 1025), many("1,", 1025)));
    assert_contains(refusal_of("export in"), "limit of 1024 parameters");
}

TEST(json_that_nests_without_end_is_refused)
{
    write_file("in", text_of("{\"results\": [{\"command\": \"a\", \"times\": %s%s}]}",
                             many("[", 1000000), many("]", 1000000)));
    assert_contains(refusal_of("export in"), "maximum parsing depth");
}

TEST(a_formula_or_a_grid_beyond_its_limit_is_refused)
{
    write_file("in", "[::] A | n=1 | t=1\n[::] A | n=2 | t=2\n[::] A | n=3 | t=3\n");
    assert_int_equal(
        capped(text_of("model in --formula '%sa*n%s'", many("(", 990), many(")", 990))).status, 0);
    assert_contains(refusal_of(text_of("model in --formula '%s'", many("(", 50000))), "2000");
    assert_contains(refusal_of("sweep -o study -p n=1..1000000000000 -- true {n}"), "1000000");
    assert_contains(refusal_of("sweep -o study -p n=1..1001 -p m=1..1000 -- true {n} {m}"),
                    "1000000");
}

TEST(a_file_that_is_compressed_twice_is_refused)
{
    need_program("xz");
    write_file("in", LOG);
    shell_ok("xz < in | gzip > a; xz < in | xz > b; gzip < in | gzip > c");
    for (const char *name = "abc"; *name; name++)
        assert_contains(refusal_of(text_of("export %c", *name)), "is compressed more than once");
}

/* Each file is about a megabyte, and stands for gigabytes. */
TEST(a_small_file_that_expands_hugely_is_refused_by_every_reader)
{
    static const struct {
        const char *start, *line;
    } files[] = {
        {"", "[::] A | n=1 | a=1 b=1 c=1 d=1 e=1 f=1 g=1 h=1"},
        {"a,b,c,d,e,f,g,t\n", "1.5,1,1,1,1,1,1,1"},
        {"metric,value\n", "t,1"},
        {"{\"results\": [{\"command\": \"a\", \"times\": [\n", "1,1,1,1,1,1,1,1,"},
        {"{\"benchmarks\": [{\"real_time\": \n", "[{},{},{},{}],"},
        {"{\"params\": {\"n\": 1}, \"value\": 1}\n", "{\"params\": {\"n\": 1}, \"value\": 1}"},
        {"PARAMETER n\nPOINTS 1\n", "REGION a\nDATA 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1"},
        {"", "DPU Time (ms): 1.5"},
        {"\x89LWR", "........"},
    };
    need_program("zstd");
    for (size_t i = 0; i < LW_COUNT_OF(files); i++) {
        write_file("start", files[i].start);
        shell_ok("zstd < start > in; yes '%s' | head -n 500000 | zstd > part;"
                 "cat $(yes part | head -n 500) >> in",
                 files[i].line);
        assert_contains(refusal_of("export in"), "in decompresses to over 200 times its size");
    }
}

#define COUNTING "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c) "

TEST(a_query_that_never_ends_is_stopped)
{
    write_file("in", LOG);
    assert_contains(refusal_of("query in --timeout 0.05 '" COUNTING "SELECT count(*) FROM c'"),
                    "has not ended after 0.05 s");
    const struct outcome rows =
        capped("query in -f json -o out --timeout 0.05 '" COUNTING "SELECT i FROM c'");
    assert_int_equal(rows.status, 2);
    assert_int_not_equal(shell("test -e out").status, 0);
}

TEST(a_query_that_takes_ever_more_memory_is_stopped)
{
    write_file("in", LOG);
    assert_contains(refusal_of("query in --timeout 50 '" COUNTING "SELECT length(b) FROM (SELECT "
                               "zeroblob(1000000) || i AS b FROM c ORDER BY -i LIMIT 100000)'"),
                    "needs too much memory");
    assert_contains(
        refusal_of("query in --timeout 50 '" COUNTING "SELECT hex(zeroblob(100000)) FROM c'"),
        "256 MiB for aligned text");
}
