/* How far a question lies from what a model's measurements cover. */
#ifndef LW_ANALYSIS_MODEL_REACH_H
#define LW_ANALYSIS_MODEL_REACH_H

#include "analysis/model/prediction.h"

/* A question in a dataset's terms. A variable that it leaves open is NaN. */
struct lw_model_place {
    double *x;
    uint32_t *labels;
    bool *has_label;
    const struct lw_split *leaf;
    bool *is_kin; /* by point: it has the question's texts, or is in its part if none has */
};

/*
 * Fills `is_kin`, puts the nearest measured place in `inside`, and marks the prediction if it
 * extrapolates. Gives the distance in octaves or ranges.
 */
double lw_reach_check(const struct lw_model *model, const struct lw_table *table,
                      struct lw_model_place *place, double *inside,
                      struct lw_prediction *prediction);
/* Adds one more reason. */
LW_PRINTF(2) void lw_reach_extrapolate(struct lw_prediction *prediction, const char *format, ...);

static inline bool lw_reach_is_in_part(const struct lw_model *model,
                                       const struct lw_model_place *place,
                                       const struct lw_data_point *point)
{
    return lw_split_find(model->root, point->labels) == place->leaf;
}

#endif
