/* Drives the back end from inside a test, and hears what it says. */
#ifndef TEST_DPU_MACHINE_H
#define TEST_DPU_MACHINE_H

#include "programs/acts.h"
#include "support/test.h"

#include <dpu.h>

#define PROGRAM(name) TEST_DPU_PROGRAMS "/" name ".dpu"
#define HEAP DPU_MRAM_HEAP_POINTER_NAME
#define MRAM_BYTES (64 << 20)

#define assert_ok(call) assert_int_equal(call, DPU_OK)
/* What a call, which must give `status`, says on standard error. */
#define SAID(call, status) (start_listening(), said(call, status))

void start_listening(void);
const char *said(dpu_error_t status, dpu_error_t expected);

/* Builds the DPU program "task", at -O2 unless `options` say otherwise. */
void compile(const char *compiler, const char *options, const char *source);
struct dpu_set_t allocate(uint32_t dpus);
struct dpu_set_t loaded(uint32_t dpus, const char *path);
struct dpu_set_t dpu_at(struct dpu_set_t set, uint32_t index);
void give_order(struct dpu_set_t set, struct order order);
dpu_error_t perform(struct dpu_set_t set, struct order order);
uint64_t word_at(struct dpu_set_t dpu, const char *name, uint32_t offset);
uint32_t number_of(struct dpu_set_t dpu, const char *name);
/* The marks that the tasklets have left. */
const char *trail_of(struct dpu_set_t dpu);
/* ThreadSanitizer keeps from a worker the signals that it depends on. */
void need_signals(void);

#endif
