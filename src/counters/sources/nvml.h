/* The part of NVML that is used, declared here so that no header is needed. As in version 13. */
#ifndef LW_COUNTERS_SOURCES_NVML_H
#define LW_COUNTERS_SOURCES_NVML_H

enum {
    LW_NVML_TEMPERATURE_GPU = 0,
    LW_NVML_CLOCK_SM = 1,
    LW_NVML_CLOCK_MEMORY = 2
};

struct lw_nvml_utilization {
    unsigned gpu, memory;
};

struct lw_nvml_memory {
    unsigned version;
    unsigned long long total, reserved, free, used;
};
#define LW_NVML_MEMORY_VERSION ((unsigned)sizeof(struct lw_nvml_memory) | 2U << 24)

#endif
