/* The host library under the layer: the vendor's or the back end. */
#ifndef LW_DPU_LIBRARY_H
#define LW_DPU_LIBRARY_H

#include <dpu_emulation.h>

/* NULL if the library has no such function. */
void *lw_library_find(const char *name, void **cache);

#define REAL(function)                                                                             \
    __extension__({                                                                                \
        static void *cache;                                                                        \
        (__typeof__(&(function)))lw_library_find(#function, &cache);                               \
    })

/* Calls a function that gives a status. Older releases of the SDK lack some. */
#define CALL(function, ...)                                                                        \
    __extension__({                                                                                \
        __typeof__(&(function)) found = REAL(function);                                            \
        found ? found(__VA_ARGS__) : (dpu_error_t)DPU_ERR_INTERNAL;                                \
    })

bool lw_library_is_emulated(void);
/* All zeroes unless it is. */
struct lw_dpu_totals lw_library_totals(void);
/* Whether it is the vendor's, and its ranks work off queues. In release 2020.3 they do not. */
bool lw_library_has_queues(void);
/* Whether the vendor's library runs this valid set on a simulator. */
bool lw_library_simulates(struct dpu_set_t set);
/* The back end's calls wait for what came before. This does so ahead, to keep it out of a phase. */
void lw_library_await_emulated(struct dpu_set_t set);

struct size {
    int64_t dpus, ranks;
};

/* All zeroes for a set that is not valid. */
struct size lw_size_of(struct dpu_set_t set);

/* The ranks that a set has DPUs in, unchecked by the library. There are 0 if they cannot be told.
 */
uint32_t lw_count_ranks(struct dpu_set_t set);
struct dpu_rank_t *lw_rank_at(struct dpu_set_t set, uint32_t index);
/* It lasts as long as `*rank`. */
struct dpu_set_t lw_set_of_rank(struct dpu_rank_t **rank);

#endif
