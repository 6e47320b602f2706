/* The vendor's WRAM FIFOs, which the back end lacks, as releases 2024.2 and 2025.1 declare them. */
#ifndef LW_DPU_FIFO_H
#define LW_DPU_FIFO_H

#include <dpu.h>

/* Only its beginning. */
struct dpu_fifo_rank_t {
    uint8_t index_bits;
    uint32_t address_words, element_bytes;
};

struct dpu_fifo_link_t {
    enum {
        DPU_INPUT_FIFO,
        DPU_OUTPUT_FIFO
    } direction;
    struct dpu_symbol_t symbol;
    struct dpu_fifo_rank_t *ranks;
};

#pragma GCC visibility push(default)
dpu_error_t dpu_fifo_prepare_xfer(struct dpu_set_t set, struct dpu_fifo_link_t *link, void *buffer);
/* Gives each DPU one element, or takes all that each has. It passes a running launch by. */
dpu_error_t dpu_fifo_push_xfer(struct dpu_set_t set, struct dpu_fifo_link_t *link,
                               dpu_xfer_flags_t flags);
dpu_error_t dpu_fifo_link_free(struct dpu_fifo_link_t *link);
/* The number of elements that the last transfer took from the DPU. */
uint16_t get_fifo_size(struct dpu_fifo_link_t *link, struct dpu_set_t dpu);
#pragma GCC visibility pop

#endif
