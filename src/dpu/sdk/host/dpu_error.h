/* Status codes. Their names are the UPMEM SDK's, whose releases number them differently. */
#ifndef LW_DPU_ERROR_H
#define LW_DPU_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
#define LW_DPU_ERRORS_(ERROR)                                                                      \
    ERROR(INTERNAL) ERROR(SYSTEM) ERROR(DRIVER) ERROR(ALLOCATION) ERROR(INVALID_DPU_SET)           \
    ERROR(INVALID_THREAD_ID) ERROR(INVALID_NOTIFY_ID) ERROR(INVALID_WRAM_ACCESS)                   \
    ERROR(INVALID_IRAM_ACCESS) ERROR(INVALID_MRAM_ACCESS) ERROR(INVALID_SYMBOL_ACCESS)             \
    ERROR(MRAM_BUSY) ERROR(TRANSFER_ALREADY_SET) ERROR(NO_PROGRAM_LOADED)                          \
    ERROR(DIFFERENT_DPU_PROGRAMS) ERROR(CORRUPTED_MEMORY) ERROR(DPU_DISABLED)                      \
    ERROR(DPU_ALREADY_RUNNING) ERROR(INVALID_MEMORY_TRANSFER) ERROR(INVALID_LAUNCH_POLICY)         \
    ERROR(DPU_FAULT) ERROR(ELF_INVALID_FILE) ERROR(ELF_NO_SUCH_FILE) ERROR(ELF_NO_SUCH_SECTION)    \
    ERROR(TIMEOUT) ERROR(INVALID_PROFILE) ERROR(UNKNOWN_SYMBOL) ERROR(LOG_FORMAT)                  \
    ERROR(LOG_CONTEXT_MISSING) ERROR(LOG_BUFFER_TOO_SMALL) ERROR(VPD_INVALID_FILE)                 \
    ERROR(VPD_NO_REPAIR) ERROR(NO_THREAD_PER_RANK) ERROR(INVALID_BUFFER_SIZE)                      \
    ERROR(NONBLOCKING_SYNC_CALLBACK) ERROR(TOO_MANY_TASKLETS) ERROR(SG_TOO_MANY_BLOCKS)            \
    ERROR(SG_LENGTH_MISMATCH) ERROR(SG_NOT_ACTIVATED) ERROR(SG_NOT_MRAM_SYMBOL)                    \
    ERROR(INVALID_PARALLEL_MEMORY_TRANSFER)
/* clang-format on */
#define LW_DPU_ERROR_CODE_(name) DPU_ERR_##name,

typedef enum dpu_error_t {
    DPU_OK,
    LW_DPU_ERRORS_(LW_DPU_ERROR_CODE_)
} dpu_error_t;

/* The code's name, such as "DPU_ERR_ALLOCATION". The caller may free it. */
__attribute__((visibility("default"))) char *dpu_error_to_string(dpu_error_t status);

#ifdef __cplusplus
}
#endif

#endif
