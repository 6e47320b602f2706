#include "cli/command.h"

#include "base/array.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const struct lw_command *lw_command;

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    struct lw_buffer line = {0};
    lw_text_add_printable(&line, lw_span(message));
    fprintf(stderr, "lapwing: %s\n", lw_buffer_text(&line));
    lw_buffer_free(&line);
}

void lw_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void lw_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fprintf(stderr, "See `lapwing %s%s--help`.\n", lw_command ? lw_command->name : "",
            lw_command ? " " : "");
    exit(LW_EXIT_USAGE);
}

/* Adds "A, B or C". */
static void add_alternatives(struct lw_buffer *out, const struct lw_intern *names)
{
    const uint32_t count = lw_intern_count(names);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            lw_buffer_add_text(out, i + 1 < count ? ", " : " or ");
        lw_buffer_add(out, lw_intern_key(names, i));
    }
}

/* `name` is without its dashes. */
static _Noreturn void refuse_long_option(struct lw_span name, const struct option *options)
{
    static struct lw_intern all, begun;
    static struct lw_buffer text;
    for (; options->name; options++) {
        if (lw_span_is(name, options->name))
            lw_usage_error("--%s takes no value", options->name);
        lw_intern(&all, lw_span(options->name));
        lw_buffer_clear(&text);
        lw_buffer_printf(&text, "--%s", options->name);
        if (strncmp(options->name, name.data, name.size) == 0)
            lw_intern(&begun, lw_buffer_span(&text));
    }
    lw_buffer_clear(&text);
    add_alternatives(&text, &begun);
    if (lw_intern_count(&begun) == 1)
        lw_usage_error("%s takes no value", text.data);
    if (lw_intern_count(&begun) > 1)
        lw_usage_error("--%.*s is ambiguous; write %s", LW_SPAN_ARGS(name), text.data);
    const char *nearest = lw_suggestion(name, &all);
    if (nearest)
        lw_usage_error("%s has no option --%.*s; did you mean --%s?", lw_command->name,
                       LW_SPAN_ARGS(name), nearest);
    lw_usage_error("%s has no option --%.*s", lw_command->name, LW_SPAN_ARGS(name));
}

/* getopt would read -phase as -p hase, and -output as -o utput. */
static void refuse_single_dash(const char *word, const struct option *options)
{
    if (word[0] != '-')
        return;
    struct lw_span rest = lw_span(word + 1);
    const struct lw_span name = lw_span_split(&rest, '=');
    for (; options->name; options++)
        if (lw_span_is(name, options->name))
            lw_usage_error("%s has no option -%s; did you mean --%s?", lw_command->name,
                           options->name, options->name);
}

/* The word in which getopt will find its next option, or "". */
static const char *next_option_word(int argc, char **argv)
{
    for (int i = LW_MAX(optind, 1); i < argc; i++)
        if (argv[i][0] == '-' && argv[i][1] != '\0')
            return argv[i];
    return "";
}

int lw_next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    enum {
        MOST_OPTIONS = 62
    };
    struct option all[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; options && i < MOST_OPTIONS && options[i].name; i++)
        all[i + 1] = options[i];
    const bool in_order = letters[0] == '+';
    char all_letters[128];
    snprintf(all_letters, sizeof all_letters, "%s:h%s", in_order ? "+" : "", letters + in_order);

    const char *word = next_option_word(argc, argv);
    const int option = getopt_long(argc, argv, all_letters, all, NULL);
    if (option != -1)
        refuse_single_dash(word, all);
    if (option == 'h') {
        fputs(lw_command->help, stdout);
        exit(LW_EXIT_FINE);
    }
    if (option == ':')
        lw_usage_error("%s needs a value", word);
    if (option == '?' && word[1] != '-')
        lw_usage_error("%s has no option -%c", lw_command->name, optopt);
    if (option == '?')
        refuse_long_option((struct lw_span){word + 2, strcspn(word + 2, "=")}, all);
    return option;
}

uint64_t lw_option_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t number;
    if (!lw_parse_unsigned(lw_span(text), &number) || number < least || number > most)
        lw_usage_error("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                       option, least, most, text);
    return number;
}

uint64_t lw_option_ns(const char *option, const char *text, double least_s, double most_s)
{
    double seconds;
    if (!lw_parse_real(lw_span(text), &seconds) || seconds < least_s || seconds > most_s)
        lw_usage_error("%s takes seconds from %s to %s, not \"%s\"", option,
                       lw_format_real(least_s).text, lw_format_real(most_s).text, text);
    return (uint64_t)(seconds * 1e6 + 0.5) * 1000;
}

size_t lw_option_choice(const char *option, struct lw_span text, const void *rows, size_t count,
                        size_t row_bytes)
{
    struct lw_intern names = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = *(const char *const *)((const char *)rows + i * row_bytes);
        if (lw_span_is(text, name)) {
            lw_intern_free(&names);
            return i;
        }
        lw_intern(&names, lw_span(name));
    }
    struct lw_buffer choices = {0};
    struct lw_error error;
    add_alternatives(&choices, &names);
    lw_fail_unknown(&error, text, &names, NULL, "%s takes %s, not \"%.*s\"", option,
                    lw_buffer_text(&choices), LW_SPAN_ARGS(text));
    lw_buffer_free(&choices);
    lw_usage_error("%s", error.message);
}
