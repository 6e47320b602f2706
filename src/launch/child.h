/* The supervised command: finding it, starting it, passing signals on, and seeing it end. */
#ifndef LW_LAUNCH_CHILD_H
#define LW_LAUNCH_CHILD_H

#include "base/buffer.h"
#include "base/error.h"
#include "launch/leash.h"

#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

/* As a shell has them. */
enum {
    LW_STATUS_NOT_RUNNABLE = 126,
    LW_STATUS_NOT_FOUND = 127,
    LW_STATUS_SIGNAL = 128
};

enum {
    LW_ENDING_SIGNALS = 8
};
/* What terminals and batch systems send to end a job or to warn it. */
extern const int lw_ending_signals[LW_ENDING_SIGNALS];

struct lw_child {
    struct lw_leash *leash;
    pid_t pid;
    pid_t group; /* ours, when it started */
    int signals; /* readable when there is something for lw_child_attend */
    sigset_t earlier_mask;
    uint64_t start_ns;

    /* Once it has ended. */
    uint64_t elapsed_ns;
    uint32_t status, signal;
    bool had_ctrl_c;     /* known once it is released */
    struct rusage usage; /* with the descendants that it waited for */
};

/* Fills the empty `path` with the program that `name` runs. Gives 0, or a shell's status. */
int lw_child_find(const char *name, struct lw_buffer *path, struct lw_error *error);
/*
 * setenv for a value that is new at each launch. `room` is static, and serves this name alone. The
 * C library would keep every value, and a command's peak memory starts from ours.
 */
void lw_child_set_variable(struct lw_buffer *room, const char *name, const char *value);
/* Those that are passed on, and SIGCHLD. */
void lw_child_signals(sigset_t *set);
/* Hands one of them to a supervisor that is our child, so that it knows where that came from. */
void lw_child_relay(pid_t supervisor, const siginfo_t *received);
/* A shell leaves its loop only if we die of the interrupt. Returns if that is blocked. */
void lw_die_of_interrupt(void);
/* Replaces this process with the program, or says why not and exits. */
_Noreturn void lw_child_become(const char *path, char *const *arguments);
/* The command gets our environment, our signal settings and, without a leash, our descriptors. */
bool lw_child_start(struct lw_child *child, const char *path, char *const *arguments,
                    struct lw_leash *leash, struct lw_error *error);
/* Passes on the signals that have come. Gives true when the command has ended. */
bool lw_child_attend(struct lw_child *child);
/* Lets signals act on this process again. */
void lw_child_release(struct lw_child *child);

#endif
