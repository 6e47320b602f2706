/*
 * The host's calls of the UPMEM SDK, on Lapwing's CPU back end. A call that fails says why on
 * standard error. Threads may use different DPUs at the same time.
 */
#ifndef LW_DPU_H
#define LW_DPU_H

#include "dpu_error.h"
#include "dpu_types.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Tells this header from the vendor's. */
#define LAPWING_DPU_EMULATED 1

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define DPU_ALLOCATE_ALL UINT_MAX

/*
 * A set takes whole ranks, and uses as many of their DPUs as it asks for. Of the profile, only
 * sgXferEnable and sgXferMaxBlocksPerDpu count.
 */
dpu_error_t dpu_alloc(uint32_t count, const char *profile, struct dpu_set_t *set);
dpu_error_t dpu_alloc_ranks(uint32_t count, const char *profile, struct dpu_set_t *set);
/* Waits for the callbacks, and then stops what still runs. */
dpu_error_t dpu_free(struct dpu_set_t set);
dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t *count);
dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t *count);

/* `program` may be NULL. What it is given lasts while a DPU holds the program. */
dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program);
dpu_error_t dpu_load_from_memory(struct dpu_set_t set, uint8_t *buffer, size_t size_bytes,
                                 struct dpu_program_t **program);
dpu_error_t dpu_load_from_incbin(struct dpu_set_t set, struct dpu_incbin_t *incbin,
                                 struct dpu_program_t **program);
dpu_error_t dpu_get_symbol(struct dpu_program_t *program, const char *name,
                           struct dpu_symbol_t *symbol);

typedef enum {
    DPU_ASYNCHRONOUS,
    DPU_SYNCHRONOUS
} dpu_launch_policy_t;

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy);
dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault);
dpu_error_t dpu_sync(struct dpu_set_t set);

typedef enum {
    DPU_XFER_TO_DPU,
    DPU_XFER_FROM_DPU
} dpu_xfer_t;

typedef enum {
    DPU_XFER_DEFAULT = 0,
    DPU_XFER_NO_RESET = 1, /* the buffers stay prepared */
    DPU_XFER_ASYNC = 2,   /* comes after the launch that is under way; here the call waits for it */
    DPU_XFER_PARALLEL = 4 /* a push to whole ranks reaches WRAM while the DPUs run */
} dpu_xfer_flags_t;

/* Offsets and lengths are multiples of 4 in WRAM, and of 8 in MRAM. */
dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer);
dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                          uint32_t offset, size_t length, dpu_xfer_flags_t flags);
dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset,
                             const void *source, size_t length, dpu_xfer_flags_t flags);
dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *source,
                        size_t length);
/* The set must be one DPU. */
dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *target,
                          size_t length);

dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                 struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                 dpu_xfer_flags_t flags);
dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol,
                                    uint32_t offset, const void *source, size_t length,
                                    dpu_xfer_flags_t flags);
dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void *source, size_t length);
dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                 void *target, size_t length);

typedef enum {
    DPU_SG_XFER_DEFAULT = 0,
    DPU_SG_XFER_ASYNC = DPU_XFER_ASYNC,
    /* Blocks are cut at the length, or padded with zeroes. A DPU that has none is left alone. */
    DPU_SG_XFER_DISABLE_LENGTH_CHECK = 4
} dpu_sg_xfer_flags_t;

struct sg_block_info {
    uint8_t *addr;
    uint32_t length;
};

/* Describes a block, or gives false after a DPU's last. `args` is a copy of the caller's. */
typedef bool (*get_block_func_t)(struct sg_block_info *block, uint32_t dpu_index,
                                 uint32_t block_index, void *args);

typedef struct get_block_t {
    get_block_func_t f;
    void *args;
    size_t args_size;
} get_block_t;

/* Between `length` bytes of each DPU's MRAM and any number of the host's blocks. */
dpu_error_t dpu_push_sg_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name,
                             uint32_t offset, size_t length, get_block_t *blocks,
                             dpu_sg_xfer_flags_t flags);
dpu_error_t dpu_push_sg_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                    struct dpu_symbol_t symbol, uint32_t offset, size_t length,
                                    get_block_t *blocks, dpu_sg_xfer_flags_t flags);

typedef enum {
    DPU_CALLBACK_DEFAULT = 0,
    DPU_CALLBACK_ASYNC = 1,
    DPU_CALLBACK_NONBLOCKING = 2, /* with ASYNC: later calls do not wait for its end */
    DPU_CALLBACK_SINGLE_CALL = 4, /* once, with the whole set; of several ranks the index is -1 */
    DPU_CALLBACK_PARALLEL = 8     /* while the DPUs may still be running */
} dpu_callback_flags_t;

/*
 * Calls `function` for each rank, on that rank's thread, after what the rank was given before. If
 * it fails, the rank's queued callbacks are dropped, and the next call that waits gives its status.
 */
dpu_error_t dpu_callback(struct dpu_set_t set,
                         dpu_error_t (*function)(struct dpu_set_t rank, uint32_t index, void *args),
                         void *args, dpu_callback_flags_t flags);

/* Writes what the DPUs printed in their last launch. */
dpu_error_t dpu_log_read(struct dpu_set_t set, FILE *stream);

struct dpu_set_rank_iterator_t dpu_set_rank_iterator_from(struct dpu_set_t *set);
void dpu_set_rank_iterator_next(struct dpu_set_rank_iterator_t *iterator);
struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t *set);
void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t *iterator);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* Each takes a set, a variable for the member, and optionally one for its index. */
#define DPU_FOREACH(...) LW_DPU_FOREACH_(dpu, __VA_ARGS__)
#define DPU_RANK_FOREACH(...) LW_DPU_FOREACH_(rank, __VA_ARGS__)

#define LW_DPU_FOREACH_(kind, ...)                                                                 \
    LW_DPU_FOURTH_(__VA_ARGS__, LW_DPU_COUNTED_, LW_DPU_UNCOUNTED_, )(kind, __VA_ARGS__)
#define LW_DPU_FOURTH_(first, second, third, fourth, ...) fourth
#define LW_DPU_UNCOUNTED_(kind, set, member) LW_DPU_LOOP_(kind, set, member, 0)
#define LW_DPU_COUNTED_(kind, set, member, index)                                                  \
    LW_DPU_LOOP_(kind, set, member, (index) = (__typeof__(index))lw_##kind##_at_.count)
#define LW_DPU_LOOP_(kind, set, member, counting)                                                  \
    for (struct dpu_set_##kind##_iterator_t lw_##kind##_at_ =                                      \
             dpu_set_##kind##_iterator_from(&(set));                                               \
         (void)(counting), (member) = lw_##kind##_at_.next, (void)(member),                        \
                                            lw_##kind##_at_.has_next;                              \
         dpu_set_##kind##_iterator_next(&lw_##kind##_at_))

#define DPU_CHECK(call, on_error)                                                                  \
    do {                                                                                           \
        const dpu_error_t lw_status_ = (call);                                                     \
        if (lw_status_ != DPU_OK) {                                                                \
            char *lw_name_ = dpu_error_to_string(lw_status_);                                      \
            fprintf(stderr, "%s:%d: %s in %s\n", __FILE__, __LINE__,                               \
                    lw_name_ ? lw_name_ : "an error", __func__);                                   \
            free(lw_name_);                                                                        \
            on_error;                                                                              \
        }                                                                                          \
    } while (0)
#define DPU_ASSERT(call) DPU_CHECK(call, exit(EXIT_FAILURE))

/* Defines `struct dpu_incbin_t name` from a file, when the host program is compiled. */
#define DPU_INCBIN(name, file)                                                                     \
    __asm__(".pushsection .rodata\n"                                                               \
            "lw_start_of_" #name ": .incbin \"" file "\"\n"                                        \
            "lw_end_of_" #name ":\n"                                                               \
            ".section .data\n"                                                                     \
            ".balign 8\n"                                                                          \
            ".globl " #name "\n" #name ": .dc.a lw_start_of_" #name "\n"                           \
            ".dc.a lw_end_of_" #name " - lw_start_of_" #name "\n"                                  \
            ".dc.a lw_path_of_" #name "\n"                                                         \
            "lw_path_of_" #name ": .asciz \"" file "\"\n"                                          \
            ".popsection");                                                                        \
    extern struct dpu_incbin_t name;

#endif
