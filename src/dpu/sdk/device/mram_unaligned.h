/*
 * MRAM at any address and size, made of aligned DMA. Tasklets may write different bytes of one
 * 8-byte word at the same time.
 */
#ifndef LW_DPU_MRAM_UNALIGNED_H
#define LW_DPU_MRAM_UNALIGNED_H

#include "mram.h"
#include "vmutex.h"

/* One DMA of the words that hold the data, which `buffer` must fit. Gives the data's place. */
void *mram_read_unaligned(const void *from, void *buffer, unsigned int size_bytes);
/* Both addresses must lie equally far past a multiple of 8. */
void mram_write_unaligned(const void *from, void *to, unsigned int size_bytes);

/* Between these two the word round `place` is locked, and is in `word`. */
void *lw_dpu_open_word_(const void *place, size_t size_bytes, uint64_t *word);
void lw_dpu_close_word_(void *place, const uint64_t *word);

#define LW_DPU_IN_WORD_(type, place, statement)                                                    \
    do {                                                                                           \
        uint64_t lw_word_;                                                                         \
        void *const lw_place_ = (void *)(place);                                                   \
        __typeof__(type) *const lw_part_ = lw_dpu_open_word_(lw_place_, sizeof(type), &lw_word_);  \
        statement;                                                                                 \
        lw_dpu_close_word_(lw_place_, &lw_word_);                                                  \
    } while (0)

/* `update` gets a pointer to a copy of the value, and `context`. */
#define mram_update_int_atomic(place, update, context)                                             \
    LW_DPU_IN_WORD_(int, place, (update)(lw_part_, context))
#define mram_update_byte_atomic(place, update, context)                                            \
    LW_DPU_IN_WORD_(uint8_t, place, (update)(lw_part_, context))
#define mram_write_int_atomic(place, value) LW_DPU_IN_WORD_(int, place, *lw_part_ = (value))
#define mram_write_byte_atomic(place, value) LW_DPU_IN_WORD_(uint8_t, place, *lw_part_ = (value))

#endif
