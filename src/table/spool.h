/*
 * Samples that wait in a temporary file. A command that only passes over the samples once has no
 * need to hold the millions of a large job.
 */
#ifndef LW_TABLE_SPOOL_H
#define LW_TABLE_SPOOL_H

#include "base/error.h"
#include "table/table.h"

/* Reads a table's spool from its start. All zeroes is one that has read nothing. */
struct lw_spool_reader {
    /* The current sample, whose own `detail` and `first_bucket` mean nothing. */
    struct lw_sample sample;
    struct lw_detail detail;
    struct lw_bucket buckets[LW_BUCKETS];

    int failure; /* an errno, if the samples ended early */
    size_t next_block;
    uint64_t offset;
    struct lw_buffer block;
    struct lw_span rest;
};

/* A new file in TMPDIR that only this user can open, or -1. The caller unlinks `path`. */
int lw_temporary_open(struct lw_buffer *path);

/*
 * False if the sample is to be added to the table, which keeps the first of each repetition, phase,
 * metric and flags, so that filters see what there is. If true, the buckets have been taken too.
 */
bool lw_spool_take(struct lw_table *table, const struct lw_sample *sample, long double value,
                   const struct lw_detail *detail);
uint64_t lw_spool_count(const struct lw_table *table);
void lw_spool_free(struct lw_table *table);

bool lw_spool_next(struct lw_spool_reader *reader, const struct lw_table *table);
/* Frees what the reader holds, and fails if a sample could not be read. */
bool lw_spool_end(struct lw_spool_reader *reader, struct lw_error *error);

#endif
