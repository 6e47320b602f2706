/*
 * The FIFOs of the library in vendor.c. A transfer takes 5 ms, and passes the rank's queue by. It
 * finds 3 elements on every DPU, and fails if the link's symbol is empty.
 */
#include "dpu/layer/fifo.h"

#include <unistd.h>

dpu_error_t dpu_fifo_prepare_xfer(struct dpu_set_t set, struct dpu_fifo_link_t *link, void *buffer)
{
    (void)set, (void)link, (void)buffer;
    return DPU_OK;
}

dpu_error_t dpu_fifo_push_xfer(struct dpu_set_t set, struct dpu_fifo_link_t *link,
                               dpu_xfer_flags_t flags)
{
    (void)set;
    if (!(flags & DPU_XFER_ASYNC))
        usleep(5 * 1000);
    return link->symbol.size > 0 ? DPU_OK : DPU_ERR_TIMEOUT;
}

dpu_error_t dpu_fifo_link_free(struct dpu_fifo_link_t *link)
{
    (void)link;
    return DPU_OK;
}

uint16_t get_fifo_size(struct dpu_fifo_link_t *link, struct dpu_set_t dpu)
{
    (void)link, (void)dpu;
    return 3;
}
