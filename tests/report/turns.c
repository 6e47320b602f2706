/* Threads and processes that ran one after another. */
#include "support/test.h"

#define WORK "begin a sleep 5 bytes 1000 end a"

/* `total` adds up every location, so it is the merged time only if none overlapped. */
static void assert_adds_up(const json_t *report, double calls)
{
    const json_t *row = row_of(report, "a", "time");
    assert_real(number_in(row, "calls"), calls);
    assert_near(number_in(row, "mean") * number_in(row, "samples"), number_in(row, "total"), 1e-9);
    assert_true(number_in(row, "total") >= 0.0049 * calls);
    assert_null(json_object_get(row, "imbalance"));
    assert_near(figure_of(report, "a", "bytes", "throughput"),
                1000 * calls / number_in(row, "total"), 1e-9);
}

TEST(threads_in_turn_add_up_in_every_output)
{
    const char *live =
        shell_ok("LAPWING_LOG=dfatool LAPWING_OUTPUT=r act repeat B 0 3 { loop 4 { thread { " WORK
                 " } } }")
            .out;
    assert_adds_up(report_of("r"), 12);
    assert_real(figure_of(report_of("r"), "a", "time", "locations"), 4);
    assert_int_equal(json_array_size(rows_of(report_of("r --by thread"), "a", "time")), 12);
    assert_string_equal(shell_ok("lapwing export r -f dfatool").out, live);
    assert_lacks(shell_ok("lapwing report r").out, "slowest");
    shell_ok("lapwing export r -o r.csv && lapwing export r -o r.db");
    assert_adds_up(report_of("r.csv"), 12);
    assert_adds_up(report_of("r.db"), 12);
}

TEST(the_summary_adds_up_threads_in_turn)
{
    const char *summary = shell_ok("act loop 4 { thread { " WORK " } } 2>&1 | awk '$1 == \"a\" "
                                   "{ print ($4 == \"s\" || $3 >= 19.9), /slowest/ }'")
                              .out;
    assert_string_equal(summary, "1 0\n");
}

TEST(threads_still_add_up_once_their_numbers_repeat)
{
    const json_t *row = row_of(measure("act loop 1100 { thread { begin a end a } }"), "a", "time");
    assert_real(number_in(row, "calls"), 1100);
    assert_near(number_in(row, "median"), number_in(row, "total"), 1e-6);
}

TEST(processes_in_turn_add_up)
{
    assert_adds_up(measure("sh -c 'for i in 1 2 3; do act " WORK "; done'"), 3);
    assert_adds_up(measure("sh -c 'act " WORK "; act thread { " WORK " }'"), 2);
    assert_adds_up(measure("act loop 3 { fork { loop 2 { thread { " WORK " } } } }"), 6);
}

TEST(those_that_are_alive_together_do_not_add_up)
{
    const char *const commands[] = {
        "act " WORK " thread { " WORK " }", "act " WORK " fork { " WORK " }",
        "sh -c 'act " WORK " touch x await y & act await x " WORK " touch y; wait'"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const json_t *row = row_of(measure(commands[i]), "a", "time");
        assert_real(number_in(row, "median"), number_in(row, "call_max"));
        assert_real(number_in(row, "calls"), 2);
    }
}

TEST(a_programs_own_clock_says_nothing_of_order)
{
    const json_t *report = measure("sh -c 'for i in 1 2; do act clock 0 loop 2 { thread { begin a "
                                   "tick 1000 end a } }; done'");
    assert_real(figure_of(report, "a", "time", "median"), 1e-6);
    assert_real(figure_of(report, "a", "time", "calls"), 4);
}

static void add_place(const char *place, int amount)
{
    static const char *const metrics[] = {"time,s,duration,thread", "energy:e,J,count,node",
                                          "io:x,B,count,process", "rss,B,peak,process",
                                          "v,,gauge,thread"};
    for (size_t i = 0; i < sizeof metrics / sizeof *metrics; i++)
        shell_ok("echo 'B,0,a,%s,%s,%d' >>in.csv", place, metrics[i], amount);
}

TEST(shared_counts_add_up_along_a_line_and_peaks_do_not)
{
    write_file("in.csv", "benchmark,repetition,phase,process,first_process,thread,first_thread,"
                         "metric,unit,kind,scope,value\n");
    add_place("0,,1,", 2); /* process 0 takes 2 + 3 beside 4 */
    add_place("0,,3,1", 3);
    add_place("0,,2,", 4);
    add_place("1,0,2,", 6); /* then process 1 takes 6 */
    add_place("2,,0,", 10); /* beside both */
    const json_t *report = report_of("in.csv");
    assert_real(figure_of(report, "a", "time", "median"), 11);
    assert_real(figure_of(report, "a", "energy:e", "median"), 11);
    assert_real(figure_of(report, "a", "derived:e:watts", "median"), 1);
    assert_real(figure_of(report, "a", "io:x", "median"), 5 + 6 + 10);
    assert_real(figure_of(report, "a", "rss", "median"), 10);
    assert_real(figure_of(report, "a", "v", "median"), 5);
    assert_contains(shell_ok("lapwing report in.csv").out, "slowest of 3");
    const json_t *rows = rows_of(report_of("in.csv --by process"), "a", "time");
    assert_real(number_in(json_array_get(rows, 0), "median"), 5);
    assert_real(number_in(json_array_get(rows, 1), "median"), 6);
}

TEST(compare_sees_a_program_that_is_run_more_often)
{
    shell_ok("lapwing sweep -q -o s -n 4 -p k=1,5 -- sh -c 'for i in $(seq $1); do act " WORK
             "; done' sh {k}");
    const json_t *rows = json_object_get(
        parse_json(shell("lapwing compare --across k s --phase a -f json").out), "rows");
    assert_true(number_in(json_array_get(rows, 0), "new") >= 0.0249);
}

TEST(the_cores_of_processes_in_turn_add_up)
{
    write_file("in.csv", "phase,process,first_process,device,core,metric,unit,kind,value\n"
                         "a,0,,d,0,cycles,,duration,100\na,1,0,d,0,cycles,,duration,260\n"
                         "a,0,,d,1,cycles,,duration,50\na,1,0,d,1,cycles,,duration,20\n");
    const char *text = shell_ok("lapwing report in.csv --by core").out;
    assert_contains(text, " 360");
    assert_lacks(text, " 180");
}

TEST(threads_in_turn_stand_in_for_a_launch_without_a_time_by_their_sum)
{
    write_file("in.csv", "launch,benchmark,phase,thread,first_thread,metric,unit,value\n"
                         "x,,,,,time,s,10\nx,,a,1,,time,s,2\n"
                         "y,,a,1,,time,s,4\ny,,a,2,1,time,s,6\n");
    assert_contains(shell_ok("lapwing report in.csv").out, " 60.0%");
}

TEST(a_launch_that_is_too_large_to_add_up_its_mpi_calls_says_so)
{
    need_plain_build("a thousand forks are slow");
    assert_int_equal(
        count_warnings(measure("act loop 1030 { fork { begin MPI_Send pop } }"), "folded-turns"),
        1);
    const json_t *report = report_of("launch-1 --by rank");
    assert_int_equal(count_warnings(report, "folded-turns"), 0);
    assert_near(figure_of(report, "MPI_Send", "time", "median"),
                figure_of(report, "MPI_Send", "time", "total"), 1e-6);
}
