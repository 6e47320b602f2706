/* Bounds a buffer on a tasklet's stack by the frame records round it. */
#ifndef LW_DPU_FRAMES_H
#define LW_DPU_FRAMES_H

#include <stddef.h>

/*
 * The bytes from `buffer` to the next record of the running tasklet, which no variable overlaps.
 * SIZE_MAX if the buffer is not among its frames, or these cannot be followed.
 */
size_t lw_room_in_frame(const void *buffer);

#endif
