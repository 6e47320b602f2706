/* The parameters in force. Each change starts a new context for what lies outside repetitions. */
#ifndef LW_RUNTIME_PARAMETER_H
#define LW_RUNTIME_PARAMETER_H

#include "base/value.h"

void lw_parameter_set(const char *text, const struct lw_value *given);
/* The same for a layer: it leaves a value that the program has set. */
void lw_parameter_offer(const char *text, const struct lw_value *given);

/* The rest need the lock. */
/* Tells a new stream the parameters that a forked child has inherited. */
void lw_parameters_start(void);
/* Adds the parameters as entries, in the order in which their names first came. */
void lw_parameters_put(struct lw_buffer *out);
/* Takes the next of those entries off the front of `entries`. */
bool lw_parameters_next(struct lw_span *entries, struct lw_span *name, struct lw_value *value);

#endif
