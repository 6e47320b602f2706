/*
 * The test harness. TEST(name) at the start of a line defines a test. Each runs in a process and an
 * empty folder of its own, with `lapwing` and the test programs on the PATH. What the helpers here
 * return lasts until the test ends.
 */
#ifndef TEST_H
#define TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <jansson.h>

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

void test_register(const char *name, void (*body)(void));
__attribute__((noreturn, format(printf, 1, 2))) void test_fail(const char *format, ...);
/* Ends the test as skipped, and says why. */
__attribute__((noreturn)) void test_skip(const char *reason);
/* Skips the test unless `program` is on the PATH. */
void need_program(const char *program);
/* Skips the test in a build with a sanitizer. */
void need_plain_build(const char *reason);
/* Both of those, for a test that builds a program with `compiler`. */
void need_compiler(const char *compiler);
/* Installs the build, and moves that to the folder "moved". Skips a build with a sanitizer. */
void install_and_move(void);
/* A file of the public data in LAPWING_TEST_DATA. Skips the test if there is none. */
const char *need_data(const char *name);

/* The harness does this with $TEST_FIRST_IN_PATH, if that is set. */
void test_put_first_in_path(const char *folders);

/* Frees `block` when the test ends. */
void *test_keep(void *block);
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);
void write_file(const char *path, const char *text); /* makes its folders too */
void write_bytes(const char *path, const void *bytes, size_t size);
char *read_file(const char *path, size_t *size); /* `size` may be NULL */
size_t count_in(const char *text, const char *part);

struct outcome {
    int status; /* 128 + signal after a signal */
    const char *out, *err;
    long peak_rss_kib;
};

/* Runs a shell command line. A sanitizer's report fails the test. */
__attribute__((format(printf, 1, 2))) struct outcome shell(const char *format, ...);
/* The same, and fails the test unless the status is 0. */
__attribute__((format(printf, 1, 2))) struct outcome shell_ok(const char *format, ...);

/* Parses strict JSON. */
json_t *parse_json(const char *text);
/* The result of `lapwing report --format json ARGUMENTS`, whose status must be 0 or 1. */
json_t *report_of(const char *arguments);
/* The rows with this metric and phase, whose names are joined by "/"; "" is the phase []. */
json_t *rows_of(const json_t *report, const char *phase, const char *metric);
/* The same, where there must be exactly one. */
json_t *row_of(const json_t *report, const char *phase, const char *metric);
/* The report of a command under `lapwing run`, whatever its status. */
json_t *measure(const char *command);
/* A number in row_of(report, phase, metric). */
double figure_of(const json_t *report, const char *phase, const char *metric, const char *key);
/* Such as "a/b:2 c:1": the unclosed phases with their calls, sorted. */
const char *unclosed_in(const json_t *report);
bool is_complete(const json_t *report);
/* Compact JSON. */
const char *json_text(const json_t *value);
double number_in(const json_t *object, const char *key);
const char *string_in(const json_t *object, const char *key);
bool has_flag(const json_t *row, const char *flag);
size_t count_warnings(const json_t *report, const char *code); /* NULL counts all */
/* The message of the first warning with this code, which must exist. */
const char *warning_of(const json_t *report, const char *code);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
#define assert_between(value, low, high) check_between(value, low, high, __FILE__, __LINE__)
#define assert_real(value, expected) check_near(value, expected, 0, __FILE__, __LINE__)
/* `tolerance` is a fraction of `expected`. */
#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_between(double value, double low, double high, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);

#endif
