/* Changes with their intervals: the page of `compare`, and a section of a report. */
#include "output/comparison_cells.h"
#include "output/html/bars.h"
#include "output/html/likeness.h"
#include "output/html/outline.h"

enum {
    MOST_BARS = 24,
    MOST_SIDES = 12,
    OPEN_ROWS = 12,
    /* Of the text parameters across which a report compares. */
    MOST_PARAMETERS = 3,
    MOST_VALUES = 6
};

static const struct {
    enum lw_ink ink;
    enum lw_symbol symbol;
    int urgency;
} verdicts[LW_VERDICTS + 1] = {[LW_SLOWER] = {LW_INK_VERMILION, LW_SYMBOL_SOLID, 4},
                               [LW_FASTER] = {LW_INK_BLUE, LW_SYMBOL_SOLID, 3},
                               [LW_INCONCLUSIVE] = {LW_INK_TEXT, LW_SYMBOL_HOLLOW, 2},
                               [LW_SAME] = {LW_INK_MUTED, LW_SYMBOL_SOLID, 1},
                               [LW_UNMATCHED] = {LW_INK_MUTED, LW_SYMBOL_CROSS, 0}};

/* The findings of one side. */
struct findings {
    const struct lw_finding *items;
    size_t count;
    const struct lw_compared *compared;
    struct lw_likeness likeness;
};

struct cells {
    const char *texts[LW_FINDING_CELLS];
};

static struct cells cells_of(struct lw_page *page, const struct findings *findings,
                             const struct lw_finding *finding)
{
    struct lw_buffer buffers[LW_FINDING_CELLS] = {{0}};
    struct cells cells;
    lw_finding_fill(buffers, findings->compared, finding);
    for (size_t i = 0; i < LW_FINDING_CELLS; i++)
        cells.texts[i] = lw_page_take(page, &buffers[i]);
    cells.texts[LW_CELL_CASE] = lw_likeness_own(&findings->likeness, page, finding->topic.subject);
    return cells;
}

static struct lw_bar bar_of(struct lw_page *page, const struct findings *findings,
                            const struct lw_finding *finding)
{
    const struct cells cells = cells_of(page, findings, finding);
    const char *const *texts = cells.texts;
    const bool is_time = lw_metric_is(page->table, finding->topic.metric, "time", "s");
    const char *label = lw_page_join(
        page, texts[LW_CELL_CASE], " · ",
        finding->topic.phase == LW_ROOT && *texts[LW_CELL_CASE] ? "" : texts[LW_CELL_PHASE]);
    label = lw_page_join(page, label, " · ", is_time ? "" : texts[LW_CELL_METRIC]);
    const char *tip = lw_page_text(
        page, "%s: %s to %s, %s (%s), %s", label, texts[LW_CELL_BASE], texts[LW_CELL_NEXT],
        texts[LW_CELL_CHANGE], *texts[LW_CELL_INTERVAL] ? texts[LW_CELL_INTERVAL] : "no interval",
        texts[LW_CELL_VERDICT]);
    tip = lw_page_join(page, tip, ": ", finding->reason ? finding->reason : "");
    return (struct lw_bar){label,
                           lw_page_join(page, texts[LW_CELL_CHANGE], " ", texts[LW_CELL_VERDICT]),
                           tip,
                           finding->change.fraction,
                           0,
                           finding->low,
                           finding->high,
                           verdicts[finding->verdict].ink,
                           verdicts[finding->verdict].symbol,
                           finding->flags |
                               (isnan(finding->change.fraction) ? LW_MARK_MISSING : 0)};
}

static int compare_urgency(const void *a, const void *b)
{
    const struct lw_finding *x = *(const struct lw_finding *const *)a,
                            *y = *(const struct lw_finding *const *)b;
    const double x_size = fmax(fabs(x->change.fraction), 0),
                 y_size = fmax(fabs(y->change.fraction), 0);
    if (x->verdict != y->verdict)
        return LW_COMPARE(verdicts[y->verdict].urgency, verdicts[x->verdict].urgency);
    if ((x->topic.phase == LW_ROOT) != (y->topic.phase == LW_ROOT))
        return x->topic.phase == LW_ROOT ? -1 : 1;
    return x_size != y_size ? LW_COMPARE(y_size, x_size) : LW_COMPARE(x, y);
}

static const char *name_shared(struct lw_page *page, const struct lw_likeness *likeness)
{
    const bool has_name = !likeness->has_several_benchmarks && likeness->benchmark != LW_NO_ID;
    return lw_page_join(page, has_name ? lw_table_text(page->table, likeness->benchmark) : "", " ",
                        lw_likeness_shared(likeness, page));
}

static void add_chart(struct lw_page *page, const struct findings *findings, const char *heading)
{
    const struct lw_comparison *comparison = findings->compared->comparison;
    LW_ARRAY(const struct lw_finding *) matched = {0};
    LW_EACH(finding, findings)
        if (finding->verdict != LW_UNMATCHED)
            (void)lw_array_push(&matched, finding);
    if (matched.count == 0)
        return;
    if (matched.count > MOST_BARS)
        lw_array_sort(&matched, compare_urgency);
    struct lw_bars bars = {
        {"change from the base", "", .is_fraction = true}, true, .band = comparison->threshold};
    bool has[LW_VERDICTS + 1] = {false}, has_doubtful = false;
    for (size_t i = 0; i < LW_MIN(matched.count, MOST_BARS); i++) {
        (void)lw_array_push(&bars.all, bar_of(page, findings, matched.items[i]));
        has[matched.items[i]->verdict] = true;
        has_doubtful |= matched.items[i]->verdict == LW_INCONCLUSIVE &&
                        (matched.items[i]->low > bars.band || matched.items[i]->high < -bars.band);
    }
    struct lw_chart chart =
        lw_chart_begin(page, LW_WIDE_CHART_WIDTH, heading,
                       lw_page_join(page, name_shared(page, &findings->likeness), " · ",
                                    "changes with their 95% confidence intervals"),
                       lw_bars_marks(&bars));
    for (enum lw_verdict i = 0; i < LW_VERDICTS; i++)
        if (has[i])
            lw_chart_key(&chart, verdicts[i].ink, verdicts[i].symbol,
                         lw_verdict_word(comparison, i));
    if (bars.band > 0)
        lw_chart_key(&chart, LW_INK_MUTED, LW_SYMBOL_PALE_BOX,
                     lw_page_text(page, "within the threshold of %s%%",
                                  lw_format_rounded(bars.band * 100, 6).text));
    lw_bars_draw(&bars, &chart);
    if (has_doubtful)
        lw_chart_note(&chart, "Among many rows one interval may pass the threshold by chance, so a "
                              "verdict asks for more than that.");
    if (matched.count > MOST_BARS)
        lw_chart_note(
            &chart,
            lw_page_text(
                page, "%d of %s: first the %s, then the %s, with wholes before their phases.",
                MOST_BARS, lw_page_count(page, matched.count, "change", "changes"),
                lw_verdict_word(comparison, LW_SLOWER), lw_verdict_word(comparison, LW_FASTER)));
    lw_chart_end(&chart);
    lw_array_free(&matched);
}

static void add_table(struct lw_page *page, const struct findings *findings)
{
    static const struct lw_column_heading headings[LW_FINDING_CELLS] = {
        {"case", false},    {"phase", false}, {"metric", false},      {"base", true},
        {"new", true},      {"change", true}, {"95% interval", true}, {"launches", true},
        {"verdict", false}, {"notes", false}};
    struct lw_tabular tabular = {headings, .columns = LW_FINDING_CELLS};
    const size_t room_bytes = lw_page_room(page) / 2 /
                              LW_MIN(findings->compared->comparison->sides.count - 1, MOST_SIDES);
    size_t count = 0;
    for (; count < findings->count && tabular.cells.size < room_bytes; count++) {
        const struct lw_finding *finding = &findings->items[count];
        const struct cells cells = cells_of(page, findings, finding);
        for (size_t i = 0; i < LW_FINDING_CELLS; i++)
            if (i == LW_CELL_VERDICT &&
                (finding->verdict == LW_SLOWER || finding->verdict == LW_FASTER))
                lw_tabular_add(&tabular, "<b class='%s'>%s</b>", lw_verdict_names[finding->verdict],
                               cells.texts[i]);
            else
                lw_tabular_add(&tabular, "%s", cells.texts[i]);
    }
    lw_buffer_add_text(page->out, findings->count <= OPEN_ROWS ? "<details open>" : "<details>");
    lw_markup(page->out, "<summary>Table of %s <small>%s</small></summary>",
              lw_page_count(page, count, "row", "rows"), name_shared(page, &findings->likeness));
    lw_tabular_flush(&tabular, "list", page->out);
    lw_markup(page->out, "</details>\n");
    if (count < findings->count)
        lw_page_omit(
            page,
            lw_page_text(page, "The table leaves out the last %s; compare --format json has all.",
                         lw_page_count(page, findings->count - count, "row", "rows")));
}

static void add_sides(struct lw_page *page, const struct lw_compared *compared)
{
    const struct lw_finding *all = compared->comparison->findings.items;
    const size_t count = compared->comparison->findings.count;
    size_t left_out = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].side == all[first].side)
            end++;
        if (all[first].side > MOST_SIDES || lw_page_room(page) == 0) {
            left_out++;
            continue;
        }
        struct findings findings = {all + first, end - first, .compared = compared};
        LW_EACH(finding, &findings)
            lw_likeness_add(&findings.likeness, page->table, finding->topic.subject);
        struct lw_buffer heading = {0}, means = {0};
        lw_comparison_add_heading(&heading, compared, all[first].side);
        lw_comparison_add_means(&means, compared, all[first].side);
        add_chart(page, &findings, lw_page_take(page, &heading));
        if (means.size > 0)
            lw_markup(page->out, "<p>%s</p>\n", lw_page_take(page, &means));
        add_table(page, &findings);
        lw_array_free(&findings.likeness.shared);
    }
    if (left_out > 0)
        lw_page_omit(page,
                     lw_page_text(page, "%s left out. Choose sides with --where.",
                                  lw_page_count(page, left_out, "more side is", "more sides are")));
}

static void add_tally(struct lw_page *page, const struct lw_comparison *comparison)
{
    struct lw_buffer tally = {0};
    lw_comparison_add_tally(&tally, comparison);
    lw_markup(page->out, "<p class='lead'>%s</p>\n", lw_page_take(page, &tally));
}

void lw_comparison_write_html(const struct lw_compared *compared, FILE *out)
{
    const struct lw_comparison *comparison = compared->comparison;
    struct lw_page page = {.table = compared->table};
    lw_page_begin(&page, LW_SECTION_SUMMARY);
    lw_page_add_warnings(&page);
    lw_markup(page.out, "<p class='verdict'>Verdict: <b class='%s'>%s</b></p>\n",
              lw_verdict_names[comparison->verdict],
              lw_verdict_word(comparison, comparison->verdict));
    add_tally(&page, comparison);
    lw_page_begin(&page, LW_SECTION_COMPARISON);
    add_sides(&page, compared);
    lw_page_add_provenance(&page);
    struct lw_buffer title = {0};
    if (comparison->sides.count > 2)
        lw_buffer_printf(&title, "Comparison across %s", comparison->sides.division.across);
    else
        lw_comparison_add_heading(&title, compared, 1);
    lw_page_finish(&page, lw_page_take(&page, &title), out);
}

/* Whether a parameter has a few values, all text, and enough launches for each. */
static bool is_worth_comparing(const struct lw_outline *outline, uint32_t name)
{
    const struct lw_table *table = outline->page.table;
    struct lw_intern values = {0};
    bool is_text = true;
    LW_EACH(shown, &outline->cases) {
        size_t count;
        const struct lw_parameter *all =
            lw_table_case_parameters(table, shown->counts->case_id, &count);
        const struct lw_parameter *parameter = lw_parameter_among(all, count, name);
        is_text &= !parameter || parameter->type == LW_VALUE_TEXT;
        if (parameter && shown->counts->launches >= LW_FEWEST_LAUNCHES)
            lw_intern(&values, LW_SPAN_OF(parameter->bits));
    }
    const uint32_t count = lw_intern_count(&values);
    lw_intern_free(&values);
    return is_text && count >= 2 && count <= MOST_VALUES;
}

/* Gives whether there was anything to compare. Doubts stand beside it, and are not the report's. */
static bool add_across(struct lw_outline *outline, uint32_t name)
{
    struct lw_page *page = &outline->page;
    struct lw_table *table = outline->report->table;
    const struct lw_compare_options question = {
        .division.across = lw_table_parameter_name(table, name), .threshold = LW_USUAL_THRESHOLD};
    const struct lw_intern warnings = table->warnings;
    struct lw_comparison comparison;
    struct lw_error error;
    table->warnings = (struct lw_intern){0};
    const bool is_compared =
        lw_compare(&comparison, table, outline->report->selection, &question, &error);
    if (is_compared) {
        lw_markup(page->out, "<h3>Across %s</h3>\n", question.division.across);
        for (uint32_t id = 0; id < LW_MIN(lw_intern_count(&table->warnings), MOST_SIDES); id++)
            lw_markup(page->out, "<p><mark>doubt</mark> %s</p>\n",
                      lw_table_text(table, lw_table_warning(table, id)->message));
        add_tally(page, &comparison);
        add_sides(page, &(struct lw_compared){.table = table, .comparison = &comparison});
    }
    lw_comparison_free(&comparison);
    lw_intern_free(&table->warnings);
    table->warnings = warnings;
    return is_compared;
}

void lw_outline_add_comparisons(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    size_t count = 0, left_out = 0;
    lw_page_begin(page, LW_SECTION_COMPARISON);
    for (uint32_t name = 0; name < lw_intern_count(&page->table->parameter_names); name++) {
        if (!is_worth_comparing(outline, name))
            continue;
        if (count < MOST_PARAMETERS && lw_page_room(page) > 0)
            count += add_across(outline, name);
        else
            left_out++;
    }
    if (left_out > 0)
        lw_page_omit(page, lw_page_text(page, "%s left to lapwing compare --across.",
                                        lw_page_count(page, left_out, "more text parameter is",
                                                      "more text parameters are")));
}
