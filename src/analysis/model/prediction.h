/* A model's value for parameters that the user names. */
#ifndef LW_ANALYSIS_MODEL_PREDICTION_H
#define LW_ANALYSIS_MODEL_PREDICTION_H

#include "analysis/model/model.h"

struct lw_setting {
    uint32_t name; /* in parameter_names */
    struct lw_span text;
};

struct lw_question {
    const char *text; /* borrowed, by the settings too */
    LW_ARRAY(struct lw_setting) settings;
};

struct lw_prediction {
    double value;     /* NaN if there is none */
    double low, high; /* a new measurement falls between them 95% of the time */
    bool is_extrapolated;
    struct lw_error reason; /* why there is no value, or else how it extrapolates */
};

/* Reads "K=V,K=V". The caller frees the settings, after a failure too. */
bool lw_question_parse(struct lw_question *question, const char *text, const struct lw_table *table,
                       struct lw_error *error);
struct lw_prediction lw_model_predict(const struct lw_model *model, const struct lw_table *table,
                                      const struct lw_question *question);

/*
 * One metric has several models if its cases differ in their variables. Once `known` has noted each
 * model's, the second marks a prediction as extrapolated if the question is about another's cases.
 */
void lw_prediction_note_variables(struct lw_intern *known, const struct lw_model *model);
void lw_prediction_defer(struct lw_prediction *prediction, const struct lw_model *model,
                         const struct lw_table *table, const struct lw_question *question,
                         const struct lw_intern *known);

#endif
