/* The charts of the summary: where the time went. */
#include "output/html/bars.h"
#include "output/html/outline.h"
#include "output/report_mpi.h"

#define SMALLEST_REST 0.01 /* of the whole */

enum {
    MOST_CHARTS = 6,
    MOST_BARS = 12
};

/* One phase over all the cases of a benchmark. */
struct portion {
    uint32_t phase, order, marks;
    double seconds, self_seconds;
    bool is_spread_out;
};

struct portions {
    LW_ARRAY(struct portion) all;
    double whole_seconds;
    size_t outlasting; /* rows that are no part of the whole */
};

static bool lies_in(const struct lw_table *table, uint32_t phase, uint32_t outer)
{
    while (phase > outer) /* a parent's id is below its children's */
        phase = lw_table_phase(table, phase)->parent;
    return phase == outer;
}

/*
 * A repetition's time in no phase, or 0 unless its outermost phases took turns on one thread. One
 * that has no self time is on no thread's stack, as an asynchronous kernel is.
 */
static double rest_of(const struct lw_table *table, const struct lw_outline_case *shown)
{
    double rest = shown->whole_seconds;
    const struct lw_figure *outer = NULL;
    LW_EACH(row, &shown->merged) {
        if (!lw_figure_is_time(table, row) || (outer && lies_in(table, row->phase, outer->phase)))
            continue;
        if (row->locations > 1 || row->missing || !row->is_selected)
            return 0;
        if (row->phase == LW_ROOT)
            continue;
        if (isnan(row->self) || row->only_location == LW_NO_ID ||
            (outer && outer->only_location != row->only_location))
            return 0;
        outer = row;
        rest -= (double)row->sum;
    }
    return fmax(rest, 0);
}

/* Outside repetitions, several cases may have the time of one launch. */
static double find_recounted_seconds(const struct lw_outline *outline,
                                     const struct lw_outline_benchmark *benchmark)
{
    const struct lw_table *table = outline->page.table;
    bool *cases = lw_allocate(lw_intern_count(&table->cases), sizeof *cases);
    LW_EACH(shown, &benchmark->cases)
        cases[shown->counts->case_id] = true;
    const double seconds = lw_wholes_recounted_seconds(&outline->wholes, table, cases);
    free(cases);
    return seconds;
}

static struct portions find_portions(const struct lw_outline *outline,
                                     const struct lw_outline_benchmark *benchmark)
{
    const struct lw_table *table = outline->page.table;
    struct portions portions = {0};
    struct lw_intern phases = {0};
    struct portion rest = {.phase = LW_ROOT, .order = LW_NO_ID};
    LW_EACH(shown, &benchmark->cases)
        portions.whole_seconds += shown->whole_seconds;
    if (benchmark->id == LW_NO_ID)
        portions.whole_seconds -= find_recounted_seconds(outline, benchmark);
    LW_EACH(listed, &benchmark->cases) {
        /* The phase round this case's may have ended under other parameters. */
        struct lw_outline_case shown = *listed;
        shown.whole_seconds =
            shown.whole_seconds > 0 ? shown.whole_seconds : portions.whole_seconds;
        if (benchmark->id != LW_NO_ID)
            rest.self_seconds = rest.seconds += rest_of(table, listed);
        rest.marks |= shown.marks & LW_FLAG_EMULATED;
        LW_EACH(row, &shown.merged) {
            if (!row->is_selected || row->phase == LW_ROOT || !lw_figure_is_time(table, row) ||
                lw_report_mpi_has(outline->report, row))
                continue;
            if (isnan(lw_outline_share(outline, &shown, row))) {
                portions.outlasting += row->sum > shown.whole_seconds;
                continue;
            }
            const uint32_t id = lw_intern(&phases, LW_SPAN_OF(row->phase));
            (void)lw_array_extend(&portions.all, (size_t)id + 1);
            struct portion *portion = &portions.all.items[id];
            const double own = row->self / (double)row->total;
            *portion =
                (struct portion){row->phase,
                                 id,
                                 portion->marks | lw_figure_marks(row),
                                 portion->seconds + (double)row->sum,
                                 portion->self_seconds + (double)row->sum * (own < 1 ? own : 1),
                                 portion->is_spread_out || row->abreast > 1};
        }
    }
    if (portions.all.count > 0 && rest.seconds > SMALLEST_REST * portions.whole_seconds)
        (void)lw_array_push(&portions.all, rest);
    lw_intern_free(&phases);
    return portions;
}

static int compare_seconds(const void *a, const void *b)
{
    const struct portion *x = a, *y = b;
    return x->seconds != y->seconds ? LW_COMPARE(y->seconds, x->seconds)
                                    : LW_COMPARE(x->order, y->order);
}

static struct lw_bar bar_of(struct lw_page *page, const struct portion *portion,
                            double whole_seconds)
{
    const char *path =
        portion->phase == LW_ROOT ? "(in no phase)" : lw_page_phase(page, 0, portion->phase);
    const double share = portion->seconds / whole_seconds;
    const double nested = share - portion->self_seconds / whole_seconds;
    const char *figure =
        lw_page_text(page, "%s · %s", lw_format_quantity(portion->seconds, "s").text,
                     lw_format_percent(share).text);
    const char *own = nested > 0 ? lw_page_text(page, "%s outside nested phases",
                                                lw_format_quantity(portion->self_seconds, "s").text)
                                 : "";
    return (struct lw_bar){path,
                           figure,
                           lw_page_join(page, lw_page_join(page, path, ": ", figure), "; ", own),
                           share,
                           nested,
                           .marks = portion->marks,
                           .ink = portion->phase == LW_ROOT          ? LW_INK_MUTED
                                  : portion->marks & LW_FLAG_WAITING ? LW_INK_ORANGE
                                                                     : LW_INK_BLUE};
}

static const char *name_extent(struct lw_page *page, const struct lw_outline_benchmark *benchmark)
{
    const struct lw_case_counts *counts = benchmark->cases.items->counts;
    if (benchmark->cases.count > 1)
        return lw_page_count(page, benchmark->cases.count, "case", "cases");
    if (benchmark->id == LW_NO_ID)
        return lw_page_count(page, counts->launches, "launch", "launches");
    return lw_page_count(page, counts->measured, "repetition", "repetitions");
}

static void add_portions(struct lw_outline *outline, const struct lw_outline_benchmark *benchmark,
                         struct portions *portions)
{
    struct lw_page *page = &outline->page;
    struct lw_bars bars = {.scale = {"share of the time", "", .is_fraction = true}};
    bool has_nested = false, is_spread_out = false;
    lw_array_sort(&portions->all, compare_seconds);
    for (size_t i = 0; i < LW_MIN(portions->all.count, MOST_BARS); i++) {
        (void)lw_array_push(&bars.all,
                            bar_of(page, &portions->all.items[i], portions->whole_seconds));
        has_nested |= bars.all.items[i].pale > 0;
        is_spread_out |= portions->all.items[i].is_spread_out;
    }
    struct lw_chart chart =
        lw_chart_begin(page, LW_WIDE_CHART_WIDTH,
                       benchmark->id == LW_NO_ID && lw_outline_is_foremost(outline, benchmark)
                           ? "Where the time went"
                           : lw_page_text(page, "%s: where the time went", benchmark->name),
                       lw_page_text(page, "%s in all, over %s",
                                    lw_format_quantity(portions->whole_seconds, "s").text,
                                    name_extent(page, benchmark)),
                       lw_bars_marks(&bars));
    if (has_nested || lw_bars_marks(&bars) & LW_FLAG_WAITING)
        lw_chart_key(&chart, LW_INK_BLUE, LW_SYMBOL_BOX, "phase");
    if (has_nested)
        lw_chart_key(&chart, LW_INK_BLUE, LW_SYMBOL_PALE_BOX,
                     "of which in nested phases of its own thread");
    if (lw_bars_marks(&bars) & LW_FLAG_WAITING)
        lw_chart_key(&chart, LW_INK_ORANGE, LW_SYMBOL_BOX, "waiting for other cores");
    lw_bars_draw(&bars, &chart);
    if (portions->all.count > MOST_BARS)
        lw_chart_note(&chart, lw_page_text(page, "The longest %d of %s.", MOST_BARS,
                                           lw_page_count(page, portions->all.count, "", "phases")));
    if (is_spread_out)
        lw_chart_note(&chart, "A phase's time is that of its slowest location, so shares may add "
                              "up to more than 100%.");
    if (portions->outlasting > 0)
        lw_chart_note(&chart, "Phases that outlast the whole have no share, and are left out.");
    lw_chart_end(&chart);
}

static int compare_medians(const void *a, const void *b)
{
    const struct lw_outline_case *x = a, *y = b;
    return x->lead->median != y->lead->median ? LW_COMPARE(y->lead->median, x->lead->median)
                                              : LW_COMPARE(x->counts, y->counts);
}

static struct lw_bar bar_of_case(struct lw_outline *outline, const struct lw_outline_case *shown)
{
    struct lw_page *page = &outline->page;
    const struct lw_figure *lead = shown->lead;
    const char *label = lw_page_join(
        page, outline->benchmarks.count == 1 ? shown->name : lw_outline_title(outline, shown),
        " · ", lead->phase == LW_ROOT ? "" : lw_page_phase(page, lead->case_id, lead->phase));
    const char *figure = lw_page_text(
        page, "%s",
        lw_format_quantity((double)lead->median, lw_metric_unit(page->table, lead->metric)).text);
    return (struct lw_bar){label, figure, lw_page_join(page, label, ": ", figure),
                           (double)lead->median, .marks = lw_figure_marks(lead)};
}

/* Without phases, the time went to cases. */
static void add_largest_cases(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    LW_ARRAY(struct lw_outline_case) cases = {0};
    LW_EACH(benchmark, &outline->benchmarks)
        LW_EACH(shown, &benchmark->cases)
            if (lw_outline_is_foremost(outline, benchmark) && shown->lead &&
                isfinite((double)shown->lead->median) &&
                (cases.count == 0 || shown->lead->metric == cases.items->lead->metric))
                (void)lw_array_push(&cases, *shown);
    if (cases.count > 1) {
        const char *name = lw_metric_name(page->table, cases.items->lead->metric),
                   *unit = lw_metric_unit(page->table, cases.items->lead->metric);
        struct lw_bars bars = {.scale = {name, unit, .log_ratio = 1000}};
        lw_array_sort(&cases, compare_medians);
        for (size_t i = 0; i < LW_MIN(cases.count, MOST_BARS); i++)
            (void)lw_array_push(&bars.all, bar_of_case(outline, &cases.items[i]));
        struct lw_chart chart =
            lw_chart_begin(page, LW_WIDE_CHART_WIDTH, lw_page_text(page, "Cases by %s", name),
                           lw_page_text(page, "Medians of the largest %zu of %s", bars.all.count,
                                        lw_page_count(page, cases.count, "", "cases")),
                           lw_bars_marks(&bars));
        lw_bars_draw(&bars, &chart);
        lw_chart_end(&chart);
    }
    lw_array_free(&cases);
}

void lw_outline_add_shares(struct lw_outline *outline)
{
    size_t charts = 0;
    LW_EACH(benchmark, &outline->benchmarks) {
        struct portions portions = find_portions(outline, benchmark);
        if (portions.all.count > 0 && ++charts <= MOST_CHARTS)
            add_portions(outline, benchmark, &portions);
        lw_array_free(&portions.all);
    }
    if (charts == 0 || charts > MOST_CHARTS)
        add_largest_cases(outline);
    if (charts > MOST_CHARTS)
        lw_page_omit(&outline->page, lw_page_text(&outline->page,
                                                  "Phases are charted for %d of %zu benchmarks. "
                                                  "Choose others with --benchmark.",
                                                  MOST_CHARTS, charts));
}
