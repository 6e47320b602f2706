#include "runtime/summary.h"

#include "base/file.h"
#include "base/order.h"
#include "base/quantity.h"
#include "base/text.h"
#include "base/tree.h"
#include "record/job.h"
#include "record/sheet.h"
#include "runtime/arena.h"
#include "runtime/dictionary.h"
#include "runtime/digest.h"
#include "runtime/parameter.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

enum {
    MOST_ROWS = 400,
    MOST_UNCLOSED = 20
};

static struct lw_tree_place *places; /* by phase; qsort has no context argument */

/* A device's time is a metric of its own, which may have come after bytes or cycles. */
static bool is_time(uint32_t metric)
{
    return lw_span_is(lw_dictionary_metric(metric).name, "time");
}

static int compare_rows(const void *a, const void *b)
{
    const struct lw_digest_row *x = a, *y = b;
    if (x->case_id != y->case_id)
        return LW_COMPARE(x->case_id, y->case_id);
    if (x->phase != y->phase)
        return LW_COMPARE(places[x->phase].rank, places[y->phase].rank);
    const int order = is_time(y->metric) - is_time(x->metric);
    return order != 0 ? order : LW_COMPARE(x->metric, y->metric);
}

static void add_title(struct lw_buffer *out, const struct lw_digest_case *shown, bool colour)
{
    struct lw_sheet_title title = {.benchmark = shown->benchmark ? shown->benchmark->text : NULL,
                                   .measured = shown->measured,
                                   .warmup = shown->warmup,
                                   .failed = shown->failed,
                                   .unfinished = shown->unfinished};
    struct lw_span rest = shown->parameters, name;
    struct lw_value value;
    while (lw_parameters_next(&rest, &name, &value))
        lw_sheet_add_parameter(&title.parameters, name, value);
    lw_sheet_add_title(out, &title, colour);
    lw_buffer_free(&title.parameters);
}

static void add_row(struct lw_sheet *sheet, struct lw_digest_row *row)
{
    const struct lw_metric_entry metric = lw_dictionary_metric(row->metric);
    struct lw_sheet_row shown = lw_sheet_empty_row();
    shown.phase = row->phase;
    shown.metric = metric.name;
    shown.unit = metric.unit;
    shown.calls = row->calls;
    shown.flags = row->flags;
    if (row->missing)
        shown.missing = row->missing == LW_NO_ID ? "no value" : lw_dictionary_reason(row->missing);
    const double *samples = row->samples.items;
    const size_t count = row->missing && row->locations == 0 ? 0 : row->samples.count;
    lw_sort_reals(row->samples.items, count);
    if (count > 0) {
        shown.median = (double)lw_digest_convert(row, lw_quantile(samples, count, 0.5));
        shown.spread = lw_spread(samples, count);
        shown.sum = (double)lw_digest_convert(row, row->sample_sum);
        shown.locations = row->locations;
    }
    shown.is_sampled = row->sample_count > count && count == LW_KEPT_SAMPLES;
    lw_sheet_add_row(sheet, &shown);
}

static struct lw_sheet_phase describe_phase(const void *context, uint32_t phase)
{
    (void)context;
    const struct lw_path *path = lw_dictionary_phase(phase);
    return (struct lw_sheet_phase){path->name->text, path->parent};
}

static void add_cases(struct lw_buffer *out, bool colour)
{
    struct lw_sheet sheet = {.describe = describe_phase};
    struct lw_digest_row *row = lw_digest.rows.items, *end = row + lw_digest.rows.count;
    while (row < end && row->case_id == LW_OPEN_CASE)
        row++;
    size_t shown = 0;
    uint32_t id = LW_OPEN_CASE + 1;
    for (; id < lw_digest.cases.count && shown < MOST_ROWS; id++, shown++) {
        lw_buffer_add_char(out, '\n');
        add_title(out, &lw_digest.cases.items[id], colour);
        for (; row < end && row->case_id == id && shown < MOST_ROWS; row++, shown++)
            add_row(&sheet, row);
        const bool is_cut = lw_digest.is_partial || (row < end && row->case_id == id);
        lw_sheet_flush(&sheet, lw_digest.cases.items[id].benchmark != NULL, !is_cut, colour, out);
    }
    if (row < end || id < lw_digest.cases.count || lw_digest.is_partial)
        lw_buffer_add_text(
            out, "\nThere is more than this summary holds. `lapwing run` keeps it all.\n");
    lw_sheet_free(&sheet);
}

static void add_unclosed(struct lw_buffer *out)
{
    size_t count = 0;
    struct lw_buffer path = {0};
    for (const struct lw_node *node = lw_segment->nodes; node; node = node->next) {
        if ((!LW_LOAD(node->unclosed_calls) && !LW_LOAD(node->open_context)) ||
            ++count > MOST_UNCLOSED)
            continue;
        lw_buffer_add_text(out, count == 1 ? "\nBegun and never ended: " : ", ");
        lw_buffer_clear(&path);
        lw_dictionary_add_path(node->phase, &path);
        lw_text_add_printable(out, lw_buffer_span(&path));
    }
    if (count > 0)
        lw_buffer_add_text(out, count > MOST_UNCLOSED ? " and more\n" : "\n");
    lw_buffer_free(&path);
}

/* Names the phase where it is worst. A phase's time comes first among its rows. */
static void add_counter_cost(struct lw_buffer *out)
{
    const struct lw_digest_row *time = NULL, *worst = NULL;
    long double share = LW_COSTLY_SHARE;
    LW_EACH(row, &lw_digest.rows) {
        if (row->metric == LW_METRIC_TIME)
            time = row;
        if (time && row->case_id != LW_OPEN_CASE && row->case_id == time->case_id &&
            row->phase == time->phase && time->sample_sum > 0 &&
            row->sample_sum > share * time->sample_sum &&
            lw_span_is(lw_dictionary_metric(row->metric).name, LW_COST_METRIC)) {
            share = row->sample_sum / time->sample_sum;
            worst = row;
        }
    }
    if (!worst)
        return;
    struct lw_buffer path = {0};
    lw_dictionary_add_path(worst->phase, &path);
    lw_buffer_printf(out, "\nReading counters took %s as long as %s",
                     lw_format_percent((double)share).text,
                     worst->phase == 0 ? "a repetition" : "phase \"");
    lw_text_add_printable(out, lw_buffer_span(&path));
    lw_buffer_printf(out,
                     "%s. That is left out of its time, but it disturbs\nthe counts, and stays in "
                     "the time of any thread that waits for it. Count a\n"
                     "longer phase with LAPWING_COUNTER_PHASES.\n",
                     worst->phase == 0 ? "" : "\"");
    lw_buffer_free(&path);
}

static uint32_t true_rank = LW_NO_PLACE;

void lw_summary_set_rank(uint32_t rank)
{
    true_rank = rank;
}

void lw_summary_print(void)
{
    const uint32_t phases = lw_dictionary_count(LW_WORD_PHASE);
    const uint32_t rank = true_rank != LW_NO_PLACE ? true_rank : lw_mpi_rank();
    if (lw_digest.cases.count == 0 || (rank != LW_NO_PLACE && rank != 0))
        return;
    places = lw_allocate(phases, sizeof *places);
    if (!places)
        return;
    for (uint32_t i = 0; i < phases; i++)
        places[i].parent = lw_dictionary_phase(i)->parent;
    lw_tree_order(places, phases);
    lw_digest_close(compare_rows);

    struct lw_buffer out = {0};
    lw_buffer_printf(&out, "\nLapwing summary of %s, ", program_invocation_short_name);
    if (rank == 0)
        lw_buffer_add_text(&out, "rank 0 alone\n");
    else
        lw_buffer_printf(&out, "process %u\n", lw_segment->pid);
    add_cases(&out, lw_style_wants_colour(STDERR_FILENO));
    add_unclosed(&out);
    add_counter_cost(&out);
    if (!out.failed)
        lw_file_write(STDERR_FILENO, lw_buffer_span(&out));
    lw_buffer_free(&out);
    free(places);
}
