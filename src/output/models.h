/* Writes models and their predictions. The caller checks `out` for errors. */
#ifndef LW_OUTPUT_MODELS_H
#define LW_OUTPUT_MODELS_H

#include "analysis/model/prediction.h"

#include <stdio.h>

struct lw_models {
    const struct lw_table *table;
    LW_ARRAY(struct lw_model) all;
    LW_ARRAY(struct lw_question) questions;
    LW_ARRAY(struct lw_prediction) predictions; /* by model, then by question */
    bool colour;
};

void lw_models_write_text(const struct lw_models *models, FILE *out);
void lw_models_write_json(const struct lw_models *models, FILE *out);
void lw_models_write_c(const struct lw_models *models, FILE *out);
void lw_models_write_python(const struct lw_models *models, FILE *out);
void lw_models_write_latex(const struct lw_models *models, FILE *out);

/* Adds "BENCHMARK: PHASE: METRIC", without those that it lacks. */
void lw_dataset_add_title(struct lw_buffer *out, const struct lw_table *table,
                          const struct lw_dataset *dataset);
/* Adds " for cases with ...", if another dataset has the same title. */
void lw_dataset_add_scope(struct lw_buffer *out, const struct lw_table *table,
                          const struct lw_dataset *dataset);
/* Adds "K=V K=V". */
void lw_model_add_conditions(struct lw_buffer *out, const struct lw_table *table,
                             const struct lw_model *model, const struct lw_model_part *part);
/* Adds the heading of a model: title, unit, flags and scope. */
void lw_model_add_heading(struct lw_buffer *out, const struct lw_table *table,
                          const struct lw_model *model);
/* Adds the lines below a model's formula, in printable text, each between `before` and `after`. */
void lw_model_add_remarks(struct lw_buffer *out, const struct lw_models *models,
                          const struct lw_model *model, const char *before, const char *after);

static inline const struct lw_prediction *
lw_models_prediction(const struct lw_models *models, const struct lw_model *model, size_t question)
{
    return &models->predictions
                .items[(size_t)(model - models->all.items) * models->questions.count + question];
}

#endif
