/*
 * A line for each case, which opens to its phase tree and its repetitions. The lines get room
 * first, then the trees, and then the charts.
 */
#include "output/html/outline.h"

enum {
    MOST_CASES = 5000,
    MOST_OPEN = 4,
    MOST_EAGER = 40,  /* cases whose bodies the browser reads at once */
    ALL_ROWS = 40000, /* over all trees */
    MOST_ROWS = 3000,
    FEWEST_ROWS = 40,
    ALL_CHARTS = 500,
    MOST_CHARTS = 4 /* of one case */
};

struct entry {
    const struct lw_outline_case *shown;
    struct lw_buffer line, body;
};

struct listing {
    struct lw_outline *outline;
    LW_ARRAY(struct entry) entries;
    size_t room_bytes;
    size_t without_tree, without_chart;
    struct lw_groups groups; /* with the warm-up */
    struct lw_intern group_keys;
};

/* Until `leave`, the page writes to `out`, and has the room that the section has left. */
static void enter(struct listing *listing, struct lw_buffer *out)
{
    listing->outline->page.out = out;
    listing->outline->page.allowance_bytes = out->size + listing->room_bytes;
}

static void leave(struct listing *listing)
{
    listing->room_bytes = lw_page_room(&listing->outline->page);
}

static const char *describe_passes(struct lw_page *page, const struct lw_case_counts *counts)
{
    const bool is_repeated = lw_table_case(page->table, counts->case_id)->benchmark != LW_NO_ID;
    const char *text =
        is_repeated ? lw_page_count(page, counts->measured, "repetition", "repetitions") : "";
    if (counts->launches > 1 || !is_repeated)
        text = lw_page_join(page, text, ", ",
                            lw_page_count(page, counts->launches, "launch", "launches"));
    if (counts->warmup > 0)
        text = lw_page_join(page, text, ", ",
                            lw_page_count(page, counts->warmup, "warm-up", "warm-up"));
    return text;
}

/* A benchmark of one case has no heading, so that case's line says it all. */
static void add_name(struct lw_outline *outline, const struct lw_outline_benchmark *benchmark,
                     const struct lw_outline_case *shown)
{
    struct lw_buffer *out = outline->page.out;
    const char *open =
        outline->cases.count <= MOST_OPEN || shown == outline->cases.items ? " open" : "";
    if (benchmark->cases.count == 1) {
        lw_markup(out, "<details class='lone'%s><summary><span><b>%s</b> <small>%s</small> ", open,
                  benchmark->name, benchmark->constants);
        return;
    }
    if (shown == benchmark->cases.items)
        lw_markup(out, "<h3>%s <small>%s</small></h3>\n", benchmark->name, benchmark->constants);
    lw_markup(out, "<details%s><summary><span>%s ", open,
              *shown->name ? shown->name : "(no other parameters)");
}

static void add_line(struct lw_outline *outline, const struct lw_outline_benchmark *benchmark,
                     const struct lw_outline_case *shown)
{
    struct lw_page *page = &outline->page;
    const struct lw_figure *lead = shown->lead;
    add_name(outline, benchmark, shown);
    lw_marks_add_badges(page->out, shown->marks);
    if (shown->counts->failed > 0)
        lw_markup(page->out, "<mark>%s failed</mark> ",
                  lw_format_count(shown->counts->failed).text);
    if (shown->counts->unfinished > 0)
        lw_markup(page->out, "<mark>%s unfinished</mark>",
                  lw_format_count(shown->counts->unfinished).text);
    lw_markup(page->out, "</span><small>%s</small><b>", describe_passes(page, shown->counts));
    if (lead && lead->samples > 0) {
        if (lead->phase != LW_ROOT || !lw_figure_is_time(page->table, lead))
            lw_markup(page->out, "<small>%s</small> ",
                      lw_page_join(page,
                                   lead->phase == LW_ROOT
                                       ? ""
                                       : lw_page_phase(page, lead->case_id, lead->phase),
                                   ": ", lw_metric_name(page->table, lead->metric)));
        lw_markup(
            page->out, "%s",
            lw_format_quantity((double)lead->median, lw_metric_unit(page->table, lead->metric))
                .text);
    }
    lw_markup(page->out, "</b><small>%s</small></summary>",
              lead && isfinite(lead->spread)
                  ? lw_page_text(page, "±%s", lw_format_percent(lead->spread).text)
                  : "");
}

static void add_lines(struct listing *listing)
{
    struct lw_outline *outline = listing->outline;
    const size_t kept_bytes = listing->room_bytes / 2;
    LW_EACH(benchmark, &outline->benchmarks) {
        LW_EACH(shown, &benchmark->cases) {
            if (listing->entries.count == MOST_CASES || listing->room_bytes <= kept_bytes)
                return;
            struct entry entry = {.shown = shown};
            enter(listing, &entry.line);
            add_line(outline, benchmark, shown);
            leave(listing);
            (void)lw_array_push(&listing->entries, entry);
        }
    }
}

static void add_tree(struct listing *listing, struct entry *entry)
{
    struct lw_page *page = &listing->outline->page;
    const size_t most_rows =
        LW_MIN(LW_MAX(ALL_ROWS / listing->entries.count, FEWEST_ROWS), MOST_ROWS);
    if (listing->room_bytes == 0) {
        listing->without_tree++;
        return;
    }
    enter(listing, &entry->body);
    const size_t left_out = lw_outline_add_tree(listing->outline, entry->shown, most_rows);
    if (left_out > 0)
        lw_page_omit(
            page,
            lw_page_text(page, "%s left out. Narrow the report with --phase, --metric or --where.",
                         lw_page_count(page, left_out, "more row is", "more rows are")));
    if (entry->body.size == 0)
        lw_markup(page->out, "<p>Nothing of this case was measured to its end.</p>");
    leave(listing);
}

static void find_groups(struct listing *listing)
{
    struct lw_selection selection = *listing->outline->report->selection;
    selection.with_warmup = true;
    lw_groups_find(&listing->groups, listing->outline->report->table, &selection, 0);
    LW_EACH(group, &listing->groups.all) {
        const uint32_t key[] = {group->case_id, group->phase, group->metric};
        lw_intern(&listing->group_keys, LW_SPAN_OF(key));
    }
}

/* The largest phase at the top of the tree that comes after `last`. */
static const struct lw_figure *next_largest(const struct lw_table *table,
                                            const struct lw_outline_case *shown,
                                            const struct lw_figure *last)
{
    const struct lw_figure *best = NULL;
    LW_EACH(row, &shown->merged)
        if (row != shown->lead && row->is_selected && row->metric == shown->lead->metric &&
            row->phase != LW_ROOT && lw_table_phase(table, row->phase)->parent == LW_ROOT &&
            row->samples > 0 &&
            (last == shown->lead || row->sum < last->sum ||
             (row->sum == last->sum && row > last)) &&
            (!best || row->sum > best->sum))
            best = row;
    return best;
}

static void add_charts(struct listing *listing, struct entry *entry, size_t most)
{
    const struct lw_outline_case *shown = entry->shown;
    const struct lw_figure *row = shown->lead;
    enter(listing, &entry->body);
    for (size_t i = 0; row && i < most; i++) {
        const uint32_t key[] = {row->case_id, row->phase, row->metric};
        const uint32_t id = lw_intern_find(&listing->group_keys, LW_SPAN_OF(key));
        if (id != LW_NO_ID)
            lw_outline_add_spread(listing->outline, shown, &listing->groups.all.items[id]);
        row = next_largest(listing->outline->page.table, shown, row);
    }
    leave(listing);
}

static void add_all_charts(struct listing *listing)
{
    const size_t each = listing->entries.count * MOST_CHARTS <= ALL_CHARTS / 2 ? MOST_CHARTS : 1;
    size_t count = 0;
    find_groups(listing);
    LW_EACH(entry, &listing->entries) {
        if (entry->shown->counts->measured + entry->shown->counts->warmup < 2)
            continue;
        if (count++ < ALL_CHARTS && listing->room_bytes > 0)
            add_charts(listing, entry, each);
        else
            listing->without_chart++;
    }
}

static void add_omissions(const struct listing *listing)
{
    struct lw_page *page = &listing->outline->page;
    const size_t unlisted = listing->outline->cases.count - listing->entries.count;
    const struct {
        size_t count;
        const char *what;
    } kinds[] = {{listing->without_chart, "the chart of repetitions"},
                 {listing->without_tree, "the table"},
                 {unlisted, "all"}};
    const char *text = "";
    for (size_t i = 0; i < LW_COUNT_OF(kinds); i++)
        if (kinds[i].count > 0)
            text = lw_page_join(page, text, ", and ",
                                lw_page_text(page, "%s of the last %s", kinds[i].what,
                                             lw_page_count(page, kinds[i].count, "case", "cases")));
    if (*text)
        lw_page_omit(
            page,
            lw_page_text(
                page,
                "To stay small, this page leaves out %s. Choose cases with --where or --benchmark.",
                text));
}

void lw_outline_add_cases(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    if (outline->cases.count == 0)
        return;
    lw_page_begin(page, LW_SECTION_CASES);
    struct listing listing = {outline, .room_bytes = lw_page_room(page)};
    add_lines(&listing);
    LW_EACH(entry, &listing.entries)
        add_tree(&listing, entry);
    add_all_charts(&listing);
    lw_page_begin(page, LW_SECTION_CASES);
    add_omissions(&listing);
    lw_markup(page->out, "<div class='cases'>");
    LW_EACH(entry, &listing.entries) {
        /*
         * A browser that runs the script passes over <noscript>, which is read when it is opened.
         */
        const bool is_late = entry - listing.entries.items >= MOST_EAGER;
        lw_buffer_printf(page->out, "%s<div>%s%s%s</div></details>\n", lw_buffer_text(&entry->line),
                         is_late ? "<noscript>" : "", lw_buffer_text(&entry->body),
                         is_late ? "</noscript>" : "");
        lw_buffer_free(&entry->line);
        lw_buffer_free(&entry->body);
    }
    lw_markup(page->out, "</div>\n");
    lw_array_free(&listing.entries);
    lw_groups_free(&listing.groups);
    lw_intern_free(&listing.group_keys);
}
