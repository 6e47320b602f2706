#include "help.h"

#include <unistd.h>

TEST(a_kokkos_program_gives_its_regions_kernels_copies_and_sections)
{
    need_plain_build("Kokkos is not built with sanitizers");
    need_program("c++");
    if (access("/usr/include/trilinos/Kokkos_Core.hpp", R_OK) != 0)
        test_skip("Trilinos's Kokkos was not found");
    shell_ok("c++ -std=c++17 -w -I/usr/include/trilinos " PROGRAMS
             "kokkos.cpp -o app -ltrilinos_kokkoscore");
    json_t *report = measure("sh -c ./app");
    assert_real(calls_of(report, "solve"), 1);
    assert_real(calls_of(report, "solve/fill"), 3);
    assert_real(calls_of(report, "solve/sum"), 3);
    assert_real(figure_of(report, "solve/deep_copy x to y", "bytes", "total"), 3 * 1000 * 8);
    assert_real(calls_of(report, "deep_copy x to x"), 1);
    assert_int_equal(json_array_size(rows_of(report, "deep_copy x to x", "bytes")), 0);
    assert_real(calls_of(report, "first/scan"), 1);
    assert_real(calls_of(report, "first/second"), 1);
    assert_contains(warning_of(report, "stray-marker"), "popRegion");
    assert_int_equal(count_warnings(report, NULL), 1);
    assert_int_equal(count_warnings(measure("env COPY_A_COLUMN=1 ./app"), "strided-copy"), 1);
    /* This Kokkos throws if its option and its variable differ. */
    assert_contains(shell_ok("lapwing run -o own ./app --kokkos-tools-library=libm.so.6").err,
                    "the command names another tool");
}

TEST(kernels_on_a_device_are_launch_times_unless_they_are_fenced)
{
    assert_string_equal(shell_ok("lapwing run -o r markers_kokkos_host").out, "fences=0 ompt=0\n");
    assert_contains(warning_of(report_of("r"), "launch-times"), "LAPWING_KOKKOS_FENCE=1");
    assert_true(has_flag(row_of(report_of("r"), "fence", "time"), "waiting"));
    assert_string_equal(shell_ok("LAPWING_KOKKOS_FENCE=1 lapwing run -o f markers_kokkos_host").out,
                        "fences=1 ompt=0\n");
    assert_real(calls_of(report_of("f"), "axpy"), 1);
    assert_int_equal(count_warnings(report_of("f"), NULL), 0);
}
