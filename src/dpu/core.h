/* What the host library and the runtime inside each DPU program agree on. */
#ifndef LW_DPU_CORE_H
#define LW_DPU_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Raise this with a change that an earlier side would misread: other versions are refused. */
#define CORE_VERSION 0x4c570001U

#define LW_DPU_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

enum {
    WRAM_BYTES = 64 << 10,
    MRAM_BYTES = 64 << 20,
    LOG_BYTES = 1 << 20,
    DMA_UNIT_BYTES = 8,
    MOST_TASKLETS = 24,
    /* Code for a CPU needs far more stack than a DPU has. The lowest part of each is a guard. */
    STACK_BYTES = 256 << 10,
    GUARD_BYTES = 64 << 10,
    SCHEDULER_BYTES = 256 << 10,
    MESSAGE_BYTES = 512
};

/* The section .dpu.label, by which a file is known as a DPU program before any of it runs. */
struct label {
    uint32_t version, tasklets, stack_bytes;
};

/* Why the runtime gave the processor back. */
enum outcome {
    OUTCOME_ENDED,
    OUTCOME_FAULT,  /* see `message` */
    OUTCOME_LAPSE,  /* it did what only strict mode refuses: see `lapse` and `message` */
    OUTCOME_PAUSED, /* as `should_pause` asked */
};

struct dma_counts {
    uint64_t transfers, bytes;
};

/* A variable in MRAM. Its end is rounded up to a DMA unit. */
struct extent {
    const char *name;
    uint32_t start, end;
};

/* A memory, and where its buffers end. */
struct area {
    uint8_t *start;
    uint32_t size_bytes;
    union {
        uint16_t *ends; /* in WRAM: for each DMA unit, the unit at which its buffer ends, or 0 */
        const struct extent *extents; /* in MRAM: NULL, or a list up to one without a name */
    };
};

struct cycle_counter {
    uint64_t cycles;   /* at the last reading */
    uint64_t spent_ns; /* running since then, up to the last pause */
    bool is_stopped;
};

/* One DPU. */
struct core {
    /* The host sets these. */
    struct area variables, heap; /* in WRAM */
    struct area mram_variables, mram_heap;
    char *log;
    uint8_t *stacks; /* SCHEDULER_BYTES after MOST_TASKLETS stacks */
    uint32_t tasklets;
    uint32_t known_lapses; /* a bit for each that need not be told again */
    bool is_strict, is_shuffled;
    uint64_t random;
    volatile int should_pause;

    /* These last from one launch to the next. */
    uint32_t heap_used_bytes;
    struct cycle_counter counter;

    /* The host zeroes these for a launch. */
    struct {
        bool has_begun, log_is_cut;
        uint32_t log_bytes, lapse;
        struct dma_counts reads, writes;
        char message[MESSAGE_BYTES];
    } launch;
};

/* The symbol lw_dpu_runtime of a program. Only one thread uses a loaded copy. */
struct runtime {
    /* Begins or continues the launch. */
    enum outcome (*run)(struct core *core);
    /* For signal handlers that interrupt `run`. A tick takes the processor from a busy tasklet. */
    void (*tick)(void);
    /* Ends the launch with a fault. Returns only if no tasklet was running. */
    void (*crash)(int signal, const void *address);
};

#endif
