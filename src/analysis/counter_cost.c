#include "analysis/counter_cost.h"

#include "base/quantity.h"

enum {
    MOST_COST_WARNINGS = 3
};

struct costly {
    uint32_t phase;
    double share;
};

static int compare_costs(const void *a, const void *b)
{
    return LW_COMPARE(((const struct costly *)b)->share, ((const struct costly *)a)->share);
}

static void warn(struct lw_table *table, const struct costly *costly, size_t others)
{
    struct lw_buffer what = {0};
    lw_buffer_add_text(&what, costly->phase == LW_ROOT ? "a repetition" : "phase \"");
    lw_table_add_path(table, costly->phase, &what);
    lw_buffer_add_text(&what, costly->phase == LW_ROOT ? "" : "\"");
    if (others > 0)
        lw_buffer_printf(&what, " (and over 5%% for %zu more)", others);
    lw_table_warn(table, "counter-cost",
                  "reading counters took %s as long as %s. That is left out of its time, but it "
                  "disturbs the counts, and stays in the time of any thread or rank that waits for "
                  "it; count a longer phase with --counter-phases",
                  lw_format_percent(costly->share).text, lw_buffer_text(&what));
    lw_buffer_free(&what);
}

void lw_counter_cost_warn(const struct lw_figures *figures, struct lw_table *table)
{
    LW_ARRAY(struct costly) phases = {0};
    const struct lw_figure *time = NULL;
    LW_EACH(row, &figures->rows) {
        if (lw_metric_is(table, row->metric, "time", "s"))
            time = row;
        if (!row->is_selected || !time || time->case_id != row->case_id ||
            time->phase != row->phase || time->place != row->place ||
            !lw_metric_is(table, row->metric, LW_COST_METRIC, "s") ||
            !(time->total > 0 && row->total > LW_COSTLY_SHARE * time->total))
            continue;
        (void)lw_array_extend(&phases, (size_t)row->phase + 1);
        struct costly *costly = &phases.items[row->phase];
        *costly =
            (struct costly){row->phase, LW_MAX(costly->share, (double)(row->total / time->total))};
    }
    lw_array_sort(&phases, compare_costs);
    while (phases.count > 0 && phases.items[phases.count - 1].share == 0)
        phases.count--;
    const size_t shown = LW_MIN(phases.count, MOST_COST_WARNINGS);
    for (size_t i = 0; i < shown; i++)
        warn(table, &phases.items[i], i + 1 == shown ? phases.count - shown : 0);
    lw_array_free(&phases);
}
