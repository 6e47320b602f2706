/* The counts that a set gives its caller. */
#ifndef LW_COUNTERS_COUNT_H
#define LW_COUNTERS_COUNT_H

#include "counters/amount.h"

#include <lapwing/counters.h>

/* Adds one span's amount as the counter's kind asks. With no `span_ns`, a gauge stays as it is. */
void lw_count_add(struct lw_count *count, const struct lw_counter *counter,
                  const struct lw_amount *amount, uint64_t span_ns);

#endif
