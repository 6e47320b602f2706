#include "runtime/intake.h"

#include "runtime/api.h"

uint32_t lw_intake_phase(uint32_t parent, const char *name)
{
    return lw_api()->phase(parent, name);
}

uint32_t lw_intake_metric(const struct lw_metric_entry *metric)
{
    return lw_api()->metric(metric);
}

uint32_t lw_intake_location(const struct lw_location_entry *location)
{
    return lw_api()->location(location);
}

uint32_t lw_intake_own_location(void)
{
    return lw_api()->own_location();
}

uint64_t lw_intake_ticks(void)
{
    return lw_api()->ticks();
}

uint32_t lw_intake_reason(const char *text)
{
    return lw_api()->reason(text);
}

uint64_t lw_intake_context(void)
{
    return lw_api()->context();
}

void lw_intake_state(const struct lw_tally *tally)
{
    lw_api()->submit(tally, LW_SUBMIT_STATE);
}

void lw_intake_merge(const struct lw_tally *batch)
{
    lw_api()->submit(batch, LW_SUBMIT_MERGE);
}

void lw_intake_add(const struct lw_tally *call)
{
    lw_api()->submit(call, LW_SUBMIT_ADD);
}

void lw_intake_await(uint32_t phase, bool is_on_device, bool begins)
{
    const struct lw_api *api = lw_api();
    if (api->size_bytes > offsetof(struct lw_api, await))
        api->await(phase, is_on_device, begins);
}

uint64_t lw_intake_run(void)
{
    return lw_api()->run();
}

void lw_intake_span(const struct lw_intake_span *span)
{
    lw_api()->span(span);
}

void lw_intake_warn(const char *code, const char *message)
{
    lw_api()->warn(code, message);
}
