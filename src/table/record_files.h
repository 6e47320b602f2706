/* The bytes of record files, in memory or mapped. All zeroes holds none. */
#ifndef LW_TABLE_RECORD_FILES_H
#define LW_TABLE_RECORD_FILES_H

#include "base/array.h"
#include "record/chunk.h"

struct lw_record_files {
    LW_ARRAY(struct lw_buffer) contents;
    LW_ARRAY(struct lw_span) mappings;
    size_t held_bytes;    /* in `contents` */
    size_t touched_bytes; /* of the mappings, since their pages were last let go */
};

/* Takes over `content` and leaves it empty. */
struct lw_span lw_record_files_keep(struct lw_record_files *files, struct lw_buffer *content);
/* Maps a plain file that is a timeline, or comes once much is held. False if it is to be read. */
bool lw_record_files_map(struct lw_record_files *files, int fd, struct lw_span *all);
/* Says that a chunk was read. Mapped pages are let go now and then, and come back if needed. */
void lw_record_files_touch(struct lw_record_files *files, const struct lw_chunk *chunk);
void lw_record_files_free(struct lw_record_files *files);

/* Whether a plain file holds nothing but timeline chunks. It reads only their headers. */
bool lw_record_file_is_timeline(int fd);

#endif
