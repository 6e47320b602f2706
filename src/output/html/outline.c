#include "output/html/outline.h"

#include "analysis/compare/sense.h"
#include "output/html/likeness.h"
#include "output/report_mpi.h"

#define LARGEST_SHARE 1.01 /* two clocks may disagree a little */

static size_t count_before(const struct lw_figures *figures, uint64_t rank)
{
    size_t low = 0, high = figures->rows.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (figures->cases.ranks[figures->rows.items[middle].case_id] < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct lw_case_rows lw_case_rows_of(const struct lw_figures *figures, uint32_t case_id)
{
    const uint64_t rank = figures->cases.ranks[case_id];
    const size_t first = count_before(figures, rank), end = count_before(figures, rank + 1);
    return (struct lw_case_rows){end > first ? &figures->rows.items[first] : NULL, end - first};
}

/* Time before other speeds before the rest, and the whole before a phase. */
static int standing_of(const struct lw_table *table, const struct lw_figure *row)
{
    const int relevance = lw_figure_is_time(table, row)
                              ? LW_IS_A_DURATION + 1
                              : (int)lw_metric_relevance(table, row->metric);
    return 8 * (row->samples > 0) + 2 * relevance + (row->phase == LW_ROOT);
}

static void survey(const struct lw_outline *outline, struct lw_outline_case *shown)
{
    const struct lw_table *table = outline->page.table;
    const double launch_seconds = outline->wholes.case_seconds[shown->counts->case_id];
    double whole = 0, top_level = 0;
    int best = -1;
    LW_EACH(row, &shown->merged) {
        if (lw_figure_is_time(table, row) && row->samples > 0 && row->phase == LW_ROOT)
            whole = (double)row->sum;
        else if (lw_figure_is_time(table, row) && row->samples > 0 &&
                 lw_table_phase(table, row->phase)->parent == LW_ROOT &&
                 !lw_report_mpi_has(outline->report, row))
            top_level += (double)row->sum;
        if (!row->is_selected)
            continue;
        shown->marks |= (lw_figure_marks(row) & LW_CAVEATS) | (row->flags & LW_FLAG_WARMUP);
        const int standing = standing_of(table, row);
        if (!shown->lead || standing > best ||
            (standing == best && row->metric == shown->lead->metric &&
             row->sum > shown->lead->sum)) {
            shown->lead = row;
            best = standing;
        }
    }
    shown->whole_seconds = launch_seconds > 0 ? launch_seconds : whole > 0 ? whole : top_level;
}

double lw_outline_share(const struct lw_outline *outline, const struct lw_outline_case *shown,
                        const struct lw_figure *row)
{
    /* Work on a device may outlast the repetition that did not wait for it. */
    const bool is_part = lw_figure_is_time(outline->page.table, row) &&
                         !lw_report_is_mpi_call(outline->report, row) && shown->whole_seconds > 0 &&
                         row->sum <= shown->whole_seconds * LARGEST_SHARE;
    return is_part ? (double)row->sum / shown->whole_seconds : NAN;
}

static const char *name_benchmark(const struct lw_table *table, uint32_t id)
{
    return id == LW_NO_ID ? "Outside repetitions" : lw_table_text(table, id);
}

static void name_cases(struct lw_page *page, struct lw_outline_benchmark *benchmark)
{
    struct lw_likeness likeness = {0};
    LW_EACH(shown, &benchmark->cases)
        lw_likeness_add(&likeness, page->table, shown->counts->case_id);
    benchmark->name = name_benchmark(page->table, benchmark->id);
    benchmark->constants = lw_likeness_shared(&likeness, page);
    LW_EACH(shown, &benchmark->cases)
        shown->name = lw_likeness_own(&likeness, page, shown->counts->case_id);
    lw_array_free(&likeness.shared);
}

const char *lw_outline_title(struct lw_outline *outline, const struct lw_outline_case *shown)
{
    const struct lw_table *table = outline->page.table;
    return lw_page_join(
        &outline->page,
        name_benchmark(table, lw_table_case(table, shown->counts->case_id)->benchmark), " ",
        shown->name);
}

static uint32_t *find_ordinals(const struct lw_table *table)
{
    uint32_t *ordinals = lw_allocate(table->repetitions.count, sizeof *ordinals);
    uint32_t *counts = lw_allocate(lw_intern_count(&table->cases), sizeof *counts);
    for (size_t id = 0; id < table->repetitions.count; id++) {
        const uint32_t case_id = table->repetitions.items[id].case_id;
        ordinals[id] = counts[case_id]++ + (lw_table_case(table, case_id)->benchmark == LW_NO_ID);
    }
    free(counts);
    return ordinals;
}

void lw_outline_init(struct lw_outline *outline, const struct lw_report *report)
{
    const struct lw_table *table = report->table;
    *outline = (struct lw_outline){.page.table = table,
                                   .report = report,
                                   .figures = report->figures,
                                   .ordinals = find_ordinals(table)};
    if (report->figures->by != 0) {
        lw_figures_find(&outline->own_figures, report->table, report->selection, 0);
        outline->figures = &outline->own_figures;
    }
    lw_wholes_find(&outline->wholes, table);
    LW_EACH(counts, &outline->figures->cases.shown) {
        struct lw_outline_case shown = {
            counts, .merged = lw_case_rows_of(outline->figures, counts->case_id),
            .placed = lw_case_rows_of(report->figures, counts->case_id)};
        survey(outline, &shown);
        if (shown.lead || shown.merged.count == 0 || counts->failed > 0)
            (void)lw_array_push(&outline->cases, shown);
    }
    struct lw_outline_benchmark *last = NULL;
    LW_EACH(shown, &outline->cases) {
        const uint32_t id = lw_table_case(table, shown->counts->case_id)->benchmark;
        if (!last || last->id != id) {
            (void)lw_array_push(&outline->benchmarks,
                                (struct lw_outline_benchmark){id, .cases.items = shown});
            last = &outline->benchmarks.items[outline->benchmarks.count - 1];
        }
        last->cases.count++;
    }
    LW_EACH(benchmark, &outline->benchmarks)
        name_cases(&outline->page, benchmark);
}

void lw_outline_free(struct lw_outline *outline)
{
    lw_figures_free(&outline->own_figures);
    lw_wholes_free(&outline->wholes);
    lw_array_free(&outline->cases);
    lw_array_free(&outline->benchmarks);
    free(outline->ordinals);
}
