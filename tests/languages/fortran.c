#include "help.h"

#include <lapwing.h>

#ifndef TEST_FC
#define TEST_FC ""
#endif

static void install_with_fortran(void)
{
    need_plain_build("a program would need the sanitizer's flags too");
    if (TEST_FC[0] == '\0')
        test_skip("no Fortran compiler was found");
    install_and_move();
}

static void check_triad(const char *program)
{
    shell_ok("rm -rf r; moved/bin/lapwing run -o r --reps 3 %s", program);
    const json_t *report = report_of("r --where n_elements=10000");
    assert_real(figure_of(report, "fill", "time", "calls"), 3);
    assert_real(figure_of(report, "triad", "bytes", "total"), 3 * 24 * 10000);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(the_fortran_example_builds_on_the_installed_package)
{
    install_with_fortran();
    shell_ok(TEST_FC " " EXAMPLES "triad.f90 -o app" FLAGS_OF("lapwing-fortran"));
    check_triad("./app");
}

TEST(cmake_gives_the_fortran_module_built_or_as_source)
{
    install_with_fortran();
    write_file("user/CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\n"
                                      "project(user Fortran)\n"
                                      "find_package(lapwing REQUIRED)\n"
                                      "foreach(kind fortran fortran_source)\n"
                                      "  add_executable(${kind} " EXAMPLES "triad.f90)\n"
                                      "  target_link_libraries(${kind} lapwing::${kind})\n"
                                      "endforeach()\n");
    shell_ok("FC=" TEST_FC " cmake -S user -B built -DCMAKE_PREFIX_PATH=$PWD/moved && "
             "cmake --build built");
    check_triad("built/fortran");
    check_triad("built/fortran_source");
}

static void check_phases(const json_t *report)
{
    assert_real(figure_of(report, "two words", "time", "total"), 3);
    assert_real(figure_of(report, "two words/inner", "bytes", "total"), 5000004321);
    assert_real(figure_of(report, "two words/two", "time", "total"), 2);
    assert_real(figure_of(report, "two words/two", "items", "total"), 7);
    assert_real(figure_of(report, "solve/even", "time", "calls"), 2000);
    assert_real(figure_of(report, "solve/odd", "time", "calls"), 2000);
    assert_real(figure_of(report, "kernel", "time", "total"), 2.5);
    assert_real(figure_of(report, "kernel", "items", "total"), 9);
    assert_string_equal(string_in(row_of(report, "kernel/part", "time"), "missing"), "no event");
    assert_contains(warning_of(report, "bad-argument"),
                    "lw_bytes is ignored: its count is negative");
    assert_contains(warning_of(report, "bad-argument"), "(3 of this kind)");
}

static void check_interface(const char *compiler)
{
    install_and_move();
    shell_ok("%s moved/include/lapwing/fortran/lapwing.F90 " PROGRAMS
             "interface.f90 -o app" FLAGS_OF("lapwing"),
             compiler);
    const struct outcome outcome = shell_ok("lapwing run -q -o r ./app");
    assert_contains(outcome.out, "T " LAPWING_VERSION "\n5 passes F\n-61 0\n"
                                 "user:shop:made   6.0   1.0 1 [] []\n"
                                 "user:shop:mass  12.0   2.0 1000 [kg] []\n-2 ");
    assert_contains(outcome.out, "wcahr");
    assert_contains(outcome.out, "-61 source user:shop: read failed");
    assert_contains(outcome.err, "lapwing: there is no set");
    check_phases(report_of("r"));
    assert_real(samples_of("WHOLE"), 3);
    assert_real(samples_of("OWN"), 1);
    assert_string_equal(left_out(), "EXIT unfinished RETURN unfinished OWN unfinished OWN failed ");
    check_parameters("{\"byte\":-2,\"long\":1099511627776,\"single\":0.5,\"widest\":0.25,"
                     "\"largest\":3,\"flag\":1,\"padded\":\"abc\",\"joined\":\"abcd\",\"int\":4,"
                     "\"real\":1.5,\"text\":\"12\"}");
}

TEST(the_fortran_module_covers_the_interface)
{
    need_program("gfortran");
    check_interface("gfortran -std=f2018 -fopenmp -fcheck=all,no-array-temps -ffpe-trap=invalid");
}

static const char *need_flang(void)
{
    const char *flang = shell("for name in flang flang-22 flang-new-19; do "
                              "command -v $name && break; done | tr -d '\\n'")
                            .out;
    if (flang[0] == '\0')
        test_skip("there is no Flang");
    return flang;
}

TEST(flang_compiles_the_module_and_gives_the_same_figures)
{
    check_interface(text_of("%s -O2", need_flang()));
}

TEST(a_fortran_compiler_that_refuses_the_module_leaves_the_rest_to_build)
{
    need_compiler("gfortran");
    const char *said = shell_ok("FC=gfortran FFLAGS=-std=f2003 cmake -S " TEST_SOURCE_DIR
                                " -B built --preset library -DLAPWING_FORTRAN=ON && "
                                "cmake --build built --target help >targets")
                           .err;
    assert_contains(said, "The Fortran module is left out");
    assert_contains(read_file("built/src/fortran/trial.log", NULL), "Error");
    assert_contains(read_file("targets", NULL), "lapwing_static");
    assert_lacks(read_file("targets", NULL), "lapwing_fortran");
}

static void check_kept_work(const char *compiler)
{
    /* Only work that is done raises the flag of a division by zero. */
    write_file("keep.f90", "program keep\n"
                           "  use lapwing\n"
                           "  use, intrinsic :: ieee_exceptions\n"
                           "  real(8) :: x\n"
                           "  integer :: i\n"
                           "  logical :: was_done\n"
                           "  do i = -1000, 1000 + command_argument_count()\n"
                           "    x = 1d0 / i\n"
                           "    call lw_keep(x)\n"
                           "  end do\n"
                           "  call ieee_get_flag(ieee_divide_by_zero, was_done)\n"
                           "  print '(l1)', was_done\n"
                           "end\n");
    shell_ok("cat $(find moved -name lapwing.F90) keep.f90 >all.F90; %s all.F90 -o app" FLAGS_OF(
                 "lapwing"),
             compiler);
    assert_string_equal(shell_ok("./app").out, "T\n");
}

TEST(kept_work_stays_when_the_module_is_inlined)
{
    install_with_fortran();
    check_kept_work(TEST_FC " -O3 -flto");
}

TEST(kept_work_stays_when_flang_inlines_the_module)
{
    const char *flang = need_flang();
    install_and_move();
    check_kept_work(text_of("%s -O3", flang));
}

TEST(fortran_collects_the_laps_of_a_devices_cores)
{
    need_program("gfortran");
    install_and_move();
    shell_ok("gfortran -fcheck=all moved/include/lapwing/fortran/lapwing.F90 " PROGRAMS
             "collector.f90 " PROGRAMS "cores.c -o app" FLAGS_OF("lapwing"));
    const struct outcome outcome = shell_ok("lapwing run -q -o r ./app");
    assert_string_equal(outcome.out, "T 3 T 0\n[step] T []\nT 2\n");
    const json_t *report = report_of("r");
    assert_real(figure_of(report, "shared/step", "cycles", "calls"), 2 + 3);
    assert_real(figure_of(report, "copied/step", "time", "calls"), 2 + 3);
    assert_false(has_flag(row_of(report, "shared/step", "cycles"), "emulated"));
    assert_true(has_flag(row_of(report, "copied/step", "time"), "emulated"));
    assert_contains(warning_of(report, "bad-argument"), "lw_device_open is ignored");
}

TEST(the_fortran_module_has_every_call_and_constant_of_the_headers)
{
    const char *names =
        shell_ok("cd " TEST_SOURCE_DIR "/include; cat lapwing.h lapwing/co*.h | "
                 "sed -nE 's/^LW_API .*\\b(lw_[a-z_]*[a-z])\\(.*/\\1/p' | while read -r name; do "
                 "grep -qE \"public :: (.*, )?$name\\b\" ../src/fortran/lapwing.F90 && echo ok || "
                 "echo $name; done | sort -u")
            .out;
    assert_string_equal(names, "ok\n");
    shell_ok("{ printf '#include <lapwing/%%s.h>\\n' counters collector; grep -oE 'LW_[A-Z_]+ = "
             "[0-9]+' " TEST_SOURCE_DIR
             "/src/fortran/lapwing.F90 | sed 's/\\(.*\\) = \\(.*\\)/_Static_assert(\\1 == \\2, "
             "\"\");/'; } >same.c; " TEST_CC " -fsyntax-only -I" TEST_SOURCE_DIR "/include same.c");
    assert_int_equal(
        count_in(read_file("same.c", NULL), "_Static_assert"),
        count_in(read_file(TEST_SOURCE_DIR "/include/lapwing/counters.h", NULL), "\n    LW_COUNT") +
            count_in(read_file(TEST_SOURCE_DIR "/include/lapwing/collector.h", NULL),
                     "\n    LW_DEVICE"));
}
