/* Handles. They are laid out as the UPMEM SDK's are, so that one layer fits both libraries. */
#ifndef LW_DPU_TYPES_H
#define LW_DPU_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DPU_MRAM_HEAP_POINTER_NAME "__sys_used_mram_end"

typedef uint32_t dpu_id_t, mram_addr_t, mram_size_t, wram_addr_t, wram_size_t, dpuword_t;

struct dpu_t;
struct dpu_rank_t;
struct dpu_program_t;

typedef enum {
    DPU_SET_RANKS,
    DPU_SET_DPU
} dpu_set_kind_t;

struct dpu_set_t {
    dpu_set_kind_t kind;
    __extension__ union {
        struct {
            uint32_t nr_ranks;
            struct dpu_rank_t **ranks;
        } list;
        struct dpu_t *dpu;
    };
};

struct dpu_symbol_t {
    uint32_t address, size;
};

/* A DPU program inside the host program: see DPU_INCBIN. */
struct dpu_incbin_t {
    uint8_t *buffer;
    size_t size;
    const char *path;
};

/* The state of DPU_RANK_FOREACH and of DPU_FOREACH. */
struct dpu_set_rank_iterator_t {
    struct dpu_set_t *set;
    uint32_t count, next_idx;
    bool has_next;
    struct dpu_set_t next;
};

struct dpu_set_dpu_iterator_t {
    struct dpu_set_rank_iterator_t rank_iterator;
    uint32_t count, next_idx;
    bool has_next;
    struct dpu_set_t next;
};

#endif
