/* The sources, and the counters that a user's names stand for. */
#ifndef LW_COUNTERS_CATALOG_H
#define LW_COUNTERS_CATALOG_H

#include "base/error.h"
#include "counters/source.h"

#define LW_COUNTERS_VARIABLE "LAPWING_COUNTERS"
#define LW_COUNTER_PHASES_VARIABLE "LAPWING_COUNTER_PHASES"
#define LW_COUNTER_THREADS_VARIABLE "LAPWING_COUNTER_THREADS"

enum {
    LW_MOST_SOURCES = 32
};

/* Ends in NULL. A span reads them in this order at its begin, and backwards at its end. */
extern const struct lw_source *const lw_sources[];

/* Adds what one source has on this machine. Gives the reason if that is nothing. */
const char *lw_catalog_list(const struct lw_source *source, struct lw_counter_list *list);

/*
 * Adds the counters that one name stands for, unless they are in the list. The name is a counter's,
 * a pattern with "*", or the start of a name up to a ":", which means the usual counters there.
 * What this machine lacks is added as absent. A misspelt name is an error with a suggestion.
 */
bool lw_catalog_select(struct lw_span name, struct lw_counter_list *list, struct lw_error *error);
/* The same for names joined by ",". */
bool lw_catalog_select_all(const char *names, struct lw_counter_list *list, struct lw_error *error);

/* In `pattern`, "*" matches anything and "#" a number. */
bool lw_name_matches(const char *pattern, const char *name);

#endif
