/*
 * The talk with the scripts in completions/. An answer's first line is an action and its detail:
 *
 *     words HEAD, files HEAD, folders HEAD, command WHERE
 *
 * `__complete words INDEX WORD...` is for shells that split and quote by themselves. WHERE is an
 * index, and each further line is an offer for what follows HEAD, a tab and a remark.
 *
 * `__complete bash BEFORE AFTER PART` gets the line on both sides of the cursor, and the part of it
 * that readline will replace. WHERE is the end of BEFORE, and each further line is a replacement.
 * Bash has no way to remove quotes without evaluating, and adds none, so both are done here.
 */
#include "cli/command.h"
#include "cli/complete/completion.h"

#include <ctype.h>
#include <stdio.h>

static const char *const action_names[] = {"words", "files", "folders", "command"};

static void print_action(const struct lw_completion *completion, struct lw_span detail)
{
    printf("%s %.*s\n", action_names[completion->action], LW_SPAN_ARGS(detail));
}

static struct lw_span head_of(const struct lw_completion *completion)
{
    return (struct lw_span){completion->words[completion->current], completion->head_bytes};
}

static void serve_words(char **arguments, size_t count)
{
    struct lw_completion completion = {
        arguments + 1, count - 1, .current = lw_option_number("INDEX", arguments[0], 0, count - 2)};
    lw_completion_find(&completion);
    if (completion.action == LW_COMPLETE_COMMAND)
        printf("%s %zu\n", action_names[completion.action], completion.command_word);
    else
        print_action(&completion, head_of(&completion));
    for (uint32_t i = 0; i < completion.remarks.count; i++)
        printf("%s\t%s\n", lw_intern_key(&completion.offers, i).data,
               completion.remarks.items[i] ? completion.remarks.items[i] : "");
    lw_completion_free(&completion);
}

/* A line of bash, split as far as it has been read. */
struct line {
    LW_ARRAY(char *) words;
    LW_ARRAY(const char *) starts; /* of each word, in the line */
    struct lw_buffer word;
    const char *start; /* of `word`, or NULL between words */
    char quote;        /* that is open */
    bool is_escaped;
    bool is_redirected; /* `word` is the file of a < or > */
};

static void end_word(struct line *line)
{
    if (!line->start)
        return;
    if (!line->is_redirected) {
        lw_buffer_reserve(&line->word, 0);
        line->word.data[line->word.size] = '\0';
        (void)lw_array_push(&line->words, line->word.data);
        (void)lw_array_push(&line->starts, line->start);
        line->word = (struct lw_buffer){0};
    }
    lw_buffer_clear(&line->word);
    line->start = NULL;
    line->is_redirected = false;
}

static void take_in_word(struct line *line, char c)
{
    if (line->is_escaped) {
        if (line->quote && !strchr("$`\"\\", c))
            lw_buffer_add_char(&line->word, '\\');
        lw_buffer_add_char(&line->word, c);
        line->is_escaped = false;
    } else if (c == '\\' && line->quote != '\'') {
        line->is_escaped = true;
    } else if (line->quote ? c == line->quote : c == '\'' || c == '"') {
        line->quote = (char)(line->quote ? '\0' : c);
    } else {
        lw_buffer_add_char(&line->word, c);
    }
}

static void take(struct line *line, const char *at, const char *end)
{
    for (; at < end; at++) {
        const bool redirects = *at == '<' || *at == '>';
        if (!line->quote && !line->is_escaped && (redirects || lw_is_space(*at))) {
            /* The 2 of 2>log is no word either. */
            line->is_redirected |=
                redirects && line->start && line->start + strspn(line->start, "0123456789") == at;
            end_word(line);
            line->is_redirected |= redirects;
        } else {
            line->start = line->start ? line->start : at;
            take_in_word(line, *at);
        }
    }
}

/*
 * An offer that would have to leave an open quote is left out: readline drops quotes at the edges
 * of a replacement, and the rest of the name would then be bare.
 */
static void print_quoted(struct lw_span text, char quote)
{
    if (quote && memchr(text.data, quote == '"' ? '!' : '\'', text.size))
        return;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (quote ? quote == '"' && strchr("$`\"\\", c)
                  : c < 0x80 && !isalnum(c) && !strchr("%+,-./:=_", c))
            putchar('\\');
        putchar(c);
    }
    putchar('\n');
}

/* `kept_bytes` of the word stay on the line, where `quote` is open after them. */
static void print_replacements(const struct lw_completion *completion, size_t kept_bytes,
                               char quote)
{
    struct lw_buffer whole = {0};
    LW_EACH(offer, &completion->offers.keys) {
        if (!lw_span_starts_with(*offer, lw_completion_rest(completion)))
            continue;
        lw_buffer_clear(&whole);
        lw_buffer_add(&whole, head_of(completion));
        lw_buffer_add(&whole, *offer);
        print_quoted(lw_span_after(lw_buffer_span(&whole), kept_bytes), quote);
    }
    lw_buffer_free(&whole);
}

static void serve_bash(const char *before, const char *after, const char *part)
{
    struct line line = {0};
    const char *cursor = before + strlen(before);
    const char *replaced = cursor - LW_MIN(strlen(part), strlen(before));
    take(&line, before, replaced);
    const size_t kept_word = line.words.count, kept_bytes = line.word.size;
    const char quote = line.quote;
    take(&line, replaced, cursor);
    struct lw_completion completion = {.current = line.words.count};
    const bool is_ours = !line.is_redirected && completion.current == kept_word;
    line.start = line.start ? line.start : cursor;
    end_word(&line);
    line.quote = '\0';
    line.is_escaped = false;
    after += strcspn(after, " \t");
    take(&line, after, after + strlen(after));
    end_word(&line);

    completion.words = line.words.items;
    completion.word_count = line.words.count;
    if (is_ours)
        lw_completion_find(&completion);
    else
        completion.action = LW_COMPLETE_FILES;
    print_action(&completion, lw_span(completion.action == LW_COMPLETE_COMMAND
                                          ? line.starts.items[completion.command_word]
                                          : ""));
    print_replacements(&completion, kept_bytes, quote);
    lw_completion_free(&completion);
    LW_EACH(word, &line.words)
        free(*word);
    lw_array_free(&line.words);
    lw_array_free(&line.starts);
    lw_buffer_free(&line.word);
}

int lw_completion_serve(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[0], "bash") == 0)
        serve_bash(argv[1], argv[2], argv[3]);
    else if (argc > 2 && strcmp(argv[0], "words") == 0)
        serve_words(argv + 1, (size_t)argc - 1);
    else
        lw_usage_error("__complete serves the shells' completion scripts, and is not for typing");
    return LW_EXIT_FINE;
}
