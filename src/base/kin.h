/* Whom a process belongs to. */
#ifndef LW_BASE_KIN_H
#define LW_BASE_KIN_H

#include "base/span.h"

#include <sys/types.h>

/* Either is 0 where it lies outside our namespace. */
struct lw_kin {
    pid_t parent, group;
};

/* Takes the start of /proc/PID/stat. */
bool lw_kin_parse(struct lw_span stat, struct lw_kin *kin);
/* Fails if the process is gone. */
bool lw_kin_read(pid_t pid, struct lw_kin *kin);
/* 0 if the process is gone. */
pid_t lw_kin_parent(pid_t pid);

#endif
