#include "record/vocabulary.h"

const char *const lw_kind_names[LW_KINDS] = {"duration", "count", "peak", "gauge"};
const char *const lw_extent_names[LW_EXTENTS] = {"thread", "process", "node", "device"};
const char *const lw_flag_names[LW_FLAG_BITS] = {
    "warmup",  "failed",           "unfinished", "emulated", "scaled", "saturated",
    "dropped", "below-resolution", "clock-step", "waiting",  "stuck",  "partial"};

/* In a log's keys, the phase follows. */
bool lw_names_a_cost(struct lw_span metric)
{
    return lw_span_starts_with(metric, LW_COST_METRIC) ||
           lw_span_starts_with(metric, LW_INNER_COST_METRIC);
}

int lw_vocabulary_find(const char *const *names, int count, struct lw_span name)
{
    for (int i = 0; i < count; i++)
        if (lw_span_is(name, names[i]))
            return i;
    return -1;
}

void lw_flags_add(struct lw_buffer *out, uint32_t flags)
{
    const char *separator = "";
    for (int bit = 0; bit < LW_FLAG_BITS; bit++) {
        if (flags & (1U << bit)) {
            lw_buffer_printf(out, "%s%s", separator, lw_flag_names[bit]);
            separator = " ";
        }
    }
}
