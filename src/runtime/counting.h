/* Counters in phases: what the runtime calls around a phase that carries them. All keep errno. */
#ifndef LW_RUNTIME_COUNTING_H
#define LW_RUNTIME_COUNTING_H

#include "runtime/thread.h"

/* Under the lock, at the first call of a process, and of a forked child. */
void lw_counting_start(void);
/* Under the lock, when a thread first meets a phase: true keeps that phase off the quick path. */
bool lw_counting_wants(uint32_t phase);

/*
 * The rest are called without the lock. Begin, end and discard are called for every phase that is
 * off the quick path, which on a clock other than the processor's counter is every phase.
 */
/* Whether reading counters takes time at this phase's begin and end. */
bool lw_counting_is_on(const struct lw_node *node);
/* Before the clock is read. */
void lw_counting_begin(struct lw_thread *thread, struct lw_node *node);
/* After the clock is read. `call` is the call's time, with its context and location. */
void lw_counting_end(struct lw_thread *thread, struct lw_node *node, const struct lw_call *call,
                     uint64_t end_ticks);
/* After the end: how many amounts wait for the call's span. Then, after the span, adding them. */
size_t lw_counting_count(const struct lw_thread *thread);
void lw_counting_add_to_span(struct lw_thread *thread, const struct lw_node *node);
/* In place of the end, for a call that is dropped as unclosed. */
void lw_counting_discard(struct lw_thread *thread, struct lw_node *node);
/* The same round a whole repetition. Its amounts belong to thread->root. */
void lw_counting_repetition_begin(struct lw_thread *thread);
/* Takes the time of reading its phases' counters out of `call`. */
void lw_counting_repetition_end(struct lw_thread *thread, struct lw_call *call, uint64_t end_ticks);
void lw_counting_thread_end(struct lw_thread *thread);
/* At exit, before the last harvest. The process may be a child that has measured nothing. */
void lw_counting_finish(void);

/* Under the lock, in the child, while lw_threads is still there. Its nodes are the parent's. */
void lw_counting_after_fork(void);

#endif
