/* The host's account of one table: it turns what is new in each publication into tallies. */
#ifndef LW_RUNTIME_LANE_H
#define LW_RUNTIME_LANE_H

#include "base/buffer.h"
#include "runtime/lap_table.h"

/* What the lanes of a device have in common. */
struct lw_lane_setting {
    uint32_t parent;
    uint32_t flags;
    uint64_t frequency_hz; /* 0: the table's own */
};

/* What was wrong with a lane's laps, beside the faults of its table. */
enum {
    LW_LANE_UNFINISHED = 1 << LW_TABLE_FAULTS,
    LW_LANE_RAN_OUT = LW_LANE_UNFINISHED << 1,
    LW_LANE_WRAPPED = LW_LANE_UNFINISHED << 2,
    LW_LANE_CLOCK_STEP = LW_LANE_UNFINISHED << 3,
    LW_LANE_STRAY_LAP = LW_LANE_UNFINISHED << 4,
    LW_LANE_DROPPED = LW_LANE_UNFINISHED << 5,
    LW_LANE_NO_MEMORY = LW_LANE_UNFINISHED << 6,
    LW_LANE_MISSED_RUN = LW_LANE_UNFINISHED << 7
};

struct lw_lane_slot {
    uint32_t phase;
    bool is_waiting;
    uint64_t calls, total_ticks; /* recorded so far, also where the table's count has wrapped */
    uint64_t first_context, last_context;
    uint32_t cycles_metric, time_metric; /* as last used */
};

/* All zeroes, with a location, is a lane that has published nothing. */
struct lw_lane {
    uint32_t location;
    uint32_t troubles;         /* LW_LANE_ bits */
    enum lw_table_fault fault; /* of the latest copy */
    struct lw_lap_table table; /* the latest sound one, in `bytes` */
    struct lw_buffer bytes;
    struct lw_lane_slot *slots;
    uint64_t run;          /* its number on the timeline, or 0 */
    uint32_t known_events; /* that are on it */
};

/* Records what `table` has beyond the lane's last, or sets `fault`. Says whether it was new. */
bool lw_lane_take(struct lw_lane *lane, const struct lw_lane_setting *setting,
                  const struct lw_lap_table *table);
bool lw_lane_is_finished(const struct lw_lane *lane);
/* Marks the laps as partial if the core did not finish, and frees all but `troubles`. */
void lw_lane_close(struct lw_lane *lane);

#endif
