/* What a command learns of emulators and DPUs from the records of launches that have ended. */
#ifndef LW_CLI_AFTERMATH_H
#define LW_CLI_AFTERMATH_H

#include "launch/recap.h"

/* For --dpu: warns if there was a launch, and the layer saw no call. */
void lw_aftermath_check_dpus(const struct lw_recap *recap);
/*
 * If a launch used an emulator, labels the launch around it too, whose totals cover it, and tells
 * it of DPU calls. `outer` is the value that LW_LAUNCH_VARIABLE had before, or NULL.
 */
void lw_aftermath_label_outer(const struct lw_recap *recap, const char *outer);

#endif
