#include "output/html/chart.h"

#define LINE_HEIGHT 16.0
#define KEY_WIDTH 22.0
#define SMALL_TEXT (11.0 / 12)
#define TITLE_TEXT 1.35 /* larger, and bold */

enum {
    MOST_NOTE_LINES = 6
};

/* Data has Okabe and Ito's colours, which stay apart for the colour-blind. */
static const struct {
    const char *style, *colour, *shape;
} inks[LW_INKS] = {{"blue", "#0072b2", "m-3.4 0a3.4 3.4 0 106.8 0 3.4 3.4 0 10-6.8 0"},
                   {"vermilion", "#d55e00", "m0-4.4 4.4 4.4-4.4 4.4-4.4-4.4z"},
                   {"green", "#009e73", "m-3-3h6v6h-6z"},
                   {"orange", "#e69f00", "m0-4.4 4.2 7.4h-8.4z"},
                   {"purple", "#cc79a7", "m0 4.4 4.2-7.4h-8.4z"},
                   {"sky", "#56b4e9", "m-4.4 0 7.4-4.2v8.4z"},
                   {"ink", "#1c2430", "m-3.4 0a3.4 3.4 0 106.8 0 3.4 3.4 0 10-6.8 0"},
                   {"muted", "#5b6675", "m-3-3h6v6h-6z"},
                   {"rule", "#e2e6ec", "m-3-3h6v6h-6z"},
                   {"caveat", "#9a4a00", "m-3-3h6v6h-6z"}};

void lw_chart_open(struct lw_chart *chart, enum lw_ink ink)
{
    lw_markup(&chart->svg, "<g class='%s' color='%s' fill='currentColor'>", inks[ink].style,
              inks[ink].colour);
}

void lw_chart_close(struct lw_chart *chart)
{
    lw_markup(&chart->svg, "</g>");
}

void lw_chart_symbol(struct lw_chart *chart, enum lw_ink ink, enum lw_symbol symbol, double x,
                     double y, const char *tip)
{
    static const struct {
        const char *shape, *attributes;
    } symbols[] = {
        [LW_SYMBOL_NONE] = {"m-2-2h4v4h-4z", " fill='none'"},
        [LW_SYMBOL_SOLID] = {NULL, ""},
        [LW_SYMBOL_HOLLOW] = {NULL, " fill='none' stroke='currentColor' stroke-width='1.5'"},
        [LW_SYMBOL_CROSS] = {"m-3.5-3.5 7 7m0-7-7 7", " stroke='currentColor' stroke-width='1.5'"},
        [LW_SYMBOL_BOX] = {"m-6-5h12v10h-12z", ""},
        [LW_SYMBOL_PALE_BOX] = {"m-6-5h12v10h-12z", " opacity='.25'"},
        [LW_SYMBOL_LINE] = {"m-8 0h16", " stroke='currentColor' stroke-width='1.5'"},
        [LW_SYMBOL_DASHES] = {"m-8 0h16", " stroke='currentColor' stroke-dasharray='4 2'"}};
    lw_markup(&chart->svg, "<path d='M%g %g%s'", x, y,
              symbols[symbol].shape ? symbols[symbol].shape : inks[ink].shape);
    lw_buffer_add_text(&chart->svg, symbols[symbol].attributes);
    if (tip)
        lw_markup(&chart->svg, "><title>%s</title></path>", tip);
    else
        lw_markup(&chart->svg, "/>");
}

void lw_chart_star(struct lw_chart *chart, uint32_t marks, double x, double y)
{
    if (!(marks & chart->starred))
        return;
    lw_chart_open(chart, LW_INK_CAVEAT);
    lw_markup(&chart->svg, "<text x='%g' y='%g' font-size='16'>*</text></g>", x, y + 4);
}

/* The words at the start of `*text` that fit, at least one. */
static const char *take_line(struct lw_page *page, const char **text, double width)
{
    struct lw_buffer line = {0};
    for (struct lw_span rest = lw_span(*text); rest.size > 0;) {
        const size_t size = line.size;
        const struct lw_span word = lw_span_split(&rest, ' ');
        lw_buffer_printf(&line, "%s%.*s", size > 0 ? " " : "", LW_SPAN_ARGS(word));
        if (size > 0 && lw_label_width(lw_buffer_text(&line)) > width) {
            lw_buffer_cut(&line, size);
            break;
        }
        *text = rest.size > 0 ? rest.data : "";
    }
    return lw_page_take(page, &line);
}

static void add_paragraph(struct lw_chart *chart, const char *text, double x)
{
    const double width = (chart->width - LW_CHART_MARGIN - x) / SMALL_TEXT;
    for (int line = 1; *text && line <= MOST_NOTE_LINES; line++) {
        const char *words = line < MOST_NOTE_LINES ? take_line(chart->page, &text, width) : text;
        chart->y += LINE_HEIGHT - 1;
        lw_markup(&chart->svg, "<text x='%g' y='%g' font-size='11'>%s</text>", x, chart->y,
                  lw_label_fit(chart->page, words, width));
    }
}

struct lw_chart lw_chart_begin(struct lw_page *page, double width, const char *title,
                               const char *subtitle, uint32_t marks)
{
    struct lw_chart chart = {page, lw_page_join(page, title, ", ", subtitle), .width = width,
                             .y = 24, .marks = marks & LW_CAVEATS};
    const char *badge = lw_label_fit(page, lw_page_marks(page, chart.marks), 180);
    const double badge_width = *badge ? lw_label_width(badge) + 16 : 0;
    lw_markup(&chart.svg, "<text x='%g' y='%g' font-size='14' font-weight='bold'>%s</text>",
              LW_CHART_MARGIN, chart.y,
              lw_label_fit(page, title, (width - 2 * LW_CHART_MARGIN - badge_width) / TITLE_TEXT));
    if (*badge) {
        const double x = width - LW_CHART_MARGIN - badge_width;
        lw_chart_open(&chart, LW_INK_CAVEAT);
        lw_markup(&chart.svg,
                  "<rect x='%g' y='10.5' width='%g' height='18' rx='9' fill='none' "
                  "stroke='currentColor'/><text x='%g' y='23.5' font-size='11' font-weight='bold' "
                  "text-anchor='middle'>%s</text></g>",
                  x, badge_width, x + badge_width / 2, badge);
    }
    chart.y += 2;
    lw_chart_open(&chart, LW_INK_MUTED);
    add_paragraph(&chart, subtitle, LW_CHART_MARGIN);
    lw_chart_close(&chart);
    chart.y += 4;
    return chart;
}

static void add_key_symbol(struct lw_chart *chart, enum lw_ink ink, enum lw_symbol symbol, double x,
                           double baseline)
{
    lw_chart_open(chart, ink);
    lw_chart_symbol(chart, ink, symbol, x + 8, baseline - 4, NULL);
    lw_chart_close(chart);
}

void lw_chart_key(struct lw_chart *chart, enum lw_ink ink, enum lw_symbol symbol, const char *text)
{
    text = lw_label_fit(chart->page, text, chart->width - 2 * LW_CHART_MARGIN - KEY_WIDTH);
    const double width = KEY_WIDTH + lw_label_width(text) * SMALL_TEXT;
    if (chart->key_x == 0 || chart->key_x + width > chart->width - LW_CHART_MARGIN) {
        chart->key_x = LW_CHART_MARGIN;
        chart->y += LINE_HEIGHT;
    }
    add_key_symbol(chart, ink, symbol, chart->key_x, chart->y);
    lw_markup(&chart->svg, "<text x='%g' y='%g' font-size='11'>%s</text>",
              chart->key_x + KEY_WIDTH - 2, chart->y, text);
    chart->key_x += width + 10;
}

void lw_chart_keyed_note(struct lw_chart *chart, struct lw_chart_note note)
{
    (void)lw_array_push(&chart->notes, note);
}

void lw_chart_note(struct lw_chart *chart, const char *text)
{
    lw_chart_keyed_note(chart, (struct lw_chart_note){LW_INK_MUTED, LW_SYMBOL_NONE, text});
}

/* The name and unit of an axis. */
static const char *caption_of(struct lw_chart *chart, const struct lw_scale *scale)
{
    const char *remark =
        lw_page_join(chart->page, scale->shown_unit.text, ", ", scale->is_log ? "log scale" : "");
    const char *name = lw_label_fit(chart->page, scale->name, 200);
    if (scale->has_pinned_zero)
        lw_chart_note(chart, "Zero is drawn at the low end of the logarithmic scale.");
    return *remark ? lw_page_text(chart->page, "%s (%s)", name, remark) : name;
}

void lw_chart_x_axis(struct lw_chart *chart, const struct lw_scale *scale, double top)
{
    struct lw_buffer *svg = &chart->svg;
    struct lw_buffer labels = {0};
    lw_chart_open(chart, LW_INK_GRID);
    lw_markup(svg, "<path stroke='currentColor' d='M0 0");
    double free_x = 0;
    for (size_t i = 0; i < scale->tick_count; i++) {
        const double x = lw_scale_place(scale, scale->ticks[i].value);
        const double half = lw_label_width(scale->ticks[i].label.text) * SMALL_TEXT / 2;
        if (x - half < free_x)
            continue;
        free_x = x + half + 8;
        lw_markup(svg, "M%g %gV%g", x, top, chart->y + 4);
        lw_markup(&labels, "<text x='%g' y='%g'>%s</text>", fmin(x, chart->width - half - 2),
                  chart->y + 17, scale->ticks[i].label.text);
    }
    lw_markup(svg, "'/></g>");
    lw_chart_open(chart, LW_INK_MUTED);
    lw_markup(svg, "<g text-anchor='middle' font-size='11'>");
    lw_buffer_add(svg, lw_buffer_span(&labels));
    lw_markup(svg, "</g></g><text x='%g' y='%g' text-anchor='middle'>%s</text>",
              (scale->from + scale->to) / 2, chart->y + 35, caption_of(chart, scale));
    chart->y += 40;
    lw_buffer_free(&labels);
}

void lw_chart_y_axis(struct lw_chart *chart, const struct lw_scale *scale, double left,
                     double right)
{
    struct lw_buffer *svg = &chart->svg;
    lw_chart_open(chart, LW_INK_GRID);
    lw_markup(svg, "<path stroke='currentColor' d='M0 0");
    for (size_t i = 0; i < scale->tick_count; i++)
        lw_markup(svg, "M%g %gH%g", left, lw_scale_place(scale, scale->ticks[i].value), right);
    lw_markup(svg, "'/></g>");
    lw_chart_open(chart, LW_INK_MUTED);
    lw_markup(svg,
              "<path stroke='currentColor' fill='none' d='M%g %gV%gH%g'/>"
              "<g text-anchor='end' font-size='11'>",
              left, scale->to, chart->y, right);
    for (size_t i = 0; i < scale->tick_count; i++)
        lw_markup(svg, "<text x='%g' y='%g'>%s</text>", left - 6,
                  lw_scale_place(scale, scale->ticks[i].value) + 4, scale->ticks[i].label.text);
    lw_markup(
        svg, "</g></g><text transform='translate(%g %g)rotate(-90)' text-anchor='middle'>%s</text>",
        LW_CHART_MARGIN + 9, (scale->from + scale->to) / 2, caption_of(chart, scale));
}

static void explain_marks(struct lw_chart *chart)
{
    for (int bit = 0; bit < LW_FLAG_BITS; bit++)
        if (chart->marks >> bit & 1)
            lw_chart_keyed_note(chart, (struct lw_chart_note){
                                           LW_INK_CAVEAT, LW_SYMBOL_NONE,
                                           lw_page_text(chart->page, "%s%s: %s.",
                                                        chart->starred >> bit & 1 ? "* " : "",
                                                        lw_flag_names[bit], lw_mark_meaning(bit))});
}

static void add_note(struct lw_chart *chart, const struct lw_chart_note *note)
{
    const bool has_symbol = note->symbol != LW_SYMBOL_NONE;
    if (has_symbol)
        add_key_symbol(chart, note->ink, note->symbol, LW_CHART_MARGIN, chart->y + LINE_HEIGHT - 1);
    lw_chart_open(chart, note->ink < LW_SERIES_INKS ? LW_INK_TEXT : note->ink);
    add_paragraph(chart, note->text, LW_CHART_MARGIN + (has_symbol ? KEY_WIDTH : 0));
    lw_chart_close(chart);
}

static void add_figure(const struct lw_chart *chart, struct lw_buffer *out)
{
    const double height = ceil(chart->y + LW_CHART_MARGIN - 2);
    lw_buffer_add_text(out, chart->width > LW_CHART_WIDTH ? "<figure class='wide'>" : "<figure>");
    lw_markup(out,
              "<svg viewBox='0 0 %g %g' width='%g' height='%g' tabindex='0' role='img' "
              "aria-label='%s' font-family='Helvetica,Arial,sans-serif' font-size='12' "
              "class='%s' color='%s' fill='currentColor'>",
              chart->width, height, chart->width, height, chart->title, inks[LW_INK_TEXT].style,
              inks[LW_INK_TEXT].colour);
    lw_buffer_add(out, lw_buffer_span(&chart->svg));
    lw_markup(out, "</svg><button class='save'>Save SVG</button></figure>\n");
}

void lw_chart_end(struct lw_chart *chart)
{
    struct lw_page *page = chart->page;
    explain_marks(chart);
    LW_EACH(note, &chart->notes)
        add_note(chart, note);
    if (lw_page_can_hold(page, chart->svg.size))
        add_figure(chart, page->out);
    else
        lw_page_omit(page,
                     lw_page_text(page, "The page has no room for this chart: %s.", chart->title));
    lw_buffer_free(&chart->svg);
    lw_array_free(&chart->notes);
}
