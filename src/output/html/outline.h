/* A report's cases as the sections of its page want them, and those sections. */
#ifndef LW_OUTPUT_HTML_OUTLINE_H
#define LW_OUTPUT_HTML_OUTLINE_H

#include "analysis/wholes.h"
#include "output/html/page.h"
#include "output/report.h"

struct lw_case_rows {
    const struct lw_figure *items;
    size_t count;
};

struct lw_outline_case {
    const struct lw_case_counts *counts;
    const char *name;                   /* the parameters that vary within its benchmark */
    struct lw_case_rows merged, placed; /* over all locations, and as --by asks */
    const struct lw_figure *lead;       /* the merged row that tells most of its speed; or NULL */
    double whole_seconds;               /* what shares are shares of */
    uint32_t marks;
};

struct lw_outline_benchmark {
    uint32_t id;
    const char *name, *constants; /* the parameters that do not vary */
    struct {
        struct lw_outline_case *items;
        size_t count;
    } cases;
};

struct lw_outline {
    struct lw_page page;
    const struct lw_report *report;
    const struct lw_figures *figures; /* merged */
    struct lw_figures own_figures;
    struct lw_wholes wholes;
    LW_ARRAY(struct lw_outline_case)
    cases; /* in order, without those of which nothing is selected */
    LW_ARRAY(struct lw_outline_benchmark) benchmarks;
    uint32_t *ordinals; /* by repetition: its place in its case, from 0; a launch's, from 1 */
};

/* The page is the caller's to finish. */
void lw_outline_init(struct lw_outline *outline, const struct lw_report *report);
void lw_outline_free(struct lw_outline *outline);
/* The rows of a case, among those of any figures. */
struct lw_case_rows lw_case_rows_of(const struct lw_figures *figures, uint32_t case_id);
/* NaN for a row that is no part of the whole. */
double lw_outline_share(const struct lw_outline *outline, const struct lw_outline_case *shown,
                        const struct lw_figure *row);
/* The benchmark's name, and what tells the case from its others. */
const char *lw_outline_title(struct lw_outline *outline, const struct lw_outline_case *shown);

/* Launch totals stand back where there are benchmarks. */
static inline bool lw_outline_is_foremost(const struct lw_outline *outline,
                                          const struct lw_outline_benchmark *benchmark)
{
    return benchmark->id != LW_NO_ID || outline->benchmarks.count == 1;
}

static inline uint32_t lw_figure_marks(const struct lw_figure *row)
{
    return (row->flags & ~(uint32_t)LW_REPETITION_FLAGS) | (row->missing ? LW_MARK_MISSING : 0);
}

static inline bool lw_figure_is_time(const struct lw_table *table, const struct lw_figure *row)
{
    return lw_metric_is(table, row->metric, "time", "s");
}

void lw_outline_add_summary(struct lw_outline *outline);
void lw_outline_add_comparisons(struct lw_outline *outline);
void lw_outline_add_scaling(struct lw_outline *outline);
void lw_outline_add_shares(struct lw_outline *outline);
void lw_outline_add_mpi_shares(struct lw_outline *outline);
void lw_outline_add_mpi(struct lw_outline *outline);
void lw_outline_add_traffic(struct lw_page *page, const struct lw_mpi_profile *profile);
void lw_outline_add_cases(struct lw_outline *outline);
void lw_outline_add_locations(struct lw_outline *outline);
void lw_outline_add_series(struct lw_outline *outline);
/* Gives the number of rows that had no room. */
size_t lw_outline_add_tree(struct lw_outline *outline, const struct lw_outline_case *shown,
                           size_t most_rows);
/* Draws a group, which holds its warm-up too, over its repetitions. One value gives no chart. */
void lw_outline_add_spread(struct lw_outline *outline, const struct lw_outline_case *shown,
                           const struct lw_group *group);

#endif
