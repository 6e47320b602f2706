# NAME

lapwing-layer, lw_layer_region_begin, lw_layer_region_end, lw_layer_call_begin,
lw_layer_call_end, lw_layer_call_bytes, lw_layer_metric, lw_layer_place,
lw_layer_add, lw_layer_count, lw_layer_job, lw_layer_launcher_rank,
lw_layer_set_rank, lw_layer_param_int, lw_layer_fact,
lw_layer_warn - measure another library from outside

# SYNOPSIS

```
#include <lapwing/layer.h>

lw_parent_t lw_layer_region_begin(const char *name);
void lw_layer_region_end(void);
void lw_layer_call_begin(uint32_t *site, const char *name);
void lw_layer_call_end(uint32_t *site, const char *name);
void lw_layer_call_bytes(uint64_t count);

uint32_t lw_layer_metric(const char *name, const char *unit,
        enum lw_layer_merge merge, double per_unit);
lw_parent_t lw_layer_place(lw_parent_t parent, const char *name);
void lw_layer_add(lw_parent_t place, uint32_t metric, uint64_t amount,
        uint64_t flags, const char *missing);
void lw_layer_count(uint32_t metric, uint64_t amount);

uint64_t lw_layer_job(void);
int64_t lw_layer_launcher_rank(void);
void lw_layer_set_rank(uint32_t rank);
void lw_layer_param_int(const char *name, int64_t value);
void lw_layer_fact(const char *key, const char *value);
void lw_layer_warn(const char *code, const char *message);
```

# DESCRIPTION

These are for a preloaded layer, such as Lapwing's own for MPI. Programs have no
use for them.

## Regions and calls

A region is a phase that need not nest with the program's own.
*lw_layer_region_begin*() gives its place, and *lw_layer_region_end*() ends the
innermost that this thread began.

*lw_layer_call_begin*() and *lw_layer_call_end*() enclose a wrapped call, inside
the region that any thread has begun last. Calls do not nest. _site_ is a word
that is 0 at first, one for each name. *lw_layer_call_bytes*() gives the size of
the call that has just ended.

## Metrics

*lw_layer_metric*() gives a metric's number, or 0. An amount is _per_unit_ times
the value. Locations merge by *LW_LAYER_SLOWEST*, *LW_LAYER_SUM* or
*LW_LAYER_ONCE_PER_NODE*.

*lw_layer_add*() adds to the process's total outside repetitions, and takes a
lock. _flags_ are those of *struct lw_count*, and _missing_ is NULL or why there
is no amount. *lw_layer_place*() makes a place for that which is never open.
*lw_layer_count*() adds to the thread's total for the launch, without a lock.

## The launch

*lw_layer_job*() gives a number that only the ranks of this job share, or 0.
*lw_layer_launcher_rank*() gives the rank from the launcher's environment, or -1,
and *lw_layer_set_rank*() corrects it.

*lw_layer_param_int*() sets a parameter, unless the program has given that name a
value. If the program has its own copy of a library before 0.1.5, it always does.

*lw_layer_fact*() adds to the provenance. *lw_layer_warn*() prints the first
message of each code, and keeps it in the record with a count.

# SEE ALSO

*lapwing*(3), *lw_counters_create*(3)
