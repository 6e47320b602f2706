/* What the pages say. tests/html/behaviour.c has what they do in a browser. */
#include "mpi/simulation.h"
#include "pages.h"
#include "record/chunk.h"
#include "record/entry.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void assert_before(const char *page, const char *first, const char *second)
{
    assert_contains(page, first);
    assert_contains(strstr(page, first), second);
}

TEST(the_ending_of_the_output_chooses_html_unless_a_format_is_given)
{
    make_sweep();
    shell_ok("lapwing report sweep.csv -o a.HTML && lapwing report sweep.csv -f html >b && cmp "
             "a.HTML b");
    assert_contains(read_file("b", NULL), "<!DOCTYPE html>");
    shell_ok("lapwing report sweep.csv -f json -o c.html");
    assert_non_null(json_object_get(parse_json(read_file("c.html", NULL)), "rows"));
}

TEST(the_title_is_the_command_without_its_folder)
{
    shell_ok("lapwing run -q -o r /bin/true a/b");
    const char *page = page_of("r");
    assert_contains(page, "<h1>true a/b</h1>");
    assert_contains(page, "/bin/true a/b");
}

TEST(shares_and_repetitions_have_their_true_figures)
{
    make_solve();
    const char *page = page_of("solve");
    assert_contains(figure_with(page, "where the time went"), "work/halo: 9.00 ms · 60.0%");
    const char *spread = figure_with(page, "(repetition): time");
    assert_contains(spread, "<title>0, warm-up: 9.00 ms</title>");
    assert_contains(spread, "median 5.00 ms");
    assert_contains(spread, "time (ms)");
    assert_before(page, "id='provenance'", "<dt>command<dd>act clock 0");
    assert_lacks(page, "<mark>warmup");
    page = page_of("solve --with-warmup");
    assert_contains(figure_with(page, "(repetition): time"), "median 5.50 ms");
    assert_before(page, "<mark>warmup</mark> warm-up passes are counted", "class='tiles'");
    assert_before(page, "id='cases'", "<mark>warmup</mark>");
}

TEST(warnings_come_before_every_figure)
{
    shell("lapwing run -q -o study -- act rep B check 0 endrep rep B endrep end stray begin open "
          "raise 9");
    const char *page = page_of("study");
    assert_before(page, "<b>incomplete</b>", "class='tiles'");
    assert_before(page, "Begun and never ended: open", "class='tiles'");
    assert_before(page, "failed its check", "class='tiles'");
    assert_contains(page, "<mark>1 failed</mark>");
}

TEST(a_scaling_curve_has_its_formula_and_error)
{
    make_sweep();
    const char *curve = figure_with(page_of("sweep.csv"), "time over n");
    assert_contains(curve, "kind=a: time in s = 2e-6 * n; error\u00a00.0%");
    assert_contains(curve, "kind=b: time in s = 4e-6 * n; error\u00a00.0%");
    assert_contains(curve,
                    "n=8000 kind=b: 32.0 ms, from 31.9 ms to 32.1 ms in 5 samples; fitted 32.0 ms");
    assert_contains(curve, "n (log scale)");
}

TEST(a_parameter_that_follows_from_others_does_not_part_the_curves)
{
    const char *log = "";
    for (int i = 0; i < 8; i++)
        log =
            text_of("%s[::] B | n=%d p=%d each=%d | time_us=%d\n", log, 600 << i / 2, 1 + i % 2 * 2,
                    (600 << i / 2) / (1 + i % 2 * 2), (60 << i / 2) / (1 + i % 2 * 2));
    write_file("log", log);
    assert_contains(figure_with(page_of("log"), "time_us over n"), "<title>n=4800 p=3: 160");
}

TEST(a_text_parameter_is_compared_only_with_enough_launches)
{
    make_sweep();
    const char *chart = figure_with(page_of("sweep.csv"), "kind=b against kind=a");
    assert_contains(chart, "n=1000: 2.00 ms to 4.00 ms, +100.0% (+99.");
    assert_int_equal(count_in(chart, ">+100.0% slower<"), 6);
    shell_ok("grep -v ',l[6-9],' sweep.csv >few.csv");
    assert_lacks(page_of("few.csv"), "id='comparison'");
}

TEST(compare_writes_a_page_and_keeps_its_status)
{
    make_sweep();
    assert_int_equal(shell("lapwing compare --across kind sweep.csv -o c.html").status, 1);
    assert_contains(read_file("c.html", NULL), "At a threshold of 5%: 6 slower.");
    write_file("a",
               "[::] B | n=1 | time_us=10\n[::] B | n=2 | time_us=0\n[::] B | n=3 | time_us=1\n");
    write_file("b", "[::] B | n=1 | time_us=11\n[::] B | n=2 | time_us=5\n");
    const struct outcome outcome = shell("lapwing compare a b -f html");
    assert_int_equal(outcome.status, 3);
    assert_before(outcome.out, "few-launches", "10 to 11, +10.0% (no interval), inconclusive");
    assert_contains(outcome.out, "only in base");
}

TEST(a_heat_map_marks_emulated_scaled_and_missing_cells)
{
    make_cores();
    const char *map = figure_with(page_of("cores.csv"), "chip: time by core and lap");
    assert_contains(map, "core 1, lap work: 2.00 ms; emulated, scaled");
    assert_contains(map, ">2.00 ms*<");
    assert_contains(map, ">4.00 ms<");
    assert_contains(map, "core 2, lap wait: emulated, missing");
    assert_contains(map, "missing: the core hung");
    assert_contains(map, ">* scaled: counted part");
    assert_contains(map, ">emulated: measured on an emulator");
}

TEST(filters_and_axes_shape_the_page)
{
    make_sweep();
    const char *page = page_of("sweep.csv --where kind=b --where 'n<9000'");
    assert_int_equal(count_in(page, "<summary><span>"), 4);
    assert_lacks(page, "kind=a");
    write_file("nodes.csv", "benchmark,phase,metric,unit,value,repetition,node\n"
                            "B,io,time,s,1,0,n10\nB,io,time,s,2,0,n9\nB,cpu,time,s,3,0,n9\n");
    assert_lacks(page_of("nodes.csv"), "n10");
    page = page_of("nodes.csv --by node --phase io");
    assert_before(figure_with(page, "by node and phase"), "node n9, phase io: 2.00 s",
                  "node n10, phase io: 1.00 s");
    assert_contains(page, "<td class='t'>n10");
    assert_lacks(page, "cpu");
}

TEST(the_working_set_is_drawn_over_time)
{
    const char *chart = figure_with(page_of(TEST_SOURCE_DIR "/tests/fixtures/format-1/series.lwr"),
                                    "memory:working_set over time");
    const json_t *series = json_array_get(
        json_object_get(report_of(TEST_SOURCE_DIR "/tests/fixtures/format-1/series.lwr"), "series"),
        0);
    assert_int_equal(count_in(chart, "<title>at "),
                     json_array_size(json_object_get(series, "points")));
    assert_contains(chart, "time (");
}

TEST(a_large_job_is_drawn_in_blocks_and_says_so)
{
    assert_int_equal(mkdir("job", 0700), 0);
    assert_true(simulate_job(
        "job",
        (struct simulation){.ranks = 200, .ranks_per_node = 50, .regions = 6, .functions = 2}));
    const char *page = page_of("job");
    assert_contains(page, "200 ranks on 4 nodes");
    const char *pairs = figure_with(page, "Bytes between ranks");
    assert_contains(pairs, "200 × 200 cells are drawn in blocks of 4 × 4, each with its sum.");
    assert_contains(pairs, "from rank 196–199, to rank 196–199");
    assert_contains(figure_with(page, "Time in MPI, by rank"), "the median of up to 2 ranks");
    assert_int_equal(count_in(figure_with(page, "Bytes received"), "<title>"), 4 * 2);
    assert_contains(page, "the busiest 4 of ");
}

TEST(the_header_counts_the_other_nodes_of_a_job)
{
    assert_int_equal(mkdir("job", 0700), 0);
    assert_true(simulate_job(
        "job", (struct simulation){.ranks = 6, .ranks_per_node = 2, .regions = 1, .functions = 1}));
    /* The simulation leaves out the fact, so one more process of its launch brings it. */
    struct lw_span stored;
    stored.data = read_file("job/job.node0.lwr", &stored.size);
    struct lw_chunk first;
    assert_true(lw_chunk_next(&stored, &first, &(size_t){0}));
    struct lw_buffer stream = {0}, file = {0};
    lw_put_process(&stream, &(struct lw_process_entry){1, 0, lw_span("node0")});
    lw_put_fact(&stream, "host", lw_span("node0"));
    lw_chunk_add(&file, &(struct lw_chunk){.kind = LW_CHUNK_JOURNAL,
                                           .launch = first.launch,
                                           .stream = 1000,
                                           .payload = lw_buffer_span(&stream)});
    FILE *out = fopen("job/job.node0.lwr", "a");
    assert_non_null(out);
    fwrite(file.data, 1, file.size, out);
    fclose(out);
    lw_buffer_free(&stream);
    lw_buffer_free(&file);
    assert_contains(page_of("job"), "</h1><p>node0 and 2 more nodes</p>");
}

TEST(names_stay_text)
{
    make_hostile();
    const char *page = page_of("hostile");
    assert_contains(
        page, "&lt;img src=x onerror=alert(1)&gt;&quot;&#39;&amp;amp;&lt;/title&gt;&lt;/svg&gt;"
              "&lt;/script&gt;\\xff\\x01\\uffffé");
    assert_lacks(page, "<img");
    shell_ok("iconv -f UTF-8 -t UTF-8 page.html >/dev/null");
    page = page_of("hostile.csv --by core");
    assert_lacks(page, "<u>");
    assert_contains(page, "id='locations'");
    assert_contains(page, "id='scaling'");
    assert_contains(page, "id='comparison'");
}

TEST(one_sample_and_none_give_sensible_pages)
{
    write_file("one", "[::] B | | time_us=7\n");
    const char *page = page_of("one");
    assert_contains(page, "<dd>7</div>");
    assert_lacks(page, "<figure");
    write_file("none.csv", "benchmark,phase,metric,unit,value,missing\nB,a,time,s,,no clock\n");
    page = page_of("none.csv");
    assert_contains(page, "There are no measured values to show.");
    assert_contains(page, "no clock");
    shell_ok("LAPWING_OUTPUT=warm act warmup B endrep");
    assert_contains(page_of("warm"), "There are no measured values to show.");
    write_file("empty", "");
    assert_int_equal(shell("lapwing report empty -o empty.html").status, 2);
    assert_int_not_equal(shell("test -e empty.html").status, 0);
}

TEST(twelve_orders_of_magnitude_get_a_logarithmic_axis)
{
    const char *rows = "benchmark,phase,metric,unit,value,parameter_n\n";
    for (int power = 0; power <= 12; power++)
        rows = text_of("%sB,,time,s,1e%d,1e%d\n", rows, power - 9, power);
    write_file("wide.csv", rows);
    const char *curve = figure_with(page_of("wide.csv"), "time over n");
    assert_contains(curve, "time (log scale)");
    assert_before(curve, ">1 µs<", ">1 s<");
    assert_contains(curve, ": 1.00 ns; fitted 1.00 ns");
}

TEST(a_metric_in_percent_is_not_taken_for_a_fraction)
{
    write_file("load.csv", "benchmark,metric,unit,value,repetition\n"
                           "B,load,%,40,0\nB,load,%,50,1\nB,load,%,60,2\n");
    const char *chart = figure_with(page_of("load.csv"), ": load");
    assert_before(chart, ">40<", ">60<");
    assert_contains(chart, ">load (%)<");
    make_solve();
    assert_contains(figure_with(page_of("solve"), "where the time went"), ">100%<");
}

TEST(an_axis_of_many_odd_powers_of_two_has_labels)
{
    const char *log = "";
    for (int power = 1; power <= 27; power += 2)
        log = text_of("%s[::] B | n=%d | time_us=%d\n", log, 1 << power, power);
    write_file("log", log);
    assert_before(figure_with(page_of("log"), "time_us over n"), ">2¹<", ">2²⁵<");
}

TEST(a_tip_tells_apart_names_that_a_label_cuts)
{
    write_file("long.csv", "benchmark,phase,metric,unit,value,repetition,core\n"
                           "B,exchange_the_northern_boundary_of_the_grid,time,s,1,0,0\n"
                           "B,exchange_the_southern_boundary_of_the_grid,time,s,2,0,1\n");
    assert_contains(figure_with(page_of("long.csv"), "by core and lap"),
                    "core 1, lap exchange_the_southern_boundary_of_the_grid: 2.00 s");
}

TEST(extreme_values_give_finite_charts)
{
    static const char *const triples[][3] = {
        {"0", "0", "0"},          {"0", "1e-9", "1e3"},
        {"-1e308", "0", "1e308"}, {"5e-324", "1", "1.7e308"},
        {"-3", "-3", "-3"},       {"1e15", "1e15", "1000000000000001"}};
    for (size_t i = 0; i < sizeof triples / sizeof *triples; i++) {
        const char *rows = "benchmark,phase,metric,unit,value,repetition,core\n";
        for (int j = 0; j < 3; j++)
            rows = text_of("%sB,a,v,B,%s,%d,%d\n", rows, triples[i][j], j, j);
        write_file("rows.csv", rows);
        const char *chart = figure_with(page_of("rows.csv"), "a: v");
        assert_int_equal(count_in(chart, "<title>"), 3);
        const char *ticks = strstr(chart, "text-anchor='end'");
        assert_between(
            (double)count_in(text_of("%.*s", (int)(strstr(ticks, "</g>") - ticks), ticks), "<text"),
            2, 8);
    }
}

TEST(a_huge_study_stays_under_5_mb_and_says_what_is_left_out)
{
    FILE *out = fopen("huge.csv", "w");
    assert_non_null(out);
    fputs("benchmark,phase,metric,unit,value,repetition\n", out);
    for (int i = 0; i < 6000 * 8; i++)
        fprintf(out, "B%d,%0200d,time,s,%d,%d\n", i / 8, i % 4, 1 + i % 7, i / 4 % 2);
    fclose(out);
    const char *page = page_of("huge.csv");
    assert_between((double)strlen(read_file("page.html", NULL)), 1e6, 5e6);
    assert_contains(page,
                    "To stay small, this page leaves out the chart of repetitions of the last");
    assert_contains(page, "and all of the last 1,");
}

TEST(a_real_log_gets_the_tasklet_law)
{
    const char *page = page_of(need_data("upmem-add.log"));
    assert_int_equal(count_in(figure_with(page, "cycles over n_tasklets"), "min(n_tasklets, 11)"),
                     6);
}

TEST(time_in_no_phase_is_accounted_for)
{
    shell_ok(
        "lapwing run -q -o study -- act clock 0 rep B begin a tick 1000 end a tick 3000 endrep");
    assert_contains(figure_with(page_of("study"), "where the time went"),
                    "(in no phase): 3.00 µs · 75.0%");
    assert_lacks(page_of("study --phase a"), "(in no phase)");
}

TEST(time_in_no_phase_allows_for_a_phase_round_the_repetitions)
{
    shell_ok("lapwing run -q -o study -- act clock 0 begin main rep B begin a begin b tick 3000 "
             "end b end a tick 1000 endrep end main");
    assert_contains(page_of("study"), "(in no phase): 1.00 µs · 25.0%");
}

TEST(time_in_no_phase_is_not_given_where_phases_may_overlap)
{
    shell_ok("lapwing run -q -o study -- act clock 0 rep B begin a thread { begin b tick 1000 "
             "end b } end a tick 3000 endrep");
    assert_contains(page_of("study"), "b: 1.00 µs · 25.0%");
    assert_lacks(page_of("study"), "(in no phase)");
    write_file("queued.csv", "phase,metric,unit,value,self\n,time,s,4,\nsync,time,s,1,1\n"
                             "kernel,time,s,1,\n");
    assert_contains(page_of("queued.csv"), "kernel: 1.00 s · 25.0%");
    assert_lacks(page_of("queued.csv"), "(in no phase)");
}

TEST(a_formula_that_would_take_long_is_left_to_the_model_command)
{
    FILE *out = fopen("log", "w");
    assert_non_null(out);
    for (int i = 0; i < 300 * 3; i++)
        fprintf(out, "[::] B | kind=k%d n=%d | time_us=%d\n", i / 3, 1 + i % 3, 1 + i);
    fclose(out);
    const char *curve = figure_with(page_of("log"), "time_us over n");
    assert_contains(curve, "No formula: to stay quick, this page leaves it to lapwing model.");
    assert_contains(curve, "6 of 300 curves are drawn.");
}
