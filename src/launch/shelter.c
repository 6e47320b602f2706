#include "launch/shelter.h"

#include "launch/child.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t front;

static bool is_ctrl_c(const siginfo_t *received)
{
    return received->si_signo == SIGINT && received->si_code == SI_KERNEL;
}

static _Noreturn void stand_in_for(pid_t supervisor, const sigset_t *signals)
{
    int ending = 0;
    siginfo_t received;
    bool had_ctrl_c = false;
    while (waitpid(supervisor, &ending, WNOHANG) == 0) {
        if (sigwaitinfo(signals, &received) <= 0 || received.si_signo == SIGCHLD)
            continue;
        had_ctrl_c |= is_ctrl_c(&received);
        lw_child_relay(supervisor, &received);
    }
    /* The command hears the keyboard itself, and all may be over before this process has run. */
    while (sigtimedwait(signals, &received, &(struct timespec){0}) > 0)
        had_ctrl_c |= is_ctrl_c(&received);
    const int status =
        WIFSIGNALED(ending) ? LW_STATUS_SIGNAL + WTERMSIG(ending) : WEXITSTATUS(ending);
    if (had_ctrl_c && status == LW_STATUS_SIGNAL + SIGINT) {
        lw_die_of_interrupt();
        sigprocmask(SIG_UNBLOCK, signals, NULL);
    }
    _exit(status);
}

void lw_shelter_enter(void)
{
    const pid_t own = getpid();
    sigset_t signals, earlier_mask;
    struct sigaction earlier_action;
    lw_child_signals(&signals);
    sigprocmask(SIG_BLOCK, &signals, &earlier_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &earlier_action);
    fflush(NULL);
    const pid_t supervisor = fork();
    if (supervisor > 0)
        stand_in_for(supervisor, &signals);
    front = supervisor == 0 ? own : 0;
    sigaction(SIGCHLD, &earlier_action, NULL);
    sigprocmask(SIG_SETMASK, &earlier_mask, NULL);
}

void lw_shelter_close(void)
{
    if (front == 0)
        return;
    setpgid(0, 0);
    /* A launcher that kills by process id still ends the command, which is passed this. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool lw_shelter_is_orphaned(void)
{
    return front != 0 && getppid() != front;
}
