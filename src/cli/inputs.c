#include "cli/inputs.h"

#include "analysis/derived.h"
#include "cli/command.h"

bool lw_filter_option(struct lw_filter *filter, int option, const char *value)
{
    switch (option) {
    case LW_OPTION_BENCHMARK:
        return lw_array_push(&filter->benchmarks, value);
    case LW_OPTION_PHASE:
        return lw_array_push(&filter->phases, value);
    case LW_OPTION_METRIC:
        return lw_array_push(&filter->metrics, value);
    case LW_OPTION_WHERE:
        return lw_array_push(&filter->conditions, value);
    case LW_OPTION_WITH_WARMUP:
        filter->with_warmup = true;
        return true;
    case LW_OPTION_PARAMETERS:
        if (filter->parameter_columns)
            lw_usage_error("give --parameters once, with commas between the columns");
        filter->parameter_columns = value;
        return true;
    default:
        return false;
    }
}

uint32_t lw_axes_option(const char *text)
{
    uint32_t axes = 0;
    struct lw_span rest = lw_span(text);
    do {
        const struct lw_span name = lw_span_trim(lw_span_split(&rest, ','));
        axes |= 1U << lw_option_choice("--by", name, lw_axis_names, LW_AXES, sizeof *lw_axis_names);
    } while (rest.size > 0);
    return axes;
}

void lw_say_warnings(const struct lw_table *table, uint32_t first)
{
    enum {
        MOST_OF_A_CODE = 5 /* more would bury the other messages */
    };
    struct lw_intern codes = {0};
    LW_ARRAY(uint32_t) counts = {0};
    for (uint32_t id = first; id < lw_intern_count(&table->warnings); id++) {
        const struct lw_warning *warning = lw_table_warning(table, id);
        const uint32_t code = lw_intern(&codes, lw_span(lw_table_text(table, warning->code)));
        if (lw_array_extend(&counts, (size_t)code + 1) && counts.items[code]++ < MOST_OF_A_CODE)
            lw_say("warning: %s", lw_table_text(table, warning->message));
    }
    for (uint32_t code = 0; code < counts.count; code++)
        if (counts.items[code] > MOST_OF_A_CODE)
            lw_say("warning: and %u more with the code %s; JSON and SQLite output have them all",
                   counts.items[code] - MOST_OF_A_CODE, lw_intern_key(&codes, code).data);
    lw_array_free(&counts);
    lw_intern_free(&codes);
}

bool lw_inputs_load(char *const *paths, int count, const struct lw_filter *filter,
                    struct lw_table *table, struct lw_selection *selection)
{
    table->may_fold = filter->may_fold;
    table->fold_by = filter->fold_by;
    table->may_spool = filter->may_spool;
    *selection = (struct lw_selection){0};
    struct lw_error error;
    if (lw_input_read(paths, count, filter->parameter_columns, table, &error) &&
        lw_derived_select(filter, table, selection, &error))
        return true;
    lw_say_warnings(table, 0);
    lw_say("%s", error.message);
    return false;
}
