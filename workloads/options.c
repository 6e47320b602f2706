#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 30,
    FIRST_CODE = 0x100
};

void workload_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("lapwing: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(WORKLOAD_USAGE);
}

static void print_help(const struct workload *workload)
{
    printf("Usage: lapwing bench %s [OPTION]...\n\n%s\n", workload->name, workload->description);
    for (size_t i = 0; i < workload->option_count; i++) {
        const struct workload_option *option = &workload->options[i];
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", option->name, option->placeholder);
        printf("  %-18s %s", usage, option->help);
        if (option->choices)
            printf(": %s", option->choices);
        if (option->number && *option->number >= option->least)
            printf(" (default %" PRIu64 ")", *option->number);
        if (option->real && isfinite(*option->real))
            printf(" (default %g)", *option->real);
        if (option->text && *option->text)
            printf(" (default %s)", *option->text);
        putchar('\n');
    }
    puts("\n`lapwing bench --help` has the options that all workloads share, such as -o and "
         "--reps.");
}

static bool is_choice(const char *text, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(text, choices, length) == 0)
            return true;
    }
    return false;
}

static void set_option(const struct workload_option *option, const char *text)
{
    char *end;
    errno = 0;
    if (option->number) {
        *option->number = strtoull(text, &end, 10);
        if (errno || text[0] < '0' || text[0] > '9' || *end || *option->number < option->least ||
            *option->number > option->most)
            workload_refuse("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                            option->name, option->least, option->most, text);
    } else if (option->real) {
        *option->real = strtod(text, &end);
        if (end == text || *end || !isfinite(*option->real))
            workload_refuse("--%s takes a number such as 1.5, not \"%s\"", option->name, text);
    } else if (option->choices && !is_choice(text, option->choices)) {
        workload_refuse("--%s takes %s, not \"%s\"", option->name, option->choices, text);
    } else {
        *option->text = text;
    }
}

void workload_parse(const struct workload *workload, int argc, char **argv)
{
    struct option all[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < workload->option_count && i < MOST_OPTIONS; i++)
        all[i + 1] = (struct option){workload->options[i].name, required_argument, NULL,
                                     FIRST_CODE + (int)i};
    optind = 0; /* start afresh */
    /* `word` is the one being read, which optind has not passed after a mistake such as -size. */
    for (int code, word = 1; (code = getopt_long(argc, argv, "+:h", all, NULL)) != -1;
         word = optind) {
        if (code == 'h') {
            print_help(workload);
            exit(EXIT_SUCCESS);
        }
        if (code == ':')
            workload_refuse("%s needs a value", argv[word]);
        if (code < FIRST_CODE)
            workload_refuse("%s has no option %s; see `lapwing bench %s --help`", workload->name,
                            argv[word], workload->name);
        set_option(&workload->options[code - FIRST_CODE], optarg);
    }
    if (optind < argc)
        workload_refuse("%s takes only options, not \"%s\"", workload->name, argv[optind]);
}
