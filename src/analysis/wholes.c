#include "analysis/wholes.h"

#include "analysis/groups.h"
#include "analysis/mpi.h"

/* A launch's totals for one case. */
struct pass {
    double own_seconds, top_level_seconds; /* 0 if there is none */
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

static int compare_samples(const void *a, const void *b, void *context)
{
    const struct lw_sample *samples = context;
    const struct lw_sample *x = &samples[*(const uint32_t *)a], *y = &samples[*(const uint32_t *)b];
    return x->repetition != y->repetition ? LW_COMPARE(x->repetition, y->repetition)
                                          : LW_COMPARE(x->phase, y->phase);
}

static void find_times(struct pass *passes, const struct lw_table *table)
{
    struct lw_sample *samples = table->samples.items;
    LW_ARRAY(uint32_t) ids = {0};
    for (uint32_t id = 0; id < table->samples.count; id++)
        if (is_outside(table, samples[id].repetition) &&
            lw_metric_is(table, samples[id].metric, "time", "s") &&
            (samples[id].phase == LW_ROOT || is_top_level(table, samples[id].phase)))
            (void)lw_array_push(&ids, id);
    if (ids.count > 1)
        qsort_r(ids.items, ids.count, sizeof *ids.items, compare_samples, samples);
    for (size_t first = 0, end = 0; first < ids.count; first = end) {
        while (end < ids.count && compare_samples(&ids.items[first], &ids.items[end], samples) == 0)
            end++;
        const struct lw_sample *sample = &samples[ids.items[first]];
        struct pass *pass = &passes[sample->repetition];
        const double seconds = (double)lw_merge(table, ids.items + first, end - first).value;
        if (seconds > 0)
            *(sample->phase == LW_ROOT ? &pass->own_seconds : &pass->top_level_seconds) += seconds;
    }
    lw_array_free(&ids);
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

void lw_wholes_find(struct lw_wholes *wholes, const struct lw_table *table)
{
    const struct lw_repetition *all = table->repetitions.items;
    const uint32_t case_count = lw_intern_count(&table->cases);
    *wholes = (struct lw_wholes){lw_allocate(case_count, sizeof *wholes->case_seconds),
                                 lw_allocate(table->repetitions.count, sizeof *wholes->of_pass)};
    struct pass *passes = lw_allocate(table->repetitions.count, sizeof *passes);
    struct lender *lenders = lw_allocate(table->launches.count, sizeof *lenders);
    bool *is_timed = lw_allocate(case_count, sizeof *is_timed);
    find_times(passes, table);
    for (uint32_t id = 0; id < table->repetitions.count; id++)
        if (passes[id].own_seconds > 0)
            lenders[all[id].launch] = (struct lender){id, lenders[all[id].launch].candidates + 1};
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        const uint32_t pass = is_outside(table, id) ? pass_with_whole(table, lenders, id) : id;
        wholes->of_pass[id] = (struct lw_whole){pass, passes[pass].own_seconds};
        is_timed[all[id].case_id] |= passes[pass].own_seconds > 0;
    }
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        struct lw_whole *whole = &wholes->of_pass[id];
        if (whole->seconds == 0 && is_timed[all[id].case_id])
            whole->seconds = passes[id].top_level_seconds;
        wholes->case_seconds[all[id].case_id] += whole->seconds;
    }
    free(is_timed);
    free(lenders);
    free(passes);
}

double lw_wholes_recounted_seconds(const struct lw_wholes *wholes, const struct lw_table *table,
                                   const bool *cases)
{
    bool *is_counted = lw_allocate(table->repetitions.count, sizeof *is_counted);
    double seconds = 0;
    for (uint32_t id = 0; id < table->repetitions.count; id++) {
        if (!cases[table->repetitions.items[id].case_id])
            continue;
        const struct lw_whole *whole = &wholes->of_pass[id];
        seconds += is_counted[whole->pass] ? whole->seconds : 0;
        is_counted[whole->pass] = true;
    }
    free(is_counted);
    return seconds;
}

void lw_wholes_free(struct lw_wholes *wholes)
{
    free(wholes->case_seconds);
    free(wholes->of_pass);
}
