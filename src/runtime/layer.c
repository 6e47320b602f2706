#include "runtime/layer.h"

#include "record/job.h"
#include "record/provenance.h"
#include "runtime/amount.h"
#include "runtime/api.h"
#include "runtime/arena.h"
#include "runtime/intake.h"
#include "runtime/journal.h"
#include "runtime/marker.h"
#include "runtime/names.h"
#include "runtime/parameter.h"
#include "runtime/quick.h"
#include "runtime/region.h"
#include "runtime/spans.h"
#include "runtime/summary.h"

#include <lapwing/layer.h>

static void begin_call(uint32_t *site, const char *name)
{
    if (__builtin_expect(lw_here.regions != LW_LOAD(lw_now.regions), 0))
        lw_region_follow();
    if (__builtin_expect(lw_here.has_markers, 0))
        lw_markers_lend();
    lw_quick_begin(site, name);
}

static void end_call(uint32_t *site, const char *name)
{
    lw_here.last_call = lw_here.current;
    lw_quick_end(site, name);
    if (__builtin_expect(lw_here.lender != NULL, 0)) {
        lw_here.current = lw_here.lender;
        lw_here.lender = NULL;
    }
}

static void add_call_bytes(uint64_t count)
{
    struct lw_thread *thread = lw_here.thread;
    struct lw_node *phase = lw_here.last_call;
    if (!phase || lw_node_is_anchor(phase) || phase->context == LW_NO_CONTEXT)
        return;
    struct lw_node *node = lw_amount_node(thread, phase, LW_METRIC_BYTES, LW_KNOWN_EXTREMES);
    if (node)
        lw_tally_add(&thread->queue, node,
                     &(struct lw_call){.context = phase->context,
                                       .location = thread->location,
                                       .amount = count,
                                       .with_histogram = true});
    lw_span_add_amount(thread, &(struct lw_tape_amount){LW_METRIC_BYTES, .amount = count});
}

static void add_total(struct lw_tally *total)
{
    total->location = lw_submit_location(
        &(struct lw_location_entry){LW_NO_PLACE, LW_NO_PLACE, LW_NO_PLACE, lw_span("")});
    total->context = LW_LOAD(lw_now.outside);
    lw_submit_tally(total, LW_SUBMIT_MERGE);
}

static void add_count(uint32_t metric, uint64_t amount)
{
    struct lw_thread *thread = lw_thread();
    struct lw_node *node =
        thread ? lw_amount_node(thread, thread->root, metric, LW_KNOWN_EXTREMES) : NULL;
    if (node)
        lw_tally_add(&thread->queue, node,
                     &(struct lw_call){.context = LW_LOAD(lw_now.outside),
                                       .location = thread->location,
                                       .amount = amount});
}

static uint64_t find_job(void)
{
    if (!lw_lock())
        return 0;
    const uint64_t job = lw_job_id(), launch = lw_journal_is_recording() ? lw_segment->launch : 0;
    lw_unlock();
    return job ? job : launch;
}

static void set_rank(uint32_t rank)
{
    if (!lw_lock())
        return;
    lw_summary_set_rank(rank);
    if (rank != lw_mpi_rank()) {
        const struct lw_host host = lw_host();
        struct lw_buffer *entry = lw_journal_draft();
        lw_put_process(entry,
                       &(struct lw_process_entry){lw_segment->pid, rank, lw_span(host.name)});
        lw_journal_add(entry);
    }
    lw_unlock();
}

static void add_fact(const char *key, const char *value)
{
    if (!lw_lock())
        return;
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_fact(entry, key, (struct lw_span){value, strnlen(value, LW_LONGEST_NAME_BYTES)});
    lw_journal_add(entry);
    lw_unlock();
}

const struct lw_layer_api lw_own_layer_api = {.size_bytes = sizeof lw_own_layer_api,
                                              .region_begin = lw_region_begin,
                                              .region_end = lw_region_end,
                                              .call_begin = begin_call,
                                              .call_end = end_call,
                                              .call_bytes = add_call_bytes,
                                              .add = add_total,
                                              .count = add_count,
                                              .job = find_job,
                                              .set_rank = set_rank,
                                              .fact = add_fact,
                                              .parameter = lw_parameter_offer};

lw_parent_t lw_layer_region_begin(const char *name)
{
    return lw_api()->layer->region_begin(name);
}

void lw_layer_region_end(void)
{
    lw_api()->layer->region_end();
}

/* These two spare the table where they can: they are most of what a wrapper costs. */
void lw_layer_call_begin(uint32_t *site, const char *name)
{
    if (__builtin_expect(lw_here.thread != NULL, 1))
        begin_call(site, name);
    else
        lw_api()->layer->call_begin(site, name);
}

void lw_layer_call_end(uint32_t *site, const char *name)
{
    if (__builtin_expect(lw_here.thread != NULL, 1))
        end_call(site, name);
    else
        lw_api()->layer->call_end(site, name);
}

void lw_layer_call_bytes(uint64_t count)
{
    lw_api()->layer->call_bytes(count);
}

/* The program sees ids plus one, so that 0 can stand for none. */
uint32_t lw_layer_metric(const char *name, const char *unit, enum lw_layer_merge merge,
                         double per_unit)
{
    const struct lw_metric_entry metric = {
        .name = lw_span(name),
        .unit = lw_span(unit),
        .kind = merge == LW_LAYER_SLOWEST ? LW_KIND_DURATION : LW_KIND_COUNT,
        .extent = merge == LW_LAYER_ONCE_PER_NODE ? LW_EXTENT_NODE : LW_EXTENT_THREAD,
        .encoding = LW_ENCODING_INTEGER,
        .per_unit = per_unit > 0 ? per_unit : 1};
    return lw_intake_metric(&metric) + 1;
}

lw_parent_t lw_layer_place(lw_parent_t parent, const char *name)
{
    return parent < LW_NO_ID ? lw_intake_phase((uint32_t)parent, name) : LW_NO_ID;
}

void lw_layer_add(lw_parent_t place, uint32_t metric, uint64_t amount, uint64_t flags,
                  const char *missing)
{
    const uint32_t sample_flags = ((1U << LW_FLAG_BITS) - 1) & ~(uint32_t)LW_REPETITION_FLAGS;
    if (metric == 0 || place >= LW_NO_ID)
        return;
    lw_api()->layer->add(&(struct lw_tally){.phase = (uint32_t)place,
                                            .metric = metric - 1,
                                            .calls = 1,
                                            .total = amount,
                                            .flags = (uint32_t)flags & sample_flags,
                                            .missing = missing ? lw_intake_reason(missing) : 0});
}

void lw_layer_count(uint32_t metric, uint64_t amount)
{
    if (metric != 0)
        lw_api()->layer->count(metric - 1, amount);
}

uint64_t lw_layer_job(void)
{
    return lw_api()->layer->job();
}

int64_t lw_layer_launcher_rank(void)
{
    const uint32_t rank = lw_mpi_rank();
    return rank == LW_NO_PLACE ? -1 : (int64_t)rank;
}

void lw_layer_set_rank(uint32_t rank)
{
    lw_api()->layer->set_rank(rank);
}

void lw_layer_param_int(const char *name, int64_t value)
{
    const struct lw_layer_api *layer = lw_api()->layer;
    const bool has_it = layer->size_bytes > offsetof(struct lw_layer_api, parameter);
    (has_it ? layer->parameter : lw_api()->parameter)(
        name, &(struct lw_value){.type = LW_VALUE_INTEGER, .integer = value});
}

void lw_layer_fact(const char *key, const char *value)
{
    if (key && value)
        lw_api()->layer->fact(key, value);
}

void lw_layer_warn(const char *code, const char *message)
{
    if (code && message)
        lw_intake_warn(code, message);
}
