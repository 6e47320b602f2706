/*
 * The host's side of lapwing/ports/upmem.h: records the laps of every tasklet.
 *
 *     LW_BEGIN("kernel");
 *     const lw_parent_t kernel = lw_parent();
 *     DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
 *     LW_END("kernel");
 *     lw_upmem_record(set, kernel);
 *
 * The laps are located on the device "dpu", with the DPU as the core and the tasklet as the lane.
 * A DPU's time is its slowest tasklet's. Every tasklet is expected to start and finish its laps.
 */
#ifndef LAPWING_UPMEM_H
#define LAPWING_UPMEM_H

#include "collector.h"
#include "layout.h"

#include <stdlib.h>
#include <string.h>

/* The vendor's headers are for C alone. */
#ifdef __cplusplus
extern "C" {
#endif
#include <dpu.h>
#include <dpu_management.h>
#include <dpu_memory.h>
#include <dpu_program.h>
#include <dpu_runner.h>
#ifdef __cplusplus
}
#endif

struct lw_upmem {
    struct lw_device *device; /* for lw_device_lap and lw_device_event */
    uint32_t dpus, tasklets;
    /* The rest is private. */
    struct dpu_set_t set;
    size_t bytes_per_dpu;
    char *tables; /* and after them a byte for each, set once it is known to be this launch's */
};

/* Above its 12 low bits, a rank's id says what drives it: 3 is a DIMM, and 4 a chip over SPI. */
static inline bool lw_upmem_id_is_emulated_(uint32_t rank_id)
{
    return rank_id >> 12 != 3 && rank_id >> 12 != 4;
}

/* Whether these DPUs are those of Lapwing's CPU back end, or of one of the SDK's simulators. */
static inline bool lw_upmem_is_emulated(struct dpu_set_t set)
{
    struct dpu_set_t dpu;
    DPU_FOREACH(set, dpu)
        return lw_upmem_id_is_emulated_(dpu_get_rank_id(dpu_get_rank(dpu_from_set(dpu))));
    return false;
}

#ifndef LAPWING_DISABLE

/* The vendor's dpu_copy_from would wait for the launch. This passes the rank's queue by. */
static inline bool lw_upmem_peek_(struct dpu_set_t member, const char *name, void *target,
                                  size_t size_bytes)
{
    struct dpu_t *dpu = dpu_from_set(member);
    struct dpu_program_t *program = dpu_get_program(dpu);
    struct dpu_symbol_t symbol;
    return program && dpu_get_symbol(program, name, &symbol) == DPU_OK &&
           symbol.size >= size_bytes &&
           dpu_copy_from_wram_for_dpu(dpu, (dpuword_t *)target, symbol.address / 4,
                                      (wram_size_t)(size_bytes / 4)) == DPU_OK;
}

/* Tasklets, and the bytes of a table. */
static inline bool lw_upmem_read_shape_(struct dpu_set_t set, uint32_t shape[2])
{
    struct dpu_set_t dpu;
    DPU_FOREACH(set, dpu)
        return lw_upmem_peek_(dpu, "lw_upmem_shape", shape, 2 * sizeof *shape) && shape[0] <= 24 &&
               shape[1] <= 65536;
    return false;
}

static inline uint32_t lw_upmem_first_id_(struct dpu_set_t set)
{
    struct dpu_set_t dpu;
    DPU_FOREACH(set, dpu)
        return dpu_get_id(dpu_from_set(dpu));
    return 0;
}

/*
 * Call it for each launch, before or after. The DPUs must hold one program. After a failure, which
 * warns, the other calls do nothing. `name` is the device's: sets that run side by side need one
 * each.
 */
static inline bool lw_upmem_open_as(struct lw_upmem *laps, const char *name, struct dpu_set_t set,
                                    lw_parent_t parent)
{
    uint32_t shape[2] = {0, 0};
    memset(laps, 0, sizeof *laps);
    if (lw_upmem_is_emulated(set))
        lw_set_emulated();
    if (dpu_get_nr_dpus(set, &laps->dpus) != DPU_OK || !lw_upmem_read_shape_(set, shape) ||
        shape[0] == 0 || shape[1] == 0) {
        lw_device_warn_("bad-device",
                        "the DPUs have no laps to collect: their program must include "
                        "<lapwing/ports/upmem.h>, without LAPWING_DISABLE");
        return false;
    }
    laps->set = set;
    laps->tasklets = shape[0];
    laps->bytes_per_dpu = (size_t)shape[0] * shape[1];
    laps->tables = (char *)calloc(laps->dpus, laps->bytes_per_dpu + laps->tasklets);
    if (!laps->tables) {
        lw_device_warn_("out-of-memory", "memory ran out, so some measurements are left out");
        return false;
    }
    struct lw_device_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.name = name;
    options.cores = laps->dpus;
    options.lanes = laps->tasklets;
    options.table_bytes = shape[1];
    options.tables = laps->tables;
    options.parent = parent;
    laps->device = lw_device_open(&options);
    lw_device_identify_(laps->device, lw_upmem_first_id_(set));
    return laps->device != NULL;
}

static inline bool lw_upmem_is_finished_(const char *table, size_t size_bytes)
{
    struct lw_table_description_ description;
    struct lw_table_state_ state;
    if (size_bytes < sizeof description)
        return false;
    memcpy(&description, table, sizeof description);
    if (description.magic != LW_TABLE_MAGIC_ ||
        description.state_offset + sizeof state > size_bytes)
        return false;
    memcpy(&state, table + description.state_offset, sizeof state);
    return state.flags & LW_STATE_FINISHED_;
}

/*
 * A finished table may be left from an earlier launch, unless it has been seen unfinished. It is
 * hidden while the rank runs. Says whether `tables` can be used: an idle rank may have yet to boot.
 */
static inline bool lw_upmem_glance_(struct lw_upmem *laps, struct dpu_set_t dpu, char *tables,
                                    char *is_fresh)
{
    if (!lw_upmem_peek_(dpu, "lw_upmem_tables", tables, laps->bytes_per_dpu))
        return false;
    const size_t size_bytes = laps->bytes_per_dpu / laps->tasklets;
    bool is_idle = false, has_fault, has_hidden = false;
    for (uint32_t i = 0; i < laps->tasklets; i++, tables += size_bytes) {
        if (!lw_upmem_is_finished_(tables, size_bytes))
            is_fresh[i] = true;
        if (!is_fresh[i]) {
            memset(tables, 0, size_bytes);
            has_hidden = true;
        }
    }
    return !has_hidden ||
           (dpu_status_rank(dpu_get_rank(dpu_from_set(dpu)), &is_idle, &has_fault) == DPU_OK &&
            !is_idle);
}

/* One DPU at a time, which leaves the buffers alone that the program has prepared. */
static inline bool lw_upmem_read_tables_(struct lw_upmem *laps, bool is_over)
{
    struct dpu_set_t dpu;
    char *tables = laps->tables, *is_fresh = tables + laps->dpus * laps->bytes_per_dpu;
    DPU_FOREACH(laps->set, dpu) {
        if (is_over || !lw_upmem_glance_(laps, dpu, tables, is_fresh)) {
            if (dpu_copy_from(dpu, "lw_upmem_tables", 0, tables, laps->bytes_per_dpu) == DPU_OK)
                memset(is_fresh, true, laps->tasklets);
            else
                memset(tables, 0, laps->bytes_per_dpu);
        }
        tables += laps->bytes_per_dpu;
        is_fresh += laps->tasklets;
    }
    return lw_device_collect(laps->device);
}

/*
 * Records what has been published, also during a launch. Says whether all tasklets have finished.
 */
static inline bool lw_upmem_collect(struct lw_upmem *laps)
{
    return !laps->device || !laps->tables || lw_upmem_read_tables_(laps, false);
}

/*
 * After the launch. Collects what is left, and empties the DPUs' tables so that none counts twice.
 */
static inline void lw_upmem_close(struct lw_upmem *laps)
{
    if (laps->device && laps->tables) {
        if (!lw_device_collect(laps->device))
            lw_upmem_read_tables_(laps, true);
        lw_device_close(laps->device);
        memset(laps->tables, 0, laps->bytes_per_dpu);
        dpu_copy_to(laps->set, "lw_upmem_tables", 0, laps->tables, laps->bytes_per_dpu);
    }
    free(laps->tables);
    memset(laps, 0, sizeof *laps);
}

#else

/* clang-format off */
static inline bool lw_upmem_open_as(struct lw_upmem *laps, const char *name, struct dpu_set_t set,
                                    lw_parent_t parent)
{
    (void)name; (void)set; (void)parent;
    memset(laps, 0, sizeof *laps);
    return false;
}
static inline bool lw_upmem_collect(struct lw_upmem *laps) { (void)laps; return true; }
static inline void lw_upmem_close(struct lw_upmem *laps) { (void)laps; }
/* clang-format on */

#endif

static inline bool lw_upmem_open(struct lw_upmem *laps, struct dpu_set_t set, lw_parent_t parent)
{
    return lw_upmem_open_as(laps, "dpu", set, parent);
}

/* Records the laps of the launch that has just ended, inside the phase `parent`, or 0 for none. */
static inline void lw_upmem_record_as(const char *name, struct dpu_set_t set, lw_parent_t parent)
{
    struct lw_upmem laps;
    lw_upmem_open_as(&laps, name, set, parent);
    lw_upmem_close(&laps);
}

static inline void lw_upmem_record(struct dpu_set_t set, lw_parent_t parent)
{
    lw_upmem_record_as("dpu", set, parent);
}

#endif
