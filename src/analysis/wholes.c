#include "analysis/wholes.h"

#include "analysis/groups.h"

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

/* Each time is that of the slowest location. */
static void find_times(struct pass *passes, const struct lw_table *table)
{
    struct lw_intern keys = {0};
    LW_ARRAY(double) slowest = {0};
    LW_EACH(sample, &table->samples) {
        if (!(sample->value > 0) || !is_outside(table, sample->repetition) ||
            !lw_metric_is(table, sample->metric, "time", "s"))
            continue;
        struct pass *pass = &passes[sample->repetition];
        if (sample->phase == LW_ROOT) {
            pass->own_seconds = fmax(pass->own_seconds, sample->value);
        } else if (lw_table_phase(table, sample->phase)->parent == LW_ROOT) {
            const uint32_t key[] = {sample->repetition, sample->phase};
            const uint32_t id = lw_intern(&keys, LW_SPAN_OF(key));
            (void)lw_array_extend(&slowest, (size_t)id + 1);
            pass->top_level_seconds += fmax(sample->value - slowest.items[id], 0);
            slowest.items[id] = fmax(slowest.items[id], sample->value);
        }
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

void lw_wholes_find(struct lw_wholes *wholes, const struct lw_table *table,
                    const struct lw_selection *selection)
{
    const struct lw_repetition *all = table->repetitions.items;
    *wholes = (struct lw_wholes){.case_seconds =
                                     lw_allocate(lw_intern_count(&table->cases), sizeof(double))};
    struct pass *passes = lw_allocate(table->repetitions.count, sizeof *passes);
    struct lender *lenders = lw_allocate(table->launches.count, sizeof *lenders);
    find_times(passes, table);
    for (uint32_t id = 0; id < table->repetitions.count; id++)
        if (passes[id].own_seconds > 0)
            lenders[all[id].launch] = (struct lender){id, lenders[all[id].launch].candidates + 1};
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        if (!is_outside(table, id) || !selection->cases[all[id].case_id])
            continue;
        struct pass *whole = &passes[pass_with_whole(table, lenders, id)];
        const double seconds =
            whole->own_seconds > 0 ? whole->own_seconds : whole->top_level_seconds;
        wholes->case_seconds[all[id].case_id] += seconds;
        wholes->seconds += whole->is_counted ? 0 : seconds;
        whole->is_counted = true;
    }
    free(lenders);
    free(passes);
}

void lw_wholes_free(struct lw_wholes *wholes)
{
    free(wholes->case_seconds);
}
