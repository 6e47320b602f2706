#include "output/latex.h"

#include "base/text.h"

enum {
    CAPITAL_ALPHA = 0x391,
    SMALL_ALPHA = 0x3b1
};

/* The usual fonts have other signs in these places, or join them with their neighbours. */
static const char *const signs[] = {
    ['\\'] = "\\textbackslash{}", ['~'] = "\\textasciitilde{}",   ['^'] = "\\textasciicircum{}",
    ['<'] = "\\textless{}",       ['>'] = "\\textgreater{}",      ['|'] = "\\textbar{}",
    ['`'] = "\\textasciigrave{}", ['\''] = "\\textquotesingle{}", ['"'] = "\\texttt{\\char34}"};

/* pdfLaTeX stops at a Greek letter in text. These are in Unicode's order, which has one gap. */
static const char *const capitals[] = {
    "A",       "B",        "\\Gamma",   "\\Delta", "E",    "Z",     "H",      "\\Theta", "I",
    "K",       "\\Lambda", "M",         "N",       "\\Xi", "O",     "\\Pi",   "P",       NULL,
    "\\Sigma", "T",        "\\Upsilon", "\\Phi",   "X",    "\\Psi", "\\Omega"};
static const char *const smalls[] = {
    "\\alpha",  "\\beta", "\\gamma", "\\delta",    "\\varepsilon", "\\zeta", "\\eta",
    "\\theta",  "\\iota", "\\kappa", "\\lambda",   "\\mu",         "\\nu",   "\\xi",
    "o",        "\\pi",   "\\rho",   "\\varsigma", "\\sigma",      "\\tau",  "\\upsilon",
    "\\varphi", "\\chi",  "\\psi",   "\\omega"};

static const char *greek_of(uint32_t code)
{
    if (code - CAPITAL_ALPHA < LW_COUNT_OF(capitals))
        return capitals[code - CAPITAL_ALPHA];
    return code - SMALL_ALPHA < LW_COUNT_OF(smalls) ? smalls[code - SMALL_ALPHA] : NULL;
}

void lw_latex_add_text(struct lw_buffer *out, const char *text)
{
    struct lw_buffer printable = {0};
    lw_text_add_printable(&printable, lw_span(text));
    for (const char *c = lw_buffer_text(&printable); *c;) {
        uint32_t code = 0;
        const size_t size = LW_MAX(lw_utf8_decode((struct lw_span){c, strnlen(c, 4)}, &code), 1);
        if (code < LW_COUNT_OF(signs) && signs[code])
            lw_buffer_add_text(out, signs[code]);
        else if (greek_of(code))
            lw_buffer_printf(out, "\\ensuremath{%s}", greek_of(code));
        else
            lw_buffer_printf(out, "%s%.*s%s", strchr("#$%&_{}", *c) ? "\\" : "", (int)size, c,
                             c[0] == '-' && c[1] == '-' ? "{}" : "");
        c += size;
    }
    lw_buffer_free(&printable);
}
