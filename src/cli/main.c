#include "base/suggestion.h"
#include "cli/command.h"
#include "cli/complete/completion.h"
#include "cli/destination.h"

#include <errno.h>
#include <lapwing.h>
#include <stdio.h>
#include <unistd.h>

#define COMMAND(name) extern const struct lw_command lw_command_##name;
#include "commands.inc"
#undef COMMAND

const struct lw_command *const lw_commands[] = {
#define COMMAND(name) &lw_command_##name,
#include "commands.inc" /* NOLINT(readability-duplicate-include) */
#undef COMMAND
    NULL};

static void print_help(FILE *out)
{
    fputs(
        "Usage: lapwing COMMAND [OPTION]... [ARGUMENT]...\n\n"
        "Shows where time, energy and traffic go in a program, phase by phase. To begin, try\n"
        "`lapwing run -- ./program`, or `lapwing bench count` if you have no program at hand.\n\n",
        out);
    for (const struct lw_command *const *command = lw_commands; *command; command++)
        fprintf(out, "  %-8s %s\n", (*command)->name, (*command)->summary);
    fputs("\n`lapwing COMMAND --help` describes a command. `lapwing --version` gives the version.\n"
          "Exit status: 0 fine, 1 regression or failed check, 2 bad usage or input, 3 "
          "inconclusive.\n",
          out);
}

const struct lw_command *lw_command_named(const char *name)
{
    for (const struct lw_command *const *command = lw_commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return *command;
    return NULL;
}

static const struct lw_command *find_command(const char *name)
{
    if (lw_command_named(name))
        return lw_command_named(name);
    struct lw_intern names = {0};
    for (const struct lw_command *const *command = lw_commands; *command; command++)
        lw_intern(&names, lw_span((*command)->name));
    lw_intern(&names, lw_span("--help"));
    lw_intern(&names, lw_span("--version"));
    struct lw_error error;
    lw_fail_unknown(&error, lw_span(name), &names, NULL, "there is no %s \"%s\"",
                    name[0] == '-' ? "option" : "command", name);
    lw_usage_error("%s", error.message);
}

static void exit_for_memory(void)
{
    fputs("lapwing: out of memory\n", stderr);
    lw_destination_abandon();
    _exit(LW_EXIT_USAGE);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return LW_EXIT_USAGE;
    }
    const struct lw_span word = lw_span(argv[1]);
    if (lw_span_is(word, "__complete"))
        return lw_completion_serve(argc - 2, argv + 2);
    if (lw_span_is(word, "--version")) {
        puts("lapwing " LAPWING_VERSION);
    } else if (lw_span_is(word, "help") && argc > 2 && strcmp(argv[2], "help") != 0 &&
               argv[2][0] != '-') {
        fputs(find_command(argv[2])->help, stdout);
    } else if (lw_span_is(word, "help") || lw_span_is(word, "--help") || lw_span_is(word, "-h")) {
        print_help(stdout);
    } else {
        lw_command = find_command(argv[1]);
        return lw_command->run(argc - 1, argv + 1);
    }
    return LW_EXIT_FINE;
}

int main(int argc, char **argv)
{
    lw_out_of_memory = exit_for_memory;
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        lw_say("cannot write to standard output: %s", strerror(errno));
        return LW_EXIT_USAGE;
    }
    return status;
}
