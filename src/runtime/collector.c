/* The lw_device_ functions of lapwing/collector.h: they copy tables and hand them to the lanes. */
#include "base/hash.h"
#include "runtime/intake.h"
#include "runtime/lane_warning.h"

#include <errno.h>
#include <lapwing/collector.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define FIRST_SIZE(type, last_member) (offsetof(type, last_member) + sizeof(uint64_t))

enum {
    ATTEMPTS = 16, /* at copying a table that its core is writing */
    SHORTEST_PAUSE_NS = 20 * 1000,
    LONGEST_PAUSE_NS = 5 * 1000 * 1000,
    WAITED_PER_PAUSE = 64 /* so the end of a wait is late by a small part of its length */
};

struct lw_device {
    struct lw_device_options options;
    struct lw_lane_setting setting;
    struct lw_lane *lanes;
    size_t lane_count;
    uint32_t *copy; /* room for one table */
    pid_t opener;
    char name[];
};

static uint32_t open_devices; /* of this process, not of one that it was forked from */

static void disown_devices(void)
{
    open_devices = 0;
}

static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, disown_devices);
}

/* After the program's own destructors. The tables may be gone by now, so it cannot close them. */
__attribute__((destructor(102))) static void tell_of_open_devices(void)
{
    if (__atomic_load_n(&open_devices, __ATOMIC_RELAXED) > 0)
        lw_intake_warn("device-unclosed",
                       "a device was still open at exit, so its last laps may be left out, and a "
                       "core that hung or a bad table goes untold; call lw_device_close or "
                       "lw_upmem_close");
}

static uint32_t lanes_per_core(const struct lw_device_options *options)
{
    return LW_MAX(options->lanes, 1);
}

static const char *objection_to(const struct lw_device_options *options)
{
    size_t all_bytes;
    if (options->size < FIRST_SIZE(struct lw_device_options, flags))
        return "`size` must be sizeof(struct lw_device_options)";
    if (!options->name || !options->name[0])
        return "the device needs a `name`";
    if (options->cores == 0)
        return "`cores` is 0";
    if (options->table_bytes == 0 || options->table_bytes % sizeof(uint32_t) != 0)
        return "`table_bytes` must be a multiple of 4, and not 0";
    if (__builtin_mul_overflow((uint64_t)options->cores * lanes_per_core(options),
                               options->table_bytes, &all_bytes))
        return "`cores`, `lanes` and `table_bytes` come to more than any memory";
    if (!options->tables == !options->read)
        return "give either `tables` or `read`";
    if ((uintptr_t)options->tables % sizeof(uint32_t) != 0)
        return "`tables` must be aligned to 4 bytes";
    if (options->parent >= LW_NO_ID)
        return "`parent` must come from lw_parent";
    if (options->flags & ~(uint64_t)LW_DEVICE_EMULATED)
        return "`flags` has a bit that this release does not know";
    return NULL;
}

static void free_device(struct lw_device *device)
{
    free(device->lanes);
    free(device->copy);
    free(device);
}

static struct lw_device *create(const struct lw_device_options *options)
{
    const size_t name_bytes = strlen(options->name) + 1;
    struct lw_device *device = lw_allocate(1, sizeof *device + name_bytes);
    if (!device)
        return NULL;
    device->options = *options;
    device->options.name = memcpy(device->name, options->name, name_bytes);
    device->setting = (struct lw_lane_setting){
        (uint32_t)options->parent, options->flags & LW_DEVICE_EMULATED ? LW_FLAG_EMULATED : 0U,
        options->frequency_hz};
    device->lane_count = (size_t)options->cores * lanes_per_core(options);
    device->lanes = lw_allocate(device->lane_count, sizeof *device->lanes);
    device->copy = lw_allocate(1, options->table_bytes);
    if (device->lanes && device->copy)
        return device;
    free_device(device);
    return NULL;
}

struct lw_device *lw_device_open(const struct lw_device_options *options)
{
    const int saved_errno = errno;
    const char *objection = options ? objection_to(options) : "the options are NULL";
    struct lw_device *device = objection ? NULL : create(options);
    if (!device) {
        char message[200];
        snprintf(message, sizeof message, "lw_device_open collects no laps: %s",
                 objection ? objection : "memory ran out");
        lw_intake_warn("bad-device", message);
    } else {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, watch_for_forks);
        device->opener = getpid();
        __atomic_add_fetch(&open_devices, 1, __ATOMIC_RELAXED);
    }
    errno = saved_errno;
    return device;
}

/* Gives what was copied, which is empty after a failure. */
static struct lw_span copy_table(const struct lw_device *device, size_t index)
{
    const struct lw_device_options *options = &device->options;
    size_t size_bytes = options->table_bytes;
    if (options->read) {
        const uint32_t lanes = lanes_per_core(options);
        memset(device->copy, 0, size_bytes);
        const bool ok = options->read(options->context, (uint32_t)(index / lanes),
                                      (uint32_t)(index % lanes), device->copy, size_bytes);
        return (struct lw_span){(const char *)device->copy, ok ? size_bytes : 0};
    }
    const volatile uint32_t *words = options->tables;
    words += index * (size_bytes / sizeof *words);
    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        device->copy[i] = __atomic_load_n(&words[i], __ATOMIC_ACQUIRE);
    return (struct lw_span){(const char *)device->copy, size_bytes};
}

static enum lw_table_fault read_table(const struct lw_device *device, size_t index,
                                      struct lw_lap_table *table)
{
    for (int attempt = 1;; attempt++) {
        const struct lw_span room = copy_table(device, index);
        const enum lw_table_fault fault =
            room.size ? lw_lap_table_parse(room, table) : LW_TABLE_UNREADABLE;
        if (fault != LW_TABLE_TORN || attempt == ATTEMPTS)
            return fault;
        if (attempt > ATTEMPTS / 2)
            sched_yield(); /* the writer may be a thread that waits for this processor */
    }
}

/* Says whether the lane has published since the last time. */
static bool collect_lane(struct lw_device *device, size_t index)
{
    struct lw_lane *lane = &device->lanes[index];
    struct lw_lap_table table;
    lane->fault = read_table(device, index, &table);
    if (lane->fault)
        return false;
    if (!lane->slots) {
        const uint32_t lanes = lanes_per_core(&device->options);
        lane->location = lw_intake_location(&(struct lw_location_entry){
            LW_NO_PLACE, (uint32_t)(index / lanes),
            device->options.lanes ? (uint32_t)(index % lanes) : LW_NO_PLACE,
            lw_span(device->name)});
    }
    return lw_lane_take(lane, &device->setting, &table);
}

static bool collect(struct lw_device *device, bool *any_published)
{
    const int saved_errno = errno;
    bool all_finished = true;
    for (size_t i = 0; i < device->lane_count; i++) {
        *any_published |= collect_lane(device, i);
        all_finished &= lw_lane_is_finished(&device->lanes[i]);
    }
    errno = saved_errno;
    return all_finished;
}

bool lw_device_collect(struct lw_device *device)
{
    return !device || collect(device, &(bool){false});
}

bool lw_device_wait(struct lw_device *device, double timeout_s)
{
    const uint64_t start_ns = lw_monotonic_ns();
    for (uint64_t heard_ns = start_ns; device;) {
        /* Read before collecting, so that a pause of this thread is not held against the cores. */
        const uint64_t now_ns = lw_monotonic_ns();
        bool any_published = false;
        if (collect(device, &any_published))
            break;
        if (!any_published && !((double)(now_ns - heard_ns) < timeout_s * LW_NS_PER_SECOND))
            return false;
        if (any_published)
            heard_ns = lw_monotonic_ns();
        const uint64_t pause_ns = (now_ns - start_ns) / WAITED_PER_PAUSE + SHORTEST_PAUSE_NS;
        clock_nanosleep(CLOCK_MONOTONIC, 0,
                        &(struct timespec){0, (long)LW_MIN(pause_ns, LONGEST_PAUSE_NS)}, NULL);
    }
    return true;
}

void lw_device_close(struct lw_device *device)
{
    if (!device)
        return;
    const int saved_errno = errno;
    lw_device_collect(device);
    for (size_t i = 0; i < device->lane_count; i++)
        lw_lane_close(&device->lanes[i]);
    lw_lanes_warn(device->name, device->lanes, device->lane_count, device->options.lanes);
    if (device->opener == getpid())
        __atomic_sub_fetch(&open_devices, 1, __ATOMIC_RELAXED);
    free_device(device);
    errno = saved_errno;
}

static const struct lw_lane *find_lane(const struct lw_device *device, uint32_t core, uint32_t lane)
{
    if (!device || core >= device->options.cores || lane >= lanes_per_core(&device->options))
        return NULL;
    const struct lw_lane *found =
        &device->lanes[(size_t)core * lanes_per_core(&device->options) + lane];
    return found->slots ? found : NULL;
}

static void describe_slot(const struct lw_lane *lane, uint32_t index,
                          struct lw_lap_figures *figures)
{
    const struct lw_lap_slot slot = lw_lap_table_slot(&lane->table, index);
    const bool has_last = slot.has_range && !(lane->table.description.traits & LW_TRAIT_SUMMED_);
    figures->calls = lane->slots[index].calls;
    figures->total_ticks = slot.total_ticks;
    figures->min_ticks = slot.has_range ? slot.min_ticks : UINT64_MAX;
    figures->max_ticks = slot.has_range ? slot.max_ticks : UINT64_MAX;
    figures->last_ticks = has_last ? slot.last_ticks : UINT64_MAX;
}

bool lw_device_lap(const struct lw_device *device, uint32_t core, uint32_t lane, const char *name,
                   struct lw_lap_figures *figures)
{
    const struct lw_lane *found = find_lane(device, core, lane);
    if (!found || !name || !figures ||
        figures->size < FIRST_SIZE(struct lw_lap_figures, last_ticks))
        return false;
    const char *text = lw_lap_table_clock(&found->table);
    for (uint32_t i = 0; i < found->table.description.slot_count; i++) {
        text = lw_lap_table_next_text(text);
        if (strcmp(text + 1, name) == 0) {
            describe_slot(found, i, figures);
            return figures->calls > 0;
        }
    }
    return false;
}

bool lw_device_event(const struct lw_device *device, uint32_t core, uint32_t lane, uint32_t index,
                     struct lw_lap_event *event)
{
    const struct lw_lane *found = find_lane(device, core, lane);
    if (!found || !event || event->size < FIRST_SIZE(struct lw_lap_event, length_ticks) ||
        index >= lw_lap_table_event_count(&found->table))
        return false;
    const struct lw_table_event_ stored = lw_lap_table_event(&found->table, index);
    const char *text = lw_lap_table_clock(&found->table);
    for (uint32_t i = 0; i <= stored.slot; i++)
        text = lw_lap_table_next_text(text);
    event->name = text + 1;
    event->start_ticks = stored.start_ticks;
    event->length_ticks = stored.length_ticks;
    return true;
}

void lw_device_identify_(const struct lw_device *device, uint32_t identity)
{
    static uint64_t last; /* a hash of where the laps go, and below it the identity */
    if (!device)
        return;
    const uint64_t place =
        lw_hash_mix(lw_hash_mix(lw_hash(lw_span(device->name)), device->setting.parent),
                    lw_intake_context()) |
        UINT32_MAX;
    const uint64_t before =
        __atomic_exchange_n(&last, (place ^ UINT32_MAX) | identity, __ATOMIC_RELAXED);
    if ((before | UINT32_MAX) == place && (uint32_t)before != identity)
        lw_intake_warn("same-device",
                       "the laps of different DPU sets are recorded under one name, so they add "
                       "up as if one set ran twice; if the sets ran side by side, name each "
                       "with lw_upmem_record_as");
}

void lw_device_warn_(const char *code, const char *message)
{
    lw_intake_warn(code, message);
}
