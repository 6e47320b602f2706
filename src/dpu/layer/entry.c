#include "entry.h"

#include <lapwing/collector.h>

static _Thread_local bool is_inside;

bool lw_entry_begin(void)
{
    const bool was_inside = is_inside;
    is_inside = true;
    return !was_inside;
}

dpu_error_t lw_entry_leave(const char *call, dpu_error_t status)
{
    if (status != DPU_OK) {
        char message[160];
        snprintf(message, sizeof message,
                 "%s failed with status %u; the time of a failed call is in the figures, and its "
                 "bytes are not",
                 call, (unsigned)status);
        lw_device_warn_("dpu-error", message);
    }
    is_inside = false;
    return status;
}
