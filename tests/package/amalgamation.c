/* The library as lapwing.c and lapwing.h, copied into a user's tree. */
#include "user.h"

#include <stdlib.h>

#define WARNINGS " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wmissing-prototypes "

static void amalgamate(void)
{
    need_plain_build("it is compiled without the sanitizer");
    shell_ok(SCRIPTS "amalgamate user");
    write_user_program();
}

static void check_quiet(const char *compiler)
{
    amalgamate();
    need_program(compiler);
    const char *const variants[] = {
        "-std=c11", "-std=gnu17 -D_GNU_SOURCE -O2 -ffast-math -fno-finite-math-only", "-std=c2x",
        "-std=c11 -DLAPWING_DISABLE"};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        assert_string_equal(
            shell_ok("%s %s" WARNINGS "-fsyntax-only user/lapwing.c", compiler, variants[i]).err,
            "");
}

TEST(the_amalgamation_gives_gcc_no_warning_in_any_standard)
{
    check_quiet("gcc");
}

TEST(the_amalgamation_gives_clang_no_warning_in_any_standard)
{
    check_quiet("clang");
}

static void check_fast_math(const char *compiler)
{
    amalgamate();
    need_program(compiler);
    const struct outcome built =
        shell("%s -std=gnu17 -D_GNU_SOURCE -O2 -ffast-math" WARNINGS "-c user/lapwing.c", compiler);
    if (strstr(compiler, "clang") && atoi(shell_ok("clang -dumpversion").out) >= 17) {
        assert_int_not_equal(built.status, 0);
        assert_contains(built.err, "add -fno-finite-math-only");
        shell_ok("%s -O2 -ffast-math -fno-finite-math-only -c user/lapwing.c", compiler);
    } else {
        assert_string_equal(built.err, "");
    }
    write_file("nan.c", "#include \"user/lapwing.h\"\n#include <math.h>\n"
                        "int main(void) { LW_REPEAT(\"B\", 0, 3) lw_value(\"v\", NAN); }\n");
    assert_contains(shell_ok("%s nan.c lapwing.o && ./a.out", compiler).err, "missing: no value");
}

TEST(a_missing_value_stays_missing_under_gccs_fast_math)
{
    check_fast_math("gcc");
}

TEST(a_missing_value_stays_missing_under_clangs_fast_math)
{
    check_fast_math("clang");
}

/* An older compiler takes two for one, but one that knows C23 refuses the file. */
TEST(the_amalgamation_defines_each_variable_of_a_thread_once)
{
    amalgamate();
    const char *names = shell_ok(TEST_CC " -E -P user/lapwing.c | grep '^[a-z].*_Thread_local' | "
                                         "sed -E 's/ *[=;].*//; s/.*[ *]//' | sort | uniq -c")
                            .out;
    assert_contains(names, " 1 lw_here\n");
    assert_int_equal(count_in(names, " 1 "), count_in(names, "\n"));
}

/* The symbols that a C program could spell. */
static const char *names_in(const char *nm_arguments)
{
    return shell_ok("nm --defined-only %s | awk '$2 != \"A\" && sub(/@.*|$/, \"\", $3) && "
                    "$3 ~ /^[A-Za-z_0-9]*$/ { print $3 }' | sort",
                    nm_arguments)
        .out;
}

TEST(the_amalgamation_measures_exports_only_the_interface_and_shares_the_runtime)
{
    amalgamate();
    assert_string_equal(shell_ok("cd user && " TEST_CC " -c lapwing.c").err, "");
    assert_string_equal(names_in("-g user/lapwing.o"),
                        names_in("-D " TEST_BUILD_DIR "/lib/liblapwing.so"));
    /* No renamed word has reached a text by way of a macro. */
    assert_string_equal(shell("readelf -p .rodata user/lapwing.o | "
                              "grep -E '_in_(base|record|counters|runtime)_'")
                            .out,
                        "");
    shell_ok(TEST_CC " -Iuser user/main.c user/lapwing.o -o program");
    check_measured("lapwing", "./program");

    shell_ok(TEST_CC " -D_GNU_SOURCE -Iuser " TEST_SOURCE_DIR
                     "/tests/programs/host.c user/lapwing.o -o host");
    const char *command = "env LD_PRELOAD=" TEST_PROGRAM_DIR
                          "/first_lapwing.so ./host " TEST_PROGRAM_DIR "/first_lapwing.so";
    assert_real(figure_of(measure(command), "host/first", "time", "calls"), 5);
    assert_int_equal(count_in(shell_ok("%s", command).err, "Lapwing summary"), 1);
}
