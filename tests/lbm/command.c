/* The options, the laps and the files, on the host's threads. */
#include "cavity.h"

#include <unistd.h>

TEST(each_schedule_has_its_laps_for_every_step_of_every_thread)
{
    static const char *const laps[SCHEDULES] = {PLAIN_LAPS, OVERLAP_LAPS,
                                                "update barrier exchange "};
    for (int i = 0; i < SCHEDULES; i++) {
        const char *options =
            text_of("--size 32 --steps 25 --threads 4 --schedule %s", schedules[i]);
        assert_laps(report_on(options, ""), laps[i], 4 * 25);
    }
}

TEST(laps_collected_on_the_way_count_once_and_leave_out_the_warm_up)
{
    const json_t *report =
        report_on("--size 8 --steps 9000 --omega 1 --threads 2 --warmup 1 --reps 2", "--by core");
    const json_t *rows = rows_of(report, "solve/update", "cycles");
    assert_int_equal(json_array_size(rows), 2);
    for (size_t core = 0; core < 2; core++)
        assert_real(number_in(json_array_get(rows, core), "calls"), 2 * 9000);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(mlups_and_the_work_follow_from_the_problem)
{
    const json_t *report = report_on("--size 40 --steps 50 --threads 3", "");
    assert_real(number_in(row_of(report, "solve", "items"), "total"), 40 * 40 * 50);
    assert_real(number_in(row_of(report, "solve", "bytes"), "total"), 40 * 40 * 50 * 72);
    /* The steps take no longer than the repetition, and no less than any thread's share of them. */
    const double seconds = 40 * 40 * 50 / 1e6 / number_in(row_of(report, "", "mlups"), "max");
    assert_between(seconds, 0.9 * number_in(row_of(report, "solve/update", "time"), "max"),
                   1.1 * number_in(json_array_get(rows_of(report, "", "time"), 0), "max"));
}

TEST(omega_and_reynolds_are_two_ways_to_say_the_viscosity)
{
    /* At omega 1 the viscosity is 1/6, so Re = 0.1 * 30 * 6. */
    const json_t *report = report_on("--size 30 --steps 60 --omega 1 --profile omega.csv", "");
    const json_t *parameters = json_object_get(row_of(report, "", "mlups"), "parameters");
    assert_real(number_in(parameters, "reynolds"), 18);
    assert_string_equal(string_in(parameters, "schedule"), "fused");
    assert_string_equal(string_in(parameters, "device"), "cpu");
    assert_string_equal(profile_of("--size 30 --steps 60 --reynolds 18"),
                        read_file("omega.csv", NULL));
}

TEST(the_picture_has_streamlines_and_is_whole_even_for_still_fluid)
{
    static const char *const problems[] = {"--size 32 --steps 500", "--size 4 --steps 1",
                                           "--size 200 --steps 3"};
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        shell_ok(ONCE "--picture flow.svg %s", problems[i]);
        const char *svg = read_file("flow.svg", NULL);
        assert_memory_equal(svg, "<svg ", 5);
        assert_contains(svg, "Re = 100");
        assert_contains(svg, "</svg>\n");
        if (i == 0)
            assert_true(count_in(strstr(svg, "<g fill=\"none\""), "<path ") > 10);
        assert_lacks(svg, "nan");
        assert_int_equal(count_in(svg, "<g "), count_in(svg, "</g>"));
    }
}

TEST(bad_options_are_refused_with_a_cure)
{
    static const char *const cases[][2] = {
        {"--size 3", "--size takes a whole number from 4"},
        {"--steps 1 -size 8", "lbm has no option -size;"},
        {"--steps 0", "--steps takes a whole number from 1"},
        {"--schedule quick", "plain|overlap|fused"},
        {"--device dpu", "cpu|cuda|riscv"},
        {"--omega 2", "above 0 and below 2"},
        {"--omega 0", "above 0 and below 2"},
        {"--omega nan", "takes a number"},
        {"--reynolds -5", "--reynolds must be above 0"},
        {"--reynolds 100 --omega 1", "give only one"},
        {"--size 8 --threads 7", "--size of at least 14"},
        {"--profile missing/line.csv", "cannot write missing/line.csv"},
        {"--profile .", "it is a folder"},
        {"--picture flow.png", "draws SVG"},
        {"--profile same --picture same", "give each a file"},
        {"--device riscv --threads 65", "at most 64"},
        {"--device riscv --size 128", "32 KiB"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome run = shell(ONCE "%s", cases[i][0]);
        assert_contains(run.err, cases[i][1]);
        assert_int_equal(run.status, 2);
    }
}

TEST(a_full_disk_under_the_profile_is_an_error_and_keeps_the_samples)
{
    if (access("/dev/full", W_OK) != 0)
        test_skip("there is no /dev/full");
    const struct outcome run = shell(ONCE "-o study --size 16 --steps 5 --profile /dev/full");
    assert_contains(run.err, "cannot write /dev/full: No space left");
    assert_int_equal(run.status, 2);
    assert_true(number_in(row_of(report_of("study"), "", "mlups"), "max") > 0);
}

TEST(a_lattice_too_large_for_memory_is_refused)
{
    need_plain_build("a sanitizer needs all of the address space");
    const struct outcome run = shell("ulimit -v 1000000 && " ONCE "--size 16384 --threads 1");
    assert_contains(run.err, "use a smaller --size");
    assert_int_equal(run.status, 2);
}
