#include "job.h"
#include "simulation.h"

#include <stdlib.h>

/* 600 ranks are enough to be folded as they are read. An export is never folded. */
TEST(a_folded_report_has_the_figures_of_an_unfolded_one)
{
    assert_true(simulate_job(
        "study",
        (struct simulation){.ranks = 600, .ranks_per_node = 100, .regions = 2, .functions = 3}));
    shell_ok("lapwing export study -o whole.db");
    const json_t *folded = report_of("study"), *whole = report_of("whole.db");
    assert_true(is_complete(folded));
    const json_t *rows = json_object_get(folded, "rows");
    assert_int_equal(json_array_size(rows), json_array_size(json_object_get(whole, "rows")));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *key;
        json_t *value;
        json_object_foreach(json_array_get(json_object_get(whole, "rows"), i), key, value) {
            const json_t *other = json_object_get(json_array_get(rows, i), key);
            if (json_is_number(value))
                assert_near(json_number_value(other), json_number_value(value),
                            strncmp(key, "call_p", 6) ? 1e-9 : 0.04);
            else
                assert_true(json_equal(other, value));
        }
    }
    const json_t *a = profile_item(folded, "functions", "function", "MPI_Send"),
                 *b = profile_item(whole, "functions", "function", "MPI_Send");
    assert_real(number_in(a, "calls"), 600 * 2 * SIMULATED_CALLS);
    assert_true(json_equal(json_object_get(a, "sizes"), json_object_get(b, "sizes")));
    assert_near(number_in(a, "slowest_total"), number_in(b, "slowest_total"), 1e-9);
    a = profile_item(folded, "regions", "region", "region 2");
    b = profile_item(whole, "regions", "region", "region 2");
    assert_near(number_in(a, "share"), number_in(b, "share"), 1e-9);
    assert_near(number_in(a, "imbalance"), number_in(b, "imbalance"), 1e-9);
}

/* Past 64 MiB, files are mapped and not read. */
TEST(a_large_job_is_reported_in_less_memory_than_its_files_take)
{
    need_plain_build("a sanitizer takes memory of its own");
    assert_true(simulate_job(
        "study",
        (struct simulation){.ranks = 4000, .ranks_per_node = 128, .regions = 20, .functions = 30}));
    const struct outcome outcome = shell_ok("lapwing report study");
    assert_contains(outcome.out, "profile of 4,000 ranks on 32 nodes");
    assert_contains(outcome.out, " 80,000,000 ");
    assert_string_equal(outcome.err, "");
    assert_true(outcome.peak_rss_kib < strtol(shell_ok("du -sk study").out, NULL, 10));
}

/* Rank r spends 10 + r seconds in each region. */
TEST(a_regions_time_over_the_nodes_is_that_of_their_slowest_ranks)
{
    assert_true(simulate_job(
        "study",
        (struct simulation){
            .ranks = 5, .ranks_per_node = 2, .regions = 1, .functions = 1, .rank_step_s = 1}));
    const json_t *region = profile_item(report_of("study"), "regions", "region", "region 1");
    assert_real(number_in(region, "min"), 11);
    assert_near(number_in(region, "mean"), (11 + 13 + 14) / 3.0, 1e-12);
    assert_real(number_in(region, "max"), 14);

    shell_ok("rm study/*node1*");
    const json_t *report = report_of("study");
    assert_false(is_complete(report));
    assert_contains(warning_of(report, "mpi-missing-ranks"), "ranks 2-3 of 5");
}
