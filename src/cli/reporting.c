#include "cli/reporting.h"

#include "analysis/counter_cost.h"
#include "base/grid.h"
#include "table/fold.h"

#include <strings.h>

enum {
    MOST_LISTED_FAILURES = 5
};

static void warn_of_failures(struct lw_table *table, const struct lw_selection *selection)
{
    size_t count = 0;
    LW_EACH(pass, &table->repetitions) {
        const uint32_t benchmark = lw_table_case(table, pass->case_id)->benchmark;
        if ((pass->flags & LW_FLAG_FAILED) && benchmark != LW_NO_ID &&
            selection->cases[pass->case_id] && ++count <= MOST_LISTED_FAILURES)
            lw_table_warn(table, "failed-check",
                          "repetition %u of \"%s\" (launch %s) failed its check, and is left out "
                          "of the figures",
                          pass->number, lw_table_text(table, benchmark),
                          lw_table_text(table, table->launches.items[pass->launch].name));
    }
    if (count > MOST_LISTED_FAILURES)
        lw_table_warn(table, "failed-check",
                      "%zu repetitions failed their check in all; the JSON report lists them",
                      count);
}

int lw_reporting_run(const struct lw_reporting *reporting, char *const *inputs, int input_count,
                     FILE *out)
{
    struct lw_table table;
    struct lw_selection selection;
    int status = LW_EXIT_USAGE;
    struct lw_filter filter = reporting->filter;
    filter.may_fold = lw_fold_suits(reporting->by);
    filter.fold_by = reporting->by;
    lw_table_init(&table);
    if (lw_inputs_load(inputs, input_count, &filter, &table, &selection)) {
        struct lw_figures figures;
        lw_figures_find(&figures, &table, &selection, reporting->by);
        warn_of_failures(&table, &selection);
        lw_counter_cost_warn(&figures, &table);
        /* A profile is of a whole launch, so a question about a part of it gets none. */
        struct lw_mpi_profiles mpi = {0};
        if (filter.phases.count + filter.metrics.count + filter.benchmarks.count == 0)
            lw_mpi_profiles_find(&mpi, &table, &selection);
        reporting->write(&(struct lw_report){&table, &figures, lw_style_wants_colour(fileno(out)),
                                             reporting->with_provenance, &mpi, &selection, inputs,
                                             input_count},
                         out);
        fflush(out); /* on a terminal, the warnings come last, where they are seen */
        lw_say_warnings(&table, 0);
        status = lw_figures_have_failure(&figures) ? LW_EXIT_FAILED : LW_EXIT_FINE;
        lw_mpi_profiles_free(&mpi);
        lw_figures_free(&figures);
    }
    lw_selection_free(&selection);
    lw_table_free(&table);
    return status;
}

bool lw_names_a_page(const char *path)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    return ending && (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0);
}
