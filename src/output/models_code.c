/* Models as source: a function for each in C or Python, or an equation in LaTeX. */
#include "output/formula.h"
#include "output/latex.h"
#include "output/models.h"

/* What C and Python spell differently. */
struct dialect {
    enum lw_language language;
    const char *preamble, *comment, *comment_end;
    const char *function, *number, *text, *no_arguments, *body;
    const char *condition, *equal[3], *unset[2], *conjunction, *then;
    const char *statement_end, *unknown, *end;
};

/* A comment in C ends in a full stop, so that no backslash in it can join the next line. */
static const struct dialect c = {LW_LANGUAGE_C,
                                 "#include <math.h>\n#include <string.h>\n",
                                 "// ",
                                 ".\n",
                                 .function = "double ",
                                 .number = "double ",
                                 .text = "const char *",
                                 .no_arguments = "void",
                                 .body = ")\n{\n",
                                 .condition = "    if (",
                                 .equal = {"strcmp(", ", ", ") == 0"},
                                 .unset = {"strcmp(", ", \"\") == 0"},
                                 .conjunction = " && ",
                                 .then = ")\n    ",
                                 .statement_end = ";\n",
                                 .unknown = "    return NAN;\n",
                                 .end = "}\n"};
static const struct dialect python = {LW_LANGUAGE_PYTHON,
                                      "import math\n",
                                      "# ",
                                      "\n",
                                      .function = "def ",
                                      .number = "",
                                      .text = "",
                                      .no_arguments = "",
                                      .body = "):\n",
                                      .condition = "    if ",
                                      .equal = {"", " == ", ""},
                                      .unset = {"not ", ""},
                                      .conjunction = " and ",
                                      .then = ":\n    ",
                                      .statement_end = "\n",
                                      .unknown = "    return math.nan\n",
                                      .end = ""};

static void add_string(struct lw_buffer *out, const char *text)
{
    lw_buffer_add_char(out, '"');
    for (; *text; text++) {
        if ((uint8_t)*text < ' ' || *text == '?')
            lw_buffer_printf(out, "\\%03o", *text);
        else
            lw_buffer_printf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
    lw_buffer_add_char(out, '"');
}

static const char *label_name(const struct lw_model *model, const struct lw_intern *names,
                              uint32_t label)
{
    return lw_intern_object(names, (uint32_t)model->dataset.variables.count + label);
}

static void add_signature(struct lw_buffer *out, const struct dialect *dialect,
                          const struct lw_model *model, const struct lw_intern *names)
{
    const size_t start = out->size;
    for (uint32_t v = 0; v < model->dataset.variables.count; v++)
        if (lw_model_uses_variable(model, v))
            lw_buffer_printf(out, "%s%s%s", out->size > start ? ", " : "", dialect->number,
                             lw_intern_key(names, v).data);
    for (uint32_t label = 0; label < model->dataset.labels.count; label++)
        if (lw_model_uses_label(model, label))
            lw_buffer_printf(out, "%s%s%s", out->size > start ? ", " : "", dialect->text,
                             label_name(model, names, label));
    lw_buffer_printf(out, "%s%s", out->size > start ? "" : dialect->no_arguments, dialect->body);
}

static void add_return(struct lw_buffer *out, const struct dialect *dialect,
                       const struct lw_table *table, const struct lw_model *model,
                       const struct lw_model_part *part, const struct lw_intern *names)
{
    LW_EACH(condition, &part->conditions) {
        const char *name = label_name(model, names, condition->label);
        lw_buffer_add_text(out, condition == part->conditions.items ? dialect->condition
                                                                    : dialect->conjunction);
        if (condition->value == LW_NO_ID) {
            lw_buffer_printf(out, "%s%s%s", dialect->unset[0], name, dialect->unset[1]);
            continue;
        }
        lw_buffer_printf(out, "%s%s%s", dialect->equal[0], name, dialect->equal[1]);
        add_string(out, lw_table_text(table, condition->value));
        lw_buffer_add_text(out, dialect->equal[2]);
    }
    lw_buffer_printf(out, "%s    return ", part->conditions.count > 0 ? dialect->then : "");
    lw_formula_write(out, &part->leaf->fit.formula, dialect->language, names);
    lw_buffer_add_text(out, dialect->statement_end);
}

/* "model_" keeps a metric such as time clear of the C library's names. */
static const char *name_function(struct lw_intern *functions, const struct lw_table *table,
                                 const struct lw_model *model, enum lw_language language)
{
    struct lw_buffer title = {0};
    lw_buffer_add_text(&title, "model_");
    lw_dataset_add_title(&title, table, &model->dataset);
    const char *name = lw_formula_name(functions, lw_buffer_text(&title), language);
    lw_buffer_free(&title);
    return name;
}

static void write_functions(const struct lw_models *models, const struct dialect *dialect,
                            FILE *out)
{
    struct lw_buffer text = {0};
    struct lw_intern functions = {0}, names;
    lw_buffer_add_text(&text, dialect->preamble);
    LW_EACH(model, &models->all) {
        lw_buffer_printf(&text, "\n%s", dialect->comment);
        lw_model_add_heading(&text, models->table, model);
        lw_buffer_add_text(&text, dialect->comment_end);
        lw_model_add_remarks(&text, models, model, dialect->comment, dialect->comment_end);
        lw_buffer_printf(&text, "%s%s(", dialect->function,
                         name_function(&functions, models->table, model, dialect->language));
        lw_formula_names(&names, model, models->table, dialect->language);
        add_signature(&text, dialect, model, &names);
        LW_EACH(part, &model->parts)
            add_return(&text, dialect, models->table, model, part, &names);
        lw_buffer_printf(&text, "%s%s", model->parts.count > 1 ? dialect->unknown : "",
                         dialect->end);
        lw_intern_free(&names);
    }
    fputs(lw_buffer_text(&text), out);
    lw_buffer_free(&text);
    lw_intern_free(&functions);
}

void lw_models_write_c(const struct lw_models *models, FILE *out)
{
    write_functions(models, &c, out);
}

void lw_models_write_python(const struct lw_models *models, FILE *out)
{
    write_functions(models, &python, out);
}

/* The heading is a comment, which nobody sees once it is typeset. */
static void add_caveats(struct lw_buffer *out, uint32_t flags)
{
    if (flags == 0)
        return;
    lw_buffer_add_text(out, " \\quad \\text{(");
    lw_flags_add(out, flags);
    lw_buffer_add_text(out, ")}");
}

static void add_equation(struct lw_buffer *out, const struct lw_table *table,
                         const struct lw_model *model)
{
    const bool has_cases = model->parts.count > 1;
    struct lw_intern names;
    struct lw_buffer conditions = {0};
    lw_formula_names(&names, model, table, LW_LANGUAGE_LATEX);
    lw_buffer_add_text(out, "\\[ \\text{");
    lw_latex_add_text(out,
                      lw_table_text(table, lw_table_metric(table, model->dataset.metric)->name));
    lw_buffer_add_text(out, has_cases ? "} = \\begin{cases}\n" : "} = ");
    LW_EACH(part, &model->parts) {
        lw_buffer_add_text(out, has_cases ? "  " : "");
        lw_formula_write(out, &part->leaf->fit.formula, LW_LANGUAGE_LATEX, &names);
        if (!has_cases)
            break;
        lw_buffer_clear(&conditions);
        lw_model_add_conditions(&conditions, table, model, part);
        lw_buffer_add_text(out, " & \\text{");
        lw_latex_add_text(out, lw_buffer_text(&conditions));
        lw_buffer_add_text(out, "} \\\\\n");
    }
    lw_buffer_add_text(out, has_cases ? "\\end{cases}" : "");
    add_caveats(out, model->dataset.flags);
    lw_buffer_add_text(out, " \\]\n");
    lw_buffer_free(&conditions);
    lw_intern_free(&names);
}

void lw_models_write_latex(const struct lw_models *models, FILE *out)
{
    struct lw_buffer text = {0};
    LW_EACH(model, &models->all) {
        lw_buffer_add_text(&text, text.size > 0 ? "\n% " : "% ");
        lw_model_add_heading(&text, models->table, model);
        lw_buffer_add_char(&text, '\n');
        lw_model_add_remarks(&text, models, model, "% ", "\n");
        add_equation(&text, models->table, model);
    }
    fputs(lw_buffer_text(&text), out);
    lw_buffer_free(&text);
}
