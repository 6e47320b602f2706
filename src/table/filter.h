/* Which samples a command is asked about. All zeroes keeps every measured sample. */
#ifndef LW_TABLE_FILTER_H
#define LW_TABLE_FILTER_H

#include "base/error.h"
#include "table/table.h"

/* Texts are borrowed. Within a list any entry may match; "*" in a name matches anything. */
struct lw_filter {
    LW_ARRAY(const char *) benchmarks;
    LW_ARRAY(const char *) phases; /* a path keeps that phase and those inside it */
    LW_ARRAY(const char *) metrics;
    LW_ARRAY(const char *) conditions; /* NAME=V1,V2..., NAME!=V, NAME<V and so on; all must hold */
    bool with_warmup;
    const char *parameter_columns; /* for the readers: see struct lw_input */
    /* For the readers: see struct lw_table. */
    bool may_fold, may_spool;
    uint32_t fold_by;
};

/* A filter worked out against one table: flags by case, phase and metric id. */
struct lw_selection {
    bool *cases, *phases, *metrics;
    bool *is_ruled_out; /* by case: a condition fails on a parameter that it has */
    bool with_warmup;
    bool with_derived; /* some of `metrics` have no samples; see analysis/derived.h */
};

/* Fails, saying what the table does hold, if an entry is malformed or matches nothing. */
bool lw_filter_select(const struct lw_filter *filter, const struct lw_table *table,
                      struct lw_selection *selection, struct lw_error *error);
/* Its two steps. The second fails if no sample passes all the entries together. */
bool lw_filter_choose(const struct lw_filter *filter, const struct lw_table *table,
                      struct lw_selection *selection, struct lw_error *error);
bool lw_selection_check(const struct lw_selection *selection, const struct lw_table *table,
                        struct lw_error *error);
void lw_selection_free(struct lw_selection *selection);
void lw_filter_free(struct lw_filter *filter);

enum lw_name_kind {
    LW_NAMES_OF_BENCHMARKS,
    LW_NAMES_OF_PHASES,
    LW_NAMES_OF_METRICS,
    LW_NAMES_OF_PARAMETERS
};

/* These two add what the table holds, spelt as a filter takes it. */
void lw_filter_list_names(const struct lw_table *table, enum lw_name_kind kind,
                          struct lw_intern *names);
void lw_filter_list_values(const struct lw_table *table, struct lw_span parameter,
                           struct lw_intern *values);
/* Gives false, and says that there is no such name, and what was probably meant. */
bool lw_filter_fail_unknown(const struct lw_table *table, enum lw_name_kind kind,
                            struct lw_span wanted, struct lw_error *error);

/* Whether a sample's case, phase and metric are selected, whatever its repetition's flags. */
static inline bool lw_selection_has(const struct lw_selection *selection,
                                    const struct lw_table *table, const struct lw_sample *sample)
{
    return selection->phases[sample->phase] && selection->metrics[sample->metric] &&
           selection->cases[table->repetitions.items[sample->repetition].case_id];
}

#endif
