#include "counters/meter.h"

struct lw_meter_verdict lw_meter_try(const struct lw_counter *counter)
{
    struct lw_meter *meter =
        lw_meter_open(counter, 1, (struct lw_meter_options){.target = LW_TARGET_THREAD});
    if (!meter)
        return (struct lw_meter_verdict){.missing = LW_NO_MEMORY};
    struct lw_reading mark = {0}, now = {0};
    struct lw_amount amount;
    lw_meter_begin(meter, &mark);
    lw_meter_measure(meter, &mark, &now, &amount);
    lw_meter_forget(meter, &mark);
    const struct lw_meter_verdict verdict = {amount.too_short ? NULL : amount.missing,
                                             lw_meter_caveat(meter)};
    lw_meter_close(meter, NULL);
    return verdict;
}
