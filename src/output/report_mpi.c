#include "output/report_mpi.h"

#include "base/quantity.h"
#include "output/labels.h"
#include "output/report_traffic.h"
#include "table/fold.h"

#include <math.h>

enum {
    MOST_LAUNCHES = 3,
    MOST_LISTED_RANKS = 16
};

bool lw_report_mpi_has(const struct lw_report *report, const struct lw_figure *figure)
{
    const struct lw_table *table = report->table;
    if (!report->mpi || report->mpi->all.count == 0 || report->figures->by != 0 ||
        !report->mpi->is_region[figure->phase])
        return false;
    const struct lw_span metric =
        lw_intern_key(&table->texts, lw_table_metric(table, figure->metric)->name);
    const char *phase = lw_table_text(table, lw_table_phase(table, figure->phase)->name);
    int direction;
    const struct lw_span link = lw_mpi_link_of(metric, &direction);
    if (link.size > 0) {
        const struct lw_mpi_link_row row = {figure->case_id, figure->phase,
                                            lw_intern_find(&table->texts, link),
                                            (uint32_t)direction};
        return row.link != LW_NO_ID &&
               lw_intern_find(&report->mpi->other_readings, LW_SPAN_OF(row)) == LW_NO_ID;
    }
    return lw_span_is(metric, LW_MPI_ELAPSED_METRIC) || lw_span_starts_with(metric, "mpi:rank-") ||
           (strcmp(phase, LW_MPI_OUTSIDE) == 0 && lw_span_is(metric, "time"));
}

bool lw_report_is_mpi_call(const struct lw_report *report, const struct lw_figure *figure)
{
    return lw_phase_is_mpi_call(report->table, figure->phase) &&
           lw_intern_find(&report->table->texts, lw_span("mpi_ranks")) != LW_NO_ID;
}

const char *lw_mpi_region_name(const struct lw_table *table, const struct lw_mpi_profile *profile,
                               uint32_t region)
{
    return region == LW_MPI_WHOLE_RUN ? "(whole run)"
                                      : lw_table_text(table, profile->regions.items[region].name);
}

bool lw_mpi_is_idle(const struct lw_mpi_traffic *traffic)
{
    return !(traffic->bytes[LW_MPI_SENT] > 0) && !(traffic->bytes[LW_MPI_RECEIVED] > 0) &&
           !traffic->missing && !(traffic->flags & LW_FLAG_SATURATED);
}

void lw_mpi_add_launch(struct lw_buffer *out, const struct lw_table *table,
                       const struct lw_mpi_profile *profile)
{
    const struct lw_launch *launch = &table->launches.items[profile->launch];
    if (table->launches.count > 1)
        lw_buffer_printf(out, "launch %s", lw_table_text(table, launch->name));
    lw_label_add_parameters(out, table, launch->parameters);
    if (lw_table_fact(table, profile->launch, "left_out"))
        lw_buffer_add_text(out, " (left out of the sweep's figures)");
}

static struct lw_number_text seconds(double value)
{
    return lw_format_quantity(value, "s");
}

static void add_heading(struct lw_mpi_page *page)
{
    const struct lw_mpi_profile *profile = page->profile;
    const char *library = lw_table_fact(page->table, profile->launch, "mpi_library");
    struct lw_buffer launch = {0};
    lw_mpi_add_launch(&launch, page->table, profile);
    lw_mpi_page_title(page, "MPI", "%s of %s rank%s on %s node%s%s%.60s%s%s",
                      profile->absent.count ? lw_format_count(profile->ranks.count).text
                                            : "profile",
                      lw_format_count(profile->size).text, profile->size == 1 ? "" : "s",
                      lw_format_count(profile->nodes.count).text,
                      profile->nodes.count == 1 ? "" : "s", library ? ", " : "",
                      library ? library : "", launch.size > 0 ? ", " : "", lw_buffer_text(&launch));
    lw_buffer_free(&launch);
}

static void add_summary(struct lw_mpi_page *page)
{
    const struct lw_mpi_profile *profile = page->profile;
    const struct lw_mpi_region *whole = &profile->regions.items[LW_MPI_WHOLE_RUN];
    const double share = lw_mpi_share(profile, LW_MPI_WHOLE_RUN, whole->in_mpi);
    if (profile->unfinished.count > 0 || isnan(whole->max)) {
        lw_mpi_page_note(
            page, LW_STYLE_YELLOW,
            "Not every rank got through MPI_Finalize, so times are cut short and shares unknown.");
        return;
    }
    lw_mpi_page_note(page, LW_STYLE_PLAIN,
                     "%s elapsed between MPI_Init (%s) and MPI_Finalize (%s)%s.",
                     seconds(whole->max).text, seconds(profile->init_seconds).text,
                     seconds(profile->finalize_seconds).text,
                     profile->has_warmup ? ", warm-up passes included" : "");
    if (profile->most_threads > 1 && isfinite(share))
        lw_mpi_page_note(
            page, LW_STYLE_PLAIN,
            "%s of the ranks' time is in MPI. Time in MPI is summed over threads, up to %u a rank.",
            lw_format_percent(share).text, profile->most_threads);
    else if (isfinite(share))
        lw_mpi_page_note(page, LW_STYLE_PLAIN, "%s of the ranks' time is in MPI.",
                         lw_format_percent(share).text);
    if (isfinite(whole->imbalance))
        lw_mpi_page_note(page, LW_STYLE_PLAIN,
                         "Imbalance: the busiest rank spends %s longer outside MPI than the mean.",
                         lw_format_percent(whole->imbalance).text);
}

static void add_regions(struct lw_mpi_page *page)
{
    const struct lw_mpi_profile *profile = page->profile;
    if (!profile->has_regions && profile->unfinished.count > 0)
        return;
    lw_mpi_page_title(page, "Regions", "time over the nodes");
    lw_mpi_page_headings(
        page, 1, (const char *[]){"region", "min", "mean", "max", "in MPI", "imbalance", "", NULL});
    for (uint32_t id = profile->unfinished.count > 0;
         id < (profile->has_regions ? profile->regions.count : 1); id++) {
        const struct lw_mpi_region *region = &profile->regions.items[id];
        lw_grid_add(&page->grid, LW_STYLE_PLAIN, lw_mpi_region_name(page->table, profile, id));
        lw_mpi_page_quantity(page, region->min, "s");
        lw_mpi_page_quantity(page, region->mean, "s");
        lw_mpi_page_quantity(page, region->max, "s");
        lw_mpi_page_percent(page, lw_mpi_share(profile, id, region->in_mpi));
        lw_mpi_page_percent(page, region->imbalance);
        struct lw_buffer note = {0};
        if (region->absent.count > 0) {
            lw_buffer_add_text(&note, "not entered by ");
            lw_ranges_write(&region->absent, "rank", &note);
        }
        lw_grid_add(&page->grid, LW_STYLE_YELLOW, lw_buffer_text(&note));
        lw_grid_end_row(&page->grid);
        lw_buffer_free(&note);
    }
    lw_mpi_page_flush(page);
}

static void add_rank(struct lw_mpi_page *page, const struct lw_mpi_rank *rank, const char *note)
{
    lw_grid_add(&page->grid, LW_STYLE_PLAIN, lw_format_amount(rank->rank).text);
    lw_grid_add(&page->grid, LW_STYLE_PLAIN,
                lw_table_text(page->table, page->profile->nodes.items[rank->node].name));
    lw_mpi_page_quantity(page, rank->is_finished ? rank->elapsed : NAN, "s");
    lw_mpi_page_quantity(page, rank->in_mpi, "s");
    const bool has_share = rank->is_finished && !page->profile->is_reading_costly;
    lw_mpi_page_percent(page, has_share ? rank->in_mpi / rank->elapsed : NAN);
    lw_grid_add(&page->grid, rank->is_finished ? LW_STYLE_DIM : LW_STYLE_YELLOW,
                rank->is_finished ? note : "unfinished");
    lw_grid_end_row(&page->grid);
}

static void add_ranks(struct lw_mpi_page *page)
{
    const struct lw_mpi_profile *profile = page->profile;
    if (profile->ranks.count < 2)
        return;
    const struct lw_mpi_rank *least = profile->ranks.items, *most = least;
    lw_mpi_page_title(page, "Ranks", "%s",
                      profile->most_threads > 1 ? "time in MPI summed over threads" : "");
    lw_mpi_page_headings(page, 2,
                         (const char *[]){"rank", "node", "elapsed", "in MPI", "share", "", NULL});
    LW_EACH(rank, &profile->ranks) {
        least = rank->in_mpi < least->in_mpi ? rank : least;
        most = rank->in_mpi > most->in_mpi ? rank : most;
        if (profile->ranks.count <= MOST_LISTED_RANKS)
            add_rank(page, rank, "");
    }
    if (profile->ranks.count > MOST_LISTED_RANKS) {
        add_rank(page, least, "the least in MPI");
        add_rank(page, most, "the most in MPI");
    }
    lw_mpi_page_flush(page);
}

bool lw_mpi_counts_posted_room(const char *function)
{
    return lw_span_starts_with(lw_span(function), "MPI_Irecv") ||
           lw_span_starts_with(lw_span(function), "MPI_Imrecv");
}

static void add_functions(struct lw_mpi_page *page)
{
    const struct lw_mpi_profile *profile = page->profile;
    if (profile->functions.count == 0)
        return;
    lw_mpi_page_title(page, "Calls", "of all ranks%s",
                      profile->most_threads > 1 ? "; time summed over threads" : "");
    lw_mpi_page_headings(page, 1,
                         (const char *[]){"function", "calls", "mean rank", "slowest rank", "share",
                                          "bytes", "", NULL});
    LW_EACH(function, &profile->functions) {
        const char *name = lw_table_text(page->table, function->name);
        lw_grid_add(&page->grid, LW_STYLE_PLAIN, name);
        lw_mpi_page_count(page, function->calls);
        lw_mpi_page_quantity(page, function->seconds / (double)profile->ranks.count, "s");
        lw_mpi_page_quantity(page, function->slowest, "s");
        lw_mpi_page_percent(page, lw_mpi_share(profile, LW_MPI_WHOLE_RUN, function->seconds));
        lw_mpi_page_quantity(page, function->has_bytes ? (double)function->bytes : NAN, "B");
        lw_grid_add(&page->grid, LW_STYLE_DIM, lw_mpi_counts_posted_room(name) ? "as posted" : "");
        lw_grid_end_row(&page->grid);
    }
    lw_mpi_page_flush(page);
}

const char *const lw_mpi_size_headings[LW_MPI_SIZE_COLUMNS] = {
    "0 B", "<64 B", "<1 KiB", "<16 KiB", "<256 KiB", "<4 MiB", "<64 MiB", "larger"};

uint64_t lw_mpi_calls_of_size(const struct lw_mpi_tally *function, size_t column)
{
    /* The first size class of each column, and the end of the last. */
    static const size_t starts[] = {0, 1, 7, 11, 15, 19, 23, 27, LW_MPI_SIZE_CLASSES};
    uint64_t calls = 0;
    for (size_t i = starts[column]; i < starts[column + 1]; i++)
        calls += function->sizes[i];
    return calls;
}

static void add_sizes(struct lw_mpi_page *page)
{
    bool is_started = false;
    LW_EACH(function, &page->profile->functions) {
        if (!function->has_bytes)
            continue;
        if (!is_started) {
            lw_mpi_page_title(page, "Sizes", "calls");
            const char *headings[LW_MPI_SIZE_COLUMNS + 2] = {"function"};
            memcpy(headings + 1, lw_mpi_size_headings, sizeof lw_mpi_size_headings);
            lw_mpi_page_headings(page, 1, headings);
        }
        is_started = true;
        lw_grid_add(&page->grid, LW_STYLE_PLAIN, lw_table_text(page->table, function->name));
        for (size_t column = 0; column < LW_MPI_SIZE_COLUMNS; column++)
            lw_mpi_page_count(page, lw_mpi_calls_of_size(function, column));
        lw_grid_end_row(&page->grid);
    }
    lw_mpi_page_flush(page);
}

void lw_report_add_mpi(const struct lw_report *report, struct lw_buffer *out)
{
    const size_t count = report->mpi ? report->mpi->all.count : 0;
    struct lw_mpi_page page = {.table = report->table, .colour = report->colour, .out = out};
    for (size_t i = 0; i < LW_MIN(count, MOST_LAUNCHES); i++) {
        page.profile = &report->mpi->all.items[i];
        add_heading(&page);
        add_summary(&page);
        add_regions(&page);
        add_ranks(&page);
        add_functions(&page);
        add_sizes(&page);
        lw_report_add_traffic(&page);
    }
    if (count > MOST_LAUNCHES)
        lw_mpi_page_title(
            &page, "MPI",
            "%zu more launches: choose with --where, name the files of one, or use --format json",
            count - MOST_LAUNCHES);
    lw_grid_free(&page.grid);
}
