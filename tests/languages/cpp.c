#include "help.h"

#define WARNINGS                                                                                   \
    " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast "          \
    "-Wzero-as-null-pointer-constant -Wcast-qual -Werror -I" TEST_SOURCE_DIR "/include "
#define LIBRARY " -L" TEST_BUILD_DIR "/lib -llapwing -Wl,-rpath," TEST_BUILD_DIR "/lib"

static void check_names(const json_t *report)
{
    char long_name[201] = {0};
    memset(long_name, 'x', 200);
    assert_real(figure_of(report, "literal", "time", "total"), 15);
    assert_real(figure_of(report, "literal/plain", "time", "total"), 1);
    assert_real(figure_of(report, "literal/string", "time", "total"), 2);
    assert_real(figure_of(report, "literal/string", "bytes", "total"), 64);
    assert_real(figure_of(report, "literal/string", "items", "total"), 5);
    assert_real(figure_of(report, "literal/view", "time", "total"), 4);
    assert_real(figure_of(report, text_of("literal/%s", long_name), "time", "total"), 0);
    assert_real(figure_of(report, "literal/macro", "time", "calls"), 1);
    assert_lacks(json_text(report), "never");
}

static void check_exceptions(void)
{
    const char *const benchmarks[] = {"RANGE", "MACRO", "OWN"};
    for (size_t i = 0; i < 3; i++) {
        const json_t *report = report_of(text_of("r --benchmark %s", benchmarks[i]));
        assert_real(figure_of(report, "work", "time", "samples"), 2);
        assert_real(figure_of(report, "", "time", "max"), 1);
    }
    assert_real(samples_of("CLEAN-UP"), 1);
    assert_string_equal(left_out(), "RANGE unfinished MACRO unfinished OWN unfinished ");
    assert_int_equal(count_warnings(report_of("r"), "unclosed"), 0);
}

static void check_interface(const char *compiler, const char *flags)
{
    need_compiler(compiler);
    shell_ok("%s %s" WARNINGS PROGRAMS "interface.cpp -o app" LIBRARY, compiler, flags);
    const char *out = shell_ok("lapwing run -o r ./app").out;
    assert_contains(out, "5 passes\nio:wchar 10 0\n1 ");
    assert_contains(out, "wcahr");
    assert_contains(out, "user:idle: read failed");
    check_names(report_of("r"));
    check_exceptions();
    check_parameters("{\"short\":-2,\"size\":1099511627776,\"huge\":1.8446744073709552e19,"
                     "\"flag\":1,\"layout\":3,\"float\":0.5,\"text\":\"12\",\"view\":\"ab\"}");
    assert_contains(shell_ok("LAPWING_WARMUP=0 LAPWING_REPS=7 ./app").out, "7 passes");
}

TEST(the_cpp_interface_measures_as_cpp11_on_gcc)
{
    check_interface("g++", "-std=c++11 -O2");
}

TEST(the_cpp_interface_measures_as_cpp20_on_clang)
{
    check_interface("clang++", "-std=c++20");
}

TEST(a_count_is_rounded_and_never_wraps)
{
    need_compiler("g++");
    write_file(
        "counts.cpp",
        "#include <lapwing.hpp>\n"
        "template <class T> void add(const char *name, T count)\n"
        "{ lapwing::scope phase(name); lapwing::bytes(count); lapwing::items(count); }\n"
        "int main() { add(\"real\", 0.29 * 100); add(\"low\", 2.4F); add(\"negative\", -3.0);\n"
        "add(\"huge\", 4e19); add(\"wide\", (static_cast<__uint128_t>(1) << 64) + 5);\n"
        "add(\"narrow\", static_cast<__int128_t>(7));\n"
        "add(\"constant\", std::integral_constant<int, 0>()); }\n");
    shell_ok("g++ -std=c++11" WARNINGS "counts.cpp -o app" LIBRARY);
    shell_ok("lapwing run -q -o r ./app");
    const json_t *report = report_of("r --phase real --phase low --phase negative --phase narrow");
    assert_real(figure_of(report, "real", "bytes", "total"), 29);
    assert_real(figure_of(report, "low", "items", "total"), 2);
    assert_real(figure_of(report, "negative", "items", "total"), 0);
    assert_real(figure_of(report, "narrow", "items", "total"), 7);
    assert_contains(shell_ok("lapwing report r --phase huge --metric items").out, "saturated");
    assert_contains(shell_ok("lapwing report r --phase wide --metric bytes").out, "saturated");
}

TEST(disabled_cpp_runs_its_loops_without_the_library)
{
    need_compiler("g++");
    shell_ok("g++ -std=c++17 -DLAPWING_DISABLE" WARNINGS PROGRAMS "interface.cpp -o app");
    const struct outcome outcome = shell_ok("./app");
    assert_string_equal(outcome.out, "5 passes\n");
    assert_string_equal(outcome.err, "");
}

TEST(the_cpp_header_brings_no_warning_in_other_dialects)
{
    need_compiler("g++");
    need_compiler("clang++");
    shell_ok("g++ -std=c++20 -fsyntax-only" WARNINGS PROGRAMS "interface.cpp");
    shell_ok("clang++ -std=c++11 -DLAPWING_DISABLE -fsyntax-only" WARNINGS PROGRAMS
             "interface.cpp");
    shell_ok("clang++ -std=c++14 -fno-exceptions -fno-rtti -fsyntax-only" WARNINGS
             "-include lapwing.hpp -x c++ /dev/null");
}

TEST(a_scope_without_a_name_gets_a_warning)
{
    need_compiler("g++");
    need_compiler("clang++");
    write_file("brief.cpp", "#include <lapwing.hpp>\nvoid f() {\nlapwing::scope(\"a\");\n"
                            "lapwing::scope{LW_NAME(\"b\")};\nlapwing::repetition(\"C\");\n}\n");
    static const char *const compilers[] = {"g++", "clang++"};
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++) {
        const struct outcome run = shell_ok(
            "%s -std=c++11 -fsyntax-only -I" TEST_SOURCE_DIR "/include brief.cpp", compilers[i]);
        assert_int_equal(count_in(run.err, "warning: ignoring"), 3);
    }
}

TEST(a_literal_makes_the_calls_of_the_c_macro_and_kept_work_stays)
{
    need_compiler("g++");
    write_file("kept.cpp", "#include <lapwing.hpp>\ndouble cbrt(double) noexcept "
                           "__attribute__((const));\nvoid f(double x) {\n"
                           "lapwing::scope phase(LW_NAME(\"a\")); phase.next(LW_NAME(\"b\"));\n"
                           "lapwing::keep(cbrt(x)); }\n");
    assert_string_equal(
        shell_ok("g++ -O2 -c" WARNINGS "kept.cpp && nm -uC kept.o | grep -o 'lw_.*\\|cbrt' | sort")
            .out,
        "cbrt\nlw_next_site_\nlw_scope_begin_\nlw_scope_end_\n");
}

TEST(the_cpp_example_builds_on_the_installed_package)
{
    need_compiler("c++");
    install_and_move();
    shell_ok("c++ -Wall -Wextra -Werror " EXAMPLES "scopes.cpp -o app" FLAGS_OF("lapwing"));
    shell_ok("moved/bin/lapwing run -o r ./app");
    const json_t *report = report_of("r --where input=random");
    assert_real(figure_of(report, "parse", "items", "total"), 10 * 10000);
    assert_real(figure_of(report, "sort", "time", "calls"), 10);
    assert_string_equal(left_out(), "SORT unfinished ");
}
