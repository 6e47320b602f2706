#include "counters/library.h"

#include "counters/keep.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

const char *lw_load_library(const char *variable, const char *const *files,
                            const struct lw_symbol *symbols, size_t symbol_count)
{
    const char *const chosen[] = {secure_getenv(variable), NULL};
    if (chosen[0] && chosen[0][0])
        files = chosen;
    void *library = NULL;
    const char *first_cause = NULL;
    for (const char *const *file = files; *file && !library; file++) {
        library = dlopen(*file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
        const char *cause = library ? NULL : dlerror();
        if (cause && !first_cause)
            first_cause = lw_keep("%s", cause);
    }
    if (!library)
        return lw_keep("%s; install it, or name it in %s", first_cause, variable);
    for (size_t i = 0; i < symbol_count; i++) {
        void *function = dlsym(library, symbols[i].name);
        const char *cause = function ? NULL : dlerror(); /* which the program must not find */
        if (!function && !symbols[i].is_optional)
            return lw_keep("%s; name a newer one in %s", cause, variable);
        memcpy(symbols[i].address, &function, sizeof function);
    }
    return NULL;
}
