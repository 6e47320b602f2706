/* Libraries that are loaded at run time, so that Lapwing needs none of them. */
#ifndef LW_COUNTERS_LIBRARY_H
#define LW_COUNTERS_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

struct lw_symbol {
    const char *name;
    void *address;    /* of the function pointer to set */
    bool is_optional; /* the pointer is NULL if the library lacks it */
};

/* `table` is a struct of function pointers that are named as in the library. */
/* clang-format off */
#define LW_SYMBOL(table, name) {#name, &(table).name, false}
#define LW_OPTIONAL_SYMBOL(table, name) {#name, &(table).name, true}
/* clang-format on */

/*
 * Loads the library that the environment `variable` names, or else the first of `files` (which ends
 * in NULL) that exists, and sets the symbols. Gives NULL, or the reason why not.
 */
const char *lw_load_library(const char *variable, const char *const *files,
                            const struct lw_symbol *symbols, size_t symbol_count);

#endif
