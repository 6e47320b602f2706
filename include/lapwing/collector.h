/*
 * The host's side of lapwing/device.h: reads the cores' tables and records their laps.
 *
 *     struct lw_device *device = lw_device_open(&(struct lw_device_options){
 *         .size = sizeof(struct lw_device_options), .name = "board", .cores = 16,
 *         .tables = shared_memory, .table_bytes = 1024});
 *     start_the_cores();
 *     lw_device_wait(device, 10.0);
 *     lw_device_close(device);
 *
 * A lap becomes a phase with the metric `cycles`, and `time` if the frequency is known, located by
 * device, core and lane. Nothing in a table is trusted, and none is written to. Open a device for
 * each run of its cores, and zero the tables before the cores start.
 *
 * One thread at a time may use a device. Every function takes NULL for one, and does nothing.
 */
#ifndef LAPWING_COLLECTOR_H
#define LAPWING_COLLECTOR_H

#include "../lapwing.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lw_device;

/* Leave what does not apply zero. */
struct lw_device_options {
    size_t size;      /* of this struct */
    const char *name; /* of the device, as reports show it */
    uint32_t cores;
    uint32_t lanes;     /* of each core, if it has several threads with a table each */
    size_t table_bytes; /* the room for one table, a multiple of 4 */
    /* Either the tables, in shared memory or a copy, core after core and lane after lane ... */
    const volatile void *tables;
    /* ... or a function that copies one, and says whether it could. */
    bool (*read)(void *context, uint32_t core, uint32_t lane, void *table, size_t table_bytes);
    void *context;
    uint64_t frequency_hz; /* overrides the tables' own */
    lw_parent_t parent;    /* the phase that the laps are inside */
    uint64_t flags;        /* LW_DEVICE_... */
};

enum {
    LW_DEVICE_EMULATED = 1 /* label every figure so */
};

/* A slot as its core last published it. What the table does not keep is UINT64_MAX. */
struct lw_lap_figures {
    size_t size; /* of this struct; set by the caller */
    uint64_t calls, total_ticks, min_ticks, max_ticks, last_ticks;
};

/* One lap from an event buffer. The starts of different cores are not aligned with each other. */
struct lw_lap_event {
    size_t size;          /* of this struct; set by the caller */
    const char *name;     /* valid until the next call that collects */
    uint64_t start_ticks; /* since this core's own lw_laps_start */
    uint64_t length_ticks;
};

/* Work that a device does later, and times itself. lapwing/cuda_phases.h is built on this. */
struct lw_pending;

#ifndef LAPWING_DISABLE

/* Gives NULL, with a warning, if the options make no sense or memory runs out. */
LW_API struct lw_device *lw_device_open(const struct lw_device_options *options);
/*
 * Records what the cores have published since the last call, in the open repetition, where
 * `lapwing top` sees it too. Says whether all cores have finished.
 */
LW_API bool lw_device_collect(struct lw_device *device);
/*
 * Collects until all cores have finished, or none has published for `timeout_s`, and says which.
 * With LAPWING_DISABLE it returns at once, so do not wait for a device's results with it.
 */
LW_API bool lw_device_wait(struct lw_device *device, double timeout_s);
/*
 * Collects once more, and warns of each core that did not finish or whose table was set aside. A
 * device that is still open at exit gives a warning of its own.
 */
LW_API void lw_device_close(struct lw_device *device);
/* Looks up a slot in what was last collected, and says whether it is there and has calls. */
LW_API bool lw_device_lap(const struct lw_device *device, uint32_t core, uint32_t lane,
                          const char *name, struct lw_lap_figures *figures);
/* Likewise for the event number `index`, from 0. Those that did not fit are `events_dropped`. */
LW_API bool lw_device_event(const struct lw_device *device, uint32_t core, uint32_t lane,
                            uint32_t index, struct lw_lap_event *event);

/*
 * Begins a phase on `device` that belongs to the open repetition, whenever its time comes in. It is
 * inside `outer`, or for NULL inside this thread's innermost phase. NULL is safe to pass on. One
 * that has not ended when the process does is listed as unclosed.
 */
LW_API struct lw_pending *lw_pending_begin(const char *device, const struct lw_pending *outer,
                                           const char *name);
LW_API void lw_pending_work(struct lw_pending *pending, uint64_t bytes, uint64_t items);
/* Each of these ends the phase and frees it: with its time, or with the reason that it has none. */
LW_API void lw_pending_end(struct lw_pending *pending, uint64_t elapsed_ns);
LW_API void lw_pending_fail(struct lw_pending *pending, const char *reason);

/* For an emulator inside the process: labels every figure `emulated` from now on. */
LW_API void lw_set_emulated(void);

/* Like lw_pending_begin, but the call adds to this thread's own calls of the phase. */
LW_API struct lw_pending *lw_pending_on_thread_(lw_parent_t parent, const char *name);
/* From any thread: begins a phase with the thread, parent and repetition of one begun that way. */
LW_API struct lw_pending *lw_pending_beside_(const struct lw_pending *other, const char *name);
/* Those two may just carry counts. This says that a time will come, or the call is unclosed. */
LW_API struct lw_pending *lw_pending_await_(struct lw_pending *pending);
/* Whether a phase that this thread began now would have the same parent, and repetition or case. */
LW_API bool lw_pending_is_here_(const struct lw_pending *pending);
/*
 * Adds `steps` / `per_unit` to a metric of the phase, or if `missing` is not NULL, why it cannot.
 */
LW_API void lw_pending_count_(struct lw_pending *pending, const char *metric, const char *unit,
                              double per_unit, uint64_t steps, const char *missing);
/* A new number for a queue with a clock of its own, or 0 if no timeline is recorded. */
LW_API uint64_t lw_pending_queue_(void);
/* Before its end: it began `start_ns` after some one moment, on the clock of that queue. */
LW_API void lw_pending_place_(struct lw_pending *pending, uint64_t queue, uint64_t start_ns);
/* Frees it, and records no call. */
LW_API void lw_pending_drop_(struct lw_pending *pending);

/* Warns if the last device with this name, parent and repetition had another identity. */
LW_API void lw_device_identify_(const struct lw_device *device, uint32_t identity);
LW_API void lw_device_warn_(const char *code, const char *message);
LW_API uint64_t lw_host_ticks_(void);
LW_API uint64_t lw_host_hz_(void);

#else

/* clang-format off */
static inline struct lw_device *lw_device_open(const struct lw_device_options *options)
{
    (void)options;
    return NULL;
}
static inline bool lw_device_collect(struct lw_device *device) { (void)device; return true; }
static inline bool lw_device_wait(struct lw_device *device, double timeout_s)
{
    (void)device; (void)timeout_s;
    return true;
}
static inline void lw_device_close(struct lw_device *device) { (void)device; }
static inline bool lw_device_lap(const struct lw_device *device, uint32_t core, uint32_t lane,
                                 const char *name, struct lw_lap_figures *figures)
{
    (void)device; (void)core; (void)lane; (void)name; (void)figures;
    return false;
}
static inline bool lw_device_event(const struct lw_device *device, uint32_t core, uint32_t lane,
                                   uint32_t index, struct lw_lap_event *event)
{
    (void)device; (void)core; (void)lane; (void)index; (void)event;
    return false;
}
static inline struct lw_pending *lw_pending_begin(const char *device,
                                                  const struct lw_pending *outer, const char *name)
{
    (void)device; (void)outer; (void)name;
    return NULL;
}
static inline void lw_pending_work(struct lw_pending *pending, uint64_t bytes, uint64_t items)
{
    (void)pending; (void)bytes; (void)items;
}
static inline void lw_pending_end(struct lw_pending *pending, uint64_t elapsed_ns)
{
    (void)pending; (void)elapsed_ns;
}
static inline void lw_pending_fail(struct lw_pending *pending, const char *reason)
{
    (void)pending; (void)reason;
}
static inline void lw_set_emulated(void) {}
/* clang-format on */

#endif

#ifdef __cplusplus
}
#endif

#endif
