/* A dataset over one of its variables, with a curve for each setting of the other parameters. */
#ifndef LW_OUTPUT_HTML_CURVES_H
#define LW_OUTPUT_HTML_CURVES_H

#include "analysis/model/model.h"
#include "output/html/outline.h"

struct lw_subject {
    struct lw_outline *outline;
    const struct lw_dataset *dataset;
    const struct lw_model *model; /* or NULL */
    const char *excuse;           /* why there is no model */
};

/* Adds nothing if no two points differ in this variable alone, or in what follows from it. */
void lw_curves_add(const struct lw_subject *subject, uint32_t variable);

#endif
