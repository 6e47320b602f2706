/* A map from three numbers to a count that starts at 0. All zeroes is an empty one. */
#ifndef LW_TABLE_COUNTS_H
#define LW_TABLE_COUNTS_H

#include "base/array.h"
#include "base/intern.h"

struct lw_count_map {
    struct lw_intern keys; /* of three uint32_t each */
    LW_ARRAY(uint64_t) values;
};

/* Valid until the next call. */
static inline uint64_t *lw_count_of(struct lw_count_map *map, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t key[] = {a, b, c};
    const uint32_t id = lw_intern(&map->keys, LW_SPAN_OF(key));
    (void)lw_array_extend(&map->values, (size_t)id + 1);
    return &map->values.items[id];
}

/* Reads a count, and adds no key. */
static inline uint64_t lw_count_in(const struct lw_count_map *map, uint32_t a, uint32_t b,
                                   uint32_t c)
{
    const uint32_t key[] = {a, b, c};
    const uint32_t id = lw_intern_find(&map->keys, LW_SPAN_OF(key));
    return id < map->values.count ? map->values.items[id] : 0;
}

static inline void lw_count_map_free(struct lw_count_map *map)
{
    lw_intern_free(&map->keys);
    lw_array_free(&map->values);
}

#endif
