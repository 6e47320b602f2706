/* Runs programs/offload.c, whose host has 70 DPUs in two ranks, under `lapwing run --dpu`. */
#ifndef TEST_DPU_LAYERED_H
#define TEST_DPU_LAYERED_H

#include "machine.h"

#define ACTS "dpu_offload " PROGRAM("acts")
#define VENDOR "dpu_offload_vendor program"

static inline json_t *layered(const char *command)
{
    /* The layer comes before the sanitizer's library. */
    shell_ok("rm -rf r; ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 "
             "lapwing run -o r --dpu -- env %s",
             command);
    return report_of("r");
}

static inline double total_of(const json_t *report, const char *phase, const char *metric)
{
    return figure_of(report, phase, metric, "total");
}

static inline double calls_of(const json_t *report, const char *phase)
{
    return figure_of(report, phase, "time", "calls");
}

#endif
