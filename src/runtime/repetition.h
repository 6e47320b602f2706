/* The repetition that is open in the process. */
#ifndef LW_RUNTIME_REPETITION_H
#define LW_RUNTIME_REPETITION_H

#include "runtime/names.h"

/* What a begin started. All zeroes is nothing. */
struct lw_pass {
    uint64_t context; /* a repetition, */
    uint64_t scope;   /* or, since one was open already, a phase */
};

struct lw_pass lw_repetition_begin(const struct lw_name *benchmark, bool is_warmup);
/* Does nothing to a pass that has been ended some other way, or that belongs to the parent. */
void lw_repetition_end(struct lw_pass pass, bool is_finished);

void lw_repetition_begin_by_hand(const char *benchmark, bool is_warmup);
void lw_repetition_end_by_hand(bool is_finished);
void lw_repetition_fail(void);

/* These need the lock. */
bool lw_repetition_is_warmup(void);
void lw_repetition_abandon_open(void);
void lw_repetitions_after_fork(void);

#endif
