/* Charts of data that does not fill its grid. */
#include "pages.h"

TEST(variants_that_were_measured_at_different_sizes_get_a_curve_each)
{
    static const char *const variants[][2] = {{"device=cpu", "device=dpu"}, {"p=1", "p=50"}};
    for (size_t v = 0; v < 2; v++) {
        const char *log = "";
        for (int n = 10; n <= 40; n += 10)
            log = text_of("%s[::] B | n=%d %s | time_us=%d\n[::] B | n=%d %s | time_us=%d\n", log,
                          n, variants[v][0], 100 * n, n + 1, variants[v][1], 2 * (n + 1));
        write_file("log", log);
        const char *curve = figure_with(page_of("log"), "time_us over n");
        assert_contains(curve, text_of("<title>n=20 %s: 2", variants[v][0]));
        assert_contains(curve, text_of("<title>n=21 %s: 42", variants[v][1]));
    }
}

TEST(a_number_that_steps_along_or_a_name_for_each_size_leaves_one_curve)
{
    const char *log = "";
    for (int n = 1; n <= 8; n++)
        log =
            text_of("%s[::] B | n=%d ranks=%d name=s%d | time_us=%d\n", log, n, (n + 3) / 4, n, n);
    write_file("log", log);
    assert_contains(figure_with(page_of("log"), "time_us over n"), "<title>n=5: 5");
}

/* Ten repetitions. Thread 2 works only in the fourth and the last, and so does `save`. */
static void make_rare_work(void)
{
    const char *rows = "benchmark,phase,metric,unit,value,repetition,thread,kind\n";
    for (int i = 0; i < 10; i++) {
        rows = text_of("%sB,work,time,s,0.02,%d,1,duration\n", rows, i);
        if (i == 3 || i == 9)
            rows = text_of("%sB,work,time,s,0.02,%d,2,duration\nB,save,time,s,0.%d,%d,1,duration\n",
                           rows, i, i, i);
    }
    write_file("rare.csv", rows);
}

TEST(a_heat_map_counts_the_repetitions_that_a_thread_sat_out)
{
    make_rare_work();
    const char *map = figure_with(page_of("rare.csv --by thread"), "time by thread and phase");
    assert_contains(map, "thread 1, phase work: 20.0 ms");
    assert_contains(map, "thread 2, phase work: 4.00 ms");
}

TEST(a_rare_phase_is_drawn_at_the_repetitions_that_had_it)
{
    make_rare_work();
    const char *chart = figure_with(page_of("rare.csv"), "save: time");
    assert_contains(chart, "<title>3: 300 ms");
    assert_contains(chart, "<title>9: 900 ms");
}

TEST(a_node_that_had_few_of_the_launches_does_not_look_fast)
{
    write_file("nodes.csv", "benchmark,phase,metric,unit,value,launch,repetition,node,kind\n"
                            "B,work,time,s,1,a,0,fast,duration\nB,work,time,s,1,b,0,fast,duration\n"
                            "B,work,time,s,2,c,0,slow,duration\n");
    const char *map = figure_with(page_of("nodes.csv --by node"), "time by node and phase");
    assert_contains(map, "node fast, phase work: 1.00 s");
    assert_contains(map, "node slow, phase work: 2.00 s");
}
