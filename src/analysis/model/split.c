#include "analysis/model/split.h"

#define SPLIT_COST 6.0
#define LEAST_PAIR_CONTRAST 10.0 /* there are many pairs, and trying one takes many searches */

/* The points by their values of one label or two. */
struct partition {
    struct lw_intern values;
    LW_ARRAY(struct lw_data_points) parts;
};

static struct lw_fit fit(const struct lw_method *method, const struct lw_data_points *points)
{
    if (method->given)
        return lw_fit_given(method->dataset, points->items, points->count, method->given,
                            method->coefficients);
    return lw_fit_search(method->dataset, points->items, points->count);
}

/* `other` may be `label` again. */
static struct partition divide(const struct lw_data_points *points, size_t label, size_t other)
{
    struct partition partition = {0};
    LW_EACH(point, points) {
        const uint32_t key[] = {point->labels[label], point->labels[other]};
        const size_t part = lw_intern(&partition.values, LW_SPAN_OF(key));
        (void)lw_array_extend(&partition.parts, part + 1);
        (void)lw_array_push(&partition.parts.items[part], *point);
    }
    return partition;
}

static void free_partition(struct partition *partition)
{
    LW_EACH(part, &partition->parts)
        lw_array_free(part);
    lw_array_free(&partition->parts);
    lw_intern_free(&partition->values);
}

/*
 * How unlike the parts' errors under one formula are, in their mean or their size: Fisher's F.
 * It is 0 for a label that has one value, or nearly as many as there are points.
 */
static double find_contrast(const struct lw_method *method, const struct lw_formula *formula,
                            const struct partition *partition, size_t count)
{
    const size_t parts = partition->parts.count;
    if (parts < 2 || 3 * parts > 2 * count)
        return 0;
    double sums[2] = {0}, squares = 0, explained[2] = {0}, contrast = 0;
    LW_EACH(part, &partition->parts) {
        double own[2] = {0};
        LW_EACH(point, part) {
            const double error = lw_relative_error(lw_formula_evaluate(formula, point->x),
                                                   point->value, method->dataset->floor);
            own[0] += error;
            own[1] += fabs(error);
            squares += error * error;
        }
        for (int i = 0; i < 2; i++) {
            sums[i] += own[i];
            explained[i] += own[i] * own[i] / (double)part->count;
        }
    }
    for (int i = 0; i < 2; i++) {
        const double between =
            (explained[i] - sums[i] * sums[i] / (double)count) / (double)(parts - 1);
        const double within = LW_MAX(squares - explained[i], 0) / (double)(count - parts);
        contrast = LW_MAX(contrast, between / (within + 1e-12));
    }
    return LW_MAX(contrast, 1e-12);
}

/* Fits each part, and says whether that pays for the longer model. */
static bool fit_branches(const struct lw_method *method, struct lw_split *split,
                         const struct partition *partition, size_t count)
{
    double scale = 0, cost = SPLIT_COST;
    LW_EACH(part, &partition->parts) {
        struct lw_split branch = {fit(method, part), part->items[0].labels[split->label],
                                  .label = LW_NO_ID};
        if (branch.fit.formula.nodes.count == 0)
            branch.fit.formula = lw_formula_copy(&split->fit.formula);
        (void)lw_array_push(&split->branches, branch);
        /* A lone point fits itself, and shows nothing either way. */
        scale += (part->count > 1 ? branch.fit.scale : split->fit.scale) * (double)part->count;
        /* Branches mostly repeat a shape, which is then no new choice. */
        cost += LW_MIN(branch.fit.cost, 8 + branch.fit.cost / 4);
    }
    const double evidence = (double)LW_MIN(count, LW_MOST_EVIDENCE * partition->parts.count);
    const double gain = 2 * evidence * log(split->fit.scale * (double)count / scale);
    return gain > cost;
}

static void drop_branches(struct lw_split *split)
{
    LW_EACH(branch, &split->branches)
        lw_split_free(branch);
    lw_array_free(&split->branches);
}

static double contrast_of(const struct lw_method *method, const struct lw_split *split,
                          const struct lw_data_points *points, size_t label, size_t other)
{
    const struct lw_data_points sample = {points->items, LW_MIN(points->count, LW_FITTED_POINTS),
                                          0};
    struct partition partition = divide(&sample, label, other);
    const double contrast = find_contrast(method, &split->fit.formula, &partition, sample.count);
    free_partition(&partition);
    return contrast;
}

static bool try_branches(const struct lw_method *method, struct lw_split *split,
                         const struct lw_data_points *points, uint32_t label, uint32_t other)
{
    struct partition partition = divide(points, label, other);
    split->label = label;
    const bool pays = fit_branches(method, split, &partition, points->count);
    free_partition(&partition);
    return pays;
}

/* Each of these two leaves the branches of a label that pays, or none. */
static void try_labels(const struct lw_method *method, struct lw_split *split,
                       const struct lw_data_points *points, const double *contrasts)
{
    enum {
        MOST_TRIES = 2
    };
    uint32_t tried = LW_NO_ID;
    for (int tries = 0; tries < MOST_TRIES && split->branches.count == 0; tries++) {
        uint32_t best = LW_NO_ID;
        for (uint32_t label = 0; label < method->dataset->labels.count; label++)
            if (label != tried && contrasts[label] > (best == LW_NO_ID ? 0 : contrasts[best]))
                best = label;
        if (best == LW_NO_ID)
            return;
        if (!try_branches(method, split, points, best, best))
            drop_branches(split);
        tried = best;
    }
}

/* Two labels may matter only together, as where the data lies and where its reader runs. */
static void try_pair(const struct lw_method *method, struct lw_split *split,
                     const struct lw_data_points *points, const double *contrasts)
{
    uint32_t best[] = {LW_NO_ID, LW_NO_ID};
    double highest = LEAST_PAIR_CONTRAST;
    for (uint32_t b = 1; b < method->dataset->labels.count; b++) {
        for (uint32_t a = 0; a < b && contrasts[b] > 0; a++) {
            const double contrast = contrasts[a] > 0 ? contrast_of(method, split, points, a, b) : 0;
            if (contrast > highest) {
                highest = contrast;
                best[0] = a;
                best[1] = b;
            }
        }
    }
    const bool pays = best[0] != LW_NO_ID && try_branches(method, split, points, best[0], best[1]);
    drop_branches(split);
    if (pays)
        try_branches(method, split, points, best[0], best[0]);
}

static int compare_branches(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_split *)a)->value, ((const struct lw_split *)b)->value);
}

static void branch_out(const struct lw_method *method, struct lw_split *split,
                       const struct lw_data_points *points)
{
    const size_t labels = method->dataset->labels.count;
    if (points->count == 0 || labels == 0)
        return;
    double *contrasts = lw_allocate(labels, sizeof *contrasts);
    for (size_t label = 0; label < labels; label++)
        contrasts[label] = contrast_of(method, split, points, label, label);
    try_labels(method, split, points, contrasts);
    if (split->branches.count == 0)
        try_pair(method, split, points, contrasts);
    free(contrasts);
    if (split->branches.count == 0)
        return;
    struct partition partition = divide(points, split->label, split->label);
    for (size_t i = 0; i < LW_MIN(partition.parts.count, split->branches.count); i++)
        branch_out(method, &split->branches.items[i], &partition.parts.items[i]);
    free_partition(&partition);
    lw_array_sort(&split->branches, compare_branches);
}

struct lw_split lw_split_fit(const struct lw_method *method, const struct lw_data_points *points)
{
    struct lw_split root = {fit(method, points), LW_NO_ID, .label = LW_NO_ID};
    branch_out(method, &root, points);
    return root;
}

const struct lw_split *lw_split_find(const struct lw_split *split, const uint32_t *labels)
{
    if (split->branches.count == 0)
        return split;
    const struct lw_split *branch =
        bsearch(&(struct lw_split){.value = labels[split->label]}, split->branches.items,
                split->branches.count, sizeof *branch, compare_branches);
    return branch ? lw_split_find(branch, labels) : split;
}

void lw_split_free(struct lw_split *split)
{
    LW_EACH(branch, &split->branches)
        lw_split_free(branch);
    lw_array_free(&split->branches);
    lw_formula_free(&split->fit.formula);
}
