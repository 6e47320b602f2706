#include "launch/recap.h"

#include "launch/chunks.h"
#include "record/entry.h"

static void add_entry(struct lw_recap *recap, uint32_t type, struct lw_cursor *fields)
{
    if (type == LW_ENTRY_FACT) {
        const struct lw_span key = lw_get_text(fields);
        recap->is_emulated |= lw_span_is(key, LW_EMULATED_FACT);
        recap->has_dpu_calls |= lw_span_is(key, LW_DPU_FACT);
    } else if (type == LW_ENTRY_REPETITION_END) {
        lw_get_uint(fields); /* its context */
        recap->has_failed_check |= (lw_get_uint(fields) & LW_FLAG_FAILED) != 0;
    }
    recap->has_failed_check |= type == LW_ENTRY_CHECK_FAILED;
    recap->ended += type == LW_ENTRY_LAUNCH_END;
}

void lw_recap_add_chunk(struct lw_recap *recap, const struct lw_chunk *chunk)
{
    struct lw_cursor entries = {chunk->payload, false}, fields;
    for (uint32_t type; chunk->kind == LW_CHUNK_JOURNAL && lw_get_entry(&entries, &type, &fields);)
        add_entry(recap, type, &fields);
}

static void add_chunk(void *recap, const struct lw_chunk *chunk)
{
    lw_recap_add_chunk(recap, chunk);
}

void lw_recap_add(struct lw_recap *recap, const char *path)
{
    lw_chunks_visit(path, add_chunk, recap);
}
