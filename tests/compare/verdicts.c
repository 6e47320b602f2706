#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct study {
    int launches, phases;
    double factor; /* of the first phase */
    double noise;  /* between launches; repetitions have a tenth of it */
    int repetitions;
};

static unsigned short seed[3] = {7, 11, 13};

static double normal(void)
{
    return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

/* One launch in twenty is disturbed, and takes half as long again. */
static void write_study(const char *path, struct study study)
{
    FILE *out = fopen(path, "w");
    fputs("benchmark,phase,metric,unit,value,launch,repetition,kind\n", out);
    for (int launch = 0; launch < study.launches; launch++) {
        const double upset = erand48(seed) < 0.05 ? 1.5 : 1;
        for (int phase = 0; phase < study.phases; phase++) {
            const double luck =
                upset * exp(study.noise * normal()) * (phase == 0 ? study.factor : 1);
            for (int pass = 0; pass < (study.repetitions ? study.repetitions : 1); pass++)
                fprintf(out, "K,p%d,time,s,%.9f,l%d,%d,duration\n", phase,
                        luck * exp(study.noise / 10 * normal()), launch, pass);
        }
    }
    fclose(out);
}

static json_t *comparison_of(const char *arguments, int status)
{
    const struct outcome outcome = shell("lapwing compare -f json %s", arguments);
    if (outcome.status != status)
        test_fail("status %d, not %d:\n%s%s", outcome.status, status, outcome.out, outcome.err);
    return parse_json(outcome.out);
}

static json_t *item(const json_t *comparison, const char *list, size_t index)
{
    json_t *found = json_array_get(json_object_get(comparison, list), index);
    assert_non_null(found);
    return found;
}

static size_t size_of(const json_t *comparison, const char *list)
{
    return json_array_size(json_object_get(comparison, list));
}

/* A folder with a log for each of five launches, all alike. */
static void write_logs(const char *folder, const char *text)
{
    for (int i = 0; i < 5; i++)
        write_file(text_of("%s/%d.log", folder, i), text);
}

TEST(each_verdict_has_its_exit_status)
{
    write_study("base.csv", (struct study){20, 1, 1, 0.01, 1});
    static const struct {
        struct study study;
        const char *options, *verdict;
        int status;
    } cases[] = {{{20, 1, 1.2, 0.01, 1}, "", "slower", 1},
                 {{20, 1, 0.8, 0.01, 1}, "", "faster", 0},
                 {{20, 1, 1.03, 0.01, 1}, "", "same", 0},
                 {{20, 1, 1.03, 0.01, 1}, "--threshold 1%", "slower", 1},
                 {{20, 1, 1.2, 0.01, 1}, "--threshold 25", "same", 0},
                 {{20, 1, 1, 0.3, 1}, "", "inconclusive", 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_study("new.csv", cases[i].study);
        json_t *row =
            item(comparison_of(text_of("base.csv new.csv %s", cases[i].options), cases[i].status),
                 "rows", 0);
        assert_string_equal(string_in(row, "verdict"), cases[i].verdict);
        assert_between(number_in(row, "change_percent"), number_in(row, "low_percent"),
                       number_in(row, "high_percent"));
    }
}

TEST(many_repetitions_of_too_few_launches_are_inconclusive)
{
    write_study("base.csv", (struct study){3, 1, 1, 0.001, 200});
    write_study("new.csv", (struct study){20, 1, 2, 0.001, 200});
    json_t *comparison = comparison_of("base.csv new.csv", 3), *row = item(comparison, "rows", 0);
    assert_string_equal(string_in(row, "reason"), "too few launches");
    assert_real(number_in(row, "base_launches"), 3);
    assert_true(json_is_null(json_object_get(row, "low_percent")));
    assert_contains(warning_of(comparison, "few-launches"), "4 launches a side");
}

/* At a threshold of 0, 200 phases judged each on its own would raise ten alarms a time. */
TEST(many_phases_do_not_multiply_the_false_alarms)
{
    size_t alarms = 0;
    for (int i = 0; i < 20; i++) {
        write_study("base.csv", (struct study){20, 200, 1, 0.2, 1});
        write_study("new.csv", (struct study){20, 200, 1, 0.2, 1});
        const char *out = shell("lapwing compare base.csv new.csv --threshold 0").out;
        assert_contains(out, "p199");
        alarms += strstr(out, "slower") || strstr(out, "faster");
    }
    assert_between((double)alarms, 0, 3);
}

TEST(one_slow_phase_is_found_among_many)
{
    write_study("base.csv", (struct study){20, 100, 1, 0.02, 1});
    write_study("new.csv", (struct study){20, 100, 1.2, 0.02, 1});
    assert_contains(shell("lapwing compare base.csv new.csv").out, ": 1 slower, 99 same.");
    json_t *comparison = comparison_of("base.csv new.csv --phase p1 --phase p2", 0);
    assert_int_equal(size_of(comparison, "rows"), 2);
}

TEST(nanoseconds_keep_their_digits_and_a_lone_case_is_not_in_the_mean)
{
    write_file("base", "[::] A | n=1 | time_s=2.2e-9\n[::] A | n=2 | time_s=5\n");
    write_file("new", "[::] A | n=1.0 | time_s=2.4e-9\n");
    json_t *comparison = comparison_of("base new", 3);
    assert_int_equal(size_of(comparison, "rows"), 1);
    assert_real(number_in(item(comparison, "rows", 0), "base"), 2.2e-9);
    assert_near(number_in(item(comparison, "means", 0), "change_percent"), 9.0909, 1e-4);
    assert_string_equal(string_in(item(comparison, "unmatched", 0), "only_in"), "base");
    const char *text = shell("lapwing compare base new").out;
    assert_contains(text, "+9.1%");
    assert_contains(text, "only in base");
}

TEST(more_of_a_rate_is_faster_and_other_attributes_need_asking_for)
{
    write_logs("base", "[::] A | | latency_us=20 throughput_MBps=100 steps=5 score=1\n");
    write_logs("new", "[::] A | | latency_us=10 throughput_MBps=200 steps=9 score=2\n");
    json_t *comparison = comparison_of("base new", 0);
    assert_int_equal(size_of(comparison, "rows"), 2);
    assert_string_equal(string_in(item(comparison, "rows", 0), "verdict"), "faster");
    assert_string_equal(string_in(item(comparison, "rows", 1), "verdict"), "faster");
    comparison_of("base new --metric score", 1);
    comparison_of("base new --metric score --higher-is-better score", 0);
    comparison_of("base new --lower-is-better '*MBps'", 1);
}

TEST(a_name_with_words_of_both_is_a_time_or_a_rate_as_a_reader_would_take_it)
{
    static const char *const cases[][2] = {{"latency_ipc_us", "slower"},
                                           {"time_ops_s", "slower"},
                                           {"us_per_ops", "slower"},
                                           {"latency_apps_us", "slower"},
                                           {"gflops_time_s", "slower"},
                                           {"energy_bw_uJ", "slower"},
                                           {"throughput_latency_MBps", "faster"},
                                           {"time_steps_per_s", "faster"},
                                           {"time_speedup", "faster"},
                                           {"cycles_per_second", "faster"},
                                           {"energy_ops_per_J", "faster"},
                                           {"timed_bandwidth_GB_s", "faster"},
                                           {"time_bw_MB_s", "faster"},
                                           {"ipc_latency", "slower"},
                                           {"latency_ipc_sec", "slower"},
                                           {"time_ops_sec", "slower"},
                                           {"time_1_GB_s", "slower"},
                                           {"serve_requests_s", "slower"},
                                           {"copy_GB_s", "faster"},
                                           {"l2_MiB_sec", "faster"},
                                           {"requests_sec", "faster"},
                                           {"ops_s", "faster"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_logs("base", text_of("[::] A | | %s=10\n", cases[i][0]));
        write_logs("new", text_of("[::] A | | %s=20\n", cases[i][0]));
        const json_t *comparison = comparison_of("base new", cases[i][1][0] == 's');
        assert_string_equal(string_in(comparison, "verdict"), cases[i][1]);
    }
}

TEST(a_change_of_just_the_threshold_is_the_same_at_any_size)
{
    static const int pairs[][2] = {{100, 105}, {20, 21}, {1000, 1050}, {100, 95}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        write_logs("base", text_of("[::] A | | time_us=%d\n", pairs[i][0]));
        write_logs("new", text_of("[::] A | | time_us=%d\n", pairs[i][1]));
        assert_string_equal(string_in(comparison_of("base new", 0), "verdict"), "same");
    }
}

TEST(more_joules_are_worse_and_not_slower_but_json_keeps_its_words)
{
    write_logs("base", "[::] A | | latency_us=20 energy_J=100\n");
    write_logs("new", "[::] A | | latency_us=10 energy_J=200\n");
    assert_contains(shell("lapwing compare base new").out, "5%: 1 faster.");
    const char *both = "base new --metric latency_us --metric energy_J";
    const char *text = shell("lapwing compare %s", both).out;
    assert_contains(text, "5%: 1 worse, 1 better.");
    assert_null(strstr(text, "slower"));
    const char *page = shell("lapwing compare -f html %s", both).out;
    assert_contains(page, "Verdict: <b class='slower'>worse</b>");
    assert_contains(page, ">+100.0% worse<");
    assert_contains(page, "<b class='faster'>better</b>");
    assert_string_equal(string_in(comparison_of(both, 1), "verdict"), "slower");
}

TEST(a_count_is_no_rate_whatever_its_name)
{
    write_file("a.csv", "metric,value,kind\npapi:PAPI_FP_OPS,100,count\n");
    const json_t *row = item(comparison_of("a.csv a.csv", 3), "rows", 0);
    assert_true(json_is_false(json_object_get(row, "higher_is_better")));
}

TEST(zeros_negatives_and_missing_values_get_no_made_up_change)
{
    write_logs("base", "[::] A | | none=0 some=0 below=-10 unknown=1\n");
    write_logs("new", "[::] A | | none=0 some=3 below=-8 unknown=nan\n");
    json_t *comparison = comparison_of("base new", 1);
    assert_string_equal(string_in(item(comparison, "rows", 0), "verdict"), "same");
    assert_true(json_is_null(json_object_get(item(comparison, "rows", 1), "change_percent")));
    assert_near(number_in(item(comparison, "rows", 2), "change_percent"), 20, 1e-9);
    assert_string_equal(string_in(item(comparison, "rows", 3), "reason"), "no number in the log");
}

#define TIMED "act clock 0 text version {v} repeat K 1 2 { begin a tick {v} next b tick 100 pop }"

TEST(across_a_parameter_its_first_value_is_the_base)
{
    shell_ok("lapwing sweep -o s -q -n 4 -p v=200,100,202 -- " TIMED);
    json_t *comparison = comparison_of("--across v s --phase a", 0);
    assert_real(number_in(comparison, "base_side"), 200);
    assert_int_equal(size_of(comparison, "rows"), 2);
    assert_near(number_in(item(comparison, "rows", 0), "change_percent"), -50, 1e-9);
    assert_string_equal(string_in(item(comparison, "rows", 1), "verdict"), "same");
    /* The repetition and its two phases; the mean is of the repetition alone. */
    comparison = comparison_of("--across v s --base 100 --where v!=202", 1);
    assert_int_equal(size_of(comparison, "rows"), 3);
    assert_near(number_in(item(comparison, "means", 0), "change_percent"), 50, 1e-9);
    assert_contains(shell("lapwing compare --across v s --with-launch").out, "(launch)");
    assert_contains(shell("lapwing compare --across v s --metric memory:peak_rss").out, "MiB");
}

TEST(a_side_that_only_failed_is_no_clean_result)
{
    write_file("program", "[ $1 != $FAILS ] && echo '[::] K | | time_us=1'");
    shell("FAILS=0 lapwing sweep -o base -n 4 -p n=1,2 sh program {n}; FAILS=2 lapwing sweep -o "
          "new -n 4 -p n=1,2 sh program {n}");
    json_t *comparison = comparison_of("base new", 3);
    assert_string_equal(string_in(item(comparison, "rows", 0), "verdict"), "same");
    assert_string_equal(string_in(item(comparison, "rows", 1), "reason"),
                        "one side has only failures");
}

TEST(a_filter_does_not_hide_a_side_that_only_failed)
{
    write_file("program", "[ $1$2 != b2 ] && echo '[::] K | m=1 | time_us=1'");
    shell("lapwing sweep -o s -n 4 -p v=a,b,c -p n=1,2 sh program {v} {n};"
          "lapwing sweep -o a -n 4 -p n=1,2 sh program a {n};"
          "lapwing sweep -o b -n 4 -p n=1,2 sh program b {n}");
    static const char *const failing[] = {"--across v s --benchmark K",
                                          "--across v s --where m=1",
                                          "a b --benchmark K",
                                          "a b --where m=1",
                                          "--across v s --benchmark K --where n=2",
                                          "--across v s --benchmark K --where n=2 --where v!=a"};
    for (size_t i = 0; i < sizeof failing / sizeof *failing; i++)
        assert_contains(json_text(comparison_of(failing[i], 3)), "one side has only failures");
    comparison_of("--across v s --benchmark K --where v!=b", 0);
    comparison_of("--across v s --benchmark K --where n=1", 0);
    comparison_of("a b --benchmark K --where n=1", 0);
}

TEST(a_value_that_runs_another_benchmark_is_no_side_though_it_fails_somewhere)
{
    write_file("program", "case $1$2 in c2) exit 1;; c1) name=L;; *) name=K;; esac\n"
                          "echo \"[::] $name | | time_us=1\"");
    shell("lapwing sweep -o s -n 4 -p v=a,b,c -p n=1,2 sh program {v} {n}");
    assert_int_equal(size_of(comparison_of("--across v s --benchmark K", 0), "rows"), 2);
}

TEST(a_point_without_phases_is_compared_by_its_launches_beside_points_that_have_some)
{
    for (int side = 1; side <= 2; side++) {
        FILE *out = fopen(text_of("%d.csv", side), "w");
        fputs("benchmark,phase,metric,unit,value,launch,repetition,kind,tool\n", out);
        for (int i = 0; i < 4; i++)
            fprintf(out,
                    "K,,time,s,1,a%d,0,duration,fine\n,,time,s,%d,a%d,,duration,fine\n"
                    ",,time,s,%d,b%d,,duration,plain\n",
                    i, 2 * side, i, 3 * side, i);
        fclose(out);
    }
    for (int i = 0; i < 2; i++) {
        const json_t *comparison =
            comparison_of(i ? "1.csv 2.csv --metric time" : "1.csv 2.csv", 1);
        assert_int_equal(size_of(comparison, "rows"), 2);
        assert_contains(json_text(json_object_get(comparison, "rows")), "plain");
    }
}

static void run_four_times(const char *study, const char *command)
{
    shell("for i in 1 2 3 4; do lapwing run -q -o %s -- %s; done", study, command);
}

#define STEPS(count) "act clock 0 loop " #count " { begin a tick 100 pop } "

TEST(a_program_that_stops_early_is_not_faster)
{
    run_four_times("base", STEPS(10));
    run_four_times("killed", STEPS(5) "raise 9");
    run_four_times("failed", STEPS(5) "exit 1");
    assert_contains(string_in(item(comparison_of("base killed", 3), "rows", 0), "reason"),
                    "cut short");
    comparison_of("base failed", 3);
    comparison_of("failed failed", 0);
    shell_ok("mkdir some && cp -r base killed some");
    const json_t *row = item(comparison_of("base some", 0), "rows", 0);
    assert_real(number_in(row, "new_launches"), 4);
    assert_false(has_flag(row, "partial"));
}

TEST(an_export_gives_the_verdict_of_its_records_when_launches_fail)
{
    run_four_times("base", STEPS(10));
    run_four_times("killed", STEPS(5) "raise 9");
    run_four_times("failed", STEPS(5) "exit 1");
    shell("lapwing sweep -o swept -n 4 " STEPS(5) "exit 1");
    shell_ok("mkdir some && cp -r failed swept some");
    static const char *const formats[] = {"csv", "db"};
    for (int i = 0; i < 2; i++) {
        const char *format = formats[i];
        shell("for study in base killed failed some; do "
              "lapwing export $study --with-failed -o $study.%s; done",
              format);
        comparison_of(text_of("base.%s killed.%s", format, format), 3);
        comparison_of(text_of("base.%s failed.%s", format, format), 3);
        comparison_of(text_of("failed.%s some.%s", format, format), 0);
    }
    assert_contains(read_file("killed.csv", NULL), ",0,signal=9,");
    assert_contains(read_file("some.csv", NULL), ",1,exit_status=1,");
    assert_contains(read_file("some.csv", NULL), ",0,left_out=exited with status 1,");
}

TEST(a_process_that_dies_costs_only_its_own_totals)
{
    run_four_times("base", "sh -c 'act begin server raise 9; " STEPS(10) "'");
    run_four_times("slower", "sh -c 'act begin server raise 9; " STEPS(30) "'");
    comparison_of("base slower", 1);
    run_four_times("hidden", "sh -c '" STEPS(5) "begin a raise 9; true'");
    comparison_of("base hidden", 3);
    shell("for i in 1 2 3 4; do LAPWING_OUTPUT=alone " STEPS(5) "flush raise 9; done");
    comparison_of("base alone", 3);
}

TEST(one_killed_launch_does_not_void_a_status_that_the_rest_share)
{
    run_four_times("base", STEPS(10) "exit 1");
    run_four_times("slower", STEPS(30) "exit 1");
    shell("lapwing run -q -o slower " STEPS(5) "raise 9");
    assert_real(number_in(item(comparison_of("base slower", 1), "rows", 0), "new_launches"), 4);
}

#define FIRST_CASE "act clock 0 repeat K 0 2 { tick 5 } "

TEST(a_case_that_a_side_never_finished_is_no_clean_result)
{
    run_four_times("base", FIRST_CASE "repeat L 1 2 { tick 5 }");
    run_four_times("killed", FIRST_CASE "raise 9");
    run_four_times("warmed", FIRST_CASE "warmup L tick 5 endrep rep L");
    for (int i = 0; i < 2; i++) {
        const json_t *comparison = comparison_of(i ? "base killed" : "base warmed", 3);
        assert_string_equal(string_in(item(comparison, "rows", 0), "verdict"), "same");
        assert_contains(string_in(item(comparison, "rows", 1), "reason"), "only failures");
    }
    comparison_of("base killed --benchmark K --benchmark L", 3);
}

TEST(a_failed_check_fails_the_comparison)
{
    shell("lapwing sweep -o s -n 4 act clock 0 repeat K 0 1 { tick 1 } rep K check 0 endrep");
    assert_string_equal(string_in(comparison_of("s s", 1), "verdict"), "same");
}

TEST(markdown_is_a_table_in_which_names_stay_text)
{
    write_file("base.csv", "benchmark,phase,metric,unit,value\n<b>,a|*b*,time,s,0.001\n");
    write_file("new.csv", "benchmark,phase,metric,unit,value\n<b>,a|*b*,time,s,0.002\n");
    assert_int_equal(shell("lapwing compare base.csv new.csv -f markdown -o out.md").status, 3);
    const char *page = read_file("out.md", NULL);
    assert_contains(page, "|---|---|---:|---:|---:|---:|---:|---|---|\n"
                          "| \\<b\\> | a\\|\\*b\\* | 1.00 ms | 2.00 ms | +100.0% |  | 1, 1 | "
                          "inconclusive | too few launches |\n");
    assert_contains(page, "- Warning: a verdict needs");
}

TEST(a_long_case_is_a_title_and_not_a_column)
{
    write_logs("a", "[::] COUNT | n_elements=3932160 e_type=uint64_t | time_s=1\n");
    assert_contains(shell_ok("lapwing compare a a").out,
                    "\nCOUNT n_elements=3932160 e_type=uint64_t\n  metric ");
}

TEST(a_question_without_an_answer_is_refused)
{
    write_file("a", "[::] A | n=1 | time=1\n");
    write_file("b", "[::] B | n=1 | time=1\n");
    write_file("empty", "hello\n");
    static const char *const cases[][2] = {{"a", "two inputs"},
                                           {"a b a", "two inputs"},
                                           {"a b", "in common"},
                                           {"a empty", "no measurements"},
                                           {"--across m a", "there is no parameter \"m\""},
                                           {"--across n a", "needs two values"},
                                           {"--across n --base 2 a", "no case has n=2"},
                                           {"--base 2 a a", "goes with --across"},
                                           {"--threshold -1 a a", "--threshold takes"},
                                           {"--higher-is-better x a a", "there is no metric \"x\""},
                                           {"-f pdf a a", "markdown"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome outcome = shell("lapwing compare %s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
        assert_string_equal(outcome.out, "");
    }
}

TEST(a_comparisons_mean_is_labelled_like_its_rows)
{
    for (int i = 0; i < 2; i++)
        write_file(i ? "a" : "b", "[::] A | flags=emulated | latency_us=5\n"
                                  "[::] B | | latency_us=7\n");
    assert_contains(shell("lapwing compare a b").out, "over 2 (emulated)");
    const json_t *comparison = parse_json(shell("lapwing compare a b -f json").out);
    assert_true(has_flag(json_array_get(json_object_get(comparison, "means"), 0), "emulated"));
}

TEST(the_cost_of_reading_counters_gets_no_verdict_in_a_log_either)
{
    write_file("a", "[::] A | | latency_a_us=5 counters:read_time_a=0.1\n");
    const char *text = shell("lapwing compare a a").out;
    assert_contains(text, "latency_a_us");
    assert_lacks(text, "read_time");
}
