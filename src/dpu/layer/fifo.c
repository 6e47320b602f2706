/* The phases `write` and `read` of FIFOs. Their bytes are those of the elements. */
#include "fifo.h"

#include "entry.h"
#include "kernel.h"
#include "prepared.h"
#include "span.h"

#include <pthread.h>

#define UNCOUNTED                                                                                  \
    "a transfer from a FIFO that is queued, or for one DPU, does not say what it takes"

/* Each link has its own buffers. A program may copy the link, so its ranks stand for it. */
struct known_link {
    const struct dpu_fifo_rank_t *ranks;
    struct prepared prepared;
    struct known_link *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_link *known_links;

/* Needs the lock. Gives the end of the list for a link that is not in it. */
static struct known_link **place_of(const struct dpu_fifo_link_t *link)
{
    struct known_link **place = &known_links;
    while (*place && (*place)->ranks != link->ranks)
        place = &(*place)->next;
    return place;
}

/* NULL if memory has run out. */
static struct prepared *prepared_of(const struct dpu_fifo_link_t *link)
{
    pthread_mutex_lock(&lock);
    struct known_link **place = place_of(link);
    if (!*place && (*place = malloc(sizeof **place)))
        **place = (struct known_link){.ranks = link->ranks};
    struct prepared *prepared = *place ? &(*place)->prepared : NULL;
    pthread_mutex_unlock(&lock);
    if (!prepared)
        lw_device_warn_("out-of-memory", "memory ran out, so some transfers lack bytes");
    return prepared;
}

dpu_error_t dpu_fifo_link_free(struct dpu_fifo_link_t *link)
{
    ENTER(dpu_fifo_link_free, link);
    pthread_mutex_lock(&lock);
    struct known_link **place = place_of(link), *known = *place;
    if (known) {
        *place = known->next;
        lw_prepared_clear(&known->prepared);
        free(known);
    }
    pthread_mutex_unlock(&lock);
    return lw_entry_leave(__func__, CALL(dpu_fifo_link_free, link));
}

dpu_error_t dpu_fifo_prepare_xfer(struct dpu_set_t set, struct dpu_fifo_link_t *link, void *buffer)
{
    ENTER(dpu_fifo_prepare_xfer, set, link, buffer);
    const dpu_error_t status = CALL(dpu_fifo_prepare_xfer, set, link, buffer);
    struct prepared *prepared = status == DPU_OK ? prepared_of(link) : NULL;
    if (prepared)
        (buffer ? lw_prepared_add : lw_prepared_remove)(prepared, set);
    return lw_entry_leave(__func__, status);
}

static uint64_t count_taken(void *link, struct dpu_set_t dpu)
{
    return REAL(get_fifo_size)(link, dpu);
}

/* Given one DPU, the library takes any link for an input. */
static bool is_countable(struct dpu_set_t set, const struct dpu_fifo_link_t *link,
                         dpu_xfer_flags_t flags)
{
    return link->direction == DPU_INPUT_FIFO ||
           (set.kind == DPU_SET_RANKS && !(flags & DPU_XFER_ASYNC) && REAL(get_fifo_size));
}

/* Given one DPU, the library serves its whole rank. */
static uint64_t count_moved(struct prepared *prepared, struct dpu_set_t set,
                            struct dpu_fifo_link_t *link, dpu_xfer_flags_t flags)
{
    if (!is_countable(set, link, flags)) {
        lw_device_warn_("dpu-bytes-unknown", UNCOUNTED ", so its bytes are left out");
        return 0;
    }
    struct dpu_rank_t *rank = set.kind == DPU_SET_DPU ? lw_rank_at(set, 0) : NULL;
    return lw_prepared_sum(prepared, rank ? lw_set_of_rank(&rank) : set,
                           link->direction == DPU_OUTPUT_FIFO ? count_taken : NULL, link);
}

/* For a call that has returned. */
static uint64_t settle_bytes(struct dpu_set_t set, struct dpu_fifo_link_t *link,
                             dpu_xfer_flags_t flags, bool has_moved)
{
    struct prepared *prepared = lw_size_of(set).dpus > 0 ? prepared_of(link) : NULL;
    if (!prepared)
        return 0;
    const uint64_t elements = has_moved ? count_moved(prepared, set, link, flags) : 0;
    if (!(flags & DPU_XFER_NO_RESET))
        lw_prepared_remove(prepared, set);
    return elements * link->ranks->element_bytes;
}

dpu_error_t dpu_fifo_push_xfer(struct dpu_set_t set, struct dpu_fifo_link_t *link,
                               dpu_xfer_flags_t flags)
{
    ENTER(dpu_fifo_push_xfer, set, link, flags);
    const enum phase phase = link->direction == DPU_OUTPUT_FIFO ? PHASE_READ : PHASE_WRITE;
    if (flags & DPU_XFER_ASYNC) {
        lw_kernel_note_job(set);
        const dpu_error_t status = CALL(dpu_fifo_push_xfer, set, link, flags);
        lw_span_add_queued(phase, settle_bytes(set, link, flags, status == DPU_OK));
        return lw_entry_leave(__func__, status);
    }
    /* The bytes are known only afterwards, and adding them up must take none of the time. */
    struct lw_pending *amounts = lw_span_pending(phase);
    lw_span_begin(phase);
    const dpu_error_t status = CALL(dpu_fifo_push_xfer, set, link, flags);
    lw_span_end(phase, 0);
    lw_pending_count_(amounts, "bytes", "B", 1, settle_bytes(set, link, flags, status == DPU_OK),
                      is_countable(set, link, flags) ? NULL : UNCOUNTED);
    lw_pending_drop_(amounts);
    return lw_entry_leave(__func__, status);
}
