/* The emulated machine: its ranks, their DPUs, and the sets that name them. */
#ifndef LW_DPU_MACHINE_H
#define LW_DPU_MACHINE_H

#include "program.h"

enum {
    DPUS_PER_RANK = 64,
    DPUS_PER_SLICE = 8
};

struct dpu_t {
    struct core core;
    struct dpu_rank_t *rank;
    uint32_t number; /* in the set that was allocated, as DPU_FOREACH counts */
    uint32_t worker;
    uint64_t launches;
    struct dpu_memory *memory;
    struct dpu_heap *heap;
    bool has_huge_pages;
    void *prepared[2]; /* outside a blocking callback, and inside */

    struct dpu_program_t *program;
    uint8_t *mram_variables; /* shared, so that they can be mapped into the program too */

    /* Under the workers' lock. */
    struct dpu_t *next_queued;
    bool is_running, is_resident, is_cancelled;
    bool has_fault, fault_is_told;
    struct dma_counts reads, writes; /* since it was allocated */
};

/* Address space, of which only the pages in use take memory. */
struct dpu_memory {
    uint8_t mram[MRAM_BYTES];
    char log[LOG_BYTES];
    uint16_t heap_ends[WRAM_BYTES / sizeof(uint16_t)];
    uint8_t variables[WRAM_BYTES]; /* while the DPU is not resident */
};

/* The WRAM heap ends at the guard. */
struct dpu_heap {
    uint8_t room[WRAM_BYTES];
    uint8_t guard[GUARD_BYTES];
};

/* Ranks are never freed, so a set that has been can be told from one that has not. */
struct dpu_rank_t {
    struct dpu_rank_t *self;
    uint32_t id;
    uint32_t dpu_count; /* 0 while it is free */
    int numa_node;
    uint32_t most_blocks;  /* for each DPU in a scatter-gather transfer; 0 if those are off */
    uint32_t member_count; /* of the allocation that begins with this rank */
    struct dpu_rank_t *members[MOST_RANKS];
    struct dpu_t dpus[DPUS_PER_RANK];
};

bool lw_set_is_live(struct dpu_set_t set);
dpu_error_t lw_set_check(struct dpu_set_t set, const char *call);
/* For a set that has passed the check. The first gives NULL after the last DPU. */
struct dpu_t *lw_set_next(struct dpu_set_t set, uint32_t *position);
uint32_t lw_set_size(struct dpu_set_t set);
uint32_t lw_set_rank_count(struct dpu_set_t set);

#define EACH_DPU(dpu, set)                                                                         \
    for (uint32_t position = 0, once = 1; once; once = 0)                                          \
        for (struct dpu_t * (dpu); ((dpu) = lw_set_next(set, &position));)

/* Takes the program off a DPU that is not running. */
void lw_dpu_unload(struct dpu_t *dpu);

#endif
