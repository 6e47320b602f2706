/* CSV from a spreadsheet in which someone wrote to the right of the table. */
#include "reading.h"

#define BOTH "1,time,1.5\n2,time,2.5\n"
#define LEFT_OUT "is left out, since the header gives it no name"

/* Every run is read, and the one warning starts with `where`. */
static void assert_kept(const char *content, const char *where)
{
    write_file("in", content);
    const struct outcome read = samples_from("in --parameters n");
    const char *warning = text_of("lapwing: warning: %s " LEFT_OUT "\n", where);
    if (strcmp(read.out, BOTH) != 0 || strcmp(read.err, warning) != 0)
        test_fail("%s\ngives\n%s%s", content, read.out, read.err);
}

TEST(a_note_beside_a_run_does_not_cost_the_run)
{
    assert_kept("n,time,\n1,1.5,\n2,2.5,rerun\n", "in:3: what follows column 2");
    assert_kept("n,time,\n1,1.5,\n2,2.5,2nd try\n", "in:3: what follows column 2");
    assert_kept("n;time;\n1;1,5;cold\n2;2,5;warm\n", "in:2: what follows column 2");
    assert_kept("n\ttime\t\n1\t1.5\t1\n2\t2.5\t0.6\n", "in:2: what follows column 2");
    assert_kept("n,time,,,\n1,1.5,,mean,2\n2,2.5,,,\n,,,count,2\n", "in:2: what follows column 2");
}

TEST(a_note_does_not_hide_a_header_under_a_title)
{
    assert_kept("Strong scaling,,\n,,\nn,time,\n1,1.5,\n2,2.5,rerun\n",
                "in:5: what follows column 2");
    assert_kept("Results;March;;\nn;time;run;\n1;1,5;1;cold\n2;2,5;1;warm\n",
                "in:3: what follows column 3");
}

TEST(a_note_under_a_stacked_header_is_no_measurement)
{
    const struct outcome read = samples_in("inputs,results,results,\n"
                                           "n,cpu,dpu,\n"
                                           "1,1.5,2.5,\n"
                                           "2,3.5,4.5,rerun\n");
    assert_string_equal(read.out, "1,cpu,1.5\n1,dpu,2.5\n2,cpu,3.5\n2,dpu,4.5\n");
    assert_contains(read.err, "in:4: what follows column 3 " LEFT_OUT);
}

TEST(rows_with_notes_help_to_tell_the_roles)
{
    const struct outcome read = samples_in("n;time;\nsmall;1,5;cold\nlarge;2,5;warm\n");
    assert_string_equal(read.out, "small,time,1.5\nlarge,time,2.5\n");
}

TEST(a_long_table_may_have_notes_too)
{
    assert_kept("n,metric,value,\n1,time,1.5,\n2,time,2.5,rerun\n", "in:3: what follows column 3");
    assert_kept("n,metric,value,\n1,time,1.5,\nn,metric,value,\n2,time,2.5,rerun\n",
                "in:4: what follows column 3");
}

TEST(a_later_header_may_name_the_margin)
{
    write_file("in", "metric,value,\ntime,1.5,\nmetric,value,n\ntime,2.5,large\n");
    const struct outcome read = samples_from("in");
    assert_string_equal(read.out, ",time,1.5\nlarge,time,2.5\n");
    assert_string_equal(read.err, "");
}

TEST(a_comment_is_no_note)
{
    write_file("in", "n,time,\n1,1.5,\n# stopped, cooled, restarted\n#a,b,c\n2,2.5,\n");
    const struct outcome read = samples_from("in --parameters n");
    assert_string_equal(read.out, BOTH);
    assert_string_equal(read.err, "");
}

TEST(a_cell_that_a_comma_may_have_split_is_not_taken_for_a_note)
{
    static const struct {
        const char *row, *cause;
    } kinds[] = {
        {"3,4,5", "in:3: column 3 is filled and has no name"},
        {"3,4,5 ms", "in:3: column 3 is filled and has no name"},
        {"3,1.234,5 ms", "in:3: column 3 is filled and has no name"},
        {"a,b,-4.5", "in:3: column 3 is filled and has no name"},
        {"3,4,5,", "in:3: the row has 4 cells and the header has 3"},
        {"3,4,5,rerun", "in:3: the row has 4 cells and the header has 3"},
    };
    for (size_t i = 0; i < LW_COUNT_OF(kinds); i++) {
        const struct outcome read =
            samples_in(text_of("n,time,\n1,1.5,\n%s\n2,2.5,\n", kinds[i].row));
        assert_string_equal(read.out, BOTH);
        assert_contains(read.err, kinds[i].cause);
    }
}

TEST(a_stray_comma_after_a_header_makes_no_margin)
{
    write_file("in", "n,time,status,\n1,1,5,ok\n2,2,5,ok\n");
    assert_contains(refusal_of("in"), "in:2: column 4 is filled and has no name");
    const struct outcome read = samples_in("time,n,\n1.5,1\n2.5,2\n3,5,large\n");
    assert_string_equal(read.out, BOTH);
}
