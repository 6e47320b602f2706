/* NVIDIA GPUs, numbered as nvidia-smi does. A read can take milliseconds, so all count as slow. */
#include "counters/sources/nvml.h"

#include "base/clock.h"
#include "counters/keep.h"
#include "counters/library.h"
#include "counters/poller.h"
#include "counters/source.h"

enum field {
    ENERGY,
    POWER,
    UTILIZATION,
    MEMORY_UTILIZATION,
    MEMORY_USED,
    TEMPERATURE,
    SM_CLOCK,
    MEMORY_CLOCK
};

enum {
    KEY_FIELD,
    KEY_DEVICE
};

#define UPDATE_NS (100 * LW_NS_PER_MS)
#define STILL_NS (90 * LW_NS_PER_MS)  /* the least time between two changes of the energy */
#define MEAN_NS (1000 * LW_NS_PER_MS) /* the longest time over which the driver averages */
#define GAUGE(field, name, unit, per_unit, period_ns, traits, description)                         \
    {                                                                                              \
        name, unit, description, LW_KIND_GAUGE, LW_EXTENT_NODE, LW_TRAIT_SLOW | (traits),          \
            per_unit, .update_ns = (period_ns), .poll_ns = UPDATE_NS / 2, .key = {                 \
                field                                                                              \
            }                                                                                      \
    }

/* Every process of a node sees the same GPUs, so their scope is the node. */
static const struct lw_counter energy_events[] = {
    {"gpu#", "J", "one GPU board", LW_KIND_COUNT, LW_EXTENT_NODE,
     LW_TRAIT_USUAL | LW_TRAIT_SLOW | LW_TRAIT_RESTLESS, 1e3, .update_ns = UPDATE_NS,
     .poll_ns = UPDATE_NS / 5, .key = {ENERGY}}};

/* Percentages and degrees are kept in thousandths, so that their means have fractions. */
static const struct lw_counter gauges[] = {
    GAUGE(POWER, "power", "W", 1e3, MEAN_NS, LW_TRAIT_USUAL, "of the whole board"),
    GAUGE(UTILIZATION, "utilization", "%", 1e3, MEAN_NS, LW_TRAIT_USUAL,
          "of the time, a kernel ran"),
    GAUGE(MEMORY_UTILIZATION, "memory_utilization", "%", 1e3, MEAN_NS, 0,
          "of the time, memory was busy"),
    GAUGE(MEMORY_USED, "memory_used", "B", 1, UPDATE_NS, LW_TRAIT_USUAL,
          "allocated by all programs"),
    GAUGE(TEMPERATURE, "temperature", "degC", 1e3, UPDATE_NS, 0, "of the die"),
    GAUGE(SM_CLOCK, "sm_clock", "Hz", 1, UPDATE_NS, 0, "of the multiprocessors"),
    GAUGE(MEMORY_CLOCK, "memory_clock", "Hz", 1, UPDATE_NS, 0, "of the memory")};

static struct {
    int (*nvmlInit_v2)(void);
    const char *(*nvmlErrorString)(int result);
    int (*nvmlDeviceGetCount_v2)(unsigned *count);
    int (*nvmlDeviceGetHandleByIndex_v2)(unsigned index, void **device);
    int (*nvmlDeviceGetTotalEnergyConsumption)(void *device, unsigned long long *millijoules);
    int (*nvmlDeviceGetPowerUsage)(void *device, unsigned *milliwatts);
    int (*nvmlDeviceGetUtilizationRates)(void *device, struct lw_nvml_utilization *percent);
    int (*nvmlDeviceGetMemoryInfo_v2)(void *device, struct lw_nvml_memory *bytes);
    int (*nvmlDeviceGetTemperature)(void *device, int sensor, unsigned *celsius);
    int (*nvmlDeviceGetClockInfo)(void *device, int clock, unsigned *megahertz);
} nvml;

struct energy {
    uint64_t millijoules;
    uint64_t holds_until_ns; /* the next change comes later than this */
};

/* Held around every call of the library. */
static struct lw_guard lock;
static bool tried;
static const char *unusable;
static unsigned device_count;
static struct energy *energies; /* of each device */

static const char *failure(const char *call, int result)
{
    return result == 0 ? NULL : lw_keep("NVML: %s failed: %s", call, nvml.nvmlErrorString(result));
}

/* Drivers gain and deprecate readings, and one that is lacking must not take the others along. */
#define CALL(function, ...)                                                                        \
    (nvml.function ? failure(#function, nvml.function(__VA_ARGS__))                                \
                   : "this driver's NVML has no " #function)

static void lock_library(void)
{
    if (lw_guard_take(&lock) && tried && !unusable)
        unusable = "NVML was in use before this process was forked, and does not survive that";
}

/* The library's destructors follow, and a poller must not be inside it then. */
static void leave_library(void)
{
    lock_library();
    unusable = "the process is exiting";
    lw_guard_release(&lock);
}

static const char *load(void)
{
    static const struct lw_symbol symbols[] = {
        LW_SYMBOL(nvml, nvmlInit_v2),
        LW_SYMBOL(nvml, nvmlErrorString),
        LW_SYMBOL(nvml, nvmlDeviceGetCount_v2),
        LW_SYMBOL(nvml, nvmlDeviceGetHandleByIndex_v2),
        LW_OPTIONAL_SYMBOL(nvml, nvmlDeviceGetTotalEnergyConsumption),
        LW_OPTIONAL_SYMBOL(nvml, nvmlDeviceGetPowerUsage),
        LW_OPTIONAL_SYMBOL(nvml, nvmlDeviceGetUtilizationRates),
        LW_OPTIONAL_SYMBOL(nvml, nvmlDeviceGetMemoryInfo_v2),
        LW_OPTIONAL_SYMBOL(nvml, nvmlDeviceGetTemperature),
        LW_OPTIONAL_SYMBOL(nvml, nvmlDeviceGetClockInfo)};
    static const char *const files[] = {"libnvidia-ml.so.1", NULL};
    const char *reason = lw_load_library("LAPWING_NVML", files, symbols, LW_COUNT_OF(symbols));
    if (!reason)
        reason = failure("nvmlInit_v2", nvml.nvmlInit_v2());
    if (!reason)
        reason = CALL(nvmlDeviceGetCount_v2, &device_count);
    if (reason)
        return reason;
    atexit(leave_library);
    if (device_count == 0)
        return "NVML finds no GPU";
    energies = lw_allocate(device_count, sizeof *energies);
    return energies ? NULL : LW_NO_MEMORY;
}

static const char *list_devices(const struct lw_source *source, struct lw_counter_list *list)
{
    lock_library();
    if (!tried) {
        const sigset_t before = lw_block_signals();
        unusable = load();
        lw_restore_signals(&before);
    }
    tried = true;
    const char *reason = unusable;
    lw_guard_release(&lock);
    for (unsigned device = 0; !reason && device < device_count; device++) {
        for (size_t i = 0; i < source->event_count; i++) {
            struct lw_counter event = source->events[i];
            event.key[KEY_DEVICE] = device;
            if (!source->instance)
                event.name = lw_keep("gpu%u", device);
            lw_counter_list_add(list, source, source->instance ? lw_keep("%u", device) : NULL,
                                &event);
        }
    }
    return reason;
}

/*
 * The driver takes milliseconds to answer, and meanwhile holds up any program's cudaMalloc and
 * cudaFree. So it is asked only when the answer may have changed.
 */
static struct lw_reading read_energy(void *device, struct energy *last)
{
    const uint64_t now_ns = lw_monotonic_ns();
    if (now_ns >= last->holds_until_ns) {
        unsigned long long millijoules = 0;
        const char *missing = CALL(nvmlDeviceGetTotalEnergyConsumption, device, &millijoules);
        if (missing)
            return (struct lw_reading){.missing = missing};
        const uint64_t still_ns = millijoules != last->millijoules ? STILL_NS : 0;
        *last = (struct energy){millijoules, LW_MAX(now_ns, last->holds_until_ns + still_ns)};
    }
    return (struct lw_reading){.value = last->millijoules};
}

static struct lw_reading read_field(void *device, const uint64_t *key)
{
    const enum field field = (enum field)key[KEY_FIELD];
    struct lw_reading reading = {0};
    struct lw_nvml_utilization percent = {0};
    struct lw_nvml_memory bytes = {.version = LW_NVML_MEMORY_VERSION};
    unsigned level = 0;
    switch (field) {
    case ENERGY:
        reading = read_energy(device, &energies[key[KEY_DEVICE]]);
        break;
    case POWER:
        reading.missing = CALL(nvmlDeviceGetPowerUsage, device, &level);
        reading.value = level;
        break;
    case UTILIZATION:
    case MEMORY_UTILIZATION:
        reading.missing = CALL(nvmlDeviceGetUtilizationRates, device, &percent);
        reading.value = UINT64_C(1000) * (field == UTILIZATION ? percent.gpu : percent.memory);
        break;
    case MEMORY_USED:
        reading.missing = CALL(nvmlDeviceGetMemoryInfo_v2, device, &bytes);
        reading.value = bytes.used;
        break;
    case TEMPERATURE:
        reading.missing = CALL(nvmlDeviceGetTemperature, device, LW_NVML_TEMPERATURE_GPU, &level);
        reading.value = UINT64_C(1000) * level;
        break;
    case SM_CLOCK:
    case MEMORY_CLOCK:
        reading.missing = CALL(nvmlDeviceGetClockInfo, device,
                               field == SM_CLOCK ? LW_NVML_CLOCK_SM : LW_NVML_CLOCK_MEMORY, &level);
        reading.value = UINT64_C(1000000) * level;
        break;
    }
    return reading;
}

static void read_devices(struct lw_probe *probe, const struct lw_reading *since,
                         struct lw_reading *now)
{
    (void)since;
    lock_library();
    for (size_t i = 0; i < probe->count; i++) {
        const uint64_t *key = probe->counters[i].key;
        void *device = NULL;
        now[i].missing =
            unusable ? unusable
                     : CALL(nvmlDeviceGetHandleByIndex_v2, (unsigned)key[KEY_DEVICE], &device);
        if (!now[i].missing)
            now[i] = read_field(device, key);
    }
    lw_guard_release(&lock);
}

const struct lw_source lw_source_nvml_energy = {.prefix = "energy",
                                                .title = "NVIDIA GPU energy",
                                                LW_EVENTS(energy_events),
                                                .costly_stem = "energy:gpu",
                                                .list = list_devices,
                                                .read = read_devices};

const struct lw_source lw_source_nvml = {.prefix = "gpu",
                                         .title = "NVIDIA GPU readings",
                                         .instance = "#",
                                         LW_EVENTS(gauges),
                                         .list = list_devices,
                                         .read = read_devices};
