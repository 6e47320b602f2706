/* Where a launch came from. The lw_put_ functions add fact entries, and leave out the unknown. */
#ifndef LW_RECORD_PROVENANCE_H
#define LW_RECORD_PROVENANCE_H

#include "record/entry.h"

struct lw_host {
    char name[65];
};

struct lw_host lw_host(void);
/* Adds the time in UTC: 2026-03-01T12:00:00Z, or if `compact` 20260301T120000Z. */
void lw_add_time_now(struct lw_buffer *out, bool compact);

/* The launch as a whole. `arguments` holds the command's words, each followed by NUL. */
void lw_put_launch_facts(struct lw_buffer *out, struct lw_span arguments, const char *binary);
/* A measured process within a supervised launch, which a script or launcher may have started. */
void lw_put_program_facts(struct lw_buffer *out, const char *binary);
void lw_put_clock_facts(struct lw_buffer *out, const struct lw_clock *clock);

#endif
