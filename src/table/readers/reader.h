/* What a reader gets and gives. A new format is a file, and a row in table/input.c. */
#ifndef LW_TABLE_READERS_READER_H
#define LW_TABLE_READERS_READER_H

#include "table/readers/stream.h"
#include "table/table.h"

enum {
    LW_MAX_COLUMNS = 4096,    /* of a table, and attributes of a log line */
    LW_MAX_PARAMETERS = 1024, /* of a case */
    LW_QUOTED_BYTES = 80
};

#define LW_LOG_MARKER "[::]"
#define LW_EMPTY_CELL "no number in the table"
/* Columns that number, date or comment on the runs. As parameters they would split the cases. */
#define LW_ASIDE_WORDS                                                                             \
    "run rep repetition repeat trial iteration date timestamp datetime note notes comment "        \
    "comments remark remarks"
#define LW_TABLE_BENCHMARK "table" /* of a table that names none */

/* The two arguments of "%.*s", for input that a message quotes. */
#define LW_QUOTED(span) (int)LW_MIN((span).size, LW_QUOTED_BYTES), (span).data

/* One file that is being read. */
struct lw_input {
    const char *name;
    int fd; /* of the stream */
    struct lw_stream stream;
    struct lw_table *table;
    struct lw_records *records;
    const char *parameter_columns; /* "A,B": just these columns of a table are parameters */
    uint64_t line;                 /* where the reader is, from 1 */
    LW_ARRAY(struct lw_fault_tally) faults;
    uint32_t missing_detail; /* shared by the samples without a value; 0 until there is one */
};

struct lw_reader {
    /* `start` is the stream's first window. */
    bool (*recognise)(struct lw_span start);
    /* Fails only if the file as a whole is of no use. */
    bool (*read)(struct lw_input *input, struct lw_error *error);
};

/* A kind of bad line. Each kind becomes one warning, with its first line and its count. */
struct lw_fault {
    const char *code;
    const char *outcome; /* such as "set aside" */
};

/* Those that several formats have. Their lines are set aside. */
extern const struct lw_fault lw_malformed_line, lw_cut_line, lw_decimal_comma, lw_not_a_number;

/* Counts a fault of the current line, and gives false. The message gives cause and cure. */
LW_PRINTF(3)
bool lw_input_fault(struct lw_input *input, const struct lw_fault *fault, const char *format, ...);
/* Counts `lines` more of a fault that was just met. */
void lw_input_repeat_fault(struct lw_input *input, const struct lw_fault *fault, uint64_t lines);
/* Turns the counted faults into warnings. */
void lw_input_report_faults(struct lw_input *input);

/* Adds a sample with no value. A file has one `reason` for all of them. */
void lw_input_add_missing(struct lw_input *input, struct lw_sample sample, const char *reason);
/* Warns if a parameter's real has come with other digits before, as version 1.1 and 1.10 do. */
void lw_input_note_spelling(struct lw_input *input, struct lw_span name, struct lw_value value,
                            struct lw_span text);
/* A metric of which only the name is known. */
uint32_t lw_input_add_metric(struct lw_table *table, struct lw_span name);
/* Whether `text` is one of `words`, which have spaces between them, ignoring ASCII case. */
bool lw_input_is_one_of(struct lw_span text, const char *words);
/* Whether `text` is a usual way to write that there is no number, such as nan or N/A. */
bool lw_input_is_no_number(struct lw_span text);
/* Whether a column's name is empty, or is what pandas puts for an empty one. */
bool lw_input_is_nameless(struct lw_span name);
/* Whether --parameters names this column. */
bool lw_input_is_listed(const struct lw_input *input, struct lw_span name);

#endif
