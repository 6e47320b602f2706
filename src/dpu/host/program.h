/*
 * A DPU program is a shared object. Each worker loads a copy of its own, and puts a DPU's variables
 * into it for as long as that DPU runs. A DPU keeps to one worker, so its pointers stay valid.
 */
#ifndef LW_DPU_PROGRAM_H
#define LW_DPU_PROGRAM_H

#include "image.h"
#include "settings.h"

#include <dpu.h>

/* Marks the address of a symbol in MRAM. There the variables come first, and then the heap. */
#define MRAM_ADDRESS 0x08000000U

struct instance {
    void *handle;
    int fd;
    const struct runtime *runtime;
    uint8_t *wram, *mram_variables;
    uint8_t *first_wram; /* as it was loaded */
};

struct dpu_program_t {
    uint32_t references;
    char *name;
    uint8_t *file;
    size_t file_bytes;
    struct image image;
    uint32_t heap_bytes;
    uint16_t variable_ends[WRAM_BYTES / DMA_UNIT_BYTES];
    struct extent *mram_extents;
    struct instance instances[MOST_WORKERS];
};

/* Takes `file` over. The program has one reference. */
dpu_error_t lw_program_open(const char *name, uint8_t *file, size_t file_bytes,
                            struct dpu_program_t **opened);
/* Loads a worker's copy, unless that is done. */
dpu_error_t lw_program_instantiate(struct dpu_program_t *program, uint32_t worker);
void lw_program_retain(struct dpu_program_t *program);
void lw_program_release(struct dpu_program_t *program);
dpu_error_t lw_program_find(const struct dpu_program_t *program, const char *call, const char *name,
                            struct dpu_symbol_t *symbol);

#endif
