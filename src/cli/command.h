/* What a command is, and what all commands share: exit statuses, messages and options. */
#ifndef LW_CLI_COMMAND_H
#define LW_CLI_COMMAND_H

#include "base/memory.h"
#include "base/span.h"

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    LW_EXIT_FINE = 0,
    LW_EXIT_FAILED = 1, /* a regression, or a failed check */
    LW_EXIT_USAGE = 2,  /* bad usage or input */
    LW_EXIT_INCONCLUSIVE = 3
};

struct lw_command {
    const char *name;
    const char *summary; /* one line of `lapwing --help` */
    const char *help;    /* in the shape that cli/help.h describes */
    /* argv[0] is the command's name. Gives the exit status. */
    int (*run)(int argc, char **argv);
};

/* Ends in NULL. */
extern const struct lw_command *const lw_commands[];
/* NULL if there is none. */
const struct lw_command *lw_command_named(const char *name);
/* The command that is running. */
extern const struct lw_command *lw_command;

/* Prints "lapwing: MESSAGE" on standard error, with control characters made harmless. */
LW_PRINTF(1) void lw_say(const char *format, ...);
/* Says what is wrong with the command line, points to --help, and exits with LW_EXIT_USAGE. */
LW_PRINTF(1) _Noreturn void lw_usage_error(const char *format, ...);

/*
 * getopt_long that deals with -h, --help, unknown options and missing values itself, and exits.
 * `letters` may start with "+". Gives -1 after the last option.
 */
int lw_next_option(int argc, char **argv, const char *letters, const struct option *options);
/* The value of an option that is a whole number in a range, or a usage error. */
uint64_t lw_option_number(const char *option, const char *text, uint64_t least, uint64_t most);
/* The same for a time that is given in seconds. It is rounded to microseconds. */
uint64_t lw_option_ns(const char *option, const char *text, double least_s, double most_s);

/*
 * The row of an array that `text` names, or a usage error with the choices and a suggestion. The
 * rows are names, or structs that start with one.
 */
#define LW_OPTION_CHOICE(option, text, rows)                                                       \
    lw_option_choice(option, lw_span(text), rows, LW_COUNT_OF(rows), sizeof *(rows))
size_t lw_option_choice(const char *option, struct lw_span text, const void *rows, size_t count,
                        size_t row_bytes);

#endif
