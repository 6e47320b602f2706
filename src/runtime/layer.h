/* The receiving end of lapwing/layer.h, in the copy that measures. */
#ifndef LW_RUNTIME_LAYER_H
#define LW_RUNTIME_LAYER_H

#include "record/entry.h"

/* Like struct lw_api, it only ever grows at the end. */
struct lw_layer_api {
    size_t size_bytes;
    uint32_t (*region_begin)(const char *name);
    void (*region_end)(void);
    void (*call_begin)(uint32_t *site, const char *name);
    void (*call_end)(uint32_t *site, const char *name);
    void (*call_bytes)(uint64_t count);
    void (*add)(struct lw_tally *total);
    void (*count)(uint32_t metric, uint64_t amount);
    uint64_t (*job)(void);
    void (*set_rank)(uint32_t rank);
    void (*fact)(const char *key, const char *value);
    void (*parameter)(const char *name, const struct lw_value *value); /* since 0.1.5 */
};

extern const struct lw_layer_api lw_own_layer_api;

#endif
