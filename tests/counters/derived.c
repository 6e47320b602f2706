/* Ratios of counters, such as watts, in each command that merges locations. */
#include "help.h"

#include <stdio.h>

#define WATTS "derived:pkg:watts"

TEST(a_links_rate_is_over_the_time_of_the_rank_that_read_it)
{
    write_file("t.csv", "metric,unit,value,kind,scope,rank,process\n"
                        "time,s,10,duration,thread,,\n"
                        "mpi:elapsed,s,2,duration,thread,0,0\n"
                        "mpi:elapsed,s,4,duration,thread,1,0\n"
                        "net:eth0:tx_bytes,B,1000,count,node,0,0\n");
    assert_real(total_of(report_of("t.csv"), "", "derived:eth0:tx_bandwidth"), 500);
}

TEST(ratios_are_taken_in_each_repetition)
{
    write_file("counts.csv", "benchmark,repetition,phase,metric,unit,value\n"
                             "b,0,k,perf:instructions,,300\nb,0,k,perf:cycles,,100\n"
                             "b,1,k,perf:instructions,,300\nb,1,k,perf:cycles,,300\n"
                             "b,0,k,perf:LLC-load-misses,,5\nb,0,k,perf:LLC-loads,,40\n"
                             "b,0,k,perf:branch-misses,,0\nb,0,k,perf:branches,,0\n");
    const json_t *report = report_of("counts.csv"), *ipc = row_of(report, "k", "derived:ipc");
    assert_real(number_in(ipc, "min"), 1);
    assert_real(number_in(ipc, "max"), 3);
    assert_real(number_in(ipc, "total"), 1.5);
    assert_real(total_of(report, "k", "derived:LLC-load-miss-rate"), 12.5);
    assert_int_equal(json_array_size(rows_of(report, "k", "derived:branch-miss-rate")), 0);
    assert_contains(shell_ok("lapwing report counts.csv").out, "12.5 %");
    report = report_of("counts.csv --metric perf:instructions");
    assert_real(total_of(report, "k", "derived:ipc"), 1.5);
}

TEST(watts_are_withheld_where_inner_reads_are_in_the_energy_alone)
{
    /* 10 W throughout. Reading took 3 s in a/b/c, and 0.01 s in d/e. */
    write_file("energy.csv", "benchmark,repetition,phase,metric,unit,value\n"
                             "b,0,,time,s,2\nb,0,,energy:psys,J,50.1\n"
                             "b,0,a,time,s,1\nb,0,a,energy:psys,J,40\n"
                             "b,0,a/b/c,time,s,1\nb,0,a/b/c,energy:psys,J,10\n"
                             "b,0,a/b/c,counters:read_time,s,3\n"
                             "b,0,d,time,s,1\nb,0,d,energy:psys,J,10.1\n"
                             "b,0,d/e,time,s,1\nb,0,d/e,counters:read_time,s,0.01\n");
    const json_t *report = report_of("energy.csv");
    assert_contains(missing_in(report, "", "derived:psys:watts"), "inner phases");
    assert_contains(missing_in(report, "a", "derived:psys:watts"), "inner phases");
    assert_real(total_of(report, "a/b/c", "derived:psys:watts"), 10);
    assert_near(total_of(report, "d", "derived:psys:watts"), 10.1, 1e-9);
    const char *line = shell_ok("lapwing export energy.csv -f dfatool --metric 'derived:*'").out;
    assert_int_equal(count_in(line, "derived:"), 2);
    assert_contains(line, "=10.1");
    assert_lacks(line, "=40");
}

/*
 * Two ranks share a package, and the slower takes 2 s. It draws 20 + 3n watts, and half as much
 * again with v=new, which also does twice the instructions in a cycle.
 */
static void write_sweep(void)
{
    FILE *out = fopen("sweep.csv", "w");
    assert_non_null(out);
    fputs("launch,benchmark,repetition,parameter_v,parameter_n,phase,node,rank,metric,unit,kind,"
          "scope,value\n",
          out);
    for (int i = 0; i < 2 * 6 * 4; i++) {
        const int is_new = i / 24, n = 1 << (i / 4 % 6);
        for (int rank = 0; rank < 2; rank++) {
            const char *row = text_of("l%d,K,0,%s,%d,k,a,%d", i, is_new ? "new" : "old", n, rank);
            fprintf(out, "%s,time,s,duration,thread,%d\n", row, 1 + rank);
            fprintf(out, "%s,energy:pkg,J,count,node,%d\n", row, (2 + is_new) * (20 + 3 * n));
            fprintf(out, "%s,perf:instructions,,count,thread,%d\n", row, 600 << is_new);
            fprintf(out, "%s,perf:cycles,,count,thread,%d\n", row, rank ? 300 : 100);
        }
    }
    assert_int_equal(fclose(out), 0);
}

static const json_t *first_in(const char *json, const char *list)
{
    const json_t *all = json_object_get(parse_json(json), list);
    assert_int_equal(json_array_size(all), 1);
    return json_array_get(all, 0);
}

TEST(a_report_shows_the_ratio_that_is_named_alone)
{
    write_sweep();
    const json_t *report = report_of("sweep.csv --where v=old --where n=2 --metric derived:ipc");
    assert_int_equal(json_array_size(json_object_get(report, "rows")), 1);
    assert_real(total_of(report, "k", "derived:ipc"),
                3); /* 1,200 over 400; the ranks have 6 and 2 */
    report = report_of("sweep.csv --where v=old --where n=2 --metric 'derived:i*' --by rank");
    assert_real(number_in(json_array_get(rows_of(report, "k", "derived:ipc"), 0), "median"), 6);
    assert_real(number_in(json_array_get(rows_of(report, "k", "derived:ipc"), 1), "median"), 2);
    assert_contains(shell_ok("lapwing report sweep.csv -f html --metric " WATTS).out,
                    WATTS " over n");
}

TEST(watts_get_a_formula)
{
    write_sweep();
    const json_t *model = first_in(
        shell_ok("lapwing model sweep.csv -f json --where v=old --predict n=100 --metric " WATTS)
            .out,
        "models");
    assert_string_equal(string_in(model, "unit"), "W");
    assert_near(number_in(json_array_get(json_object_get(model, "predictions"), 0), "value"), 320,
                1e-6);
}

TEST(ratios_get_a_verdict)
{
    write_sweep();
    const char *compare = "lapwing compare sweep.csv --across v --base old --where n=4 -f json";
    const struct outcome outcome = shell("%s --metric " WATTS, compare);
    assert_int_equal(outcome.status, 1);
    assert_near(number_in(first_in(outcome.out, "rows"), "base"), 32, 1e-9);
    assert_near(number_in(first_in(outcome.out, "rows"), "change_percent"), 50, 1e-9);
    const json_t *ipc = first_in(shell_ok("%s --metric derived:ipc", compare).out, "rows");
    assert_near(number_in(ipc, "change_percent"), 100, 1e-9);
    assert_string_equal(string_in(ipc, "verdict"), "faster");
}

TEST(only_the_report_has_ratios_unasked)
{
    write_sweep();
    const char *const commands[] = {"model", "compare --across v", "export -f dfatool",
                                    "export -f extrap-json --where v=old", "export -f csv"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *out = shell("lapwing %s sweep.csv --metric '*'", commands[i]).out;
        assert_contains(out, "instructions");
        assert_lacks(out, "derived");
    }
    const char *out = shell_ok("lapwing model sweep.csv --metric '*' --metric derived:ipc").out;
    assert_contains(out, "derived:ipc");
    assert_lacks(out, WATTS);
}

TEST(exports_that_merge_take_ratios_and_the_others_say_why_not)
{
    write_sweep();
    const char *choice = "sweep.csv --where v=old --metric " WATTS;
    assert_contains(shell_ok("lapwing export %s -f extrap", choice).out, "DATA 44 44 44 44\n");
    assert_contains(shell_ok("lapwing export %s -f dfatool", choice).out, "n=8 | " WATTS "_k=44\n");
    const char *const others[] = {"-f csv", "-o out.db", "-f trace", "--metric time -f csv"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        const struct outcome outcome = shell("lapwing export %s %s", choice, others[i]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, "ratio of merged locations");
    }
    assert_contains(shell("lapwing query %s 'SELECT 1'", choice).err, "ratio of merged locations");
}

TEST(a_ratio_that_cannot_be_had_is_explained)
{
    write_file("in.csv", "benchmark,repetition,phase,metric,unit,value\n"
                         "b,0,a,energy:pkg,J,6\nb,0,a,items,,3\nb,1,a,energy:pkg,J,6\n"
                         "b,0,b,energy:pkg,J,6\nb,0,c,energy:pkg,J,6\nb,0,c,items,,0\n"
                         "b,0,d,energy:pkg,J,\nb,0,d,items,,3\n");
    const char *name = "derived:pkg:joules_per_item";
    const json_t *report = report_of("in.csv");
    assert_real(figure_of(report, "a", name, "total"), 2);
    assert_contains(string_in(row_of(report, "a", name), "missing"), "0 or absent");
    assert_int_equal(count_in(json_text(report), name), 1);
    report = report_of(text_of("in.csv --metric %s", name));
    assert_contains(missing_in(report, "c", name), "0 or absent");
    assert_contains(missing_in(report, "d", name), "no number");
    assert_contains(shell("lapwing report in.csv --metric %s --phase b", name).err,
                    "no sample passes");
    assert_contains(shell("lapwing report in.csv --metric " WATTS).err, "there is no metric");
    assert_contains(shell("lapwing model in.csv --metric derived:pkg:joule_per_item").err,
                    text_of("did you mean %s", name));
}

TEST(an_input_may_have_a_metric_that_is_named_like_a_ratio)
{
    write_file("in.csv", "benchmark,phase,metric,unit,value\n"
                         "b,a,perf:instructions,,6\nb,a,perf:cycles,,2\nb,a,derived:ipc,,7\n");
    assert_real(total_of(report_of("in.csv"), "a", "derived:ipc"), 7);
    assert_contains(shell_ok("lapwing export in.csv --metric derived:ipc").out, "derived:ipc,,7");
}

TEST(the_shell_is_offered_ratios)
{
    write_sweep();
    assert_lacks(shell_ok("lapwing __complete words 4 lapwing query sweep.csv --metric der").out,
                 WATTS);
    assert_contains(shell_ok("lapwing __complete words 4 lapwing model sweep.csv --metric der").out,
                    WATTS);
}
