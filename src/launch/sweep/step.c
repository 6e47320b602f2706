#include "launch/sweep/step.h"

#include "base/text.h"
#include "launch/trial.h"

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SHOWN_LINES = 8,
    TAIL_BYTES = 2048,
    TICK_MS = 1000
};

volatile sig_atomic_t lw_interruption;

static void note_interruption(int signal_number)
{
    lw_interruption = signal_number;
}

void lw_catch_interruptions(void)
{
    const struct sigaction noting = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    struct sigaction earlier;
    for (size_t i = 0; i < LW_ENDING_SIGNALS; i++)
        if (sigaction(lw_ending_signals[i], NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN)
            sigaction(lw_ending_signals[i], &noting, NULL);
}

void lw_say_failure(struct lw_sweep *sweep, const struct lw_job *job, const char *subject,
                    const char *failure, struct lw_span output)
{
    if (lw_interruption)
        return;
    lw_progress_hide(&sweep->progress);
    output = lw_span_trim(output);
    size_t start = output.size;
    for (int lines = 0; start > 0 && (output.data[start - 1] != '\n' || ++lines < SHOWN_LINES);)
        start--;
    output = lw_span_after(output, sweep->plan->shows_output ? output.size : start);
    const uint32_t shown = lw_intern_count(&sweep->shown_outputs);
    const bool is_repeated = output.size > 0 && lw_intern(&sweep->shown_outputs, output) < shown;
    sweep->say("%s%s%s %s%s", subject, job->label.size > 0 ? " at " : "",
               lw_buffer_text(&job->label), failure, is_repeated ? ", with output as above" : "");
    struct lw_buffer line = {0};
    while (output.size > 0 && !is_repeated) {
        lw_buffer_clear(&line);
        lw_text_add_printable(&line, lw_span_split(&output, '\n'));
        fprintf(stderr, "    %s\n", lw_buffer_text(&line));
    }
    lw_buffer_free(&line);
}

static void run_script(struct lw_sweep *sweep, const struct lw_buffer *script,
                       struct lw_leash *leash, struct lw_buffer *failure)
{
    struct lw_child child;
    struct lw_error error;
    if (!lw_child_start(&child, "/bin/sh", (char *[]){"sh", "-c", script->data, NULL}, leash,
                        &error)) {
        lw_buffer_printf(failure, "did not start (%s)", error.message);
        return;
    }
    while (!lw_child_attend(&child)) {
        poll(&(struct pollfd){child.signals, POLLIN, 0}, 1, lw_leash_wait_ms(leash, TICK_MS));
        lw_progress_show(&sweep->progress);
    }
    lw_add_failure(failure, &child);
    lw_child_release(&child);
    if (leash->interruption)
        lw_interruption = leash->interruption;
}

bool lw_step_run(struct lw_sweep *sweep, const struct lw_job *job, const char *name,
                 const struct lw_buffer *script, uint64_t limit_ns, struct lw_buffer *failure)
{
    if (script->size == 0)
        return true;
    /* Not a pipe: a set-up may start a server, which writes after the step has ended. */
    const int file = sweep->plan->shows_output ? -1 : memfd_create("lapwing-step", MFD_CLOEXEC);
    const int output = file < 0 ? STDERR_FILENO : file;
    struct lw_leash leash = {.out = output, .err = output, .limit_ns = limit_ns};
    struct lw_buffer how = {0};
    run_script(sweep, script, &leash, &how);
    const bool has_failed = how.size > 0;
    if (has_failed) {
        char tail[TAIL_BYTES];
        const off_t size = lseek(file, 0, SEEK_CUR);
        const ssize_t got = pread(file, tail, sizeof tail, LW_MAX(size, TAIL_BYTES) - TAIL_BYTES);
        lw_say_failure(sweep, job, name, how.data, (struct lw_span){tail, (size_t)LW_MAX(got, 0)});
        sweep->has_failed_step = true;
    }
    if (has_failed && failure)
        lw_buffer_printf(failure, "did not run, since %s %s", name, how.data);
    if (file >= 0)
        close(file);
    lw_buffer_free(&how);
    return !has_failed;
}
