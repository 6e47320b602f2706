/* Joins the passes of a launch's processes into repetitions, and tells where ranks disagree. */
#ifndef LW_TABLE_PASSES_H
#define LW_TABLE_PASSES_H

#include "table/counts.h"
#include "table/replay.h"

/* Set the first two, and leave the rest zero. */
struct lw_passes {
    struct lw_table *table;
    uint32_t launch;
    struct lw_count_map by_rank;     /* by case and rank: the passes so far */
    struct lw_count_map repetitions; /* by case and number: 1 + the table's id */
    uint32_t warmup_dispute;         /* 1 + a case in which ranks differ on what is warm-up */
};

/* The nth pass of a case on each rank is one repetition. A rank's later processes count on. */
uint32_t lw_passes_add(struct lw_passes *passes, const struct lw_replay_pass *pass, uint32_t rank);
/* After the last pass. Flags as partial the repetitions that some of a case's ranks lack. */
void lw_passes_check(struct lw_passes *passes);
/* The number that a further repetition of the case would have on the first rank. */
uint32_t lw_passes_next_number(const struct lw_passes *passes, uint32_t case_id);
void lw_passes_free(struct lw_passes *passes);

#endif
