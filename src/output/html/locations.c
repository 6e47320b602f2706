/* Heat maps of cores by laps, and of the locations that --by keeps apart by phases. */
#include "output/html/heat.h"
#include "output/html/outline.h"
#include "output/labels.h"

enum {
    CORE_AXES = 1 << LW_AXIS_CORE | 1 << LW_AXIS_LANE,
    MOST_MAPS = 8,
    MOST_PHASES = 24
};

struct tally {
    size_t found, drawn; /* maps */
};

struct column {
    uint32_t phase, order, marks;
    double sum;
};

/* Some rows of one case: those of one metric, and for cores those of one device. */
struct sheet {
    struct lw_outline *outline;
    const struct lw_outline_case *shown;
    struct lw_case_rows rows;
    uint32_t axes, metric, device;
    LW_ARRAY(struct column) columns;
};

static uint32_t device_of(const struct sheet *sheet, const struct lw_figure *row)
{
    return sheet->axes == CORE_AXES
               ? lw_table_location(sheet->outline->page.table, row->place)->on[LW_AXIS_DEVICE]
               : 0;
}

static bool is_placed(const struct sheet *sheet, const struct lw_figure *row)
{
    const struct lw_location *place = lw_table_location(sheet->outline->page.table, row->place);
    for (int axis = 0; axis < LW_AXES; axis++)
        if (sheet->axes >> axis & 1 && place->on[axis] != LW_NO_ID)
            return row->is_selected;
    return false;
}

static bool belongs(const struct sheet *sheet, const struct lw_figure *row)
{
    return row->metric == sheet->metric && is_placed(sheet, row) &&
           device_of(sheet, row) == sheet->device;
}

/* Seconds if every location has them, else cycles, else whatever comes first. */
static void choose_metric(struct sheet *sheet, const struct lw_figure *first)
{
    const struct lw_table *table = sheet->outline->page.table;
    uint32_t time = LW_NO_ID, cycles = LW_NO_ID;
    bool lacks_time = false;
    LW_EACH(row, &sheet->rows) {
        if (!is_placed(sheet, row) || device_of(sheet, row) != sheet->device)
            continue;
        time = lw_figure_is_time(table, row) ? row->metric : time;
        lacks_time |= lw_figure_is_time(table, row) && row->missing;
        cycles = lw_metric_is(table, row->metric, "cycles", "") ? row->metric : cycles;
    }
    sheet->metric = cycles != LW_NO_ID && (lacks_time || time == LW_NO_ID) ? cycles
                    : time != LW_NO_ID                                     ? time
                                                                           : first->metric;
}

/*
 * A repetition that a thread sat out counts as 0, or a rare helper would look as busy as any. A
 * node or device that had only some of the launches did not sit the others out.
 */
static bool counts_absence(const struct sheet *sheet)
{
    return sheet->axes == CORE_AXES ||
           !(sheet->axes & ~(1U << LW_AXIS_THREAD | 1U << LW_AXIS_PROCESS));
}

static double value_of(const struct sheet *sheet, const struct lw_figure *row)
{
    if (sheet->axes == CORE_AXES)
        return lw_figure_location_mean(row);
    const uint32_t kind = lw_table_metric(sheet->outline->page.table, row->metric)->kind;
    const bool adds_up = (kind == LW_KIND_DURATION || kind == LW_KIND_COUNT) && !row->missing &&
                         counts_absence(sheet);
    const uint64_t repetitions = sheet->shown->counts->measured;
    return (double)(adds_up && row->samples > 0 && row->samples < repetitions
                        ? row->sum / (long double)repetitions
                        : row->mean);
}

static int compare_sums(const void *a, const void *b)
{
    const struct column *x = a, *y = b;
    return x->sum != y->sum ? LW_COMPARE(y->sum, x->sum) : LW_COMPARE(x->order, y->order);
}

static int compare_orders(const void *a, const void *b)
{
    return LW_COMPARE(((const struct column *)a)->order, ((const struct column *)b)->order);
}

/* Keeps the largest, and gives the number of all. */
static size_t find_columns(struct sheet *sheet)
{
    struct column *last = NULL;
    LW_EACH(row, &sheet->rows) {
        if (!belongs(sheet, row))
            continue;
        if (!last || last->phase != row->phase) {
            (void)lw_array_push(
                &sheet->columns,
                (struct column){.phase = row->phase, .order = (uint32_t)sheet->columns.count});
            last = &sheet->columns.items[sheet->columns.count - 1];
        }
        last->sum += isfinite(value_of(sheet, row)) ? value_of(sheet, row) : 0;
        last->marks |= row->flags;
    }
    const size_t count = sheet->columns.count;
    lw_array_sort(&sheet->columns, compare_sums);
    sheet->columns.count = LW_MIN(count, MOST_PHASES);
    lw_array_sort(&sheet->columns, compare_orders);
    return count;
}

/* Phases with one parent go by their own names, and the subtitle has the parent. */
static const char *label_columns(const struct sheet *sheet, struct lw_heat *heat)
{
    struct lw_page *page = &sheet->outline->page;
    uint32_t parent = lw_table_phase(page->table, sheet->columns.items->phase)->parent;
    LW_EACH(column, &sheet->columns)
        if (column->phase == LW_ROOT ||
            lw_table_phase(page->table, column->phase)->parent != parent)
            parent = LW_ROOT;
    LW_EACH(column, &sheet->columns) {
        const char *name =
            parent == LW_ROOT
                ? lw_page_phase(page, sheet->shown->counts->case_id, column->phase)
                : lw_table_text(page->table, lw_table_phase(page->table, column->phase)->name);
        lw_heat_label(&heat->columns,
                      lw_page_join(page, name, " ", column->marks & LW_FLAG_WAITING ? "†" : ""));
        if (column->marks & LW_FLAG_WAITING)
            heat->note = "† Time spent waiting for another core.";
    }
    return parent == LW_ROOT ? "" : lw_page_text(page, "inside %s", lw_page_phase(page, 0, parent));
}

static int compare_places(const void *a, const void *b, void *table)
{
    return lw_places_compare(table, *(const uint32_t *)a, *(const uint32_t *)b);
}

/* The axes on which the places differ, or else those that they have. */
static uint32_t telling_axes(const struct sheet *sheet, const uint32_t *places, size_t count)
{
    const struct lw_table *table = sheet->outline->page.table;
    uint32_t present = 0, differing = 0;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < LW_AXES; axis++) {
            const uint32_t on = lw_table_location(table, places[i])->on[axis];
            present |= (uint32_t)(on != LW_NO_ID) << axis;
            differing |= (uint32_t)(on != lw_table_location(table, places[0])->on[axis]) << axis;
        }
    }
    return differing ? differing : present & sheet->axes;
}

/* Fills `places` in the order of the rows. One axis alone has its name on the side, and bare
 * values. */
static void label_rows(const struct sheet *sheet, struct lw_heat *heat, struct lw_intern *places)
{
    struct lw_page *page = &sheet->outline->page;
    LW_ARRAY(uint32_t) sorted = {0};
    LW_EACH(row, &sheet->rows)
        if (belongs(sheet, row) && lw_intern(places, LW_SPAN_OF(row->place)) == sorted.count)
            (void)lw_array_push(&sorted, row->place);
    const uint32_t used = telling_axes(sheet, sorted.items, sorted.count);
    if (sorted.count > 1)
        qsort_r(sorted.items, sorted.count, sizeof *sorted.items, compare_places,
                sheet->outline->report->table);
    const bool has_one_axis = __builtin_popcount(used) == 1;
    heat->rows.name = has_one_axis ? lw_axis_names[__builtin_ctz(used)] : "location";
    lw_intern_free(places);
    LW_EACH(place, &sorted) {
        struct lw_buffer label = {0};
        if (has_one_axis)
            lw_value_add(&label,
                         lw_table_place(page->table, *place, (enum lw_axis)__builtin_ctz(used)));
        else
            lw_label_add_place(&label, page->table, *place, used);
        lw_intern(places, LW_SPAN_OF(*place));
        lw_heat_label(&heat->rows, lw_page_take(page, &label));
    }
    lw_array_free(&sorted);
}

/* Gives whether a cell stands for several locations. */
static bool fill(const struct sheet *sheet, struct lw_heat *heat)
{
    struct lw_intern places = {0};
    bool is_merged = false;
    label_rows(sheet, heat, &places);
    LW_EACH(row, &sheet->rows) {
        uint32_t column = 0;
        while (column < sheet->columns.count && sheet->columns.items[column].phase != row->phase)
            column++;
        if (column == sheet->columns.count || !belongs(sheet, row))
            continue;
        (void)lw_array_push(&heat->cells, (struct lw_heat_cell){
                                              lw_intern_find(&places, LW_SPAN_OF(row->place)),
                                              column, value_of(sheet, row), lw_figure_marks(row)});
        heat->missing =
            row->missing ? lw_table_text(sheet->outline->page.table, row->missing) : heat->missing;
        is_merged |= row->locations > 1;
    }
    lw_intern_free(&places);
    return is_merged;
}

static void add_sheet(struct sheet *sheet)
{
    struct lw_page *page = &sheet->outline->page;
    const bool has_cores = sheet->axes == CORE_AXES;
    const size_t phases = find_columns(sheet);
    if (phases == 0)
        return;
    struct lw_heat heat = {.name = lw_metric_name(page->table, sheet->metric),
                           .unit = lw_metric_unit(page->table, sheet->metric),
                           .columns.name = has_cores ? "lap" : "phase"};
    const char *inside = label_columns(sheet, &heat);
    const bool is_merged = fill(sheet, &heat);
    heat.title = lw_page_join(
        page,
        has_cores && sheet->device != LW_NO_ID ? lw_table_text(page->table, sheet->device) : "",
        ": ", lw_page_text(page, "%s by %s and %s", heat.name, heat.rows.name, heat.columns.name));
    heat.subtitle = lw_page_text(
        page, "%s · mean per %s%s",
        lw_page_join(page, lw_outline_title(sheet->outline, sheet->shown), ", ", inside),
        lw_table_case(page->table, sheet->shown->counts->case_id)->benchmark == LW_NO_ID
            ? "launch"
            : "repetition",
        is_merged && has_cores  ? ", and over the locations in each row"
        : counts_absence(sheet) ? ""
                                : " that had it");
    if (phases > MOST_PHASES)
        heat.note = lw_page_join(page, heat.note ? heat.note : "", " ",
                                 lw_page_text(page, "The largest %d of %s.", MOST_PHASES,
                                              lw_page_count(page, phases, "phase", "phases")));
    lw_heat_add(page, &heat);
    lw_array_free(&sheet->columns);
}

/* A map of one row would say no more than the tree. `first` is the device's first row. */
static bool has_several_places(const struct sheet *sheet, const struct lw_figure *first)
{
    LW_EACH(row, &sheet->rows)
        if (row->place != first->place && is_placed(sheet, row) &&
            device_of(sheet, row) == sheet->device)
            return true;
    return false;
}

static void add_maps(struct lw_outline *outline, const struct lw_figures *figures, uint32_t axes,
                     struct tally *tally)
{
    LW_EACH(shown, &outline->cases) {
        struct sheet sheet = {outline, shown, lw_case_rows_of(figures, shown->counts->case_id),
                              .axes = axes};
        struct lw_intern devices = {0};
        LW_EACH(row, &sheet.rows) {
            const uint32_t known = lw_intern_count(&devices);
            sheet.device = device_of(&sheet, row);
            if (!is_placed(&sheet, row) || lw_intern(&devices, LW_SPAN_OF(sheet.device)) < known)
                continue;
            if (!has_several_places(&sheet, row))
                continue;
            if (tally->found++ >= MOST_MAPS || lw_page_room(&outline->page) == 0)
                continue;
            choose_metric(&sheet, row);
            add_sheet(&sheet);
            tally->drawn++;
        }
        lw_intern_free(&devices);
    }
}

static bool has_cores(const struct lw_table *table)
{
    for (uint32_t id = 0; id < lw_intern_count(&table->locations); id++)
        if (lw_table_location(table, id)->on[LW_AXIS_CORE] != LW_NO_ID ||
            lw_table_location(table, id)->on[LW_AXIS_LANE] != LW_NO_ID)
            return true;
    return false;
}

void lw_outline_add_locations(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    const struct lw_report *report = outline->report;
    const uint32_t by = report->figures->by;
    struct tally tally = {0};
    lw_page_begin(page, LW_SECTION_LOCATIONS);
    if (by & ~(uint32_t)(CORE_AXES | (by & CORE_AXES ? 1 << LW_AXIS_DEVICE : 0)))
        add_maps(outline, report->figures, by, &tally);
    if (has_cores(page->table)) {
        struct lw_figures figures;
        lw_figures_find(&figures, report->table, report->selection,
                        1 << LW_AXIS_RANK | 1 << LW_AXIS_DEVICE |
                            (by & CORE_AXES ? by & CORE_AXES : CORE_AXES));
        add_maps(outline, &figures, CORE_AXES, &tally);
        lw_figures_free(&figures);
    }
    if (tally.drawn < tally.found)
        lw_page_omit(
            page,
            lw_page_text(
                page, "These are the first %zu of %s. Choose others with --where or --benchmark.",
                tally.drawn, lw_page_count(page, tally.found, "map", "maps")));
}
