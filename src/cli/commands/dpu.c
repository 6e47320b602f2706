#include "cli/command.h"
#include "cli/helpers.h"
#include "launch/child.h"

#include <stdlib.h>

enum {
    OPTION_STRICT = 0x100,
    OPTION_SEED,
    OPTION_DMA
};

static const struct option options[] = {{"strict", no_argument, NULL, OPTION_STRICT},
                                        {"seed", required_argument, NULL, OPTION_SEED},
                                        {"dma", no_argument, NULL, OPTION_DMA},
                                        {0}};

static int run(int argc, char **argv)
{
    for (int option; (option = lw_next_option(argc, argv, "+", options)) != -1;) {
        if (option == OPTION_SEED) {
            lw_option_number("--seed", optarg, 0, UINT64_MAX);
            setenv("LAPWING_DPU_SEED", optarg, 1);
        } else {
            setenv(option == OPTION_STRICT ? "LAPWING_DPU_STRICT" : "LAPWING_DPU_DMA", "1", 1);
        }
    }
    if (optind == argc)
        lw_usage_error("dpu needs a command: lapwing dpu make");
    setenv("PATH", "/bin:/usr/bin", 0);
    lw_helper_put_first("PATH", "dpu/bin");
    lw_helper_set("UPMEM_HOME", "dpu");
    lw_helper_put_first("PKG_CONFIG_PATH", "dpu/share/pkgconfig");

    static struct lw_buffer path;
    struct lw_error error;
    const int status = lw_child_find(argv[optind], &path, &error);
    if (status != 0) {
        lw_say("%s", error.message);
        return status;
    }
    lw_child_become(path.data, argv + optind);
}

const struct lw_command lw_command_dpu = {
    "dpu", "Build and run UPMEM programs without DPUs",
    "Usage: lapwing dpu [OPTION]... [--] COMMAND [ARGUMENT]...\n\n"
    "Runs a command, such as make or cmake, with a stand-in for the UPMEM SDK in UPMEM_HOME and\n"
    "on its PATH. The programs that it builds emulate DPUs on the CPU, and run without this\n"
    "command. That checks what they compute, not how long DPUs take.\n\n"
    "The options are for such a program's run, and each sets a variable:\n"
    "  --strict   refuse what real programs get away with (LAPWING_DPU_STRICT=1)\n"
    "  --seed N   run tasklets in a random order, to find races (LAPWING_DPU_SEED=N)\n"
    "  --dma      print the DMA counts of each set that is freed (LAPWING_DPU_DMA=1)\n",
    run};
