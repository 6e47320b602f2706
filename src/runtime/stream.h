/* The start and the end of this process's stream, and its clock's rate. These need the lock. */
#ifndef LW_RUNTIME_STREAM_H
#define LW_RUNTIME_STREAM_H

#include "base/clock.h"

bool lw_stream_start(void);
/* Improves the rate if that is due. A reader of the stream gets the same rate at the same place. */
void lw_stream_calibrate(void);
struct lw_clock_rate lw_stream_rate(void);
/* False on a program's own clock, by which threads that ran in turn may have been side by side. */
bool lw_stream_has_order(void);
/* Gives true if everything is in the record file, or will be put there by a supervisor. */
bool lw_stream_finish(void);

#endif
