#include "launch/child.h"

#include "base/clock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const int lw_ending_signals[LW_ENDING_SIGNALS] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                                  SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

static int check_program(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return access(path, X_OK) == 0 ? 0 : errno;
}

static int search_path(const char *name, struct lw_buffer *path)
{
    const char *folders = getenv("PATH");
    int cause = ENOENT;
    for (struct lw_span rest = lw_span(folders ? folders : "/usr/bin:/bin"); rest.size > 0;) {
        const struct lw_span folder = lw_span_split(&rest, ':');
        lw_buffer_clear(path);
        lw_buffer_printf(path, "%.*s%s/%s", LW_SPAN_ARGS(folder), folder.size ? "" : ".", name);
        const int found = check_program(path->data);
        if (found == 0)
            return 0;
        cause = found == EACCES && access(path->data, F_OK) == 0 ? found : cause;
    }
    return cause;
}

int lw_child_find(const char *name, struct lw_buffer *path, struct lw_error *error)
{
    const bool is_path = strchr(name, '/') != NULL;
    lw_buffer_add_text(path, name);
    const int cause = is_path ? check_program(name) : search_path(name, path);
    if (cause == 0)
        return 0;
    if (is_path || cause != ENOENT)
        lw_error_set(error, "cannot run %s: %s", name, strerror(cause));
    else
        lw_error_set(error, "cannot run %s: it is not on the PATH%s%s", name,
                     check_program(name) == 0 ? "; write ./" : "",
                     check_program(name) == 0 ? name : "");
    return cause == ENOENT ? LW_STATUS_NOT_FOUND : LW_STATUS_NOT_RUNNABLE;
}

void lw_child_set_variable(struct lw_buffer *room, const char *name, const char *value)
{
    unsetenv(name);
    lw_buffer_clear(room);
    lw_buffer_printf(room, "%s=%s", name, value);
    putenv(room->data);
}

void lw_child_become(const char *path, char *const *arguments)
{
    execvp(path, arguments);
    const int cause = errno;
    fprintf(stderr, "lapwing: cannot run %s: %s\n", path,
            cause == ENOENT ? "its interpreter or loader does not exist" : strerror(cause));
    _exit(LW_STATUS_NOT_RUNNABLE);
}

void lw_child_signals(sigset_t *set)
{
    sigemptyset(set);
    sigaddset(set, SIGCHLD);
    for (size_t i = 0; i < LW_ENDING_SIGNALS; i++)
        sigaddset(set, lw_ending_signals[i]);
}

bool lw_child_start(struct lw_child *child, const char *path, char *const *arguments,
                    struct lw_leash *leash, struct lw_error *error)
{
    *child = (struct lw_child){.leash = leash, .group = getpgrp()};
    sigset_t mask;
    lw_child_signals(&mask);
    if (leash)
        sigaddset(&mask, SIGCONT);
    sigprocmask(SIG_BLOCK, &mask, &child->earlier_mask);
    /* While SIGCHLD is ignored, the kernel throws the status away. */
    struct sigaction earlier_action;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &earlier_action);
    child->signals = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);
    fflush(NULL);
    const pid_t parent = getpid();
    child->start_ns = lw_monotonic_ns();
    /* Not vfork or posix_spawn: the command's peak memory would then start from all of ours. */
    child->pid = child->signals < 0 ? -1 : fork();
    if (child->pid == 0) {
        if (leash)
            lw_leash_enter(leash, parent);
        sigaction(SIGCHLD, &earlier_action, NULL);
        sigprocmask(SIG_SETMASK, &child->earlier_mask, NULL);
        lw_child_become(path, arguments);
    }
    if (child->pid > 0 && leash)
        lw_leash_hold(leash, child->pid, child->start_ns);
    if (child->pid > 0)
        return true;
    lw_error_set(error, "cannot start %s: %s", path, strerror(errno));
    lw_child_release(child);
    return false;
}

/* The terminal sends these to its whole group, but a hang-up only to a session's leader. */
static bool is_from_keyboard(const struct signalfd_siginfo *received)
{
    const bool is_relayed =
        received->ssi_code == SI_QUEUE && received->ssi_pid == (uint32_t)getppid();
    return (is_relayed ? received->ssi_int : received->ssi_code) == SI_KERNEL &&
           (received->ssi_signo == SIGINT || received->ssi_signo == SIGQUIT);
}

void lw_die_of_interrupt(void)
{
    fflush(NULL);
    if (signal(SIGINT, SIG_DFL) != SIG_ERR)
        raise(SIGINT);
}

void lw_child_relay(pid_t supervisor, const siginfo_t *received)
{
    sigqueue(supervisor, received->si_signo, (union sigval){.sival_int = received->si_code});
}

static void pass_on(const struct lw_child *child, const struct signalfd_siginfo *received)
{
    const int number = (int)received->ssi_signo;
    if (number == SIGCHLD || received->ssi_pid == (uint32_t)child->pid)
        return;
    /* A command such as timeout makes a group of its own, which the terminal does not reach. */
    const pid_t group = getpgid(child->pid);
    if (!is_from_keyboard(received))
        kill(child->pid, number);
    else if (group != child->group)
        kill(group == child->pid ? -group : child->pid, number);
}

static void hear_signals(struct lw_child *child, bool is_running)
{
    struct signalfd_siginfo received;
    while (read(child->signals, &received, sizeof received) == sizeof received) {
        child->had_ctrl_c |= received.ssi_signo == SIGINT && is_from_keyboard(&received);
        if (child->leash)
            lw_leash_hear(child->leash, (int)received.ssi_signo);
        else if (is_running)
            pass_on(child, &received);
    }
}

bool lw_child_attend(struct lw_child *child)
{
    hear_signals(child, true);
    int status;
    if (wait4(child->pid, &status, WNOHANG, &child->usage) != child->pid) {
        if (child->leash)
            lw_leash_check(child->leash);
        return false;
    }
    child->elapsed_ns = lw_monotonic_ns() - child->start_ns;
    if (child->leash)
        lw_leash_drop(child->leash);
    child->signal = WIFSIGNALED(status) ? (uint32_t)WTERMSIG(status) : 0;
    child->status =
        child->signal ? LW_STATUS_SIGNAL + child->signal : (uint32_t)WEXITSTATUS(status);
    return true;
}

void lw_child_release(struct lw_child *child)
{
    /* A signal that came late was meant for the command, and must not cost the report. */
    hear_signals(child, false);
    if (child->signals >= 0)
        close(child->signals);
    sigprocmask(SIG_SETMASK, &child->earlier_mask, NULL);
}
