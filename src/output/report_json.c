#include "output/report_mpi.h"
#include "output/series.h"
#include "output/table_json.h"

#include <math.h>

enum {
    REPORT_VERSION = 1
};

static void put_location(struct lw_json *json, const struct lw_report *report, uint32_t place)
{
    lw_json_begin_object(json, "location");
    for (enum lw_axis axis = 0; axis < LW_AXES; axis++)
        if (report->figures->by >> axis & 1)
            lw_json_value(json, lw_axis_names[axis], lw_table_place(report->table, place, axis));
    lw_json_end_object(json);
}

/* What only some rows have is left out of the others. */
static void put_extras(struct lw_json *json, const struct lw_figure *row)
{
    const struct {
        const char *key;
        double value;
    } extras[] = {{"spread", row->spread},
                  {"self", row->self},
                  {"call_min", row->call.min},
                  {"call_p50", row->call.p50},
                  {"call_p90", row->call.p90},
                  {"call_p99", row->call.p99},
                  {"call_max", row->call.max},
                  {"throughput", row->throughput},
                  {"coverage", row->coverage},
                  {"locations", row->locations > 1 ? (double)row->locations : NAN},
                  {"imbalance", row->imbalance},
                  {"location_min", row->low},
                  {"location_max", row->high}};
    for (size_t i = 0; i < LW_COUNT_OF(extras); i++)
        if (!isnan(extras[i].value))
            lw_json_number(json, extras[i].key, extras[i].value);
}

static void put_row(struct lw_json *json, const struct lw_report *report,
                    const struct lw_figure *row)
{
    const struct lw_table *table = report->table;
    lw_json_begin_object(json, NULL);
    lw_json_case(json, table, row->case_id);
    lw_json_phase(json, table, row->phase);
    if (report->figures->by)
        put_location(json, report, row->place);
    lw_json_metric(json, table, row->metric);
    lw_json_number(json, "calls", (long double)row->calls);
    lw_json_number(json, "total", row->total);
    lw_json_number(json, "samples", (long double)row->samples);
    lw_json_number(json, "min", row->min);
    lw_json_number(json, "median", row->median);
    lw_json_number(json, "mean", row->mean);
    lw_json_number(json, "max", row->max);
    put_extras(json, row);
    lw_json_flags(json, row->flags);
    if (row->missing)
        lw_json_table_text(json, "missing", table, row->missing);
    lw_json_end_object(json);
}

static void put_left_out(struct lw_json *json, const struct lw_report *report)
{
    const struct lw_table *table = report->table;
    lw_json_begin_array(json, "left_out");
    LW_EACH(pass, &table->repetitions) {
        if (!(pass->flags & (LW_FLAG_FAILED | LW_FLAG_UNFINISHED)) ||
            report->figures->cases.ranks[pass->case_id] == LW_NO_ID ||
            lw_table_is_measured(table, (uint32_t)(pass - table->repetitions.items), true))
            continue;
        lw_json_begin_object(json, NULL);
        lw_json_case(json, table, pass->case_id);
        lw_json_table_text(json, "launch", table, table->launches.items[pass->launch].name);
        lw_json_number(json, "repetition", pass->number);
        lw_json_flags(json, pass->flags);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

static void put_unclosed(struct lw_json *json, const struct lw_table *table)
{
    lw_json_begin_array(json, "unclosed");
    LW_EACH(unclosed, &table->unclosed) {
        lw_json_begin_object(json, NULL);
        lw_json_table_text(json, "launch", table, table->launches.items[unclosed->launch].name);
        lw_json_phase(json, table, unclosed->phase);
        lw_json_number(json, "calls", (long double)unclosed->calls);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

static void put_launches(struct lw_json *json, const struct lw_table *table)
{
    lw_json_begin_array(json, "launches");
    LW_EACH(launch, &table->launches) {
        lw_json_begin_object(json, NULL);
        lw_json_table_text(json, "launch", table, launch->name);
        lw_json_bool(json, "complete", launch->complete);
        lw_json_begin_object(json, "provenance");
        LW_EACH(fact, &launch->provenance)
            lw_json_table_text(json, lw_table_text(table, fact->key), table, fact->value);
        lw_json_end_object(json);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

void lw_report_write_json(const struct lw_report *report, FILE *out)
{
    struct lw_json json = {.out = out};
    lw_json_begin_object(&json, NULL);
    lw_json_number(&json, "version", REPORT_VERSION);
    lw_json_bool(&json, "complete", lw_table_is_complete(report->table));
    lw_json_warnings(&json, report->table);
    lw_json_begin_array(&json, "rows");
    LW_EACH(row, &report->figures->rows)
        if (row->is_selected)
            put_row(&json, report, row);
    lw_json_end_array(&json);
    lw_series_put(&json, report->table);
    lw_report_put_mpi(report, &json);
    put_left_out(&json, report);
    put_unclosed(&json, report->table);
    put_launches(&json, report->table);
    lw_json_end_object(&json);
}
