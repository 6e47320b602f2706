#include "base/memory.h"
#include "models.h"

static const char *refusal_of(const char *arguments)
{
    const struct outcome outcome = shell("lapwing model %s", arguments);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    return outcome.err;
}

static void make_knee_log(void)
{
    make_log("for (b = 1000; b <= 16000; b *= 2) for (t = 1; t <= 24; t += t < 4 ? 1 : 4)",
             "head = \"bytes=\" b \" tasklets=\" t; y = 50 + 2 * b / (t < 11 ? t : 11)");
}

TEST(a_knee_between_measured_values_is_found_exactly)
{
    make_knee_log();
    assert_string_equal(string_in(model_of("in"), "formula"), "50 + 2 * bytes / min(tasklets, 11)");
}

TEST(exponentials_fractional_powers_and_rates_are_found)
{
    static const char *const laws[][2] = {{"3 + 0.5 * 1.7 ^ n", "3 + 0.5 * 1.7^n"},
                                          {"4 * n ^ 2.81", "4 * n^2.81"},
                                          {"7 / sqrt(n)", "7 / sqrt(n)"},
                                          {"n / (2 + 0.25 * n)", "1 / (0.25 + 2 / n)"}};
    for (size_t i = 0; i < LW_COUNT_OF(laws); i++) {
        make_log("for (n = 1; n <= 20; n++)", text_of("head = \"n=\" n; y = %s", laws[i][0]));
        assert_string_equal(string_in(model_of("in"), "formula"), laws[i][1]);
    }
}

TEST(only_text_that_matters_splits_and_the_idle_are_named)
{
    make_log("for (n = 1; n <= 128; n *= 2) for (k = 0; k < 12; k++)",
             "head = \"n=\" n \" seed=\" int(k / 4) \" host=h\" k % 2 \" sort=s\" int(k / 2) % 2; "
             "y = (int(k / 2) % 2 ? n * n : 5 * n) * wobble()");
    const json_t *model = model_of("in --predict n=100,sort=s1 --predict sort=s0,n=1000");
    assert_int_equal(json_array_size(json_object_get(model, "parts")), 2);
    assert_string_equal(json_text(json_object_get(model, "without_effect")), "[\"seed\",\"host\"]");
    for (size_t i = 0; i < 2; i++) {
        const json_t *prediction = item_of(model, "predictions", i);
        const double truth = i == 0 ? 10000 : 5000;
        assert_between(truth, number_in(prediction, "low"), number_in(prediction, "high"));
        assert_near(number_in(prediction, "high"), truth, 0.05);
        assert_int_equal(extrapolates(model, i), i == 1);
    }
    assert_contains(refusal_of("in --predict n=4"), "depends on sort");
    assert_contains(refusal_of("in --predict n=4,sort=s7"), "was not measured");
}

TEST(outliers_are_named_and_do_not_move_the_formula)
{
    make_log("for (n = 1; n <= 30; n++)",
             "head = \"n=\" n; y = (10 + 3 * n) * (n == 7 ? 50 : n == 20 ? 0.1 : 1)");
    const json_t *model = model_of("in");
    assert_string_equal(string_in(model, "formula"), "10 + 3 * n");
    assert_contains(warning_of(model, "outliers"), "n=7");
}

/* No formula can predict values that are uniform from 1 to 3 to better than about 26%. */
TEST(pure_noise_is_a_poor_fit_with_an_honest_error)
{
    make_log("for (n = 1; n <= 40; n++)", "head = \"n=\" n; y = 1 + (wobble() - 0.99) * 100");
    const json_t *model = model_of("in");
    assert_between(number_in(model, "error"), 20, 45);
    assert_contains(warning_of(model, "poor-fit"), "poor fit");
}

TEST(intervals_hold_most_new_measurements_and_not_much_more)
{
    size_t held = 0, asked = 0;
    for (int seed = 1; seed <= 10; seed++) {
        make_log(text_of("s = %d; for (n = 2; n <= 40; n += 2)", 977 * seed),
                 "head = \"n=\" n; y = (20 + n * n) * wobble() ^ 5");
        const json_t *model = model_of("in --predict n=5 --predict n=21 --predict n=39");
        static const double truths[] = {45, 461, 1541};
        for (size_t i = 0; i < LW_COUNT_OF(truths); i++) {
            const double low = number_in(item_of(model, "predictions", i), "low");
            const double high = number_in(item_of(model, "predictions", i), "high");
            assert_between(high / low, 1, 1.3);
            /* New measurements are uniform within 5% of the truth. */
            for (int step = -10; step <= 10; step++, asked++)
                held +=
                    low <= truths[i] * (1 + step * 0.005) && truths[i] * (1 + step * 0.005) <= high;
        }
    }
    assert_between((double)held / (double)asked, 0.93, 1);
}

TEST(a_given_formula_gets_its_coefficients)
{
    make_knee_log();
    const json_t *model = model_of("in --formula 'a + b * bytes^e / min(tasklets, k)'");
    const json_t *found = json_object_get(item_of(model, "parts", 0), "coefficients");
    assert_near(number_in(found, "a"), 50, 1e-3);
    assert_near(number_in(found, "e"), 1, 1e-3);
    assert_near(number_in(found, "k"), 11, 1e-3);
    assert_int_equal(count_warnings(model_of("in --formula 'a * tasklets'"), "poor-fit"), 1);
}

TEST(bad_formulas_and_questions_are_refused_with_their_cause)
{
    static const char *const cases[][2] = {
        {"--formula 'a + '", "at its end"},
        {"--formula '2 bytes'", "an operator is needed"},
        {"--formula 'y = a'", "right-hand side"},
        {"--formula 'sin(bytes)'", "no such function"},
        {"--formula 'a + b * bytse'", "names no parameter"},
        {"--formula 'a * bytes + b * bytes'", "cannot be told apart"},
        {"--formula 'a / (tasklets - 1)'", "not finite"},
        {"--predict size=4", "the input has bytes, tasklets"},
        {"--predict bytes", "NAME=VALUE"},
        {"--predict bytes=4", "depends on tasklets"},
        {"--predict bytes=4k,tasklets=1", "needs a number"}};
    make_knee_log();
    for (size_t i = 0; i < LW_COUNT_OF(cases); i++)
        assert_contains(refusal_of(text_of("in %s", cases[i][0])), cases[i][1]);
}

TEST(too_few_points_are_refused_or_said)
{
    make_log("for (n = 1; n <= 4; n++)", "head = \"n=\" n; y = 3 * n");
    assert_contains(warning_of(model_of("in"), "few-points"), "only 4");
    assert_contains(refusal_of("in --where 'n<3'"), "too few");
    assert_contains(refusal_of("in --where n=1"), "no numeric parameter varies");
}

TEST(parameters_that_move_together_are_named)
{
    make_log("for (n = 1; n <= 10; n++)", "head = \"n=\" n \" bytes=\" 8 * n; y = 3 * n");
    const json_t *model = model_of("in --predict n=5,bytes=40 --predict n=5,bytes=16");
    assert_contains(warning_of(model, "parameters-move-together"), "n and bytes");
    assert_string_equal(json_text(json_object_get(model, "without_effect")), "[]");
    assert_false(extrapolates(model, 0));
    assert_true(extrapolates(model, 1));
}

TEST(zeros_and_negative_values_are_modelled_and_said)
{
    make_log("for (n = -4; n <= 12; n++)", "head = \"n=\" n; y = 2 * n - 6");
    const json_t *model = model_of("in");
    assert_string_equal(string_in(model, "formula"), "-6 + 2 * n");
    assert_int_equal(count_warnings(model, "zero-values"), 1);
    assert_int_equal(count_warnings(model, "negative-values"), 1);
    make_log("for (n = 1; n <= 6; n++)", "head = \"n=\" n; y = 0");
    assert_string_equal(string_in(model_of("in"), "formula"), "0");
}

TEST(a_negative_time_is_never_predicted)
{
    for (int last = 0; last <= 60; last += 60) {
        make_log("for (n = 1; n <= 20; n++)",
                 text_of("head = \"n=\" n; y = %d - 2 * n", 40 + last));
        const json_t *prediction = item_of(model_of("in --predict n=80"), "predictions", 0);
        assert_true(json_is_null(json_object_get(prediction, "value")));
        assert_contains(string_in(prediction, "missing"), "negative");
    }
}

TEST(what_a_given_formula_leaves_out_is_not_called_idle)
{
    make_log("for (n = 1; n <= 6; n++) for (k = 1; k <= 3; k++)",
             "head = \"n=\" n \" k=\" k; y = 100 * n + k");
    assert_lacks(shell_ok("lapwing model in --formula '100 * n'").out, "no effect");
}

static void make_awkward_log(void)
{
    make_log("for (n = 1; n <= 16; n++) for (k = 0; k < 2; k++)",
             "head = \"int=\" n \" a-b=\" (k ? \"x\\\"%\" : \"y\"); "
             "y = k ? n ^ (2 / 3) : 5 + 60 / (n < 6 ? n : 6)");
}

TEST(the_c_form_compiles_and_computes)
{
    need_plain_build("it runs the compiler");
    make_awkward_log();
    write_file("main.c", "#include \"f.c\"\n#include <stdio.h>\nint main(void) { printf(\"%g %g\", "
                         "model_B_y(27, \"x\\\"%\"), model_B_y(50, \"y\")); }\n");
    shell_ok("lapwing model in -f c -o f.c && " TEST_CC " -Wall -Werror main.c -lm");
    assert_string_equal(shell_ok("./a.out").out, "9 15");
}

TEST(the_python_form_runs)
{
    need_program("python3");
    make_awkward_log();
    assert_string_equal(shell_ok("(lapwing model in -f python; echo 'print(round(model_B_y(50, "
                                 "\"y\")))') | python3 -")
                            .out,
                        "15\n");
}

TEST(the_latex_form_escapes_names)
{
    make_awkward_log();
    const char *out = shell_ok("lapwing model in -f latex").out;
    assert_contains(out, "5 + \\frac{60}{\\min(\\textit{int}, 6)} & \\text{a-b=y}");
    assert_contains(out, "x\\texttt{\\char34}\\%}");
}

static void make_greek_table(void)
{
    const char *table = "benchmark,phase,metric,unit,value,flags,parameter_α,parameter_mode\n";
    for (int n = 1; n <= 8; n++)
        table = text_of("%sB,k,time,s,%d,emulated,%d,a--Ω\nB,k,time,s,%d,emulated,%d,é?`ω'\n",
                        table, 3 * n, n, 50 * n * n, n);
    write_file("in.csv", table);
}

TEST(the_latex_form_spells_greek_and_shows_caveats)
{
    make_greek_table();
    const char *out = shell_ok("lapwing model in.csv -f latex").out;
    assert_contains(
        out, "3 \\cdot \\textit{\\ensuremath{\\alpha}} & \\text{mode=a-{}-\\ensuremath{\\Omega}}");
    assert_contains(out, "é?\\textasciigrave{}\\ensuremath{\\omega}\\textquotesingle{}}");
    assert_contains(out, "\\end{cases} \\quad \\text{(emulated)} \\]\n");
}

TEST(pdflatex_typesets_the_latex_form)
{
    need_program("pdflatex");
    make_awkward_log();
    make_greek_table();
    write_file("paper.tex", "\\documentclass{article}\\usepackage{amsmath}\n"
                            "\\begin{document}\\input{one}\\input{two}\\end{document}\n");
    shell_ok("lapwing model in -f latex -o one.tex && lapwing model in.csv -f latex -o two.tex");
    assert_contains(shell_ok("pdflatex -halt-on-error paper.tex").out,
                    "Output written on paper.pdf");
}

TEST(a_real_dpu_has_its_knee_at_eleven_tasklets)
{
    const json_t *model = model_of(text_of("%s --metric cycles", need_data("upmem-add.log")));
    assert_int_equal(count_in(string_in(model, "formula"), "min(n_tasklets, 11)"), 6);
    assert_between(number_in(model, "error"), 0, 0.5);
}

/* Exhaustive search over 13 cities took 124 s. */
TEST(a_travelling_salesman_is_predicted_from_smaller_tours)
{
    const json_t *model =
        model_of(text_of("%s --where 'N<13' --predict N=13", need_data("tsp-v0.json")));
    assert_near(number_in(item_of(model, "predictions", 0), "value"), 124.2, 0.15);
}

TEST(a_given_step_or_block_size_is_found_without_a_slope)
{
    make_log("for (n = 1; n <= 48; n++)", "head = \"n=\" n; y = 10 * int((n + 7) / 8)");
    assert_string_equal(string_in(model_of("in --formula 'a * ceil(n / k)'"), "formula"),
                        "10 * ceil(n / 8)");
    make_log("for (n = 10; n <= 600; n += 10)", "head = \"n=\" n; y = 3 + 4 * (n > 370)");
    const json_t *model =
        model_of("in --formula 'a + b * (n > k)' --predict n=370 --predict n=380");
    assert_real(number_in(item_of(model, "predictions", 0), "value"), 3);
    assert_real(number_in(item_of(model, "predictions", 1), "value"), 7);
}

TEST(a_misspelt_parameter_in_a_given_formula_is_pointed_out)
{
    make_knee_log();
    assert_contains(shell_ok("lapwing model in --formula 'a + byte / min(tasklets, k)'").out,
                    "byte is no parameter, so it is fitted as a coefficient; did you mean bytes?");
    assert_lacks(shell_ok("lapwing model in --formula 'a + b / min(tasklets, k)'").out, "mean");
}

TEST(every_reason_for_an_extrapolation_is_given)
{
    make_knee_log();
    assert_contains(shell_ok("lapwing model in --predict bytes=1e6,tasklets=48").out,
                    "bytes was measured from 1000 to 16000; tasklets was measured from 1 to 24");
}

TEST(a_question_about_another_models_cases_is_an_extrapolation)
{
    make_log("for (n = 1; n <= 6; n++) for (k = 1; k <= 4; k++)",
             "head = \"n=\" n (k > 1 ? \" k=\" k : \"\"); y = n * k");
    const json_t *all =
        parse_json(shell_ok("lapwing model in -f json --predict n=2,k=3 --predict n=2").out);
    const json_t *without = item_of(all, "models", 1), *with = item_of(all, "models", 0);
    assert_near(number_in(item_of(with, "predictions", 0), "value"), 6, 1e-9);
    assert_false(extrapolates(with, 0));
    assert_true(extrapolates(without, 0));
    assert_false(extrapolates(without, 1));
}

TEST(a_prediction_may_name_a_parameter_that_is_in_line_with_the_formulas)
{
    make_log("for (n = 1; n <= 64; n *= 2)",
             "head = \"n=\" n \" bytes=\" 4 * n + 8 \" area=\" n * n; y = 3 * n");
    const json_t *model = model_of("in --predict bytes=48");
    assert_real(number_in(item_of(model, "predictions", 0), "value"), 30);
    assert_false(extrapolates(model, 0));
    assert_contains(refusal_of("in --predict area=100"), "add n=VALUE");
}

TEST(a_programs_own_name_for_a_swept_value_is_no_second_parameter)
{
    shell_ok("lapwing sweep -q -o s -n 1 -p n=1..5 -- echo '[::] B | size={n} | y={n}'");
    const json_t *model = model_of("s --metric y");
    assert_string_equal(json_text(json_object_get(model, "warnings")), "[]");
}

TEST(an_exponential_gets_no_terms_that_only_make_up_for_its_base)
{
    for (int base = 13; base <= 19; base += 2) {
        make_log("for (n = 1; n <= 24; n++)",
                 text_of("head = \"n=\" n; y = (%d / 10) ^ n * wobble() ^ 3", base));
        const char *formula = string_in(model_of("in"), "formula");
        assert_int_equal(count_in(formula, "n"), 1);
        assert_int_equal(count_in(formula, " + ") + count_in(formula, " - "), 0);
    }
}

TEST(a_poor_fit_that_comes_from_outliers_names_them_by_what_varies)
{
    make_log(
        "for (n = 1; n <= 15; n++)",
        "head = \"fixed=1 n=\" n \" kind=a\"; y = n * wobble() * (n == 6 ? 90 : n == 11 ? 20 : 1)");
    const char *out = shell_ok("lapwing model in").out;
    assert_contains(out, "that comes from a few of them");
    assert_contains(out, "the farthest is n=6\n");
}
