/* What a model may claim where the measurements are no full, even grid. */
#include "models.h"

TEST(an_interval_has_the_scatter_of_the_text_that_is_asked_for)
{
    /* Evenly spread over 1% either way, and for "net" over 30%. */
    make_log("for (n = 1; n <= 512; n *= 2) for (d = 0; d < 3; d++) for (r = -10; r <= 10; r++)",
             "head = \"n=\" n \" device=\" (d == 2 ? \"net\" : \"d\" d); "
             "y = 100 * n * (1 + r * (d == 2 ? 0.03 : 0.001))");
    const json_t *model = model_of("in --predict device=net,n=8 --predict device=d0,n=8");
    assert_between(number_in(item_of(model, "predictions", 0), "low"), 400, 800 * 0.72);
    assert_between(number_in(item_of(model, "predictions", 0), "high"), 800 * 1.28, 1400);
    assert_between(number_in(item_of(model, "predictions", 1), "high"), 800 * 1.009, 800 * 1.03);
}

TEST(texts_with_ranges_of_their_own_are_not_called_idle_nor_lend_each_other_their_ranges)
{
    make_log("for (n = 2; n <= 65536; n *= 2)",
             "head = \"n=\" n \" way=\" (n <= 256 ? \"small\" : \"large\"); y = 2 * n");
    const json_t *model = model_of("in --predict way=small,n=4096 --predict way=large,n=4096");
    assert_string_equal(json_text(json_object_get(model, "without_effect")), "[]");
    assert_contains(json_text(json_object_get(model, "warnings")), "n and way move together");
    assert_true(extrapolates(model, 0));
    assert_false(extrapolates(model, 1));
}

TEST(the_corner_of_a_sweep_of_one_parameter_at_a_time_is_an_extrapolation)
{
    make_log("for (n = 16; n <= 2048; n *= 2) for (p = 1; p <= 64; p *= 2) if (n == 16 || p == 1)",
             "head = \"n=\" n \" p=\" p; y = n + 16 * p");
    const json_t *model = model_of(
        "in --predict n=2048,p=64 --predict n=100,p=1 --predict n=16,p=5 --predict n=64,p=4");
    assert_true(extrapolates(model, 0));
    assert_false(extrapolates(model, 1));
    assert_false(extrapolates(model, 2));
    assert_true(extrapolates(model, 3));
}

TEST(a_band_of_weak_scaling_covers_its_inside_but_not_its_corners)
{
    make_log("for (p = 1; p <= 32; p *= 2) for (k = 100; k <= 160; k += 20)",
             "head = \"n=\" p * k \" p=\" p; y = k + p");
    const json_t *model = model_of("in --predict p=3,n=390 --predict p=3,n=3000");
    assert_false(extrapolates(model, 0));
    assert_true(extrapolates(model, 1));
}

TEST(texts_that_were_never_measured_together_are_an_extrapolation)
{
    make_log("for (n = 1; n <= 64; n *= 2) for (k = 0; k < 3; k++)",
             "head = \"n=\" n \" a=a\" k % 2 \" b=b\" int(k / 2); y = n");
    const json_t *model = model_of("in --predict n=4,a=a1,b=b1 --predict n=4,a=a1,b=b0");
    assert_true(extrapolates(model, 0));
    assert_false(extrapolates(model, 1));
}

TEST(two_texts_that_matter_only_together_are_found)
{
    make_log("for (n = 1; n <= 128; n *= 2) for (a = 0; a < 2; a++) for (b = 0; b < 2; b++)",
             "head = \"n=\" n \" data=node\" a \" reader=node\" b; "
             "y = (a == b ? 100 : 115) * n * wobble()");
    const json_t *model = model_of("in --predict n=10,data=node0,reader=node1 "
                                   "--predict n=10,data=node1,reader=node1");
    assert_string_equal(json_text(json_object_get(model, "without_effect")), "[]");
    assert_between(number_in(item_of(model, "predictions", 0), "value"), 1138, 1162);
    assert_between(number_in(item_of(model, "predictions", 1), "value"), 990, 1010);
}

TEST(models_of_one_metric_say_which_cases_they_are_of)
{
    make_log("for (n = 1; n <= 6; n++) for (k = 0; k < 3; k++)",
             "head = \"n=\" n (k == 1 ? \" m=1\" : k == 2 ? \" m=auto q=2\" : \"\"); "
             "y = (k + 2) * n");
    const char *text = shell_ok("lapwing model in").out;
    assert_contains(text, "B: y for cases without m, q\n  y = 2 * n\n");
    assert_contains(text, "B: y for cases with m but without q\n  y = 3 * n\n");
    assert_contains(text, "B: y for cases with q but without a numeric m\n  y = 4 * n\n");
    assert_contains(shell_ok("lapwing model in -f c").out, "double model_B_y(double n)");
    assert_contains(shell_ok("lapwing model in --where q=2").out, "B: y\n");
    assert_string_equal(
        json_text(json_object_get(model_of("in --where q=2"), "numeric_parameters")),
        "[\"n\",\"q\"]");
    shell_ok("echo '[::] B | r=1 | y=1' >> in");
    assert_contains(shell_ok("lapwing model in").err,
                    "B: y for cases with r but without n, m, q is not modelled");
}
