/* Which numeric parameters of an experiment are the coordinates of its points. */
#ifndef LW_OUTPUT_EXPORTS_COORDINATES_H
#define LW_OUTPUT_EXPORTS_COORDINATES_H

#include "output/exports/experiment.h"

/*
 * Takes from the experiment's parameters, with a warning, those that follow from others. No two
 * cases come to share a point, and at least one parameter stays.
 */
void lw_coordinates_thin(struct lw_experiment *experiment);

#endif
