#include "support/test.h"

/* Each phase as PATH=VALUE, for a figure of its time. */
static const char *tree_of(const char *steps, const char *figure)
{
    const json_t *report = measure(text_of("overlap $(echo '%s')", steps));
    assert_int_equal(count_warnings(report, NULL), 0);
    const json_t *rows = json_object_get(report, "rows");
    const char *tree = "";
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i), *names = json_object_get(row, "phase");
        if (json_array_size(names) == 0 || strcmp(string_in(row, "metric"), "time") != 0)
            continue;
        for (size_t j = 0; j < json_array_size(names); j++)
            tree = text_of("%s%s%s", tree, j > 0 ? "/" : " ",
                           json_string_value(json_array_get(names, j)));
        tree = text_of("%s=%g", tree, number_in(row, figure));
    }
    shell_ok("rm -rf ./*");
    return tree + 1;
}

TEST(a_region_nests_like_a_phase)
{
    assert_string_equal(tree_of("+a 1 [r 2 +b cx -b ] cy -a", "total"),
                        "a=5 a/r=3 a/r/b=1 a/r/b/x=1 a/y=1");
    assert_string_equal(tree_of("+a 1 [r 2 +b cx -b ] cy -a", "self"),
                        "a=1 a/r=2 a/r/b=0 a/r/b/x=1 a/y=1");
}

TEST(a_region_outlasts_the_phase_that_it_began_in)
{
    assert_string_equal(tree_of("+a [r 2 -a 4 cx ] cy", "total"), "a=2 a/r=7 r/x=1 y=1");
}

TEST(a_phase_outlasts_the_region_that_it_began_in)
{
    assert_string_equal(tree_of("[r +a 2 ] cx [s cy 4 ] -a +b 1 -b", "total"),
                        "r=2 r/a=8 x=1 s=5 s/y=1 b=1");
}

TEST(ending_the_innermost_phase_and_next_do_not_see_regions)
{
    assert_string_equal(tree_of("+a [r 1 >b 2 [s 4 - 8 ] ]", "total"), "a=1 a/r=15 b=6 b/s=12");
    assert_string_equal(tree_of("[r >a 1 >b 2 - ]", "total"), "r=3 r/a=1 r/b=2");
}

TEST(a_region_may_cross_the_end_of_a_repetition)
{
    assert_string_equal(tree_of("{ [r 2 } 1 ] { [r 4 } ]", "total"), "r=7");
}

TEST(another_threads_call_is_in_the_open_region)
{
    assert_string_equal(tree_of("[r tx ] ty", "total"), "r=1 r/x=1 y=1");
}

TEST(another_threads_call_is_in_all_the_open_regions)
{
    assert_string_equal(tree_of("[a [b tx [b ty ] ] tz ]", "total"),
                        "a=3 a/b=2 a/b/x=1 a/b/b=1 a/b/b/y=1 a/z=1");
}

TEST(the_quick_path_drops_a_region_that_has_ended)
{
    assert_string_equal(tree_of("real [r +a -a +a -a +a ] -a +b cx -b", "calls"),
                        "r=100 r/a=300 b=100 b/x=100");
}
