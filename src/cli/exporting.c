#include "cli/exporting.h"

#include "cli/command.h"
#include "cli/destination.h"
#include "table/fold.h"
#include "table/timeline.h"

void lw_exporting_option(struct lw_exporting *exporting, int option, const char *value)
{
    if (option == 'f')
        exporting->format = value;
    else if (option == 'o')
        exporting->output = value;
    else if (option == LW_OPTION_WITH_FAILED)
        exporting->export.with_failed = true;
    else
        lw_filter_option(&exporting->filter, option, value);
}

static bool write_out(const struct lw_exporting *exporting, const struct lw_export *export,
                      char *const *inputs, int input_count)
{
    if (export->selection->with_derived && !exporting->merges) {
        lw_say_warnings(export->table, 0);
        lw_say("a derived metric is a ratio of merged locations, and this output keeps them apart; "
               "choose its counters, or use `report --format json` or `export --format dfatool`");
        return false;
    }
    if (!exporting->is_timeline)
        lw_export_warn_of_failed(export, !exporting->merges);
    lw_say_warnings(export->table, 0);
    const uint32_t said = lw_intern_count(&export->table->warnings);
    struct lw_destination destination;
    if (!lw_destination_open(&destination, exporting->output, inputs, input_count))
        return false;
    struct lw_error error;
    const bool written = exporting->write(export, exporting->context, destination.stream, &error);
    lw_say_warnings(export->table, said);
    if (!written)
        lw_say("%s", error.message);
    return lw_destination_close(&destination, written);
}

int lw_exporting_run(struct lw_exporting *exporting, char *const *inputs, int input_count)
{
    struct lw_table table;
    struct lw_timeline timeline = {0};
    struct lw_selection selection;
    lw_table_init(&table);
    table.timeline = exporting->is_timeline ? &timeline : NULL;
    struct lw_export export = exporting->export;
    export.table = &table;
    export.selection = &selection;
    struct lw_filter *filter = &exporting->filter;
    filter->fold_by = export.dfatool.by;
    filter->may_spool = exporting->writes_rows;
    filter->may_fold |= filter->may_spool || (exporting->merges && lw_fold_suits(filter->fold_by));
    const bool done = lw_inputs_load(inputs, input_count, filter, &table, &selection) &&
                      write_out(exporting, &export, inputs, input_count);
    lw_selection_free(&selection);
    lw_timeline_free(&timeline);
    lw_table_free(&table);
    lw_filter_free(filter);
    return done ? LW_EXIT_FINE : LW_EXIT_USAGE;
}
