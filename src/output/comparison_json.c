#include "output/comparison.h"
#include "output/table_json.h"

#include <math.h>

enum {
    COMPARISON_VERSION = 1
};

static void put_side(struct lw_json *json, const char *key, const struct lw_compared *compared,
                     uint32_t side)
{
    const struct lw_sides *sides = &compared->comparison->sides;
    if (sides->division.across)
        lw_json_value(json, key, sides->values.items[side]);
    else
        lw_json_text(json, key, compared->inputs[side]);
}

static void put_verdict(struct lw_json *json, const struct lw_finding *finding)
{
    lw_json_number(json, "change_percent", finding->change.fraction * 100);
    lw_json_number(json, "low_percent", finding->low * 100);
    lw_json_number(json, "high_percent", finding->high * 100);
    lw_json_bool(json, "paired", finding->change.is_paired);
    lw_json_bool(json, "higher_is_better", finding->is_rate);
    lw_json_text(json, "verdict", lw_verdict_names[finding->verdict]);
    if (finding->reason)
        lw_json_text(json, "reason", finding->reason);
}

static void put_findings(struct lw_json *json, const struct lw_compared *compared, bool unmatched)
{
    lw_json_begin_array(json, unmatched ? "unmatched" : "rows");
    LW_EACH(finding, &compared->comparison->findings) {
        if ((finding->verdict == LW_UNMATCHED) != unmatched)
            continue;
        lw_json_begin_object(json, NULL);
        put_side(json, "side", compared, finding->side);
        lw_json_case(json, compared->table, finding->topic.subject);
        lw_json_phase(json, compared->table, finding->topic.phase);
        lw_json_metric(json, compared->table, finding->topic.metric);
        lw_json_number(json, "base", finding->change.base);
        lw_json_number(json, "new", finding->change.next);
        lw_json_number(json, "base_launches", (long double)finding->base_launches);
        lw_json_number(json, "new_launches", (long double)finding->next_launches);
        if (unmatched)
            lw_json_text(json, "only_in", finding->is_in_base ? "base" : "new");
        else
            put_verdict(json, finding);
        lw_json_flags(json, finding->flags);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

static void put_means(struct lw_json *json, const struct lw_compared *compared)
{
    lw_json_begin_array(json, "means");
    LW_EACH(mean, &compared->comparison->means) {
        lw_json_begin_object(json, NULL);
        put_side(json, "side", compared, mean->side);
        lw_json_metric(json, compared->table, mean->metric);
        lw_json_number(json, "rows", (long double)mean->count);
        lw_json_number(json, "change_percent", mean->fraction * 100);
        lw_json_flags(json, mean->flags);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

void lw_comparison_write_json(const struct lw_compared *compared, FILE *out)
{
    const struct lw_comparison *comparison = compared->comparison;
    struct lw_json json = {.out = out};
    lw_json_begin_object(&json, NULL);
    lw_json_number(&json, "version", COMPARISON_VERSION);
    lw_json_bool(&json, "complete", lw_table_is_complete(compared->table));
    lw_json_text(&json, "verdict", lw_verdict_names[comparison->verdict]);
    /* To nine decimals, so that 7 comes back as 7. */
    lw_json_number(&json, "threshold_percent", round(comparison->threshold * 1e11) / 1e9);
    lw_json_number(&json, "confidence_percent", round(LW_CONFIDENCE * 100));
    lw_json_text(&json, "across", comparison->sides.division.across);
    put_side(&json, "base_side", compared, LW_BASE_SIDE);
    lw_json_warnings(&json, compared->table);
    put_findings(&json, compared, false);
    put_findings(&json, compared, true);
    put_means(&json, compared);
    lw_json_end_object(&json);
}
