#include "output/comparison_cells.h"

#include "base/quantity.h"
#include "output/labels.h"
#include "record/sheet.h"

#include <math.h>

const char *lw_verdict_word(const struct lw_comparison *comparison, enum lw_verdict verdict)
{
    if (verdict == LW_UNMATCHED)
        return "on one side only";
    if (comparison->goes_beyond_speed && (verdict == LW_SLOWER || verdict == LW_FASTER))
        return verdict == LW_SLOWER ? "worse" : "better";
    return lw_verdict_names[verdict];
}

static void add_change(struct lw_buffer *out, double fraction)
{
    if (isinf(fraction))
        lw_buffer_add_text(out, fraction > 0 ? "+inf" : "-inf");
    else if (fabs(fraction) < 0.0005)
        lw_buffer_add_text(out, "0.0%");
    else if (!isnan(fraction))
        lw_buffer_printf(out, "%s%s", fraction > 0 ? "+" : "-",
                         lw_format_percent(fabs(fraction)).text);
}

static void add_side(struct lw_buffer *out, const struct lw_compared *compared, uint32_t side)
{
    const struct lw_sides *sides = &compared->comparison->sides;
    struct lw_buffer label = {0};
    if (sides->division.across)
        lw_sheet_add_parameter(&label, lw_span(sides->division.across), sides->values.items[side]);
    else
        lw_buffer_add_text(&label, compared->inputs[side]);
    lw_buffer_add(out, lw_buffer_span(&label));
    lw_buffer_free(&label);
}

static void fill_topic(struct lw_buffer *cells, const struct lw_table *table,
                       const struct lw_topic *topic)
{
    lw_label_add_case(&cells[LW_CELL_CASE], table, topic->subject);
    lw_label_add_phase(&cells[LW_CELL_PHASE], table, topic->subject, topic->phase);
    lw_buffer_add_text(&cells[LW_CELL_METRIC],
                       lw_table_text(table, lw_table_metric(table, topic->metric)->name));
}

void lw_finding_fill(struct lw_buffer *cells, const struct lw_compared *compared,
                     const struct lw_finding *finding)
{
    const struct lw_table *table = compared->table;
    fill_topic(cells, table, &finding->topic);
    const char *unit = lw_table_text(table, lw_table_metric(table, finding->topic.metric)->unit);
    const double values[] = {finding->change.base, finding->change.next};
    for (size_t i = 0; i < LW_COUNT_OF(values); i++)
        lw_buffer_add_text(&cells[LW_CELL_BASE + i],
                           isnan(values[i]) ? "-" : lw_format_quantity(values[i], unit).text);
    add_change(&cells[LW_CELL_CHANGE], finding->change.fraction);
    if (!isnan(finding->low)) {
        add_change(&cells[LW_CELL_INTERVAL], finding->low);
        lw_buffer_add_text(&cells[LW_CELL_INTERVAL], " to ");
        add_change(&cells[LW_CELL_INTERVAL], finding->high);
    }
    lw_buffer_printf(&cells[LW_CELL_LAUNCHES], "%s, %s",
                     lw_format_count(finding->base_launches).text,
                     lw_format_count(finding->next_launches).text);
    lw_buffer_add_text(&cells[LW_CELL_VERDICT],
                       finding->verdict != LW_UNMATCHED
                           ? lw_verdict_word(compared->comparison, finding->verdict)
                       : finding->is_in_base ? "only in base"
                                             : "only in new");
    lw_flags_add(&cells[LW_CELL_NOTE], finding->flags);
    /* An interval that reaches the threshold speaks for itself. */
    const double threshold = compared->comparison->threshold;
    if (finding->reason && !(finding->low <= threshold && finding->high >= -threshold))
        lw_buffer_printf(&cells[LW_CELL_NOTE], "%s%s", cells[LW_CELL_NOTE].size > 0 ? "; " : "",
                         finding->reason);
}

void lw_comparison_add_heading(struct lw_buffer *out, const struct lw_compared *compared,
                               uint32_t side)
{
    add_side(out, compared, side);
    lw_buffer_add_text(out, " against ");
    add_side(out, compared, LW_BASE_SIDE);
}

void lw_comparison_add_means(struct lw_buffer *out, const struct lw_compared *compared,
                             uint32_t side)
{
    const struct lw_table *table = compared->table;
    LW_EACH(mean, &compared->comparison->means) {
        if (mean->side != side || mean->count < 2)
            continue;
        lw_buffer_printf(out, "%s%s ", out->size > 0 ? ", " : "Geometric mean: ",
                         lw_table_text(table, lw_table_metric(table, mean->metric)->name));
        add_change(out, mean->fraction);
        lw_buffer_printf(out, " over %s", lw_format_count(mean->count).text);
        if (mean->flags) {
            lw_buffer_add_text(out, " (");
            lw_flags_add(out, mean->flags);
            lw_buffer_add_char(out, ')');
        }
    }
}

void lw_comparison_add_tally(struct lw_buffer *out, const struct lw_comparison *comparison)
{
    static const enum lw_verdict order[] = {LW_SLOWER, LW_FASTER, LW_SAME, LW_INCONCLUSIVE,
                                            LW_UNMATCHED};
    lw_buffer_printf(out, "At a threshold of %s%%",
                     lw_format_rounded(comparison->threshold * 100, 6).text);
    const char *separator = ": ";
    for (size_t i = 0; i < LW_COUNT_OF(order); i++) {
        if (comparison->counts[order[i]] == 0)
            continue;
        lw_buffer_printf(out, "%s%s %s", separator,
                         lw_format_count(comparison->counts[order[i]]).text,
                         lw_verdict_word(comparison, order[i]));
        separator = ", ";
    }
    lw_buffer_add_char(out, '.');
}
