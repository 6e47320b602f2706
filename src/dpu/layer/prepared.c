#include "prepared.h"

#include "callback.h"
#include "library.h"

#include <lapwing/collector.h>
#include <pthread.h>
#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct prepared of_threads, of_callbacks;

struct visit {
    struct prepared *prepared;
    weigh_t *weigh;
    void *context;
    uint64_t sum;
};

static int compare(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void add(struct visit *visit, struct dpu_set_t member)
{
    if (!tsearch(member.dpu, &visit->prepared->tree, compare))
        lw_device_warn_("out-of-memory", "memory ran out, so some transfers lack bytes");
}

static void take_out(struct visit *visit, struct dpu_set_t member)
{
    tdelete(member.dpu, &visit->prepared->tree, compare);
}

static void add_weight(struct visit *visit, struct dpu_set_t member)
{
    if (tfind(member.dpu, &visit->prepared->tree, compare))
        visit->sum += visit->weigh ? visit->weigh(visit->context, member) : 1;
}

static uint64_t visit_each(struct dpu_set_t set, void (*step)(struct visit *, struct dpu_set_t),
                           struct visit visit)
{
    pthread_mutex_lock(&lock);
    if (set.kind == DPU_SET_DPU)
        step(&visit, set);
    else if (REAL(dpu_set_dpu_iterator_from))
        for (struct dpu_set_dpu_iterator_t at = REAL(dpu_set_dpu_iterator_from)(&set); at.has_next;
             REAL(dpu_set_dpu_iterator_next)(&at))
            step(&visit, at.next);
    pthread_mutex_unlock(&lock);
    return visit.sum;
}

struct prepared *lw_prepared_of_caller(void)
{
    return lw_callback_holds_rank() ? &of_callbacks : &of_threads;
}

void lw_prepared_forget(struct dpu_set_t set)
{
    lw_prepared_remove(&of_threads, set);
    lw_prepared_remove(&of_callbacks, set);
}

void lw_prepared_add(struct prepared *prepared, struct dpu_set_t set)
{
    visit_each(set, add, (struct visit){.prepared = prepared});
}

void lw_prepared_remove(struct prepared *prepared, struct dpu_set_t set)
{
    visit_each(set, take_out, (struct visit){.prepared = prepared});
}

static void keep(void *dpu)
{
    (void)dpu;
}

void lw_prepared_clear(struct prepared *prepared)
{
    pthread_mutex_lock(&lock);
    tdestroy(prepared->tree, keep);
    prepared->tree = NULL;
    pthread_mutex_unlock(&lock);
}

uint64_t lw_prepared_sum(struct prepared *prepared, struct dpu_set_t set, weigh_t *weigh,
                         void *context)
{
    return visit_each(set, add_weight, (struct visit){prepared, weigh, context, 0});
}
