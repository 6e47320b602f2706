/* Telling inputs apart, decompressing and decoding them, and refusing what is too much. */
#include "reading.h"

#define LOG "[::] A | n=1 | t=1.5\n"
#define TABLE "n,t\n2,2.5\n"

static const char *const compressors[] = {"gzip", "xz", "zstd"};

static void need_compressors(void)
{
    for (size_t i = 0; i < LW_COUNT_OF(compressors); i++)
        need_program(compressors[i]);
}

TEST(a_file_is_told_by_its_content_and_not_by_its_name)
{
    write_file("log.csv", LOG);
    write_file("table.log.gz", TABLE);
    shell_ok("lapwing export log.csv --format sqlite -o database.txt");
    assert_string_equal(samples_from("log.csv table.log.gz - < database.txt").out,
                        "1,t,1.5\n2,t,2.5\n1,t,1.5\n");
}

TEST(every_format_reads_compressed_and_from_a_pipe)
{
    need_compressors();
    write_file("log", LOG);
    write_file("table", TABLE);
    shell_ok("lapwing export log -o database.db");
    for (size_t i = 0; i < LW_COUNT_OF(compressors); i++) {
        shell_ok("c=%s; $c <log >a; $c <table >b; $c <database.db >c; cat a a >d", compressors[i]);
        assert_string_equal(samples_from("a b c d").out,
                            "1,t,1.5\n2,t,2.5\n1,t,1.5\n1,t,1.5\n1,t,1.5\n");
        assert_contains(shell_ok("cat a | lapwing export -").out, "A,,t,,1.5,standard input,");
    }
}

TEST(a_cut_archive_keeps_its_whole_lines)
{
    need_compressors();
    shell_ok("seq 100001 130000 | sed 's/.*/[::] A | n=1 | t=&/' > log");
    for (size_t i = 0; i < LW_COUNT_OF(compressors); i++) {
        shell_ok("%s -1 < log > whole; head -c $(($(wc -c < whole) * 3 / 4)) whole > cut",
                 compressors[i]);
        const struct outcome read = rows_from(
            "cut", "SELECT count(*) > 10000, min(value), max(value) - count(*) FROM samples");
        assert_string_equal(read.out, "1,100001,100000\n");
        assert_contains(read.err, "cut is cut short or corrupt");
    }
}

TEST(a_wrong_gzip_checksum_is_reported)
{
    write_file("log", LOG);
    shell_ok("gzip < log > good");
    size_t size;
    char *bytes = read_file("good", &size);
    bytes[size - 6] ^= 1;
    write_bytes("bad", bytes, size);
    shell_ok("cat good bad > joined");
    assert_contains(samples_from("bad").err, "bad is cut short or corrupt (incorrect data check)");
    assert_contains(samples_from("joined").err, "joined is cut short or corrupt");
}

TEST(a_small_file_that_expands_hugely_is_refused)
{
    need_compressors();
    for (size_t i = 0; i < LW_COUNT_OF(compressors); i++) {
        /* A terabyte would do no more: the refusal comes within the first parts. */
        shell_ok(
            "yes '' | head -c 4000000 | %s > part; for i in $(seq 250); do cat part; done > in",
            compressors[i]);
        assert_contains(refusal_of("in"), "in decompresses to over 200 times its size");
    }
}

TEST(a_log_that_merely_compresses_well_is_read)
{
    need_program("xz");
    shell_ok("yes '[::] A | n=1 | t=1' | head -n 50000 | xz -1 > in");
    assert_string_equal(rows_from("in", "SELECT count(*) FROM samples").out, "50000\n");
}

TEST(an_endless_line_is_refused)
{
    static const char *const starts[] = {"", LOG, TABLE "3,3.5\n"};
    for (size_t i = 0; i < LW_COUNT_OF(starts); i++) {
        write_file("start", starts[i]);
        const struct outcome outcome = shell("cat start /dev/zero | tr '\\0' x | lapwing export -");
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, "standard input has a line of over 64 MiB");
    }
    assert_contains(refusal_of("/dev/zero"), "has no measurements");
}

TEST(utf16_as_excel_saves_it_reads_like_utf8)
{
    need_program("iconv");
    write_file("text", "\xef\xbb\xbfn\tZeit_\xc2\xb5s\r\n1\t1,5\r\n");
    shell_ok("iconv -f UTF-8 -t UTF-16LE text > little; iconv -f UTF-8 -t UTF-16BE text > big");
    assert_string_equal(samples_from("little big").out,
                        "1,Zeit_\xc2\xb5s,1.5\n1,Zeit_\xc2\xb5s,1.5\n");
}

TEST(a_file_without_measurements_says_what_was_looked_for)
{
    static const char *const contents[] = {
        "",      "\n\n",           "hello, world\nno figures here\n",
        "n,t\n", "1,2.5\n2,3.5\n", "{\"a\": 1,\n\"b\": 2}\n"};
    for (size_t i = 0; i < LW_COUNT_OF(contents); i++) {
        write_file("in", contents[i]);
        const char *message = refusal_of("in");
        assert_contains(message, "in has no measurements; looked for Lapwing records");
        assert_contains(message, "[::] NAME");
    }
    assert_contains(refusal_of("absent"), "cannot read absent: No such file");
}

TEST(a_folder_gives_each_of_its_files_once_in_natural_order)
{
    write_file("old/run10.log", "[::] A | n=10 | t=1\n");
    write_file("old/run2.log", "[::] A | n=2 | t=1\n");
    write_file("old/sub/table.csv", "n,t\n3,2.5\n");
    write_file("old/.hidden.log", LOG);
    write_file("old/README", "Results of March.\n");
    shell_ok("ln -s .. old/sub/loop");
    assert_string_equal(samples_from("old old/run2.log").out, "2,t,1\n10,t,1\n3,t,2.5\n");
}

TEST(one_bad_file_does_not_cost_its_folder)
{
    write_file("old/a.csv", "t,t\n1.5,2.5\n");
    write_file("old/b.log", LOG);
    const struct outcome read = samples_from("old");
    assert_string_equal(read.out, "1,t,1.5\n");
    assert_contains(read.err, "old/a.csv:1: two columns are called \"t\"");
}

TEST(a_broken_link_in_a_folder_is_a_loss)
{
    write_file("old/a.log", LOG);
    shell_ok("ln -s purged old/b.log");
    const struct outcome read = samples_from("old");
    assert_string_equal(read.out, "1,t,1.5\n");
    assert_contains(read.err, "cannot read old/b.log: No such file");
}

TEST(zeroes_between_gzip_members_lose_nothing)
{
    write_file("log", LOG);
    shell_ok("for i in 1 2; do gzip < log; head -c 70000 /dev/zero; done > in");
    const struct outcome read = samples_from("in");
    assert_string_equal(read.out, "1,t,1.5\n1,t,1.5\n");
    assert_string_equal(read.err, "");
}

TEST(a_workbook_is_refused_with_the_way_to_save_it)
{
    write_file("new.xlsx", "PK\3\4\24");
    write_file("old.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
    assert_contains(refusal_of("new.xlsx"), "save a spreadsheet as CSV");
    assert_contains(refusal_of("old.xls"), "save a spreadsheet as CSV");
}
