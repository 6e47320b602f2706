/* Logs of known laws, and the models that the command makes of them. */
#ifndef LW_TESTS_MODEL_MODELS_H
#define LW_TESTS_MODEL_MODELS_H

#include "support/test.h"

/* Writes "in", with a line for each case of the awk loops, whose body sets `head` and `y`. */
void make_log(const char *loops, const char *body);
json_t *model_of(const char *arguments);
json_t *item_of(const json_t *model, const char *list, size_t place);
bool extrapolates(const json_t *model, size_t place);

#endif
