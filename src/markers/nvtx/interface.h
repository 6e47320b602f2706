/*
 * The part of NVTX's injection interface that the layer uses, which is the same in versions 2 and
 * 3. It is declared here so that the layer builds without CUDA. A test compares it with NVIDIA's.
 */
#ifndef LW_MARKERS_NVTX_INTERFACE_H
#define LW_MARKERS_NVTX_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

enum {
    LW_NVTX_CALLBACKS_TABLE = 1,

    LW_NVTX_CORE = 1,
    LW_NVTX_START_EX = 4,
    LW_NVTX_START_A = 5,
    LW_NVTX_START_W = 6,
    LW_NVTX_END = 7,
    LW_NVTX_PUSH_EX = 8,
    LW_NVTX_PUSH_A = 9,
    LW_NVTX_PUSH_W = 10,
    LW_NVTX_POP = 11,

    LW_NVTX_CORE2 = 5,
    LW_NVTX_DOMAIN_START = 2,
    LW_NVTX_DOMAIN_END = 3,
    LW_NVTX_DOMAIN_PUSH = 4,
    LW_NVTX_DOMAIN_POP = 5,
    LW_NVTX_REGISTER_A = 10,
    LW_NVTX_REGISTER_W = 11,
    LW_NVTX_DOMAIN_CREATE_A = 12,
    LW_NVTX_DOMAIN_CREATE_W = 13,

    LW_NVTX_PAYLOAD_MODULE = 2,
    LW_NVTX_PAYLOAD_LAYOUT = 0x0104,
    LW_NVTX_PAYLOAD_PUSH = 3,
    LW_NVTX_PAYLOAD_POP = 4,
    LW_NVTX_PAYLOAD_START = 5,
    LW_NVTX_PAYLOAD_END = 6,

    LW_NVTX_NARROW = 1,
    LW_NVTX_WIDE = 2,
    LW_NVTX_REGISTERED = 3
};

struct lw_nvtx_attributes {
    uint16_t version, size;
    uint32_t category;
    uint32_t colour_and_payload_types[4];
    uint64_t payload;
    int32_t message_type;
    const void *message;
};

typedef void (*lw_nvtx_function)(void);

struct lw_nvtx_callbacks {
    size_t size;
    /* Gives the addresses of the caller's function pointers. */
    int (*get_module)(int module, lw_nvtx_function ***table, unsigned *count);
};

/* An extension's function pointers. */
struct lw_nvtx_segment {
    size_t id, count;
    intptr_t *slots;
};

/* The first members of an extension's description. */
struct lw_nvtx_extension {
    uint16_t version, size, module, layout;
    size_t segment_count;
    struct lw_nvtx_segment *segments;
};

#endif
