/* dpu_fifos STEP...: takes the steps while 70 DPUs run. Inputs have 16 bytes, and outputs 40. */
#include "dpu/layer/fifo.h"

static struct dpu_set_t set, dpu;
static struct dpu_fifo_rank_t input_ranks = {.element_bytes = 16},
                              output_ranks = {.element_bytes = 40};
static struct dpu_fifo_link_t input = {DPU_INPUT_FIFO, {0, 32}, &input_ranks},
                              output = {DPU_OUTPUT_FIFO, {32, 40}, &output_ranks};
static uint64_t data[32];

/* Inputs for 3 DPUs, and room for the outputs of all. */
static void prepare(void)
{
    uint32_t i;
    DPU_ASSERT(dpu_fifo_prepare_xfer(set, &output, data));
    DPU_ASSERT(dpu_fifo_prepare_xfer(set, &input, data));
    DPU_FOREACH(set, dpu, i)
        DPU_ASSERT(dpu_fifo_prepare_xfer(dpu, &input, i % 32 == 0 ? data : NULL));
}

static void exchange(struct dpu_set_t with, dpu_xfer_flags_t flags)
{
    dpu_fifo_push_xfer(with, &input, flags);
    dpu_fifo_push_xfer(with, &output, flags);
}

static void take(const char *step)
{
    if (strcmp(step, "prepare") == 0)
        prepare();
    else if (strcmp(step, "exchange") == 0)
        exchange(set, DPU_XFER_DEFAULT);
    else if (strcmp(step, "keep") == 0)
        exchange(set, DPU_XFER_NO_RESET);
    else if (strcmp(step, "queue") == 0)
        exchange(set, DPU_XFER_ASYNC);
    else if (strcmp(step, "first") == 0)
        exchange(dpu_set_dpu_iterator_from(&set).next, DPU_XFER_DEFAULT);
    else if (strcmp(step, "jam") == 0)
        input.symbol.size = 0;
    else if (strcmp(step, "unlink") == 0)
        DPU_ASSERT(dpu_fifo_link_free(&input));
    else
        exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    DPU_ASSERT(dpu_alloc(70, NULL, &set));
    DPU_ASSERT(dpu_broadcast_to(set, "go", 0, data, 8, DPU_XFER_DEFAULT));
    DPU_ASSERT(dpu_launch(set, DPU_ASYNCHRONOUS));
    for (int i = 1; i < argc; i++)
        take(argv[i]);
    DPU_ASSERT(dpu_sync(set));
    DPU_ASSERT(dpu_free(set));
    return 0;
}
