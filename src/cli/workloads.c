#include "cli/workloads.h"

#include "base/suggestion.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/helpers.h"

#include <glob.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

void lw_workloads_list(struct lw_intern *names)
{
    struct lw_buffer pattern = {0};
    lw_helper_add_path(&pattern, LW_WORKLOAD_PREFIX "*");
    glob_t found = {0};
    glob(pattern.data, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        lw_intern(names, lw_span(found.gl_pathv[i] + pattern.size - 1));
    globfree(&found);
    lw_buffer_free(&pattern);
}

void lw_workload_add_help(struct lw_buffer *text, const char *workload)
{
    int ends[2];
    if (strchr(workload, '/') || pipe(ends) != 0)
        return;
    struct lw_buffer path = {0};
    lw_helper_add_path(&path, LW_WORKLOAD_PREFIX);
    lw_buffer_add_text(&path, workload);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    /*
     * No environment, lest LAPWING_OUTPUT make it a launch; but a module may supply its libraries.
     */
    char **variable = environ;
    while (*variable && !lw_span_starts_with(lw_span(*variable), "LD_LIBRARY_PATH="))
        variable++;
    const bool runs =
        posix_spawn(&child, path.data, &actions, NULL, (char *[]){path.data, "--help", NULL},
                    (char *[]){*variable, NULL}) == 0;
    close(ends[1]);
    char block[4096];
    for (ssize_t size; (size = read(ends[0], block, sizeof block)) > 0;)
        lw_buffer_add(text, (struct lw_span){block, (size_t)size});
    close(ends[0]);
    if (runs)
        waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
    lw_buffer_free(&path);
}

static bool suggest(const char *dashes, struct lw_span word, struct lw_intern *names)
{
    const char *nearest =
        lw_intern_find(names, word) == LW_NO_ID ? lw_suggestion(word, names) : NULL;
    if (nearest)
        lw_say("did you mean %s%s for %s%.*s?", dashes, nearest, dashes, LW_SPAN_ARGS(word));
    lw_intern_free(names);
    return nearest != NULL;
}

/* `word` is NAME or NAME=VALUE. */
static bool suggest_for_option(const struct lw_help *help, struct lw_span word, const char *next)
{
    const bool has_value = memchr(word.data, '=', word.size) != NULL;
    const struct lw_span name = lw_span_split(&word, '=');
    struct lw_intern names = {0};
    LW_EACH(part, &help->parts) {
        if (part->kind != LW_HELP_OPTION)
            continue;
        if (lw_span_equal(part->name, name)) {
            lw_intern_free(&names);
            lw_help_add_choices(part, &names);
            return suggest("", has_value ? word : lw_span(next), &names);
        }
        lw_intern(&names, part->name);
    }
    return suggest("--", name, &names);
}

void lw_workload_suggest(const char *workload, char *const *arguments)
{
    struct lw_buffer text = {0};
    struct lw_help help = {0};
    lw_workload_add_help(&text, workload);
    lw_help_parse(&help, lw_buffer_text(&text));
    lw_help_parse(&help, lw_command->help);
    for (; *arguments; arguments++)
        if (strncmp(*arguments, "--", 2) == 0 &&
            suggest_for_option(&help, lw_span(*arguments + 2), arguments[1]))
            break;
    lw_array_free(&help.parts);
    lw_buffer_free(&text);
}
