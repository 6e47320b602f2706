#include "program.h"

#include <stdio.h>
#include <stdlib.h>

extern const char transfer_dpu_source[];

static void run_on_host(__attribute__((unused)) const struct offload_task *task,
                        __attribute__((unused)) char *memory,
                        __attribute__((unused)) uint32_t tasklet)
{
}

/* PTX has no no-op. An event for a profiler is one instruction, which does nothing without one. */
static void write_ptx(FILE *out, uint32_t nops)
{
    fprintf(out,
            ".version 6.0\n.target sm_50\n.address_size 64\n"
            ".visible .entry kernel(.param .u64 memory, .param .align 8 .b8 task[%zu])\n{\n",
            sizeof(struct offload_task));
    for (uint32_t i = 0; i < nops; i++)
        fputs("pmevent 0;\n", out);
    fputs("ret;\n}\n", out);
}

const struct offload_program *transfer_program(uint32_t nops)
{
    static struct offload_program program = {transfer_dpu_source, NULL, run_on_host};
    static char *ptx;
    size_t size_bytes;
    free(ptx);
    FILE *out = open_memstream(&ptx, &size_bytes);
    if (out)
        write_ptx(out, nops);
    if (!out || ferror(out) || fclose(out) != 0)
        workload_refuse("there is no memory for the program; lower --nops");
    program.gpu_source = ptx;
    return &program;
}
