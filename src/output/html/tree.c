/* The phases of one case as a table, with the other metrics of each beneath it. */
#include "output/html/outline.h"
#include "output/labels.h"
#include "output/report_mpi.h"

enum {
    DEEPEST_INDENT = 24
};

static const struct lw_column_heading headings[] = {
    {"phase", false},     {"where", false},    {"calls", true},    {"median", true},
    {"spread", true},     {"min", true},       {"max", true},      {"share", true},
    {"self", true},       {"imbalance", true}, {"call p50", true}, {"call p99", true},
    {"throughput", true}, {"notes", false}};

struct tree {
    struct lw_outline *outline;
    const struct lw_outline_case *shown;
    struct lw_tabular tabular;
    LW_ARRAY(uint32_t) path, wanted; /* from the top: the last one shown, and the next */
    size_t first_indent;
    bool has_imbalance;
    uint32_t common_marks;    /* of every row; the case's line has them */
    struct lw_intern reasons; /* why figures are missing, as numbered notes */
};

static void add_label(struct tree *tree, size_t depth, const char *style, const char *name)
{
    for (size_t i = 0; i < LW_MIN(depth, DEEPEST_INDENT); i++)
        lw_markup(&tree->tabular.cells, "<i></i>");
    if (style)
        lw_markup(&tree->tabular.cells, "<span class='%s'>%s</span>", style, name);
    else
        lw_markup(&tree->tabular.cells, "%s", name);
}

/* Gives a row to each phase above the figure's that has had none, and starts the figure's own. */
static void add_labels(struct tree *tree, const struct lw_figure *row, bool is_time)
{
    const struct lw_table *table = tree->outline->page.table;
    tree->wanted.count = 0;
    for (uint32_t phase = row->phase; phase != LW_ROOT;
         phase = lw_table_phase(table, phase)->parent)
        (void)lw_array_push(&tree->wanted, phase);
    const size_t depth = tree->wanted.count;
    for (size_t i = 0; i < depth; i++) {
        const uint32_t phase = tree->wanted.items[depth - 1 - i];
        const bool is_own = is_time && i + 1 == depth;
        if (!is_own && i < tree->path.count && tree->path.items[i] == phase)
            continue;
        tree->path.count = i;
        (void)lw_array_push(&tree->path, phase);
        add_label(tree, tree->first_indent + i, is_own ? NULL : "above",
                  lw_table_text(table, lw_table_phase(table, phase)->name));
        for (size_t column = 0; !is_own && column < LW_COUNT_OF(headings); column++)
            lw_tabular_end_cell(&tree->tabular);
    }
    if (!is_time)
        add_label(tree, depth > 0 ? tree->first_indent + depth : 0, "metric",
                  lw_metric_name(table, row->metric));
    else if (depth == 0)
        add_label(tree, 0, NULL, lw_page_phase(&tree->outline->page, row->case_id, LW_ROOT));
}

static bool is_same_group(const struct lw_figure *a, const struct lw_figure *b)
{
    return a->phase == b->phase && a->place == b->place;
}

/* Adds to `marks` those of the rows that it used. */
static const char *throughput_of(struct tree *tree, const struct lw_figure *time, uint32_t *marks)
{
    struct lw_page *page = &tree->outline->page;
    const struct lw_figure *end = tree->shown->placed.items + tree->shown->placed.count;
    const bool is_call = lw_report_is_mpi_call(tree->outline->report, time);
    const char *text = "";
    for (const struct lw_figure *row = time + 1; row < end && is_same_group(row, time); row++) {
        if (!isfinite(row->throughput))
            continue;
        const char *unit = lw_metric_unit(page->table, row->metric);
        /* A call's bytes move outside its time, so they give no rate. */
        text =
            lw_page_join(page, text, ", ",
                         is_call ? lw_page_text(page, "moves %s",
                                                lw_format_quantity((double)row->median, unit).text)
                                 : lw_format_quantity(row->throughput, *unit ? "B/s" : "/s").text);
        *marks |= lw_figure_marks(row);
    }
    return text;
}

/* They stand beside the name, where no narrow window hides them. */
static void add_marks(struct tree *tree, const struct lw_figure *row, uint32_t marks)
{
    struct lw_buffer *cells = &tree->tabular.cells;
    const uint32_t caveats = marks & LW_CAVEATS & ~tree->common_marks;
    lw_buffer_add_text(cells, marks & LW_FLAG_WAITING ? " <small>waiting</small> "
                              : caveats               ? " "
                                                      : "");
    lw_marks_add_badges(cells, caveats);
    if (row->missing)
        lw_markup(cells, "<sup>%u</sup>", lw_intern(&tree->reasons, LW_SPAN_OF(row->missing)) + 1);
    lw_tabular_end_cell(&tree->tabular);
}

static const char *notes_of(struct lw_page *page, const struct lw_figure *row)
{
    const char *unit = lw_metric_unit(page->table, row->metric);
    const char *notes = row->missing && row->samples > 0 ? "missing in part" : "";
    if (row->coverage > 0 && row->coverage < 1)
        notes = lw_page_join(
            page, notes, "; ",
            lw_page_text(page, "counted %s of the time", lw_format_percent(row->coverage).text));
    if (row->low < row->high)
        notes = lw_page_join(page, notes, "; ",
                             lw_page_text(page, "from %s to %s",
                                          lw_format_quantity(row->low, unit).text,
                                          lw_format_quantity(row->high, unit).text));
    return notes;
}

static void add_figures(struct lw_tabular *tabular, const struct lw_figure *row, const char *unit)
{
    lw_tabular_add(tabular, "%s",
                   row->samples > 0 ? lw_format_quantity((double)row->median, unit).text : "–");
    lw_markup(&tabular->cells, "%s", isfinite(row->spread) ? "±" : "");
    lw_tabular_percent(tabular, row->spread);
    lw_tabular_quantity(tabular, row->samples > 1 ? (double)row->min : NAN, unit);
    lw_tabular_quantity(tabular, row->samples > 1 ? (double)row->max : NAN, unit);
}

static void add_row(struct tree *tree, const struct lw_figure *row)
{
    struct lw_page *page = &tree->outline->page;
    struct lw_tabular *tabular = &tree->tabular;
    const char *unit = lw_metric_unit(page->table, row->metric);
    const bool is_time = lw_figure_is_time(page->table, row);
    const bool has_calls = is_time && row->calls > row->samples * row->locations;
    const double share = lw_outline_share(tree->outline, tree->shown, row),
                 own = row->self / (double)row->total;
    uint32_t marks = lw_figure_marks(row);
    const char *throughput = is_time ? throughput_of(tree, row, &marks) : "";
    struct lw_buffer place = {0};
    lw_label_add_place(&place, page->table, row->place, ~0U);
    /* Another tool's times may come without a unit. */
    add_labels(tree, row,
               is_time ||
                   (row->phase != LW_ROOT && lw_metric_is(page->table, row->metric, "time", "")));
    add_marks(tree, row, marks);
    lw_tabular_add(tabular, "%s", lw_page_take(page, &place));
    lw_tabular_add(tabular, "%s", is_time ? lw_format_count(row->calls).text : "");
    add_figures(tabular, row, unit);
    lw_tabular_share(tabular, share);
    lw_tabular_percent(tabular, own < 1 ? share * own : NAN);
    if (isfinite(row->imbalance))
        lw_markup(&tabular->cells, "%s <small>of %s</small>",
                  lw_format_percent(row->imbalance).text, lw_format_count(row->abreast).text);
    lw_tabular_end_cell(tabular);
    lw_tabular_quantity(tabular, has_calls ? row->call.p50 : NAN, unit);
    lw_tabular_quantity(tabular, has_calls ? row->call.p99 : NAN, unit);
    lw_tabular_add(tabular, "%s", throughput);
    lw_tabular_add(tabular, "%s", notes_of(page, row));
    tree->has_imbalance |= isfinite(row->imbalance);
}

static void add_footnotes(const struct tree *tree)
{
    struct lw_page *page = &tree->outline->page;
    if (tree->has_imbalance)
        lw_markup(page->out, "<p class='reasons'>A time is that of the slowest location, and the "
                             "imbalance is how far that lies over their mean.</p>");
    for (uint32_t id = 0; id < lw_intern_count(&tree->reasons) && lw_page_room(page) > 0; id++)
        lw_markup(
            page->out, "<p class='reasons'><sup>%u</sup> %s</p>", id + 1,
            lw_table_text(page->table, *(const uint32_t *)lw_intern_object(&tree->reasons, id)));
}

/* `time` is the last row of time before it. */
static bool has_row(const struct tree *tree, const struct lw_figure *row,
                    const struct lw_figure *time)
{
    const bool is_in_rate =
        time && time->is_selected && is_same_group(row, time) && isfinite(row->throughput);
    return row->is_selected && !is_in_rate && !lw_report_mpi_has(tree->outline->report, row) &&
           !lw_metric_is_cost(tree->outline->page.table, row->metric);
}

size_t lw_outline_add_tree(struct lw_outline *outline, const struct lw_outline_case *shown,
                           size_t most_rows)
{
    const struct lw_table *table = outline->page.table;
    struct tree tree = {outline, shown, .tabular = {headings, .columns = LW_COUNT_OF(headings)},
                        .common_marks = LW_FLAG_EMULATED};
    size_t left_out = 0;
    LW_EACH(row, &shown->placed) {
        tree.first_indent |=
            row->phase == LW_ROOT && row->is_selected && lw_figure_is_time(table, row);
        tree.common_marks &= row->flags;
    }
    /* At the root, other metrics wait until after the tree. */
    for (int is_after = 0; is_after < 2; is_after++) {
        const struct lw_figure *time = NULL;
        LW_EACH(row, &shown->placed) {
            time = lw_figure_is_time(table, row) ? row : time;
            if (!has_row(&tree, row, time) || is_after != (row->phase == LW_ROOT && row != time))
                continue;
            /* The tags of the cells come to about as much as their text. */
            if (tree.tabular.ends.count < most_rows * LW_COUNT_OF(headings) &&
                tree.tabular.cells.size + 5 * tree.tabular.ends.count <
                    lw_page_room(&outline->page))
                add_row(&tree, row);
            else
                left_out++;
        }
    }
    lw_tabular_flush(&tree.tabular, "tree", outline->page.out);
    add_footnotes(&tree);
    lw_intern_free(&tree.reasons);
    lw_array_free(&tree.path);
    lw_array_free(&tree.wanted);
    return left_out;
}
