/* The profile of each MPI launch: its ranks, regions and calls. */
#include "output/html/bars.h"
#include "output/html/heat.h"
#include "output/html/outline.h"
#include "output/html/plot.h"
#include "output/labels.h"
#include "output/report_mpi.h"

enum {
    MOST_LAUNCHES = 3,
    MOST_ROWS = 200,
    MOST_BARS = 6,
    MOST_DOTS = 100
};

static void add_heading(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    const char *library = lw_table_fact(page->table, profile->launch, "mpi_library");
    struct lw_buffer detail = {0};
    lw_mpi_add_launch(&detail, page->table, profile);
    lw_markup(page->out, "<h3>%s on %s <small>%s</small></h3>\n",
              lw_page_join(
                  page, profile->absent.count > 0 ? lw_format_count(profile->ranks.count).text : "",
                  " of ", lw_page_count(page, profile->size, "rank", "ranks")),
              lw_page_count(page, profile->nodes.count, "node", "nodes"),
              lw_page_join(page, library ? lw_page_text(page, "%.60s", library) : "", " · ",
                           lw_page_take(page, &detail)));
}

static void add_tiles(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    const struct lw_mpi_region *whole = &profile->regions.items[LW_MPI_WHOLE_RUN];
    const double share = lw_mpi_share(profile, LW_MPI_WHOLE_RUN, whole->in_mpi);
    if (profile->unfinished.count > 0 || isnan(whole->max)) {
        lw_markup(page->out, "<p><mark>unfinished</mark> Not every rank got through MPI_Finalize, "
                             "so times are cut short and shares unknown.</p>\n");
        return;
    }
    lw_markup(page->out, "<dl class='tiles'>");
    lw_page_tile(page, lw_format_quantity(whole->max, "s").text,
                 profile->has_warmup ? "from MPI_Init to MPI_Finalize, with warm-up"
                                     : "from MPI_Init to MPI_Finalize");
    if (isfinite(share))
        lw_page_tile(page, lw_format_percent(share).text,
                     profile->most_threads > 1 ? "in MPI, summed over threads"
                                               : "of the ranks' time is in MPI");
    if (isfinite(whole->imbalance))
        lw_page_tile(page, lw_format_percent(whole->imbalance).text, "imbalance outside MPI");
    lw_markup(page->out, "</dl>\n");
}

static void flush(struct lw_page *page, struct lw_tabular *tabular, size_t rows, const char *things)
{
    const size_t shown = tabular->ends.count / tabular->columns;
    lw_tabular_flush(tabular, "list", page->out);
    if (shown < rows)
        lw_page_omit(page, lw_page_text(page, "These are %zu of %zu %s; --format json has all.",
                                        shown, rows, things));
}

static void add_regions(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    static const struct lw_column_heading headings[] = {
        {"region", false}, {"fastest node", true}, {"mean node", true}, {"slowest node", true},
        {"in MPI", true},  {"imbalance", true},    {"notes", false}};
    struct lw_tabular tabular = {headings, .columns = LW_COUNT_OF(headings)};
    const uint32_t first = profile->unfinished.count > 0;
    if (!profile->has_regions)
        return;
    for (uint32_t id = first;
         id < LW_MIN(profile->regions.count, MOST_ROWS) && tabular.cells.size < lw_page_room(page);
         id++) {
        const struct lw_mpi_region *region = &profile->regions.items[id];
        struct lw_buffer absent = {0};
        if (region->absent.count > 0) {
            lw_buffer_add_text(&absent, "not entered by ");
            lw_ranges_write(&region->absent, "rank", &absent);
        }
        lw_tabular_add(&tabular, "%s", lw_mpi_region_name(page->table, profile, id));
        lw_tabular_quantity(&tabular, region->min, "s");
        lw_tabular_quantity(&tabular, region->mean, "s");
        lw_tabular_quantity(&tabular, region->max, "s");
        lw_tabular_share(&tabular, lw_mpi_share(profile, id, region->in_mpi));
        lw_tabular_percent(&tabular, region->imbalance);
        lw_tabular_add(&tabular, "%s", lw_page_take(page, &absent));
    }
    flush(page, &tabular, profile->regions.count - first, "regions");
}

static void add_calls(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    static const struct lw_column_heading headings[] = {
        {"function", false}, {"calls", true}, {"mean rank", true}, {"slowest rank", true},
        {"share", true},     {"bytes", true}, {"notes", false}};
    struct lw_tabular tabular = {headings, .columns = LW_COUNT_OF(headings)};
    for (size_t i = 0;
         i < LW_MIN(profile->functions.count, MOST_ROWS) && tabular.cells.size < lw_page_room(page);
         i++) {
        const struct lw_mpi_tally *function = &profile->functions.items[i];
        const char *name = lw_table_text(page->table, function->name);
        lw_tabular_add(&tabular, "%s", name);
        lw_tabular_add(&tabular, "%s", lw_format_count(function->calls).text);
        lw_tabular_quantity(&tabular, function->seconds / (double)profile->ranks.count, "s");
        lw_tabular_quantity(&tabular, function->slowest, "s");
        lw_tabular_share(&tabular, lw_mpi_share(profile, LW_MPI_WHOLE_RUN, function->seconds));
        lw_tabular_quantity(&tabular, function->has_bytes ? (double)function->bytes : NAN, "B");
        lw_tabular_add(&tabular, "%s", lw_mpi_counts_posted_room(name) ? "bytes as posted" : "");
    }
    flush(page, &tabular, profile->functions.count, "functions");
}

static const char *name_ranks(struct lw_page *page, double first, double last)
{
    return first < last ? lw_page_text(page, "ranks %.0f to %.0f", first, last)
                        : lw_page_text(page, "rank %.0f", first);
}

static void add_ranks(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    struct lw_plot_line elapsed = {.ink = LW_INK_BLUE, .symbol = LW_SYMBOL_SOLID},
                        in_mpi = {.ink = LW_INK_VERMILION, .symbol = LW_SYMBOL_SOLID};
    LW_EACH(rank, &profile->ranks) {
        (void)lw_array_push(
            &elapsed.dots,
            (struct lw_dot){.x = rank->rank, .y = rank->is_finished ? rank->elapsed : NAN});
        (void)lw_array_push(&in_mpi.dots, (struct lw_dot){.x = rank->rank, .y = rank->in_mpi});
    }
    const size_t run = lw_dots_condense(page, &elapsed.dots, MOST_DOTS, "s", name_ranks);
    lw_dots_condense(page, &in_mpi.dots, MOST_DOTS, "s", name_ranks);
    LW_EACH(dot, &elapsed.dots)
        dot->tip = lw_page_text(page, "%s elapsed", dot->tip);
    LW_EACH(dot, &in_mpi.dots)
        dot->tip = lw_page_text(page, "%s in MPI", dot->tip);
    struct lw_plot plot = {
        {"rank", "", .is_whole = true}, {"time", "s", .from_zero = true}, .height = 220};
    (void)lw_array_push(&plot.traces, elapsed);
    (void)lw_array_push(&plot.traces, in_mpi);
    lw_plot_settle(&plot);
    struct lw_chart chart =
        lw_chart_begin(page, LW_CHART_WIDTH, "Time in MPI, by rank",
                       "A rank that is little in MPI is often the one that the others wait for",
                       lw_plot_marks(&plot));
    lw_chart_key(&chart, LW_INK_BLUE, LW_SYMBOL_SOLID, "elapsed");
    lw_chart_key(&chart, LW_INK_VERMILION, LW_SYMBOL_SOLID,
                 profile->most_threads > 1 ? "in MPI, summed over threads" : "in MPI");
    lw_plot_draw(&plot, &chart);
    if (run > 1)
        lw_chart_note(
            &chart,
            lw_page_text(page, "A point is the median of up to %zu ranks, with their range.", run));
    if (chart.marks & LW_MARK_MISSING)
        lw_chart_keyed_note(&chart, (struct lw_chart_note){LW_INK_BLUE, LW_SYMBOL_CROSS,
                                                           "missing: the rank did not finish"});
    lw_chart_end(&chart);
}

static void add_sizes(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    struct lw_heat heat = {
        "Calls by size",         "Of all ranks",        "calls", "", .adds_up = true,
        .rows.name = "function", .columns.name = "size"};
    for (size_t column = 0; column < LW_MPI_SIZE_COLUMNS; column++)
        lw_heat_label(&heat.columns, lw_mpi_size_headings[column]);
    LW_EACH(function, &profile->functions) {
        if (!function->has_bytes)
            continue;
        const uint32_t row = lw_heat_label(&heat.rows, lw_table_text(page->table, function->name));
        for (uint32_t column = 0; column < LW_MPI_SIZE_COLUMNS; column++)
            if (lw_mpi_calls_of_size(function, column) > 0)
                (void)lw_array_push(
                    &heat.cells,
                    (struct lw_heat_cell){row, column,
                                          .value = (double)lw_mpi_calls_of_size(function, column)});
    }
    lw_heat_add(page, &heat);
}

static void add_share(struct lw_page *page, struct lw_bars *bars, const char *label, double share,
                      enum lw_ink ink)
{
    const char *figure = lw_page_text(page, "%s", lw_format_percent(share).text);
    (void)lw_array_push(
        &bars->all,
        (struct lw_bar){label, figure, lw_page_join(page, label, ": ", figure), share, .ink = ink});
}

void lw_outline_add_mpi_shares(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    const struct lw_mpi_profiles *profiles = outline->report->mpi;
    if (!profiles || profiles->all.count != 1)
        return;
    const struct lw_mpi_profile *profile = profiles->all.items;
    double rest =
        lw_mpi_share(profile, LW_MPI_WHOLE_RUN, profile->regions.items[LW_MPI_WHOLE_RUN].in_mpi);
    if (!isfinite(rest) || profile->functions.count == 0)
        return;
    struct lw_bars bars = {.scale = {"share of the ranks' time", "", .is_fraction = true}};
    if (profile->most_threads <= 1)
        add_share(page, &bars, "outside MPI", 1 - rest, LW_INK_BLUE);
    for (size_t i = 0; i < LW_MIN(profile->functions.count, MOST_BARS); i++) {
        const struct lw_mpi_tally *function = &profile->functions.items[i];
        const double share = lw_mpi_share(profile, LW_MPI_WHOLE_RUN, function->seconds);
        add_share(page, &bars, lw_table_text(page->table, function->name), share, LW_INK_VERMILION);
        rest -= share;
    }
    if (profile->functions.count > MOST_BARS)
        add_share(page, &bars,
                  lw_page_count(page, profile->functions.count - MOST_BARS, "other function",
                                "other functions"),
                  fmax(rest, 0), LW_INK_VERMILION);
    struct lw_chart chart = lw_chart_begin(
        page, LW_WIDE_CHART_WIDTH, "MPI: where the time went",
        lw_page_text(page, "%s, from MPI_Init to MPI_Finalize%s",
                     lw_page_count(page, profile->ranks.count, "rank", "ranks"),
                     profile->most_threads > 1 ? "; time in MPI is summed over threads" : ""),
        0);
    lw_bars_draw(&bars, &chart);
    lw_chart_end(&chart);
}

void lw_outline_add_mpi(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    const size_t count = outline->report->mpi ? outline->report->mpi->all.count : 0;
    size_t shown = 0;
    lw_page_begin(page, LW_SECTION_MPI);
    for (; shown < LW_MIN(count, MOST_LAUNCHES) && lw_page_room(page) > 0; shown++) {
        const struct lw_mpi_profile *profile = &outline->report->mpi->all.items[shown];
        add_heading(page, profile);
        add_tiles(page, profile);
        add_regions(page, profile);
        if (profile->ranks.count > 1)
            add_ranks(page, profile);
        add_sizes(page, profile);
        lw_outline_add_traffic(page, profile);
        add_calls(page, profile);
    }
    if (shown < count)
        lw_page_omit(page, lw_page_text(page,
                                        "These are the first %zu of %zu MPI launches. Choose "
                                        "others with --where, or name their files.",
                                        shown, count));
}
