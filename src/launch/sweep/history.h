/* The trials that a study holds already. The records are all there is: no index and no lock. */
#ifndef LW_LAUNCH_SWEEP_HISTORY_H
#define LW_LAUNCH_SWEEP_HISTORY_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"

/* Hidden, so that readers of the study pass it over. */
#define LW_SUPERSEDED_FOLDER ".superseded"

struct lw_past {
    uint64_t launch, stream, round;
    uint32_t key, recipe; /* in the history's keys and texts */
    uint32_t files;       /* in its texts: the launch's LW_ENTRY_WATCHED_FILE entries */
    bool succeeded;
    bool is_claimed; /* for the caller */
};

struct lw_history {
    const char *folder;
    struct lw_intern keys, texts;
    struct lw_intern failed_checks;  /* the ids of the launches that had one, on any host */
    LW_ARRAY(struct lw_past) trials; /* by key */
    LW_ARRAY(size_t) firsts;         /* by key: where its trials start */
    LW_ARRAY(struct lw_named_record) records;
    struct lw_buffer archive; /* where launches are set aside, once one has been */
};

/* A folder that does not exist holds nothing. */
bool lw_history_read(struct lw_history *history, const char *folder, struct lw_error *error);
/* Gives the number of trials of a point. */
size_t lw_history_find(struct lw_history *history, struct lw_span key, struct lw_past **first);
/* Moves a launch's files to the archive. It fails for a launch without files of its own. */
bool lw_history_set_aside(struct lw_history *history, const struct lw_past *trial,
                          struct lw_error *error);
void lw_history_free(struct lw_history *history);

#endif
