#include "base/text.h"
#include "output/html/chart.h"

static const struct {
    const char *characters;
    double width;
} widths[] = {{" ',./:;I\\ijl|", 3.9},
              {"!()-[]frt", 4.8},
              {"*_csz", 6.4},
              {"#&+<=>M^w~", 10.2},
              {"%@Wm", 11.8}};

/* The width of the character that starts `rest`, which moves past it. */
static double take_character(struct lw_span *rest)
{
    uint32_t code = 0;
    const size_t length = lw_utf8_decode(*rest, &code);
    *rest = lw_span_after(*rest, LW_MAX(length, 1));
    if (length == 0 || code < ' ' || (code >= 0x7f && code < 0xa0))
        return 27; /* as \xNN */
    if (code >= 0x2e80)
        return 13;
    if (code >= 0x80)
        return 8;
    for (size_t i = 0; i < LW_COUNT_OF(widths); i++)
        if (strchr(widths[i].characters, (int)code))
            return widths[i].width;
    return code >= 'A' && code <= 'Z' ? 9 : 7.6;
}

double lw_label_width(const char *text)
{
    double width = 0;
    for (struct lw_span rest = lw_span(text); rest.size > 0;)
        width += take_character(&rest);
    return width;
}

const char *lw_label_fit(struct lw_page *page, const char *text, double width)
{
    const double whole = lw_label_width(text), kept = width - 14;
    if (whole <= width)
        return text;
    struct lw_span rest = lw_span(text);
    double passed = 0;
    while (rest.size > 0 && passed < kept * 0.4)
        passed += take_character(&rest);
    const int head_bytes = (int)(rest.data - text);
    const double head = passed;
    while (rest.size > 0 && head + whole - passed > kept)
        passed += take_character(&rest);
    return lw_page_text(page, "%.*s…%s", head_bytes, text, rest.data);
}
