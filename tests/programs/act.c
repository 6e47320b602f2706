/*
 * Makes the calls that its arguments spell out, so that a test shows the program that it measures:
 *
 *     act clock 0 repeat SOLVE 1 10 { begin halo tick 500 end halo }
 *
 * `clock START` brings in a clock of one tick to the nanosecond, which only `tick` and `ramp` move.
 */
#include <fcntl.h>
#include <lapwing.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t now_ticks, ramp_steps;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return now_ticks;
}

static uint64_t number(const char *word)
{
    return strtoull(word, NULL, 0);
}

static char **after_block(char **words)
{
    for (int depth = 0; *words;) {
        depth += (strcmp(*words, "{") == 0) - (strcmp(*words, "}") == 0);
        words++;
        if (depth == 0)
            break;
    }
    return words;
}

static void perform(char **words);

struct errand {
    char **words;
    lw_parent_t parent;
};

static void *run_errand(void *argument)
{
    const struct errand *errand = argument;
    if (errand->parent)
        lw_adopt(errand->parent);
    perform(errand->words);
    return NULL;
}

static void in_thread(char **words, lw_parent_t parent)
{
    pthread_t thread;
    struct errand errand = {words, parent};
    if (pthread_create(&thread, NULL, run_errand, &errand) != 0)
        abort();
    pthread_join(thread, NULL);
}

static void in_child(char **words)
{
    fflush(stdout);
    const pid_t pid = fork();
    if (pid == 0) {
        perform(words);
        exit(EXIT_SUCCESS);
    }
    waitpid(pid, NULL, 0);
}

static void replace_with(char **block)
{
    after_block(block)[-1] = NULL;
    block[0] = "act";
    execvp("act", block);
    abort();
}

static void await(const char *path)
{
    for (int i = 0; i < 12000 && access(path, F_OK) != 0; i++)
        usleep(5000);
}

static void raise_plainly(int signal_number)
{
    signal(signal_number, SIG_DFL); /* a sanitizer would report it */
    raise(signal_number);
}

/* `count` is the number of arguments. `w[1]` is the first. */
#define VERB(name, count, ...)                                                                     \
    if (strcmp(w[0], name) == 0) {                                                                 \
        __VA_ARGS__;                                                                               \
        return w + 1 + (count);                                                                    \
    }
#define BLOCK(name, count, ...)                                                                    \
    if (strcmp(w[0], name) == 0) {                                                                 \
        char **const body = w + 2 + (count);                                                       \
        __VA_ARGS__;                                                                               \
        return after_block(body - 1);                                                              \
    }

static char **perform_one(char **w)
{
    VERB("clock", 1, now_ticks = number(w[1]), lw_set_clock(read_clock, NULL, 1000000000))
    VERB("tick", 1, now_ticks += number(w[1]))
    VERB("sleep", 1, usleep((useconds_t)number(w[1]) * 1000))
    VERB("ramp", 1, now_ticks += number(w[1]) * ++ramp_steps)
    VERB("begin", 1, lw_begin(w[1]))
    VERB("next", 1, lw_next(w[1]))
    VERB("end", 1, lw_end(w[1]))
    VERB("pop", 0, lw_end(NULL))
    VERB("rep", 1, lw_rep_begin(w[1], false))
    VERB("warmup", 1, lw_rep_begin(w[1], true))
    VERB("endrep", 0, lw_rep_end())
    VERB("int", 2, lw_param_int(w[1], (int64_t)number(w[2])))
    VERB("real", 2, lw_param_real(w[1], strtod(w[2], NULL)))
    VERB("text", 2, lw_param_text(w[1], w[2]))
    VERB("unset", 1, lw_param_unset(w[1]))
    VERB("bytes", 1, lw_bytes(number(w[1])))
    VERB("items", 1, lw_items(number(w[1])))
    VERB("value", 2, lw_value(w[1], strtod(w[2], NULL)))
    VERB("check", 1, lw_check(number(w[1]) != 0))
    VERB("flush", 0, lw_flush())
    VERB("say", 1, puts(w[1]))
    VERB("touch", 1, close(creat(w[1], 0600)))
    VERB("await", 1, await(w[1]))
    VERB("raise", 1, raise_plainly((int)number(w[1])))
    VERB("exit", 1, exit((int)number(w[1])))
    VERB("_exit", 1, _exit((int)number(w[1])))
    BLOCK("loop", 1, for (uint64_t i = number(w[1]); i > 0; i--) perform(body))
    BLOCK("repeat", 3, LW_REPEAT(w[1], (int64_t)number(w[2]), (int64_t)number(w[3])) perform(body))
    BLOCK("thread", 0, in_thread(body, 0))
    BLOCK("adopted", 0, in_thread(body, lw_parent()))
    BLOCK("fork", 0, in_child(body))
    BLOCK("exec", 0, replace_with(body - 1))
    fprintf(stderr, "act: no verb \"%s\"\n", w[0]);
    abort();
}

static void perform(char **words)
{
    while (*words && strcmp(*words, "}") != 0)
        words = perform_one(words);
}

int main(int argc, char **argv)
{
    (void)argc;
    perform(argv + 1);
    return EXIT_SUCCESS;
}
