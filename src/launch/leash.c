#include "launch/leash.h"

#include "base/clock.h"
#include "base/kin.h"
#include "base/number.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Long enough for mpirun to end its ranks on other nodes. */
#define GRACE_NS (3 * LW_NS_PER_SECOND)
#define NEVER UINT64_MAX

struct process {
    pid_t pid;
    struct lw_kin kin;
    bool is_ours;
};

struct processes {
    struct process *items;
    size_t count, capacity;
};

void lw_leash_enter(const struct lw_leash *leash, pid_t parent)
{
    setpgid(0, 0);
    /* A kill of our group no longer reaches the command. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    dup2(leash->out, STDOUT_FILENO);
    dup2(leash->err, STDERR_FILENO);
    /* If our own streams were closed, a pipe may be in its place already. */
    fcntl(STDOUT_FILENO, F_SETFD, 0);
    fcntl(STDERR_FILENO, F_SETFD, 0);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
}

void lw_leash_hold(struct lw_leash *leash, pid_t child, uint64_t start_ns)
{
    setpgid(child, child);
    leash->group = child;
    leash->deadline_ns = leash->limit_ns > 0 ? start_ns + leash->limit_ns : NEVER;
}

static void list_processes(struct processes *all)
{
    int64_t pid;
    struct lw_kin kin;
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (lw_parse_integer(lw_span(entry->d_name), &pid) && lw_kin_read((pid_t)pid, &kin))
            (void)lw_array_push(all, (struct process){(pid_t)pid, kin, false});
    if (folder)
        closedir(folder);
}

static void adopt(struct lw_leash *leash, const struct processes *all, struct process *process)
{
    if (process->is_ours)
        return;
    process->is_ours = true;
#ifdef SYS_pidfd_open
    const int fd =
        process->kin.group == leash->group ? -1 : (int)syscall(SYS_pidfd_open, process->pid, 0);
    if (fd >= 0)
        (void)lw_array_push(&leash->strays, fd);
#endif
    LW_EACH(child, all)
        if (child->kin.parent == process->pid)
            adopt(leash, all, child);
}

/* Launchers give their ranks other groups. They must be found while their parents live. */
static void find_strays(struct lw_leash *leash)
{
    struct processes all = {0};
    list_processes(&all);
    LW_EACH(process, &all)
        if (process->kin.group == leash->group || process->pid == leash->group)
            adopt(leash, &all, process);
    lw_array_free(&all);
}

static void kill_all(struct lw_leash *leash)
{
    kill(-leash->group, SIGKILL);
    LW_EACH(fd, &leash->strays) {
#ifdef SYS_pidfd_open
        syscall(SYS_pidfd_send_signal, *fd, SIGKILL, NULL, 0);
#endif
        close(*fd);
    }
    lw_array_free(&leash->strays);
    leash->deadline_ns = NEVER;
}

/* The first time asks, and the second does not. */
static void stop(struct lw_leash *leash, int signal_number)
{
    find_strays(leash);
    if (leash->was_stopped) {
        kill_all(leash);
        return;
    }
    leash->was_stopped = true;
    leash->deadline_ns = lw_monotonic_ns() + GRACE_NS;
    kill(-leash->group, signal_number);
    kill(-leash->group, SIGCONT);
}

void lw_leash_hear(struct lw_leash *leash, int signal_number)
{
    leash->was_suspended |= signal_number == SIGCONT && leash->group > 0;
    struct sigaction action;
    /* A blocked signal comes even if it is ignored, as a hang-up is under nohup. */
    if (signal_number == SIGCHLD || signal_number == SIGCONT ||
        (sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN))
        return;
    leash->interruption = signal_number;
    if (leash->group > 0)
        stop(leash, signal_number);
}

void lw_leash_check(struct lw_leash *leash)
{
    if (lw_monotonic_ns() >= leash->deadline_ns)
        stop(leash, SIGTERM);
}

int lw_leash_wait_ms(const struct lw_leash *leash, int most_ms)
{
    if (!leash)
        return most_ms;
    const uint64_t now_ns = lw_monotonic_ns();
    const uint64_t left_ms =
        (leash->deadline_ns - LW_MIN(now_ns, leash->deadline_ns)) / 1000000 + 1;
    return (int)LW_MIN(left_ms, (uint64_t)most_ms);
}

void lw_leash_drop(struct lw_leash *leash)
{
    if (leash->was_stopped)
        kill_all(leash);
    leash->group = 0;
}
