/* CSV: other people's wide tables, and long ones with a row for each sample. */
#include "reading.h"

#define BOTH "1,time,1.5\n2,time,2500.25\n"

static void assert_clean(const char *content)
{
    write_file("in", content);
    const struct outcome read = samples_from("in --parameters n");
    if (strcmp(read.out, BOTH) != 0 || read.err[0] != '\0')
        test_fail("%s\ngives\n%s%s", content, read.out, read.err);
}

TEST(a_table_reads_alike_with_any_delimiter_and_line_end)
{
    assert_clean("n,time\n1,1.5\n2,2500.25\n");
    assert_clean("\xef\xbb\xbfn,time\r\n1,1.5\r\n2,2500.25\r\n");
    assert_clean("n,time\r1,1.5\r2,2500.25\r");
    assert_clean("n\ttime\n1\t1.5\n2\t2500.25\n");
    assert_clean("n | time\n1 | 1.5\n2 | 2500.25\n");
    assert_clean("sep=;\nn;time\n1;1.5\n2;2500.25\n");
    assert_clean("\"n\", \"time\",\n\"1\", \"1.5\",\n\"2\", \"2.50025E+03\",\n");
}

TEST(decimal_commas_and_thousands_are_understood)
{
    assert_clean("n;time\n1;1,5\n2;2500,25\n");
    assert_clean("n;time\n1;1,5\n2;2.500,25\n");
    assert_clean("n\ttime\n1\t1,5\n2\t2\xc2\xa0"
                 "500,25\n");
    assert_clean("n,time\n1,\"1,5\"\n2,\"2500,25\"\n");
    assert_clean("n,time\n1,1.5\n2,\"2,500.25\"\n");
}

TEST(titles_empty_rows_and_comments_are_passed_over)
{
    assert_clean("Strong scaling\nn,time\n\n1,1.5\n,\n2,2500.25\n\n");
    assert_clean("Strong scaling,\n,\nn,time\n1,1.5\n2,2500.25\n");
    assert_clean("Results, March\nn,time\n1,1.5\n2,2500.25\n");
    assert_clean("host,alpha\n\nn,time\n1,1.5\n2,2500.25\n");
    assert_clean("# n,time\n1,1.5\n# restarted\n2,2500.25\n");
    assert_clean("n,time\n1,1.5\nn,time\n2,2500.25\n");
    assert_clean(",n,time\n0,1,1.5\n1,2,2500.25\n");
}

TEST(rank_prefixes_and_colour_codes_are_dropped_from_a_table)
{
    assert_clean("[1,0]<stdout>:n,time\n[1,0]<stdout>:1,1.5\n[1,1]<stdout>:n,time\n"
                 "[1,1]<stdout>:2,2500.25\n");
    assert_clean(" 0: n,time\n 0: 1,1.5\n10: 2,2500.25\n");
    assert_clean("[0] n;time\n[0] 1;1,5\n[1] 2;2500,25\n");
    assert_clean("\033[1;4mn;\"time\"\033[0m\n1;\033[32m1,5\033[0m\n2;2500,25\033[K\n");
    assert_string_equal(samples_in("n,time\n1: a,1.5\n2: b,2.5\n").out,
                        "1: a,time,1.5\n2: b,time,2.5\n");
}

TEST(an_ambiguous_number_is_not_guessed)
{
    const struct outcome read = samples_in("n\ttime\n1\t1,234\n2\t7\n");
    assert_string_equal(read.out, "2,time,7\n");
    assert_contains(read.err, "in:2: \"1,234\" may have a decimal mark or a separator");
    assert_string_equal(samples_in("n\ttime\n1\t1,234\n2\t0,5\n").out,
                        "1,time,1.234\n2,time,0.5\n");
    assert_string_equal(samples_in("n\ttime\n1\t1,234\n2\t0.5\n").out, "1,time,1234\n2,time,0.5\n");
}

TEST(a_broken_row_is_named_and_the_others_are_kept)
{
    static const struct {
        const char *row, *cause;
    } kinds[] = {
        {"3,4,5", "in:3: the row has 3 cells and the header has 2"},
        {"3", "in:3: the row has 1 cell and the header has 2"},
        {"3,\"4.5", "in:3: a quote is not closed"},
        {"count,s", "in:3: the row has no numbers"},
        {"Total,4.5", "in:3: the row \"Total\" sums up runs"},
    };
    for (size_t i = 0; i < LW_COUNT_OF(kinds); i++) {
        const struct outcome read =
            samples_in(text_of("n,time\n1,1.5\n%s\n2,2500.25\n", kinds[i].row));
        assert_string_equal(read.out, BOTH);
        assert_contains(read.err, kinds[i].cause);
    }
}

TEST(a_cell_without_a_number_is_missing_and_never_zero)
{
    const struct outcome read = samples_in("n,time\n1,\n2,N/A\n3,4.5\n4,2 ms\n5,0\n");
    assert_string_equal(read.out, "1,time,\n2,time,\n3,time,4.5\n4,time,\n5,time,0\n");
    assert_contains(read.err, "in:5: \"2 ms\" under \"time\" is no number");
}

TEST(a_table_without_a_final_newline_is_used_with_a_warning)
{
    const struct outcome read = samples_in("n,time\n1,1.5\n2,2500.25");
    assert_string_equal(read.out, BOTH);
    assert_contains(read.err, "in:3: the last row has no newline");
}

TEST(a_name_in_another_encoding_is_kept_with_a_warning)
{
    const struct outcome read = samples_in("n,time_\xb5s\n1,1.5\n");
    assert_string_equal(read.out, "1,time_\xb5s,1.5\n");
    assert_contains(read.err, "in:1: \"time_\\xb5s\" is no UTF-8 text");
}

TEST(guessed_roles_are_told_and_can_be_overridden)
{
    write_file("in", "benchmark,algorithm,run,width,time,hits,threads,notes\n"
                     "sort,quick,1,8,1.5,10,4,cold\nsort,quick,2,8,2.5,11,4,\n");
    const char *sql = "SELECT benchmark, repetition, metric FROM samples";
    const struct outcome guessed = rows_from("in", sql);
    assert_string_equal(guessed.out, "sort,0,time\nsort,0,hits\nsort,1,time\nsort,1,hits\n");
    assert_contains(guessed.err, "algorithm,width,threads for parameters and time,hits for");
    const struct outcome told = rows_from("in --parameters hits,threads", sql);
    assert_string_equal(told.out, "sort,0,width\nsort,0,time\nsort,0,width\nsort,0,time\n");
    assert_string_equal(told.err, "");
    assert_contains(refusal_of("in --parameters size"), "in has no column \"size\"");
}

TEST(stacked_headers_are_joined)
{
    const struct outcome read = samples_in("inputs,inputs,inputs,results,results\n"
                                           "data,data,train,cpu,dpu\n"
                                           "n,seed,seed,time,time\n"
                                           "1,42,43,1.5,2.5\n");
    assert_string_equal(read.out, "1,cpu_time,1.5\n1,dpu_time,2.5\n");
    assert_string_equal(read.err, "");
    assert_string_equal(rows_from("in", "SELECT name FROM parameters").out,
                        "n\ndata_seed\ntrain_seed\n");
    /* With merged cells and a column of someone's own; and with pandas' row for the index. */
    assert_string_equal(
        samples_in("inputs,results,,results,extra\n,cpu,,dpu,\nn,a,b,a,\n1,2,3,4,5.5\n").out,
        "1,cpu_a,2\n1,cpu_b,3\n1,dpu_a,4\n1,extra,5.5\n");
    assert_string_equal(samples_in(",time,time\n,min,max\nn,,\n1,1.5,2.5\n").out,
                        "1,time_min,1.5\n1,time_max,2.5\n");
    assert_string_equal(samples_in("n,time,\n,min,max\n1,1.5,2.5\n").out,
                        "1,time_min,1.5\n1,time_max,2.5\n");
}

TEST(the_kmeans_table_reads)
{
    const char *table = need_data("kmeans-strong-scaling.csv");
    const struct outcome read =
        rows_from(table, "SELECT count(*), count(DISTINCT metric), count(DISTINCT "
                         "parameter_n_dpu), count(value) FROM samples");
    assert_string_equal(read.out, "110,22,5,95\n"); /* 15 cells are empty */
    assert_string_equal(read.err, "");
    assert_string_equal(rows_from(table, "SELECT value, parameter_tol FROM samples WHERE "
                                         "parameter_n_dpu = 256 AND metric = 'dpu_times'")
                            .out,
                        "148.78682953002863,0.0001\n");
}

TEST(a_long_table_needs_only_metric_and_value)
{
    write_file("in", "Metric;Value;n\ntime;1,5;1\ntime;2,5;1\n");
    assert_string_equal(
        rows_from("in", "SELECT benchmark, repetition, parameter_n, value FROM samples").out,
        "table,0,1,1.5\ntable,1,1,2.5\n");
}

TEST(a_bad_row_of_a_long_table_is_named)
{
    const struct outcome read = samples_in("metric,value,repetition,rank,PARAMETER_n\n"
                                           "time,1.5,0,0,1\n"
                                           "time,9,0,0,1\n"
                                           "time,9,1,-1,1\n"
                                           "time,2500.25,0,0,2\n");
    assert_string_equal(read.out, BOTH);
    assert_contains(read.err, "in:3: an earlier row has the same case");
    assert_contains(read.err, "in:4: the rank is \"-1\"; write a count");
}

TEST(exports_joined_with_cat_keep_their_own_parameters)
{
    write_file("a.log", "[::] A | n=1 | t=1\n");
    write_file("b.log", "[::] B | m=5 n=2 | t=2\n");
    shell_ok("lapwing export a.log > in; lapwing export b.log >> in");
    assert_string_equal(rows_from("in", "SELECT parameter_n, parameter_m, value FROM samples").out,
                        "1,,1\n2,5,2\n");
}

TEST(a_total_under_a_column_of_text_is_no_case)
{
    static const char *const ends[] = {"Total,3.75,30\n", "SUM:,3.75,\n", "Mean,1.875,15\n",
                                       "total,3.75,30\nAverage,1.875,15\n"};
    for (size_t i = 0; i < LW_COUNT_OF(ends); i++) {
        write_file("in", text_of("kernel,time_s,misses\ncopy,1.5,10\nadd,2.25,20\n%s", ends[i]));
        const struct outcome read =
            rows_from("in", "SELECT DISTINCT parameter_kernel FROM samples");
        assert_string_equal(read.out, "copy\nadd\n");
        assert_contains(read.err, "in:4: the row \"");
        assert_contains(read.err, "sums up runs");
    }
}

TEST(subtotals_are_no_cases)
{
    write_file("in", "n,kernel,time_s\n1,a,1.5\n1,b,2.5\n1,Total,4\n2,a,3.5\n2,b,4.5\n2,Total,8\n");
    const struct outcome read = rows_from("in", "SELECT sum(value) FROM samples");
    assert_string_equal(read.out, "12\n");
    assert_contains(read.err, "(2 lines set aside)");
}

TEST(a_kernel_called_sum_is_a_case_and_an_unproven_total_is_told)
{
    write_file("in", "kernel,time_s\ncopy,1.5\nadd,2.25\nsum,1.25\nscale,1.75\n");
    struct outcome read = rows_from("in", "SELECT count(*) FROM samples");
    assert_string_equal(read.out, "4\n");
    assert_lacks(read.err, "the row");

    write_file("in", "kernel,time_s\ncopy,1.5\nadd,2.25\nTotal,9.5\n");
    read = rows_from("in", "SELECT count(*) FROM samples");
    assert_string_equal(read.out, "3\n");
    assert_contains(read.err, "in:4: the row \"total\" is kept as a run");
}

TEST(a_long_tables_headings_may_be_written_as_words)
{
    write_file("in", "Metric,Value,Call Min\nt,3,1\nt,4,2\n");
    assert_string_equal(rows_from("in", "SELECT repetition, call_min FROM samples").out,
                        "0,1\n1,2\n");
}

TEST(rows_under_another_header_are_not_read_by_the_first)
{
    struct outcome read = samples_in("n,time\n1,1.5\ntime,n\n9.5,3\n8.5,4\nn,time\n2,2500.25\n");
    assert_string_equal(read.out, BOTH);
    assert_contains(read.err, "in:3: this header differs from the first");
    assert_contains(read.err, "(3 lines set aside)");
    assert_string_equal(samples_in("n,time\n1,1.5\nn,energy\n1,90\n").out, "1,time,1.5\n");
    read = samples_in("n,time\nn,s\n1,1.5\nn,time\nn,s\n2,2500.25\n"); /* rows of units */
    assert_string_equal(read.out, BOTH);
}

TEST(a_parameter_that_is_another_columns_name_starts_no_table)
{
    write_file("in", "mode,size,time\nsize,1,1.5\nsize,n/a,timeout\nfast,2,2.5\nfast,4,3.5\n");
    assert_string_equal(rows_from("in", "SELECT sum(value) FROM samples WHERE metric = 'time'").out,
                        "7.5\n");
}

TEST(a_comment_under_a_stacked_header_names_no_column)
{
    assert_string_equal(samples_in("inputs,results\nn,time\n# warm\n1,1.5\n2,2500.25\n").out, BOTH);
}

TEST(versions_that_are_one_number_are_warned_of_in_every_format)
{
    static const char *const files[] = {
        "[::] A | n=1.1 | t=1\n[::] A | n=1.2 | t=1\n[::] A | n=1.10 | t=2\n",
        "n,time\n1.1,1\n1.10,2\n", "benchmark,metric,value,parameter_n\nA,t,1,1.1\nA,t,2,1.10\n"};
    for (size_t i = 0; i < LW_COUNT_OF(files); i++)
        assert_contains(samples_in(files[i]).err, "in:3: n=1.10 is the same number");
    assert_string_equal(
        samples_in("[::] A | n=1.1 m=1.10 | t=1\n[::] A | n=1.1 m=2.50 | t=2\n").err, "");
}

/* The first is laid out as R's write.csv does, and the second as pandas with na_rep. */
TEST(an_export_with_a_word_in_its_empty_cells_reads_like_a_clean_one)
{
    static const char *const files[] = {
        "\"\",\"benchmark\",\"phase\",\"metric\",\"value\",\"rank\",\"parameter_n\",\"flags\"\n"
        "\"1\",\"A\",NA,\"t\",1.5,NA,NA,NA\n\"2\",\"A\",NA,\"t\",2,0,4,NA\n",
        "benchmark,phase,metric,value,rank,parameter_n,flags\n"
        "A,NaN,t,1.5,NaN,NaN,NaN\nA,NaN,t,2,0.0,4,NaN\n"};
    for (size_t i = 0; i < LW_COUNT_OF(files); i++) {
        write_file("in", files[i]);
        const struct outcome read = rows_from(
            "in",
            "SELECT count(*) || count(phase) || count(rank) || count(parameter_n) FROM samples");
        assert_string_equal(read.out, "2011\n");
        assert_string_equal(read.err, "");
    }
}
