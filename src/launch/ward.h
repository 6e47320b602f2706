/* The measured processes of a launch, whose segments the supervisor checkpoints and salvages. */
#ifndef LW_LAUNCH_WARD_H
#define LW_LAUNCH_WARD_H

#include "base/array.h"
#include "launch/keeper.h"

struct lw_wards {
    struct lw_keeper *keeper;
    int listener; /* readable when a process brings its segment; or -1 */
    LW_ARRAY(struct lw_ward) all;
    bool has_had_any;
    bool has_complained; /* a process has told the user itself that it could not write */
};

void lw_wards_start(struct lw_wards *wards, struct lw_keeper *keeper);
/* Takes the segments that are waiting. */
void lw_wards_admit(struct lw_wards *wards);
/* Saves finished repetitions, and running totals too if asked. Salvages and drops the dead. */
void lw_wards_save(struct lw_wards *wards, bool with_totals);
/* Saves all that is left, and frees the wards. Processes that live on finish their own records. */
void lw_wards_finish(struct lw_wards *wards);

#endif
