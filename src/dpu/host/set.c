/* Sets: checking them, walking them, and what can be asked of their members. */
#include "machine.h"
#include "message.h"

#include <dpu_management.h>

bool lw_set_is_live(struct dpu_set_t set)
{
    if (set.kind == DPU_SET_DPU)
        return set.dpu && set.dpu < set.dpu->rank->dpus + set.dpu->rank->dpu_count;
    if (set.kind != DPU_SET_RANKS || set.list.nr_ranks - 1 >= MOST_RANKS || !set.list.ranks)
        return false;
    for (uint32_t i = 0; i < set.list.nr_ranks; i++)
        if (!set.list.ranks[i] || set.list.ranks[i]->dpu_count == 0)
            return false;
    return true;
}

dpu_error_t lw_set_check(struct dpu_set_t set, const char *call)
{
    if (lw_set_is_live(set))
        return DPU_OK;
    return REFUSE(DPU_ERR_INVALID_DPU_SET, "%s: the set was never allocated, or has been freed",
                  call);
}

struct dpu_t *lw_set_next(struct dpu_set_t set, uint32_t *position)
{
    if (set.kind == DPU_SET_DPU)
        return (*position)++ == 0 ? set.dpu : NULL;
    if (*position / DPUS_PER_RANK >= set.list.nr_ranks)
        return NULL;
    struct dpu_rank_t *rank = set.list.ranks[*position / DPUS_PER_RANK];
    const uint32_t member = *position % DPUS_PER_RANK;
    *position += member + 1 < rank->dpu_count ? 1 : DPUS_PER_RANK - member;
    return &rank->dpus[member];
}

uint32_t lw_set_size(struct dpu_set_t set)
{
    if (set.kind == DPU_SET_DPU)
        return 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < set.list.nr_ranks; i++)
        count += set.list.ranks[i]->dpu_count;
    return count;
}

uint32_t lw_set_rank_count(struct dpu_set_t set)
{
    return set.kind == DPU_SET_DPU ? 1 : set.list.nr_ranks;
}

dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t *count)
{
    TRY(lw_set_check(set, __func__));
    *count = lw_set_size(set);
    return DPU_OK;
}

dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t *count)
{
    TRY(lw_set_check(set, __func__));
    *count = lw_set_rank_count(set);
    return DPU_OK;
}

static void step_to_rank(struct dpu_set_rank_iterator_t *iterator)
{
    const struct dpu_set_t *set = iterator->set;
    iterator->has_next = iterator->next_idx < lw_set_rank_count(*set);
    if (!iterator->has_next)
        return;
    /* Of one DPU's rank, the SDK gives only that DPU. */
    iterator->next =
        set->kind == DPU_SET_DPU ? *set : dpu_set_from_rank(&set->list.ranks[iterator->next_idx]);
    iterator->next_idx++;
}

struct dpu_set_rank_iterator_t dpu_set_rank_iterator_from(struct dpu_set_t *set)
{
    struct dpu_set_rank_iterator_t iterator = {.set = set};
    if (lw_set_check(*set, "DPU_RANK_FOREACH") == DPU_OK)
        step_to_rank(&iterator);
    return iterator;
}

void dpu_set_rank_iterator_next(struct dpu_set_rank_iterator_t *iterator)
{
    iterator->count++;
    step_to_rank(iterator);
}

static void step_to_dpu(struct dpu_set_dpu_iterator_t *iterator)
{
    struct dpu_t *dpu = lw_set_next(iterator->rank_iterator.next, &iterator->next_idx);
    iterator->has_next = dpu != NULL;
    if (dpu)
        iterator->next = dpu_set_from_dpu(dpu);
}

struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t *set)
{
    /* A copy of the set, since a loop may have one variable for the set and its member. */
    struct dpu_set_dpu_iterator_t iterator = {.rank_iterator.next = *set};
    if (lw_set_check(*set, "DPU_FOREACH") == DPU_OK)
        step_to_dpu(&iterator);
    return iterator;
}

void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t *iterator)
{
    iterator->count++;
    step_to_dpu(iterator);
}

struct dpu_t *dpu_from_set(struct dpu_set_t set)
{
    return set.kind == DPU_SET_DPU ? set.dpu : NULL;
}

struct dpu_rank_t *dpu_rank_from_set(struct dpu_set_t set)
{
    return set.kind == DPU_SET_RANKS && set.list.nr_ranks == 1 ? set.list.ranks[0] : NULL;
}

struct dpu_set_t dpu_set_from_dpu(struct dpu_t *dpu)
{
    return (struct dpu_set_t){.kind = DPU_SET_DPU, .dpu = dpu};
}

struct dpu_set_t dpu_set_from_rank(struct dpu_rank_t **rank)
{
    return (struct dpu_set_t){.kind = DPU_SET_RANKS, .list = {1, rank}};
}

struct dpu_rank_t *dpu_get_rank(struct dpu_t *dpu)
{
    return dpu->rank;
}

dpu_id_t dpu_get_rank_id(struct dpu_rank_t *rank)
{
    return rank->id;
}

int dpu_get_rank_numa_node(struct dpu_rank_t *rank)
{
    return rank->numa_node;
}

uint8_t dpu_get_slice_id(struct dpu_t *dpu)
{
    return (uint8_t)((dpu - dpu->rank->dpus) / DPUS_PER_SLICE);
}

uint8_t dpu_get_member_id(struct dpu_t *dpu)
{
    return (uint8_t)((dpu - dpu->rank->dpus) % DPUS_PER_SLICE);
}

dpu_id_t dpu_get_id(struct dpu_t *dpu)
{
    return dpu->rank->id << 16 | (dpu_id_t)dpu_get_slice_id(dpu) << 8 | dpu_get_member_id(dpu);
}
