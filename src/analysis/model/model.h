/* A dataset's formula, with its cross-validated error and what a reader must know to trust it. */
#ifndef LW_ANALYSIS_MODEL_MODEL_H
#define LW_ANALYSIS_MODEL_MODEL_H

#include "analysis/model/split.h"

#define LW_POOR_ERROR 0.1

enum {
    LW_FOLDS = 10
};

/* All zeroes searches for the formula. */
struct lw_model_options {
    const char *formula; /* the user's own */
    uint64_t seed;       /* deals the points to the folds */
};

/* A text parameter's value, as in struct lw_data_point. */
struct lw_condition {
    uint32_t label, value;
};

/* The points that share a formula. */
struct lw_model_part {
    const struct lw_split *leaf;
    LW_ARRAY(struct lw_condition) conditions;
    size_t points;
    double error;
};

struct lw_model_note {
    const char *code;
    char message[sizeof(struct lw_error)];
};

/* Errors are fractions: means of symmetric errors, each from a search without that point. */
struct lw_model {
    struct lw_dataset dataset;
    bool is_given;                 /* the formula is the user's */
    struct lw_intern coefficients; /* the names in it */
    struct lw_split *root;
    LW_ARRAY(struct lw_model_part) parts;
    double error;            /* against each point's median */
    double sample_error;     /* against every sample */
    double noise;            /* the typical relative standard deviation of a point's samples */
    LW_ARRAY(uint32_t) idle; /* parameters that vary without effect, in parameter_names */
    LW_ARRAY(struct lw_model_note) notes;

    LW_ARRAY(struct lw_split) folds;
    double *errors; /* signed, by point */
};

/* Takes `dataset` over. If it fails, `error` says why there is no model. Free the model anyway. */
bool lw_model_fit(struct lw_model *model, const struct lw_table *table, struct lw_dataset dataset,
                  const struct lw_model_options *options, struct lw_error *error);
void lw_model_free(struct lw_model *model);
/* Whether a formula has this variable, and whether the parts differ by this label. */
bool lw_model_uses_variable(const struct lw_model *model, uint32_t variable);
bool lw_model_uses_label(const struct lw_model *model, uint32_t label);
/* Adds `idle` and `notes`. lw_model_fit calls it. */
void lw_model_annotate(struct lw_model *model, const struct lw_table *table);

static inline const char *lw_model_variable_name(const struct lw_model *model,
                                                 const struct lw_table *table, uint32_t variable)
{
    return lw_table_parameter_name(table, model->dataset.variables.items[variable].name);
}

static inline const char *lw_model_label_name(const struct lw_model *model,
                                              const struct lw_table *table, uint32_t label)
{
    return lw_table_parameter_name(table, model->dataset.labels.items[label]);
}

#endif
