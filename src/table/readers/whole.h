/* What the readers of other tools' results share. They take a file whole. */
#ifndef LW_TABLE_READERS_WHOLE_H
#define LW_TABLE_READERS_WHOLE_H

#include "table/readers/census.h"

/* The parameters of a case that is being put together. All zeroes has none. */
struct lw_case_draft {
    struct lw_parameter *items;
    size_t count, capacity;
};

/* Replaces an earlier value of that name. */
void lw_draft_put(struct lw_case_draft *draft, struct lw_table *table, struct lw_span name,
                  struct lw_value value);
/* Gives the case, and empties the list. */
uint32_t lw_draft_take_case(struct lw_case_draft *draft, struct lw_table *table,
                            struct lw_span benchmark);

/* Adds a launch of one repetition, named "FILE#NUMBER", and gives the repetition. */
uint32_t lw_input_add_run(struct lw_input *input, size_t number, uint32_t case_id, uint32_t flags);
/* The metric "time", in seconds. */
uint32_t lw_input_add_time(struct lw_table *table);
/* Takes a line, which ends in LF, CRLF or CR, off the front of `rest`. */
struct lw_span lw_take_line(struct lw_span *rest);

static inline const char *lw_span_find(struct lw_span text, const char *part)
{
    return memmem(text.data, text.size, part, strlen(part));
}

#endif
