/*
 * What count, transfer and copy share: their options, and one way to drive a DPU set, a GPU or the
 * host. Whatever cannot be done ends the program with a message.
 *
 * The data is cut into equal shares. Each share has the same regions of the device's memory. On a
 * DPU they follow each other in its heap. Elsewhere the memory is one block, in which the first
 * regions of all shares come first, then the second ones; the host's copy of a region is the same.
 */
#ifndef OFFLOAD_H
#define OFFLOAD_H

#include "options.h"
#include "task.h"

#include <stdbool.h>

/* More than any machine has, and little enough that no size here overflows. */
#define OFFLOAD_MOST_ELEMENTS (UINT64_C(1) << 53)

struct offload;

struct offload_type {
    const char *word, *name; /* as in --type, and as in C */
    uint32_t size_bytes;
    bool is_real;
};

struct offload_region {
    size_t offset_bytes, size_bytes; /* within one share */
};

enum offload_mode {
    OFFLOAD_SERIAL,   /* share after share */
    OFFLOAD_PUSH,     /* all shares at once */
    OFFLOAD_BROADCAST /* the host's first share to all; reading is a push */
};

/* A benchmark's kernel, for each device. */
struct offload_program {
    const char *dpu_source; /* C */
    const char *gpu_source; /* PTX, whose entry is kernel(char *memory, struct offload_task) */
    void (*run_on_host)(const struct offload_task *task, char *memory, uint32_t tasklet);
};

/* Each is one file. Those marked optional may be NULL. */
struct offload_device {
    const char *name;
    uint32_t default_tasklets, most_tasklets;
    uint32_t granule_bytes; /* a region is a multiple of this */
    /* Finds the device, fills in `traits`, and sets task.shares if it is the device that says. */
    void (*open)(struct offload *offload);
    /* Optional. Compiles the program for the task, and counts its instructions. */
    void (*build)(struct offload *offload);
    void (*alloc)(struct offload *offload);
    void (*load)(struct offload *offload); /* optional, with `build` */
    /* Asks how large the device is, as a program does after allocating it. */
    void (*query)(struct offload *offload);
    /* These three return when the work is done. */
    void (*write)(struct offload *offload, struct offload_region region, void *host,
                  enum offload_mode mode);
    void (*read)(struct offload *offload, struct offload_region region, void *host,
                 enum offload_mode mode);
    void (*launch)(struct offload *offload);
    void (*free)(struct offload *offload);
    void (*close)(struct offload *offload);
    /* Optional. The rate of the tasklets' clock, where their tables lack it. Needs a program. */
    uint64_t (*frequency_hz)(struct offload *offload);
    /* Optional. The device's own probe. Stopping it gives NULL, or why there is no energy. */
    void (*start_probe)(struct offload *offload);
    const char *(*stop_probe)(struct offload *offload, double *joules);
    /* Optional. Readies host memory for the quickest transfers, and undoes that. */
    void (*pin)(void *host, size_t size_bytes);
    void (*unpin)(void *host);
};

extern const struct offload_device offload_cpu, offload_cuda, offload_dpu;

struct offload_traits {
    uint32_t ranks;           /* 0 where there are none */
    uint32_t multiprocessors; /* likewise */
    uint32_t resident_groups; /* how many groups of tasklets fill a GPU */
    size_t scratch_bytes;     /* for the buffers of one group, and its `tasklet_bytes` */
    size_t tasklet_bytes;     /* what a tasklet takes of that by itself */
    int numa_node;            /* -1 if it is unknown, or there are several */
    bool is_emulated;
};

struct offload {
    /* As given on the command line, or 0. */
    uint64_t asked_dpus, asked_ranks, asked_tasklets;
    uint64_t elements;
    bool is_weak;

    const struct offload_device *device;
    const struct offload_program *program;
    const struct offload_type *type;
    struct offload_task task;
    struct offload_traits traits;
    size_t share_bytes;    /* all its regions */
    size_t scratch_bytes;  /* that a group of the kernel uses */
    uint64_t instructions; /* in the binary that is loaded */
    char *memory;          /* while it is allocated, where the host can address it */
    void *state;           /* the device's own */
};

/*
 * Reads the command line, with the benchmark's own options in `workload`. Set `program` and the
 * default for `elements` first.
 */
void offload_parse(struct offload *offload, const struct workload *workload, int argc, char **argv);
void offload_open(struct offload *offload);
/* Cuts the elements into shares, padded to a multiple of `multiple_bytes` and of the granule. */
void offload_divide(struct offload *offload, size_t multiple_bytes);
struct offload_region offload_add_region(struct offload *offload, size_t size_bytes);
/* Call it once the task and the regions are settled. `host_bytes` is what the host will need. */
void offload_build(struct offload *offload, size_t host_bytes);
/* Records the parameters that all three benchmarks have. */
void offload_describe(const struct offload *offload);
void offload_load(struct offload *offload);
/* For offload_cpu only: each of its threads does `job`. */
void offload_cpu_run(const struct offload *offload, void (*job)(void *context, uint32_t tasklet),
                     void *context);

/* The size of a region over all shares. */
size_t offload_total_bytes(const struct offload *offload, struct offload_region region);
/* Zeroes, which are pinned where that helps. */
void *offload_host_alloc(const struct offload *offload, struct offload_region region);
void offload_host_free(const struct offload *offload, struct offload_region region, void *host);

/* Numbers that look random, and are the same in every run. */
uint64_t offload_random(uint64_t index);
void offload_fill(void *block, size_t size_bytes);
/* Checks one share's elements for the repetition. The first failure says which is wrong. */
bool offload_compare(const struct offload *offload, uint32_t share, const void *found,
                     const void *expected);

#endif
