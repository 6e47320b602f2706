/* The "key=value ..." of a log line. What gives false here has counted a fault of the line. */
#ifndef LW_TABLE_READERS_PAIRS_H
#define LW_TABLE_READERS_PAIRS_H

#include "table/readers/reader.h"

struct lw_pair {
    struct lw_span key, text; /* borrowed */
    long double amount;
    bool has_amount;
    uint32_t id; /* the caller's, for the key; it stays while lines repeat their keys */
};

/* One part of line after line. All zeroes has seen none. */
struct lw_pairs {
    struct lw_pair *items;
    size_t count, capacity;
    struct lw_intern keys; /* the last that were checked */
};

/* Refuses what is no UTF-8, or has a NUL. */
bool lw_check_text(struct lw_input *input, struct lw_span text);
bool lw_pairs_split(struct lw_pairs *pairs, struct lw_input *input, struct lw_span text,
                    size_t most);
/* Refuses a key that is no text or comes twice. If the keys are new, each `id` is LW_NO_ID. */
bool lw_pairs_check_keys(struct lw_pairs *pairs, struct lw_input *input);
/* Refuses a value that is neither a number nor a way to say that there is none. */
bool lw_pairs_parse_amounts(struct lw_pairs *pairs, struct lw_input *input);
void lw_pairs_free(struct lw_pairs *pairs);

#endif
