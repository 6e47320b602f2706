/*
 * Counts the calls whose time is still to come in. The count lies in the live segment as a call
 * that is open, so an exit or a crash lists them as unclosed like any other.
 */
#ifndef LW_RUNTIME_AWAITED_H
#define LW_RUNTIME_AWAITED_H

#include <stdbool.h>
#include <stdint.h>

/* The receiving end of lw_intake_await. */
void lw_awaited_count(uint32_t phase, bool is_on_device, bool begins);
void lw_awaited_after_fork(void);

#endif
