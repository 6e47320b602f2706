/* The value of --formula: parsed, written, read back, and fitted. */
#include "fuzz.h"

#include "output/formula.h"
#include "output/models.h"

#include <math.h>

static void write_and_read_back(const struct lw_formula *formula, const struct lw_intern *variables)
{
    struct lw_buffer text = {0};
    for (enum lw_language language = LW_LANGUAGES; language-- > 0;) {
        lw_buffer_clear(&text);
        lw_formula_write(&text, formula, language, variables);
    }
    _Static_assert(LW_LANGUAGE_TEXT == 0, "the last that is written is the one that is read");
    struct lw_formula again = {0};
    struct lw_intern coefficients = {0};
    struct lw_error error;
    bool is_finite = true;
    LW_EACH(node, &formula->nodes)
        is_finite &= isfinite(node->number);
    /* Spaces and digits are added, which could take a long one past the limit. */
    if (is_finite && text.size < 1000)
        fuzz_require(lw_formula_parse(&again, text.data, variables, &coefficients, &error),
                     "a formula that was written reads back");
    lw_formula_free(&again);
    lw_intern_free(&coefficients);
    lw_buffer_free(&text);
}

static void fit(struct lw_table *table, const char *text)
{
    struct lw_selection selection;
    struct lw_dataset_list list = {0};
    struct lw_error error;
    fuzz_require(lw_filter_select(&(struct lw_filter){0}, table, &selection, &error),
                 "all is kept");
    lw_dataset_find(&list, table, &selection);
    lw_dataset_name_scopes(&list, table);
    struct lw_model model;
    if (lw_model_fit(&model, table, list.all.items[0], &(struct lw_model_options){.formula = text},
                     &error)) {
        const struct lw_models models = {.table = table, .all = {&model, 1, 1}};
        FILE *out = fopen("/dev/null", "we");
        lw_models_write_text(&models, out);
        lw_models_write_json(&models, out);
        lw_models_write_c(&models, out);
        lw_models_write_latex(&models, out);
        fclose(out);
    }
    lw_model_free(&model);
    for (size_t i = 1; i < list.all.count; i++)
        lw_dataset_free(&list.all.items[i]);
    lw_array_free(&list.all);
    lw_selection_free(&selection);
}

void fuzz_formula(struct lw_span input)
{
    struct lw_table *table = fuzz_usual_table();
    char *text = strndup(input.data, input.size);
    struct lw_formula formula = {0};
    struct lw_intern coefficients = {0};
    struct lw_error error = {""};
    if (lw_formula_parse(&formula, text, &table->parameter_names, &coefficients, &error)) {
        write_and_read_back(&formula, &table->parameter_names);
        /* A long fit only takes time from the parser. */
        if (!fuzz_skips_outputs && formula.nodes.count <= 16 && lw_intern_count(&coefficients) <= 3)
            fit(table, text);
    } else {
        fuzz_require(error.message[0], "a refusal says why");
    }
    lw_formula_free(&formula);
    lw_intern_free(&coefficients);
    free(text);
}
