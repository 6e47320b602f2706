/* Numbers as spreadsheets write them: with a decimal point or comma, and perhaps in thousands. */
#ifndef LW_TABLE_READERS_NOTATION_H
#define LW_TABLE_READERS_NOTATION_H

#include "table/readers/preview.h"

/* Decimal marks. */
enum {
    LW_MARK_POINT = 1,
    LW_MARK_COMMA = 2,
    LW_MARK_EITHER = LW_MARK_POINT | LW_MARK_COMMA
};

/* How a file writes its numbers. Start with just `delimiter` set. */
struct lw_notation {
    char delimiter;
    uint32_t marks; /* those for which some measurement gives proof */
    bool has_commas;
    struct lw_buffer plain;
};

/* The marks with which `cell` is a number: none for "a", one for "1,5", both for "1,500". */
uint32_t lw_number_marks(struct lw_span cell);
/* Learns from a column of measurements, from `first_row` on. Gives the marks that it proves. */
uint32_t lw_notation_learn(struct lw_notation *notation, const struct lw_preview *preview,
                           size_t first_row, size_t column);
/*
 * Rewrites `cell`, if it is a number, as base/number.h reads it; the result lasts until the next
 * call. `column_marks` is from lw_notation_learn. An ambiguous number is a fault, and gives false.
 */
bool lw_notation_make_plain(struct lw_notation *notation, struct lw_input *input,
                            uint32_t column_marks, struct lw_span *cell);
/* A cell as text, without the apostrophe that keeps it from being a formula. Empty is unset. */
struct lw_value lw_cell_text(struct lw_span cell);
/* A cell as a parameter's value. It fails like lw_notation_make_plain. */
bool lw_notation_parse_parameter(struct lw_notation *notation, struct lw_input *input,
                                 struct lw_span name, struct lw_span cell, struct lw_value *value);

#endif
