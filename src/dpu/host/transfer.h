/* Transfers between the host and DPUs. One that is refused has moved nothing. */
#ifndef LW_DPU_TRANSFER_H
#define LW_DPU_TRANSFER_H

#include "machine.h"

struct transfer {
    const char *call;
    dpu_xfer_t direction;
    bool is_named; /* else `symbol` is given */
    const char *name;
    struct dpu_symbol_t symbol;
    uint32_t offset;
    size_t length;
    dpu_xfer_flags_t flags;
    bool is_pushed; /* each DPU has its own buffer, if any; else all have `buffer` */
    const void *buffer;
};

/* For the SDK's functions, whose parameters have these names. */
#define TRANSFER(...)                                                                              \
    ((struct transfer){.call = __func__, .offset = offset, .length = length, __VA_ARGS__})
#define NAMED .is_named = true, .name = name

/* Finds the symbol, checks the range, and waits for a launch that must end first. */
dpu_error_t lw_transfer_admit(struct dpu_set_t set, struct transfer *transfer);
bool lw_transfer_is_in_mram(const struct transfer *transfer);
/* `address` counts from the start of MRAM, where the variables come before the heap. */
void lw_transfer_copy_mram(struct dpu_t *dpu, dpu_xfer_t direction, uint32_t address,
                           uint8_t *buffer, size_t size_bytes);

#endif
