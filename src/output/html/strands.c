#include "output/html/strands.h"

static double factor_of(const struct lw_dataset *dataset, const struct lw_data_point *point,
                        size_t factor)
{
    return factor < dataset->variables.count ? point->x[factor]
                                             : point->labels[factor - dataset->variables.count];
}

/* Of the settings, or with the variable of the places on all strands. */
static size_t count_distinct(const struct lw_strands *strands, bool with_variable)
{
    struct lw_intern keys = {0};
    double *key = lw_allocate(strands->factor_count, sizeof *key);
    LW_EACH(point, &strands->dataset->points) {
        for (size_t i = 0; i < strands->factor_count; i++)
            key[i] = strands->parts[i] || (with_variable && i == strands->variable)
                         ? factor_of(strands->dataset, point, i)
                         : 0;
        lw_intern(&keys, (struct lw_span){(const char *)key, strands->factor_count * sizeof *key});
    }
    const size_t count = lw_intern_count(&keys);
    free(key);
    lw_intern_free(&keys);
    return count;
}

/* A parameter that the others decide, such as elements per thread, would part every point. */
static void choose_factors(struct lw_strands *strands)
{
    for (size_t i = 0; i < strands->factor_count; i++)
        strands->parts[i] = i != strands->variable;
    const size_t distinct = count_distinct(strands, true);
    for (size_t i = strands->factor_count; i-- > 0;) {
        strands->parts[i] = false;
        strands->parts[i] = i != strands->variable && count_distinct(strands, true) < distinct;
    }
}

static int compare_settings(const struct lw_bead *x, const struct lw_bead *y)
{
    const struct lw_strands *strands = x->strands;
    for (size_t i = 0; i < strands->factor_count; i++) {
        const double a = factor_of(strands->dataset, x->point, i),
                     b = factor_of(strands->dataset, y->point, i);
        if (strands->parts[i] && a != b)
            return LW_COMPARE(a, b);
    }
    return 0;
}

double lw_bead_x(const struct lw_bead *bead)
{
    return bead->point->x[bead->strands->variable];
}

static int compare_beads(const void *a, const void *b)
{
    const int order = compare_settings(a, b);
    return order != 0 ? order : LW_COMPARE(lw_bead_x(a), lw_bead_x(b));
}

/* The stretches along the strands in which a factor stays as it is. */
static size_t count_stretches(const struct lw_strands *strands, size_t factor)
{
    const struct lw_bead *all = strands->beads.items;
    size_t count = 0;
    for (size_t i = 0; i < strands->beads.count; i++)
        count += i == 0 || compare_settings(&all[i - 1], &all[i]) != 0 ||
                 factor_of(strands->dataset, all[i - 1].point, factor) !=
                     factor_of(strands->dataset, all[i].point, factor);
    return count;
}

/*
 * Variants that were measured at different places seem to be decided by the variable too. They part
 * strands if that leaves curves. A number that only steps along, as ranks do with DPUs, does not.
 */
static void part_variants(struct lw_strands *strands)
{
    size_t settings = count_distinct(strands, false);
    for (size_t i = strands->factor_count; i-- > 0;) {
        if (strands->parts[i] || i == strands->variable)
            continue;
        const size_t stretches = count_stretches(strands, i);
        if (stretches == settings)
            continue;
        strands->parts[i] = true;
        const size_t parted = count_distinct(strands, false);
        const bool is_text = i >= strands->dataset->variables.count;
        strands->parts[i] = 2 * parted <= strands->beads.count && (is_text || stretches > parted);
        if (!strands->parts[i])
            continue;
        settings = parted;
        lw_array_sort(&strands->beads, compare_beads);
    }
}

static void find_strands(struct lw_strands *strands, size_t most)
{
    LW_EACH(point, &strands->dataset->points)
        (void)lw_array_push(&strands->beads, (struct lw_bead){point, strands});
    lw_array_sort(&strands->beads, compare_beads);
    part_variants(strands);
    const struct lw_bead *all = strands->beads.items;
    for (size_t first = 0, end = 0; first < strands->beads.count; first = end) {
        while (end < strands->beads.count && compare_settings(&all[first], &all[end]) == 0)
            end++;
        (void)lw_array_push(&strands->all, (struct lw_strand){&all[first], end - first});
    }
    /* Evenly from the first to the last, among those that are curves if there are too many. */
    LW_ARRAY(struct lw_strand) fit = {0};
    LW_EACH(strand, &strands->all)
        if (strand->count > 1 || strands->all.count <= most)
            (void)lw_array_push(&fit, *strand);
    const size_t count = strands->all.count < strands->beads.count ? LW_MIN(fit.count, most) : 0;
    for (size_t i = 0; i < count; i++) {
        /* The place within each stretch moves on too, or one setting might be in every pick. */
        const size_t first = i * fit.count / count, last = (i + 1) * fit.count / count - 1;
        (void)lw_array_push(&strands->shown,
                            fit.items[first + (last - first) * i / LW_MAX(count - 1, 1)]);
    }
    lw_array_free(&fit);
}

const char *lw_strands_name_factor(struct lw_page *page, const struct lw_strands *strands,
                                   const struct lw_data_point *point, size_t factor)
{
    const struct lw_dataset *dataset = strands->dataset;
    const struct lw_table *table = page->table;
    if (factor < dataset->variables.count)
        return lw_page_text(page, "%s=%s",
                            lw_table_parameter_name(table, dataset->variables.items[factor].name),
                            lw_format_amount(point->x[factor]).text);
    const size_t label = factor - dataset->variables.count;
    const bool is_set = point->labels[label] != LW_NO_ID;
    return lw_page_text(
        page, "%s%s%s", lw_table_parameter_name(table, dataset->labels.items[label]),
        is_set ? "=" : " unset", is_set ? lw_table_text(table, point->labels[label]) : "");
}

const char *lw_strands_name(struct lw_page *page, const struct lw_strands *strands,
                            const struct lw_strand *strand)
{
    const char *name = "";
    for (size_t i = 0; i < strands->factor_count; i++)
        if (strands->parts[i])
            name = lw_page_join(page, name, " ",
                                lw_strands_name_factor(page, strands, strand->first->point, i));
    return name;
}

void lw_strands_find(struct lw_strands *strands, const struct lw_dataset *dataset,
                     uint32_t variable, size_t most)
{
    const size_t count = dataset->variables.count + dataset->labels.count;
    *strands =
        (struct lw_strands){dataset, variable, count, .parts = lw_allocate(count, sizeof(bool))};
    choose_factors(strands);
    find_strands(strands, most);
}

void lw_strands_free(struct lw_strands *strands)
{
    free(strands->parts);
    lw_array_free(&strands->beads);
    lw_array_free(&strands->all);
    lw_array_free(&strands->shown);
}
