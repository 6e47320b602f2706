/* What each of the layer's functions does round the library's. */
#ifndef LW_DPU_ENTRY_H
#define LW_DPU_ENTRY_H

#include "library.h"

/* False inside another of them: the vendor's functions call each other, and those come here too. */
bool lw_entry_begin(void);
/* Warns if the call has failed, and gives `status`. */
dpu_error_t lw_entry_leave(const char *call, dpu_error_t status);

/* Begins each function, and passes the call on unmeasured if it is nested. */
#define ENTER(function, ...)                                                                       \
    if (!lw_entry_begin())                                                                         \
    return CALL(function, __VA_ARGS__)

#endif
