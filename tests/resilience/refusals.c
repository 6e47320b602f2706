/*
 * Each allocation and each write fails in turn. Figures may go missing, with a word; none changes.
 */
#include "support/test.h"

#include <unistd.h>

enum {
    FOR_GOOD = 1000000
};

static const char *key_of(const json_t *row)
{
    return text_of("%s %s %s %s", json_text(json_object_get(row, "benchmark")),
                   json_text(json_object_get(row, "parameters")),
                   json_text(json_object_get(row, "phase")), string_in(row, "metric"));
}

/* Those that the program fixes, by their keys. The launch's own time and the lap's are real. */
static json_t *fixed_rows(const json_t *report)
{
    json_t *rows = json_object(), *row;
    size_t index;
    json_array_foreach(json_object_get(report, "rows"), index, row) {
        const char *key = key_of(row);
        if (!strchr(string_in(row, "metric"), ':') && !strstr(key, "null {} [] ") &&
            !strstr(key, "\"lap\"") && json_is_number(json_object_get(row, "median")))
            json_object_set(rows, key, row);
    }
    return rows;
}

/* Gives whether nothing is lost. */
static bool compare(json_t *rows, const json_t *right_rows, const char *plan)
{
    const char *key;
    const json_t *row;
    bool is_whole = json_object_size(rows) == json_object_size(right_rows);
    json_object_foreach(rows, key, row) {
        const json_t *right = json_object_get(right_rows, key);
        const bool is_right = right && number_in(row, "min") == number_in(right, "min") &&
                              number_in(row, "max") == number_in(right, "max");
        if (!is_right && !has_flag(row, "partial") && !has_flag(row, "dropped"))
            test_fail("%s gives a wrong row:\n%s\ninstead of\n%s", plan, json_text(row),
                      right ? json_text(right) : "none");
        is_whole &= is_right && number_in(row, "calls") == number_in(right, "calls");
    }
    return is_whole;
}

static void check_records(const json_t *right_rows, const char *plan, const char *said)
{
    const struct outcome outcome = shell("lapwing report r --format json");
    if (outcome.status == 2) {
        assert_contains(said, "lapwing: ");
        return;
    }
    json_t *report = json_loads(outcome.out, 0, NULL);
    assert_non_null(report);
    json_t *rows = fixed_rows(report);
    const bool is_told = strstr(said, "lapwing: ") || !is_complete(report) ||
                         count_warnings(report, "out-of-memory") > 0;
    if (!compare(rows, right_rows, plan) && !is_told)
        test_fail("%s loses figures without a word", plan);
    json_decref(rows);
    json_decref(report);
}

/* `command` writes any records to `r`. */
static void refuse_each(const char *command, const char *kind, int times, int at_least)
{
    if (strstr(TEST_SANITIZE, "thread"))
        test_skip("its threads take turns, so ThreadSanitizer would only make it slow");
    shell_ok("rm -rf r; %s", command);
    const bool has_records = access("r", F_OK) == 0;
    json_t *right_rows = has_records ? fixed_rows(report_of("r")) : NULL;
    if (has_records)
        assert_between(json_object_size(right_rows), 21, 200);
    int number = 1;
    for (;; number++) {
        const char *plan = text_of("REFUSE='%s %d %d' %s", kind, number, times, command);
        const struct outcome outcome = shell_ok("rm -rf r refused; %s", plan);
        assert_contains(outcome.out, "finished\n");
        if (access("refused", F_OK) != 0)
            break;
        if (has_records)
            check_records(right_rows, plan, outcome.err);
    }
    printf("%d refusals\n", number - 1);
    assert_between(number, at_least, 5000);
    json_decref(right_rows);
}

/* 65 names outgrow a thread's first table. */
TEST(each_allocation_fails_once)
{
    need_plain_build("a shorter program is tried under the sanitizers");
    refuse_each("LAPWING_OUTPUT=r refused 65", "allocation", 1, 50);
}

TEST(memory_runs_out_for_good_at_each_allocation_under_a_supervisor)
{
    need_plain_build("a shorter program is tried under the sanitizers");
    refuse_each("lapwing run -q -o r --timeline refused 1", "allocation", FOR_GOOD, 50);
}

TEST(each_allocation_fails_with_counters_a_timeline_a_log_and_a_summary)
{
    refuse_each("LAPWING_COUNTERS=cpu:time,io:wchar LAPWING_LOG=dfatool LAPWING_TIMELINE=1 "
                "LAPWING_SUMMARY=1 LAPWING_OUTPUT=other refused 1",
                "allocation", 1, 50);
}

TEST(each_write_fails_or_is_cut_short_once_or_for_good)
{
    need_plain_build("it takes hundreds of launches");
    const char *const commands[] = {"LAPWING_OUTPUT=r refused 1",
                                    "lapwing run -q -o r --timeline refused 1"};
    for (int i = 0; i < 2; i++) {
        refuse_each(commands[i], "write", 1, 3);
        refuse_each(commands[i], "half", 1, 3);
        refuse_each(commands[i], "write", FOR_GOOD, 3);
    }
}
