#include "analysis/wholes.h"

#include "analysis/groups.h"
#include "analysis/mpi.h"

#include <math.h>

/* A launch's totals for one case. */
struct pass {
    double own_seconds, top_level_seconds; /* 0 if there is none */
    bool is_counted;
};

struct lender {
    uint32_t pass, candidates;
};

static bool is_outside(const struct lw_table *table, uint32_t pass)
{
    return lw_table_case(table, table->repetitions.items[pass].case_id)->benchmark == LW_NO_ID &&
           lw_table_is_measured(table, pass, false);
}

/* The MPI layer's time outside regions overlaps a program's own phases. */
static bool is_top_level(const struct lw_table *table, uint32_t id)
{
    const struct lw_phase *phase = lw_table_phase(table, id);
    return phase->parent == LW_ROOT &&
           strcmp(lw_table_text(table, phase->name), LW_MPI_OUTSIDE) != 0;
}

/* As in a report, a time is that of the slowest location, and missing if any location's is. */
static void find_times(struct pass *passes, const struct lw_table *table)
{
    struct lw_intern keys = {0};
    LW_ARRAY(double) slowest = {0};
    LW_EACH(sample, &table->samples) {
        if (!is_outside(table, sample->repetition) ||
            !lw_metric_is(table, sample->metric, "time", "s") ||
            (sample->phase != LW_ROOT && !is_top_level(table, sample->phase)))
            continue;
        const uint32_t key[] = {sample->repetition, sample->phase};
        const uint32_t id = lw_intern(&keys, LW_SPAN_OF(key));
        (void)lw_array_extend(&slowest, (size_t)id + 1);
        if (isnan(sample->value) || sample->value > slowest.items[id])
            slowest.items[id] = sample->value;
    }
    for (uint32_t id = 0; id < slowest.count; id++) {
        const uint32_t *key = lw_intern_object(&keys, id);
        struct pass *pass = &passes[key[0]];
        if (!isnan(slowest.items[id]))
            *(key[1] == LW_ROOT ? &pass->own_seconds : &pass->top_level_seconds) +=
                slowest.items[id];
    }
    lw_intern_free(&keys);
    lw_array_free(&slowest);
}

/* An imported table may put unrelated cases, each with a time of its own, into one launch. */
static uint32_t pass_with_whole(const struct lw_table *table, const struct lender *lenders,
                                uint32_t pass)
{
    const struct lw_repetition *all = table->repetitions.items;
    const struct lender lender = lenders[all[pass].launch];
    return lender.candidates == 1 &&
                   lw_table_case_includes(table, all[pass].case_id, all[lender.pass].case_id)
               ? lender.pass
               : pass;
}

void lw_wholes_find(struct lw_wholes *wholes, const struct lw_table *table, const bool *cases)
{
    const struct lw_repetition *all = table->repetitions.items;
    const uint32_t case_count = lw_intern_count(&table->cases);
    *wholes = (struct lw_wholes){.case_seconds = lw_allocate(case_count, sizeof(double))};
    struct pass *passes = lw_allocate(table->repetitions.count, sizeof *passes);
    struct lender *lenders = lw_allocate(table->launches.count, sizeof *lenders);
    bool *is_timed = lw_allocate(case_count, sizeof *is_timed);
    find_times(passes, table);
    for (uint32_t id = 0; id < table->repetitions.count; id++)
        if (passes[id].own_seconds > 0)
            lenders[all[id].launch] = (struct lender){id, lenders[all[id].launch].candidates + 1};
    for (uint32_t id = 0; id < table->repetitions.count; id++)
        if (is_outside(table, id) && cases[all[id].case_id])
            is_timed[all[id].case_id] |=
                passes[pass_with_whole(table, lenders, id)].own_seconds > 0;
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        if (!is_timed[all[id].case_id] || !is_outside(table, id))
            continue;
        struct pass *whole = &passes[pass_with_whole(table, lenders, id)];
        const double seconds =
            whole->own_seconds > 0 ? whole->own_seconds : whole->top_level_seconds;
        wholes->case_seconds[all[id].case_id] += seconds;
        wholes->seconds += whole->is_counted ? 0 : seconds;
        whole->is_counted = true;
    }
    free(is_timed);
    free(lenders);
    free(passes);
}

void lw_wholes_free(struct lw_wholes *wholes)
{
    free(wholes->case_seconds);
}
