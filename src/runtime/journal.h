/*
 * The way of entries to the record file. They wait in the segment, where a supervisor finds them
 * if the process dies first. Everything here needs the lock.
 */
#ifndef LW_RUNTIME_JOURNAL_H
#define LW_RUNTIME_JOURNAL_H

#include "record/entry.h"
#include "record/launch.h"

enum lw_destination_kind {
    LW_TO_NOWHERE,
    LW_TO_OWN_LAUNCH,   /* LAPWING_OUTPUT: this process speaks for the launch */
    LW_TO_SHARED_LAUNCH /* a supervisor's launch, or the parent's */
};

/* Finds out where records go, and hands the segment to the supervisor if there is one. */
bool lw_journal_start(enum lw_destination_kind *destination);
bool lw_journal_is_recording(void);
const struct lw_record_file *lw_journal_file(void);
/* Whether someone will salvage the segment if this process dies. */
bool lw_journal_is_supervised(void);

/* An empty buffer with room for any one entry. */
struct lw_buffer *lw_journal_draft(void);
void lw_journal_add(const struct lw_buffer *entries);
/* Adds an entry that nodes depend on, and also keeps it in the segment for a live view. */
bool lw_journal_define(const struct lw_buffer *entry);

/* Appends what is waiting to the record file. Gives true if the file now holds everything. */
bool lw_journal_write(void);
/* The same after `gather`, which may be NULL, unless both have lately taken too much time. */
void lw_journal_write_if_cheap(void (*gather)(void));
/* For finished samples: writes them now, unless that is dear and a supervisor would save them. */
void lw_journal_save(void);
/* These two need no lock. Whether records are wanted and no supervisor took the segment, */
bool lw_journal_needs_help(void);
/* and whether a write that can wait would be made now. */
bool lw_journal_is_cheap(void);

void lw_journal_after_fork(void);

#endif
