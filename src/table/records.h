/*
 * Reads record files into the table. A process's data may be spread over several files and be in
 * more than one, so all files are gathered first. All zeroes is an empty gathering.
 */
#ifndef LW_TABLE_RECORDS_H
#define LW_TABLE_RECORDS_H

#include "table/record_files.h"
#include "table/table.h"

struct lw_records {
    struct lw_record_files files;
    LW_ARRAY(struct lw_chunk) chunks;
    struct lw_intern streams; /* until the end, only the supervisors' */
    LW_ARRAY(struct lw_trial_place) trials;
};

/* Takes over `content` and leaves it empty. Damage becomes a warning that names the file. */
void lw_records_add(struct lw_records *records, struct lw_table *table, const char *file_name,
                    struct lw_buffer *content);
/* The same for a plain file, if it is a timeline or the gathering has grown large; else false. */
bool lw_records_map(struct lw_records *records, struct lw_table *table, const char *file_name,
                    int fd);
/* Adds the launches of all the files to the table, and frees the gathering. */
void lw_records_finish(struct lw_records *records, struct lw_table *table);
/* `what` is a file's name, or stands for one. */
void lw_records_warn_of_newer(struct lw_table *table, const char *what);

#endif
