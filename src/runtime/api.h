/*
 * One runtime per process. A program may hold several copies of the library: linked statically,
 * preloaded, inside a plug-in. The first one that is used measures for all, and the others call it
 * through its table.
 */
#ifndef LW_RUNTIME_API_H
#define LW_RUNTIME_API_H

#include "runtime/intake.h"
#include "runtime/layer.h"
#include "runtime/submission.h"

#include <lapwing.h>

/*
 * Copies from different releases meet through this table. It, and the structs that it passes, only
 * ever grow at the end; check `size_bytes` before using a member that the first release lacked.
 */
struct lw_api {
    size_t size_bytes;
    void (*begin)(uint32_t *site, const char *name);
    void (*next)(uint32_t *site, const char *name);
    void (*end)(uint32_t *site, const char *name);
    uint64_t (*scope_begin)(uint32_t *site, const char *name);
    void (*scope_end)(const uint64_t *scope);
    lw_parent_t (*parent)(void);
    void (*adopt)(lw_parent_t parent);
    void (*repetition_begin)(const char *benchmark, bool is_warmup);
    void (*repetition_end)(bool is_finished);
    void (*loop_begin)(struct lw_loop_ *loop, const char *benchmark, int64_t warmup,
                       int64_t passes);
    bool (*loop_next)(struct lw_loop_ *loop);
    void (*loop_end)(struct lw_loop_ *loop);
    void (*parameter)(const char *name, const struct lw_value *value);
    void (*work)(uint32_t metric, uint64_t count);
    void (*value)(const char *name, double value);
    void (*check_failed)(void);
    void (*flush)(void);
    bool (*set_clock)(uint64_t (*read)(void *), void *context, uint64_t ticks_per_second);
    uint32_t (*phase)(uint32_t parent, const char *name);
    uint32_t (*metric)(const struct lw_metric_entry *metric);
    uint32_t (*location)(const struct lw_location_entry *location);
    uint32_t (*reason)(const char *text);
    uint64_t (*context)(void);
    void (*submit)(const struct lw_tally *tally, enum lw_submission how);
    void (*warn)(const char *code, const char *message);
    void (*emulated)(void);
    uint32_t (*own_location)(void);
    uint64_t (*ticks)(void);
    const struct lw_layer_api *layer;
    uint64_t (*run)(void);
    void (*span)(const struct lw_intake_span *span);
    const struct lw_marker_api *markers;
    void (*await)(uint32_t phase, bool is_on_device, bool begins);
};

extern const struct lw_api lw_own_api;
/* NULL until the first call. The ELF note names it, by a symbol that no C program can spell. */
extern __attribute__((visibility("hidden")))
const struct lw_api *lw_elected_api __asm__("lapwing.elected_api");

const struct lw_api *lw_elect(void);

/* The table of the copy that measures in this process. */
static inline const struct lw_api *lw_api(void)
{
    const struct lw_api *api = __atomic_load_n(&lw_elected_api, __ATOMIC_ACQUIRE);
    return api ? api : lw_elect();
}

#endif
