#include "runtime/settings.h"

#include "base/number.h"
#include "record/job.h"
#include "record/timeline.h"
#include "runtime/warning.h"

#include <stdio.h>
#include <stdlib.h>

struct lw_settings lw_settings = {.warmup = LW_AS_THE_PROGRAM_SAYS,
                                  .passes = LW_AS_THE_PROGRAM_SAYS,
                                  .precision = 0.01,
                                  .max_seconds = 10};

const char *lw_setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && value[0] != '\0' ? value : NULL;
}

void lw_setting_refuse(const char *name, const char *reason)
{
    char message[LW_WARNING_BYTES];
    snprintf(message, sizeof message, "%s=\"%.100s\" is ignored: %.300s", name,
             lw_span(lw_setting(name)).data, reason);
    lw_warn_each("bad-setting", message);
}

static void read_count(const char *name, int64_t least, const char *expected, int64_t *count)
{
    int64_t value;
    if (!lw_setting(name))
        return;
    if (lw_parse_integer(lw_span(lw_setting(name)), &value) && value >= least)
        *count = value;
    else
        lw_setting_refuse(name, expected);
}

static void read_positive(const char *name, double per_unit, double *real)
{
    double value;
    if (!lw_setting(name))
        return;
    if (lw_parse_real(lw_span(lw_setting(name)), &value) && value > 0)
        *real = value / per_unit;
    else
        lw_setting_refuse(name, "give a number above 0, such as 2.5");
}

static void read_passes(void)
{
    if (!lw_span_is(lw_span(lw_setting("LAPWING_REPS")), "auto"))
        read_count("LAPWING_REPS", 1, "give a whole number from 1, or auto", &lw_settings.passes);
    else if (lw_mpi_rank() == LW_NO_PLACE)
        lw_settings.until_stable = true;
    else
        LW_WARN("fixed-passes", "LAPWING_REPS=auto is ignored under MPI, since the ranks must "
                                "agree; the numbers of passes stay fixed");
}

static void read_summary(void)
{
    const struct lw_span value = lw_span(lw_setting("LAPWING_SUMMARY"));
    if (lw_span_is(value, "1"))
        lw_settings.summary = LW_SUMMARY_ALWAYS;
    else if (lw_span_is(value, "0"))
        lw_settings.summary = LW_SUMMARY_NEVER;
    else if (value.size > 0)
        lw_setting_refuse("LAPWING_SUMMARY", "give 0 or 1");
}

static void read_timeline(void)
{
    const struct lw_span value = lw_span(lw_setting(LW_TIMELINE_VARIABLE));
    lw_settings.timeline = lw_span_is(value, "1");
    if (!lw_settings.timeline && value.size > 0 && !lw_span_is(value, "0"))
        lw_setting_refuse(LW_TIMELINE_VARIABLE, "give 0 or 1");
}

void lw_settings_read(void)
{
    read_count("LAPWING_WARMUP", 0, "give a whole number from 0", &lw_settings.warmup);
    read_passes();
    read_positive("LAPWING_PRECISION", 100, &lw_settings.precision);
    read_positive("LAPWING_MAX_SECONDS", 1, &lw_settings.max_seconds);
    read_summary();
    read_timeline();
}
