#include "table/passes.h"

uint32_t lw_passes_add(struct lw_passes *passes, const struct lw_replay_pass *pass, uint32_t rank)
{
    struct lw_table *table = passes->table;
    struct lw_repetition repetition = {
        .launch = passes->launch,
        .case_id = lw_table_add_case(table, pass->benchmark, pass->parameters),
        .flags = pass->flags};
    if (pass->benchmark != LW_NO_ID)
        repetition.number =
            (uint32_t)(*lw_count_of(&passes->by_rank, repetition.case_id, rank, 0))++;
    uint64_t *known = lw_count_of(&passes->repetitions, repetition.case_id, repetition.number, 0);
    if (*known == 0)
        *known = (uint64_t)lw_table_add_repetition(table, repetition) + 1;
    uint32_t *flags = &table->repetitions.items[*known - 1].flags;
    if ((*flags ^ pass->flags) & LW_FLAG_WARMUP)
        passes->warmup_dispute = repetition.case_id + 1;
    *flags |= pass->flags;
    return (uint32_t)(*known - 1);
}

/* The passes of one case on one rank. */
struct attendance {
    uint32_t case_id, benchmark, rank;
    uint64_t passes;
};

static struct attendance attendance_at(const struct lw_passes *passes, uint32_t id)
{
    const uint32_t *key = lw_intern_object(&passes->by_rank.keys, id);
    return (struct attendance){key[0], lw_table_case(passes->table, key[0])->benchmark, key[1],
                               passes->by_rank.values.items[id]};
}

static const char *benchmark_of(const struct lw_passes *passes, uint32_t case_id)
{
    return lw_table_text(passes->table, lw_table_case(passes->table, case_id)->benchmark);
}

static void flag_incomplete(struct lw_passes *passes)
{
    struct lw_count_map fewest = {0};
    for (uint32_t id = 0; id < passes->by_rank.values.count; id++) {
        const struct attendance own = attendance_at(passes, id);
        if (own.rank == LW_NO_PLACE)
            continue;
        uint64_t *count = lw_count_of(&fewest, own.case_id, 0, 0);
        *count = *count == 0 ? own.passes : LW_MIN(*count, own.passes);
    }
    for (size_t i = 0; fewest.values.count > 0 && i < passes->repetitions.values.count; i++) {
        struct lw_repetition *pass =
            &passes->table->repetitions.items[passes->repetitions.values.items[i] - 1];
        const uint64_t count = lw_count_in(&fewest, pass->case_id, 0, 0);
        if (count == 0 || pass->number < count || (pass->flags & LW_FLAG_UNFINISHED))
            continue;
        pass->flags |= LW_FLAG_PARTIAL;
        lw_table_warn(passes->table, "ranks-differ",
                      "some ranks ran fewer passes of \"%.100s\" than others. The nth pass of "
                      "each is one repetition, so the later ones lack ranks, and are flagged "
                      "partial",
                      benchmark_of(passes, pass->case_id));
    }
    lw_count_map_free(&fewest);
}

/*
 * A rank may sit out some cases, as when communicators grow. But if it and the first rank each have
 * a case that the other lacks, their parameters differ.
 */
static void warn_of_parameters(struct lw_passes *passes)
{
    enum {
        FIRST_RANK,
        CASES,
        SHARED_CASES
    };
    struct lw_count_map tally = {0};
    for (uint32_t id = 0; id < passes->by_rank.values.count; id++) {
        const struct attendance own = attendance_at(passes, id);
        if (own.rank == LW_NO_PLACE)
            continue;
        uint64_t *first = lw_count_of(&tally, FIRST_RANK, own.benchmark, 0);
        *first = *first == 0 ? (uint64_t)own.rank + 1 : *first;
        const bool is_shared =
            lw_count_in(&passes->by_rank, own.case_id, (uint32_t)(*first - 1), 0) > 0;
        ++*lw_count_of(&tally, CASES, own.benchmark, own.rank);
        *lw_count_of(&tally, SHARED_CASES, own.benchmark, own.rank) += is_shared;
    }
    for (uint32_t id = 0; id < passes->by_rank.values.count; id++) {
        const struct attendance own = attendance_at(passes, id);
        if (own.rank == LW_NO_PLACE)
            continue;
        const uint32_t first = (uint32_t)(lw_count_in(&tally, FIRST_RANK, own.benchmark, 0) - 1);
        const uint64_t shared = lw_count_in(&tally, SHARED_CASES, own.benchmark, own.rank);
        if (shared < lw_count_in(&tally, CASES, own.benchmark, own.rank) &&
            shared < lw_count_in(&tally, CASES, own.benchmark, first))
            lw_table_warn(passes->table, "ranks-differ",
                          "ranks ran \"%.100s\" with different parameters, so each case has the "
                          "time, work and checks of only some ranks. If they worked together, "
                          "set the same on all, and record what differs with lw_value",
                          benchmark_of(passes, own.case_id));
    }
    lw_count_map_free(&tally);
}

void lw_passes_check(struct lw_passes *passes)
{
    flag_incomplete(passes);
    warn_of_parameters(passes);
    if (passes->warmup_dispute)
        lw_table_warn(passes->table, "ranks-differ",
                      "a pass of \"%.100s\" is warm-up on some ranks only, and counts as that on "
                      "all",
                      benchmark_of(passes, passes->warmup_dispute - 1));
}

uint32_t lw_passes_next_number(const struct lw_passes *passes, uint32_t case_id)
{
    const uint64_t unranked = lw_count_in(&passes->by_rank, case_id, LW_NO_PLACE, 0);
    const uint64_t ranked = lw_count_in(&passes->by_rank, case_id, 0, 0);
    return (uint32_t)LW_MAX(unranked, ranked);
}

void lw_passes_free(struct lw_passes *passes)
{
    lw_count_map_free(&passes->by_rank);
    lw_count_map_free(&passes->repetitions);
}
