/*
 * For a layer that measures another library from outside, as liblapwing-mpi does. Programs have no
 * use for it. Every call may be made from any thread, and none changes errno.
 */
#ifndef LAPWING_LAYER_H
#define LAPWING_LAYER_H

#include <lapwing.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A region is a phase that need not nest with the program's own. Either may end while the other is
 * open, and each keeps its whole time at the place where it began. lw_end and lw_next do not see
 * regions. Gives the region's place.
 */
LW_API lw_parent_t lw_layer_region_begin(const char *name);
/* Ends the innermost region that this thread began, if there is one. */
LW_API void lw_layer_region_end(void);

/*
 * A wrapped call is a phase inside the region that any thread has begun last. Calls do not nest.
 * `site` is a word that is 0 at first, one for each name.
 */
LW_API void lw_layer_call_begin(uint32_t *site, const char *name);
LW_API void lw_layer_call_end(uint32_t *site, const char *name);
/* The size of the call that this thread has just ended. Sizes get a histogram. */
LW_API void lw_layer_call_bytes(uint64_t count);

/* How a metric merges across locations. */
enum lw_layer_merge {
    LW_LAYER_SLOWEST = 0,
    LW_LAYER_SUM = 1,
    LW_LAYER_ONCE_PER_NODE = 2
};

/* Gives the same number for the same metric, or 0. An amount is `per_unit` times the value. */
LW_API uint32_t lw_layer_metric(const char *name, const char *unit, enum lw_layer_merge merge,
                                double per_unit);
/* A place that is never open, to add amounts to. */
LW_API lw_parent_t lw_layer_place(lw_parent_t parent, const char *name);
/*
 * Adds to the process's total outside repetitions. `flags` are the LW_COUNT_ bits of
 * lapwing/counters.h, and `missing` is NULL or why there is no amount. It takes a lock.
 */
LW_API void lw_layer_add(lw_parent_t place, uint32_t metric, uint64_t amount, uint64_t flags,
                         const char *missing);
/* Adds to this thread's total for the launch, without a lock. */
LW_API void lw_layer_count(uint32_t metric, uint64_t amount);

/* A number that all ranks of this job share, and no other job has. 0 if none is known. */
LW_API uint64_t lw_layer_job(void);
/* The rank that the launcher's environment gives this process, or -1. */
LW_API int64_t lw_layer_launcher_rank(void);
/* Corrects the rank under which this process is recorded. */
LW_API void lw_layer_set_rank(uint32_t rank);
/* As lw_param_int, but a value that the program has given this name stays. */
LW_API void lw_layer_param_int(const char *name, int64_t value);
/* Adds to the launch's provenance. */
LW_API void lw_layer_fact(const char *key, const char *value);
/* Prints the first message of each code, and keeps it in the record with a count. */
LW_API void lw_layer_warn(const char *code, const char *message);

#ifdef __cplusplus
}
#endif

#endif
