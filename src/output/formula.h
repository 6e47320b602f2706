/* A model's formulas as text, C, Python or LaTeX. */
#ifndef LW_OUTPUT_FORMULA_H
#define LW_OUTPUT_FORMULA_H

#include "analysis/model/model.h"

enum lw_language {
    LW_LANGUAGE_TEXT, /* which --formula reads back */
    LW_LANGUAGE_C,
    LW_LANGUAGE_PYTHON,
    LW_LANGUAGE_LATEX,
    LW_LANGUAGES
};

/* `names` has each variable's name, already in the language. */
void lw_formula_write(struct lw_buffer *out, const struct lw_formula *formula,
                      enum lw_language language, const struct lw_intern *names);
/* Adds `name` to `names` as the language allows it, and unlike those before. Gives its text. */
const char *lw_formula_name(struct lw_intern *names, const char *name, enum lw_language language);
/* Fills `names` with the model's variables, and then its labels. */
void lw_formula_names(struct lw_intern *names, const struct lw_model *model,
                      const struct lw_table *table, enum lw_language language);

#endif
