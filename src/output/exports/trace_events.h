/* The events of a trace that stand for spans and counters. */
#ifndef LW_OUTPUT_EXPORTS_TRACE_EVENTS_H
#define LW_OUTPUT_EXPORTS_TRACE_EVENTS_H

#include "analysis/timeline/layout.h"
#include "output/json.h"

/* One process of the trace. Its tracks' ids follow its own, so that no two ids are equal. */
struct lw_trace_process {
    struct lw_json *json;
    const struct lw_layout *layout;
    struct lw_laid_stream *laid;
    uint64_t id;
    const uint32_t *ranks; /* by track */
};

/* Opens an event of type `phase`. The caller adds what else it has, and ends the object. */
void lw_trace_begin_event(struct lw_json *json, const char *phase, struct lw_span name,
                          uint64_t pid, uint64_t tid);
/* A member in microseconds, with every nanosecond. It must not be its object's first. */
void lw_trace_time(struct lw_json *json, const char *key, uint64_t ns);

void lw_trace_write_spans(const struct lw_trace_process *process);
void lw_trace_write_points(const struct lw_trace_process *process);

#endif
