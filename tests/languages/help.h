/* What the tests of languages share. */
#ifndef TEST_LANGUAGES_HELP_H
#define TEST_LANGUAGES_HELP_H

#include "support/test.h"

#include <stdlib.h>

#define PROGRAMS TEST_SOURCE_DIR "/tests/languages/programs/"
#define EXAMPLES TEST_SOURCE_DIR "/examples/"
#define PKG_CONFIG "PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name lapwing.pc)) pkg-config"
#define FLAGS_OF(package)                                                                          \
    " $(" PKG_CONFIG " --cflags --libs " package ") -Wl,-rpath,$(" PKG_CONFIG                      \
    " --variable=libdir lapwing)"

static inline double samples_of(const char *benchmark)
{
    return figure_of(report_of(text_of("r --benchmark %s", benchmark)), "", "time", "samples");
}

/* "BENCHMARK FLAG " for each repetition in the study r that is left out of the figures. */
static inline const char *left_out(void)
{
    const char *text = "";
    const json_t *list = json_object_get(report_of("r"), "left_out");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        text = text_of("%s%s %s ", text, string_in(item, "benchmark"),
                       has_flag(item, "failed") ? "failed" : "unfinished");
    }
    return text;
}

static inline void check_parameters(const char *expected)
{
    const json_t *row = row_of(report_of("r --benchmark PARAMETERS"), "", "result");
    assert_real(number_in(row, "mean"), 42);
    if (!json_equal(json_object_get(row, "parameters"), parse_json(expected)))
        test_fail("%s is not %s", json_text(json_object_get(row, "parameters")), expected);
}

#endif
