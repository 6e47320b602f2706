#include "analysis/cases.h"

static int compare_parameters(const struct lw_table *table, const struct lw_parameter *x,
                              const struct lw_parameter *y)
{
    if (x->name != y->name)
        return LW_COMPARE(x->name, y->name);
    if (x->type == LW_VALUE_TEXT && y->type == LW_VALUE_TEXT)
        return LW_COMPARE(x->bits, y->bits);
    return lw_value_compare(lw_table_parameter_value(table, x), lw_table_parameter_value(table, y));
}

struct order {
    const struct lw_table *table;
    struct lw_intern benchmarks; /* as they come; a name's text may be older, as a phase's */
};

static uint32_t rank_of(const struct order *order, uint32_t benchmark)
{
    return benchmark == LW_NO_ID ? LW_NO_ID
                                 : lw_intern_find(&order->benchmarks, LW_SPAN_OF(benchmark));
}

static int compare_cases(const void *a, const void *b, void *context)
{
    const struct lw_table *table = ((const struct order *)context)->table;
    const uint32_t x_id = ((const struct lw_case_counts *)a)->case_id;
    const uint32_t y_id = ((const struct lw_case_counts *)b)->case_id;
    const struct lw_case *x = lw_table_case(table, x_id), *y = lw_table_case(table, y_id);
    if (x->benchmark != y->benchmark)
        return rank_of(context, x->benchmark) < rank_of(context, y->benchmark) ? -1 : 1;
    size_t x_count, y_count;
    const struct lw_parameter *xs = lw_table_parameters(table, x->parameters, &x_count);
    const struct lw_parameter *ys = lw_table_parameters(table, y->parameters, &y_count);
    for (size_t i = 0; i < x_count && i < y_count; i++) {
        const int order = compare_parameters(table, &xs[i], &ys[i]);
        if (order != 0)
            return order;
    }
    /* Fewer parameters come later, so a launch's own totals close the list. */
    return x_count != y_count ? LW_COMPARE(y_count, x_count) : LW_COMPARE(x_id, y_id);
}

static void count_pass(struct lw_case_counts *counts, uint32_t flags, bool with_warmup)
{
    if (flags & LW_FLAG_UNFINISHED)
        counts->unfinished++;
    else if (flags & LW_FLAG_FAILED)
        counts->failed++;
    else if ((flags & LW_FLAG_WARMUP) && !with_warmup)
        counts->warmup++;
    else
        counts->measured++;
}

void lw_cases_find(struct lw_cases *cases, const struct lw_table *table,
                   const struct lw_selection *selection)
{
    const uint32_t count = lw_intern_count(&table->cases);
    *cases = (struct lw_cases){.ranks = lw_allocate(count, sizeof *cases->ranks)};
    struct lw_case_counts *all = lw_allocate(count, sizeof *all);
    struct lw_intern seen = {0};
    const struct lw_repetition *previous = NULL;
    LW_EACH(pass, &table->repetitions) {
        count_pass(&all[pass->case_id], pass->flags, selection->with_warmup);
        const uint32_t key[] = {pass->case_id, pass->launch}, known = lw_intern_count(&seen);
        if (!previous || previous->case_id != pass->case_id || previous->launch != pass->launch)
            all[pass->case_id].launches += lw_intern(&seen, LW_SPAN_OF(key)) == known;
        previous = pass;
    }
    struct order order = {.table = table};
    for (uint32_t id = 0; id < count; id++) {
        lw_intern(&order.benchmarks, LW_SPAN_OF(lw_table_case(table, id)->benchmark));
        all[id].case_id = id;
        cases->ranks[id] = LW_NO_ID;
        if (all[id].launches > 0 && selection->cases[id]) /* a comparison adds cases of none */
            (void)lw_array_push(&cases->shown, all[id]);
    }
    if (cases->shown.count > 1)
        qsort_r(cases->shown.items, cases->shown.count, sizeof *all, compare_cases, &order);
    for (uint32_t rank = 0; rank < cases->shown.count; rank++)
        cases->ranks[cases->shown.items[rank].case_id] = rank;
    lw_intern_free(&order.benchmarks);
    lw_intern_free(&seen);
    free(all);
}

void lw_cases_free(struct lw_cases *cases)
{
    lw_array_free(&cases->shown);
    free(cases->ranks);
}
