/* Runs one test of a suite: `test_SUITE NAME`. */
#include "support/test.h"

#include "base/array.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SKIPPED_STATUS = 77
};

struct test {
    const char *name;
    void (*body)(void);
};

static LW_ARRAY(struct test) tests;
static LW_ARRAY(void *) kept;
static const struct test *running;
static bool has_passed;
static char folder[] = "/tmp/lapwing-test-XXXXXX";

void test_register(const char *name, void (*body)(void))
{
    (void)lw_array_push(&tests, (struct test){name, body});
}

void *test_keep(void *block)
{
    if (!block || !lw_array_push(&kept, block))
        abort();
    return block;
}

void test_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fail();
    abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* Runs after the test's own exit handlers, which stop what still writes there. */
static void tidy_up(void)
{
    if (has_passed)
        remove_folder();
}

void test_skip(const char *reason)
{
    printf("Skipped %s: %s\n", running->name, reason);
    fflush(stdout);
    remove_folder();
    _exit(SKIPPED_STATUS);
}

void need_program(const char *program)
{
    if (shell("command -v '%s'", program).status != 0)
        test_skip(text_of("%s is not installed", program));
}

void need_plain_build(const char *reason)
{
    if (strlen(TEST_SANITIZE) > 0)
        test_skip(reason);
}

void need_compiler(const char *compiler)
{
    need_plain_build("a program would need the sanitizer's flags too");
    need_program(compiler);
}

void install_and_move(void)
{
    need_plain_build("a program would need the sanitizer's flags too");
    shell_ok("cmake --install " TEST_BUILD_DIR " --prefix $PWD/made && mv made moved");
}

const char *need_data(const char *name)
{
    const char *data = getenv("LAPWING_TEST_DATA");
    const char *path = text_of("%s/%s", data ? data : "", name);
    if (!data || access(path, R_OK) != 0)
        test_skip(text_of("LAPWING_TEST_DATA names no folder with %s", name));
    return path;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != wanted)
        test_fail("%s:%d: %s \"%s\" in:\n%s", file, line, wanted ? "no" : "unexpected", part, text);
}

void check_between(double value, double low, double high, const char *file, int line)
{
    if (!(value >= low && value <= high))
        test_fail("%s:%d: %.17g is not between %.17g and %.17g", file, line, value, low, high);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    const double margin = fabs(expected) * tolerance;
    check_between(value, expected - margin, expected + margin, file, line);
}

void test_put_first_in_path(const char *folders)
{
    setenv("PATH", text_of("%s:%s", folders, getenv("PATH")), 1);
}

/* The user's settings and a surrounding batch job must not reach the tests. */
static void clean_environment(void)
{
    static const char *const prefixes[] = {"LAPWING_", "OMPI_", "PMI", "SLURM_", "NO_COLOR"};
    for (size_t i = 0; environ[i];) {
        bool unwanted = false;
        for (size_t j = 0; j < LW_COUNT_OF(prefixes); j++)
            unwanted |= strncmp(environ[i], prefixes[j], strlen(prefixes[j])) == 0;
        if (unwanted && strncmp(environ[i], "LAPWING_TEST_", 13) != 0)
            unsetenv(text_of("%.*s", (int)strcspn(environ[i], "="), environ[i]));
        else
            i++;
    }
    test_put_first_in_path(TEST_COMMAND_DIR ":" TEST_PROGRAM_DIR);
    if (getenv("TEST_FIRST_IN_PATH"))
        test_put_first_in_path(getenv("TEST_FIRST_IN_PATH"));
    setenv("TMPDIR", folder, 1);
}

static void run_body(void **state)
{
    (void)state;
    running->body();
}

int main(int argc, char **argv)
{
    LW_EACH(test, &tests)
        if (argc == 2 && strcmp(test->name, argv[1]) == 0)
            running = test;
    if (!running) {
        fprintf(stderr, "Name one of these tests:\n");
        LW_EACH(test, &tests)
            fprintf(stderr, "  %s\n", test->name);
        return EXIT_FAILURE;
    }
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    clean_environment();
    atexit(tidy_up);
    const struct CMUnitTest cases[] = {{.name = running->name, .test_func = run_body}};
    if (cmocka_run_group_tests(cases, NULL, NULL) != 0) {
        fprintf(stderr, "The test's files are in %s\n", folder);
        return EXIT_FAILURE;
    }
    has_passed = true;
    return EXIT_SUCCESS;
}
