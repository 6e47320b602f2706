/* Reads a record file one chunk at a time, since it may have filled a disk. */
#ifndef LW_LAUNCH_CHUNKS_H
#define LW_LAUNCH_CHUNKS_H

#include "record/chunk.h"

/* Visits the intact chunks in order. A payload lasts for its visit. A failure sets errno. */
bool lw_chunks_visit(const char *path, void (*visit)(void *context, const struct lw_chunk *chunk),
                     void *context);

#endif
