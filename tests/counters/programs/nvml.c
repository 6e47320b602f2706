/*
 * A stand-in for NVIDIA's management library. GPU 0 draws 250 W, and its energy moves every 100 ms.
 * GPU 1 is too old to have an energy counter. If NVML_LOG is set, reads on the main thread say so.
 */
#include "counters/sources/nvml.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    NOT_SUPPORTED = 3,
    DRIVER_NOT_LOADED = 9,
    VERSION_MISMATCH = 25
};

static int gpus[2];
unsigned energy_calls;

int nvmlInit_v2(void)
{
    return getenv("NVML_NO_DRIVER") ? DRIVER_NOT_LOADED : 0;
}

const char *nvmlErrorString(int result)
{
    return result == NOT_SUPPORTED       ? "Not Supported"
           : result == DRIVER_NOT_LOADED ? "Driver Not Loaded"
                                         : "Other";
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
    if (getenv("NVML_LOG"))
        puts(gettid() == getpid() ? "read in the foreground" : "read in the background");
    *device = &gpus[index];
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules)
{
    struct timespec now;
    __atomic_add_fetch(&energy_calls, 1, __ATOMIC_RELAXED);
    clock_gettime(CLOCK_MONOTONIC, &now);
    *millijoules = (unsigned long long)(now.tv_sec * 10 + now.tv_nsec / 100000000) * 25000;
    return device == gpus ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts)
{
    *milliwatts = device == gpus ? 250000 : 30500;
    return 0;
}

int nvmlDeviceGetUtilizationRates(void *device, struct lw_nvml_utilization *percent)
{
    (void)device;
    *percent = (struct lw_nvml_utilization){87, 12};
    return 0;
}

#ifndef OLD_DRIVER
int nvmlDeviceGetMemoryInfo_v2(void *device, struct lw_nvml_memory *bytes)
{
    (void)device;
    bytes->used = 5ULL << 30;
    return bytes->version == 0x02000028 ? 0 : VERSION_MISMATCH;
}
#endif

int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius)
{
    (void)device;
    *celsius = 61;
    return sensor == 0 ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetClockInfo(void *device, int clock, unsigned *megahertz)
{
    static const unsigned clocks[] = {1111, 1980, 2619};
    (void)device;
    *megahertz = clocks[clock];
    return 0;
}
