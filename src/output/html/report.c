#include "output/html/outline.h"
#include "output/labels.h"

enum {
    MOST_NAMED_INPUTS = 3
};

/* The provenance has the whole command. One that starts with a quote stays as it is. */
static const char *without_folder(const char *command)
{
    const char *slash = memrchr(command, '/', strcspn(command, " '"));
    return slash ? slash + 1 : command;
}

static const char *title_of(struct lw_outline *outline)
{
    const struct lw_report *report = outline->report;
    const char *command = lw_common_fact(report->table, "command"), *title = "";
    if (command)
        return without_folder(command);
    for (int i = 0; i < LW_MIN(report->input_count, MOST_NAMED_INPUTS); i++)
        title = lw_page_join(&outline->page, title, ", ",
                             strcmp(report->inputs[i], "-") == 0 ? "Standard input"
                                                                 : report->inputs[i]);
    if (report->input_count <= MOST_NAMED_INPUTS)
        return title;
    return lw_page_text(&outline->page, "%s and %d more", title,
                        report->input_count - MOST_NAMED_INPUTS);
}

void lw_report_write_html(const struct lw_report *report, FILE *out)
{
    struct lw_outline outline;
    lw_outline_init(&outline, report);
    lw_outline_add_summary(&outline);
    lw_page_add_provenance(&outline.page);
    lw_outline_add_scaling(&outline);
    lw_outline_add_mpi(&outline);
    lw_outline_add_locations(&outline);
    lw_outline_add_series(&outline);
    lw_outline_add_comparisons(&outline);
    lw_outline_add_cases(&outline); /* last, since it takes the room that is left */
    lw_page_finish(&outline.page, title_of(&outline), out);
    lw_outline_free(&outline);
}
