/* Brings the types that outlive a build into one object, for scripts/abi to describe. */
#include "runtime/api.h"

#include <dpu.h>
#include <dpu_emulation.h>
#include <dpu_log.h>
#include <dpu_management.h>
#include <dpu_memory.h>
#include <dpu_probe.h>
#include <dpu_program.h>
#include <dpu_runner.h>
#include <lapwing.h>
#include <lapwing/collector.h>
#include <lapwing/counters.h>
#include <lapwing/layer.h>
#include <lapwing/layout.h>

/* Copies of different releases in one process call each other through this. */
const struct lw_api *shared_between_releases;
