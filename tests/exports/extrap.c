/* Which parameters the Extra-P exports make coordinates. Each needs a line of points. */
#include "support/test.h"

/* `line` is an awk expression for the parameters of each pass of `loops`. */
static void make_log(const char *loops, const char *line)
{
    shell_ok("awk 'BEGIN { %s print \"[::] B | \" %s \" | t=\" ++passes }' > in", loops, line);
}

static const char *coordinates_of(const char *input)
{
    const json_t *result = parse_json(shell_ok("lapwing export %s -f extrap-json", input).out);
    return json_text(json_object_get(result, "parameters"));
}

TEST(a_programs_own_name_for_a_swept_value_is_no_second_coordinate)
{
    shell_ok("lapwing sweep -o study -p n=100,200,400 --launches 1 -- "
             "lapwing bench count --elements {n} --reps 1");
    const struct outcome export = shell_ok("lapwing export study -f extrap");
    assert_contains(export.out, "PARAMETER n\n\nPOINTS 100 200 400\n");
    assert_contains(export.out, "METRIC count\nDATA 50\nDATA 100\nDATA 200\n");
    assert_contains(export.out, "REGION <root>\n");
    assert_contains(export.err, "n_elements follows from the other parameters");
    assert_lacks(export.err, "was measured without");
}

TEST(a_baseline_that_lacks_the_programs_parameter_keeps_its_point)
{
    shell_ok("lapwing sweep -o study -p d=1,2,4 --launches 1 -- "
             "lapwing bench count --dpus {d} --elements 64 --reps 1");
    assert_contains(shell_ok("lapwing export study -f extrap --metric count").out,
                    "METRIC count\nDATA 32\nDATA 32\nDATA 32\n");
}

TEST(a_programs_own_loop_stays_a_coordinate_beside_the_swept_one)
{
    write_file("program", "for m in 1 2; do echo \"[::] B | m=$m twice=$((2 * m)) | t=1\"; done\n");
    shell_ok("lapwing sweep -o study -p n=1,2 --launches 1 -- sh program {n}");
    assert_string_equal(coordinates_of("study"), "[\"n\",\"m\"]");
}

TEST(a_size_in_step_with_a_count_is_left_out)
{
    make_log("for (n = 1; n <= 3; n++)", "\"n=\" n \" bytes=\" 8 * n");
    assert_string_equal(shell_ok("lapwing export in -f extrap").out,
                        "PARAMETER n\n\nPOINTS 1 2 3\n\nREGION <root>\nMETRIC t\n"
                        "DATA 1\nDATA 2\nDATA 3\n");
}

TEST(a_grid_keeps_its_axes_and_not_what_comes_from_them)
{
    make_log("for (n = 1024; n <= 16384; n *= 2) for (p = 32; p <= 512; p *= 2)",
             "\"each=\" n / p \" n=\" n \" p=\" p \" ranks=\" int((p + 63) / 64)");
    assert_string_equal(coordinates_of("in"), "[\"n\",\"p\"]");
}

TEST(lines_through_one_point_and_scattered_points_keep_every_parameter)
{
    make_log("for (i = 0; i < 9; i++)", "\"n=\" (i < 5 ? i : 0) \" p=\" (i < 5 ? 4 : i)");
    assert_string_equal(coordinates_of("in"), "[\"n\",\"p\"]");
    make_log("for (i = 1; i < 11; i++)", "\"n=\" i \" p=\" 3 * i % 11 \" q=\" 7 * i % 11");
    assert_string_equal(coordinates_of("in"), "[\"n\",\"p\",\"q\"]");
}

TEST(cases_that_differ_only_in_having_a_parameter_never_share_a_point)
{
    make_log("for (n = 1; n <= 2; n++) for (k = 0; k < 2; k++)", "\"n=\" n (k ? \" m=\" n : \"\")");
    const struct outcome export = shell_ok("lapwing export in -f extrap");
    assert_contains(export.out, "POINTS (1 1) (2 2)\n\nREGION <root>\nMETRIC t\nDATA 2\nDATA 4\n");
    assert_contains(export.err, "measured without a numeric m is left out");
}
