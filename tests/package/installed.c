/* Programs outside the tree, built on an installation that was moved after it was made. */
#include "user.h"

#define PKG_CONFIG "PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name lapwing.pc)) pkg-config"

static void install(void)
{
    install_and_move();
    write_user_program();
}

TEST(a_moved_installation_runs_its_workloads_and_layers)
{
    install();
    check_workloads_and_layers("moved");
}

TEST(an_installation_has_its_manual_examples_and_completions)
{
    install();
    shell_ok("cd moved/share && ls doc/lapwing/README.md doc/lapwing/docs/manual.md "
             "doc/lapwing/examples/sorts.c bash-completion/completions/lapwing "
             "zsh/site-functions/_lapwing fish/vendor_completions.d/lapwing.fish");
    need_program("scdoc");
    shell_ok("cd moved/share/man && ls man1/lapwing.1 man3/lw_next.3");
}

TEST(pkg_config_builds_shared_and_static_programs)
{
    install();
    shell_ok(TEST_CC " -Wall -Wextra -Werror user/main.c -o shared $(" PKG_CONFIG
                     " --cflags --libs lapwing)");
    assert_contains(shell_ok("readelf -d shared").out, "[liblapwing.so.0]");
    check_measured("moved/bin/lapwing", "./shared");
    shell_ok(TEST_CC " -static user/main.c -o static $(" PKG_CONFIG
                     " --static --cflags --libs lapwing)");
    check_measured("moved/bin/lapwing", "./static");
}

TEST(cmake_finds_the_package)
{
    install();
    write_file("user/CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(user C)\n"
                                      "find_package(lapwing 0.1 REQUIRED)\n"
                                      "add_executable(user main.c)\n"
                                      "target_link_libraries(user lapwing::lapwing)\n");
    shell_ok("cmake -S user -B built -DCMAKE_PREFIX_PATH=$PWD/moved && cmake --build built");
    check_measured("moved/bin/lapwing", "built/user");
}

TEST(the_header_suits_c99_and_cpp)
{
    need_program("c++");
    write_user_program();
    const char *const compilers[] = {TEST_CC " -std=gnu99", "c++ -std=c++11 -x c++"};
    for (int i = 0; i < 4; i++)
        assert_string_equal(shell_ok("%s %s -Wall -Wextra -Wpedantic -Wshadow -Wconversion "
                                     "-fsyntax-only -I" TEST_SOURCE_DIR "/include user/main.c",
                                     compilers[i / 2], i % 2 ? "-DLAPWING_DISABLE" : "")
                                .err,
                            "");
}

TEST(the_macros_take_templates_and_make_no_old_style_cast)
{
    need_program("c++");
    write_file("main.cpp", "#include <lapwing.h>\n"
                           "template <int a, int b> int sum() { return a + b; }\n"
                           "int main() { LW_REPEAT(\"B\", 1, 2ul) LW_KEEP(sum<1, 2>()); }\n");
    for (int i = 0; i < 2; i++)
        shell_ok("c++ -Wold-style-cast -Werror -c %s -I" TEST_SOURCE_DIR "/include main.cpp",
                 i ? "-DLAPWING_DISABLE" : "");
}

TEST(the_library_needs_libc_alone_and_exports_only_versioned_names)
{
    need_plain_build("a sanitizer adds a library");
    const char *library = TEST_BUILD_DIR "/lib/liblapwing.so";
    assert_string_equal(
        shell("readelf -d %s | grep NEEDED | grep -vE 'lib(c|dl|pthread)\\.so|ld-linux'", library)
            .out,
        "");
    assert_contains(shell_ok("readelf -d %s", library).out, "NODELETE");
    const char *exported =
        shell_ok("nm -D --defined-only %s | sed -n 's/.* T //p' | sort", library).out;
    assert_int_equal(count_in(exported, "@@LAPWING_"), count_in(exported, "\n"));
    const char *declared =
        shell_ok("cat $(find " TEST_SOURCE_DIR "/include -name '*.h') | tr '\\n' ' '"
                 " | grep -oE 'LW_API [^(#]*\\blw_[a-z0-9_]+\\(' | "
                 "sed -E 's/.*\\b(lw_[a-z0-9_]+)\\(/\\1/' | LC_ALL=C sort -u")
            .out;
    assert_string_equal(shell_ok("nm -D --defined-only %s | sed -n 's/.* T \\(.*\\)@@.*/\\1/p' | "
                                 "LC_ALL=C sort",
                                 library)
                            .out,
                        declared);
}
