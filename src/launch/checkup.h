/* What on this machine would spoil a measurement or forbid a counter, and the cure. */
#ifndef LW_LAUNCH_CHECKUP_H
#define LW_LAUNCH_CHECKUP_H

#include "base/array.h"

/* Its texts last as long as the process. */
struct lw_diagnosis {
    const char *check, *text;
    const char *cure; /* NULL if all is well */
};

struct lw_diagnoses {
    struct lw_diagnosis *items;
    size_t count, capacity;
};

/* Takes a third of a second, and changes nothing. */
void lw_checkup(struct lw_diagnoses *diagnoses);

#endif
