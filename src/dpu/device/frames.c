#include "frames.h"

#include "scheduler.h"

#if defined __x86_64__ || defined __aarch64__

/* What a frame pointer points to on these two. */
struct record {
    const struct record *caller;
    const void *return_address;
};

/* An object that was compiled without frame pointers breaks the chain, so each link is checked. */
size_t lw_room_in_frame(const void *buffer)
{
    const uintptr_t start = (uintptr_t)buffer;
    const uintptr_t root = (uintptr_t)lw_scheduler->tasklets[lw_scheduler->current].root_frame;
    size_t room_bytes = SIZE_MAX;
    for (const struct record *record = __builtin_frame_address(0); (uintptr_t)record != root;
         record = record->caller) {
        const uintptr_t here = (uintptr_t)record, next = (uintptr_t)record->caller;
        if (next <= here || next > root || next % sizeof(uintptr_t) != 0)
            return SIZE_MAX;
        if (start >= here + sizeof *record && start < next)
            room_bytes = next - start;
    }
    return room_bytes;
}

#else

size_t lw_room_in_frame(const void *buffer)
{
    (void)buffer;
    return SIZE_MAX;
}

#endif
