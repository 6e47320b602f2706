/* Chooses the datasets that get curves, and those of them that get a formula. */
#include "analysis/compare/sense.h"
#include "output/html/curves.h"

/* Counted rather than timed, so that the same input gives the same page. A few seconds' worth. */
#define FITTING_EFFORT 200.0
#define POINTS_PER_EFFORT 2000.0

enum {
    MOST_CHARTS = 16,
    MOST_VARIABLES = 6 /* of one dataset */
};

struct candidate {
    struct lw_dataset *dataset;
    int standing; /* the lowest comes first */
    double size;
};

static size_t count_varying(const struct lw_dataset *dataset)
{
    size_t count = 0;
    LW_EACH(variable, &dataset->variables)
        count += variable->levels > 1 && variable->leader == LW_NO_ID;
    return count;
}

/* A search tries pairs of variables, and again for each setting of the text parameters. */
static double effort_of(const struct lw_dataset *dataset)
{
    struct lw_intern settings = {0};
    LW_EACH(point, &dataset->points)
        lw_intern(&settings, (struct lw_span){(const char *)point->labels,
                                              dataset->labels.count * sizeof *point->labels});
    const double searches = lw_intern_count(&settings), variables = (double)count_varying(dataset);
    lw_intern_free(&settings);
    return variables * variables * (searches + (double)dataset->points.count / POINTS_PER_EFFORT);
}

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *x = a, *y = b;
    if (x->standing != y->standing)
        return LW_COMPARE(x->standing, y->standing);
    return x->size != y->size ? LW_COMPARE(y->size, x->size) : LW_COMPARE(x->dataset, y->dataset);
}

/* Benchmarks before launch totals, speeds before other metrics, and large phases before small. */
static struct candidate rate(const struct lw_table *table, struct lw_dataset *dataset)
{
    const bool is_time = strcmp(lw_metric_name(table, dataset->metric), "time") == 0;
    const int relevance =
        is_time ? LW_IS_A_DURATION + 1 : (int)lw_metric_relevance(table, dataset->metric);
    struct candidate candidate = {
        dataset, .standing = 8 * (dataset->benchmark == LW_NO_ID && dataset->phase == LW_ROOT) -
                             2 * relevance - (dataset->phase == LW_ROOT)};
    LW_EACH(point, &dataset->points)
        candidate.size += is_time && dataset->phase != LW_ROOT ? point->value : 0;
    return candidate;
}

/* Work is what a program was told to do, so its curve tells little unless it is all there is. */
static bool is_dull(const struct lw_table *table, const struct lw_dataset *dataset)
{
    bool varies = false;
    LW_EACH(point, &dataset->points)
        varies |= point->value != dataset->points.items->value;
    return !varies || lw_metric_is(table, dataset->metric, "bytes", "B") ||
           lw_metric_is(table, dataset->metric, "items", "") ||
           lw_metric_is_cost(table, dataset->metric);
}

/* Takes the dataset over. */
static void add_dataset(struct lw_outline *outline, struct lw_dataset *dataset, double *effort)
{
    struct lw_subject subject = {outline, dataset,
                                 .excuse = "to stay quick, this page leaves it to lapwing model"};
    struct lw_model model = {.dataset = *dataset};
    struct lw_error error;
    const double needed = effort_of(dataset);
    if (*effort + needed <= FITTING_EFFORT) {
        *effort += needed;
        const bool is_fitted = lw_model_fit(&model, outline->page.table, *dataset,
                                            &(struct lw_model_options){0}, &error);
        subject =
            (struct lw_subject){outline, &model.dataset, is_fitted ? &model : NULL, error.message};
    }
    size_t count = 0;
    for (uint32_t i = 0; i < subject.dataset->variables.count; i++) {
        const struct lw_variable *variable = &subject.dataset->variables.items[i];
        if (variable->levels > 1 && variable->leader == LW_NO_ID && count++ < MOST_VARIABLES)
            lw_curves_add(&subject, i);
    }
    if (count > MOST_VARIABLES)
        lw_page_omit(
            &outline->page,
            lw_page_text(
                &outline->page,
                "%s is drawn over at most %d of its %zu parameters. Fix others with --where.",
                lw_metric_name(outline->page.table, subject.dataset->metric), MOST_VARIABLES,
                count));
    lw_model_free(&model);
    *dataset = (struct lw_dataset){0};
}

void lw_outline_add_scaling(struct lw_outline *outline)
{
    struct lw_page *page = &outline->page;
    struct lw_dataset_list list = {0};
    if (outline->cases.count > 1)
        lw_dataset_find(&list, outline->report->table, outline->report->selection);
    LW_ARRAY(struct candidate) candidates = {0};
    for (int takes_dull = 0; takes_dull < 2 && candidates.count == 0; takes_dull++)
        LW_EACH(dataset, &list.all)
            if (count_varying(dataset) > 0 && (takes_dull || !is_dull(page->table, dataset)))
                (void)lw_array_push(&candidates, rate(page->table, dataset));
    lw_array_sort(&candidates, compare_candidates);
    lw_page_begin(page, LW_SECTION_SCALING);
    size_t charts = 0, left_out = 0;
    double effort = 0;
    LW_EACH(candidate, &candidates) {
        if (charts >= MOST_CHARTS || lw_page_room(page) == 0) {
            left_out++;
            continue;
        }
        charts += count_varying(candidate->dataset);
        add_dataset(outline, candidate->dataset, &effort);
    }
    if (left_out > 0)
        lw_page_omit(
            page, lw_page_text(
                      page, "%s no curves here. Choose them with --benchmark, --phase or --metric.",
                      lw_page_count(page, left_out, "more phase or metric has",
                                    "more phases and metrics have")));
    LW_EACH(dataset, &list.all)
        lw_dataset_free(dataset);
    lw_array_free(&list.all);
    lw_array_free(&candidates);
}
