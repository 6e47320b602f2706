/* What a share is a share of, outside repetitions. */
#include "support/test.h"

#define HEADER "launch,benchmark,parameter_n,rank,phase,metric,unit,kind,value\n"
#define TIME ",time,s,duration,"
/* A launch of 10 s, in which `kernel` and `sync` overlap and the parameter changes. */
#define LAUNCH                                                                                     \
    "a,,,0," TIME "9\na,,,1," TIME "10\n"                                                          \
    "a,,1,0,kernel" TIME "2\na,,1,0,sync" TIME "2\na,,2,0,kernel" TIME "3\n"

static const char *text_report(const char *options)
{
    return shell_ok("lapwing report in.csv %s | tr -s ' '", options).out;
}

static const char *page(const char *options)
{
    return shell_ok("lapwing report in.csv -f html %s", options).out;
}

TEST(phases_with_parameters_have_shares_of_their_launch)
{
    write_file("in.csv", HEADER LAUNCH);
    assert_contains(text_report(""), " kernel 1 2.00 s 20.0%\n sync 1 2.00 s 20.0%\n");
    assert_contains(text_report(""), " kernel 1 3.00 s 30.0%\n");
    assert_contains(text_report("--where n=2"), " kernel 1 3.00 s 30.0%\n");
    assert_contains(text_report("--by rank"), " kernel rank 0 1 3.00 s 30.0%\n");
}

TEST(the_chart_counts_a_launch_once)
{
    write_file("in.csv", HEADER LAUNCH);
    assert_contains(page(""), "10.0 s in all");
    assert_contains(page(""), "kernel: 5.00 s · 50.0%");
    assert_contains(page("--where n=2"), "kernel: 3.00 s · 30.0%");
    assert_lacks(page(""), "(in no phase)");
}

TEST(top_level_phases_stand_in_for_a_launch_without_a_time)
{
    write_file("in.csv", HEADER LAUNCH "b,,2,0,kernel" TIME "4\nb,,2,1,kernel" TIME "1\n"
                                       "b,,2,0,kernel/inner" TIME "3\nb,,2,0,read" TIME "6\n");
    assert_contains(text_report("--where n=2 --phase read"), " read 1 6.00 s 30.0%\n");
    assert_contains(page(""), "20.0 s in all");
}

TEST(a_missing_phase_and_the_time_outside_regions_do_not_stand_in)
{
    write_file("in.csv",
               HEADER LAUNCH "b,,2,0,read" TIME "10\nb,,2,0,gpu" TIME "7\nb,,2,1,gpu" TIME "\n"
                             "b,,2,0,outside regions" TIME "9\n");
    assert_contains(text_report("--where n=2 --phase read"), " read 1 10.0 s 50.0%\n");
}

TEST(text_and_page_agree_where_only_some_launches_have_a_time)
{
    write_file("in.csv", HEADER "a,,,0," TIME "10\na,,,0,k" TIME "3\nb,,,0,k" TIME "10\n");
    assert_contains(text_report(""), " 65.0%");
    assert_contains(page(""), "k: 13.0 s · 65.0%");
}

TEST(the_chart_leaves_out_the_launches_of_phases_that_it_leaves_out)
{
    write_file("in.csv", HEADER LAUNCH "b,,,0," TIME "30\nb,,3,0,read" TIME "6\n");
    assert_contains(page("--phase read"), "30.0 s in all");
    assert_contains(page("--phase read"), "read: 6.00 s · 20.0%");
}

TEST(another_case_of_a_table_is_no_whole)
{
    write_file("in.csv",
               HEADER "a,,1,0," TIME "10\na,,2,0,kernel" TIME "1\na,,2,0,read" TIME "3\n");
    assert_contains(text_report(""), " kernel 1 1.00 s 25.0%\n");
    assert_contains(page(""), "14.0 s in all");
}

TEST(a_measured_program_keeps_its_shares_when_it_sets_a_parameter)
{
    shell_ok("lapwing run -q -o study -- act clock 0 int n 1 begin a tick 100000 end a");
    const json_t *report = report_of("study");
    const double share =
        figure_of(report, "a", "time", "total") / figure_of(report, "", "time", "total");
    assert_contains(shell_ok("lapwing report study").out, text_of(" %.1f%%\n", 100 * share));
}

TEST(the_chart_keeps_phases_whose_outer_one_ended_under_other_parameters)
{
    shell_ok("LAPWING_OUTPUT=r act clock 0 begin all int n 1 begin a tick 1000 end a "
             "int n 2 begin a tick 3000 end a end all");
    const char *chart = shell_ok("lapwing report r -f html").out;
    assert_contains(chart, "all/a: 4.00 µs · 100.0%");
    assert_lacks(chart, "outlast");
}
