#include "output/html/page.h"

#include "output/html/assets.h"
#include "output/labels.h"

#include <stdarg.h>

enum {
    /* Sections stop at the first size. Their last items and notes then stay under 5 MB. */
    FULL_BYTES = 4300000,
    LARGEST_BYTES = 4700000,
    MOST_WARNINGS = 50,
    OPEN_WARNINGS = 6
};

static const struct {
    const char *id, *heading;
    size_t allowance_bytes;
} sections[LW_SECTIONS] = {
    {"summary", "Summary", 200000},     {"comparison", "Comparison", 1000000},
    {"scaling", "Scaling", 600000},     {"mpi", "MPI", 1000000},
    {"locations", "Locations", 500000}, {"series", "Over time", 300000},
    {"cases", "Cases", FULL_BYTES},     {"provenance", "Provenance", 200000}};

static const char *const meanings[LW_MARK_BITS] = {
    "warm-up passes are counted in",
    "failed its check",
    "left early or cut short",
    "measured on an emulator or a model, not on the hardware",
    "counted part of the time, and scaled up",
    "a counter reached its largest value, or ran out",
    "some calls or events are not counted",
    "shorter than its counter's update period",
    "the clock went back in a call, which counts as no time",
    "time spent waiting for another core",
    "a counter that should move did not",
    "covers only part of its span or its locations",
    "not measured, and never shown as 0"};

static size_t size_of(const struct lw_page *page)
{
    size_t size_bytes = 0;
    for (size_t i = 0; i < LW_SECTIONS; i++)
        size_bytes += page->sections[i].size;
    return size_bytes;
}

void lw_page_begin(struct lw_page *page, enum lw_section section)
{
    page->out = &page->sections[section];
    const size_t others = LW_MIN(size_of(page) - page->out->size, FULL_BYTES);
    page->allowance_bytes = LW_MIN(sections[section].allowance_bytes, FULL_BYTES - others);
}

size_t lw_page_room(const struct lw_page *page)
{
    return page->allowance_bytes - LW_MIN(page->out->size, page->allowance_bytes);
}

bool lw_page_can_hold(const struct lw_page *page, size_t size_bytes)
{
    return size_of(page) + size_bytes <= LARGEST_BYTES;
}

const char *lw_page_take(struct lw_page *page, struct lw_buffer *text)
{
    const uint32_t id = lw_intern(&page->texts, lw_buffer_span(text));
    lw_buffer_free(text);
    return lw_intern_object(&page->texts, id);
}

const char *lw_page_text(struct lw_page *page, const char *format, ...)
{
    char text[4096]; /* more than the page shows of any text */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return lw_intern_object(&page->texts, lw_intern(&page->texts, lw_span(text)));
}

const char *lw_page_count(struct lw_page *page, uint64_t count, const char *one, const char *many)
{
    return lw_page_text(page, "%s %s", lw_format_count(count).text, count == 1 ? one : many);
}

const char *lw_page_join(struct lw_page *page, const char *a, const char *between, const char *b)
{
    return lw_page_text(page, "%s%s%s", a, *a && *b ? between : "", b);
}

const char *lw_page_phase(struct lw_page *page, uint32_t case_id, uint32_t phase)
{
    struct lw_buffer text = {0};
    lw_label_add_phase(&text, page->table, case_id, phase);
    return lw_page_take(page, &text);
}

static const char *mark_name(int bit)
{
    return bit < LW_FLAG_BITS ? lw_flag_names[bit] : "missing";
}

const char *lw_mark_meaning(int bit)
{
    return meanings[bit];
}

const char *lw_page_marks(struct lw_page *page, uint32_t marks)
{
    const char *names = "";
    for (int bit = 0; bit < LW_MARK_BITS; bit++)
        if (marks >> bit & 1)
            names = lw_page_join(page, names, ", ", mark_name(bit));
    return names;
}

void lw_marks_add_badges(struct lw_buffer *out, uint32_t marks)
{
    for (int bit = 0; bit < LW_MARK_BITS; bit++)
        if (marks >> bit & 1)
            lw_markup(out, "<mark>%s</mark> ", mark_name(bit));
}

void lw_page_omit(struct lw_page *page, const char *text)
{
    lw_markup(page->out, "<p class='omitted'>%s</p>\n", text);
}

void lw_page_tile(struct lw_page *page, const char *figure, const char *caption)
{
    lw_markup(page->out, "<div><dt>%s<dd>%s</div>", caption, figure);
}

void lw_page_add_warnings(struct lw_page *page)
{
    const struct lw_table *table = page->table;
    const uint32_t count = lw_intern_count(&table->warnings);
    struct lw_buffer unclosed = {0}, *out = page->out;
    lw_label_add_unclosed(&unclosed, table);
    if (count == 0 && unclosed.size == 0 && lw_table_is_complete(table))
        return;
    lw_markup(out, "<div class='warnings'><ul>");
    if (!lw_table_is_complete(table))
        lw_markup(out, "<li><b>incomplete</b> Some data was cut short or set aside.");
    if (unclosed.size > 0)
        lw_markup(out, "<li><b>unclosed</b> %s", lw_page_take(page, &unclosed));
    for (uint32_t id = 0; id < LW_MIN(count, MOST_WARNINGS); id++) {
        if (id == OPEN_WARNINGS)
            lw_markup(out, "</ul><details><summary>%s</summary><ul>",
                      lw_page_count(page, count - id, "more warning", "more warnings"));
        lw_markup(out, "\n<li><b>%s</b> %s",
                  lw_table_text(table, lw_table_warning(table, id)->code),
                  lw_table_text(table, lw_table_warning(table, id)->message));
    }
    if (count > MOST_WARNINGS)
        lw_markup(out, "<li>The other %u are in --format json.", count - MOST_WARNINGS);
    lw_buffer_add_text(out, count > OPEN_WARNINGS ? "</ul></details></div>\n" : "</ul></div>\n");
}

static void add_head(struct lw_buffer *out, const char *title)
{
    lw_markup(out,
              "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
              "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
              "style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'\">\n"
              "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
              "<meta name='generator' content='Lapwing'>\n<title>%s · Lapwing</title>\n",
              lw_page_style.hash, lw_page_script.hash, title);
    lw_buffer_printf(out, "<style>%s</style>\n<script>%s</script>\n", lw_page_style.text,
                     lw_page_script.text);
}

static void add_header(struct lw_page *page, struct lw_buffer *out, const char *title)
{
    struct lw_buffer origin = {0};
    lw_label_add_origin(&origin, page->table, " · ");
    lw_markup(out, "<body>\n<nav aria-label='Sections'><b>Lapwing</b>");
    for (size_t i = 0; i < LW_SECTIONS; i++)
        if (page->sections[i].size > 0)
            lw_markup(out, "<a href='#%s'>%s</a>", sections[i].id, sections[i].heading);
    lw_markup(out,
              "<button id='theme'>Dark</button></nav>\n<header><h1>%s</h1><p>%s</p></header>\n",
              title, lw_page_take(page, &origin));
}

void lw_page_finish(struct lw_page *page, const char *title, FILE *out)
{
    struct lw_buffer start = {0};
    add_head(&start, title);
    add_header(page, &start, title);
    fprintf(out, "%s<main>\n", lw_buffer_text(&start));
    for (size_t i = 0; i < LW_SECTIONS; i++) {
        if (page->sections[i].size > 0)
            fprintf(out, "<section id='%s'><h2>%s</h2>\n%s</section>\n", sections[i].id,
                    sections[i].heading, lw_buffer_text(&page->sections[i]));
        lw_buffer_free(&page->sections[i]);
    }
    fputs("</main>\n<footer>Point at a chart for its values, or tab to it and use the arrow keys."
          "</footer>\n<div id='tip' role='status'></div>\n</html>\n",
          out);
    lw_buffer_free(&start);
    lw_intern_free(&page->texts);
}
