/* The process's timeline: its tapes, and their way to the file. The spans are in spans.h. */
#ifndef LW_RUNTIME_TIMELINE_H
#define LW_RUNTIME_TIMELINE_H

#include "record/tape.h"

/* These need the lock. */
void lw_timeline_start(void);
bool lw_timeline_is_on(void);
/* NULL if the timeline is off, or after a warning. */
struct lw_tape *lw_timeline_add_tape(void);
/* The tape for what is added under the lock, with that much room; or NULL. */
struct lw_tape *lw_timeline_shared_tape(size_t room_bytes);
/* Writes a tape, which is the caller's to add to, and empties it. `now_ticks` starts the next. */
void lw_timeline_turn(struct lw_tape *tape, uint64_t now_ticks);
/* Writes what all tapes hold so far. */
void lw_timeline_save(void);
void lw_timeline_finish(void);
void lw_timeline_after_fork(void);

#endif
