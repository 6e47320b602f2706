#include "output/formula.h"

#include "base/number.h"
#include "base/text.h"
#include "output/latex.h"

#include <stdio.h>

/* What C and Python keep for themselves, and the functions that the formulas call. */
#define RESERVED_WORDS                                                                             \
    " auto bool break case char const continue default do double else enum extern false float "    \
    "for goto if inline int long main register restrict return short signed sizeof static "        \
    "struct switch true typedef typeof union unsigned void volatile while linux unix and as "      \
    "assert async await class def del elif except finally from global import in is lambda "        \
    "nonlocal not or pass raise try with yield None True False NAN math min max abs fmin fmax "    \
    "fabs pow log log2 log10 exp sqrt ceil floor tgamma strcmp "

enum precedence {
    ANYTHING,
    SUM,
    PRODUCT,
    POWER,
    ATOM
};

/* In a pattern, a digit is the left operand and a letter from A the right, with the least
 * precedence that needs no brackets there: "$1 + $C". */
struct form {
    const char *pattern;
    enum precedence precedence;
};

/* A language without a form of its own takes that of text. */
static const struct form forms[LW_OPERATIONS][LW_LANGUAGES] = {
    [LW_ADD] = {{"$1 + $B", SUM}},
    [LW_SUBTRACT] = {{"$1 - $C", SUM}},
    [LW_MULTIPLY] = {{"$2 * $D", PRODUCT}, [LW_LANGUAGE_LATEX] = {"$2 \\cdot $C", PRODUCT}},
    [LW_DIVIDE] = {{"$2 / $D", PRODUCT}, [LW_LANGUAGE_LATEX] = {"\\frac{$0}{$A}", POWER}},
    [LW_RAISE] = {{"$4^$E", POWER}, {"pow($0, $A)", ATOM}, {"$4 ** $E", POWER}, {"$4^{$A}", POWER}},
    [LW_ABOVE] = {{"($1 > $B)", ATOM},
                  {"(double)($1 > $B)", ATOM},
                  [LW_LANGUAGE_LATEX] = {"[$1 > $B]", ATOM}},
    [LW_NEGATE] = {{"-$3", PRODUCT}},
    [LW_MINIMUM] = {{"min($0, $A)", ATOM}, {"fmin($0, $A)", ATOM}, {0}, {"\\min($0, $A)", ATOM}},
    [LW_MAXIMUM] = {{"max($0, $A)", ATOM}, {"fmax($0, $A)", ATOM}, {0}, {"\\max($0, $A)", ATOM}},
    [LW_LOG2] = {{"log2($0)", ATOM}, {0}, {"math.log2($0)", ATOM}, {"\\log_2($0)", ATOM}},
    [LW_LOG] = {{"log($0)", ATOM}, {0}, {"math.log($0)", ATOM}, {"\\ln($0)", ATOM}},
    [LW_LOG10] = {{"log10($0)", ATOM}, {0}, {"math.log10($0)", ATOM}, {"\\log_{10}($0)", ATOM}},
    [LW_EXP] = {{"exp($0)", ATOM}, {0}, {"math.exp($0)", ATOM}, {"\\exp($0)", ATOM}},
    [LW_SQRT] = {{"sqrt($0)", ATOM}, {0}, {"math.sqrt($0)", ATOM}, {"\\sqrt{$0}", ATOM}},
    [LW_CEIL] = {{"ceil($0)", ATOM}, {0}, {"math.ceil($0)", ATOM}, {"\\lceil $0 \\rceil", ATOM}},
    [LW_FLOOR] = {{"floor($0)", ATOM},
                  {0},
                  {"math.floor($0)", ATOM},
                  {"\\lfloor $0 \\rfloor", ATOM}},
    [LW_ABS] = {{"abs($0)", ATOM}, {"fabs($0)", ATOM}, {0}, {"|$0|", ATOM}},
    [LW_FACTORIAL] = {{"factorial($0)", ATOM},
                      {"tgamma($1 + 1.0)", ATOM},
                      {"math.gamma($1 + 1)", ATOM},
                      {"$4!", POWER}},
};

struct writer {
    struct lw_buffer *out;
    const struct lw_formula *formula;
    enum lw_language language;
    const struct lw_intern *names;
};

/* Coefficients are often very small or large, and nobody should have to count their zeroes. */
static struct lw_number_text format_number(double number)
{
    struct lw_number_text digits = lw_format_real(number);
    const bool is_long = fabs(number) < 1e-3 || (fabs(number) >= 1e6 && fmod(number, 1000) == 0);
    if (number == 0 || !is_long || strchr(digits.text, 'e'))
        return digits;
    const int power = (int)floor(log10(fabs(number)) + 1e-12);
    snprintf(digits.text, sizeof digits.text, "%.32se%d", lw_format_shifted(number, -power).text,
             power);
    return digits;
}

static void write_number(const struct writer *writer, double number, enum precedence least)
{
    const struct lw_number_text digits = format_number(number);
    struct lw_span exponent = lw_span(digits.text);
    const struct lw_span mantissa = lw_span_split(&exponent, 'e');
    int64_t power;
    const bool is_scaled =
        writer->language == LW_LANGUAGE_LATEX && lw_parse_integer(exponent, &power);
    const bool brackets = (number < 0 || is_scaled) && least > PRODUCT;
    lw_buffer_add_text(writer->out, brackets ? "(" : "");
    if (is_scaled)
        lw_buffer_printf(writer->out, "%.*s \\cdot 10^{%d}", LW_SPAN_ARGS(mantissa), (int)power);
    else
        lw_buffer_add_text(writer->out, digits.text);
    if (writer->language == LW_LANGUAGE_C && !strpbrk(digits.text, ".e"))
        lw_buffer_add_text(writer->out, ".0");
    lw_buffer_add_text(writer->out, brackets ? ")" : "");
}

static void write_node(const struct writer *writer, size_t place, enum precedence least)
{
    const struct lw_formula_node *node = &writer->formula->nodes.items[place];
    if (node->operation == LW_VARIABLE) {
        lw_buffer_add(writer->out, lw_intern_key(writer->names, node->index));
        return;
    }
    if (node->operation <= LW_COEFFICIENT) {
        const bool is_named = node->operation == LW_COEFFICIENT;
        write_number(writer, is_named ? writer->formula->coefficients[node->index] : node->number,
                     least);
        return;
    }
    const struct form *form = &forms[node->operation][writer->language];
    form = form->pattern ? form : &forms[node->operation][LW_LANGUAGE_TEXT];
    const bool brackets = form->precedence < least,
               is_latex = writer->language == LW_LANGUAGE_LATEX;
    lw_buffer_add_text(writer->out, !brackets ? "" : is_latex ? "\\left(" : "(");
    for (const char *c = form->pattern; *c; c++) {
        if (*c != '$')
            lw_buffer_add_char(writer->out, *c);
        else if (*++c >= 'A')
            write_node(writer, node->right, (enum precedence)(*c - 'A'));
        else
            write_node(writer, node->left, (enum precedence)(*c - '0'));
    }
    lw_buffer_add_text(writer->out, !brackets ? "" : is_latex ? "\\right)" : ")");
}

void lw_formula_write(struct lw_buffer *out, const struct lw_formula *formula,
                      enum lw_language language, const struct lw_intern *names)
{
    write_node(&(struct writer){out, formula, language, names}, formula->nodes.count - 1, ANYTHING);
}

static void add_identifier(struct lw_buffer *out, const char *name)
{
    if (lw_formula_name_length(name) == 0)
        lw_buffer_add_char(out, 'x');
    for (const char *c = name; *c; c++) {
        if (lw_formula_name_length((char[]){'_', *c, '\0'}) == 2)
            lw_buffer_add_char(out, *c);
        else if (out->size == 0 || out->data[out->size - 1] != '_')
            lw_buffer_add_char(out, '_');
    }
    const char *reserved = RESERVED_WORDS;
    for (struct lw_span rest = lw_span(reserved + 1); rest.size > 0;)
        if (lw_span_equal(lw_span_split(&rest, ' '), lw_buffer_span(out)))
            lw_buffer_add_char(out, '_');
}

const char *lw_formula_name(struct lw_intern *names, const char *name, enum lw_language language)
{
    struct lw_buffer text = {0};
    const size_t plain_length = lw_formula_name_length(name);
    if (language == LW_LANGUAGE_C || language == LW_LANGUAGE_PYTHON) {
        add_identifier(&text, name);
    } else if (plain_length == strlen(name) &&
               (language == LW_LANGUAGE_TEXT || plain_length == 1) && name[0] != '_') {
        lw_buffer_add_text(&text, name);
    } else if (language == LW_LANGUAGE_LATEX) {
        lw_buffer_add_text(&text, "\\textit{");
        lw_latex_add_text(&text, name);
        lw_buffer_add_char(&text, '}');
    } else {
        lw_buffer_printf(&text, "\"%s\"", name);
    }
    const size_t size = text.size;
    for (unsigned number = 2; lw_intern_find(names, lw_buffer_span(&text)) != LW_NO_ID; number++) {
        lw_buffer_cut(&text, size);
        lw_buffer_printf(&text, "_%u", number);
    }
    const uint32_t id = lw_intern(names, lw_buffer_span(&text));
    lw_buffer_free(&text);
    return lw_intern_object(names, id);
}

void lw_formula_names(struct lw_intern *names, const struct lw_model *model,
                      const struct lw_table *table, enum lw_language language)
{
    *names = (struct lw_intern){0};
    for (uint32_t v = 0; v < model->dataset.variables.count; v++)
        lw_formula_name(names, lw_model_variable_name(model, table, v), language);
    for (uint32_t label = 0; label < model->dataset.labels.count; label++)
        lw_formula_name(names, lw_model_label_name(model, table, label), language);
}
