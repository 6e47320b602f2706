/*
 * The runs of a dfatool trace: "[>>] NAME | ..." begins one, "[--]" ends a pass of its kernel, and
 * "[<<]" ends it. A run becomes a repetition, with a phase for each place that it made calls from.
 */
#ifndef LW_TABLE_READERS_TRACE_H
#define LW_TABLE_READERS_TRACE_H

#include "table/readers/census.h"

#define LW_TRACE_BEGIN "[>>]"

/* Start with `input` and `census` set. */
struct lw_trace {
    struct lw_input *input;
    struct lw_census *census;
    bool is_open;
    uint32_t case_id;
    uint64_t first_line, kernels;
    uint32_t flags; /* of its lines; unfinished if one was set aside, since its sums are short */
    struct lw_intern keys; /* phase and metric */
    LW_ARRAY(struct lw_trace_sum) sums;
};

/* '>', '-' or '<' if `line` has such a mark, and then it is cut to what follows; else 0. */
char lw_trace_find_mark(struct lw_span *line);
void lw_trace_add_mark(struct lw_trace *trace, char mark, uint32_t case_id, uint32_t flags);
/* Counts an attribute of a call at `site` in the open run, if it is of a kind that adds up. */
void lw_trace_add_call(struct lw_trace *trace, struct lw_span site, uint32_t metric,
                       long double amount);
/* Marks the open run, if there is one, as unfinished. */
void lw_trace_abandon(struct lw_trace *trace);

#endif
