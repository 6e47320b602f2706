#include "prepared.h"

#include "callback.h"
#include "library.h"

#include <lapwing/collector.h>
#include <pthread.h>
#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Of struct dpu_t *, by address: for the program's threads, and for callbacks, which have their
 * own. */
static void *trees[2];

static int compare(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static bool add(const struct dpu_t *dpu)
{
    if (!tsearch(dpu, &trees[lw_callback_holds_rank()], compare))
        lw_device_warn_("out-of-memory", "memory ran out, so some transfers lack bytes");
    return true;
}

static bool take_out(const struct dpu_t *dpu)
{
    return tdelete(dpu, &trees[lw_callback_holds_rank()], compare) != NULL;
}

static bool take_out_of_both(const struct dpu_t *dpu)
{
    tdelete(dpu, &trees[0], compare);
    tdelete(dpu, &trees[1], compare);
    return true;
}

static bool has(const struct dpu_t *dpu)
{
    return tfind(dpu, &trees[lw_callback_holds_rank()], compare) != NULL;
}

/* Gives the number of DPUs for which `visit` is true. */
static uint32_t visit_each(struct dpu_set_t set, bool (*visit)(const struct dpu_t *))
{
    uint32_t count = 0;
    pthread_mutex_lock(&lock);
    if (set.kind == DPU_SET_DPU)
        count = visit(set.dpu);
    else if (REAL(dpu_set_dpu_iterator_from))
        for (struct dpu_set_dpu_iterator_t at = REAL(dpu_set_dpu_iterator_from)(&set); at.has_next;
             REAL(dpu_set_dpu_iterator_next)(&at))
            count += visit(at.next.dpu);
    pthread_mutex_unlock(&lock);
    return count;
}

void lw_prepared_add(struct dpu_set_t set)
{
    visit_each(set, add);
}

void lw_prepared_remove(struct dpu_set_t set)
{
    visit_each(set, take_out);
}

void lw_prepared_forget(struct dpu_set_t set)
{
    visit_each(set, take_out_of_both);
}

uint32_t lw_prepared_count(struct dpu_set_t set)
{
    return visit_each(set, has);
}
