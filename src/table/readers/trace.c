#include "table/readers/trace.h"

#include "table/readers/whole.h"

#include <math.h>

static const struct lw_fault unfinished = {"unfinished-run", "marked as unfinished"},
                             stray_mark = {"stray-mark", "set aside"};

struct lw_trace_sum {
    uint32_t phase, metric;
    uint64_t calls;
    long double amount;
};

char lw_trace_find_mark(struct lw_span *line)
{
    static const char *const marks[] = {LW_TRACE_BEGIN, "[--]", "[<<]"};
    for (size_t i = 0; i < LW_COUNT_OF(marks); i++) {
        const char *found = lw_span_find(*line, marks[i]);
        if (!found)
            continue;
        *line = lw_span_after(*line, (size_t)(found - line->data) + strlen(marks[i]));
        if (memchr(line->data, '|', line->size))
            return marks[i][1];
    }
    return 0;
}

static bool adds_up(struct lw_span name)
{
    bool adds = false;
    while (name.size > 0) {
        const struct lw_span word = lw_span_split(&name, '_');
        if (lw_input_is_one_of(word, "per throughput rate"))
            return false;
        adds |= lw_input_is_one_of(word, "latency time duration cycles energy");
    }
    return adds;
}

static void add_to_sum(struct lw_trace *trace, uint32_t phase, uint32_t metric, long double amount)
{
    const uint32_t key[] = {phase, metric};
    const size_t id = lw_intern(&trace->keys, LW_SPAN_OF(key));
    (void)lw_array_extend(&trace->sums, id + 1);
    struct lw_trace_sum *sum = &trace->sums.items[id];
    *sum = (struct lw_trace_sum){phase, metric, sum->calls + 1, sum->amount + amount};
}

void lw_trace_add_call(struct lw_trace *trace, struct lw_span site, uint32_t metric,
                       long double amount)
{
    struct lw_table *table = trace->input->table;
    if (!adds_up(lw_intern_key(&table->texts, lw_table_metric(table, metric)->name)))
        return;
    add_to_sum(trace, LW_ROOT, metric, amount);
    add_to_sum(trace, lw_table_add_phase(table, LW_ROOT, site), metric, amount);
}

static void end_run(struct lw_trace *trace)
{
    struct lw_table *table = trace->input->table;
    const uint32_t repetition = lw_census_add(trace->census, trace->input, trace->case_id);
    table->repetitions.items[repetition].flags = trace->flags & LW_REPETITION_FLAGS;
    if (trace->kernels > 0)
        add_to_sum(trace, LW_ROOT, lw_input_add_metric(table, lw_span("kernels")), trace->kernels);
    LW_EACH(sum, &trace->sums) {
        const struct lw_sample sample = {.repetition = repetition,
                                         .phase = sum->phase,
                                         .metric = sum->metric,
                                         .flags = trace->flags & ~(uint32_t)LW_REPETITION_FLAGS};
        struct lw_detail detail = *lw_table_detail(table, 0);
        detail.calls = sum->calls;
        if (isnan(sum->amount))
            lw_input_add_missing(trace->input, sample, "no number in the log");
        else
            lw_table_add_sample(table, sample, sum->amount, sum->phase != LW_ROOT ? &detail : NULL);
    }
    lw_intern_free(&trace->keys);
    lw_array_free(&trace->sums);
    trace->is_open = false;
}

void lw_trace_abandon(struct lw_trace *trace)
{
    if (!trace->is_open)
        return;
    const uint64_t line = trace->input->line;
    trace->input->line = trace->first_line;
    lw_input_fault(trace->input, &unfinished,
                   "this run has no [<<] line, so its sums are not whole");
    trace->flags |= LW_FLAG_UNFINISHED;
    end_run(trace);
    trace->input->line = line;
}

void lw_trace_add_mark(struct lw_trace *trace, char mark, uint32_t case_id, uint32_t flags)
{
    const struct lw_table *table = trace->input->table;
    if (mark == '>') {
        lw_trace_abandon(trace);
        *trace = (struct lw_trace){
            trace->input,  trace->census, true, case_id, .first_line = trace->input->line,
            .flags = flags};
    } else if (!trace->is_open || lw_table_case(table, case_id)->benchmark !=
                                      lw_table_case(table, trace->case_id)->benchmark) {
        lw_input_fault(trace->input, &stray_mark, "[%c%c] belongs to no run that is open", mark,
                       mark);
    } else if (mark == '-') {
        trace->flags |= flags;
        trace->kernels++;
    } else {
        /* A program may learn a parameter late, so the end decides if it names others. */
        if (!lw_table_cases_are_alike(table, trace->case_id, case_id))
            trace->case_id = case_id;
        trace->flags |= flags;
        end_run(trace);
    }
}
