/* What a model is fitted to: one metric of one phase, over the cases of a benchmark. */
#ifndef LW_ANALYSIS_MODEL_DATASET_H
#define LW_ANALYSIS_MODEL_DATASET_H

#include "table/filter.h"

/* A configuration. */
struct lw_data_point {
    double value;           /* the median of the samples */
    const double *x;        /* by variable */
    const uint32_t *labels; /* by label: text, or LW_NO_ID where it is unset */
    const double *samples;  /* sorted */
    uint32_t sample_count;
    uint32_t case_id;
};

struct lw_data_points {
    struct lw_data_point *items;
    size_t count, capacity;
};

/* A numeric parameter. */
struct lw_variable {
    uint32_t name; /* in parameter_names */
    uint32_t levels;
    /* An earlier variable that orders the points just as this one does, or LW_NO_ID. */
    uint32_t leader;
    bool is_whole;
    double low, high;
};

/* Cases that differ in which numeric parameters they have are in different datasets. */
struct lw_dataset {
    uint32_t benchmark, phase, metric;
    LW_ARRAY(struct lw_variable) variables;
    LW_ARRAY(uint32_t) labels; /* the text parameters, in parameter_names */
    struct lw_data_points points;
    /* Errors are relative to this at least. It is 0 unless values are zero or differ in sign. */
    double floor;
    size_t zeros, negatives; /* points */
    uint64_t samples, missing_samples;
    uint32_t missing; /* text: why some samples have no value */
    uint32_t flags;
    uint32_t scope; /* text from lw_dataset_name_scopes, or LW_NO_ID */

    double *x, *values;
    uint32_t *label_values;
};

struct lw_dataset_list {
    LW_ARRAY(struct lw_dataset) all;
    uint64_t failed_repetitions; /* which are left out */
};

void lw_dataset_find(struct lw_dataset_list *list, struct lw_table *table,
                     const struct lw_selection *selection);
void lw_dataset_free(struct lw_dataset *dataset);
/* NULL if it has no variable of this name. */
const struct lw_variable *lw_dataset_variable(const struct lw_dataset *dataset, uint32_t name);
/* The place of this name among the labels, or their count. */
size_t lw_dataset_label(const struct lw_dataset *dataset, uint32_t name);
/* Fills in what the points imply: the variables' ranges and leaders, and the floor. */
void lw_dataset_survey(struct lw_dataset *dataset);
/* Gives a scope, such as "without m", to datasets that share a benchmark, phase and metric. */
void lw_dataset_name_scopes(struct lw_dataset_list *list, struct lw_table *table);
/* The typical relative standard deviation of a point's samples. `is_chosen`: by point, or NULL. */
double lw_dataset_noise(const struct lw_dataset *dataset, const bool *is_chosen);
/* Sorts `values`, moves the distinct ones to the front, and counts them. */
size_t lw_keep_distinct(double *values, size_t count);

#endif
