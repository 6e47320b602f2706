#include "output/html/heat.h"

#define WIDEST_LABEL 150.0
#define WIDEST_TIP_LABEL 600.0
#define SLANT 0.71 /* the height of a slanted label, for its width */

enum {
    MOST_BLOCKS = 64, /* along one side */
    KEY_STEPS = 40
};

struct block {
    double value;
    uint32_t values, marks;
};

/* One side as it is drawn. */
struct band {
    const struct lw_heat_side *side;
    uint32_t run, count; /* rows or columns in a block, and blocks */
    const char *labels[MOST_BLOCKS];
    double widest, start, step;
};

struct map {
    const struct lw_heat *heat;
    struct band rows, columns;
    struct block *blocks;
    struct lw_scale scale;
    struct lw_chart chart;
};

uint32_t lw_heat_label(struct lw_heat_side *side, const char *label)
{
    (void)lw_array_push(&side->labels, label);
    return side->count++;
}

/* Along viridis, whose lightness rises evenly, so it also reads in grey. */
static struct lw_number_text colour_at(double fraction)
{
    static const uint8_t stops[][3] = {{68, 1, 84},    {71, 45, 123},  {59, 82, 139},
                                       {44, 114, 142}, {33, 145, 140}, {40, 174, 128},
                                       {94, 201, 98},  {173, 220, 48}, {253, 231, 37}};
    const size_t last = LW_COUNT_OF(stops) - 1;
    const double place = fmin(fmax(fraction, 0), 1) * (double)last;
    const size_t stop = LW_MIN((size_t)place, last - 1);
    unsigned colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour = colour << 8 |
                 (unsigned)lround(stops[stop][i] +
                                  (place - (double)stop) * (stops[stop + 1][i] - stops[stop][i]));
    struct lw_number_text text;
    snprintf(text.text, sizeof text.text, "#%06x", colour);
    return text;
}

static const char *label_at(struct lw_page *page, const struct lw_heat_side *side, uint32_t index,
                            double width)
{
    return side->labels.count > 0 ? lw_label_fit(page, side->labels.items[index], width)
                                  : lw_page_text(page, "%u", index);
}

static struct band divide(struct lw_page *page, const struct lw_heat_side *side)
{
    /* Blocks of a power of two mostly keep a node's ranks or a core's lanes whole. */
    struct band band = {side, .run = 1};
    while ((side->count - 1) / band.run >= MOST_BLOCKS)
        band.run *= 2;
    band.count = (side->count - 1) / band.run + 1;
    for (uint32_t i = 0; i < band.count; i++) {
        band.labels[i] = label_at(page, side, i * band.run, WIDEST_LABEL);
        band.widest = fmax(band.widest, lw_label_width(band.labels[i]));
    }
    return band;
}

static const char *name_block(struct lw_page *page, const struct band *band, uint32_t block)
{
    const uint32_t first = block * band->run;
    const uint32_t last = first + LW_MIN(band->run - 1, band->side->count - 1 - first);
    return lw_page_text(page, "%s %s%s%s", band->side->name,
                        label_at(page, band->side, first, WIDEST_TIP_LABEL),
                        last > first ? "–" : "",
                        last > first ? label_at(page, band->side, last, WIDEST_TIP_LABEL) : "");
}

/* Gives the marks of all cells. */
static uint32_t gather(struct map *map)
{
    uint32_t marks = 0;
    LW_EACH(cell, &map->heat->cells) {
        struct block *block = &map->blocks[cell->row / map->rows.run * map->columns.count +
                                           cell->column / map->columns.run];
        block->marks |= (cell->marks & LW_CAVEATS) | (isfinite(cell->value) ? 0 : LW_MARK_MISSING);
        marks |= block->marks;
        if (!isfinite(cell->value))
            continue;
        if (block->values++ == 0 || map->heat->adds_up)
            block->value += cell->value;
        else
            block->value = fmax(block->value, cell->value);
    }
    return marks;
}

static void lay_out(struct map *map)
{
    struct lw_chart *chart = &map->chart;
    struct band *rows = &map->rows, *columns = &map->columns;
    const bool is_square = rows->side->labels.count + columns->side->labels.count == 0;
    columns->start = ceil(LW_CHART_MARGIN + 24 + fmax(rows->widest, is_square ? 0 : 24));
    columns->step = fmin((chart->width - LW_CHART_MARGIN - columns->start) / columns->count, 160);
    rows->start = chart->y + 10;
    rows->step = fmin(fmax(420.0 / rows->count, 7), is_square ? 52 : 24);
    if (is_square && rows->count > 8)
        rows->step = columns->step = fmin(columns->step, 448.0 / rows->count);
    chart->y = rows->start + rows->step * rows->count;
}

static void choose_colours(struct map *map)
{
    struct lw_chart *chart = &map->chart;
    const struct band *rows = &map->rows, *columns = &map->columns;
    for (uint32_t i = 0; i < rows->count * columns->count; i++) {
        if (map->blocks[i].values == 0)
            continue;
        lw_scale_include(&map->scale, map->blocks[i].value);
        /* A caveat is starred where some block lacks it, and "missing" where one has values too. */
        chart->starred |= chart->marks & (map->blocks[i].marks ^ ~(uint32_t)LW_MARK_MISSING);
    }
    /* Equal steps of colour show imbalance best, unless they would make most blocks look alike. */
    size_t faint = 0, positive = 0;
    for (uint32_t i = 0; i < rows->count * columns->count; i++) {
        positive += map->blocks[i].value > 0;
        faint += map->blocks[i].value > 0 && map->blocks[i].value < map->scale.high / 100;
    }
    map->scale.log_ratio = 3 * faint > 2 * positive ? 100 : 0;
    lw_scale_settle(&map->scale, 5);
}

static void add_block(struct map *map, uint32_t row, uint32_t column)
{
    struct lw_chart *chart = &map->chart;
    struct lw_page *page = chart->page;
    const struct block *block = &map->blocks[row * map->columns.count + column];
    const double gap = map->rows.step >= 14 && map->columns.step >= 14 ? 1 : 0;
    const double width = map->columns.step - gap, height = map->rows.step - gap;
    const double x = map->columns.start + map->columns.step * column,
                 y = map->rows.start + map->rows.step * row;
    const struct lw_number_text figure = lw_format_quantity(block->value, map->heat->unit);
    const char *tip = lw_page_text(page, "%s, %s: %s", name_block(page, &map->rows, row),
                                   name_block(page, &map->columns, column),
                                   lw_page_join(page, block->values ? figure.text : "", "; ",
                                                lw_page_marks(page, block->marks)));
    if (block->values == 0) {
        lw_chart_open(chart, LW_INK_CAVEAT);
        lw_chart_symbol(chart, LW_INK_CAVEAT, LW_SYMBOL_CROSS, x + width / 2, y + height / 2, tip);
        lw_chart_close(chart);
        return;
    }
    const double fraction = lw_scale_fraction(&map->scale, block->value);
    lw_markup(&chart->svg, "<path d='M%g %gH%gV%gH%gz' fill='%s'><title>%s</title></path>", x, y,
              x + width, y + height, x, colour_at(fraction).text, tip);
    const bool has_room = height >= 13 && lw_label_width(figure.text) * 0.9 + 4 < width;
    const bool is_starred = block->marks & chart->starred;
    if (has_room || is_starred)
        lw_markup(&chart->svg, "<text x='%g' y='%g' fill='%s'>%s%s</text>", x + width / 2,
                  y + height / 2 + 3.7, fraction > 0.45 ? "#000" : "#fff",
                  has_room ? figure.text : "", is_starred ? "*" : "");
}

static void add_blocks(struct map *map)
{
    struct lw_chart *chart = &map->chart;
    lw_chart_open(chart, LW_INK_GRID);
    lw_markup(&chart->svg,
              "<rect x='%g' y='%g' width='%g' height='%g' opacity='.4'/></g>"
              "<g text-anchor='middle' font-size='10.5' shape-rendering='crispEdges'>",
              map->columns.start, map->rows.start, map->columns.step * map->columns.count,
              map->rows.step * map->rows.count);
    for (uint32_t i = 0; i < map->rows.count * map->columns.count; i++)
        if (map->blocks[i].values > 0 || map->blocks[i].marks)
            add_block(map, i / map->columns.count, i % map->columns.count);
    lw_chart_close(chart);
}

static void add_row_labels(struct map *map)
{
    const struct band *rows = &map->rows;
    struct lw_buffer *svg = &map->chart.svg;
    lw_markup(svg,
              "<text transform='translate(%g %g)rotate(-90)' text-anchor='middle'>%s</text>"
              "<g text-anchor='end' font-size='11'>",
              LW_CHART_MARGIN + 9, rows->start + rows->step * rows->count / 2, rows->side->name);
    const uint32_t stride = rows->step >= 12 ? 1 : 4;
    for (uint32_t i = 0; i < rows->count; i += stride)
        lw_markup(svg, "<text x='%g' y='%g'>%s</text>", map->columns.start - 6,
                  rows->start + rows->step * (i + 0.5) + 4, rows->labels[i]);
    lw_chart_close(&map->chart);
}

static void add_column_labels(struct map *map)
{
    const struct band *columns = &map->columns;
    struct lw_chart *chart = &map->chart;
    const double width = columns->widest * 11 / 12;
    const bool is_slanted = columns->side->labels.count > 0 && width + 2 > columns->step;
    const uint32_t stride = (uint32_t)ceil((is_slanted ? 15 : width + 2) / columns->step);
    lw_markup(&chart->svg, "<g text-anchor='%s' font-size='11'>", is_slanted ? "end" : "middle");
    for (uint32_t i = 0; i < columns->count; i += stride + (stride > 1 && !is_slanted)) {
        const double x = columns->start + columns->step * (i + 0.5);
        if (is_slanted)
            lw_markup(&chart->svg, "<text transform='translate(%g %g)rotate(-45)'>%s</text>", x + 3,
                      chart->y + 11, lw_label_fit(chart->page, columns->labels[i], x / SLANT));
        else
            lw_markup(&chart->svg, "<text x='%g' y='%g'>%s</text>", x, chart->y + 15,
                      columns->labels[i]);
    }
    chart->y += is_slanted ? width * SLANT + 26 : 32;
    lw_markup(&chart->svg, "</g><text x='%g' y='%g' text-anchor='middle'>%s</text>",
              columns->start + columns->step * columns->count / 2, chart->y, columns->side->name);
}

static void add_key(struct map *map)
{
    struct lw_chart *chart = &map->chart;
    const double top = chart->y + 12, step = 8;
    map->scale.from = map->columns.start;
    map->scale.to = map->scale.from + step * KEY_STEPS;
    chart->y = top + 9;
    lw_chart_x_axis(chart, &map->scale, top);
    for (int i = 0; i < KEY_STEPS; i++)
        lw_markup(&chart->svg, "<path d='M%g %gH%gv9H%gz' fill='%s'/>", map->scale.from + step * i,
                  top, fmin(map->scale.from + step * (i + 2), map->scale.to),
                  map->scale.from + step * i, colour_at((i + 0.5) / KEY_STEPS).text);
}

static void add_notes(struct map *map)
{
    const struct lw_heat *heat = map->heat;
    struct lw_chart *chart = &map->chart;
    if (map->rows.run > 1 || map->columns.run > 1)
        lw_chart_note(
            chart,
            lw_page_text(chart->page, "%s × %s cells are drawn in blocks of %u × %u, each with %s.",
                         lw_format_count(heat->rows.count).text,
                         lw_format_count(heat->columns.count).text, map->rows.run, map->columns.run,
                         heat->adds_up ? "its sum" : "its largest value"));
    if (heat->note)
        lw_chart_note(chart, heat->note);
    if (chart->marks & LW_MARK_MISSING)
        lw_chart_keyed_note(
            chart, (struct lw_chart_note){
                       LW_INK_CAVEAT, LW_SYMBOL_CROSS,
                       lw_page_text(chart->page, "missing%s: %s",
                                    chart->starred & LW_MARK_MISSING ? ", or with * partly so" : "",
                                    heat->missing ? heat->missing : "no value")});
}

static void draw(struct lw_page *page, const struct lw_heat *heat)
{
    struct map map = {heat, divide(page, &heat->rows), divide(page, &heat->columns),
                      .scale = {heat->name, heat->unit, .from_zero = true, .is_tight = true}};
    map.blocks = lw_allocate((size_t)map.rows.count * map.columns.count, sizeof *map.blocks);
    const bool is_wide = heat->columns.labels.count > 8;
    map.chart = lw_chart_begin(page, is_wide ? LW_WIDE_CHART_WIDTH : LW_CHART_WIDTH, heat->title,
                               heat->subtitle, gather(&map));
    lay_out(&map);
    choose_colours(&map);
    add_blocks(&map);
    add_row_labels(&map);
    add_column_labels(&map);
    if (map.scale.count > 0)
        add_key(&map);
    add_notes(&map);
    lw_chart_end(&map.chart);
    free(map.blocks);
}

void lw_heat_add(struct lw_page *page, struct lw_heat *heat)
{
    if (heat->cells.count > 0)
        draw(page, heat);
    lw_array_free(&heat->cells);
    lw_array_free(&heat->rows.labels);
    lw_array_free(&heat->columns.labels);
}
